use playhouse::prelude::*;

use crate::probe::*;

fn timed(frame: f64) -> Result<Engine> {
    empty()
        .setup(|world| {
            world.on(|world, timer: &Timer| {
                let frame = world.time().frame();
                note(world, format!("{} {frame}", timer.name()))
            });
            Ok(())
        })
        .clock(Clock::constant(frame))
        .headless()
}

#[test]
fn timers_fire_on_the_exact_frame_in_the_order_started() -> Result {
    let mut engine = timed(1.0 / 60.0)?;
    let world = engine.world_mut();
    world.after(1.0, "once")?;
    world.every(0.5, "again")?;
    world.after(0.1, "soon")?;
    let cancelled = world.after(0.2, "never")?;
    assert_eq!(world.timer_remaining(cancelled), Some(0.2));
    assert!(world.cancel_timer(cancelled) && !world.cancel_timer(cancelled));
    engine.advance(90)?;
    assert_eq!(notes(&mut engine), ["soon 6", "again 30", "once 60", "again 60", "again 90"]);
    Ok(())
}

#[test]
fn a_repeating_timer_catches_up_only_so_far() -> Result {
    for (frame, interval, fired) in
        [(1.0, 0.25, 4), (3600.0, 0.25, 100), (1.0, 0.0, 1), (1.0, 1e-30, 100)]
    {
        let mut engine = timed(frame)?;
        engine.world_mut().every(interval, "beat")?;
        engine.advance(2)?;
        assert_eq!(
            notes(&mut engine).len(),
            2 * fired,
            "every {interval} s in frames of {frame} s"
        );
    }
    Ok(())
}

#[test]
fn a_bound_timer_pauses_and_ends_with_its_object() -> Result {
    let mut engine = timed(1.0)?;
    let mut egg = engine.world_mut().spawn("egg")?;
    let (timer, egg) = (egg.every(2.0, "crack")?, egg.id());
    engine.world_mut().set_paused(egg, true)?;
    engine.advance(3)?;
    engine.world_mut().set_paused(egg, false)?;
    engine.advance(3)?;
    engine.world_mut().destroy(egg)?;
    engine.advance(3)?;
    assert_eq!(notes(&mut engine), ["crack 5"]);
    assert_eq!(engine.world().timer_remaining(timer), None);
    Ok(())
}

#[test]
fn a_closure_can_wait_and_start_the_next_wait() -> Result {
    let mut engine = timed(1.0)?;
    engine.world_mut().spawn("egg")?.wait(1.0, |me| {
        me.tag("hatched")?;
        me.wait(0.0, |me| me.destroy()).map(drop)
    })?;
    engine.advance(1)?;
    assert_eq!(engine.world().tagged("hatched").len(), 1);
    engine.advance(1)?;
    assert_eq!((engine.world().len(), notes(&mut engine).len()), (0, 0));
    Ok(())
}

#[test]
fn a_handler_can_cancel_a_timer_that_is_due_in_the_same_frame() -> Result {
    let mut engine = timed(1.0)?;
    let beat = engine.world_mut().every(0.1, "beat")?;
    engine.world_mut().on(move |world, _: &Timer| {
        world.cancel_timer(beat);
        Ok(())
    });
    engine.advance(2)?;
    assert_eq!(notes(&mut engine), ["beat 1"]);
    Ok(())
}

#[test]
fn a_bad_time_is_refused() -> Result {
    let mut engine = timed(1.0)?;
    for bad in [-1.0, f32::NAN, f32::INFINITY] {
        assert_refused(engine.world_mut().after(bad, "egg"), &["timer", "\"egg\""]);
    }
    Ok(())
}
