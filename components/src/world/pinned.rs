//! Holding on to an entity from outside the state.

use super::Identity;
use crate::{Entity, World};

/// A handle for what is not saved, such as a sound or an inspector's selection, from [`World::pin`].
///
/// A [rewind](World::rewind) or a restore gives out the handles of the abandoned future again,
/// perhaps to other objects. A pinned handle never leads to one of those.
///
/// ```
/// use playhouse_components::prelude::*;
///
/// let mut world = World::new();
/// let start = world.checkpoint()?;
/// let rocket = world.spawn("rocket")?.id();
/// let heard = world.pin(rocket);
///
/// world.rewind(&start)?;
/// assert_eq!(world.spawn("teapot")?.id(), rocket);
/// assert_eq!(heard.get(&world), None);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Pinned {
    entity: Entity,
    world: Identity,
    since: u64,
}

impl World {
    /// Pins a handle to the object that has it now.
    pub fn pin(&self, entity: Entity) -> Pinned {
        Pinned { entity, world: self.state.identity, since: self.advance_clock(1) }
    }
}

impl Pinned {
    /// The handle, while it is alive and still that object's.
    pub fn get(self, world: &World) -> Option<Entity> {
        let state = &world.state;
        let is_same =
            state.identity == self.world && state.undone.get(self.entity.index()) <= self.since;
        (is_same && world.is_alive(self.entity)).then_some(self.entity)
    }
}
