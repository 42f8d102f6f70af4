//! Followers keep up within the frame, whatever moves their targets.

use playhouse::prelude::*;

use crate::probe::*;

fn position(engine: &Engine, object: Entity) -> Result<Vec3> {
    Ok(engine.world().world_transform(object)?.position)
}

#[test]
fn nothing_trails_an_orbiting_camera() -> Result {
    let mut engine = empty().headless()?;
    let world = engine.world_mut();
    let [second, first, on_lamp, riding] =
        [(); 4].map(|()| world.spawn(Transform::IDENTITY).map(|it| it.id()));
    let (second, first, on_lamp, riding) = (second?, first?, on_lamp?, riding?);
    let post = world.spawn(pos(1.0, 2.0, 3.0))?.id();
    let camera = world.spawn((Camera::default(), Orbit::new(ORIGIN, 5.0).fixed()))?.id();
    let lamp = world.actor(camera)?.attach(pos(1.0, 0.0, 0.0))?.id();
    world.set_parent(riding, Some(camera))?;
    let pairs = [(first, camera), (second, first), (on_lamp, lamp), (riding, post)];
    pairs.iter().try_for_each(|&(follower, target)| world.insert(follower, Follow::new(target)))?;

    for _ in 0..5 {
        engine.world_mut().get_mut::<Orbit>(camera)?.yaw += 0.3;
        engine.advance(1)?;
        for (follower, target) in pairs {
            assert!((position(&engine, follower)? - position(&engine, target)?).norm() < 1e-5);
        }
    }
    Ok(())
}

#[test]
fn an_easing_follower_trails_an_orbiting_camera_as_it_does_anything_else() -> Result {
    let mut engine = empty().headless()?;
    let world = engine.world_mut();
    let camera = world.spawn(Orbit::new(ORIGIN, 5.0).angles(0.0, 0.0).fixed())?.id();
    let marker = world.spawn(Transform::IDENTITY)?.id();
    let of_camera = world.spawn(Follow::new(camera).lag(0.1))?.id();
    let of_marker = world.spawn(Follow::new(marker).lag(0.1))?.id();
    for frame in 0..20_u8 {
        let center = RIGHT * f32::from(frame);
        engine.world_mut().get_mut::<Orbit>(camera)?.center = center;
        engine.world_mut().transform_mut(marker)?.position = center + BACK * 5.0;
        engine.advance(1)?;
        assert!((position(&engine, of_camera)? - position(&engine, of_marker)?).norm() < 1e-4);
    }
    Ok(())
}

#[test]
fn a_follower_of_another_followers_child_does_not_trail() -> Result {
    let mut engine = empty().headless()?;
    let world = engine.world_mut();
    let (fly, cart) =
        (world.spawn(Transform::IDENTITY)?.id(), world.spawn(Transform::IDENTITY)?.id());
    let (horse, apple) = (
        world.spawn(pos(4.0, 0.0, 0.0))?.id(),
        world.actor(cart)?.attach(pos(0.0, 1.0, 0.0))?.id(),
    );
    world.insert(fly, Follow::new(apple))?;
    world.insert(cart, Follow::new(horse))?;
    engine.advance(1)?;
    assert_eq!(position(&engine, fly)?, vec3(4.0, 1.0, 0.0));
    Ok(())
}

#[test]
fn an_orbit_around_another_does_not_trail() -> Result {
    let mut engine = empty().headless()?;
    let world = engine.world_mut();
    let moon = world.spawn(Orbit::new(ORIGIN, 1.0).fixed())?.id();
    let planet = world.spawn(Orbit::new(ORIGIN, 9.0).fixed())?.id();
    world.get_mut::<Orbit>(moon)?.target = Some(planet);
    for _ in 0..5 {
        engine.world_mut().get_mut::<Orbit>(planet)?.yaw += 0.3;
        engine.advance(1)?;
        let apart = position(&engine, moon)? - position(&engine, planet)?;
        assert!((apart.norm() - 1.0).abs() < 1e-4);
    }
    Ok(())
}
