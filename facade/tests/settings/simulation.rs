//! What the simulation sees of the settings, through saves, replays and rewinds.

use std::path::Path;

use playhouse::files::{MemoryFiles, Store};
use playhouse::plugin::FrameInput;
use playhouse::{prelude::*, settings::*};

use crate::probe::*;

fn music(engine: &Engine) -> f32 {
    engine.settings().volume("music")
}

fn house(strings: bool) -> EngineBuilder {
    let level = move |world: &mut World| {
        world.interactables_mut().define_strings("en", [("old", "Old")]);
        if strings {
            world.interactables_mut().define_strings("pt-BR", [("new", "Novo")]);
        }
        Ok(())
    };
    Engine::builder().level("house", level).level("yard", |world| {
        world.interactables_mut();
        Ok(())
    })
}

#[test]
fn settings_are_in_no_save_or_hash() -> Result {
    let (mut plain, mut changed) = (house(true).headless()?, house(true).headless()?);
    changed.change_settings(|it| {
        (it.language, it.shadows, it.fit) =
            (Some("pt".into()), ShadowQuality::Off, WindowFit::Fill);
        it.set_volume("music", 0.0);
    })?;
    changed.resize(300, 900);
    plain.advance(2)?;
    changed.advance(2)?;
    assert_eq!(changed.world().interactables().text("locked"), "Trancado");
    assert_eq!(changed.state_hash()?, plain.state_hash()?);
    assert_eq!(changed.save_to_bytes()?, plain.save_to_bytes()?);
    Ok(())
}

#[test]
fn a_load_keeps_the_players_language_and_the_games_newer_texts() -> Result {
    let old_save = house(false).headless()?.save_to_bytes()?;
    let mut engine = house(true).headless()?;
    engine.world_mut().change_settings(|it| it.language = Some("pt-BR".into()))?;
    engine.load_from_bytes(&old_save)?;
    let texts = engine.world().interactables();
    assert_eq!(["locked", "new", "old"].map(|key| texts.text(key)), ["Trancado", "Novo", "Old"]);

    engine.world_mut().open_level("yard")?;
    engine.advance(1)?;
    assert_eq!(engine.world().interactables().text("locked"), "Trancado");
    engine.change_settings(|it| it.language = None)?;
    engine.advance(1)?;
    assert_eq!(engine.world().interactables().text("locked"), "Locked");
    Ok(())
}

#[test]
fn newer_texts_stay_out_of_a_replay_and_of_another_levels_save() -> Result {
    let mut old = house(false).headless()?;
    old.start_recording()?;
    old.advance(2)?;
    house(true).headless()?.replay(&old.stop_recording().context("a recording")?)?;

    old.world_mut().open_level("yard")?;
    old.advance(1)?;
    let mut new = house(true).headless()?;
    new.load_from_bytes(&old.save_to_bytes()?)?;
    assert_eq!(new.state_hash()?, old.state_hash()?);
    Ok(())
}

#[test]
fn a_change_in_the_frame_of_a_load_is_not_lost() -> Result {
    let mut engine = game().headless()?;
    tap(&mut engine, Key::S)?;
    engine.tap(Key::L);
    tap(&mut engine, Key::M)?;
    engine.advance(1)?;
    assert_eq!((music(&engine), engine.world().settings().volume("music")), (0.75, 0.75));
    Ok(())
}

#[test]
fn a_rebinding_from_outside_counts_for_the_very_next_press() -> Result {
    let mut engine = game().headless()?;
    engine.change_settings(|it| it.bindings = Bindings::new().action("jump", [Key::X]))?;
    engine.press(Key::X);
    engine.advance(1)?;
    engine.change_settings(|it| it.bindings = Bindings::new())?;
    engine.advance(1)?;
    engine.press(Key::Space);
    engine.advance(1)?;
    assert_eq!(seen(&engine).jumps, 2);
    Ok(())
}

