//! Where an interactor looks from, and what walls hide from it.

use playhouse_collision::CollisionFilter;
use playhouse_components::{Entity, Result, World};
use playhouse_interactables::Interaction;
use playhouse_math::{Ray, Transform, Vec3};
use playhouse_render::Camera;

use super::links::entity_of;
use crate::CollisionExt;

/// The pose of an interactor's eye in the world.
pub(super) fn eye(world: &World, entity: Entity) -> Result<Transform> {
    world.world_transform(
        world.components_of::<Camera>(entity).next().map_or(entity, |(eye, _)| eye),
    )
}

/// Whether no other object's solid collider lies between the eye and an interaction. Colliders
/// that contain one of the points `seen_into` do not count.
pub(super) fn is_in_sight(
    world: &World,
    looker: Entity,
    eye: Vec3,
    it: &Interaction,
    seen_into: &[Vec3],
) -> bool {
    /// The ray stops this many metres short, so that a wall does not hide a switch that is on it.
    const MARGIN: f32 = 0.03;
    let Some(object) = entity_of(world, it.handle.object()).filter(|&e| world.is_enabled(e)) else {
        return false;
    };
    let (offset, filter) = (it.position - eye, CollisionFilter::new());
    let around: Vec<_> =
        seen_into.iter().flat_map(|&at| world.overlap_point(at, &filter)).collect();
    let walls = filter.solid_only().ignore(looker).ignore(object);
    let walls = walls.matching(|collider| !around.contains(&collider));
    world.raycast(Ray::new(eye, offset), offset.norm() - MARGIN, &walls).is_none()
}
