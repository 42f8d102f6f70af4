use std::f32::consts::FRAC_PI_2;

use playhouse::{controls::*, prelude::*};

use crate::probe::*;

#[test]
fn it_speeds_up_and_stops_over_the_same_distances_at_any_frame_rate() -> Result {
    for rate in RATES {
        for (keys, speed) in [(&[Key::W][..], 5.0), (&[Key::W, Key::ShiftLeft], 8.0)] {
            let mut engine = standing(ThirdPerson::default(), rate)?;
            keys.iter().for_each(|&key| engine.press(key));
            run_for(&mut engine, 1.0)?;
            let letting_go = -feet(&engine).z;
            assert_near(letting_go, speed - speed * speed / (2.0 * 40.0), 1e-3);
            assert_near(hero(&mut engine).speed(), speed, 1e-2);
            engine.release(Key::W);
            run_for(&mut engine, 0.5)?;
            assert_near(-feet(&engine).z - letting_go, speed * speed / (2.0 * 50.0), 1e-3);
        }
    }
    Ok(())
}

#[test]
fn a_course_of_turns_and_jumps_ends_in_the_same_place_at_any_frame_rate() -> Result {
    let ends = RATES.map(|rate| -> Result<Vec3> {
        let mut engine = standing(ThirdPerson::default().air_jumps(1), rate)?;
        for keys in [&[Key::W][..], &[Key::D, Key::Space], &[Key::S], &[Key::A, Key::Space], &[]] {
            keys.iter().for_each(|&key| engine.press(key));
            run_for(&mut engine, 1.0 / 3.0)?;
            keys.iter().for_each(|&key| engine.release(key));
        }
        Ok(feet(&engine))
    });
    let [slow, usual, fast] = ends;
    let (slow, usual, fast) = (slow?, usual?, fast?);
    assert!(usual.norm() > 1.0, "{usual:?}");
    assert!((slow - usual).norm() < 0.01 && (fast - usual).norm() < 0.01, "{slow:?} {fast:?}");
    Ok(())
}

#[test]
fn in_the_air_it_steers_with_its_share_of_control() -> Result {
    for share in [0.0, 0.25] {
        let mut engine = standing(ThirdPerson::default().air_control(share), 60.0)?;
        engine.press(Key::Space);
        engine.press(Key::D);
        run_for(&mut engine, 0.5)?;
        assert_near(feet(&engine).x, 40.0 * share * 0.5 * 0.5 / 2.0, 1e-3);
    }
    Ok(())
}

#[test]
fn it_walks_relative_to_the_camera_and_turns_to_face_its_way() -> Result {
    let mut engine = standing(ThirdPerson::default(), 60.0)?;
    engine.send(InputEvent::Look(vec2(FRAC_PI_2 / 0.003, 0.0)));
    engine.advance(1)?;
    engine.press(Key::W);
    engine.advance(3)?;
    let facing =
        |engine: &Engine| engine.world().transform(the(engine, "hero")).map(|it| it.euler());
    assert_near(facing(&engine)?.yaw, -14.0 * 3.0 / 60.0, 1e-3);
    engine.advance(30)?;
    assert_near(facing(&engine)?.yaw, -FRAC_PI_2, 1e-3);
    assert!(feet(&engine).x > 2.0 && feet(&engine).z.abs() < 1e-3);
    Ok(())
}

#[test]
fn with_the_games_own_camera_it_brings_none_and_up_the_screen_is_forward() -> Result {
    let mut engine = game(|world| {
        world.spawn((ThirdPerson::default(), "hero"))?;
        let from_above = Euler::new(-FRAC_PI_2, FRAC_PI_2, 0.0);
        world.spawn((Camera::default(), pos(0.0, 20.0, 0.0).with_rotation(from_above))).map(drop)
    })
    .headless()?;
    engine.press(Key::W);
    engine.advance(30)?;
    assert_eq!(engine.world().count::<Camera>(), 1);
    assert!(feet(&engine).x < -1.0 && feet(&engine).z.abs() < 1e-3, "{:?}", feet(&engine));
    Ok(())
}

#[test]
fn it_is_idle_against_a_wall_and_leaves_it_without_sticking() -> Result {
    let mut engine = standing(ThirdPerson::default(), 60.0)?;
    spawn(&mut engine, block([9.0, 9.0, 1.0], [0.0, 0.0, -2.0]))?;
    engine.press(Key::W);
    engine.advance(40)?;
    events::<Footstep>(&mut engine);
    engine.advance(60)?;
    assert_eq!((hero(&mut engine).gait(), events::<Footstep>(&mut engine).len()), (Gait::Idle, 0));
    let wall = feet(&engine).z;
    engine.release(Key::W);
    engine.press(Key::S);
    engine.advance(6)?;
    assert_near(feet(&engine).z - wall, 40.0 * 0.1 * 0.1 / 2.0, 5e-3);
    Ok(())
}