/// One random thing that a player or the outside may do.
fn meddle(engine: &mut Engine, rng: &mut Rng) -> Result {
    match rng.range(0..9) {
        0 => engine.change_settings(|it| it.set_volume("music", rng.range(0.0..1.0)))?,
        1 => engine.change_settings(|it| it.bindings = Bindings::new())?,
        2 => engine.change_settings(|it| {
            it.fit = [WindowFit::Bars, WindowFit::Fill][rng.range(0..2_usize)]
        })?,
        3 => engine.resize(rng.range(0..300), rng.range(0..300)),
        4 => engine.press([Key::K, Key::Space][rng.range(0..2_usize)]),
        5 => engine.release([Key::K, Key::Space][rng.range(0..2_usize)]),
        _ => engine.tap([Key::M, Key::J, Key::S, Key::D][rng.range(0..4_usize)]),
    }
    engine.advance(1)
}

#[test]
fn a_replay_plays_the_same_on_another_machine_and_changes_nothing_there() -> Result {
    for seed in 0..12 {
        let (mut rng, theirs) = (Rng::new(seed), MemoryFiles::new());
        let (mut recorder, mut viewer) = (game().headless()?, start(&theirs)?);
        for _ in 0..12 {
            meddle(&mut recorder, &mut rng)?;
            meddle(&mut viewer, &mut rng)?;
        }
        recorder.start_recording()?;
        (0..30).try_for_each(|_| meddle(&mut recorder, &mut rng))?;
        let replay =
            Replay::from_bytes(&recorder.stop_recording().context("a replay")?.to_bytes()?)?;

        let outside = |engine: &Engine| {
            (engine.settings().clone(), engine.save_slots().to_vec(), read(&theirs, FILE).ok())
        };
        let (before, bindings) = (outside(&viewer), viewer.world().input().bindings().clone());
        viewer.replay(&replay).with_context(|| format!("seed {seed}"))?;
        assert_eq!(viewer.state_hash()?, recorder.state_hash()?);
        viewer.advance(1)?;
        assert_eq!(outside(&viewer), before);
        assert_eq!(viewer.world().settings(), viewer.settings());
        assert_eq!(viewer.world().save_slots(), viewer.save_slots());
        assert_eq!(viewer.world().input().bindings(), &bindings);
    }
    Ok(())
}

#[test]
fn a_game_that_keeps_the_defaults_records_nothing_of_them() -> Result {
    let mut engine = game().headless()?;
    engine.start_recording()?;
    engine.resize(50, 70);
    engine.advance(3)?;
    let bytes = engine.stop_recording().context("a recording")?.to_bytes()?;
    let text = String::from_utf8_lossy(&bytes);
    assert!(!text.contains("facts") && !text.contains("Outside"));
    Ok(())
}

#[test]
fn a_change_is_made_once_however_often_its_frame_is_simulated() -> Result {
    let files = MemoryFiles::new();
    let mut engine = start(&files)?;
    let before = engine.kernel().checkpoint()?;
    tap(&mut engine, Key::M)?;
    let hash = engine.state_hash()?;

    engine.kernel_mut().rewind(&before)?;
    assert_eq!(music(&engine), 0.75, "a rewind does not undo it");
    tap(&mut engine, Key::M)?;
    assert_eq!((music(&engine), engine.state_hash()?), (0.75, hash));

    // Nor does it come back over a later choice.
    engine.change_settings(|it| it.set_volume("music", 0.1))?;
    engine.advance(1)?;
    engine.kernel_mut().rewind(&before)?;
    let [down, up] = [InputEvent::Press, InputEvent::Release].map(|event| event(Key::M.into()));
    engine.kernel_mut().simulate(&FrameInput::new(Clock::HEADLESS_FRAME).event(down).event(up))?;
    assert_eq!(engine.state_hash()?, hash);
    engine.advance(2)?;
    assert_eq!((music(&engine), engine.world().settings().volume("music")), (0.1, 0.1));
    Ok(())
}

#[test]
fn a_slot_is_saved_once_however_often_its_frame_is_simulated() -> Result {
    let files = MemoryFiles::new();
    let mut engine = start(&files)?;
    let before = engine.kernel().checkpoint()?;
    tap(&mut engine, Key::S)?;
    engine.delete_slot("quick")?;
    engine.kernel_mut().rewind(&before)?;
    tap(&mut engine, Key::S)?;
    engine.close()?;
    assert_eq!(files.list(Path::new("slots"))?.len(), 0);
    Ok(())
}
