use playhouse::{gameplay::*, prelude::*};

use crate::probe::*;

fn counting(timer: CountedTimer) -> EngineBuilder {
    game(move |world| world.spawn((timer.clone(), "gun")).map(drop)).setup(log::<Counted>)
}

fn counts(engine: &mut Engine) -> Vec<(u32, bool)> {
    events::<Counted>(engine).iter().map(|it| (it.count(), it.is_last())).collect()
}

#[test]
fn it_fires_at_once_then_at_its_interval_and_removes_itself_after_the_last() -> Result {
    for rate in RATES {
        let game = counting(CountedTimer::new("shot", 0.5).times(3));
        let mut engine = game.clock(Clock::constant(1.0 / rate)).headless()?;
        engine.advance(1)?;
        assert_eq!(counts(&mut engine), [(1, false)]);
        engine.advance(rate as u64 - 2)?;
        assert_eq!(counts(&mut engine), [(2, false)]);
        engine.advance(1)?;
        assert_eq!(counts(&mut engine), [(3, true)]);
        assert!(!engine.world().has::<CountedTimer>(the(&engine, "gun")));
    }
    Ok(())
}

#[test]
fn a_long_frame_catches_up_but_never_past_the_count_or_the_limit() -> Result {
    for (timer, fired) in [
        (CountedTimer::new("shot", 0.1).times(4), 4),
        (CountedTimer::new("shot", 0.1).delay(0.55), 5),
        (CountedTimer::new("shot", 1e-6), Timer::MAX_CATCH_UP as usize),
        (CountedTimer::new("shot", 0.0), 1),
        (CountedTimer::new("shot", 0.1).times(0), 0),
    ] {
        let mut engine = counting(timer).clock(Clock::constant(1.0)).headless()?;
        engine.advance(1)?;
        assert_eq!(counts(&mut engine).len(), fired);
    }
    Ok(())
}

#[test]
fn attached_timers_tell_their_owner_wait_while_it_is_paused_and_leave_nothing_behind() -> Result {
    let mut engine = game(|world| {
        let mut gun = world.spawn("gun")?;
        gun.attach(CountedTimer::new("left", 0.1).times(2))?;
        gun.attach(CountedTimer::new("right", 0.1).times(1).delay(0.05))?;
        gun.on(|me, it: &Counted| note(me.world_mut(), it.name()));
        gun.set_paused(true)
    })
    .headless()?;
    engine.advance(30)?;
    assert!(events::<String>(&mut engine).is_empty());
    let gun = the(&engine, "gun");
    engine.world_mut().set_paused(gun, false)?;
    engine.advance(30)?;
    assert_eq!(events::<String>(&mut engine), ["left", "right", "left"]);
    assert_eq!(engine.world().len(), 1);
    Ok(())
}

#[test]
fn bad_times_are_refused() {
    assert_refused(counting(CountedTimer::new("shot", -1.0)).headless(), &["interval", "-1"]);
    let late = CountedTimer::new("shot", 1.0).delay(f32::INFINITY);
    assert_refused(counting(late).headless(), &["delay", "inf"]);
}

#[test]
fn it_survives_a_save_a_rewind_and_a_replay() -> Result {
    let game = || counting(CountedTimer::new("shot", 0.11).times(9));
    let engine = assert_survives(game, 30, |_, _| {})?;
    assert_eq!(engine.world().single::<CountedTimer>()?.1.count(), 5);
    Ok(())
}
