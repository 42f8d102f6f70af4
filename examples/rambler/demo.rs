//! A player who walks over the hill waving, and runs through the fire.

use std::ops::ControlFlow;

use playhouse::prelude::*;
use playhouse_examples::hold;

use super::game::Rambler;

pub fn script(engine: &mut Engine) -> Result<ControlFlow<()>> {
    let world = engine.world();
    let gone = -world.transform(world.single::<Rambler>()?.0)?.position.z;
    hold(engine, Key::W, true);
    hold(engine, Key::E, (2.0..3.0).contains(&gone));
    hold(engine, Key::ShiftLeft, gone > 9.0);
    Ok(if gone > 13.0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
}

#[cfg(test)]
mod tests {
    use playhouse_examples::run_script;

    use super::*;
    use crate::game::game;

    #[test]
    fn the_demo_counts_its_steps_and_gets_burnt_and_a_save_does_the_same() -> Result {
        let (mut engine, mut loaded) = (game().headless()?, game().headless()?);
        run_script(&mut engine, script, Some(110))?;
        loaded.load_from_bytes(&engine.save_to_bytes()?)?;
        for engine in [&mut engine, &mut loaded] {
            run_script(engine, script, Some(600))?;
        }
        assert_eq!(engine.state_hash()?, loaded.state_hash()?);
        let rambler = engine.world().single::<Rambler>()?.1;
        assert!((12..=17).contains(&rambler.steps) && rambler.burns == 1, "{}", rambler.steps);
        assert!(engine.warnings().is_empty());
        Ok(())
    }
}
