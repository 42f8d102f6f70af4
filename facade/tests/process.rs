//! What needs a process to itself: the logger, and the count of allocated bytes.

use std::alloc::System;
use std::sync::Mutex;

use playhouse::prelude::*;
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// Held by each test, so that no other allocates or logs meanwhile.
static ALONE: Mutex<()> = Mutex::new(());

#[test]
fn the_usual_blank_screens_are_warned_of_once() -> Result {
    static WARNINGS: Mutex<Vec<String>> = Mutex::new(Vec::new());
    struct Listener;
    impl log::Log for Listener {
        fn enabled(&self, _: &log::Metadata) -> bool {
            true
        }
        fn log(&self, record: &log::Record) {
            WARNINGS.lock().unwrap().push(record.args().to_string());
        }
        fn flush(&self) {}
    }
    let _alone = ALONE.lock();
    log::set_logger(&Listener).map_err(|error| error.to_string())?;
    log::set_max_level(log::LevelFilter::Warn);

    let mut engine = Engine::builder()
        .size(16, 9)
        .level("dark", |world| world.spawn(Mesh::cube(1.0)).map(drop))
        .level("behind", |world| world.spawn((Mesh::cube(1.0), pos(0.0, 0.0, 50.0))).map(drop))
        .level("fine", |world| world.spawn((Mesh::cube(1.0), Light::ambient())).map(drop))
        .headless()?;
    for next in ["behind", "fine", "fine"] {
        engine.draw()?;
        engine.draw()?;
        engine.world_mut().open_level(next)?;
        engine.advance(1)?;
    }
    let warnings = WARNINGS.lock().unwrap();
    assert!(
        warnings.len() == 2
            && warnings[0].contains("no light")
            && warnings[1].contains("nothing in view"),
        "{warnings:?}"
    );
    Ok(())
}

fn bytes_in_use() -> usize {
    let stats = ALLOCATOR.stats();
    stats.bytes_allocated - stats.bytes_deallocated
}

/// Every frame spawns something new with a closure, a timer and a colour of its own.
fn churn(world: &mut World) -> Result {
    world.spawn((Light::ambient(), Camera::default(), pos(0.0, 0.0, 9.0)))?;
    world.on_tick(|world, _| {
        let (frame, place) = (world.time().frame(), Transform::at(world.rng().direction()));
        let color = Color::hex(frame as u32 & 0xff_ffff);
        let mut thing = world.spawn((Mesh::cube(0.2).color(color), place, "thing"))?;
        thing.attach(Text::new(format!("{}", frame % 50)))?;
        thing.on_tick(|me, dt| me.transform_mut().map(|place| place.rotate_y(dt)));
        thing.every(0.1, "pulse")?;
        thing.wait(0.5, |me| me.destroy())?;
        if frame.is_multiple_of(500) {
            world.open_level(if world.level() == "east" { "west" } else { "east" })?;
        }
        Ok(())
    });
    Ok(())
}

#[test]
fn memory_is_flat_over_100_000_frames_of_spawning_destroying_and_level_changes() -> Result {
    let _alone = ALONE.lock();
    let mut engine =
        Engine::builder().size(32, 18).level("east", churn).level("west", churn).headless()?;
    let mut peak_over = |frames: u64| -> Result<usize> {
        (0..frames / 25).try_fold(0, |peak, _| {
            engine.tap(Key::Space);
            engine.advance(25)?;
            engine.draw()?;
            Ok(bytes_in_use().max(peak))
        })
    };
    let (early, late) = (peak_over(20_000)?, peak_over(80_000)?);
    println!("peak of {early} bytes in the first 20,000 frames, and {late} in the other 80,000");
    // Less than a byte a frame.
    assert!(late < early + 64 * 1024, "{early} bytes grew to {late}");
    Ok(())
}

#[test]
fn a_steady_frame_allocates_nothing() -> Result {
    let _alone = ALONE.lock();
    let mut engine = Engine::builder()
        .level("main", |world| {
            world.spawn(Camera::default())?;
            world
                .spawn(Mesh::cube(1.0))?
                .on_tick(|me, dt| me.transform_mut().map(|place| place.rotate_y(dt)));
            world.every(0.5, "beat").map(drop)
        })
        .headless()?;
    engine.advance(2000)?;
    // The harness allocates now and then, on its own thread; the engine would do so every time.
    let counts = (0..5).map(|_| {
        let before = ALLOCATOR.stats().allocations;
        engine.advance(20).map(|()| ALLOCATOR.stats().allocations - before)
    });
    assert_eq!(counts.collect::<Result<Vec<_>>>()?.into_iter().min(), Some(0));
    Ok(())
}
