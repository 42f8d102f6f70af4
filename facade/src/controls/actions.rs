//! The actions that the controllers read, and the buttons that they have unless a game says otherwise.

use playhouse_components::World;
use playhouse_kernel::{Device, PadButton, PlayerId, PlayerInput, Stick};
use playhouse_math::{Vec2, Vec3, float, vec2, vec3};

use crate::{Bindings, GameExt, Key, PointerButton};

pub(super) fn moving() -> Bindings {
    Bindings::new().axis("move_x", [Key::A], [Key::D]).axis("move_y", [Key::S], [Key::W]).stick(
        "move_x",
        "move_y",
        Stick::Left,
    )
}

pub(super) fn looking() -> Bindings {
    Bindings::new()
        .axis("look_x", [Key::Left], [Key::Right])
        .axis("look_y", [Key::Down], [Key::Up])
        .stick("look_x", "look_y", Stick::Right)
}

pub(super) fn running_and_jumping() -> Bindings {
    Bindings::new()
        .action("run", [Key::ShiftLeft, Key::ShiftRight])
        .pad("run", [PadButton::LeftBumper, PadButton::LeftStick])
        .action("jump", [Key::Space])
        .pad("jump", [PadButton::South])
}

pub(super) fn cursor() -> Bindings {
    Bindings::new()
        .action("free_cursor", [Key::Escape])
        .action("capture_cursor", [PointerButton::Primary])
}

pub(super) fn crouching() -> Bindings {
    Bindings::new()
        .action("crouch", [Key::C, Key::ControlLeft])
        .pad("toggle_crouch", [PadButton::RightStick])
}

pub(super) fn zooming() -> Bindings {
    Bindings::new().pad_axis("camera_zoom", [PadButton::DpadDown], [PadButton::DpadUp])
}

/// An orbit's axes move the camera, so a stick that turns the gaze, as the mouse does, is reversed.
pub(super) fn orbiting() -> Bindings {
    Bindings::new()
        .pad_axis("orbit_x", [PadButton::RightStickRight], [PadButton::RightStickLeft])
        .pad_axis("orbit_y", [PadButton::RightStickUp], [PadButton::RightStickDown])
        .pad_axis("orbit_zoom", [PadButton::DpadDown], [PadButton::DpadUp])
}

pub(super) fn bind(world: &mut World, defaults: impl IntoIterator<Item = Bindings>) {
    defaults.into_iter().for_each(|bindings| world.input_mut().bind_defaults(bindings));
}

/// Lets go of the mouse or takes it again, as `player` asks.
pub(super) fn follow_cursor_keys(world: &mut World, player: Option<PlayerId>) {
    let input = world.input().player_or_all(player);
    if input.pressed("free_cursor") {
        world.input_mut().release_cursor();
    } else if input.pressed("capture_cursor") {
        world.input_mut().capture_cursor();
    }
}

/// Lets go of the mouse, unless it is another player's.
pub(super) fn release_cursor(world: &mut World, player: Option<PlayerId>) {
    let owner = world.input().owner(Device::Keyboard);
    if player.is_none() || owner.is_none() || owner == player {
        world.input_mut().release_cursor();
    }
}

/// How far the player turns their gaze, in radians to the right and up. The look axes are worth
/// `axis_turn` radians in this frame.
pub(super) fn turn(input: PlayerInput, sensitivity: f32, invert_y: bool, axis_turn: f32) -> Vec2 {
    let mouse = input.look() * sensitivity;
    vec2(mouse.x, if invert_y { mouse.y } else { -mouse.y })
        + vec2(input.value("look_x"), input.value("look_y")) * axis_turn
}

/// The velocity that the player asks for, when forward is `yaw` radians to the left of -Z.
pub(super) fn wish(input: PlayerInput, speed: f32, yaw: f32) -> Vec3 {
    let (wish, (sin, cos)) = (input.vector("move_x", "move_y") * speed, float::sin_cos(yaw));
    vec3(wish.x * cos - wish.y * sin, 0.0, -wish.x * sin - wish.y * cos)
}
