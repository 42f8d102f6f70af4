//! The names that entities have in the simulation and its events.

use playhouse_components::{Entity, Result, World};

use super::interactor::Interactor;
use super::inventory::Inventory;

/// An entity's name: its interactor's, or else `#` and its handle as a number.
pub(super) fn actor_name(world: &World, user: Entity) -> Result<String> {
    world.transform(user)?;
    let own = world.try_get::<Interactor>(user).map(|it| it.actor.clone());
    Ok(own.unwrap_or_else(|| format!("#{}", user.to_bits())))
}

/// The entity of a name. Of several interactors that share it, that is `user`, or else the first
/// with an inventory.
pub(super) fn entity_named(world: &World, actor: &str, user: Option<Entity>) -> Option<Entity> {
    // A crowd asks this of every door, so the common case must not look through the crowd.
    if user.is_some_and(|user| actor_name(world, user).is_ok_and(|own| own == actor)) {
        return user;
    }
    let named = world.query_ref::<(Entity, &Interactor)>().into_iter();
    let named = named.filter(|(_, me)| me.actor == actor).map(|(entity, _)| entity);
    let unnamed = || Entity::from_bits(actor.strip_prefix('#')?.parse().ok()?);
    named
        .min_by_key(|&it| !world.has::<Inventory>(it))
        .or_else(|| unnamed().filter(|&it| world.is_alive(it)))
}
