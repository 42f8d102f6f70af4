//! Working a keypad on the screen, by keyboard, mouse or pad.
//!
//! Like a menu, it reads buttons and not actions, so that it binds no names.

mod layout;

use playhouse_components::{Entity, Result, World};
use playhouse_interactables::{Interactables, KeypadSpec, MemberHandle};
use playhouse_kernel::{Device, PadButton, PlayerInput};
use playhouse_math::Vec3;

pub(super) use self::layout::{Button, Layout};
use super::actors::actor_name;
use super::eye::eye;
use super::host::WorldHost;
use super::interactor::Interactor;
use super::links::{entity_of, simulation, simulation_mut};
use super::typing::Typing;
use super::{player, screen};
use crate::{InputEvent, Key, PointerButton};

#[rustfmt::skip]
const DIGITS: [[Key; 2]; 10] = [
    [Key::Digit0, Key::Numpad0], [Key::Digit1, Key::Numpad1], [Key::Digit2, Key::Numpad2],
    [Key::Digit3, Key::Numpad3], [Key::Digit4, Key::Numpad4], [Key::Digit5, Key::Numpad5],
    [Key::Digit6, Key::Numpad6], [Key::Digit7, Key::Numpad7], [Key::Digit8, Key::Numpad8],
    [Key::Digit9, Key::Numpad9],
];

/// The buttons that press the key in focus, and those that close the keypad.
pub(super) const PRESS: (Key, PadButton) = (Key::Enter, PadButton::South);
pub(super) const CLOSE: (Key, PadButton) = (Key::Escape, PadButton::East);

/// A user who is carried this many times its reach away leaves the keypad.
const LEASH: f32 = 1.5;

pub(super) fn open(
    world: &mut World,
    user: Entity,
    at: (MemberHandle<KeypadSpec>, Vec3),
) -> Result {
    close(world, user)?;
    let has_mouse = player::input(world, user).owns(Device::Keyboard);
    let typing = Typing::begin(world, user, at, has_mouse)?;
    world.get_mut::<Interactor>(user)?.typing = Some(typing);
    Ok(())
}

fn close(world: &mut World, user: Entity) -> Result {
    let Some(typing) = world.get_mut::<Interactor>(user)?.typing.take() else { return Ok(()) };
    // A keypad that is gone has no entry to forget.
    simulation_mut(world).clear_keypad(typing.keypad).ok();
    typing.end(world, user)
}

/// Closes the keypad of each interactor that can no longer work it.
pub(super) fn close_lost(world: &mut World) -> Result {
    let is_lost = |user: Entity, me: &Interactor, typing: Typing| {
        let is_near = |eye: playhouse_math::Transform| {
            (eye.position - typing.position).norm() <= LEASH * me.reach
        };
        let object = entity_of(world, typing.keypad.object());
        !(world.is_component_enabled::<Interactor>(user)
            && eye(world, user).is_ok_and(is_near)
            && object.is_some_and(|it| world.is_enabled(it))
            && simulation(world).member(typing.keypad).is_ok())
    };
    let all = world.query_ref::<(Entity, &Interactor)>().into_iter();
    let lost = all.filter(|&(user, me)| me.typing.is_some_and(|it| is_lost(user, me, it)));
    lost.map(|it| it.0).collect::<Vec<_>>().into_iter().try_for_each(|user| close(world, user))
}

/// The keys that were typed in this frame, in order. Digits go by their keys, since some layouts
/// need Shift to type them.
fn typed(input: PlayerInput<'_>, events: &[InputEvent], layout: &Layout) -> Vec<Button> {
    let find = |wanted: char| {
        let cases = [wanted, wanted.to_ascii_uppercase(), wanted.to_ascii_lowercase()];
        cases.into_iter().map(Button::Character).find(|it| layout.buttons.contains(it))
    };
    let mut buttons = Vec::new();
    for event in events.iter().filter(|_| input.owns(Device::Keyboard)) {
        match event {
            InputEvent::Press(crate::Button::Key(Key::Backspace | Key::Delete)) => {
                buttons.push(Button::Clear);
            }
            InputEvent::Press(crate::Button::Key(key)) => {
                let digit = ('0'..='9').zip(DIGITS).find(|(_, keys)| keys.contains(key));
                buttons.extend(digit.map(|(digit, _)| Button::Character(digit)));
            }
            InputEvent::Text(text) => {
                buttons.extend(text.chars().filter(|it| !it.is_ascii_digit()).filter_map(find));
            }
            _ => {}
        }
    }
    buttons
}

/// The key in focus after this frame's input, and the buttons that it presses.
fn read(world: &World, user: Entity, typing: Typing) -> Result<(usize, Vec<Button>)> {
    let column = screen::columns(world).into_iter().find(|it| it.0 == user).map(|it| it.2);
    let code = &simulation(world).member(typing.keypad)?.code;
    let layout = Layout::new(code, column.unwrap_or_else(|| screen::whole(world)));
    let input = player::input(world, user);
    let goes = |key: Key, pad: [PadButton; 2]| {
        isize::from(input.repeated(key) || pad.into_iter().any(|it| input.pressed(it)))
    };
    let right = goes(Key::Right, [PadButton::DpadRight, PadButton::LeftStickRight])
        - goes(Key::Left, [PadButton::DpadLeft, PadButton::LeftStickLeft]);
    let down = goes(Key::Down, [PadButton::DpadDown, PadButton::LeftStickDown])
        - goes(Key::Up, [PadButton::DpadUp, PadButton::LeftStickUp]);
    let mut focus = layout.step(typing.focus, (right, down));
    let mut pressed = typed(input, crate::GameExt::input(world).events(), &layout);

    // A game that draws its own keypad has its own places for the keys.
    let (point, clicks) =
        (input.pointer() / screen::scale(world), input.pressed(PointerButton::Primary));
    if column.is_some() && (clicks || input.pointer_motion().norm() > 0.0) {
        let under = layout.index_at(point);
        focus = under.unwrap_or(focus);
        let beside = (!layout.panel.contains(point)).then_some(Button::Close);
        pressed.extend(under.map(|it| layout.buttons[it]).or(beside).filter(|_| clicks));
    }
    if input.pressed(PRESS.0) || input.pressed(PRESS.1) || input.pressed(PadButton::West) {
        pressed.push(layout.buttons[focus]);
    }
    if input.pressed(CLOSE.0) || input.pressed(CLOSE.1) {
        pressed.push(Button::Close);
    }
    Ok((focus, pressed))
}

/// Passes this frame's input to the keypad that a user has open.
pub(super) fn work(world: &mut World, user: Entity, typing: Typing) -> Result {
    let ((focus, pressed), actor) = (read(world, user, typing)?, actor_name(world, user)?);
    world.get_mut::<Interactor>(user)?.typing.iter_mut().for_each(|it| it.focus = focus);
    #[cfg(feature = "ui")]
    if player::input(world, user).pressed(CLOSE.0) {
        world.insert_resource(crate::input::WentBack(true));
    }
    for button in pressed {
        let is_over = world.with_resource(|world, sim: &mut Interactables| match button {
            Button::Character(key) => {
                match sim.press_key(typing.keypad, key, &actor, &WorldHost::for_user(world, user)) {
                    Ok(verdict) => Ok(verdict == Some(true)),
                    Err(error) => error.refusal().map(|_| true).ok_or_else(|| error.into()),
                }
            }
            Button::Clear => Ok(sim.clear_keypad(typing.keypad).map(|()| false)?),
            Button::Close => Ok(true),
        })?;
        if is_over {
            return close(world, user);
        }
    }
    Ok(())
}
