use playhouse::controls::*;

use super::*;

#[test]
fn it_rounds_a_wall_by_a_short_way_faces_that_way_and_says_once_that_it_is_there() -> Result {
    for rate in [10.0, 60.0, 144.0] {
        let mut engine = yard()?;
        engine.set_clock(Clock::constant(1.0 / rate))?;
        spawn(&mut engine, wall(-8.0, 4.0))?;
        let (who, walk) = send(&mut engine, at(0.0, 3.0), at(0.0, -3.0))?;
        walk.assert_arrived(at(0.0, -3.0));
        assert_near(walk.length(), 10.9, 0.4);
        assert_near(walk.track.len() as f32 / rate as f32, walk.length() / SPEED, 0.5);
        let facing = engine.world().transform(who)?.forward();
        assert!(facing.dot(&at(-0.83, -0.55)) > 0.99, "{facing:?}");

        engine.advance(20)?;
        assert_eq!(feet_of(&engine, who), walk.end());
        assert_eq!(events::<NavArrived>(&mut engine).len(), 1);
        assert!(events::<NavFailed>(&mut engine).is_empty() && engine.warnings().is_empty());
    }
    Ok(())
}

#[test]
fn it_takes_stairs_and_a_ramp_to_the_gallery_over_its_head_and_comes_back() -> Result {
    let stairs = |world: &mut World| {
        (0..12_u8).map(f32::from).try_for_each(|nth| {
            let top = 0.2 * (nth + 1.0);
            world.spawn(block([1.5, top, 0.3], [5.0, top / 2.0, 1.45 - 0.3 * nth])).map(drop)
        })
    };
    let ramp = |world: &mut World| {
        let (slab, place) = block([1.5, 0.02, 5.55], [5.0, 1.19, 0.5]);
        world.spawn((slab, place.with_rotation(axis_angle(RIGHT, 0.4475)))).map(drop)
    };
    let ways: [fn(&mut World) -> Result; 2] = [stairs, ramp];
    for way_up in ways {
        let mut engine = yard()?;
        spawn(&mut engine, block([16.0, 0.2, 6.0], [0.0, 2.3, -5.0]))?;
        let (below, above) = (at(0.0, -5.0), vec3(0.0, 2.4, -5.0));
        let (who, walk) = send(&mut engine, below, above)?;
        walk.assert_failed(NavFailure::NoPath);
        way_up(engine.world_mut())?;
        walk_to(&mut engine, who, above)?.assert_arrived(above);
        walk_to(&mut engine, who, below)?.assert_arrived(below);
    }
    Ok(())
}

#[test]
fn each_size_of_agent_takes_the_gap_that_it_fits() -> Result {
    let mut engine = yard()?;
    spawn(&mut engine, wall(-8.0, -0.25))?;
    spawn(&mut engine, wall(0.25, 5.0))?;
    let cat = (Character::capsule(0.15, 0.1).step_height(0.1), pos(0.0, 0.21, 2.0));
    let cat = spawn(&mut engine, (cat, NavAgent::new(SPEED)))?;
    let through = walk_to(&mut engine, cat, at(0.0, -2.0))?;
    through.assert_arrived(at(0.0, -2.0));
    let (_, around) = send(&mut engine, at(0.0, 2.0), at(0.0, -4.0))?;
    around.assert_arrived(at(0.0, -4.0));
    assert!(through.length() < 4.1 && around.length() > 12.0);
    Ok(())
}

#[test]
fn it_minds_a_wall_that_is_built_on_its_way_and_only_that_part_of_the_map_is_baked_again() -> Result
{
    let mut engine = yard()?;
    let who = spawn(&mut engine, walker(at(0.0, 7.0), at(0.0, -3.0)))?;
    spawn(
        &mut engine,
        (block([1.0; 3], [-6.0, 0.5, 6.0]), MoveTo::new(at(6.0, 6.0), 0.1), NavIgnore),
    )?;
    engine.world().bake_navigation(who)?;
    engine.advance(1)?;
    let baked = engine.navigation_tiles_baked();
    engine.advance(30)?;
    assert_eq!(engine.navigation_tiles_baked(), baked);

    let wall = spawn(&mut engine, wall(-2.0, 2.0))?;
    let around = walk(&mut engine, who)?;
    around.assert_arrived(at(0.0, -3.0));
    assert!(around.track.iter().any(|it| it.x.abs() > 2.2));
    assert!((1..=6).contains(&(engine.navigation_tiles_baked() - baked)));

    engine.world_mut().destroy(wall)?;
    assert!(walk_to(&mut engine, who, at(0.0, 3.0))?.length() < 6.1);
    Ok(())
}

