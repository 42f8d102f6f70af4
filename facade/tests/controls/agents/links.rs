use super::*;

pub const BELOW: Vec3 = vec3(0.0, 0.0, 5.0);
pub const ABOVE: Vec3 = vec3(0.0, 3.0, -5.0);

/// Floors at heights of 0 and `height`, with a gap from z = -1 to 1.
pub fn banks(world: &mut World, height: f32) -> Result {
    world.spawn(block([8.0, 1.0, 7.0], [0.0, -0.5, 4.5]))?;
    world.spawn(block([8.0, 6.0, 7.0], [0.0, height - 3.0, -4.5])).map(drop)
}

/// A lift in that gap, which starts at the top.
pub fn lift() -> impl Bundle {
    let link = NavLink::lift(at(0.0, 1.5), vec3(0.0, 3.0, -1.5));
    (block([2.0, 0.2, 1.9], [0.0, 2.9, 0.0]), link, "lift")
}

pub fn answer_calls(world: &mut World) -> Result {
    world.on_tag("lift", |me, call: &NavLiftCalled| {
        me.insert(MoveTo::new(UP * (call.to.y - 0.1), 2.0))
    });
    Ok(())
}

#[test]
fn it_jumps_across_up_and_down_but_not_against_a_one_way_link() -> Result {
    for rate in RATES {
        for height in [0.0, 1.5, -2.0] {
            let mut engine = level(move |world| banks(world, height)).headless()?;
            engine.set_clock(Clock::constant(1.0 / rate))?;
            let link = NavLink::jump(at(2.0, 1.5), vec3(2.0, height, -1.5));
            let (link, far) = (spawn(&mut engine, link)?, vec3(0.0, height, -5.0));
            let (who, walk) = send(&mut engine, BELOW, far)?;
            walk.assert_arrived(far);
            assert!(walk.track.iter().any(|it| it.z.abs() < 1.5 && it.y > height.max(0.0) + 0.4));

            walk_to(&mut engine, who, BELOW)?.assert_failed(NavFailure::NoPath);
            engine.world_mut().get_mut::<NavLink>(link)?.both_ways = true;
            walk_to(&mut engine, who, BELOW)?.assert_arrived(BELOW);
        }
    }
    Ok(())
}

#[test]
fn it_walks_round_when_a_link_is_dear_or_shut_or_it_takes_none() -> Result {
    let changes: [fn(&mut World, Entity, Entity) -> Result; 4] = [
        |_, _, _| Ok(()),
        |world, link, _| world.get_mut::<NavLink>(link).map(|it| it.cost = 50.0),
        |world, link, _| world.set_component_enabled::<NavLink>(link, false),
        |world, _, who| world.get_mut::<NavAgent>(who).map(|it| it.takes_links = false),
    ];
    for (nth, change) in changes.into_iter().enumerate() {
        let mut engine = yard()?;
        spawn(&mut engine, block([13.0, 0.5, 0.1], [-1.5, 0.25, 0.0]))?;
        let link = spawn(&mut engine, NavLink::jump(at(0.0, 1.5), at(0.0, -1.5)))?;
        let who = spawn(&mut engine, walker(at(0.0, 3.0), at(0.0, -3.0)))?;
        change(engine.world_mut(), link, who)?;
        let walk = walk(&mut engine, who)?;
        walk.assert_arrived(at(0.0, -3.0));
        assert_eq!(walk.track.iter().any(|it| it.x > 5.0), nth > 0);
    }
    Ok(())
}

#[test]
fn it_calls_a_lift_waits_for_it_and_rides_up_and_down() -> Result {
    let mut engine = level(|world| banks(world, 3.0)).setup(answer_calls).headless()?;
    spawn(&mut engine, lift())?;
    let (who, up) = send(&mut engine, BELOW, ABOVE)?;
    up.assert_arrived(ABOVE);
    let baked = engine.navigation_tiles_baked();
    let down = walk_to(&mut engine, who, BELOW)?;
    down.assert_arrived(BELOW);
    let mut between_floors =
        up.track.iter().chain(&down.track).filter(|it| (0.4..2.6).contains(&it.y));
    assert!(between_floors.all(|it| it.z.abs() < 0.3) && up.track.len() < 600);
    assert_eq!(engine.navigation_tiles_baked(), baked);
    Ok(())
}

#[test]
fn it_takes_a_lift_that_runs_by_itself_and_finishes_the_ride_when_it_is_stopped() -> Result {
    let mut engine = level(|world| banks(world, 3.0)).headless()?;
    let shuttle = Tween::position(DOWN * 0.1, 3.0).easing(Easing::InOutCubic).yoyo().forever();
    spawn(&mut engine, (lift(), shuttle))?;
    let who = spawn(&mut engine, walker(BELOW, ABOVE))?;
    engine.advance(270)?;
    assert_near(feet_of(&engine, who).y, 1.5, 0.2);
    agent(&mut engine, who).stop();
    engine.advance(240)?;
    assert!(
        (feet_of(&engine, who) - vec3(0.0, 3.0, -1.5)).norm() < 0.6,
        "{:?}",
        feet_of(&engine, who)
    );
    Ok(())
}

#[test]
fn it_gives_up_on_a_lift_that_never_comes() -> Result {
    let mut engine = level(|world| banks(world, 3.0)).clock(Clock::constant(0.1)).headless()?;
    spawn(&mut engine, lift())?;
    let (_, walk) = send(&mut engine, BELOW, ABOVE)?;
    walk.assert_failed(NavFailure::Stuck);
    assert!(walk.end().z > 1.0 && (600..630).contains(&walk.track.len()));
    Ok(())
}

#[test]
fn a_link_that_ends_in_the_air_or_has_a_bad_number_is_warned_of() -> Result {
    let mut engine = level(|world| banks(world, 0.0)).headless()?;
    let link = spawn(&mut engine, (NavLink::jump(at(0.0, 1.5), vec3(0.0, 5.0, -2.0)), "leap"))?;
    let (who, walk) = send(&mut engine, BELOW, at(0.0, -5.0))?;
    walk.assert_failed(NavFailure::NoPath);
    engine.world_mut().get_mut::<NavLink>(link)?.cost = f32::NAN;
    walk_to(&mut engine, who, at(0.0, -5.0))?.assert_failed(NavFailure::NoPath);
    for words in ["leads nowhere", "cost is NaN"] {
        assert!(engine.warnings().iter().any(|it| it.contains("leap") && it.contains(words)));
    }
    Ok(())
}
