//! The keypad that a player has open.

use playhouse_components::{Entity, Result, World};
use playhouse_kernel::InputDeviceKind;
use playhouse_math::{Rect, vec2};
use playhouse_render::{Canvas, Color, TextAlign};

use super::style::{ACCENT, REFUSED, draw_caps, white_text};
use crate::interact::keypad::{Button, CLOSE, Layout, PRESS};
use crate::interact::links::simulation;
use crate::interact::player;
use crate::interact::typing::Typing;

pub(super) fn draw(
    world: &World,
    user: Entity,
    typing: Typing,
    area: Rect,
    canvas: &mut Canvas<'_>,
) -> Result {
    let sim = simulation(world);
    // A keypad that has just been removed closes in the next frame.
    let Ok(spec) = sim.member(typing.keypad) else { return Ok(()) };
    let layout = Layout::new(&spec.code, area);
    let middle = |it: Rect| vec2(it.x + it.width / 2.0, it.y + it.height / 2.0);
    let text =
        |words: &str, size: f32| white_text(words, size * layout.scale).align(TextAlign::Center);
    canvas.fill_rounded_rect(layout.panel, 14.0, Color::rgba(0.09, 0.1, 0.12, 0.94));
    canvas.fill_rounded_rect(layout.display(), 6.0, Color::hex(0x0c1a12));

    let length = spec.code.chars().count();
    let entry = sim.keypad_entry(typing.keypad)?.chars().chain(std::iter::repeat('·')).take(length);
    let pitch = (layout.display().width / (length + 1) as f32).min(30.0);
    for (index, key) in entry.enumerate() {
        let offset = vec2(pitch * (index as f32 - (length - 1) as f32 / 2.0), 0.0);
        let key = text(&key.to_string(), pitch.min(26.0)).bold().fill(Color::hex(0x8df0b0));
        canvas.text(&key, middle(layout.display()) + offset);
    }
    for (index, button) in layout.buttons.iter().enumerate() {
        let (place, is_focused) = (layout.place_of(index), index == typing.focus);
        let (label, color) = match button {
            Button::Character(key) => (text(&key.to_string(), 22.0), Color::WHITE),
            Button::Clear => (text(sim.text("prompt.clear"), 12.0), ACCENT),
            Button::Close => (text(sim.text("hint.close"), 12.0), REFUSED),
        };
        canvas.fill_rounded_rect(
            place,
            8.0,
            if is_focused { ACCENT } else { Color::hex(0x343941) },
        );
        canvas
            .text(&label.bold().fill(if is_focused { Color::BLACK } else { color }), middle(place));
    }
    let hints =
        [(PRESS, "hint.press"), (CLOSE, "hint.close")].map(
            |((key, pad), what)| match player::input(world, user).last_device() {
                InputDeviceKind::Pad(kind) => (pad.name(kind), what),
                _ => (key.name(), what),
            },
        );
    let under = vec2(middle(layout.panel).x, layout.panel.y + layout.panel.height + 20.0);
    draw_caps(world, hints, under, canvas);
    Ok(())
}
