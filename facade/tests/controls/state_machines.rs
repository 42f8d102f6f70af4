use playhouse::{gameplay::*, prelude::*};

use crate::probe::*;

fn watched(machine: StateMachine) -> EngineBuilder {
    game(move |world| world.spawn((machine.clone(), "guard")).map(drop)).setup(|world| {
        world.on(|world, it: &StateEntered| note(world, format!("+{}", it.state())));
        world.on(|world, it: &StateExited| note(world, format!("-{}", it.state())));
        log::<StateUpdate>(world)
    })
}

fn enter(engine: &mut Engine, state: &str) -> Result {
    let guard = the(engine, "guard");
    engine.world_mut().actor(guard)?.enter_state(state)
}

fn machine(engine: &Engine) -> &StateMachine {
    engine.world().single::<StateMachine>().expect("a machine").1
}

#[test]
fn the_first_state_is_entered_on_the_first_frame_and_each_change_is_told_in_order() -> Result {
    let mut engine = watched(StateMachine::new("idle")).headless()?;
    assert!(events::<String>(&mut engine).is_empty());
    engine.advance(3)?;
    enter(&mut engine, "chase")?;
    assert!(machine(&engine).is("chase"));
    engine.advance(30)?;
    assert_near(machine(&engine).seconds_in_state(), 0.5, 1e-4);
    enter(&mut engine, "chase")?;
    assert_eq!(machine(&engine).seconds_in_state(), 0.0);
    assert_eq!(events::<String>(&mut engine), ["+idle", "-idle", "+chase", "-chase", "+chase"]);
    let updates = events::<StateUpdate>(&mut engine);
    assert_eq!((updates.len(), updates.iter().filter(|it| it.is("idle")).count()), (33, 3));
    Ok(())
}

#[test]
fn a_change_made_by_a_handler_is_told_after_the_one_that_it_handles() -> Result {
    let mut engine = watched(StateMachine::new("idle")).headless()?;
    engine.world_mut().on_tag(
        "guard",
        |me, it: &StateExited| {
            if it.is("idle") { me.enter_state("flee") } else { Ok(()) }
        },
    );
    engine.advance(1)?;
    enter(&mut engine, "chase")?;
    assert_eq!(events::<String>(&mut engine), ["+idle", "-idle", "+chase", "-chase", "+flee"]);
    Ok(())
}

#[test]
fn states_that_enter_each_other_for_ever_are_stopped_and_named() -> Result {
    let mut engine = watched(StateMachine::new("ping")).headless()?;
    engine.world_mut().on_tag("guard", |me, it: &StateEntered| {
        me.enter_state(if it.is("ping") { "pong" } else { "ping" })
    });
    assert_refused(engine.advance(1), &["guard", "256 times", "\"ping\"", "\"pong\""]);
    engine.advance(1)
}

#[test]
fn an_unlisted_state_or_a_forbidden_change_is_refused_and_changes_nothing() -> Result {
    let rules = StateMachine::new("shut").states(["shut", "open", "gone"]).allow("shut", ["open"]);
    let mut engine = watched(rules.clone()).headless()?;
    engine.advance(1)?;
    let before = engine.state_hash()?;
    assert_refused(enter(&mut engine, "opne"), &["guard", "no state \"opne\"", "\"open\""]);
    assert_refused(enter(&mut engine, "gone"), &["allows only [\"open\"]"]);
    assert_eq!(engine.state_hash()?, before);
    assert!(machine(&engine).can_enter("open") && !machine(&engine).can_enter("gone"));

    let guard = the(&engine, "guard");
    assert!(!engine.world_mut().actor(guard)?.in_state("shot"));
    assert!(engine.warnings().concat().contains("never in the state \"shot\""));
    assert_refused(engine.world_mut().spawn(())?.enter_state("open"), &["no StateMachine"]);
    assert_refused(spawn(&mut engine, rules.clone().after("shut", 1.0, "gone")), &["allows only"]);
    assert_refused(spawn(&mut engine, rules.after("open", f32::NAN, "gone")), &["NaN"]);
    assert_refused(spawn(&mut engine, StateMachine::new("a").states(["b"])), &["no state \"a\""]);
    Ok(())
}

fn lights() -> StateMachine {
    StateMachine::new("red").after("red", 0.26, "green").after("green", 0.11, "red")
}

#[test]
fn timeouts_cycle_without_drift_at_any_frame_rate_and_stand_still_in_a_pause() -> Result {
    for rate in RATES {
        let mut engine = watched(lights()).clock(Clock::constant(1.0 / rate)).headless()?;
        engine.advance(1)?;
        run_for(&mut engine, 4.0)?;
        engine.world_mut().set_game_paused(true);
        engine.advance(20)?;
        assert!(machine(&engine).is("green"));
        assert_near(machine(&engine).seconds_in_state(), 4.0 - 3.7 - 0.26, 1e-3);
    }
    Ok(())
}

#[test]
fn a_handler_may_destroy_the_object() -> Result {
    let mut engine = watched(lights()).headless()?;
    engine.world_mut().on_tag("guard", |me, _: &StateExited| me.destroy());
    engine.advance(30)?;
    assert!(engine.world().tagged("guard").is_empty());
    Ok(())
}

#[test]
fn it_survives_a_save_a_rewind_and_a_replay() -> Result {
    let engine = assert_survives(|| watched(lights()), 42, |_, _| {})?;
    assert!(machine(&engine).is("green"));
    Ok(())
}
