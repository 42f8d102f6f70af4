//! Characters and bodies as components.

use playhouse::prelude::*;

use crate::collisions::{empty, spawn};

fn floored() -> Result<Engine> {
    let mut engine = empty()?;
    let flat = Transform::IDENTITY.with_rotation(axis_angle(RIGHT, -std::f32::consts::FRAC_PI_2));
    spawn(&mut engine, (Mesh::plane(60.0, 60.0), flat, Collider::from_mesh().solid()))?;
    Ok(engine)
}

#[track_caller]
fn assert_at(engine: &Engine, entity: Entity, expected: [f32; 3], tolerance: f32) {
    let found = engine.world().world_transform(entity).unwrap().position;
    assert!((found - Vec3::from(expected)).norm() <= tolerance, "{found:?} is not at {expected:?}");
}

#[test]
fn a_character_needs_no_collider_to_walk_take_a_coin_and_meet_a_wall() -> Result {
    let mut engine = floored()?;
    spawn(&mut engine, (Collider::cuboid(1.0, 4.0, 4.0).solid(), pos(4.5, 2.0, 0.0)))?;
    let coin = spawn(&mut engine, (Collider::sphere(0.2), pos(2.0, 1.0, 0.0), "coin"))?;
    let take = on_collide("coin", |me, touch| me.world_mut().destroy(touch.other));
    let player = spawn(&mut engine, (Character::new(), pos(0.0, 1.5, 0.0), take))?;
    engine.world_mut().get_mut::<Character>(player)?.walk(RIGHT * 5.0);
    engine.advance(70)?;
    assert_at(&engine, player, [3.69, 0.91, 0.0], 0.005);
    assert!(!engine.world().is_alive(coin));
    assert!(engine.world().inspect(player)?.iter().any(|it| it.line == "grounded, vy=0.0"));
    Ok(())
}

#[test]
fn a_platform_carries_a_character_once_even_if_it_is_its_parent() -> Result {
    for parented in [false, true] {
        let mut engine = empty()?;
        let drift = on_tick(|me, dt| {
            me.transform_mut().map(|place| place.position += vec3(2.0, 1.0, 0.0) * dt)
        });
        let platform =
            spawn(&mut engine, (Collider::cuboid(2.0, 0.2, 2.0).solid(), pos(0.0, -0.1, 0.0)))?;
        let rider = spawn(&mut engine, (Character::new(), pos(0.0, 0.91, 0.0)))?;
        if parented {
            engine.world_mut().set_parent_in_place(rider, platform)?;
        }
        engine.advance(2)?;
        engine.world_mut().insert(platform, drift)?;
        engine.advance(60)?;
        assert_at(&engine, rider, [2.0, 1.91, 0.0], 0.01);
        assert_eq!(engine.world().ground(rider), Some(platform));
    }
    Ok(())
}

#[test]
fn a_paused_character_hangs_in_the_air_and_gravity_can_be_changed() -> Result {
    let mut engine = empty()?;
    let faller = spawn(&mut engine, Character::new())?;
    engine.world_mut().set_paused(faller, true)?;
    engine.advance(30)?;
    assert_at(&engine, faller, [0.0; 3], 0.0);
    engine.world_mut().set_paused(faller, false)?;
    engine.world_mut().set_gravity(DOWN * 2.0)?;
    engine.advance(60)?;
    assert_at(&engine, faller, [0.0, -1.0, 0.0], 0.001);
    Ok(())
}

#[cfg(feature = "dynamics")]
mod bodies {
    use super::*;

    fn cube() -> (Mesh, Collider, Body) {
        (Mesh::cube(1.0).unlit(), Collider::from_mesh(), Body::dynamic())
    }

    #[test]
    fn a_body_lands_and_sleeps_even_under_a_turned_and_scaled_parent() -> Result {
        for parented in [false, true] {
            let mut engine = floored()?;
            let body = spawn(&mut engine, (cube(), pos(1.0, 1.0, 0.0)))?;
            if parented {
                let frame = pos(3.0, 2.0, 1.0)
                    .with_rotation(axis_angle(vec3(1.0, 2.0, 3.0), 0.7))
                    .scaled(1.7);
                let frame = spawn(&mut engine, frame)?;
                engine.world_mut().set_parent_in_place(body, frame)?;
            }
            engine.advance(240)?;
            assert_at(&engine, body, [1.0, 0.5, 0.0], 0.03);
            assert!(engine.world().get::<Body>(body)?.is_asleep());
            engine.world_mut().get_mut::<Body>(body)?.apply_impulse(UP * 8.0);
            engine.advance(24)?;
            assert_at(&engine, body, [1.0, 2.1, 0.0], 0.1);
        }
        Ok(())
    }

    #[test]
    fn the_colliders_of_attachments_and_children_are_part_of_a_body() -> Result {
        let mut engine = floored()?;
        let table = spawn(&mut engine, pos(0.0, 2.0, 0.0))?;
        let leg = || Collider::cuboid(0.5, 1.0, 2.0).solid();
        engine.world_mut().attach(table, leg())?.offset(pos(-1.0, -0.5, 0.0));
        engine.world_mut().spawn_child(table, (leg(), pos(1.0, -0.5, 0.0)))?;
        engine.advance(1)?;
        engine.world_mut().insert(table, Body::dynamic())?;
        engine.advance(240)?;
        assert_at(&engine, table, [0.0, 1.0, 0.0], 0.05);
        assert!(engine.world().get::<Body>(table)?.is_asleep());
        Ok(())
    }

