//! Where an actor looks from.

use playhouse_components::{Entity, Result, World};
use playhouse_math::Transform;
use playhouse_render::Camera;

/// The pose in the world of an entity's first camera, or else of the entity.
pub(super) fn eye(world: &World, entity: Entity) -> Result<Transform> {
    world.world_transform(
        world.components_of::<Camera>(entity).next().map_or(entity, |(eye, _)| eye),
    )
}
