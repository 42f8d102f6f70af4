use playhouse::prelude::*;

use super::{assert_near, place, with};
use crate::probe::*;

#[test]
fn a_lifespan_fades_all_under_its_object_and_ends_on_time() -> Result {
    let (mut engine, object) =
        with(empty(), (Mesh::cube(1.0).opacity(0.8), Lifespan::new(1.0).fade(0.5)))?;
    let lamp = engine.world_mut().attach(object, Light::point().intensity(10.0))?.id();
    let label = engine.world_mut().spawn_child(object, Text::new("bye"))?.id();
    engine.advance(29)?;
    assert_eq!(engine.world().get::<Mesh>(object)?.opacity, 0.8);
    engine.advance(16)?;
    let world = engine.world();
    let (mesh, light) = (world.get::<Mesh>(object)?, world.get::<Light>(lamp)?);
    assert_near(
        vec3(mesh.opacity, light.intensity, world.get::<Text>(label)?.opacity),
        vec3(0.4, 5.0, 0.5),
        1e-4,
    );
    engine.advance(14)?;
    assert!(engine.world().is_alive(object));
    engine.advance(1)?;
    assert!(engine.world().is_empty());
    Ok(())
}

#[test]
fn a_lifespan_given_in_a_tick_counts_from_the_next_frame() -> Result {
    let (mut engine, _) = with(
        empty(),
        on_tick(|me, _| me.world_mut().spawn((Lifespan::new(0.0), "flash")).map(drop)),
    )?;
    engine.advance(5)?;
    assert_eq!(engine.world().tagged("flash").len(), 1);
    Ok(())
}

#[test]
fn a_chain_of_followers_keeps_up_in_one_frame_and_stays_when_the_leader_goes() -> Result {
    let (mut engine, last) = with(empty(), ())?;
    let world = engine.world_mut();
    let frame = world.spawn(pos(5.0, 0.0, 0.0).scaled(2.0))?.id();
    let middle = world.spawn_child(frame, ())?.id();
    let turned = pos(0.0, 0.0, 0.0).with_rotation(axis_angle(UP, 1.0));
    let leader = world.spawn((turned, MoveTo::new(RIGHT * 100.0, 60.0)))?.id();
    world.insert(middle, Follow::new(leader).offset(UP))?;
    world.insert(last, Follow::new(middle).offset(BACK))?;
    engine.advance(3)?;
    assert_near(place(&engine, last), vec3(3.0, 1.0, 1.0), 1e-4);
    assert_eq!(engine.world().transform(last)?.rotation, Quat::identity());
    engine.world_mut().destroy(leader)?;
    engine.advance(3)?;
    assert_near(place(&engine, last), vec3(3.0, 1.0, 1.0), 1e-4);
    Ok(())
}

#[test]
fn followers_of_each_other_do_not_hang() -> Result {
    let (mut engine, one) = with(empty(), pos(1.0, 0.0, 0.0))?;
    let other = engine.world_mut().spawn(Follow::new(one))?.id();
    engine.world_mut().insert(one, Follow::new(other))?;
    engine.advance(2)?;
    assert_eq!(place(&engine, one), place(&engine, other));
    Ok(())
}

#[test]
fn a_lagging_follower_closes_the_same_gap_at_any_frame_rate() -> Result {
    for rate in [10, 60, 240] {
        let (mut engine, target) =
            with(empty().clock(Clock::constant(1.0 / f64::from(rate))), pos(1.0, 0.0, 0.0))?;
        let follower = engine.world_mut().spawn(Follow::new(target).lag(1.0))?.id();
        engine.advance(rate as u64)?;
        assert_near(place(&engine, follower), RIGHT * 0.632_12, 1e-4);
    }
    Ok(())
}

#[test]
fn move_to_arrives_exactly_and_says_so_once() -> Result {
    let (mut engine, object) = with(empty(), MoveTo::new(vec3(0.3, 0.4, 0.0), 1.0))?;
    engine.world_mut().on(|world, _: &Arrived| note(world, "arrived"));
    engine.advance(15)?;
    assert_near(place(&engine, object), vec3(0.15, 0.2, 0.0), 1e-5);
    engine.advance(60)?;
    assert_eq!(
        (place(&engine, object), notes(&mut engine)),
        (vec3(0.3, 0.4, 0.0), vec!["arrived".into()])
    );
    Ok(())
}

#[test]
#[cfg(feature = "dynamics")]
fn characters_and_bodies_walk_to_a_point_unless_a_wall_is_in_the_way() -> Result {
    let (mut engine, _) =
        with(empty(), (Collider::cuboid(40.0, 1.0, 40.0).solid(), pos(0.0, -0.5, 0.0)))?;
    let world = engine.world_mut();
    world.spawn((Collider::cuboid(0.2, 4.0, 2.0).solid(), pos(2.0, 0.0, 5.0)))?;
    let to = |z| MoveTo::new(vec3(4.0, 9.0, z), 4.0);
    let free = world.spawn((Character::new(), pos(0.0, 0.91, 0.0), to(0.0)))?.id();
    let blocked = world.spawn((Character::new(), pos(0.0, 0.91, 5.0), to(5.0)))?.id();
    let body =
        (Body::dynamic().lock_rotation(), Collider::cuboid(1.0, 1.0, 1.0), pos(0.0, 0.5, -5.0));
    let body = world.spawn((body, to(-5.0)))?.id();
    engine.advance(150)?;
    assert_near(place(&engine, free), vec3(4.0, 0.91, 0.0), 0.06);
    assert_near(place(&engine, blocked), vec3(1.6, 0.91, 5.0), 0.05);
    assert_near(place(&engine, body), vec3(4.0, 0.5, -5.0), 0.1);
    assert_eq!(
        [free, blocked, body].map(|it| engine.world().has::<MoveTo>(it)),
        [false, true, false]
    );
    Ok(())
}

#[test]
fn move_at_moves_in_world_space() -> Result {
    let (mut engine, parent) =
        with(empty(), Transform::IDENTITY.with_rotation(axis_angle(UP, 1.0)).scaled(3.0))?;
    let child =
        engine.world_mut().spawn_child(parent, on_tick(|me, dt| me.move_at(RIGHT * 2.0, dt)))?.id();
    engine.advance(60)?;
    assert_near(place(&engine, child), RIGHT * 2.0, 1e-4);
    Ok(())
}