#[test]
fn among_random_walls_it_arrives_just_where_a_path_is_promised() -> Result {
    let mut reached = 0;
    for seed in 0..6 {
        let (mut engine, mut rng) = (yard()?, Rng::new(seed));
        for _ in 0..22 {
            let size = [rng.range(1.0..6.0), 3.0, rng.range(0.1..0.5)];
            let (wall, place) = block(size, [rng.range(-8.0..8.0), 1.5, rng.range(-8.0..8.0)]);
            spawn(&mut engine, (wall, place.with_rotation(axis_angle(UP, rng.range(0.0..3.0)))))?;
        }
        let who = spawn(&mut engine, (person(ORIGIN), NavAgent::new(5.0)))?;
        let mut place = |engine: &Engine| -> Result<Vec3> {
            let point = at(rng.range(-7.0..7.0), rng.range(-7.0..7.0));
            engine.world().nearest_walkable(who, point, 2.0)?.context("a place to stand")
        };
        let start = place(&engine)?;
        engine.world_mut().teleport(who, start + UP * 0.91)?;
        for _ in 0..5 {
            let goal = place(&engine)?;
            let path = engine.world().find_path(who, goal)?;
            let walk = walk_to(&mut engine, who, goal)?;
            let Some(path) = path else {
                walk.assert_failed(NavFailure::NoPath);
                continue;
            };
            walk.assert_arrived(goal);
            assert!(length(&walk.track) <= length(&path) + 0.3, "seed {seed}");
            reached += 1;
        }
    }
    assert!(reached > 15, "{reached}");
    Ok(())
}

#[test]
fn it_says_why_it_cannot_get_there() -> Result {
    let mut engine = yard()?;
    spawn(&mut engine, wall(-8.0, -0.5))?;
    spawn(&mut engine, wall(0.5, 8.0))?;
    let (who, walk) = send(&mut engine, at(0.0, 3.0), at(30.0, 0.0))?;
    walk.assert_failed(NavFailure::OffMesh);

    let bystander = spawn(&mut engine, person(ORIGIN))?;
    walk_to(&mut engine, who, at(0.0, -3.0))?.assert_failed(NavFailure::Stuck);
    engine.world_mut().destroy(bystander)?;
    spawn(&mut engine, wall(-0.5, 0.5))?;
    walk_to(&mut engine, who, at(0.0, -3.0))?.assert_failed(NavFailure::NoPath);

    let reasons: Vec<_> = events::<NavFailed>(&mut engine).iter().map(|it| it.reason).collect();
    assert_eq!(reasons, [NavFailure::OffMesh, NavFailure::Stuck, NavFailure::NoPath]);
    assert!(format!("{:?}", engine.world().inspect(who)?).contains("failed: no way leads there"));
    Ok(())
}

#[test]
fn sent_to_a_table_it_stops_beside_it_and_dropped_from_above_it_lands_first() -> Result {
    let mut engine = yard()?;
    spawn(&mut engine, block([2.0, 0.8, 2.0], [0.0, 0.4, 0.0]))?;
    let (_, walk) = send(&mut engine, vec3(0.0, 6.0, 5.0), ORIGIN)?;
    assert_eq!(walk.status, NavStatus::Arrived);
    assert_near(walk.end().norm(), 1.4, 0.15);
    Ok(())
}

#[test]
fn a_handler_can_give_the_next_order() -> Result {
    let mut engine = yard()?;
    engine.world_mut().on_tag("guard", |me, arrived: &NavArrived| {
        me.get_mut::<NavAgent>().map(|it| it.go_to(-arrived.position))
    });
    spawn(&mut engine, (walker(ORIGIN, at(1.5, 0.0)), "guard"))?;
    engine.advance(180)?;
    let ends = events::<NavArrived>(&mut engine);
    assert_eq!(ends.iter().map(|it| it.position.x.signum()).collect::<Vec<_>>(), [1.0, -1.0, 1.0]);
    Ok(())
}

#[test]
fn a_new_point_in_every_frame_neither_slows_it_nor_hides_that_it_is_stuck() -> Result {
    let mut engine = yard()?;
    spawn(&mut engine, wall(-8.0, -0.5))?;
    spawn(&mut engine, wall(0.5, 8.0))?;
    spawn(&mut engine, person(ORIGIN))?;
    let who = spawn(&mut engine, (person(at(0.0, 7.0)), NavAgent::new(0.4)))?;
    for frame in 0..1800_u16 {
        agent(&mut engine, who).go_to(at(0.0, -3.0 - f32::from(frame) / 1000.0));
        engine.advance(1)?;
        if frame == 599 {
            assert_near(feet_of(&engine, who).z, 3.0, 0.02);
            assert!(events::<NavFailed>(&mut engine).is_empty());
        }
    }
    assert_eq!(
        events::<NavFailed>(&mut engine).first().map(|it| it.reason),
        Some(NavFailure::Stuck)
    );
    Ok(())
}

