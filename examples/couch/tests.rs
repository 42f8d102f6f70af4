use playhouse::{input::*, prelude::*};
use playhouse_examples::run_script;

use super::demo::script;
use super::game::{Wrestler, game};

fn scores(engine: &Engine) -> Vec<u32> {
    engine.world().query_ref::<&Wrestler>().into_iter().map(|it| it.score).collect()
}

#[test]
fn four_join_and_wrestle_and_a_replay_or_a_save_ends_the_same() -> Result {
    let mut engine = game().headless()?;
    engine.start_recording()?;
    run_script(&mut engine, script, Some(300))?;
    let saved = engine.save_to_bytes()?;
    run_script(&mut engine, script, None)?;
    assert!(
        scores(&engine).len() == 4 && scores(&engine).iter().sum::<u32>() >= 2,
        "{:?}",
        scores(&engine)
    );
    assert!([0, 1].iter().all(|&pad| engine.rumbles().iter().any(|it| it.pad == PadId(pad))));
    assert_eq!(engine.warnings(), [""; 0]);

    let mut other = game().headless()?;
    other.replay(&engine.stop_recording().ok_or("no recording")?)?;
    other.load_from_bytes(&saved)?;
    run_script(&mut other, script, None)?;
    assert_eq!(other.state_hash()?, engine.state_hash()?);
    Ok(())
}

#[test]
fn the_game_waits_for_a_lost_pad_and_a_player_can_leave() -> Result {
    let mut engine = game().headless()?;
    run_script(&mut engine, script, Some(60))?;
    engine.pad(1).unplug();
    engine.advance(1)?;
    assert!(engine.world().is_game_paused());
    engine.pad(1).plug_in(PadKind::Switch);
    engine.advance(1)?;
    engine.pad(1).tap(PadButton::East);
    engine.advance(1)?;
    assert_eq!((scores(&engine).len(), engine.world().input().owner(PadId(1))), (3, None));
    Ok(())
}
