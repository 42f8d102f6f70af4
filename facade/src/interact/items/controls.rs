//! The player's buttons for the hotbar and the hands.

use playhouse_components::{Entity, Result, World};
use playhouse_interactables::ItemStack;
use playhouse_kernel::Failures;

use super::hotbar::{Hotbar, actions};
use super::loose::in_hand;
use super::moving;
use crate::interact::inventory::Inventory;
use crate::interact::player;

pub(in crate::interact) fn read_input(world: &mut World, users: &[Entity], dt: f32) -> Result {
    let mut failures = Failures::default();
    for &user in users {
        if world.is_component_enabled::<Hotbar>(user) && world.has::<Inventory>(user) {
            failures.note(choose_and_read(world, user));
        }
        #[cfg(feature = "dynamics")]
        if world.is_component_enabled::<crate::interact::carry::Hands>(user) {
            failures.note(hands::read_input(world, user, dt));
        }
    }
    #[cfg(not(feature = "dynamics"))]
    let _ = dt;
    failures.finish()
}

fn selected(world: &World, user: Entity) -> Option<usize> {
    let hotbar =
        world.try_get::<Hotbar>(user).filter(|_| world.is_component_enabled::<Hotbar>(user));
    hotbar?.selected(world.try_get(user)?)
}

fn choose_and_read(world: &mut World, user: Entity) -> Result {
    let [next, previous, read] = [actions::NEXT, actions::PREVIOUS, actions::READ]
        .map(|action| player::input(world, user).pressed(action));
    let stacks = world.get::<Inventory>(user)?.stacks();
    let (count, index) = (stacks.len(), selected(world, user));
    let shown = in_hand(world, user).or(index.map(|index| &stacks[index])).cloned();
    let is_carried = |read: &ItemStack| {
        let mut all = stacks.iter().chain(in_hand(world, user));
        all.any(|stack| stack.item == read.item && stack.data == read.data)
    };
    let reading = world.get::<Hotbar>(user)?.reading().map(is_carried);

    if reading.is_some_and(|is_carried| !is_carried || read || next || previous) {
        world.get_mut::<Hotbar>(user)?.stop_reading();
    } else if let Some(stack) = shown.filter(|_| read) {
        moving::read(world, user, stack)?;
    }
    if let Some(index) = index.filter(|_| next != previous) {
        world.get_mut::<Hotbar>(user)?.select((index + if next { 1 } else { count - 1 }) % count);
    }
    Ok(())
}

#[cfg(feature = "dynamics")]
mod hands {
    use playhouse_components::{Entity, Result, World};
    use playhouse_math::vec2;

    use super::{Hotbar, Inventory, moving, player, selected};
    use crate::interact::carry::{self, LetGoReason, actions};
    use crate::interact::interactor::Interactor;
    use crate::interact::links::simulation;

    /// In radians a second.
    const TURN_SPEED: f32 = 2.5;

    pub fn read_input(world: &mut World, user: Entity, dt: f32) -> Result {
        let pressed = |action| player::input(world, user).pressed(action);
        let has_hotbar = world.is_component_enabled::<Hotbar>(user) && world.has::<Inventory>(user);
        let holds = has_hotbar && pressed(super::actions::HOLD);
        let (drops, throws) = (pressed(actions::DROP), pressed(actions::THROW));
        let [x, y] =
            [actions::TURN_X, actions::TURN_Y].map(|axis| player::input(world, user).value(axis));

        let stays = match (carry::held(world, user), selected(world, user)) {
            (Some(_), _) if throws => carry::throw(world, user).map(|_| None)?,
            (Some(_), _) if drops => {
                carry::let_go(world, user, LetGoReason::Dropped).map(|_| None)?
            }
            (Some(_), _) if holds => moving::stow(world, user)?.err(),
            (Some(_), _) if x != 0.0 || y != 0.0 => {
                carry::turn(world, user, vec2(x, y) * (TURN_SPEED * dt)).map(|()| None)?
            }
            (None, Some(index)) if holds => moving::hold(world, user, index)?.err(),
            (None, Some(index)) if drops => moving::take_out(world, user, index)?.err(),
            _ => None,
        };
        if let Some(stays) = stays {
            let text = simulation(world).text(stays.key()).to_owned();
            world.get_mut::<Interactor>(user)?.say(text);
        }
        Ok(())
    }
}