#[test]
fn it_stands_still_when_it_is_stopped_disabled_removed_or_paused() -> Result {
    let ways: [fn(&mut World, Entity) -> Result; 5] = [
        |world, who| world.get_mut::<NavAgent>(who).map(NavAgent::stop),
        |world, who| world.set_component_enabled::<NavAgent>(who, false),
        |world, who| world.remove::<NavAgent>(who).map(drop),
        |world, who| world.set_paused(who, true),
        |world, _| {
            world.set_game_paused(true);
            Ok(())
        },
    ];
    for interrupt in ways {
        let mut engine = yard()?;
        let who = spawn(&mut engine, walker(ORIGIN, at(7.0, 0.0)))?;
        engine.advance(20)?;
        interrupt(engine.world_mut(), who)?;
        engine.advance(200)?;
        assert_near(feet_of(&engine, who).x, 1.0, 0.06);
        assert!(events::<NavArrived>(&mut engine).is_empty());
        assert!(events::<NavFailed>(&mut engine).is_empty());
    }
    Ok(())
}

#[test]
fn an_order_takes_a_hero_from_the_player_until_it_is_carried_out() -> Result {
    let mut engine = yard()?;
    let who = spawn(&mut engine, (walker(ORIGIN, at(3.0, 0.0)), ThirdPerson::default()))?;
    engine.press(Key::W);
    engine.advance(30)?;
    assert_eq!(hero(&mut engine).gait(), Gait::Walking);
    walk(&mut engine, who)?.assert_arrived(at(3.0, 0.0));
    engine.advance(30)?;
    assert!((feet_of(&engine, who) - at(3.0, 0.0)).norm() > 1.0);
    Ok(())
}

#[test]
fn mistakes_are_named_once_and_the_other_agents_walk_on() -> Result {
    let mut engine = yard()?;
    assert_refused(spawn(&mut engine, NavAgent::default()), &["Character"]);
    assert_refused(spawn(&mut engine, (person(ORIGIN), NavAgent::new(-1.0))), &["speed is -1"]);
    assert_refused(
        spawn(&mut engine, (person(ORIGIN), NavAgent::default().detail(0))),
        &["1 to 16"],
    );
    assert_refused(spawn(&mut engine, NavLink::jump(ORIGIN, UP * f32::NAN)), &["NaN"]);

    let lost = spawn(&mut engine, (walker(ORIGIN, ORIGIN), "lost"))?;
    let other = spawn(&mut engine, walker(at(3.0, 0.0), at(5.0, 0.0)))?;
    agent(&mut engine, lost).go_to(UP * f32::NAN);
    assert_refused(engine.advance(1), &["lost", "NaN", "100 km"]);
    walk(&mut engine, other)?.assert_arrived(at(5.0, 0.0));

    assert_eq!(engine.world().find_path(other, UP * f32::INFINITY)?, None);
    engine.world_mut().destroy(other)?;
    assert!(engine.world().find_path(other, ORIGIN).is_err());
    Ok(())
}

#[test]
fn the_overlay_draws_the_mesh_and_the_route_and_changes_no_state() -> Result {
    let start = || -> Result<Engine> {
        let mut engine = house(HINGED, HINGED, &[]).size(640, 360).headless()?;
        spawn(&mut engine, (Camera::default(), pos(0.0, 18.0, 0.1).looking_at(ORIGIN)))?;
        spawn(&mut engine, walker(at(0.0, 7.0), at(4.0, -5.0)))?;
        engine.show_inspector(true);
        engine.tap(Key::F7);
        engine.advance(2)?;
        Ok(engine)
    };
    let (mut drawn, mut unseen) = (start()?, start()?);
    let pixels = drawn.screenshot()?.pixels().to_vec();
    let count = |is: fn(&[u8]) -> bool| {
        let middle = pixels.chunks(4).enumerate().filter(|(nth, _)| nth % 640 > 300);
        middle.filter(|(_, pixel)| is(pixel)).count()
    };
    let blue = count(|it| it[2] > 100 && it[0] < it[2] / 2);
    let yellow = count(|it| it[1] > 100 && it[0] == it[1] && it[2] < it[1] / 2);
    assert!(blue > 500 && yellow > 50, "{blue} and {yellow}");
    drawn.advance(200)?;
    unseen.advance(200)?;
    assert_eq!(drawn.state_hash()?, unseen.state_hash()?);
    Ok(())
}
