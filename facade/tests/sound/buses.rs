//! Volumes, filters, reverb and pauses.

use playhouse::{audio::*, prelude::*};

use crate::probe::*;

/// A tone on each bus: music, effects, interface and one of the game's own.
const TONES: [f32; 4] = [300.0, 600.0, 900.0, 1200.0];

fn band(voice: Bus) -> Result<Engine> {
    game(|world| {
        world.play_music(tone(TONES[0]).volume(0.5))?.fade(0.0);
        for (bus, hertz) in [Bus::EFFECTS, Bus::INTERFACE, "voice"].into_iter().zip(&TONES[1..]) {
            world.spawn(LoopingSound::new(tone(*hertz).volume(0.5)).bus(bus))?;
        }
        Ok(())
    })
    .bus("voice", voice)
    .headless()
}

#[track_caller]
fn assert_levels(engine: &mut Engine, expected: [f32; 4]) {
    let heard = settled(engine).unwrap();
    TONES
        .iter()
        .zip(expected)
        .for_each(|(&hertz, it)| assert_near(2.0 * level(&heard, hertz), it, 0.01));
}

#[test]
fn the_players_volumes_apply_on_top_of_the_games() -> Result {
    let mut engine = band(Bus::new().volume(0.8))?;
    assert_levels(&mut engine, [1.0, 1.0, 1.0, 0.8]);
    engine.world_mut().set_bus(Bus::MUSIC, Bus::new().volume(0.5))?;
    engine.change_settings(|settings| settings.set_volume("voice", 0.5))?;
    assert_levels(&mut engine, [0.5, 1.0, 1.0, 0.2]);
    engine.change_settings(|settings| settings.set_volume(Bus::MASTER, 0.5))?;
    assert_levels(&mut engine, [0.125, 0.25, 0.25, 0.05]);
    engine.change_settings(|settings| settings.set_volume(Bus::MASTER, 0.0))?;
    assert_eq!(settled(&mut engine)?.peak(), 0.0);
    Ok(())
}

#[test]
fn a_pause_holds_effects_and_the_buses_that_ask_for_it() -> Result {
    for (voice, expected) in [(Bus::new(), 1.0), (Bus::new().pauses(true), 0.0)] {
        let mut engine = band(voice)?;
        engine.listen(2)?;
        engine.world_mut().set_game_paused(true);
        assert_levels(&mut engine, [1.0, 0.0, 1.0, expected]);
        engine.world_mut().set_game_paused(false);
        assert_levels(&mut engine, [1.0; 4]);
    }
    Ok(())
}

#[test]
fn a_held_sound_goes_on_from_where_it_was_and_one_played_in_the_pause_is_heard() -> Result {
    let mut engine = empty().headless()?;
    engine.world_mut().play(beep(400.0, 0.2).then(beep(800.0, 0.3)))?;
    engine.listen(12)?;
    engine.world_mut().set_game_paused(true);
    engine.world_mut().play(beep(1500.0, 0.6))?;
    let paused = settled(&mut engine)?;
    assert!(level(&paused, 1500.0) > 0.99 && level(&paused, 800.0) < 0.001);
    engine.listen(30)?;
    engine.world_mut().set_game_paused(false);
    assert!(level(&engine.listen(12)?, 800.0) > 0.98);
    Ok(())
}

#[test]
fn what_a_pause_holds_ends_with_its_level() -> Result {
    let mut engine = empty().headless()?;
    engine.world_mut().play(beep(400.0, 3.0))?;
    engine.listen(2)?;
    engine.world_mut().set_game_paused(true);
    engine.listen(2)?;
    engine.world_mut().open_level("main")?;
    assert_eq!(engine.listen(10)?.peak(), 0.0);
    Ok(())
}

#[test]
fn a_low_pass_takes_away_the_highs_of_its_bus_alone() -> Result {
    let mut engine = game(|world| {
        world.spawn(LoopingSound::new(tone(100.0).and(tone(5000.0))))?;
        world.spawn(LoopingSound::new(tone(7000.0)).bus(Bus::INTERFACE)).map(drop)
    })
    .headless()?;
    engine.listen(1)?;
    engine.world_mut().set_bus(Bus::EFFECTS, Bus::new().low_pass(500.0))?;
    let heard = settled(&mut engine)?;
    assert!(
        level(&heard, 100.0) > 0.97
            && level(&heard, 5000.0) < 0.012
            && level(&heard, 7000.0) > 0.99
    );
    engine.world_mut().set_bus(Bus::EFFECTS, Bus::new())?;
    assert_near(level(&settled(&mut engine)?, 5000.0), 1.0, 0.01);
    Ok(())
}

#[test]
fn reverb_rings_on_for_longer_in_a_larger_room_and_then_ends() -> Result {
    let tail = |bus: Bus| -> Result<_> {
        let mut engine = empty().bus(Bus::EFFECTS, bus).headless()?;
        engine.world_mut().play(Sfx::Hit)?;
        engine.listen(20)?;
        Ok((engine.listen(10)?.loudness()[0], engine))
    };
    let (small, mut engine) = tail(Bus::new().reverb(0.5).room_size(0.1))?;
    assert_eq!(tail(Bus::new())?.0, 0.0);
    assert!(small > 1e-5 && tail(Bus::new().reverb(0.5).room_size(0.9))?.0 > 5.0 * small);
    engine.listen(60)?;
    assert_eq!(engine.listen(1)?.peak(), 0.0);
    Ok(())
}

#[test]
fn a_misspelt_bus_or_a_wrong_number_is_reported() -> Result {
    let mut engine = empty().headless()?;
    let hash = engine.state_hash()?;
    assert_refused(engine.world_mut().set_bus("musik", Bus::new()), &["\"musik\"", "music"]);
    assert_refused(
        engine.world_mut().set_bus("music", Bus::new().reverb(2.0)),
        &["music", "reverb is 2"],
    );
    assert_refused(empty().bus("rain", Bus::new().low_pass(f32::NAN)).headless(), &["rain", "NaN"]);
    assert_eq!(engine.state_hash()?, hash);
    engine.world_mut().play(Sfx::Coin)?.bus("efects");
    assert!(engine.listen(3)?.peak() > 0.05);
    assert_warned(&engine, &["\"efects\"", "effects"]);
    Ok(())
}
