//! Finding an object's models, and a model's object.

use playhouse_components::{Entity, World};
use playhouse_render::ModelInstance;

use super::travel;

/// The entities that hold an object's models: itself, then its attachments, then its children.
pub(crate) fn models_of(world: &World, object: Entity) -> impl Iterator<Item = Entity> {
    let parts = [object].into_iter().chain(world.attachments(object)).chain(world.children(object));
    parts.filter(|&part| world.has::<ModelInstance>(part))
}

/// The object that a model is the body of: its owner, or a parent that walks, or else itself.
pub(crate) fn body_of(world: &World, model: Entity) -> Entity {
    let object = world.owner(model).unwrap_or(model);
    [object]
        .into_iter()
        .chain(world.parent(object))
        .find(|&it| travel::walks(world, it))
        .unwrap_or(object)
}
