use playhouse::{controls::*, prelude::*};

use crate::probe::*;

#[test]
fn a_hero_comes_back_at_rest_with_its_jumps_and_the_camera_behind_it() -> Result {
    let mut engine = standing(ThirdPerson::default().air_jumps(1), 60.0)?;
    let player = the(&engine, "hero");
    let follower = spawn(&mut engine, Follow::new(player).offset(UP).lag(1.0))?;
    engine.press(Key::W);
    for _ in 0..2 {
        engine.tap(Key::Space);
        engine.advance(8)?;
    }
    body(&mut engine).launch(vec3(9.0, 9.0, 0.0));
    engine.release(Key::W);
    let place = pos(40.0, 0.91, 0.0).looking_at(vec3(50.0, 5.0, 0.0));
    engine.world_mut().respawn(player, place)?;
    engine.advance(1)?;
    let cut = eye(&engine);
    engine.advance(20)?;
    assert!((feet(&engine) - RIGHT * 40.0).norm() < 1e-3);
    assert!((engine.world().transform(player)?.forward() - RIGHT).norm() < 1e-3);
    assert!((cut.position - eye(&engine).position).norm() < 1e-3 && cut.position.x < 35.0);
    assert_near(engine.world().transform(follower)?.position.x, 40.0, 1e-3);
    assert_eq!((hero(&mut engine).air_jumps_left(), events::<Landed>(&mut engine).len()), (1, 0));
    Ok(())
}

#[test]
fn a_first_person_stands_up_and_takes_the_tilt_as_its_gaze() -> Result {
    let mut engine = standing(FirstPerson::default().crouching(), 60.0)?;
    engine.world_mut().single_mut::<FirstPerson>()?.1.set_crouching(true)?;
    engine.advance(20)?;
    let player = the(&engine, "hero");
    engine.world_mut().respawn(player, pos(5.0, 0.91, 0.0).looking_at(vec3(6.0, 1.91, 0.0)))?;
    engine.advance(1)?;
    assert!((eye(&engine).position - vec3(5.0, 1.66, 0.0)).norm() < 1e-3);
    assert!((eye(&engine).forward() - (RIGHT + UP).normalize()).norm() < 1e-3);
    Ok(())
}

#[cfg(feature = "dynamics")]
#[test]
fn a_body_loses_its_speed_and_spin_and_sweeps_nothing_on_the_way() -> Result {
    let mut engine = game(|world| {
        let thrown = Body::dynamic().gravity_scale(0.0).velocity(UP * 9.0).angular_velocity(UP);
        world.spawn((Collider::sphere(0.5).swept(), thrown, "ball"))?;
        world.spawn((Collider::cuboid(1.0, 90.0, 9.0).trigger(), pos(5.0, 0.0, 0.0))).map(drop)
    })
    .setup(log::<CollisionBegin>)
    .headless()?;
    engine.advance(10)?;
    let ball = the(&engine, "ball");
    engine.world_mut().respawn(ball, RIGHT * 10.0)?;
    engine.advance(10)?;
    assert_eq!(engine.world().drawn_transform(ball)?, pos(10.0, 0.0, 0.0));
    assert!(events::<CollisionBegin>(&mut engine).is_empty());
    Ok(())
}

#[test]
fn a_fall_ends_at_the_respawn_point_which_a_checkpoint_can_move() -> Result {
    let level = |world: &mut World| {
        let hero = (ThirdPerson::default(), RespawnPoint::below(-5.0), pos(3.0, 0.0, 0.0), "hero");
        world.spawn(hero).map(drop)
    };
    let mut engine = game(level).setup(log::<Respawned>).headless()?;
    engine.advance(43)?;
    assert_eq!(engine.world().transform(the(&engine, "hero"))?.position, RIGHT * 3.0);
    engine.world_mut().single_mut::<RespawnPoint>()?.1.place = pos(8.0, 0.0, 0.0);
    engine.advance(43)?;
    assert_eq!(engine.world().transform(the(&engine, "hero"))?.position, RIGHT * 8.0);
    let falls = events::<Respawned>(&mut engine);
    assert!(falls.len() == 2 && falls[0] == falls[1], "each fall starts from rest: {falls:?}");
    Ok(())
}

#[test]
fn a_bad_place_is_refused_and_changes_nothing() -> Result {
    let mut engine = standing(ThirdPerson::default(), 60.0)?;
    let (player, before) = (the(&engine, "hero"), engine.state_hash()?);
    assert_refused(engine.world_mut().respawn(player, UP * f32::NAN), &["hero", "NaN"]);
    assert_refused(engine.world_mut().respawn(player, UP * 1e30), &["hero", "1e9"]);
    assert_eq!(engine.state_hash()?, before);
    assert_refused(spawn(&mut engine, RespawnPoint::below(5.0)), &["under its height of 5"]);
    Ok(())
}
