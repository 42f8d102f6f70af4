#[path = "../../arena/demo.rs"]
pub mod demo;
#[path = "../../arena/game/mod.rs"]
pub mod game;

use std::collections::BTreeSet;

use playhouse::prelude::*;
use playhouse_examples::run_script;

use crate::desktop::{Desktop, differ};
use crate::process::{self, assert_resumes, last_line};
use game::{Best, Hero, Match, Monster};

#[test]
fn the_demo_clears_four_waves_and_slays_the_warden_with_all_three_weapons() -> Result {
    let mut engine = game::game().headless()?;
    engine.world_mut().on(|world, shot: &Launched| {
        if shot.by.is_some_and(|by| world.has::<Hero>(by)) {
            world.resource_or_default::<BTreeSet<String>>().insert(shot.weapon.clone());
        }
        Ok(())
    });
    run_script(&mut engine, demo::script, None)?;
    let world = engine.world();
    let (_, game) = world.single::<Match>()?;
    assert_eq!((game.wave, game.wardens_slain, game.lost), (5, 1, false));
    let left = game.waiting.len() + world.count::<Monster>();
    assert_eq!(game.kills as usize + left, 6 + 11 + 17 + 22 + 29);
    let used = world.resource::<BTreeSet<String>>()?;
    assert_eq!(Vec::from_iter(used), ["blaster", "fire lance", "frost fan"]);
    Ok(())
}

#[test]
fn a_hero_who_gives_up_is_overrun_and_can_start_again() -> Result {
    let mut engine = game::game().headless()?;
    run_script(&mut engine, demo::script, Some(600))?;
    engine.send(InputEvent::FocusLost);
    engine.advance(1500)?;
    let (_, game) = engine.world().single::<Match>()?;
    let score = game.score;
    assert!(game.lost && score > 0);

    engine.tap(Key::Enter);
    engine.advance(2)?;
    let world = engine.world();
    let ((hero, _), (_, game)) = (world.single::<Hero>()?, world.single::<Match>()?);
    assert_eq!(
        (game.lost, game.wave, game.score, world.resource::<Best>()?.0),
        (false, 1, 0, score)
    );
    assert_eq!((world.get::<Health>(hero)?.current(), world.count::<Monster>()), (100.0, 0));
    Ok(())
}

#[test]
fn a_match_that_is_saved_and_continued_in_new_processes_ends_on_the_same_hash() {
    assert_resumes("arena", &[1, 400, 1777, 3000]);
}

#[test]
fn real_keys_and_the_mouse_fight_and_the_play_replays_to_the_same_hash() -> Result {
    let flags = ["--record", "play.replay", "--save", "last.save"];
    let Some(mut desktop) = Desktop::play("arena", "cpu", &flags) else { return Ok(()) };
    // The blaster's card shows its rounds, and then another weapon.
    const CARD: [u32; 4] = [650, 472, 120, 24];
    let full = desktop
        .wait_until("the HUD", |picture| picture.pixel(150, 486).is_some_and(|bar| bar.g > 0.9));
    desktop.xdotool("mousemove 480 100 keydown d mousedown 1");
    desktop.wait_until("a shot", |picture| differ(picture, &full, CARD));
    desktop.xdotool("mouseup 1 keyup d key q");
    desktop.wait_until("the frost fan", |picture| {
        picture.pixel(655, 506).is_some_and(|bar| bar.b > 0.9)
    });
    desktop.xdotool("key Escape");
    let played = last_line(&desktop.finish());
    assert_eq!(
        process::demo("arena", desktop.folder.path(), 1, &["--replay", "play.replay"]),
        played
    );

    let mut last = game::game().headless()?;
    last.load(desktop.folder.path().join("last.save"))?;
    let (hero, _) = last.world().single::<Hero>()?;
    assert!(last.world().transform(hero)?.position.x > 0.0);
    assert_eq!(last.world().weapon(hero).map(Weapon::name), Some("frost fan"));
    Ok(())
}
