use super::crowds::blocked_passage;
use super::links::{ABOVE, BELOW, answer_calls, banks, lift};
use super::*;

fn have_all_arrived(engine: &Engine) -> bool {
    engine.world().query_ref::<&NavAgent>().into_iter().all(|it| it.status() == NavStatus::Arrived)
}

#[test]
fn a_crowd_at_doors_survives_a_save_a_rewind_and_a_replay() -> Result {
    let people = |world: &mut World| {
        let first = world.spawn(walker(at(-2.0, 3.0), at(-3.0, -5.0)))?.id();
        world.spawn(walker(at(-5.0, -3.0), at(-5.0, 4.0)))?;
        world.spawn((person(at(2.0, 3.0)), NavAgent::new(SPEED).following(first, 1.5))).map(drop)
    };
    let game = || lived_in(HINGED, LOCKED, &[], people).clock(Clock::constant(1.0 / 30.0));
    let engine = assert_survives(game, 270, |_, _| {})?;
    assert!(is_open(&engine, "west") && have_all_arrived(&engine));
    Ok(())
}

#[test]
fn a_ride_and_a_jump_survive_a_save_a_rewind_and_a_replay() -> Result {
    let course = |world: &mut World| {
        banks(world, 3.0)?;
        world.spawn(lift())?;
        world.spawn(NavLink::jump(vec3(3.0, 3.0, -1.5), at(3.0, 2.0)))?;
        world.spawn(walker(BELOW, ABOVE))?;
        world.spawn(walker(ABOVE + RIGHT, BELOW + RIGHT)).map(drop)
    };
    let game = || level(course).setup(answer_calls).clock(Clock::constant(1.0 / 30.0));
    assert!(have_all_arrived(&assert_survives(game, 270, |_, _| {})?));
    Ok(())
}

#[test]
fn a_detour_survives_a_save_a_rewind_and_a_replay() -> Result {
    let game = || level(blocked_passage).clock(Clock::constant(0.1));
    assert!(have_all_arrived(&assert_survives(game, 150, |_, _| {})?));
    Ok(())
}

#[test]
fn the_map_goes_back_with_a_rewind_and_starts_anew_with_a_level() -> Result {
    let walled = |world: &mut World| {
        world.spawn(floor())?;
        world.spawn((wall(-8.0, 8.0), "wall"))?;
        world.spawn((person(at(0.0, 3.0)), NavAgent::default(), "guard")).map(drop)
    };
    let mut engine = level(walled).headless()?;
    let has_way = |engine: &Engine| {
        engine.world().find_path(the(engine, "guard"), at(0.0, -3.0)).map(|it| it.is_some())
    };
    let changes: [fn(&mut World) -> Result; 3] = [
        |world| world.destroy(world.tagged("wall")[0]),
        |world| world.insert(world.tagged("wall")[0], NavIgnore),
        |world| world.spawn(NavLink::jump(at(0.0, 1.0), at(0.0, -1.0))).map(drop),
    ];
    engine.advance(1)?;
    let checkpoint = engine.kernel().checkpoint()?;
    for change in changes {
        assert!(!has_way(&engine)?);
        change(engine.world_mut())?;
        engine.advance(1)?;
        assert!(has_way(&engine)?);
        engine.kernel_mut().rewind(&checkpoint)?;
    }
    changes[0](engine.world_mut())?;
    assert!(has_way(&engine)?);
    engine.world_mut().open_level("main")?;
    engine.advance(1)?;
    assert!(!has_way(&engine)?);
    Ok(())
}
