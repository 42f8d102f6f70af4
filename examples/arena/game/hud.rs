//! What is drawn over the fight.

use std::f32::consts::{FRAC_PI_2, TAU};

use playhouse::prelude::*;

use super::{Best, Hero, Match, Monster, effects};

pub const BLOOD: Color = Color::hex(0xff4d6a);
pub const LIFE: Color = Color::hex(0x4dff9e);
const MANA: Color = Color::hex(0x4db8ff);
const PALE: Color = Color::hex(0xb8c0ea);
const PANEL: Color = Color::hex(0x080a1a).with_alpha(0.72);

pub fn words(text: impl Into<String>, size: f32, color: Color) -> Text {
    Text::new(text).size(size).bold().fill(color).outline(size / 6.0, PANEL)
}

pub fn bar(canvas: &mut Canvas, area: Rect, share: f32, color: Color) {
    canvas.fill_rounded_rect(area.expanded(1.5), 4.0, Color::BLACK.with_alpha(0.7));
    canvas.fill_rounded_rect(Rect { width: area.width * share, ..area }, 3.0, color);
}

pub fn draw(world: &World, canvas: &mut Canvas) -> Result {
    let ((hero, _), (_, game)) = (world.single::<Hero>()?, world.single::<Match>()?);
    let (health, mana, size) =
        (world.get::<Health>(hero)?, world.get::<Mana>(hero)?, canvas.size());
    let (middle, bottom) = (size.x / 2.0, size.y - 76.0);

    canvas.fill_rounded_rect([16.0, bottom, 264.0, 60.0], 10.0, PANEL);
    let life = if health.fraction() < 0.35 { BLOOD } else { LIFE };
    canvas
        .text(&words(format!("{:.0}", health.current().ceil()), 24.0, life), [48.0, bottom + 30.0]);
    bar(canvas, Rect::new(82.0, bottom + 14.0, 184.0, 15.0), health.fraction(), life);
    bar(canvas, Rect::new(82.0, bottom + 38.0, 184.0, 8.0), mana.fraction(), MANA);

    let weapons = world.get::<Equipped>(hero)?;
    for (slot, left, opacity) in [(weapons.primary, 324.0, 1.0), (weapons.secondary, 166.0, 0.55)] {
        let Some(weapon) = slot.get().and_then(|it| world.try_get::<Weapon>(it)) else { continue };
        canvas.scoped(|canvas| {
            canvas.translate([size.x - left, bottom]);
            canvas.fade(opacity);
            card(canvas, weapon, mana);
        });
    }

    let left = game.waiting.len() + world.count::<Monster>();
    canvas.text(&words(format!("WAVE {}", game.wave), 24.0, Color::WHITE).top_left(), [20.0, 14.0]);
    canvas.text(&words(format!("{left} left"), 14.0, PALE).top_left(), [20.0, 44.0]);
    let best = format!("best {}", world.resource::<Best>()?.0.max(game.score));
    canvas.text(
        &words(game.score.to_string(), 24.0, Color::GOLD).top_left().align(TextAlign::Right),
        [size.x - 20.0, 14.0],
    );
    canvas.text(&words(best, 14.0, PALE).top_left().align(TextAlign::Right), [size.x - 20.0, 44.0]);

    let keys = "WASD walk    mouse fire    Space dash    Q swap    R reload    P pause";
    let age = (world.time().elapsed() - game.wave_began) as f32;
    let (title, line) = if game.lost {
        (
            "GAME OVER".to_owned(),
            format!("{} slain by wave {}.    Enter plays again", game.kills, game.wave),
        )
    } else if world.is_game_paused() {
        ("PAUSED".to_owned(), format!("{keys}    Enter restart"))
    } else {
        crosshair(canvas, world.input().pointer(), world.weapon(hero));
        canvas.fade((if game.wave == 1 { 5.0 } else { 2.5 } - age).clamp(0.0, 1.0));
        let line = match game.wave {
            1 => keys,
            2 => "The fire lance lies in the middle",
            wave if wave.is_multiple_of(5) => "The warden comes",
            _ => "",
        };
        (format!("WAVE {}", game.wave), line.to_owned())
    };
    if game.lost || world.is_game_paused() {
        canvas.fill(PANEL.with_alpha(0.55));
    }
    canvas.text(
        &words(title, 54.0, if game.lost { BLOOD } else { Color::WHITE }).letter_spacing(4.0),
        [middle, 130.0],
    );
    canvas.text(&words(line, 16.0, PALE), [middle, 178.0]);
    Ok(())
}

fn card(canvas: &mut Canvas, weapon: &Weapon, mana: &Mana) {
    let (spec, color) = (weapon.spec(), effects::color(weapon.spec()));
    let (share, count) = match (weapon.reload_progress(), weapon.ammo().zip(spec.magazine)) {
        (Some(progress), _) => (progress, "...".to_owned()),
        (None, Some((rounds, full))) => (rounds as f32 / full.rounds as f32, rounds.to_string()),
        (None, None) => {
            (mana.fraction(), format!("{:.0}", (mana.current() / spec.mana_cost).floor()))
        }
    };
    canvas.fill_rounded_rect([0.0, 0.0, 150.0, 60.0], 10.0, PANEL);
    canvas.text(&words(weapon.name(), 16.0, color).align(TextAlign::Left), [14.0, 21.0]);
    canvas.text(&words(count, 18.0, Color::WHITE).align(TextAlign::Right), [136.0, 21.0]);
    bar(
        canvas,
        Rect::new(14.0, 38.0, 122.0, 8.0),
        share,
        if weapon.is_reloading() { PALE } else { color },
    );
}

/// A ring at the pointer, which closes as a reload goes on.
fn crosshair(canvas: &mut Canvas, at: Vec2, weapon: Option<&Weapon>) {
    let share = weapon.and_then(Weapon::reload_progress).unwrap_or(1.0);
    canvas.stroke_path(
        &Path2d::new().arc(at, 11.0, -FRAC_PI_2, share * TAU),
        2.0,
        Color::WHITE.with_alpha(0.8),
    );
    canvas.fill_circle(at, 2.0, Color::WHITE);
}
