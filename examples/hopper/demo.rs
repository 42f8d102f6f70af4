//! A player who walks straight on, jumps at each edge, and jumps again when that will not do.

use std::ops::ControlFlow;

use playhouse::{controls::*, prelude::*};
use playhouse_examples::hold;

use super::game::Hero;

pub fn script(engine: &mut Engine) -> Result<ControlFlow<()>> {
    let world = engine.world();
    let (id, hero) = world.single::<Hero>()?;
    if hero.has_won {
        return Ok(ControlFlow::Break(()));
    }
    let here = world.transform(id)?.position;
    let is_a_drop = |ahead: f32| {
        let floors = CollisionFilter::new().solid_only().ignore(id);
        world.raycast(Ray::new(here + FORWARD * ahead, DOWN), 8.0, &floors).is_none()
    };
    let jumps = match world.get::<ThirdPerson>(id)?.gait() {
        Gait::Rising => true,
        Gait::Falling => !world.input().down("jump") && is_a_drop(0.0) && is_a_drop(2.0),
        _ => is_a_drop(0.3),
    };
    hold(engine, Key::W, true);
    hold(engine, Key::Space, jumps);
    Ok(ControlFlow::Continue(()))
}

#[cfg(test)]
mod tests {
    use playhouse_examples::run_script;

    use super::*;
    use crate::game::game;

    #[test]
    fn the_demo_reaches_the_flag_without_a_fall_and_a_save_does_the_same() -> Result {
        let (mut engine, mut loaded) = (game().headless()?, game().headless()?);
        run_script(&mut engine, script, Some(170))?;
        loaded.load_from_bytes(&engine.save_to_bytes()?)?;
        for engine in [&mut engine, &mut loaded] {
            run_script(engine, script, Some(600))?;
        }
        assert_eq!(engine.state_hash()?, loaded.state_hash()?);
        let hero = engine.world().single::<Hero>()?.1;
        assert_eq!((hero.has_won, hero.stars, hero.falls), (true, 3, 0));
        assert!(engine.warnings().is_empty());
        Ok(())
    }

    #[test]
    fn a_fall_ends_on_the_last_island_that_was_reached() -> Result {
        let mut engine = game().headless()?;
        run_script(&mut engine, script, Some(120))?;
        engine.advance(130)?;
        let (id, hero) = engine.world().single::<Hero>()?;
        assert_eq!(hero.falls, 1);
        assert!((-10.5..-7.9).contains(&engine.world().transform(id)?.position.z));
        Ok(())
    }
}
