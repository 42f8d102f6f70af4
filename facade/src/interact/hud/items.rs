//! The inventory as a list or as icons, the note being read, and what the buttons do.

use playhouse_components::{Entity, Result, World};
use playhouse_interactables::ItemStack;
use playhouse_math::{Rect, Vec2, vec2};
use playhouse_render::{Canvas, Color, TextAlign};

use super::style::{ACCENT, PADDING, PLATE, draw_hints, plate, white_text};
use crate::interact::carry;
use crate::interact::inventory::Inventory;
use crate::interact::items::{self, Hotbar, actions};
use crate::interact::links::simulation;
use crate::interact::scenery::Icons;

/// The side of an icon's square, and the distance from one to the next.
const SLOT: (f32, f32) = (46.0, 51.0);
const MOST_SLOTS: usize = 9;

pub(super) fn draw_list(world: &World, bag: &Inventory, corner: Vec2, canvas: &mut Canvas<'_>) {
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
    let corner = corner - content - vec2(2.2 * PADDING, 1.7 * PADDING);
    canvas.fill_rounded_rect(plate(corner + content / 2.0, content), 8.0, PLATE);
    for (i, row) in rows.iter().enumerate() {
        canvas.text(row, corner + vec2(0.0, ROW * (i as f32 + 0.5)));
    }
}

/// Draws the icons around the chosen one, along the bottom of `area`.
pub(super) fn draw_hotbar(
    world: &World,
    (hotbar, bag): (&Hotbar, &Inventory),
    area: Rect,
    icons: &mut Icons,
    canvas: &mut Canvas<'_>,
) -> Result {
    let Some(selected) = hotbar.selected(bag) else { return Ok(()) };
    let count = ((area.width / SLOT.1) as usize).clamp(1, MOST_SLOTS).min(bag.stacks().len());
    let first = selected.saturating_sub(count / 2).min(bag.stacks().len() - count);
    let left = area.x + (area.width - SLOT.1 * (count - 1) as f32 - SLOT.0) / 2.0;
    let top = area.y + area.height - SLOT.0 - 22.0;
    for (index, stack) in bag.stacks().iter().enumerate().skip(first).take(count) {
        let x = left + SLOT.1 * (index - first) as f32;
        let square = Rect::new(x, top, SLOT.0, SLOT.0);
        canvas.fill_rounded_rect(square, 8.0, PLATE);
        let icon = icons.of(world, &stack.item)?;
        let fit = (SLOT.0 - 6.0) / icon.width().max(icon.height()) as f32;
        let size = vec2(icon.width() as f32, icon.height() as f32) * fit;
        let corner = vec2(x, top) + (Vec2::repeat(SLOT.0) - size) / 2.0;
        canvas.image(&icon, Rect::new(corner.x, corner.y, size.x, size.y));
        if stack.qty > 1 {
            let qty = white_text(stack.qty.to_string(), 12.0).bold().align(TextAlign::Right);
            canvas
                .text(&qty.outline(3.0, Color::BLACK), vec2(x + SLOT.0 - 5.0, top + SLOT.0 - 9.0));
        }
        if index == selected {
            canvas.stroke_rounded_rect(square, 8.0, 2.0, ACCENT);
            let name = white_text(simulation(world).item_text(&stack.item), 13.0);
            let name = name.align(TextAlign::Center).outline(3.0, Color::BLACK.with_alpha(0.6));
            canvas.text(&name, vec2(x + SLOT.0 / 2.0, top + SLOT.0 + 11.0));
        }
    }
    Ok(())
}

/// The actions that would do something now, each with the string key of what.
pub(super) fn hints(world: &World, user: Entity) -> Vec<(&'static str, &'static str)> {
    let bar = world.try_get::<Hotbar>(user).filter(|_| world.is_component_enabled::<Hotbar>(user));
    let bar = bar.zip(world.try_get::<Inventory>(user));
    let chosen = bar.and_then(|(hotbar, bag)| bag.stacks().get(hotbar.selected(bag)?));
    let held = carry::held(world, user);
    let mut hints = Vec::new();
    #[cfg(feature = "dynamics")]
    if let Some(body) = held {
        use carry::actions::{DROP, THROW, TURN_X};
        hints.extend([(THROW, "hint.throw"), (DROP, "hint.drop"), (TURN_X, "hint.turn")]);
        let stows = bar.is_some() && items::can_collect(world, user, body);
        hints.extend(stows.then_some((actions::HOLD, "hint.stow")));
    } else if chosen.is_some() && world.is_component_enabled::<carry::Hands>(user) {
        hints.extend([(actions::HOLD, "hint.hold"), (carry::actions::DROP, "hint.drop")]);
    }
    let shown = items::in_hand(world, user).or(chosen).filter(|_| bar.is_some());
    if shown.is_some_and(|stack| simulation(world).stack_text(stack).is_some()) {
        hints.push((actions::READ, "hint.read"));
    }
    if held.is_none() && bar.is_some_and(|(_, bag)| bag.stacks().len() > 1) {
        hints.push((actions::NEXT, "hint.next"));
    }
    hints
}

/// A sheet of paper in the middle of `area`. A long text is set smaller until it fits.
pub(super) fn draw_note(
    world: &World,
    user: Entity,
    stack: &ItemStack,
    area: Rect,
    canvas: &mut Canvas<'_>,
) {
    const INK: Color = Color::hex(0x2f2a24);
    const MARGINS: Vec2 = Vec2::new(56.0, 96.0);
    let Some(words) = simulation(world).stack_text(stack) else { return };
    let (width, tallest) = ((area.width - 20.0).min(420.0), area.height - 190.0);
    let body = |size| white_text(words.clone(), size).fill(INK).wrap(width - MARGINS.x);
    let fits = |&size: &f32| canvas.measure_text(&body(size)).height + MARGINS.y <= tallest;
    let body = body([17.0, 15.0, 13.0, 11.0].into_iter().find(fits).unwrap_or(9.0));
    let height = canvas.measure_text(&body).height + MARGINS.y;
    let (x, y) =
        (area.x + (area.width - width) / 2.0, area.y + (area.height - 90.0 - height) / 2.0);
    let shadow = Rect::new(x + 3.0, y + 5.0, width, height);
    canvas.fill_rounded_rect(shadow, 5.0, Color::BLACK.with_alpha(0.35));
    canvas.fill_rounded_rect(Rect::new(x, y, width, height), 4.0, Color::hex(0xf1e7cf));
    let title = white_text(simulation(world).item_text(&stack.item), 13.0).italic();
    let left = x + MARGINS.x / 2.0;
    canvas.text(&title.fill(INK.with_alpha(0.7)), vec2(left, y + 28.0));
    canvas.fill_rect(Rect::new(left, y + 44.0, width - MARGINS.x, 1.0), INK.with_alpha(0.25));
    canvas.text(&body, vec2(left, y + height / 2.0 + 16.0));
    let under = vec2(x + width / 2.0, y + height + 22.0);
    draw_hints(world, user, &[(actions::READ, "hint.close")], under, canvas);
}
