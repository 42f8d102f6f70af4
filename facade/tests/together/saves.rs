//! Saves and replays.

use playhouse::files::MemoryFiles;
use playhouse::{audio::*, input::*, interact::*, looks::*, prelude::*, ui::*};

use crate::player::*;
use crate::yard::{EVERYTHING, game, tune};

fn is_fading(engine: &Engine) -> Result<bool> {
    let world = engine.world();
    let dancer = world.get::<ModelInstance>(world.tagged("dancer")[0])?;
    Ok(dancer.is_fading() && world.is_screen_fading())
}

/// The sounds that started after `frame`, without their random variation.
fn sounds_after(engine: &Engine, frame: u64) -> Vec<(u64, Sound, Option<Vec3>)> {
    let played = engine.sounds_played();
    let later = played.iter().filter(|it| it.frame > frame);
    later.map(|it| (it.frame, it.sound.clone(), it.position)).collect()
}

#[test]
fn a_slot_saved_from_the_pause_menu_amid_three_fades_goes_on_the_same_in_a_new_engine() -> Result {
    let (_shared, store) = (beside_the_soak(), MemoryFiles::new());
    let mut first = launch(game().player_store(store.clone()))?;
    first.click("New game")?;
    first.advance(92)?;
    let last_music = first.sounds_played().iter().rfind(|it| it.bus == Bus::MUSIC).cloned();
    assert!(last_music.is_some_and(|it| it.sound == tune(false).into() && it.frame > 80));
    assert!(first.world().single::<Hands>()?.1.held().is_some());
    first.pad(0).tap(PadButton::Start);
    first.advance(2)?;
    first.click("Save game")?;
    first.click("Save")?;
    assert!(first.world().is_game_paused() && is_fading(&first)?);

    let mut second = launch(game().seed(99).player_store(store))?;
    second.advance(20)?;
    second.click("Continue")?;
    assert_eq!((second.world().menu(), second.world().is_game_paused()), (None, false));
    assert!(is_fading(&second)? && second.world().input().is_cursor_captured());
    assert_eq!(loops(&second), loops(&first));

    // The first game plays on, and then loads the slot over all that it has built up.
    play_for(&mut first, 100)?;
    travel(&mut first, "Go on")?;
    play_for(&mut first, 40)?;
    first.draw()?;
    let slot = first.save_slots()[0].name().to_owned();
    first.load_slot(&slot)?;
    second.load_slot(&slot)?;
    let loaded = second.world().time().frame();
    first.clear_sounds_played();
    second.clear_sounds_played();
    for frame in 0..90 {
        for engine in [&mut first, &mut second] {
            play(engine)?;
            engine.advance(1)?;
        }
        assert_same_state(&first, &second)?;
        if frame % 30 == 15 {
            assert_same_picture(&mut first, &mut second)?;
        }
    }
    assert_eq!(sounds_after(&first, loaded), sounds_after(&second, loaded));
    Ok(())
}

#[test]
fn a_game_saved_in_a_menu_amid_three_fades_goes_on_as_if_it_had_never_stopped() -> Result {
    let _shared = beside_the_soak();
    let mut unbroken = start()?;
    unbroken.advance(92)?;
    unbroken.pad(0).tap(PadButton::Start);
    unbroken.advance(2)?;
    unbroken.pad(0).tap(PadButton::DpadDown);
    unbroken.advance(2)?;
    assert!(unbroken.world().menu() == Some(&MenuPage::Pause) && is_fading(&unbroken)?);

    let (saved, mut loaded) = (unbroken.world().time().frame(), launch(game().seed(99))?);
    loaded.load_from_bytes(&unbroken.save_to_bytes()?)?;
    assert_eq!(loops(&loaded), loops(&unbroken));
    for frame in 0..260 {
        for engine in [&mut unbroken, &mut loaded] {
            play(engine)?;
            engine.advance(1)?;
        }
        assert_same_state(&unbroken, &loaded)?;
        // Bursts and ribbons are not saved, so the pictures agree once those have ended.
        if frame > 200 && frame % 20 == 0 {
            assert_same_picture(&mut unbroken, &mut loaded)?;
        }
    }
    let heard = sounds_after(&loaded, saved);
    assert!(heard.len() > 20, "{heard:?}");
    assert_eq!(heard, sounds_after(&unbroken, saved));
    let felt = unbroken.rumbles().into_iter().filter(|it| it.frame > saved).collect::<Vec<_>>();
    assert_eq!(loaded.rumbles(), felt);
    Ok(())
}

#[test]
fn a_replay_of_it_all_looks_sounds_and_feels_the_same_and_writes_no_slot() -> Result {
    let _shared = beside_the_soak();
    let mut played = launch(game().clock(Clock::jitter(0.01, 0.04, 3)))?;
    played.start_recording()?;
    played.start_sound_recording()?;
    played.click("New game")?;
    play_for(&mut played, 200)?;
    played.tap(Key::Escape);
    played.advance(2)?;
    for label in ["Save game", "Save", "Back", "Resume"] {
        played.click(label)?;
    }
    travel(&mut played, "Go on")?;
    play_for(&mut played, 60)?;
    assert_eq!(Vec::from_iter(&diary(&played).happened), EVERYTHING);
    assert_eq!(played.warnings(), [""; 0]);
    let replay = played.stop_recording().context("it was recording")?;

    let mut watched = launch(game())?;
    watched.start_sound_recording()?;
    watched.replay(&replay)?;
    assert_same_state(&played, &watched)?;
    assert_same_picture(&mut played, &mut watched)?;
    assert_eq!(watched.sounds_played(), played.sounds_played());
    assert_eq!(watched.rumbles(), played.rumbles());
    let heard = watched.stop_sound_recording();
    assert!(heard.peak() > 0.1 && heard == played.stop_sound_recording());
    assert_eq!((played.save_slots().len(), watched.save_slots().len()), (1, 0));
    Ok(())
}
