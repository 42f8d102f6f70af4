use std::sync::mpsc;

use playhouse::prelude::*;

use crate::probe::*;

#[test]
fn a_frame_runs_its_parts_in_order() -> Result {
    let mut engine = game(|world| {
        world.spawn(witness("a"))?.after(0.0, "timer")?;
        Ok(())
    })
    .setup(|world| {
        world.on(|world, _: &Timer| note(world, "timer"));
        world.add_system(Stage::UPDATE, |world: &mut World| note(world, "system"))?;
        world.add_system(Stage::FIXED, |world: &mut World| note(world, "fixed system"))
    })
    .clock(Clock::constant(0.02))
    .headless()?;
    engine.advance(0)?;
    assert_eq!(notes(&mut engine), ["a begins"]);
    engine.advance(1)?;
    assert_eq!(notes(&mut engine), ["a steps", "fixed system", "a ticks 0.02", "system", "timer"]);
    Ok(())
}

fn steps(engine: &mut Engine, frames: u64) -> Result<usize> {
    engine.advance(frames)?;
    Ok(notes(engine).iter().filter(|note| note.ends_with("steps")).count())
}

fn witnessed() -> EngineBuilder {
    game(|world| world.spawn(witness("a")).map(drop))
}

#[test]
fn fixed_steps_keep_their_rate_whatever_the_frames() -> Result {
    assert_eq!(steps(&mut witnessed().headless()?, 600)?, 500);
    assert_eq!(steps(&mut witnessed().clock(Clock::sequence([0.001, 0.099])).headless()?, 20)?, 50);
    assert_eq!(steps(&mut witnessed().fixed_rate(120.0).headless()?, 60)?, 120);
    Ok(())
}

#[test]
fn an_hour_long_frame_runs_five_steps_and_owes_none() -> Result {
    let mut engine = witnessed().clock(Clock::sequence([3600.0, 0.001])).headless()?;
    assert_eq!((steps(&mut engine, 1)?, steps(&mut engine, 1)?), (5, 0));
    Ok(())
}

#[test]
fn a_pause_stops_all_but_the_objects_that_ask_to_go_on() -> Result {
    let mut engine = game(|world| {
        world.spawn(witness("world"))?;
        world.spawn(witness("menu"))?.set_ticks_while_paused(true)?;
        world.after(0.1, "late")?;
        Ok(())
    })
    .setup(|world| {
        world.on(|world, _: &Timer| note(world, "timer"));
        Ok(())
    })
    .clock(Clock::constant(0.5))
    .headless()?;
    notes(&mut engine);
    engine.world_mut().set_game_paused(true);
    engine.advance(1)?;
    assert_eq!(notes(&mut engine), ["menu ticks 0.5"]);
    let time = engine.world().time();
    assert_eq!((time.frame(), time.total(), time.elapsed(), time.dt()), (1, 0.5, 0.0, 0.0));

    engine.world_mut().set_game_paused(false);
    engine.advance(1)?;
    assert!(
        notes(&mut engine)
            .ends_with(&["world ticks 0.5", "menu ticks 0.5", "timer"].map(String::from))
    );
    Ok(())
}

#[test]
fn the_time_scale_slows_ticks_steps_and_game_time() -> Result {
    let mut engine = witnessed().clock(Clock::constant(0.04)).headless()?;
    engine.world_mut().time_mut().set_scale(0.25)?;
    for bad in [-1.0, f32::NAN, f32::INFINITY] {
        assert_refused(engine.world_mut().time_mut().set_scale(bad), &["time scale"]);
    }
    assert_eq!(steps(&mut engine, 50)?, 25);
    let time = engine.world().time();
    assert_eq!((time.dt(), time.unscaled_dt()), (0.01, 0.04));
    assert!((time.elapsed() - 0.5).abs() < 1e-9 && (time.total() - 2.0).abs() < 1e-9);
    Ok(())
}

#[test]
fn jitter_depends_on_the_seed_and_the_frame_alone() -> Result {
    let lengths = |seed, skipped| -> Result<Vec<f32>> {
        let mut engine = empty().headless()?;
        engine.advance(skipped)?;
        engine.set_clock(Clock::jitter(0.01, 0.03, seed))?;
        (skipped..20).map(|_| engine.advance(1).map(|()| engine.world().time().dt())).collect()
    };
    let all = lengths(1, 0)?;
    assert!(all.iter().all(|dt| (0.01..=0.03).contains(dt)) && all[0] != all[1]);
    assert_eq!(all[5..], lengths(1, 5)?);
    assert_ne!(all, lengths(2, 0)?);
    Ok(())
}

