use playhouse::prelude::*;

use crate::probe::*;

fn two_levels() -> EngineBuilder {
    game(|world| {
        world.spawn(witness("first"))?;
        world.spawn(witness("second"))?;
        world.every(0.0, "drip")?;
        world.on(|world, _: &Timer| note(world, "drip"));
        world.environment_mut().background = Color::RED;
        world.view_mut().transform = pos(1.0, 2.0, 3.0);
        Ok(())
    })
    .level("cave", |world| world.spawn(witness("bat")).map(drop))
    .background(Color::BLUE)
    .setup(|world| {
        world.on(|world, event: &LevelEvent| note(world, format!("{event:?}")));
        Ok(())
    })
    .clock(Clock::constant(0.001))
}

#[test]
fn a_change_waits_for_the_end_of_the_frame_and_the_last_request_wins() -> Result {
    let mut engine = two_levels().headless()?;
    assert_eq!(notes(&mut engine)[0], r#"Opening { from: None, to: "main" }"#);
    engine.world_mut().open_level("main")?;
    engine.world_mut().open_level("cave")?;
    assert_eq!(engine.world().level(), "main");
    engine.advance(1)?;
    let expected = [
        "first ticks 0.001",
        "second ticks 0.001",
        "drip",
        r#"Opening { from: Some("main"), to: "cave" }"#,
        "second ends LevelClosed",
        "first ends LevelClosed",
        r#"Closed("main")"#,
        "bat begins",
        r#"Opened("cave")"#,
    ];
    assert_eq!(notes(&mut engine), expected);
    Ok(())
}

#[test]
fn a_level_leaves_nothing_behind_but_the_frame_count() -> Result {
    let mut engine = two_levels().headless()?;
    let old = engine.world().entities().into_iter().next().context("an object")?;
    engine.world_mut().set_game_paused(true);
    engine.world_mut().open_level("cave")?;
    engine.advance(1)?;
    let world = engine.world();
    assert!(!world.is_alive(old) && !world.is_game_paused());
    assert_eq!(
        (world.level(), world.len(), world.time().frame(), world.time().elapsed()),
        ("cave", 1, 1, 0.0)
    );
    assert_eq!(
        (world.environment().background, world.view().transform),
        (Color::BLUE, pos(0.0, 0.0, 10.0))
    );

    notes(&mut engine);
    engine.world_mut().after(0.0, "unheard")?;
    engine.advance(1)?;
    assert_eq!(notes(&mut engine), ["bat ticks 0.001"]);
    Ok(())
}

#[test]
fn a_system_that_a_level_adds_is_not_doubled_by_reopening_it() -> Result {
    let mut engine =
        game(|world| world.add_system(Stage::UPDATE, |world: &mut World| note(world, "runs")))
            .headless()?;
    engine.world_mut().open_level("main")?;
    engine.advance(2)?;
    assert_eq!(notes(&mut engine), ["runs", "runs"]);
    Ok(())
}

#[test]
fn an_unknown_level_is_refused_before_anything_closes() -> Result {
    let mut engine = two_levels().start_level("cave").headless()?;
    assert_refused(engine.world_mut().open_level("attic"), &["\"attic\"", "main, cave"]);
    engine.advance(1)?;
    assert_eq!((engine.world().level(), engine.world().len()), ("cave", 1));
    Ok(())
}

#[test]
fn a_level_that_fails_to_open_is_reported_and_another_can_follow() -> Result {
    let mut engine = two_levels().level("pit", |_| Err("no floor".into())).headless()?;
    engine.world_mut().open_level("pit")?;
    assert_refused(engine.advance(1), &["\"pit\"", "no floor"]);
    engine.world_mut().open_level("cave")?;
    engine.advance(1)?;
    assert_eq!(engine.world().level(), "cave");
    Ok(())
}
