//! The base of the extension traits.

use playhouse_components::{Actor, Entity, World};

/// A [`World`], or an [`Actor`] in one. Make it the supertrait of an extension trait, and that
/// trait's methods work on both.
pub trait InWorld: sealed::Sealed {
    /// The world.
    fn game(&self) -> &World;

    /// The world, to change it.
    fn game_mut(&mut self) -> &mut World;

    /// The actor's object, if this is an actor.
    fn subject(&self) -> Option<Entity>;
}

mod sealed {
    pub trait Sealed {}

    impl Sealed for super::World {}
    impl Sealed for super::Actor<'_> {}
}

impl InWorld for World {
    fn game(&self) -> &World {
        self
    }

    fn game_mut(&mut self) -> &mut World {
        self
    }

    fn subject(&self) -> Option<Entity> {
        None
    }
}

impl InWorld for Actor<'_> {
    fn game(&self) -> &World {
        self.world()
    }

    fn game_mut(&mut self) -> &mut World {
        self.world_mut()
    }

    fn subject(&self) -> Option<Entity> {
        Some(self.id())
    }
}