#[test]
fn a_paced_clock_declines_frames_that_are_not_due() -> Result {
    let mut engine = empty().clock(Clock::paced(1.0 / 3600.0)).headless()?;
    engine.advance(10)?;
    assert_eq!((engine.world().time().frame(), engine.world().time().total()), (1, 3600.0));
    Ok(())
}

#[test]
fn bad_options_are_refused_with_their_fix() {
    assert_refused(Engine::builder().headless(), &["no levels", ".level("]);
    assert_refused(empty().size(0, 10).headless(), &["0x10", "16384"]);
    assert_refused(empty().fixed_rate(f64::NAN).headless(), &["fixed rate", "NaN"]);
    assert_refused(empty().start_level("cave").headless(), &["\"cave\"", "main"]);
    assert_refused(empty().level_restored("cave", |_| Ok(())).headless(), &["\"cave\"", "main"]);
    assert_refused(empty().level("main", |_| Ok(())).headless(), &["two levels", "main"]);
    assert_refused(empty().font("none.ttf").headless(), &["none.ttf"]);
    let clocks = [
        Clock::constant(0.0),
        Clock::constant(f64::INFINITY),
        Clock::sequence([]),
        Clock::sequence([0.1, f64::NAN]),
        Clock::jitter(0.2, 0.1, 0),
        Clock::paced(0.0),
        Clock::paced_with_resync(60.0, 0),
        Clock::wall_capped(-1.0),
    ];
    for clock in clocks {
        assert_refused(empty().clock(clock).headless(), &["clock"]);
    }
}

#[derive(Component)]
#[component(hooks)]
struct Fuse(u32);

impl Hooks for Fuse {
    fn begin(&mut self, _: &mut Actor) -> Result {
        if self.0 == 0 { Err(std::io::Error::other("no fuse").into()) } else { Ok(()) }
    }

    fn tick(&mut self, me: &mut Actor, _: f32) -> Result {
        match me.time().frame() {
            3 => Err("fizzled".into()),
            5 => panic!("blew up"),
            _ => Ok(()),
        }
    }
}

#[test]
fn a_failing_begin_hook_fails_the_start_with_its_cause() {
    let error = game(|world| world.spawn(Fuse(0)).map(drop)).headless().unwrap_err();
    assert!(error.downcast_ref::<std::io::Error>().is_some());
    assert_refused(Err::<(), _>(error), &["level \"main\"", "Fuse", "no fuse"]);
    assert_refused(game(|_| panic!("no map")).headless(), &["level \"main\"", "no map"]);
}

#[test]
fn a_failing_or_panicking_tick_stops_advance_after_its_frame() -> Result {
    let mut engine = game(|world| {
        world.spawn((Fuse(1), "bomb"))?;
        world.spawn(witness("a")).map(drop)
    })
    .headless()?;
    for (cause, frame) in [("fizzled", 3), ("blew up", 5)] {
        assert_refused(engine.advance(100), &["Fuse", "bomb", cause]);
        assert_eq!(engine.world().time().frame(), frame);
    }
    engine.advance(1)?;
    assert_eq!(notes(&mut engine).iter().filter(|note| note.contains("ticks")).count(), 6);
    Ok(())
}

#[test]
fn a_failing_draw_stops_advance() -> Result {
    let overlay = |world: &World, _: &mut Canvas| match world.time().frame() {
        2 => Err("no ink".into()),
        4 => panic!("no paper"),
        _ => Ok(()),
    };
    let mut engine = empty().overlay(overlay).headless()?;
    for (cause, frame) in [("no ink", 2), ("no paper", 4)] {
        assert_refused(engine.advance(100), &["overlay", cause]);
        assert_refused(engine.screenshot(), &[cause]);
        assert_eq!(engine.world().time().frame(), frame);
    }
    Ok(())
}

#[test]
fn quitting_ends_advance_and_leaves_the_engine_usable() -> Result {
    let mut engine = game(|world| {
        world.wait(0.05, |world| {
            world.quit();
            Ok(())
        })?;
        Ok(())
    })
    .headless()?;
    engine.advance(100)?;
    engine.advance(2)?;
    assert_eq!(engine.world().time().frame(), 5);
    Ok(())
}

#[test]
fn closing_or_dropping_the_engine_ends_each_object_once() -> Result {
    for close in [Engine::close, |_engine| Ok(())] {
        let (sender, ends) = mpsc::channel();
        let engine = game(move |world| {
            let sender = sender.clone();
            world
                .spawn(on_event(move |_, event: &Destroyed| Ok(sender.send(event.reason)?)))
                .map(drop)
        })
        .headless()?;
        close(engine)?;
        assert_eq!(ends.try_iter().collect::<Vec<_>>(), [EndReason::WorldClosed]);
    }
    Ok(())
}
