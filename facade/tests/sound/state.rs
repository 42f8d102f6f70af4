//! Saves, replays and rewinds.

use playhouse::plugin::FrameInput;
use playhouse::{audio::*, prelude::*};

use crate::probe::*;

/// A crate that falls by a wall, and a die that is rolled every frame.
fn yard(noisy: bool) -> EngineBuilder {
    let game = game(|world| {
        world.spawn((Collider::cuboid(9.0, 9.0, 0.2).solid(), pos(0.0, 0.0, -2.0)))?;
        world.spawn((Character::new(), pos(0.0, 2.0, -4.0), "crate")).map(drop)
    });
    let roll = move |world: &mut World, _| {
        if world.rng().chance(0.3) && noisy {
            let it = world.tagged("crate")[0];
            world.play(Sfx::Hit)?.from(it).vary_pitch(0.3).vary_volume(0.3);
        }
        Ok(())
    };
    let game = game.setup(move |world| Ok(_ = world.on_tick(roll)));
    if !noisy {
        return game;
    }
    game.bus(Bus::EFFECTS, Bus::new().reverb(0.2)).soundscape(|world, sounds| {
        sounds.looping(world.tagged("crate")[0], tone(300.0));
        sounds.music(tone(700.0));
        Ok(())
    })
}

#[test]
fn sound_changes_neither_the_hash_nor_the_save() -> Result {
    let (mut silent, mut noisy) = (yard(false).headless()?, yard(true).headless()?);
    silent.advance(30)?;
    assert!(noisy.listen(30)?.peak() > 0.1 && noisy.sounds_played().contains(Sfx::Hit));
    assert_eq!(noisy.state_hash()?, silent.state_hash()?);
    assert!(noisy.save_to_bytes()? == silent.save_to_bytes()?);
    Ok(())
}

#[test]
fn a_replay_sounds_as_the_play_did() -> Result {
    let (mut engine, mut other) = (yard(true).headless()?, yard(true).headless()?);
    engine.start_recording()?;
    let heard = engine.listen(30)?;
    other.start_replay(&engine.stop_recording().context("it was recording")?)?;
    assert!(other.listen(30)? == heard);
    Ok(())
}

#[test]
fn frames_that_are_simulated_again_are_not_heard_again_and_loops_go_on_unbroken() -> Result {
    let run = |rolls_back: bool| -> Result<_> {
        let mut engine = yard(true).headless()?;
        engine.world_mut().spawn(LoopingSound::new(tone(130.0)))?;
        engine.listen(5)?;
        let checkpoint = engine.kernel().checkpoint()?;
        engine.listen(10)?;
        if rolls_back {
            engine.kernel_mut().rewind(&checkpoint)?;
            (0..10).try_for_each(|_| engine.kernel_mut().simulate(&FrameInput::new(1.0 / 60.0)))?;
        }
        Ok((engine.listen(10)?, engine.sounds_played()))
    };
    let (heard, played) = run(true)?;
    assert!(played.count(Sfx::Hit) > 3);
    assert_eq!((heard, played), run(false)?);
    Ok(())
}

fn furnish(world: &mut World) -> Result {
    let tune = Synth::square(440.0)
        .slide_to(500.0)
        .low_pass(900.0)
        .notes("A4 - E5", 0.1)
        .seed(3)
        .looping(0.5);
    world.spawn((LoopingSound::new("tone.ogg").volume(0.5).range(1.0, 9.0), pos(2.0, 0.0, 0.0)))?;
    world.spawn(LoopingSound::new(Sfx::Hum).bus(Bus::INTERFACE).pitch(2.0).everywhere())?;
    world.play_music(tune)?.volume(0.7).fade(0.2);
    world.set_bus(Bus::EFFECTS, Bus::new().low_pass(700.0).reverb(0.1))
}

#[test]
fn a_rewind_brings_back_the_loops_the_music_and_the_buses() -> Result {
    let mut engine = game(furnish).level("bare", |_| Ok(())).asset_folder(fixtures()).headless()?;
    let names = |engine: &Engine| {
        let mut names: Vec<_> =
            engine.sounds_playing().iter().map(|it| it.sound.name().to_owned()).collect();
        names.sort();
        names
    };
    let checkpoint = engine.kernel().checkpoint()?;
    engine.world_mut().open_level("bare")?;
    engine.world_mut().stop_music();
    engine.world_mut().set_bus(Bus::EFFECTS, Bus::new())?;
    engine.advance(1)?;
    assert!(names(&engine).is_empty());
    engine.kernel_mut().rewind(&checkpoint)?;
    assert_eq!(names(&engine), ["synth", "synth:hum", "tone.ogg"]);
    assert_eq!(engine.world().bus(Bus::EFFECTS)?.low_pass, Some(700.0));
    Ok(())
}

#[test]
fn the_first_saved_game_with_sound_opens_and_sounds_as_a_new_one() -> Result {
    let (file, mut fresh) =
        (fixtures().join("sound-1.save"), game(furnish).asset_folder(fixtures()).headless()?);
    if !file.exists() && std::env::var_os("PLAYHOUSE_NEW_FIXTURES").is_some() {
        fresh.save(&file)?;
    }
    let mut loaded = empty().asset_folder(fixtures()).headless()?;
    loaded.load(&file)?;
    let heard = loaded.listen(20)?;
    assert!(heard.peak() > 0.1 && heard == fresh.listen(20)?);
    Ok(())
}

#[test]
fn a_load_ends_the_effects_of_the_game_that_it_replaces() -> Result {
    let mut engine = empty().headless()?;
    let saved = engine.save_to_bytes()?;
    engine.world_mut().play(beep(400.0, 2.0))?;
    engine.world_mut().play(beep(900.0, 2.0))?.bus(Bus::INTERFACE);
    engine.listen(2)?;
    engine.load_from_bytes(&saved)?;
    let heard = settled(&mut engine)?;
    assert!(level(&heard, 400.0) < 0.001 && level(&heard, 900.0) > 0.99);
    Ok(())
}

#[test]
fn a_save_whose_sound_file_has_gone_loads_with_a_warning() -> Result {
    let saved = game(furnish).asset_folder(fixtures()).headless()?.save_to_bytes()?;
    let mut engine = empty().headless()?;
    engine.load_from_bytes(&saved)?;
    assert!(engine.listen(5)?.peak() > 0.0);
    assert_warned(&engine, &["tone.ogg"]);
    Ok(())
}
