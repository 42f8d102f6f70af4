//! Changing the level while everything runs.

use playhouse::{audio::*, input::*, looks::*, prelude::*, ui::*};

use crate::player::*;
use crate::yard::game;

#[test]
fn a_level_leaves_nothing_behind_but_its_music_and_the_fade() -> Result {
    let (_shared, mut engine) = (beside_the_soak(), start()?);
    play_for(&mut engine, 30)?;
    while engine.shakes().is_empty() {
        play_for(&mut engine, 1)?;
    }
    assert!(engine.listen(1)?.peak() > 0.0 && engine.navigation_tiles_baked() > 0);
    assert!(!engine.bursts().is_empty() && engine.sounds_playing().len() == 3);
    engine.draw()?;
    travel(&mut engine, "Go up")?;

    let (world, left) = (engine.world(), engine.world().time().frame());
    assert!(world.level() == "attic" && world.is_empty() && world.interactables().is_empty());
    assert!(!world.input().is_cursor_captured() && engine.interface().focused().is_none());
    assert!(engine.bursts().is_empty() && engine.shakes().is_empty());
    assert_eq!(engine.navigation_tiles_baked(), 0);
    let playing = engine.sounds_playing();
    assert_eq!(Vec::from_iter(playing.iter().map(|it| &it.bus)), [Bus::MUSIC]);
    assert!(world.is_screen_fading());

    engine.world_mut().stop_music().fade(0.0);
    engine.world_mut().fade_screen_in(0.0)?;
    engine.advance(90)?;
    assert_eq!(engine.listen(5)?.peak(), 0.0);
    assert!(engine.sounds_played().iter().all(|it| it.frame <= left));
    assert!(engine.rumbles().iter().all(|it| it.frame <= left));
    let mut bare = launch(game().start_level("attic"))?;
    bare.click("New game")?;
    assert_same_picture(&mut engine, &mut bare)?;
    let [stats, none] = [&engine, &bare].map(Engine::render_stats);
    assert_eq!((stats.instances, stats.textures), (none.instances, none.textures));
    Ok(())
}

/// Where each object is, in the order spawned. Handles, and so hashes, differ between visits.
fn places(engine: &Engine) -> Vec<Option<Transform>> {
    let world = engine.world();
    world.entities().into_iter().map(|it| world.world_transform(it).ok()).collect()
}

#[test]
fn a_level_that_is_opened_again_plays_as_it_did_the_first_time() -> Result {
    let _shared = beside_the_soak();
    let (mut fresh, mut used) = (start()?, start()?);
    play_for(&mut used, 100)?;
    travel(&mut used, "Go on")?;
    play_for(&mut used, 70)?;
    used.pad(0).unplug();
    used.advance(1)?;
    for engine in [&mut fresh, &mut used] {
        engine.world_mut().open_level("yard")?;
        engine.advance(1)?;
    }
    for frame in 0..130 {
        assert_eq!(places(&used), places(&fresh), "frame {frame}");
        used.advance(1)?;
        fresh.advance(1)?;
    }
    assert_eq!(loops(&used), loops(&fresh));
    assert_eq!(used.navigation_tiles_baked(), fresh.navigation_tiles_baked());
    Ok(())
}

#[test]
fn a_level_that_opens_under_the_pause_menu_waits_for_it() -> Result {
    let (_shared, mut engine) = (beside_the_soak(), start()?);
    engine.pad(0).tap(PadButton::Start);
    engine.advance(2)?;
    engine.world_mut().open_level("orchard")?;
    engine.advance(10)?;
    assert_eq!(
        (engine.world().menu(), engine.world().time().elapsed()),
        (Some(&MenuPage::Pause), 0.0)
    );
    engine.click("Resume")?;
    assert!(engine.world().time().elapsed() > 0.0 && engine.world().input().is_cursor_captured());
    Ok(())
}

#[test]
fn a_dialog_gives_the_cursor_back_only_if_the_game_still_wants_it() -> Result {
    type Level = fn(&mut World) -> Result;
    let player: Level = |world| world.spawn(FirstPerson::default()).map(drop);
    let capture: Level = |world| {
        world.input_mut().capture_cursor();
        Ok(())
    };
    let inn: Level = |world| {
        world.input_mut().release_cursor();
        Ok(())
    };
    let cases = [
        (player, "Stay", true),
        (player, "Leave", false),
        (player, "Die", false),
        (capture, "Leave", true),
        (capture, "Rest", false),
    ];
    let _shared = beside_the_soak();
    for (hall, answer, is_captured) in cases {
        let ask = |ui: &mut Ui, world: &mut World| {
            if (3..10).contains(&world.time().frame()) {
                match ui.dialogue("Fate", "Well?", &["Stay", "Leave", "Rest", "Die"]) {
                    Reply::Choice(1) => world.open_level("road")?,
                    Reply::Choice(2) => world.open_level("inn")?,
                    Reply::Choice(3) => world.insert(world.entities()[0], Lifespan::new(0.0))?,
                    _ => {}
                }
            }
            Ok(())
        };
        let game = Engine::builder().ui(ask).level("hall", hall).level("road", |_| Ok(()));
        let mut engine = game.level("inn", inn).headless()?;
        engine.advance(4)?;
        engine.click(answer)?;
        engine.advance(5)?;
        assert_eq!(engine.world().input().is_cursor_captured(), is_captured, "{answer}");
    }
    Ok(())
}
