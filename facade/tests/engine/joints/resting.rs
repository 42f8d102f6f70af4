//! Bodies, joints and characters that mostly rest, beside a game that is loaded afresh for every frame
//! and so visits them all.

use playhouse::{physics::*, prelude::*};

use super::game;

fn yard(world: &mut World) -> Result {
    world.spawn((Collider::cuboid(60.0, 1.0, 60.0).solid(), pos(0.0, -0.5, 0.0)))?;
    for nth in 0..4 {
        let (x, cube) = (nth as f32 * 5.0, || (Collider::cuboid(1.0, 1.0, 1.0), Body::dynamic()));
        let base = world.spawn((cube(), pos(x, 0.5, 0.0), "thing"))?.id();
        let knob = world.spawn_child(base, (pos(0.0, 0.5, 0.0), "thing"))?.id();
        let top = world.spawn((cube(), pos(x, 1.5, 0.0), "thing"))?.id();
        let joint = Joint::fixed().to([base, knob][nth % 2]).break_force(600.0);
        if nth < 2 {
            world.insert(top, joint)?;
        } else {
            let holder = world.attach(top, (joint, pos(0.0, -0.5, 0.0)))?.id();
            world.tag(holder, "thing")?;
        }
        world.spawn((Character::new(), pos(x, 0.91, 1.5), "thing"))?;
        world.spawn((Character::new(), pos(x, 2.91, 0.0), "thing"))?;
    }
    Ok(())
}

fn meddle(world: &mut World, mut rng: Rng) -> Result {
    let things = world.tagged("thing");
    let (thing, way) = (things[rng.range(0..things.len())], rng.direction());
    match rng.range(0..90) {
        0 => world.destroy(thing)?,
        1 => world.transform_mut(thing)?.translate(way * 0.2),
        2 => world.set_paused(thing, !world.paused(thing))?,
        3 => world.set_enabled(thing, !world.enabled(thing))?,
        4..7 => _ = world.try_get_mut::<Body>(thing).map(|it| it.apply_impulse(way * 6.0)),
        7..11 => _ = world.try_get_mut::<Character>(thing).map(|it| it.launch(way * 6.0)),
        11..14 => _ = world.try_get_mut::<Joint>(thing).map(|it| it.anchor = way * 0.1),
        14 => _ = world.spawn((Collider::sphere(0.4).solid(), world.world_transform(thing)?))?,
        _ => {}
    }
    Ok(())
}

#[test]
fn a_game_goes_on_as_one_that_visits_everything() -> Result {
    for seed in 0..2 {
        let start = || game().level("yard", yard).headless();
        let (mut engine, mut plain, mut marked) = (start()?, start()?, None);
        for frame in 0..400 {
            for engine in [&mut engine, &mut plain] {
                if frame % 100 >= 60 {
                    meddle(engine.world_mut(), Rng::new(seed * 1000 + frame))?;
                }
                engine.advance(1)?;
            }
            assert_eq!(engine.state_hash()?, plain.state_hash()?, "seed {seed}, frame {frame}");
            let mut saved = plain.save_to_bytes()?;
            match (frame % 200, &marked) {
                (58, _) => marked = Some((engine.checkpoint()?, saved.clone())),
                (80, Some((checkpoint, then))) => {
                    engine.rewind(checkpoint)?;
                    saved.clone_from(then);
                }
                _ => {}
            }
            plain.load_from_bytes(&saved)?;
        }
    }
    Ok(())
}
