#[path = "../../collect/demo.rs"]
pub mod demo;
#[path = "../../collect/game.rs"]
pub mod game;

use playhouse::prelude::*;
use playhouse_examples::run_script;

use crate::desktop::{Desktop, wait_for};
use crate::process::{self, assert_resumes, backends, example, last_line};
use game::{Player, Score};

fn player(engine: &Engine) -> Result<Vec3> {
    Ok(engine.world().transform(engine.world().single::<Player>()?.0)?.position)
}

#[test]
fn the_demo_finds_every_coin_in_both_levels() -> Result {
    let mut engine = game::game().headless()?;
    run_script(&mut engine, demo::script, None)?;
    let score = engine.world().resource::<Score>()?;
    assert_eq!((engine.world().level(), score.coins, score.won), ("dusk", 13, true));
    Ok(())
}

#[test]
fn a_run_that_is_saved_and_continued_in_new_processes_ends_on_the_same_hash() {
    assert_resumes("collect", &[1, 100, 333, 600]);
}

#[test]
fn with_no_display_the_examples_write_a_picture_and_say_so() -> Result {
    let folder = tempfile::tempdir()?;
    for name in ["hello", "collect"] {
        let output = example(name, folder.path()).output()?;
        let file = format!("{name}.png");
        assert!(output.status.success() && String::from_utf8(output.stderr)?.contains(&file));
        let picture = Image::load(folder.path().join(file))?;
        assert_ne!(picture.pixel(480, 270), picture.pixel(5, 200));
    }
    Ok(())
}

fn saved(desktop: &Desktop) -> Result<Engine> {
    desktop.saved("collect.save", game::game())
}

/// Holds a key until the player has walked a metre that way.
fn walk(desktop: &Desktop, key: &str, way: Vec3) -> Result {
    let start = player(&saved(desktop)?)?;
    desktop.xdotool(&format!("keydown {key}"));
    wait_for("a walk", || {
        ((player(&saved(desktop).ok()?).ok()? - start).dot(&way) > 1.0).then_some(())
    });
    desktop.xdotool(&format!("keyup {key}"));
    Ok(())
}

#[test]
fn real_keys_walk_pause_save_and_load() -> Result {
    for backend in backends() {
        let Some(mut desktop) = Desktop::play("collect", backend, &["--save", "last.save"]) else {
            break;
        };
        walk(&desktop, "w", FORWARD)?;
        desktop.xdotool("key p");
        let paused = saved(&desktop)?;
        assert!(paused.world().is_game_paused());
        desktop.xdotool("keydown d");
        let later = saved(&desktop)?;
        assert!(later.world().time().frame() > paused.world().time().frame());
        assert_eq!(player(&later)?, player(&paused)?);

        // This save has D down, which must not stick once it is loaded.
        desktop.xdotool("keyup d key p");
        walk(&desktop, "Left", LEFT)?;
        later.save(desktop.folder.path().join("collect.save"))?;
        desktop.xdotool("key F9");
        let bright = |picture: &Image| {
            picture.pixel(900, 300).is_some_and(|grass| grass.to_rgba8()[1] > 140)
        };
        desktop.wait_until("the paused game", |picture| !bright(picture));
        desktop.xdotool("key Escape");
        desktop.finish();

        let mut last = game::game().headless()?;
        last.load(desktop.folder.path().join("last.save"))?;
        assert_eq!(player(&last)?, player(&paused)?);
        assert!(later.world().input().down(Key::D) && !last.world().input().down(Key::D));
    }
    Ok(())
}

#[test]
fn play_in_a_window_replays_without_one_to_the_same_hash() -> Result {
    let Some(mut desktop) = Desktop::play("collect", "cpu", &["--record", "play.replay"]) else {
        return Ok(());
    };
    walk(&desktop, "w", FORWARD)?;
    walk(&desktop, "d", RIGHT)?;
    desktop.xdotool("key Escape");
    let played = last_line(&desktop.finish());
    assert_eq!(
        process::demo("collect", desktop.folder.path(), 1, &["--replay", "play.replay"]),
        played
    );
    Ok(())
}
