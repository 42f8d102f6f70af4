//! Each player's crosshair, prompt, message and inventory.

mod items;
mod style;

use playhouse_components::{Enabled, Entity, Result, World};
use playhouse_kernel::Failures;
use playhouse_math::{Rect, Vec2, vec2};
use playhouse_render::{Canvas, Color, ScreenFrame, TextAlign};

use self::style::{ACCENT, PLATE, REFUSED, button_name, draw_hints, plate, white_text};
use super::aim::{self, UsePrompt};
use super::interactor::Interactor;
use super::inventory::Inventory;
use super::items::Hotbar;
use super::player;
use super::scenery::Icons;
use crate::GameExt;

/// The canvas layer, which is under a game's own sprites and text.
const LAYER: i32 = -1;
/// Sizes are for a field this tall, and scale with it.
const HEIGHT: f32 = 540.0;

/// The player's interactor, or a second player's if the first has no HUD, and then every other
/// that names its local player.
fn shown(world: &World) -> Vec<(Entity, &Interactor)> {
    let all = world.query_ref::<(Entity, &Interactor)>().filter::<Enabled<Interactor>>();
    let player = player::find(world);
    let mut shown: Vec<_> = (all.into_iter())
        .filter(|&(entity, me)| {
            me.hud && (player == Some(entity) || player::reads_input(world, player, entity))
        })
        .collect();
    let first = shown.iter().map(|it| it.0).min_by_key(|&entity| player != Some(entity));
    shown.retain(|(entity, me)| Some(*entity) == first || me.player.is_some());
    shown.sort_by_key(|(_, me)| me.player);
    shown
}

pub(super) fn draw_hud(world: &World, frame: &mut ScreenFrame<'_>, icons: &mut Icons) -> Result {
    let shown = shown(world);
    if shown.is_empty() {
        return Ok(());
    }
    let canvas = &mut frame.canvas(LAYER);
    let scale = world.view().size().y / HEIGHT;
    let size = world.view().size() / scale;
    canvas.scale(scale, scale);

    let (mut failures, width) = (Failures::default(), size.x / shown.len() as f32);
    for (column, &(user, me)) in shown.iter().enumerate() {
        let prompt = aim::prompt_of(world, user);
        if me.player.is_none() || player::is_viewed_through(world, user) {
            draw_crosshair(size / 2.0, prompt.is_some(), canvas);
            if let Some(prompt) = &prompt {
                draw_prompt(world, (user, me), prompt, size / 2.0 + vec2(0.0, 64.0), canvas);
            }
        } else if let Some(prompt) = &prompt {
            // Players who share a view each get their prompt over the thing itself.
            let point = world.view().world_to_logical(prompt.position);
            if point.visible {
                let at = point.position / scale - vec2(0.0, 30.0);
                draw_prompt(world, (user, me), prompt, at, canvas);
            }
        }
        let area = Rect::new(width * column as f32, 0.0, width, size.y);
        failures.note(draw_column(world, (user, me), area, icons, canvas));
    }
    failures.finish()
}

fn draw_crosshair(at: Vec2, aimed: bool, canvas: &mut Canvas<'_>) {
    canvas.fill_circle(at, if aimed { 4.5 } else { 3.0 }, Color::BLACK.with_alpha(0.35));
    canvas.fill_circle(
        at,
        if aimed { 3.2 } else { 1.8 },
        if aimed { ACCENT } else { Color::WHITE },
    );
}

/// Draws what belongs in one player's share of the screen.
fn draw_column(
    world: &World,
    (user, me): (Entity, &Interactor),
    area: Rect,
    icons: &mut Icons,
    canvas: &mut Canvas<'_>,
) -> Result {
    let hotbar =
        world.try_get::<Hotbar>(user).filter(|_| world.is_component_enabled::<Hotbar>(user));
    let (middle, hints) = (area.x + area.width / 2.0, items::hints(world, user));
    let is_crowded = hotbar.is_some() || !hints.is_empty();
    if let Some(message) = me.message() {
        let text = white_text(message, 17.0).align(TextAlign::Center).wrap(area.width * 0.7);
        let at = vec2(middle, area.height * if is_crowded { 0.75 } else { 0.84 });
        let measured = canvas.measure_text(&text);
        canvas.fill_rounded_rect(plate(at, vec2(measured.width, measured.height)), 8.0, PLATE);
        canvas.text(&text, at);
    }
    match hotbar.and_then(Hotbar::reading) {
        Some(stack) => items::draw_note(world, user, stack, area, canvas),
        None => draw_hints(world, user, &hints, vec2(middle, area.height - 88.0), canvas),
    }
    match (hotbar, world.try_get::<Inventory>(user)) {
        (Some(hotbar), Some(bag)) => items::draw_hotbar(world, (hotbar, bag), area, icons, canvas)?,
        (None, Some(bag)) => {
            items::draw_list(world, bag, vec2(area.x + area.width, area.height), canvas);
        }
        _ => {}
    }
    Ok(())
}

fn draw_prompt(
    world: &World,
    (user, me): (Entity, &Interactor),
    prompt: &UsePrompt,
    at: Vec2,
    canvas: &mut Canvas<'_>,
) {
    let button = || (!me.action.is_empty()).then(|| button_name(world, user, &me.action))?;
    let hint = prompt.refusal.clone().or_else(button).unwrap_or_else(|| "•".to_owned());
    let (hint, label) =
        (white_text(hint, 14.0).bold().fill(Color::BLACK), white_text(&prompt.label, 18.0));
    let (cap, width) = (canvas.measure_text(&hint).width + 14.0, canvas.measure_text(&label).width);
    let content = vec2(cap + 9.0 + width, 24.0);
    let left = at.x - content.x / 2.0;
    canvas.fill_rounded_rect(plate(at, content), 8.0, PLATE);
    let color = if prompt.refusal.is_none() { ACCENT } else { REFUSED };
    canvas.fill_rounded_rect(Rect::new(left, at.y - 11.0, cap, 22.0), 5.0, color);
    canvas.text(&hint, vec2(left + 7.0, at.y));
    canvas.text(&label, vec2(left + cap + 9.0, at.y));
}
