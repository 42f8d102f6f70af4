//! The first release's replays of scenes that met a fault. In each, E is pressed in frame 6 of 10.

use super::*;

fn parting_frame(name: &str, scene: fn(&mut World) -> Result) -> Result<u64> {
    let file = format!("{}/tests/fixtures/interact/{name}", env!("CARGO_MANIFEST_DIR"));
    let error = game(scene).headless()?.replay(&Replay::load(file)?).err().context("it played")?;
    match error.downcast_ref() {
        Some(&EngineError::Diverged { frame, .. }) => Ok(frame),
        _ => Err(error),
    }
}

#[test]
fn a_replay_close_to_a_door_plays_until_use_is_pressed() -> Result {
    assert_eq!(parting_frame("close-to-a-door-1.replay", scenes::close_to_a_door)?, 6);
    Ok(())
}

#[test]
fn a_replay_with_a_guard_plays_until_use_is_pressed() -> Result {
    assert_eq!(parting_frame("guard-and-player-1.replay", scenes::guard_and_player)?, 6);
    Ok(())
}
