//! A visitor who shoots the latch, watches the fence break, and crosses the bridge.

use std::f32::consts::{PI, TAU};
use std::ops::ControlFlow;

use playhouse::prelude::*;
use playhouse_examples::hold;

use super::game::{BANKS, broken_boards};

/// Moves the mouse towards a point, and says whether the visitor was looking at it already.
fn turn_to(engine: &mut Engine, point: Vec3) -> Result<bool> {
    let eye = engine.world().view().transform;
    let (now, wanted) = (eye.euler(), eye.looking_at(point).euler());
    let turn = vec2((now.yaw - wanted.yaw + PI).rem_euclid(TAU) - PI, now.pitch - wanted.pitch);
    let sensitivity = engine.world().single::<FirstPerson>()?.1.sensitivity;
    engine.send(InputEvent::Look(turn.cap_magnitude(0.03) / sensitivity));
    Ok(turn.norm() < 0.005)
}

pub fn script(engine: &mut Engine) -> Result<ControlFlow<()>> {
    let world = engine.world();
    if world.view().transform.position.z < BANKS[1] - 0.5 {
        return Ok(ControlFlow::Break(()));
    }
    let latch = world.tagged("latch").first().map(|&it| world.transform(it)).transpose()?;
    let has_broken = broken_boards(world) > 0;
    let faces = turn_to(engine, latch.map_or(vec3(0.0, 2.0, -30.0), |it| it.position))?;
    hold(engine, PointerButton::Primary, faces && latch.is_some());
    hold(engine, Key::W, has_broken);
    Ok(ControlFlow::Continue(()))
}

#[cfg(test)]
mod tests {
    use playhouse::physics::*;
    use playhouse_examples::run_script;

    use super::*;
    use crate::game::game;

    #[test]
    fn the_demo_breaks_the_fence_and_crosses_the_sagging_bridge_and_a_save_does_the_same() -> Result
    {
        let (mut engine, mut loaded) = (game().headless()?, game().headless()?);
        run_script(&mut engine, script, Some(100))?;
        loaded.load_from_bytes(&engine.save_to_bytes()?)?;
        for engine in [&mut engine, &mut loaded] {
            run_script(engine, script, Some(900))?;
        }
        assert_eq!(engine.state_hash()?, loaded.state_hash()?);

        let world = engine.world();
        assert!(world.time().frame() < 900 && engine.warnings().is_empty());
        assert!((2..7).contains(&broken_boards(world)), "{}", broken_boards(world));
        assert!((-1.2..-0.3).contains(&world.transform(world.tagged("plank")[7])?.position.y));
        assert!((world.get::<Joint>(world.tagged("sails")[0])?.speed() - 0.8).abs() < 0.01);
        Ok(())
    }
}
