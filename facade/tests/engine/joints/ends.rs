//! What becomes of a joint as its ends change.

use super::*;

/// A hook at the origin, and a ball that is welded a metre below it and has gone to sleep.
fn hooked() -> Result<(Engine, Entity, Entity)> {
    let mut engine = empty()?;
    let hook = engine.world_mut().spawn((Collider::sphere(0.1), pos(0.0, 0.0, 0.0)))?.id();
    let weight = engine.world_mut().spawn((ball(0.0, -1.0), Joint::fixed().to(hook)))?.id();
    engine.advance(90)?;
    assert!(engine.world().get::<Body>(weight)?.is_asleep());
    Ok((engine, hook, weight))
}

#[test]
fn a_sleeping_body_follows_a_collider_that_starts_to_move() -> Result {
    let (mut engine, hook, weight) = hooked()?;
    engine.world_mut().insert(hook, MoveTo::new(RIGHT * 3.0, 4.0))?;
    engine.advance(70)?;
    assert_at(&engine, weight, 3.0, -1.0);
    engine.world_mut().teleport(hook, UP * 30.0)?;
    engine.advance(20)?;
    assert_at(&engine, weight, 0.0, 29.0);
    Ok(())
}

#[test]
fn destroying_the_other_end_breaks_the_joint() -> Result {
    let (mut engine, hook, weight) = hooked()?;
    engine.world_mut().destroy(hook)?;
    engine.advance(30)?;
    let [(_, broke)] = breaks(&mut engine)[..] else { panic!("one break") };
    assert_eq!((broke.cause, broke.other), (BreakCause::EndDestroyed, Some(hook)));
    assert!(engine.world().transform(weight)?.position.y < -3.0);
    Ok(())
}

#[test]
fn a_joint_lets_go_while_it_or_an_end_is_out_of_play_and_then_holds_as_before() -> Result {
    type Switch = fn(&mut World, [Entity; 2], bool) -> Result;
    let switches: [Switch; 3] = [
        |world, [hook, _], on| world.set_enabled(hook, on),
        |world, [_, weight], on| world.set_component_enabled::<Joint>(weight, on),
        |world, [hook, _], on| {
            world.transform_mut(hook).map(|it| it.scale = Vec3::repeat(f32::from(on)))
        },
    ];
    for switch in switches {
        let (mut engine, hook, weight) = hooked()?;
        switch(engine.world_mut(), [hook, weight], false)?;
        engine.advance(15)?;
        assert!(engine.world().transform(weight)?.position.y < -1.4);
        switch(engine.world_mut(), [hook, weight], true)?;
        engine.advance(30)?;
        assert_at(&engine, weight, 0.0, -1.0);
        assert!(breaks(&mut engine).is_empty());
    }
    Ok(())
}

#[test]
fn a_paused_body_holds_what_hangs_from_it() -> Result {
    let mut engine = empty()?;
    let world = engine.world_mut();
    let upper = world.spawn(ball(0.0, 0.0))?.id();
    let lower = world.spawn((ball(0.0, -1.0), Joint::rope(2.0).to(upper)))?.id();
    world.set_paused(upper, true)?;
    engine.advance(60)?;
    assert_at(&engine, lower, 0.0, -2.0);
    engine.world_mut().set_paused(upper, false)?;
    engine.advance(30)?;
    assert!(engine.world().transform(lower)?.position.y < -4.0);
    Ok(())
}

#[test]
fn an_end_may_be_a_bare_part_of_a_scaled_object() -> Result {
    let mut engine = empty()?;
    let world = engine.world_mut();
    let crane = world.spawn((Collider::sphere(0.1), pos(0.0, 0.0, 0.0)))?.id();
    let tip = world.spawn_child(crane, pos(1.0, 1.0, 0.0))?.id();
    let weight = (ball(1.0, 0.0), Joint::rope(1.0).to(tip));
    let weight = world.spawn(weight)?.id();
    world.get_mut::<Body>(weight)?.damping = 6.0;
    engine.advance(30)?;
    assert_at(&engine, weight, 1.0, 0.0);
    engine.world_mut().transform_mut(crane)?.scale = vec3(1.0, 3.0, 1.0);
    engine.advance(90)?;
    assert_at(&engine, weight, 1.0, 2.0);
    Ok(())
}

#[test]
fn a_character_drags_a_body_on_a_rope() -> Result {
    let mut engine = empty()?;
    let world = engine.world_mut();
    world.spawn((Collider::cuboid(40.0, 1.0, 40.0).solid(), pos(0.0, -0.5, 0.0)))?;
    let walker = world.spawn((Character::new(), pos(0.0, 0.91, 0.0)))?.id();
    let sledge = (Collider::cuboid(0.5, 0.5, 0.5), Body::dynamic(), pos(-1.0, 0.25, 0.0));
    let sledge = world.spawn((sledge, Joint::rope(2.0).to(walker)))?.id();
    world.get_mut::<Character>(walker)?.walk(RIGHT * 3.0);
    engine.advance(120)?;
    let behind = 6.0 - engine.world().transform(sledge)?.position.x;
    assert!((1.5..2.1).contains(&behind), "{behind}");
    Ok(())
}
