use playhouse::prelude::*;

use crate::probe::*;
use crate::saves::{play, wandering};

fn recorded(skipped: u64) -> Result<(Replay, u64)> {
    let mut engine = wandering().headless()?;
    play(&mut engine, skipped)?;
    engine.start_recording()?;
    play(&mut engine, 120)?;
    Ok((engine.stop_recording().context("a recording")?, engine.state_hash()?))
}

#[test]
fn a_replay_ends_on_the_recorded_hash_whatever_the_clock_bindings_and_live_input() -> Result {
    let folder = tempfile::tempdir()?;
    for skipped in [0, 37] {
        let (replay, hash) = recorded(skipped)?;
        assert_eq!((replay.frames(), replay.final_hash()), (120, hash));
        replay.save(folder.path().join("run.replay"))?;

        let own = Bindings::new().action("jump", [Key::J]);
        let mut engine = wandering().clock(Clock::constant(1.0)).bindings(own).headless()?;
        engine.press(Key::D);
        engine.replay(&Replay::load(folder.path().join("run.replay"))?)?;
        assert_eq!((engine.state_hash()?, engine.is_replaying()), (hash, false));
        assert_eq!(engine.world().input().bindings().buttons("jump"), [Key::J.into()]);
    }
    Ok(())
}

#[test]
fn a_replay_that_diverges_names_the_first_frame_that_differs() -> Result {
    let changed = wandering().setup(|world| {
        world.add_system(Stage::UPDATE, |time: Res<Time>, mut rng: ResMut<Rng>| {
            if time.frame() == 70 {
                rng.next_u64();
            }
        })
    });
    let mut engine = changed.headless()?;
    let error = engine.replay(&recorded(10)?.0).unwrap_err();
    assert!(
        matches!(error.downcast_ref(), Some(EngineError::Diverged { frame: 70, .. })),
        "{error}"
    );
    assert!(!engine.is_replaying());
    Ok(())
}

#[test]
fn a_game_of_closures_is_recorded_from_its_start() -> Result {
    let with_closure = || {
        game(|world| {
            let walk = on_tick(|me, dt| {
                let step = RIGHT * me.input().value(Key::D) * dt;
                me.transform_mut().map(|place| place.translate(step))
            });
            world.spawn(walk).map(drop)
        })
    };
    let mut engine = with_closure().headless()?;
    engine.start_recording()?;
    play(&mut engine, 50)?;
    let replay = engine.stop_recording().context("a recording")?;
    with_closure().headless()?.replay(&replay)?;
    assert_refused(engine.replay(&replay), &["start of the game"]);
    assert_refused(engine.start_recording(), &["closure"]);
    assert_refused(with_closure().seed(5).headless()?.replay(&replay), &["frame 0"]);
    Ok(())
}

#[test]
fn background_loads_land_on_their_recorded_frame() -> Result {
    let folder = tempfile::tempdir()?;
    crate::assets::write_model(folder.path(), 1.0)?;
    let loading = || {
        game(|world| world.assets().preload::<Model>("sail.gltf"))
            .asset_folder(folder.path())
            .setup(|world| {
                world.on(|world, _: &AssetEvent| {
                    world.spawn(pos(world.time().frame() as f32, 0.0, 0.0)).map(drop)
                });
                Ok(())
            })
    };
    let mut live = loading().build()?;
    live.start_recording()?;
    while !live.world().assets().progress().is_done() {
        live.advance(1)?;
    }
    let mut again = loading().headless()?;
    again.replay(&live.stop_recording().context("a recording")?)?;
    assert_eq!((again.world().len(), again.state_hash()?), (1, live.state_hash()?));
    Ok(())
}

#[test]
fn watching_a_replay_writes_no_saves() -> Result {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("auto.save");
    let autosaving = || {
        let file = file.clone();
        empty().setup(|world| {
            world.on_tick(move |world, _| {
                world.save_game(&file);
                Ok(())
            });
            Ok(())
        })
    };
    let mut engine = autosaving().headless()?;
    engine.start_recording()?;
    engine.advance(2)?;
    std::fs::remove_file(&file)?;
    autosaving().headless()?.replay(&engine.stop_recording().context("a recording")?)?;
    assert!(!file.exists());
    Ok(())
}

#[test]
fn a_damaged_replay_or_a_save_in_its_place_is_refused() -> Result {
    let bytes = recorded(0)?.0.to_bytes()?;
    assert_refused(Replay::from_bytes(&bytes[..bytes.len() - 1]), &["replay", "damaged"]);
    assert_refused(
        Replay::from_bytes(&empty().headless()?.save_to_bytes()?),
        &["not a Playhouse replay"],
    );
    Ok(())
}

#[test]
fn a_replay_plays_whole_under_a_paced_clock_and_a_frozen_inspector() -> Result {
    let (replay, hash) = recorded(0)?;
    let mut engine = wandering().clock(Clock::paced(1.0)).headless()?;
    engine.tap(Key::F1);
    engine.tap(Key::F4);
    engine.replay(&replay)?;
    assert_eq!(engine.state_hash()?, hash);
    Ok(())
}

#[test]
fn saves_and_loads_go_in_a_replay_as_they_went_and_touch_no_file() -> Result {
    let folder = tempfile::tempdir()?;
    let slot = folder.path().join("1.save");
    let game = || {
        let (slot, no_file) = (slot.clone(), folder.path().to_owned());
        empty().setup(move |world| {
            world.on(|world, event: &SaveEvent| world.spawn(format!("{event:?}")).map(drop));
            world.on_tick(move |world, _| {
                match world.time().frame() {
                    1 => world.load_game(&slot),
                    2 => world.save_game(&no_file),
                    _ => world.save_game(&slot),
                }
                Ok(())
            });
            Ok(())
        })
    };
    let mut engine = game().headless()?;
    engine.start_recording()?;
    engine.advance(3)?;
    let replay = Replay::from_bytes(&engine.stop_recording().context("one")?.to_bytes()?)?;
    engine.advance(1)?;
    engine.save(&slot)?;
    let (players_own, mut again) = (std::fs::read(&slot)?, game().headless()?);
    again.replay(&replay)?;
    assert!(again.world().len() == 3 && std::fs::read(&slot)? == players_own);
    Ok(())
}
