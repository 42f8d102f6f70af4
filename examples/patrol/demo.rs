//! A thief who waits until the guard has opened the vault and gone on.

use std::ops::ControlFlow;

use playhouse::prelude::*;
use playhouse_examples::hold;

use super::game::{GEM, THIEF_START, is_won};
use super::guard::Guard;

pub fn script(engine: &mut Engine) -> Result<ControlFlow<()>> {
    let world = engine.world();
    if is_won(world) {
        return Ok(ControlFlow::Break(()));
    }
    let thief = world.transform(world.tagged("thief")[0])?.position;
    let guard = world.transform(world.single::<Guard>()?.0)?.position;
    let is_clear = world.interactables().is_open("vault:leaf")? && guard.x < 0.0;
    let goes = is_clear || thief.x < THIEF_START.x - 0.1;
    hold(engine, Key::A, goes && thief.x > GEM.x + 0.1);
    hold(engine, Key::W, goes && thief.x <= GEM.x + 0.1);
    Ok(ControlFlow::Continue(()))
}

#[cfg(test)]
mod tests {
    use playhouse::gameplay::StateMachine;
    use playhouse_examples::run_script;

    use super::*;
    use crate::game::game;

    #[test]
    fn the_patient_thief_takes_the_gem_unseen_and_a_save_does_the_same() -> Result {
        let (mut engine, mut loaded) = (game().headless()?, game().headless()?);
        run_script(&mut engine, script, Some(150))?;
        loaded.load_from_bytes(&engine.save_to_bytes()?)?;
        for engine in [&mut engine, &mut loaded] {
            run_script(engine, script, Some(1800))?;
        }
        assert_eq!(engine.state_hash()?, loaded.state_hash()?);
        assert!(is_won(engine.world()) && engine.warnings().is_empty());
        assert_eq!(engine.world().single::<Guard>()?.1.catches, 0);
        Ok(())
    }

    #[test]
    fn a_noisy_thief_is_heard_seen_and_caught() -> Result {
        let (mut engine, mut states) = (game().headless()?, Vec::new());
        for frame in 0..900 {
            hold(&mut engine, Key::ShiftLeft, true);
            hold(&mut engine, Key::A, frame < 40);
            engine.advance(1)?;
            states.push(engine.world().single::<StateMachine>()?.1.state().to_owned());
        }
        states.dedup();
        assert_eq!(states[..5], ["walk", "search", "chase", "look", "walk"]);
        assert_eq!(engine.world().single::<Guard>()?.1.catches, 1);
        Ok(())
    }
}