    #[test]
    fn a_paused_body_stands_still_and_then_goes_on() -> Result {
        let mut engine = empty()?;
        let body = spawn(
            &mut engine,
            (Collider::sphere(1.0), Body::dynamic().gravity_scale(0.0).velocity(RIGHT)),
        )?;
        for (paused, x) in [(false, 1.0), (true, 1.0), (false, 2.0)] {
            engine.world_mut().set_paused(body, paused)?;
            engine.advance(60)?;
            assert_at(&engine, body, [x, 0.0, 0.0], 0.025);
        }
        Ok(())
    }

    #[test]
    fn a_body_and_its_child_are_drawn_moving_evenly_between_steps() -> Result {
        let builder = Engine::builder().size(320, 60).fixed_rate(10.0);
        let mut engine = builder.level("empty", |_| Ok(())).headless()?;
        let body =
            spawn(&mut engine, (Body::kinematic().velocity(RIGHT * 24.0), pos(-20.0, 0.0, 0.0)))?;
        let child = engine.world_mut().spawn_child(body, Mesh::cube(2.0).unlit())?.id();
        engine.advance(12)?;
        let mut seen = Vec::new();
        for _ in 0..12 {
            engine.advance(1)?;
            let picture = engine.screenshot()?;
            let edge = (0..320).find(|&x| picture.pixel(x, 30) != picture.pixel(0, 0)).unwrap();
            seen.push((edge, engine.world().drawn_transform(child)?.position.x));
        }
        for pair in seen.windows(2) {
            assert!((1..=3).contains(&(pair[1].0 - pair[0].0)), "{seen:?}");
            assert!((pair[1].1 - pair[0].1 - 0.4).abs() < 1e-3, "{seen:?}");
        }
        Ok(())
    }

    #[test]
    fn body_and_character_conflict() -> Result {
        let mut engine = empty()?;
        let error =
            spawn(&mut engine, (Character::new(), Body::dynamic())).unwrap_err().to_string();
        assert!(error.contains("Body") && error.contains("Character"), "{error}");
        Ok(())
    }

    #[test]
    fn a_loaded_game_keeps_the_hash_of_one_that_is_neither_saved_nor_drawn() -> Result {
        let build = || -> Result<Engine> {
            let mut engine = floored()?;
            let frame = spawn(&mut engine, pos(0.3, 0.0, 0.0).with_rotation(axis_angle(UP, 0.4)))?;
            for nth in 0..8 {
                let place = pos(2.0 + 0.2 * nth as f32, 0.6 + 1.1 * nth as f32, 0.0);
                let body = spawn(&mut engine, (cube(), place))?;
                match nth % 3 {
                    0 => engine.world_mut().set_parent(body, frame)?,
                    1 => drop(
                        engine
                            .world_mut()
                            .attach(body, Collider::sphere(0.3))?
                            .offset(pos(0.5, 0.0, 0.0)),
                    ),
                    _ => {}
                }
            }
            let mut walker = Character::new();
            walker.walk(RIGHT * 2.0);
            engine.world_mut().spawn_child(frame, (walker, pos(0.0, 1.0, 0.0)))?;
            Ok(engine)
        };
        let (mut unbroken, mut reloaded) = (build()?, build()?);
        for frame in 0..200 {
            unbroken.advance(1)?;
            reloaded.advance(1)?;
            if frame % 13 == 0 {
                let bytes = reloaded.save_to_bytes()?;
                reloaded = empty()?;
                reloaded.load_from_bytes(&bytes)?;
                reloaded.show_colliders(true);
                reloaded.draw()?;
            }
            assert_eq!(unbroken.state_hash()?, reloaded.state_hash()?, "frame {frame}");
        }
        Ok(())
    }
}

#[test]
fn a_bad_walk_or_teleport_is_refused_once_and_leaves_no_nan() -> Result {
    let mut engine = floored()?;
    let (walker, marker) = (spawn(&mut engine, Character::new())?, spawn(&mut engine, "mark")?);
    assert!(engine.world_mut().teleport(marker, UP * f32::NAN).is_err());
    engine.world_mut().get_mut::<Character>(walker)?.walk(UP * f32::NAN);
    assert!(engine.advance(1).is_err());
    engine.advance(2)?;
    assert!([walker, marker].iter().all(|&it| engine.world().transform(it).unwrap().is_finite()));
    Ok(())
}

#[test]
fn a_character_stops_when_its_intent_or_speed_is_removed() -> Result {
    for removes_intent in [false, true] {
        let mut engine = crate::probe::empty().combat().headless()?;
        let list = (Character::new(), Intent::new().moving(RIGHT), MoveSpeed::new(3.0));
        let walker = spawn(&mut engine, list)?;
        engine.advance(20)?;
        let world = engine.world_mut();
        if removes_intent {
            world.remove::<Intent>(walker)
        } else {
            world.remove::<MoveSpeed>(walker)
        }?;
        engine.advance(60)?;
        assert!((engine.world().transform(walker)?.position.x - 1.0).abs() < 0.01);
    }
    Ok(())
}

#[test]
#[cfg(feature = "dynamics")]
fn a_body_arrives_where_it_is_sent_at_a_high_frame_rate() -> Result {
    for distance in [3.0, 4.13, 7.77] {
        let mut engine = crate::probe::empty().clock(Clock::constant(1.0 / 144.0)).headless()?;
        let ball = (Collider::sphere(0.5), Body::dynamic().gravity_scale(0.0));
        let ball = spawn(&mut engine, (ball, MoveTo::new(RIGHT * distance, 10.0)))?;
        engine.advance(288)?;
        assert!(!engine.world().has::<MoveTo>(ball));
        assert_at(&engine, ball, [distance, 0.0, 0.0], 0.06);
    }
    Ok(())
}
