#[path = "../../playground/demo.rs"]
pub mod demo;
#[path = "../../playground/game.rs"]
pub mod game;

use playhouse::prelude::*;
use playhouse_examples::run_script;

use crate::desktop::{Desktop, differ};
use crate::process::assert_resumes;
use game::{DECK, Gate, Lift, Player};

fn player(engine: &Engine) -> Result<(Entity, Vec3)> {
    let player = engine.world().single::<Player>()?.0;
    Ok((player, engine.world().transform(player)?.position - UP * 0.91))
}

/// Puts the player's feet at `from`, walks north for `frames`, and returns where they end up.
fn walk_north(engine: &mut Engine, from: Vec3, frames: u64) -> Result<Vec3> {
    let (player_id, _) = player(engine)?;
    engine.world_mut().teleport(player_id, from + UP * 0.91)?;
    engine.press(Key::W);
    engine.advance(frames)?;
    engine.release(Key::W);
    Ok(player(engine)?.1)
}

#[test]
fn the_demo_takes_the_stairs_and_the_lift_and_leaves_a_crate_on_the_plate() -> Result {
    let mut engine = game::game().headless()?;
    let (mut lift_frames, mut first_star) = (0, None);
    for frame in 1..=3000 {
        run_script(&mut engine, demo::script, Some(frame))?;
        let world = engine.world();
        lift_frames +=
            u32::from(world.ground(player(&engine)?.0) == Some(world.single::<Lift>()?.0));
        if world.tagged("star").len() == 1 {
            first_star.get_or_insert(player(&engine)?.1.y);
        }
    }
    let world = engine.world();
    assert!(world.tagged("star").is_empty(), "stuck at {:?}", player(&engine)?.1);
    assert!(
        lift_frames > 60 && first_star.is_some_and(|height| (height - game::TOWER).abs() < 0.01)
    );
    let weights = world.collisions(world.tagged("plate")[0]);
    assert_eq!(weights.iter().filter(|it| it.other_is(world, "crate")).count(), 1);
    Ok(())
}

#[test]
fn the_blue_ramp_leads_to_the_deck_and_the_red_one_is_too_steep() -> Result {
    let mut engine = game::game().headless()?;
    assert!((walk_north(&mut engine, vec3(-4.0, 0.0, 3.0), 90)?.y - DECK).abs() < 0.01);
    assert!(walk_north(&mut engine, vec3(-7.75, 0.0, 3.0), 90)?.y.abs() < 0.01);
    Ok(())
}

#[test]
fn the_gate_is_shut_unless_something_is_on_the_plate() -> Result {
    let mut engine = game::game().headless()?;
    assert!(walk_north(&mut engine, vec3(7.5, 0.0, 0.0), 90)?.z > -3.0);
    for (z, weights) in [(1.0, 1), (-1.0, 0)] {
        walk_north(&mut engine, vec3(4.0, 0.0, z), 2)?;
        assert_eq!(engine.world().single::<Gate>()?.1.weights, weights);
    }
    Ok(())
}

#[test]
fn a_run_that_is_saved_and_continued_in_new_processes_ends_on_the_same_hash() {
    assert_resumes("playground", &[1, 100, 480, 950]);
}

#[test]
fn real_keys_walk_and_throw() -> Result {
    let Some(mut desktop) = Desktop::play("playground", "cpu", &["--save", "last.save"]) else {
        return Ok(());
    };
    desktop.xdotool("key f keydown w");
    // The camera follows the player, so the ground beside the stairs changes with each stride.
    for _ in 0..8 {
        let before = desktop.picture();
        desktop.wait_until("a stride", |picture| differ(&before, picture, [300, 150, 100, 200]));
    }
    desktop.xdotool("keyup w key Escape");
    desktop.finish();

    let mut engine = game::game().headless()?;
    engine.load(desktop.folder.path().join("last.save"))?;
    assert!(player(&engine)?.1.z < game::START.z - 0.1);
    assert_eq!(engine.world().tagged("ball").len(), 1);
    Ok(())
}
