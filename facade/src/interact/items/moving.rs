//! Moving items between inventory, hand, containers and the world.

use playhouse_components::{Context, Entity, Result, World};
#[cfg(feature = "dynamics")]
use playhouse_interactables::Refusal;
use playhouse_interactables::{ContainerSpec, ItemStack, MemberHandle};

use super::hotbar::Hotbar;
use super::loose::{Collected, LooseItem, in_hand, spec_of};
use crate::interact::actors::actor_name;
use crate::interact::carry;
use crate::interact::inventory::Inventory;
use crate::interact::links::simulation_mut;

pub(in crate::interact) fn can_collect(world: &World, user: Entity, object: Entity) -> bool {
    let item = world.try_get::<LooseItem>(object);
    world.has::<Inventory>(user)
        && world.is_component_enabled::<LooseItem>(object)
        && item.is_some_and(|it| spec_of(world, &it.stack.item).pickable)
}

/// Takes a loose item out of the hands that hold it, if any do.
fn put_away(world: &mut World, object: Entity) -> Result {
    #[cfg(feature = "dynamics")]
    if let Some(holder) = carry::holder_of(world, object) {
        carry::let_go(world, holder, carry::LetGoReason::PutAway)?;
    }
    world.destroy(object)
}

/// Adds a stack to an inventory, and chooses it on the hotbar.
pub(in crate::interact) fn receive(world: &mut World, owner: Entity, stack: &ItemStack) -> Result {
    let bag = world.get_mut::<Inventory>(owner)?;
    bag.add(stack.clone());
    let index = bag.stacks().iter().rposition(|it| it.item == stack.item && it.data == stack.data);
    if let Some((hotbar, index)) = world.try_get_mut::<Hotbar>(owner).zip(index) {
        hotbar.select(index);
    }
    Ok(())
}

/// Takes up to `qty` of an item from an entity: first what it holds, then from its inventory.
pub(in crate::interact) fn confiscate(
    world: &mut World,
    owner: Entity,
    item: &str,
    qty: u32,
) -> Result {
    let held =
        in_hand(world, owner).filter(|stack| stack.item == item).map_or(0, |stack| stack.qty);
    if let Some(bag) = world.try_get_mut::<Inventory>(owner) {
        bag.remove(item, qty.saturating_sub(held).min(bag.count(item)));
    }
    match carry::held(world, owner).filter(|_| held > 0) {
        Some(object) if held > qty => world.get_mut::<LooseItem>(object)?.stack.qty -= qty,
        Some(object) => put_away(world, object)?,
        None => {}
    }
    Ok(())
}

/// Moves a loose item into an inventory.
pub(in crate::interact) fn collect(world: &mut World, by: Entity, object: Entity) -> Result {
    let stack = world.get::<LooseItem>(object)?.stack.clone();
    receive(world, by, &stack)?;
    if carry::held(world, by) != Some(object) {
        let actor = actor_name(world, by)?;
        simulation_mut(world).report_pickup(&stack.item, &actor);
    }
    let heard = world.emit_at(object, Collected { by, stack });
    put_away(world, object).and(heard)
}

/// Moves the item in hand into a container, and returns its slot.
pub(in crate::interact) fn put_held(
    world: &mut World,
    holder: Entity,
    container: MemberHandle<ContainerSpec>,
) -> Result<Option<usize>> {
    let (Some(object), Some(stack)) = (carry::held(world, holder), in_hand(world, holder).cloned())
    else {
        return Ok(None);
    };
    match simulation_mut(world).put(container, &stack) {
        Ok(slot) => put_away(world, object).map(|()| Some(slot)),
        Err(error) if error.refusal().is_some() => Ok(None),
        Err(error) => Err(error.into()),
    }
}

/// The place in an inventory of the first stack of an item.
pub(in crate::interact) fn index_of(world: &World, holder: Entity, item: &str) -> Result<usize> {
    let stacks = world.get::<Inventory>(holder)?.stacks();
    (stacks.iter().position(|stack| stack.item == item))
        .with_context(|| format!("the inventory of {} has no {item:?}", world.describe(holder)))
}

/// Why an item stays in the inventory or the hand.
#[cfg(feature = "dynamics")]
#[derive(Clone, Copy)]
pub(in crate::interact) enum Stays {
    NoRoom,
    TooHeavy,
    NotPickable,
}

#[cfg(feature = "dynamics")]
impl Stays {
    /// The string key of what the player is told.
    pub fn key(self) -> &'static str {
        match self {
            Self::NoRoom => "no_room",
            Self::TooHeavy => "too_heavy",
            Self::NotPickable => Refusal::NotPickable.key(),
        }
    }

    pub fn error(self, world: &World, holder: Entity, item: &str) -> playhouse_components::Error {
        let why = match self {
            Self::NoRoom => "there is no room for it; face an open space",
            Self::TooHeavy => "it is too heavy; raise the `max_mass` of the `Hands`",
            Self::NotPickable => "it is not `pickable`; drop it instead",
        };
        format!("{} cannot move {item:?}: {why}", world.describe(holder)).into()
    }
}

/// Puts one of a stack of the inventory into the world, in front of its owner.
#[cfg(feature = "dynamics")]
pub(in crate::interact) fn take_out(
    world: &mut World,
    holder: Entity,
    index: usize,
) -> Result<Result<Entity, Stays>> {
    let stack = world.get::<Inventory>(holder)?.stacks()[index].clone().qty(1);
    let radius = (spec_of(world, &stack.item).size.norm() / 2.0).max(0.02);
    let Some(place) = carry::room_for(world, holder, radius)? else {
        return Ok(Err(Stays::NoRoom));
    };
    let object = world.spawn((LooseItem::from(stack), place))?.id();
    world.get_mut::<Inventory>(holder)?.remove_one_at(index);
    Ok(Ok(object))
}

/// Moves one of a stack of the inventory into its owner's hands.
#[cfg(feature = "dynamics")]
pub(in crate::interact) fn hold(
    world: &mut World,
    holder: Entity,
    index: usize,
) -> Result<Result<Entity, Stays>> {
    carry::check_free(world, holder)
        .with_context(|| format!("{} cannot hold an item", world.describe(holder)))?;
    let item = spec_of(world, &world.get::<Inventory>(holder)?.stacks()[index].item);
    if super::loose::mass(&item, 1) > world.get::<carry::Hands>(holder)?.max_mass {
        return Ok(Err(Stays::TooHeavy));
    }
    let taken = take_out(world, holder, index)?;
    if let Ok(object) = taken {
        carry::grab(world, holder, object)?;
    }
    Ok(taken)
}

/// Moves the item in hand into the inventory.
#[cfg(feature = "dynamics")]
pub(in crate::interact) fn stow(world: &mut World, holder: Entity) -> Result<Result<(), Stays>> {
    world.get::<Inventory>(holder)?;
    match carry::held(world, holder).filter(|&object| can_collect(world, holder, object)) {
        Some(object) => collect(world, holder, object).map(Ok),
        None => Ok(Err(Stays::NotPickable)),
    }
}

/// Opens the text of a stack on the reader's hotbar, and returns it.
pub(in crate::interact) fn read(
    world: &mut World,
    reader: Entity,
    stack: ItemStack,
) -> Result<Option<String>> {
    let actor = actor_name(world, reader)?;
    let text = simulation_mut(world).read_stack(&stack, &actor);
    if let Some(hotbar) = world.try_get_mut::<Hotbar>(reader).filter(|_| text.is_some()) {
        hotbar.reading = Some(stack);
    }
    Ok(text)
}
