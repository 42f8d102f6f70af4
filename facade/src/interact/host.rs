//! The world as the simulation's host.

use playhouse_components::{Entity, World};
use playhouse_interactables::{Host, UseRequest};

use super::inventory::Inventory;
use super::links::entity_of;
use super::lock::Lock;

/// Tells the simulation what is locked, and gives it as much mains water as it asks for.
pub(super) struct WorldHost<'w> {
    world: &'w World,
    /// The entity whose inventory may hold a key.
    user: Option<Entity>,
}

impl<'w> WorldHost<'w> {
    pub fn new(world: &'w World) -> Self {
        Self { world, user: None }
    }

    pub fn for_user(world: &'w World, user: Entity) -> Self {
        Self { world, user: Some(user) }
    }
}

impl Host for WorldHost<'_> {
    fn can_interact(&self, request: &UseRequest<'_>) -> bool {
        let world = self.world;
        let object = entity_of(world, request.handle);
        let locked = object.filter(|&entity| world.is_component_enabled::<Lock>(entity));
        let Some(lock) = locked.and_then(|entity| world.try_get::<Lock>(entity)) else {
            return true;
        };
        let bag = self.user.and_then(|user| world.try_get::<Inventory>(user));
        lock.key.as_deref().zip(bag).is_some_and(|(key, bag)| bag.count(key) > 0)
    }

    fn draw_water(&mut self, litres: f64) -> f64 {
        litres
    }
}
