//! What walls hide from an interactor.

use playhouse_collision::CollisionFilter;
use playhouse_components::{Entity, World};
use playhouse_math::{Ray, Vec3};

use crate::CollisionExt;
use crate::interact::carry;

/// Whether no other object's solid collider lies between the eye and a point of `object`.
/// Colliders that contain one of the points `seen_into` do not count, nor does what is in hand.
pub(super) fn is_in_sight(
    world: &World,
    looker: Entity,
    eye: Vec3,
    (object, point): (Entity, Vec3),
    seen_into: &[Vec3],
) -> bool {
    /// The ray stops this many metres short, so that a wall does not hide a switch that is on it.
    const MARGIN: f32 = 0.03;
    if !world.is_enabled(object) {
        return false;
    }
    let (offset, filter) = (point - eye, CollisionFilter::new());
    let around: Vec<_> =
        seen_into.iter().flat_map(|&at| world.overlap_point(at, &filter)).collect();
    let walls = past(world, looker).solid_only().ignore(object);
    let walls = walls.matching(|collider| !around.contains(&collider));
    world.raycast(Ray::new(eye, offset), offset.norm() - MARGIN, &walls).is_none()
}

/// A filter that skips the looker and what it carries.
pub(super) fn past<'a>(world: &World, looker: Entity) -> CollisionFilter<'a, Entity> {
    CollisionFilter::new().ignore(looker).ignore(carry::held(world, looker).unwrap_or(looker))
}
