//! Handing what the simulation reports to the entities that it concerns.

use playhouse_components::{Entity, Result, World};
use playhouse_interactables::InteractEvent;
use playhouse_kernel::PluginExt;

use super::actors::entity_named;
use super::interactor::Interactor;
use super::inventory::Inventory;
use super::items;

/// Emitted on the world when a pack's rule or action says `emit`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Signalled {
    /// The signal's name.
    pub name: String,
    /// The entity of the actor who set it off, if there is one.
    pub by: Option<Entity>,
}

/// Does what an event asks of the world, for the `user` who caused it. A message that none caused,
/// as of a power cut, goes to all.
pub(super) fn deliver(world: &mut World, event: &InteractEvent, user: Option<Entity>) -> Result {
    let is_concerned = |entity| user.is_none_or(|user| user == entity);
    match event {
        InteractEvent::Message { text, .. } => {
            let all = world.query::<(Entity, &mut Interactor)>().into_iter();
            all.filter(|(entity, _)| is_concerned(*entity)).for_each(|(_, me)| me.say(text));
        }
        InteractEvent::Pickup { actor, stack, .. } | InteractEvent::Given { actor, stack, .. } => {
            if let Some(owner) =
                entity_named(world, actor, user).filter(|&it| world.has::<Inventory>(it))
            {
                items::receive(world, owner, stack)?;
            }
        }
        InteractEvent::Taken { actor, item, qty, .. } => {
            if let Some(owner) = entity_named(world, actor, user) {
                items::confiscate(world, owner, item, *qty)?;
            }
        }
        InteractEvent::Signal { name, actor, .. } => {
            world.emit(Signalled { name: name.clone(), by: entity_named(world, actor, user) })?;
        }
        InteractEvent::RuleStopped { rule, chain, .. } => world.warn_once(format_args!(
            "the rule {rule:?} sets itself off and has been stopped ({}); give one of those rules \
             a condition, `once` or `after`",
            chain.join(" -> ")
        )),
        _ => {}
    }
    Ok(())
}
