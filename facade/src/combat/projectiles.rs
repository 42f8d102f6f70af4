//! Projectiles in flight, and the zones that they leave.

use playhouse_collision::{CastHit, ColliderRef, ColliderShape, CollisionFilter};
use playhouse_components::{Entity, Result, World};
use playhouse_kernel::Failures;
use playhouse_math::{ORIGIN, Ray, UP, Vec3, VectorExt, look_rotation};
use playhouse_stats::{EffectZone, HitEffect, Impact, Projectile};

use super::attacker::{Attacker, FiredBy};
use super::battlefield::{plain_damage, run_effects, victim};
use crate::CollisionExt;
use crate::objects::travel::lineage;
use crate::objects::{each, travel};

/// The longest step that weapons and zones take, in seconds. Only a scaled clock gives more.
pub(super) const LONGEST_STEP: f32 = 60.0;

/// The collision channel that projectiles are swept on.
const CHANNEL: &str = "projectile";

/// Emitted at a projectile as its flight ends, before its effects run and it is destroyed.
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

pub(super) fn update(world: &mut World, dt: f32) -> Result {
    let mut failures = Failures::default();
    failures.note(each::<EffectZone>(world, |world, zone| pulse(world, zone, dt)));
    failures.note(each::<Projectile>(world, |world, projectile| fly(world, projectile, dt)));
    failures.finish()
}

/// The first collider that stops this attacker's shot between two points. The shot is a sphere,
/// or a ray if `radius` is 0.
pub(super) fn sweep(
    world: &World,
    attacker: &Attacker,
    projectile: Option<Entity>,
    (from, to): (Vec3, Vec3),
    radius: f32,
) -> Option<CastHit<Entity>> {
    let (direction, length) = ((to - from).normalize_or_zero(), (to - from).norm());
    let in_the_way = |it: ColliderRef<Entity>| {
        !lineage(world, it.collider)
            .any(|part| Some(part) == attacker.object || Some(part) == projectile)
            && !attacker.spares(world, victim(world, it.collider).unwrap_or(it.owner))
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

pub(super) fn fly(world: &mut World, projectile: Entity, dt: f32) -> Result {
    let from = travel::position(world, projectile)?;
    let flying = world.get_mut::<Projectile>(projectile)?;
    let (flight, heading) = (flying.update(dt, from)?, flying.velocity().normalize_or_zero());
    let attacker = Attacker::of(world, projectile);
    let hit = sweep(world, &attacker, Some(projectile), (from, flight.to), flight.radius);
    let end = hit.map_or(flight.to, |hit| from + flight.direction() * hit.distance);
    travel::place(world, projectile, end)?;
    if heading != ORIGIN && travel::above(world, projectile).is_none() {
        world.transform_mut(projectile)?.rotation = look_rotation(heading, UP);
    }
    if hit.is_none() && !flight.spent {
        return Ok(());
    }

    let effects = world.get::<Projectile>(projectile)?.effects().to_vec();
    let struck = Struck::new(hit, (end, heading), &effects, &attacker);
    let impact =
        Impact::new(struck.point, heading, hit.and_then(|hit| victim(world, hit.collider)));
    let mut failures = Failures::default();
    failures.note(world.emit_at(projectile, struck));
    failures.note(run_effects(world, &attacker, None, |field| impact.apply(&effects, field)));
    failures.note(world.destroy(projectile));
    failures.finish()
}

fn pulse(world: &mut World, object: Entity, dt: f32) -> Result {
    let (mut zone, center) =
        (world.get::<EffectZone>(object)?.clone(), travel::position(world, object)?);
    let attacker = Attacker::of(world, object);
    let mut failures = Failures::default();
    failures.note(run_effects(world, &attacker, Some(object), |field| {
        zone.update(dt.min(LONGEST_STEP), center, field).map(drop)
    }));
    if !world.is_alive(object) {
        // A handler of its pulse has ended it.
    } else if !zone.is_finished() {
        if let Some(stored) = world.try_get_mut(object) {
            *stored = zone;
        }
    } else if world.has::<FiredBy>(object) {
        failures.note(world.destroy(object));
    } else {
        failures.note(world.remove::<EffectZone>(object).map(drop));
    }
    failures.finish()
}
