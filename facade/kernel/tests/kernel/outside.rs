//! Input sources, work between frames, and simulating by hand.

use playhouse_kernel::files::{MemoryFiles, Store};
use playhouse_kernel::prelude::*;

use crate::probe::*;

/// Moves a point by the `steer` axis and by chance.
fn walk(game: KernelBuilder) -> KernelBuilder {
    game.bindings(Bindings::new().axis("steer", [Key::A], [Key::D])).setup(|world| {
        world.on_tick(|world, dt| {
            let step = world.input().value("steer") * dt + world.rng().next_f32();
            world.spawn(pos(step, 0.0, 0.0)).map(drop)
        });
        Ok(())
    })
}

fn with_pad(strength: f32) -> KernelBuilder {
    walk(with_plugin(move |setup| {
        let mut polls = 0.0;
        setup.add_input_source(move |_, events| {
            polls += 1.0;
            events.push(InputEvent::Analog("steer".into(), strength / polls));
            Ok(())
        });
        Ok(())
    }))
}

#[test]
fn a_source_feeds_each_frame_is_recorded_and_is_passed_over_in_a_replay() -> Result {
    let mut game = with_pad(1.0).headless()?;
    game.start_recording()?;
    game.advance(4)?;
    assert_eq!(game.world().input().value("steer"), 0.25);
    let replay = game.stop_recording().context("a replay")?;

    let mut again = with_pad(-1.0).headless()?;
    again.replay(&replay)?;
    assert_eq!(again.state_hash()?, game.state_hash()?);
    Ok(())
}

#[test]
fn work_between_frames_and_observers_go_on_while_the_game_is_frozen() -> Result {
    let mut game = with_plugin(|setup| {
        setup.between_frames(|game| {
            let frame = game.world().time().frame();
            note(game.world_mut(), frame)
        });
        setup.on_input(|game, _| game.step());
        Ok(())
    })
    .headless()?;
    assert!(game.poll()?);
    game.set_frozen(true);
    assert!(!game.poll()?);
    game.send(press(Key::F6));
    game.advance(2)?;
    assert_eq!(notes(&mut game), ["1", "1", "2", "2"]);
    Ok(())
}

#[test]
fn a_failing_source_is_an_error_and_the_frame_still_runs() -> Result {
    let mut game = with_plugin(|setup| {
        setup.add_input_source(|_, _| Err("unplugged".into()));
        Ok(())
    })
    .headless()?;
    assert_refused(game.advance(3), &["source of input", "unplugged"]);
    assert_eq!(game.world().time().frame(), 1);
    Ok(())
}

#[test]
fn a_simulated_frame_depends_only_on_the_state_and_its_input() -> Result {
    let input = |frame: u32| {
        let key = if frame.is_multiple_of(3) { Key::A } else { Key::D };
        FrameInput::new(0.01 * f64::from(frame)).event(press(key))
    };
    let mut plain = walk(empty()).headless()?;
    let mut busy = with_pad(1.0).clock(Clock::jitter(0.001, 0.1, 3)).headless()?;
    busy.send(press(Key::Space));
    busy.start_recording()?;
    for frame in 0..10 {
        plain.simulate(&input(frame))?;
        busy.simulate(&input(frame))?;
        assert_eq!(busy.state_hash()?, plain.state_hash()?);
    }
    walk(empty()).headless()?.replay(&busy.stop_recording().context("a replay")?)?;

    for seconds in [f64::NAN, -1.0, f64::INFINITY] {
        assert_refused(plain.simulate(&FrameInput::new(seconds)), &["the frame lasts"]);
    }
    assert_eq!(busy.state_hash()?, plain.state_hash()?);
    Ok(())
}

#[test]
fn a_rollback_between_every_two_frames_changes_nothing() -> Result {
    let mut straight = walk(empty()).headless()?;
    let mut rolled = walk(with_plugin(|setup| {
        setup.between_frames(|game| {
            let here = game.checkpoint()?;
            (0..3).try_for_each(|_| game.simulate(&FrameInput::new(0.1).event(press(Key::A))))?;
            game.rewind(&here)
        });
        Ok(())
    }))
    .headless()?;
    for game in [&mut straight, &mut rolled] {
        game.send(press(Key::D));
        game.advance(12)?;
    }
    assert_eq!(rolled.save_to_bytes()?, straight.save_to_bytes()?);
    Ok(())
}

#[test]
fn a_save_that_a_simulated_frame_asks_for_waits_for_the_loop() -> Result {
    let store = MemoryFiles::new();
    let mut game = empty().store(store.clone()).headless()?;
    game.world_mut().save_game("slots/one");
    game.simulate(&FrameInput::new(0.1))?;
    assert!(store.list("slots".as_ref())?.is_empty());
    game.advance(1)?;
    assert_eq!(store.list("slots".as_ref())?, [std::path::Path::new("slots/one")]);
    Ok(())
}

#[test]
fn a_name_that_is_not_bound_is_warned_of_once() -> Result {
    let mut game = empty().bindings(Bindings::new().action("jump", [Key::Space])).headless()?;
    game.send(InputEvent::Analog("stear".into(), 1.0));
    game.advance(1)?;
    let input = game.world().input();
    assert!(!input.pressed("jmup") && !input.down("jmup") && !input.pressed("jump"));
    let warnings = game.warnings();
    assert_eq!(warnings.len(), 2, "{warnings:?}");
    assert!(warnings[0].contains("\"stear\""), "{warnings:?}");
    assert!(["\"jmup\"", "`bindings`", "bound: jump"].iter().all(|it| warnings[1].contains(it)));
    Ok(())
}
