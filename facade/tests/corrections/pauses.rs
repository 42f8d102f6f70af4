//! Saves and replays of bodies that are paused, disabled or asleep.

use playhouse::math::Rng;
use playhouse::prelude::*;

use crate::scenes::*;

/// Crates at rest and on the move, one with a child collider and one under a parent.
fn yard() -> Result<Engine> {
    game(|world| {
        floor(world)?;
        let cube = || Collider::cuboid(1.0, 1.0, 1.0);
        for (x, y) in [(0.0, 0.5), (0.1, 1.5), (3.0, 0.5), (6.0, 3.0)] {
            world.spawn((cube(), Body::dynamic(), pos(x, y, 0.0), "crate"))?;
        }
        let crates = world.tagged("crate").to_vec();
        world.spawn_child(crates[2], (Collider::sphere(0.3), pos(0.0, 0.6, 0.0)))?;
        put_under(world, crates[3], &[pos(0.0, 0.0, 1.0).with_rotation(axis_angle(UP, 0.4))])?;
        world.spawn((cube(), Body::kinematic().velocity(RIGHT), pos(0.0, 0.5, 9.0), "crate"))?;
        Ok(())
    })
}

#[test]
fn a_recording_that_starts_while_a_resting_body_is_paused_replays() -> Result {
    for wait in 1..8 {
        let mut engine = yard()?;
        engine.advance(40)?;
        let resting = engine.world().tagged("crate")[0];
        engine.world_mut().set_paused(resting, true)?;
        engine.advance(wait)?;
        engine.start_recording()?;
        engine.advance(8)?;
        yard()?.replay(&engine.stop_recording().context("a recording")?)?;
    }
    Ok(())
}

#[test]
fn a_game_that_is_loaded_in_every_frame_keeps_its_hash_whatever_is_switched_off() -> Result {
    for seed in 0..4 {
        let (mut rng, mut engines) = (Rng::new(seed), [yard()?, yard()?]);
        let crates = engines[0].world().tagged("crate").to_vec();
        // Half of the runs begin with the crates asleep.
        engines.iter_mut().try_for_each(|engine| engine.advance(seed % 2 * 200 + 1))?;
        for frame in 0..150 {
            let (it, change) = (crates[rng.range(0..crates.len())], rng.range(0..24));
            let off = rng.chance(0.5);
            for engine in &mut engines {
                let world = engine.world_mut();
                match change {
                    0..=2 => world.set_paused(it, off)?,
                    3 => world.set_enabled(it, !off)?,
                    4 => world.set_component_enabled::<Body>(it, !off)?,
                    5 => world.set_component_enabled::<Collider>(it, !off)?,
                    6 => world.set_game_paused(off && frame % 2 == 0),
                    7 => world.get_mut::<Body>(it)?.apply_force(RIGHT * 9.0),
                    8 => world.set_hidden(it, off)?,
                    _ => {}
                }
            }
            let [unbroken, loaded] = &mut engines;
            let bytes = loaded.save_to_bytes()?;
            loaded.load_from_bytes(&bytes)?;
            for when in ["before", "after"] {
                let hashes = (unbroken.state_hash()?, loaded.state_hash()?);
                assert_eq!(hashes.0, hashes.1, "seed {seed}, {when} frame {frame}");
                if when == "before" {
                    unbroken.advance(1).and(loaded.advance(1))?;
                }
            }
        }
    }
    Ok(())
}
