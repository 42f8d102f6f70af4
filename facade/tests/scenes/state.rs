//! The fixture, and its level through a save, a replay and a rewind.

use crate::interactive::{press_use, walk};
use crate::probe::*;

pub fn fixture() -> MemoryFiles {
    MemoryFiles::new().with("level.json", include_str!("../fixtures/scene-1.json"))
}

#[test]
fn version_1_opens_whole() -> Result {
    let engine = game(&fixture()).headless()?;
    let world = engine.world();
    let worths: Vec<_> = world.query_ref::<&Coin>().into_iter().map(|it| it.worth).collect();
    assert_eq!((worths, world.tagged("spare").len()), (vec![2, 2, 10], 0));
    assert_eq!(get::<Guard>(&engine, "guard").post.get(), Some(one(&engine, "prize")));
    assert!(world.is_paused(one(&engine, "prize")) && !world.enabled(one(&engine, "guard")));
    assert_eq!((world.interactables().len(), world.view().camera.fov), (4, 70.0));
    assert_eq!(world.environment().background, Color::hex(0x88bbee));
    assert_eq!(engine.warnings(), [""; 0]);
    Ok(())
}

#[test]
fn a_level_survives_a_save_a_replay_and_a_rewind() -> Result {
    let play_on = |engine: &mut Engine| {
        engine.world_mut().check_scene("level.json#coin")?;
        walk(engine, 50)?;
        engine.state_hash()
    };
    let mut engine = game(&fixture()).headless()?;
    engine.start_recording()?;
    press_use(&mut engine)?;
    let (saved, checkpoint) = (engine.save_to_bytes()?, engine.kernel().checkpoint()?);
    let end = play_on(&mut engine)?;
    assert!(place(&engine, "hero").z < -1.0, "the door was opened and walked through");
    let replay = engine.stop_recording().unwrap();

    engine.kernel_mut().rewind(&checkpoint)?;
    assert_eq!(play_on(&mut engine)?, end);
    let mut loaded = game(&fixture()).headless()?;
    loaded.load_from_bytes(&saved)?;
    assert_eq!(play_on(&mut loaded)?, end);
    let mut replayed = game(&fixture()).headless()?;
    replayed.replay(&replay)?;
    assert_eq!(replayed.state_hash()?, end);
    Ok(())
}
