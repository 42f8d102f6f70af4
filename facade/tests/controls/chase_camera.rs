use playhouse::{controls::*, prelude::*};

use crate::probe::*;

fn camera(engine: &mut Engine) -> &mut ChaseCamera {
    engine.world_mut().single_mut::<ChaseCamera>().expect("a camera").1
}

/// How far the eye is from the point above the hero that it looks at.
fn reach(engine: &Engine) -> f32 {
    eye(engine).position.metric_distance(&(feet(engine) + UP * 1.51))
}

#[test]
fn it_starts_behind_the_hero_and_trails_by_its_lag_at_any_frame_rate() -> Result {
    for rate in RATES {
        let mut engine = standing(ThirdPerson::default(), rate)?;
        let start = eye(&engine).position;
        assert!(start.z > 5.0 && start.y > 3.0 && start.x == 0.0);
        assert_near(reach(&engine), 6.0, 1e-3);
        engine.press(Key::D);
        run_for(&mut engine, 1.0 / 3.0)?;
        assert_near(feet(&engine).x - eye(&engine).position.x, 0.464, 0.003);
        run_for(&mut engine, 1.0)?;
        assert_near(feet(&engine).x - eye(&engine).position.x, 5.0 * 0.1, 1e-3);
    }
    Ok(())
}

#[test]
fn its_pitch_and_zoom_stay_within_their_limits_and_it_stays_above_the_floor() -> Result {
    let mut engine = standing(ThirdPerson::default(), 60.0)?;
    for (mouse, wheel, pitch, distance) in [(1e6, -1e6, -1.3, 3.0), (-1e6, 1e6, 0.5, 12.0)] {
        engine.send(InputEvent::Look(vec2(0.0, mouse)));
        engine.send(InputEvent::Wheel(vec2(0.0, wheel)));
        engine.advance(90)?;
        assert_near(eye(&engine).euler().pitch, pitch, 1e-4);
        assert_eq!(camera(&mut engine).distance, distance);
    }
    assert_near(eye(&engine).position.y, 0.25, 0.01);
    Ok(())
}

#[test]
fn a_wall_pulls_it_in_at_once_and_it_eases_back_out() -> Result {
    for rate in RATES {
        let mut engine = standing(ThirdPerson::default(), rate)?;
        let wall = spawn(&mut engine, block([9.0, 20.0, 0.1], [0.0, 0.0, 2.05]))?;
        engine.advance(1)?;
        assert_near(eye(&engine).position.z, 1.75, 0.02);
        let near = reach(&engine);
        engine.world_mut().destroy(wall)?;
        run_for(&mut engine, 0.5)?;
        assert_near(reach(&engine), 6.0 - (6.0 - near) * float::exp(-2.0), 1e-2);
    }
    Ok(())
}

#[test]
fn triggers_characters_and_what_ignores_its_channel_leave_it_alone() -> Result {
    let mut engine = standing(ThirdPerson::default(), 60.0)?;
    let wall = || Collider::cuboid(9.0, 20.0, 0.1);
    spawn(&mut engine, (wall().trigger(), pos(0.0, 0.0, 1.0)))?;
    let leaves = wall().solid().respond(ChaseCamera::CHANNEL, CollisionResponse::Ignore);
    spawn(&mut engine, (leaves, pos(0.0, 0.0, 1.5)))?;
    spawn(&mut engine, (Character::capsule(1.0, 3.0), pos(0.0, 2.51, 3.0)))?;
    engine.advance(2)?;
    assert_near(reach(&engine), 6.0, 1e-2);
    Ok(())
}

#[test]
fn among_pillars_under_a_low_roof_nothing_comes_between_it_and_the_hero() -> Result {
    let mut engine = standing(ThirdPerson::default().air_jumps(1), 60.0)?;
    spawn(&mut engine, block([80.0, 1.0, 80.0], [0.0, 2.7, 0.0]))?;
    for nth in 0..144 {
        let (x, z) = ((nth % 12) as f32 * 3.0 - 16.5, (nth / 12) as f32 * 3.0 - 16.5);
        spawn(&mut engine, block([1.0, 6.0, 1.0], [x, 0.0, z]))?;
    }
    let (player, mut rng) = (the(&engine, "hero"), Rng::new(2));
    let solid = CollisionFilter::new().solid_only().ignore(player);
    for frame in 0..600 {
        mash(&mut engine, frame);
        engine.send(InputEvent::Look(vec2(rng.range(-90.0..200.0), rng.range(-90.0..90.0))));
        engine.advance(1)?;
        let (world, eye) = (engine.world(), eye(&engine));
        let touched = world.overlap_shape(&ColliderShape::sphere(0.2), eye.position, &solid);
        assert!(touched.is_empty(), "frame {frame}");
        let reach = world.single::<ChaseCamera>()?.1.distance.min(self::reach(&engine) - 0.9);
        assert!(world.raycast(eye.ray(), reach.max(0.0), &solid).is_none(), "frame {frame}");
    }
    Ok(())
}

#[cfg(feature = "dynamics")]
#[test]
fn it_follows_a_small_rolling_ball_smoothly_and_stays_level() -> Result {
    let mut engine = game(|world| {
        world.spawn(block([200.0, 1.0, 200.0], [0.0, -0.5, 0.0]))?;
        let rolling = Body::dynamic().velocity(RIGHT * 3.0).angular_velocity(FORWARD * 30.0);
        let ball = world.spawn((Collider::sphere(0.1), rolling, pos(0.0, 0.1, 0.0)))?.id();
        world.spawn(ChaseCamera::new(ball).yaw(0.0).fixed()).map(drop)
    })
    .headless()?;
    engine.advance(40)?;
    for _ in 0..20 {
        let before = eye(&engine).position;
        engine.advance(1)?;
        assert_near(eye(&engine).position.x - before.x, 0.05, 0.003);
    }
    assert!(eye(&engine).position.z > 5.0 && eye(&engine).euler().roll.abs() < 1e-5);
    assert!(!engine.world().input().is_cursor_captured());
    Ok(())
}

#[test]
fn it_moves_on_to_a_new_hero_and_each_level_gets_one() -> Result {
    let mut engine = standing(ThirdPerson::default(), 60.0)?;
    let old = the(&engine, "hero");
    engine.world_mut().destroy(old)?;
    engine.advance(2)?;
    spawn(&mut engine, (ThirdPerson::default(), pos(30.0, 0.91, 0.0), "hero"))?;
    engine.advance(90)?;
    assert_near(eye(&engine).position.x, 30.0, 1e-2);
    engine.world_mut().open_level("main")?;
    engine.advance(1)?;
    assert_eq!((engine.world().count::<Camera>(), eye(&engine).position.x), (1, 0.0));
    assert!(engine.warnings().is_empty() && engine.world().input().is_cursor_captured());
    Ok(())
}

#[test]
fn mistakes_are_named() -> Result {
    let alone = |camera: ChaseCamera| game(move |world| world.spawn(camera).map(drop)).headless();
    let usual = ChaseCamera::default();
    assert!(alone(usual)?.warnings().concat().contains("nothing to follow"));
    assert_refused(alone(usual.pitch_limits(1.0, -1.0)), &["pitch limits are 1 to -1"]);
    assert_refused(alone(usual.zoom_limits(5.0, 2.0)), &["max_distance is 2"]);
    assert_refused(alone(usual.offset(UP * f32::NAN)), &["offset is NaN"]);
    let together = game(move |world| world.spawn((ThirdPerson::default(), usual)).map(drop));
    assert_refused(together.headless(), &["ChaseCamera", "an object of its own"]);
    Ok(())
}
