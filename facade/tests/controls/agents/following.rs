use super::*;

fn pair(engine: &mut Engine, leader: Vec3, follower: Vec3) -> Result<(Entity, Entity)> {
    let leader = spawn(engine, (person(leader), NavAgent::new(2.0)))?;
    Ok((leader, spawn(engine, (person(follower), NavAgent::new(SPEED).following(leader, 1.5)))?))
}

fn gap(engine: &Engine, one: Entity, other: Entity) -> f32 {
    (feet_of(engine, one) - feet_of(engine, other)).norm()
}

#[test]
fn it_keeps_up_around_a_wall_and_fails_when_its_target_is_gone() -> Result {
    let mut engine = yard()?;
    spawn(&mut engine, wall(-8.0, 4.0))?;
    let (leader, dog) = pair(&mut engine, at(0.0, 3.0), at(-6.0, 3.0))?;
    engine.advance(200)?;
    assert_near(gap(&engine, leader, dog), 1.5, 0.06);
    assert_eq!(events::<NavArrived>(&mut engine).len(), 1);

    agent(&mut engine, leader).go_to(at(-5.0, -3.0));
    for _ in 0..540 {
        engine.advance(1)?;
        assert!(gap(&engine, leader, dog) < 2.7);
    }
    assert!(status(&engine, dog) == NavStatus::Arrived && feet_of(&engine, dog).z < -1.0);

    engine.world_mut().teleport(dog, vec3(5.0, 0.91, -5.0))?;
    engine.advance(240)?;
    assert_near(gap(&engine, leader, dog), 1.5, 0.06);
    engine.world_mut().destroy(leader)?;
    walk(&mut engine, dog)?.assert_failed(NavFailure::TargetGone);
    Ok(())
}

#[test]
fn it_has_not_caught_up_through_a_wall_says_so_once_and_goes_on_when_there_is_a_way() -> Result {
    let mut engine = yard()?;
    let wall = spawn(&mut engine, wall(-8.0, 8.0))?;
    let (leader, dog) = pair(&mut engine, at(0.0, -0.5), at(4.0, 4.0))?;
    engine.advance(240)?;
    assert_eq!(status(&engine, dog), NavStatus::Failed(NavFailure::NoPath));
    assert!(gap(&engine, leader, dog) < 1.5 && events::<NavFailed>(&mut engine).len() == 1);

    engine.world_mut().destroy(wall)?;
    engine.advance(70)?;
    assert_eq!(events::<NavArrived>(&mut engine).len(), 1);
    Ok(())
}

#[test]
fn it_waits_at_a_locked_door_until_that_is_unlocked() -> Result {
    let mut engine = house(LOCKED, LOCKED, &[]).headless()?;
    let (leader, guard) = pair(&mut engine, at(4.0, -4.0), at(0.0, 5.0))?;
    engine.advance(200)?;
    assert_eq!(status(&engine, guard), NavStatus::Failed(NavFailure::Locked));
    engine.world_mut().interactables_mut().set_locked("east:leaf", false)?;
    engine.advance(300)?;
    assert_near(gap(&engine, leader, guard), 1.5, 0.06);
    Ok(())
}
