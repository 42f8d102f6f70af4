//! What stands between two objects.

use playhouse_collision::{Character, ColliderRef, CollisionFilter};
use playhouse_components::{Entity, World};
use playhouse_math::{Ray, Vec3};

use crate::objects::{lineage, travel};

/// How far short of each end a line stops, in metres. A noise on the floor is not behind the floor.
const CLEARANCE: f32 = 0.02;
/// Metres from the top of a character down to its eyes and ears.
const HEAD_DEPTH: f32 = 0.15;

/// The solid colliders on `channel`, less characters and the parts of the objects at the two `ends`.
pub(super) fn walls<'w>(
    world: &'w World,
    channel: &'static str,
    ends: [Option<Entity>; 2],
) -> CollisionFilter<'w, Entity> {
    CollisionFilter::new().on_channel(channel).solid_only().matching(
        move |it: ColliderRef<Entity>| {
            !world.has::<Character>(it.owner)
                && !lineage(world, it.collider).any(|above| ends.contains(&Some(above)))
        },
    )
}

/// The ray from one point to another, and its length.
pub(super) fn line(from: Vec3, to: Vec3) -> (Ray, f32) {
    let ray = Ray::new(from, to - from);
    let length = (from.metric_distance(&to) - 2.0 * CLEARANCE).max(0.0);
    (Ray::new(ray.at(CLEARANCE), ray.direction), length)
}

/// Where `entity` sees and hears from: the head of a character, or else its own place.
pub(super) fn head(world: &World, entity: Entity) -> Option<Vec3> {
    let rise = |it: &Character| (it.radius + it.height / 2.0 - HEAD_DEPTH).max(0.0);
    let rise = world.try_get(entity).map_or(0.0, rise);
    Some(travel::position(world, entity).ok()? + Vec3::y() * rise)
}
