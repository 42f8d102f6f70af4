use playhouse::{gameplay::*, prelude::*};

use crate::probe::*;

fn hall(hearing: Hearing) -> EngineBuilder {
    game(move |world| world.spawn((hearing.clone(), "guard")).map(drop)).setup(log::<Heard>)
}

fn loudness(engine: &mut Engine, range: f32, x: f32) -> Result<Option<f32>> {
    engine.world_mut().make_noise(Noise::new("clap", range).at(RIGHT * x))?;
    engine.advance(1)?;
    Ok(events::<Heard>(engine).pop().map(|it| it.loudness))
}

#[test]
fn a_noise_fades_to_its_range_and_each_wall_halves_that() -> Result {
    let mut engine = hall(Hearing::default()).headless()?;
    assert_eq!(loudness(&mut engine, 40.0, 10.0)?, Some(0.75));
    assert_eq!(loudness(&mut engine, 40.0, 41.0)?, None);
    spawn(&mut engine, block([0.2, 4.0, 4.0], [3.0, 0.0, 0.0]))?;
    assert_eq!(loudness(&mut engine, 40.0, 10.0)?, Some(0.5));
    let (screen, place) = block([0.2, 4.0, 4.0], [4.0, 0.0, 0.0]);
    spawn(&mut engine, (screen.respond(Hearing::CHANNEL, CollisionResponse::Ignore), place))?;
    assert_eq!(loudness(&mut engine, 40.0, 10.0)?, Some(0.5));
    spawn(&mut engine, block([0.2, 4.0, 4.0], [6.0, 0.0, 0.0]))?;
    assert_eq!(loudness(&mut engine, 40.0, 10.0)?, None);

    let mut engine = hall(Hearing::default().sensitivity(4.0)).headless()?;
    assert_eq!(loudness(&mut engine, 40.0, 80.0)?, Some(0.5));
    Ok(())
}

#[test]
fn it_remembers_the_loudest_and_who_made_it_and_ignores_its_own() -> Result {
    let mut engine = hall(Hearing::default()).headless()?;
    let (guard, vase) =
        (the(&engine, "guard"), spawn(&mut engine, block([1.0; 3], [4.0, 0.0, 0.0]))?);
    engine.world_mut().actor(vase)?.make_noise(Noise::new("crash", 16.0))?;
    engine.world_mut().actor(vase)?.make_noise(Noise::new("tinkle", 5.0))?;
    engine.world_mut().actor(guard)?.make_noise(Noise::new("cough", 50.0))?;
    engine.advance(30)?;
    assert_eq!(events::<Heard>(&mut engine).len(), 2);
    let last = engine.world().get::<Hearing>(guard)?.last_heard().context("a memory")?;
    assert_eq!((last.name(), last.source, last.position), ("crash", Some(vase), RIGHT * 4.0));
    assert_eq!(last.loudness, 0.75);
    Ok(())
}

#[test]
fn a_waiting_noise_is_saved_and_outlasts_a_pause_but_not_its_level() -> Result {
    let mut engine = hall(Hearing::default()).headless()?;
    engine.world_mut().make_noise(Noise::new("clap", 5.0).at(UP))?;
    let saved = engine.save_to_bytes()?;
    engine.world_mut().set_game_paused(true);
    engine.advance(3)?;
    engine.world_mut().open_level("main")?;
    engine.advance(1)?;
    engine.world_mut().set_game_paused(false);
    engine.advance(1)?;
    assert!(events::<Heard>(&mut engine).is_empty());

    engine.load_from_bytes(&saved)?;
    engine.world_mut().set_game_paused(true);
    engine.advance(3)?;
    assert!(events::<Heard>(&mut engine).is_empty());
    engine.world_mut().set_game_paused(false);
    engine.advance(3)?;
    assert_eq!(events::<Heard>(&mut engine).len(), 1);
    Ok(())
}

#[test]
fn with_nobody_to_hear_a_noise_leaves_no_trace_and_a_bad_one_is_refused() -> Result {
    let mut engine = game(|_| Ok(())).headless()?;
    let (before, noise) = (engine.state_hash()?, Noise::new("clap", 5.0));
    engine.world_mut().make_noise(noise.clone().at(UP))?;
    assert_eq!(engine.state_hash()?, before);
    assert_refused(engine.world_mut().make_noise(noise.clone()), &["\"clap\"", "`at`"]);
    assert_refused(engine.world_mut().make_noise(noise.at(UP * f32::NAN)), &["place", "NaN"]);
    assert_refused(engine.world_mut().make_noise(Noise::new("hum", -1.0).at(UP)), &["range"]);
    assert_refused(spawn(&mut engine, Hearing::default().through_walls(2.0)), &["0 to 1"]);
    Ok(())
}

#[test]
fn it_survives_a_save_a_rewind_and_a_replay() -> Result {
    let game = || {
        game(|world| {
            world.spawn((CountedTimer::new("drip", 0.05), pos(3.0, 0.0, 0.0), "tap"))?;
            world.spawn(Hearing::default()).map(drop)
        })
        .setup(|world| {
            world.on_tag("tap", |me, _: &Counted| me.make_noise(Noise::new("drip", 4.0)));
            Ok(())
        })
    };
    let engine = assert_survives(game, 20, |_, _| {})?;
    assert!(engine.world().single::<Hearing>()?.1.last_heard().is_some_and(|it| it.time > 0.25));
    Ok(())
}
