//! The world as the simulation's host.

use playhouse_components::{Entity, World};
use playhouse_interactables::{Host, PartStep, UseRequest};

use super::actors::entity_named;
use super::inventory::Inventory;
use super::items;
use super::links::entity_of;
use super::lock::Lock;
use super::obstacles;

/// Tells the simulation what is locked, held and in the way, and gives it as much mains water as
/// it asks for.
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

/// How many of an item an entity has, in its inventory and its hand.
fn count(world: &World, user: Entity, item: &str) -> u32 {
    let in_hand = items::in_hand(world, user).filter(|stack| stack.item == item);
    let in_bag = world.try_get::<Inventory>(user).map_or(0, |bag| bag.count(item));
    in_bag.saturating_add(in_hand.map_or(0, |stack| stack.qty))
}

/// Whether an object has a [`Lock`] that the user has no key for.
pub(super) fn is_locked_for(world: &World, object: Entity, user: Option<Entity>) -> bool {
    let lock = world.try_get::<Lock>(object).filter(|_| world.is_component_enabled::<Lock>(object));
    lock.is_some_and(|lock| {
        lock.key.as_deref().zip(user).is_none_or(|(key, user)| count(world, user, key) == 0)
    })
}

impl Host for WorldHost<'_> {
    fn can_interact(&self, request: &UseRequest<'_>) -> bool {
        let object = entity_of(self.world, request.handle);
        !object.is_some_and(|object| is_locked_for(self.world, object, self.user))
    }

    /// An actor with neither an inventory nor an item in hand uses the simulation's own pockets.
    fn held(&self, actor: &str, item: &str) -> Option<u32> {
        let (world, owner) = (self.world, entity_named(self.world, actor, self.user)?);
        let counted = count(world, owner, item);
        (counted > 0 || world.has::<Inventory>(owner)).then_some(counted)
    }

    fn is_in_the_way(&self, step: &PartStep<'_>) -> bool {
        obstacles::is_in_the_way(self.world, step)
    }

    fn draw_water(&mut self, litres: f64) -> f64 {
        litres
    }
}