#[test]
fn its_gait_and_its_steps_follow_what_it_does() -> Result {
    for rate in RATES {
        let mut engine = standing(ThirdPerson::default(), rate)?;
        let mut gaits = vec![hero(&mut engine).gait()];
        for (key, seconds) in
            [(Key::W, 2.0), (Key::ShiftLeft, 1.0), (Key::Space, 0.2), (Key::W, 0.4)]
        {
            engine.press(key);
            run_for(&mut engine, seconds)?;
            gaits.push(hero(&mut engine).gait());
        }
        assert_eq!(gaits, [Gait::Idle, Gait::Walking, Gait::Running, Gait::Rising, Gait::Falling]);
        let steps = events::<Footstep>(&mut engine);
        assert_eq!(steps.len(), 12);
        for (nth, step) in steps.iter().enumerate() {
            assert_near(-step.position.z, 0.75 + 1.5 * nth as f32, 0.27);
            assert_eq!(step.foot, [Foot::Left, Foot::Right][nth % 2]);
            assert_eq!(step.ground, Some(the(&engine, "floor")));
        }
    }
    Ok(())
}

#[test]
fn a_script_takes_it_from_the_player_and_gives_it_back() -> Result {
    let mut engine = standing(ThirdPerson::default(), 60.0)?;
    engine.press(Key::W);
    engine.press(Key::Space);
    hero(&mut engine).steer(RIGHT * 2.0);
    engine.advance(60)?;
    assert!((feet(&engine) - RIGHT * 1.95).norm() < 1e-3, "{:?}", feet(&engine));
    hero(&mut engine).stop_steering();
    engine.advance(30)?;
    assert!(feet(&engine).z < -2.0 && events::<Jumped>(&mut engine).is_empty());
    Ok(())
}

#[test]
fn disabled_it_stops_once_and_a_pause_or_a_frozen_clock_changes_nothing() -> Result {
    let mut engine = standing(ThirdPerson::default(), 60.0)?;
    engine.press(Key::D);
    engine.advance(20)?;
    let (player, place) = (the(&engine, "hero"), feet(&engine));
    engine.world_mut().set_game_paused(true);
    engine.advance(5)?;
    engine.world_mut().set_game_paused(false);
    engine.world_mut().time_mut().set_scale(0.0)?;
    engine.advance(5)?;
    assert!(eye(&engine).is_finite());
    engine.world_mut().time_mut().set_scale(1.0)?;
    engine.world_mut().set_component_enabled::<ThirdPerson>(player, false)?;
    engine.advance(20)?;
    assert_eq!((feet(&engine), hero(&mut engine).gait()), (place, Gait::Idle));
    body(&mut engine).walk(BACK);
    engine.advance(60)?;
    assert_near(feet(&engine).z, 1.0, 1e-3);
    Ok(())
}

#[test]
fn bad_settings_are_refused_at_spawn_and_when_written_later() -> Result {
    let usual = ThirdPerson::default();
    assert_refused(field(usual.acceleration(-1.0)).headless(), &["acceleration is -1", "use 0 to"]);
    assert_refused(field(usual.short_jump(2.0)).headless(), &["short_jump is 2"]);
    let mut engine = standing(usual, 60.0)?;
    assert_refused(spawn(&mut engine, (usual, FirstPerson::default())), &["FirstPerson"]);
    hero(&mut engine).steer(RIGHT * f32::NAN);
    assert_refused(engine.advance(1), &["ThirdPerson", "hero", "NaN"]);
    hero(&mut engine).stop_steering();
    engine.advance(1)?;
    assert!(feet(&engine).norm() < 1e-3);
    Ok(())
}

#[test]
fn it_survives_a_save_a_rewind_and_a_replay() -> Result {
    let game = || {
        game(|world| {
            world.spawn(block([5.0, 1.0, 5.0], [0.0, -0.5, 0.0]))?;
            world.spawn(block([5.0, 6.0, 1.0], [0.0, 0.0, 2.0]))?;
            let hero = ThirdPerson::default().air_jumps(1);
            world.spawn((hero, RespawnPoint::below(-0.5), pos(0.0, 0.91, 0.0), "hero")).map(drop)
        })
    };
    assert!(feet(&assert_survives(game, 160, mash)?).norm() > 0.1);
    Ok(())
}
