//! Each player's crosshair, prompt, message and inventory.

mod items;
mod keypad;
mod style;

use playhouse_components::{Entity, Result, World};
use playhouse_kernel::Failures;
use playhouse_math::{Rect, Vec2, vec2};
use playhouse_render::{Canvas, Color, ScreenFrame, TextAlign};

use self::style::{ACCENT, PLATE, REFUSED, button_name, draw_hints, plate, white_text};
use super::aim::{self, UsePrompt};
use super::interactor::Interactor;
use super::inventory::Inventory;
use super::items::Hotbar;
use super::{Icons, player, screen};
use crate::GameExt;

/// The canvas layer, which is under a game's own sprites and text.
const LAYER: i32 = -1;

pub(super) fn draw_hud(world: &World, frame: &mut ScreenFrame<'_>, icons: &mut Icons) -> Result {
    let columns = screen::columns(world);
    if columns.is_empty() {
        return Ok(());
    }
    let (canvas, scale) = (&mut frame.canvas(LAYER), screen::scale(world));
    let middle = world.view().size() / scale / 2.0;
    canvas.scale(scale, scale);

    let mut failures = Failures::default();
    for (user, me, area) in columns {
        let prompt = aim::prompt_of(world, user);
        let is_reading = world.try_get::<Hotbar>(user).is_some_and(|it| it.reading().is_some());
        if let Some(typing) = me.typing {
            failures.note(keypad::draw(world, user, typing, area, canvas));
        } else if is_reading {
            // The note takes the middle of the screen.
        } else if me.player.is_none() || player::is_viewed_through(world, user) {
            draw_crosshair(middle, prompt.is_some(), canvas);
            if let Some(prompt) = &prompt {
                draw_prompt(world, (user, me), prompt, middle + vec2(0.0, 64.0), canvas);
            }
        } else if let Some(prompt) = &prompt {
            // Players who share a view each get their prompt over the thing itself.
            let point = world.view().world_to_logical(prompt.position);
            if point.visible {
                let at = point.position / scale - vec2(0.0, 30.0);
                draw_prompt(world, (user, me), prompt, at, canvas);
            }
        }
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
        let at =
            vec2(middle, area.height * if is_crowded || me.typing.is_some() { 0.77 } else { 0.84 });
        let measured = canvas.measure_text(&text);
        canvas.fill_rounded_rect(plate(at, vec2(measured.width, measured.height)), 8.0, PLATE);
        canvas.text(&text, at);
    }
    match hotbar.and_then(Hotbar::reading) {
        _ if me.typing.is_some() => {}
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
