//! An interactor's crosshair, prompt, message and inventory.

use playhouse_components::{Enabled, Entity, World};
use playhouse_interactables::Interaction;
use playhouse_math::{Rect, Vec2, vec2};
use playhouse_render::{Canvas, Color, ScreenFrame, Text, TextAlign, TextBaseline};

use super::interactor::Interactor;
use super::inventory::Inventory;
use super::links::simulation;
use super::player;
use crate::{Button, GameExt};

/// The canvas layer, which is under a game's own sprites and text.
const LAYER: i32 = -1;
/// Sizes are for a field this tall, and scale with it.
const HEIGHT: f32 = 540.0;
const PLATE: Color = Color::rgba(0.05, 0.05, 0.07, 0.62);
const ACCENT: Color = Color::hex(0xffd98a);
const PADDING: f32 = 12.0;

/// Draws for the player's interactor, or for a second player's if the first has no HUD.
pub(super) fn draw_hud(world: &World, frame: &mut ScreenFrame<'_>) {
    let all = world.query_ref::<(Entity, &Interactor)>().filter::<Enabled<Interactor>>();
    let player = player::find(world);
    let shown = all.into_iter().filter(|&(entity, me)| {
        me.hud && (player == Some(entity) || player::reads_input(world, player, entity))
    });
    let Some((entity, me)) = shown.min_by_key(|&(entity, _)| player != Some(entity)) else {
        return;
    };
    let canvas = &mut frame.canvas(LAYER);
    let scale = world.view().size().y / HEIGHT;
    let size = world.view().size() / scale;
    canvas.scale(scale, scale);

    let (middle, aimed) = (size / 2.0, me.target().is_some());
    canvas.fill_circle(middle, if aimed { 4.5 } else { 3.0 }, Color::BLACK.with_alpha(0.35));
    canvas.fill_circle(
        middle,
        if aimed { 3.2 } else { 1.8 },
        if aimed { ACCENT } else { Color::WHITE },
    );
    if let Some(target) = me.target() {
        draw_prompt(world, me, target, middle + vec2(0.0, 64.0), canvas);
    }
    if let Some(message) = me.message() {
        let text = white_text(message, 17.0).align(TextAlign::Center).wrap(size.x * 0.7);
        let (measured, at) = (canvas.measure_text(&text), vec2(middle.x, size.y * 0.84));
        canvas.fill_rounded_rect(plate(at, vec2(measured.width, measured.height)), 8.0, PLATE);
        canvas.text(&text, at);
    }
    if let Some(bag) = world.try_get::<Inventory>(entity) {
        draw_inventory(world, bag, size, canvas);
    }
}

fn white_text(text: impl Into<String>, size: f32) -> Text {
    Text::new(text)
        .size(size)
        .fill(Color::WHITE)
        .align(TextAlign::Left)
        .baseline(TextBaseline::Middle)
}

/// The plate behind content of this size.
fn plate(center: Vec2, content: Vec2) -> Rect {
    let size = content + vec2(2.0 * PADDING, PADDING);
    Rect::new(center.x - size.x / 2.0, center.y - size.y / 2.0, size.x, size.y)
}

fn draw_prompt(
    world: &World,
    me: &Interactor,
    target: &Interaction,
    at: Vec2,
    canvas: &mut Canvas<'_>,
) {
    let hint = match (target.refusal, world.input().bindings().buttons(&me.action).first()) {
        (Some(refusal), _) => simulation(world).text(refusal.key()).to_owned(),
        (None, Some(Button::Key(key))) => format!("{key:?}"),
        (None, _) => "•".to_owned(),
    };
    let (hint, label) =
        (white_text(hint, 14.0).bold().fill(Color::BLACK), white_text(&target.label, 18.0));
    let (cap, width) = (canvas.measure_text(&hint).width + 14.0, canvas.measure_text(&label).width);
    let content = vec2(cap + 9.0 + width, 24.0);
    let left = at.x - content.x / 2.0;
    canvas.fill_rounded_rect(plate(at, content), 8.0, PLATE);
    let color = if target.is_available() { ACCENT } else { Color::hex(0xf09080) };
    canvas.fill_rounded_rect(Rect::new(left, at.y - 11.0, cap, 22.0), 5.0, color);
    canvas.text(&hint, vec2(left + 7.0, at.y));
    canvas.text(&label, vec2(left + cap + 9.0, at.y));
}

fn draw_inventory(world: &World, bag: &Inventory, size: Vec2, canvas: &mut Canvas<'_>) {
    const ROW: f32 = 21.0;
    const MOST_ROWS: usize = 12;
    let latest = &bag.stacks()[bag.stacks().len().saturating_sub(MOST_ROWS)..];
    let sim = simulation(world);
    let rows: Vec<_> = latest
        .iter()
        .map(|s| white_text(format!("{} × {}", s.qty, sim.item_text(&s.item)), 15.0))
        .collect();
    let Some(width) = rows.iter().map(|row| canvas.measure_text(row).width).reduce(f32::max) else {
        return;
    };
    let content = vec2(width, ROW * rows.len() as f32);
    let corner = size - content - vec2(2.2 * PADDING, 1.7 * PADDING);
    canvas.fill_rounded_rect(plate(corner + content / 2.0, content), 8.0, PLATE);
    for (i, row) in rows.iter().enumerate() {
        canvas.text(row, corner + vec2(0.0, ROW * (i as f32 + 0.5)));
    }
}
