//! Changes to make once a system has returned.

use std::fmt;

use crate::{Actor, Bundle, Component, Entity, Error, Event, Result, World};

type Command = Box<dyn FnOnce(&mut World) -> Result + Send + Sync>;

/// Changes that wait for the world to be free. A system takes `&mut Commands`, and they are applied
/// in order as soon as it returns.
///
/// A command for an entity that is dead by then is dropped, even if its index has been reused.
#[derive(Default)]
pub struct Commands {
    queue: Vec<Command>,
}

impl Commands {
    /// No commands. Outside a system, apply them with [`World::apply`].
    pub fn new() -> Self {
        Self::default()
    }

    /// Queues any change.
    pub fn run(&mut self, change: impl FnOnce(&mut World) -> Result + Send + Sync + 'static) {
        self.queue.push(Box::new(change));
    }

    /// Queues any change to one entity.
    pub fn edit(
        &mut self,
        entity: Entity,
        change: impl FnOnce(&mut Actor) -> Result + Send + Sync + 'static,
    ) {
        self.run(move |world| {
            if world.is_alive(entity) { change(&mut Actor::new(world, entity)) } else { Ok(()) }
        });
    }

    /// Queues [`World::spawn`]. The entity gets its handle when it is applied.
    pub fn spawn(&mut self, list: impl Bundle + Send + Sync + 'static) {
        self.spawn_then(list, |_| Ok(()));
    }

    /// Queues a spawn, and something to do with the new entity.
    pub fn spawn_then(
        &mut self,
        list: impl Bundle + Send + Sync + 'static,
        then: impl FnOnce(&mut Actor) -> Result + Send + Sync + 'static,
    ) {
        self.run(|world| then(&mut world.spawn(list)?));
    }

    /// Queues [`World::insert`].
    pub fn insert(&mut self, entity: Entity, list: impl Bundle + Send + Sync + 'static) {
        self.run(move |world| {
            if world.is_alive(entity) {
                world.insert(entity, list)
            } else {
                Bundle::drop_list(list)
            }
        });
    }

    /// Queues [`World::remove`].
    pub fn remove<T: Component>(&mut self, entity: Entity) {
        self.edit(entity, |me| me.remove::<T>().map(drop));
    }

    /// Queues [`World::modify`].
    pub fn modify<T: Component>(
        &mut self,
        entity: Entity,
        change: impl FnOnce(&mut T) + Send + Sync + 'static,
    ) {
        self.edit(entity, |me| me.modify(change));
    }

    /// Queues [`World::destroy`].
    pub fn destroy(&mut self, entity: Entity) {
        self.run(move |world| world.destroy(entity));
    }

    /// Queues [`World::emit`].
    pub fn emit(&mut self, event: impl Event) {
        self.run(|world| world.emit(event));
    }

    /// Queues [`World::emit_at`].
    pub fn emit_at(&mut self, entity: Entity, event: impl Event) {
        self.edit(entity, |me| me.emit(event));
    }

    /// Moves the commands of `other` after these.
    pub fn append(&mut self, other: &mut Self) {
        self.queue.append(&mut other.queue);
    }

    /// The number of queued commands.
    pub fn len(&self) -> usize {
        self.queue.len()
    }

    /// Whether nothing is queued.
    pub fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }
}

impl fmt::Debug for Commands {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Commands").field("queued", &self.queue.len()).finish()
    }
}

impl World {
    /// Applies and empties a queue of commands. All of them run, even if some fail.
    pub fn apply(&mut self, commands: &mut Commands) -> Result {
        self.operation(|world| {
            for command in commands.queue.drain(..) {
                let result = Error::catch(|| command(world));
                world.calls.failures.extend(result.err());
            }
        })
    }
}
