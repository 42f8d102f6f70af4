//! The colours, plates and button caps that the whole HUD shares.

use playhouse_components::{Entity, World};
use playhouse_math::{Rect, Vec2, vec2};
use playhouse_render::{Canvas, Color, Text, TextAlign, TextBaseline};

use crate::Button;
use crate::interact::links::simulation;
use crate::interact::player;

pub(super) const PLATE: Color = Color::rgba(0.05, 0.05, 0.07, 0.62);
pub(super) const ACCENT: Color = Color::hex(0xffd98a);
pub(super) const REFUSED: Color = Color::hex(0xf09080);
pub(super) const PADDING: f32 = 12.0;

pub(super) fn white_text(text: impl Into<String>, size: f32) -> Text {
    Text::new(text)
        .size(size)
        .fill(Color::WHITE)
        .align(TextAlign::Left)
        .baseline(TextBaseline::Middle)
}

/// The plate behind content of this size.
pub(super) fn plate(center: Vec2, content: Vec2) -> Rect {
    let size = content + vec2(2.0 * PADDING, PADDING);
    Rect::new(center.x - size.x / 2.0, center.y - size.y / 2.0, size.x, size.y)
}

/// The name of an action's button on the device that the user last touched.
pub(super) fn button_name(world: &World, user: Entity, action: &str) -> Option<String> {
    let input = player::input(world, user);
    match input.button_for(action)? {
        Button::Key(key) => Some(format!("{key:?}")),
        Button::Pad(_) => input.button_name(action).map(str::to_owned),
        _ => None,
    }
}

/// A row of small reminders, centred on `at`: each is an action, and the string key of what it does.
pub(super) fn draw_hints(
    world: &World,
    user: Entity,
    hints: &[(&str, &str)],
    at: Vec2,
    canvas: &mut Canvas<'_>,
) {
    let input = player::input(world, user);
    let named = hints.iter().filter_map(|&(action, key)| Some((input.button_name(action)?, key)));
    draw_caps(world, named, at, canvas);
}

/// As [`draw_hints`], with the names of buttons in place of actions.
pub(super) fn draw_caps<'a>(
    world: &World,
    hints: impl IntoIterator<Item = (&'a str, &'a str)>,
    at: Vec2,
    canvas: &mut Canvas<'_>,
) {
    const GAPS: (f32, f32) = (5.0, 14.0);
    let texts = hints.into_iter().map(|(name, key)| {
        let cap = white_text(name, 11.0).bold().fill(Color::BLACK);
        let label = white_text(simulation(world).text(key), 13.0);
        let widths = (canvas.measure_text(&cap).width + 10.0, canvas.measure_text(&label).width);
        (cap, label, widths)
    });
    let texts: Vec<_> = texts.collect();
    let width = texts.iter().map(|(.., it)| it.0 + GAPS.0 + it.1 + GAPS.1).sum::<f32>() - GAPS.1;
    if texts.is_empty() {
        return;
    }
    canvas.fill_rounded_rect(plate(at, vec2(width - 8.0, 14.0)), 7.0, PLATE);
    let mut x = at.x - width / 2.0;
    for (cap, label, widths) in texts {
        canvas.fill_rounded_rect(
            Rect::new(x, at.y - 8.0, widths.0, 16.0),
            4.0,
            Color::hex(0xd8d4cc),
        );
        canvas.text(&cap, vec2(x + 5.0, at.y));
        canvas.text(&label, vec2(x + widths.0 + GAPS.0, at.y));
        x += widths.0 + GAPS.0 + widths.1 + GAPS.1;
    }
}
