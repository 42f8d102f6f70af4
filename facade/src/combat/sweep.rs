//! Finding what a shot hits.

use playhouse_collision::{CastHit, ColliderRef, ColliderShape, CollisionFilter};
use playhouse_components::{Entity, World};
use playhouse_math::{Ray, Vec3, VectorExt};
use playhouse_stats::HitEffect;

use super::attacker::Attacker;
use super::battlefield::{plain_damage, victim};
use crate::CollisionExt;
use crate::objects::travel::lineage;

/// The collision channel that projectiles are swept on.
const CHANNEL: &str = "projectile";

/// Emitted at a projectile as its flight ends, before its effects run and it is destroyed. A hitscan
/// shot emits one on the world for each target that it pierces, and one where it stops.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Struck {
    /// Where: on the surface that it hit, or at the end of its range.
    pub point: Vec3,
    /// The unit normal of that surface, or the reverse of its flight.
    pub normal: Vec3,
    /// The object that it hit, walls included. `None` at the end of its range.
    pub object: Option<Entity>,
    /// The collider that it hit, which is `object` or one of its parts.
    pub collider: Option<Entity>,
    /// The sum of its plain damage effects, for things that take damage without a `Health`.
    pub damage: f32,
    /// Who fired it.
    pub by: Option<Entity>,
}

impl Struck {
    /// A shot that was going along `heading` has met `hit`, or else has run out at `end`.
    pub(super) fn new(
        hit: Option<CastHit<Entity>>,
        (end, heading): (Vec3, Vec3),
        effects: &[HitEffect],
        attacker: &Attacker,
    ) -> Self {
        Self {
            point: hit.map_or(end, |hit| hit.point),
            normal: hit.map_or(-heading, |hit| hit.normal),
            object: hit.map(|hit| hit.owner),
            collider: hit.map(|hit| hit.collider),
            damage: plain_damage(effects),
            by: attacker.object,
        }
    }
}

/// The first collider that stops this attacker's shot between two points. The shot is a sphere,
/// or a ray if `radius` is 0. It has gone through the targets in `pierced` already.
pub(super) fn sweep(
    world: &World,
    attacker: &Attacker,
    projectile: Option<Entity>,
    pierced: &[Entity],
    (from, to): (Vec3, Vec3),
    radius: f32,
) -> Option<CastHit<Entity>> {
    let (direction, length) = ((to - from).normalize_or_zero(), (to - from).norm());
    let in_the_way = |it: ColliderRef<Entity>| {
        let target = victim(world, it.collider);
        !lineage(world, it.collider)
            .any(|part| Some(part) == attacker.object || Some(part) == projectile)
            && !attacker.spares(world, target.unwrap_or(it.owner))
            && target.is_none_or(|target| !pierced.contains(&target))
    };
    let can_be_hit =
        |it: ColliderRef<Entity>| victim(world, it.collider).is_some() && in_the_way(it);
    let filter = || CollisionFilter::new().on_channel(CHANNEL);
    let casts = [filter().matching(can_be_hit), filter().solid_only().matching(in_the_way)];
    let hits = casts.iter().filter_map(|filter| match radius {
        0.0 => world.raycast(Ray::new(from, direction), length, filter),
        _ => world.cast_shape(&ColliderShape::sphere(radius), from, direction, length, filter),
    });
    hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
}
