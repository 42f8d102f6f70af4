//! A long game, whose memory must not grow.

use std::alloc::System;
use std::cell::Cell;
use std::rc::Rc;
use std::sync::PoisonError;

use playhouse::{input::*, prelude::*};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

use crate::player::*;
use crate::yard::{EVERYTHING, game};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// How many frames are run at least, unless `PLAYHOUSE_SOAK_FRAMES` asks for more.
const FRAMES: u64 = 1_600;
/// What a round that is played again may add: the threads' queues and the test harness.
const SLACK: usize = 16 << 10;
/// What the later half of a long game may add. The renderer's lists keep the room that the busiest
/// picture needed, and new views are now and then a little busier.
const HIGH_WATER: usize = 512 << 10;

fn bytes_in_use() -> usize {
    let stats = ALLOCATOR.stats();
    stats.bytes_allocated - stats.bytes_deallocated
}

/// Fills the list of the latest rumbles, which would take an hour of play.
fn fill_the_rumbles(engine: &mut Engine) -> Result {
    engine.pad(0).plug_in(PadKind::Xbox);
    (0..4096).try_for_each(|_| engine.world_mut().rumble(Rumble::new(0.1, 0.1)))?;
    engine.advance(1)
}

/// Plays through both busy levels and the empty one, with all that can happen to a game, and
/// returns the bytes that are then in use.
fn round(engine: &mut Engine) -> Result<usize> {
    for stretch in 0..8 {
        let (before, mut inputs) = (engine.checkpoint()?, Vec::new());
        for _ in 0..6 {
            play(engine)?;
            engine.advance(1)?;
            inputs.push(engine.kernel().last_input().clone());
        }
        engine.rewind(&before)?;
        inputs.iter().try_for_each(|input| engine.kernel_mut().simulate(input))?;
        play_for(engine, 44)?;
        engine.draw()?;
        match stretch {
            0 => engine.load_from_bytes(&engine.save_to_bytes()?)?,
            3 => engine.save_slot("soak")?,
            4 => travel(engine, "Go on")?,
            6 => engine.load_slot("soak")?,
            _ => {}
        }
    }
    travel(engine, "Go up")?;
    engine.draw()?;
    travel(engine, "Go on")?;
    assert!(engine.listen(10)?.peak() > 0.0);
    engine.clear_sounds_played();
    Ok(bytes_in_use())
}

#[test]
fn memory_is_flat_through_level_changes_saves_loads_and_rewinds() -> Result {
    let _alone = PROCESS.write().unwrap_or_else(PoisonError::into_inner);
    let asked = std::env::var("PLAYHOUSE_SOAK_FRAMES").ok().map(|it| it.parse()).transpose();
    let frames: u64 = asked.context("PLAYHOUSE_SOAK_FRAMES is no count")?.unwrap_or(0).max(FRAMES);
    let (ran, mut bytes) = (Rc::new(Cell::new(0)), Vec::with_capacity(frames as usize / 400));
    let counter = ran.clone();
    let mut engine = launch(game().ui(move |_, _| {
        counter.set(counter.get() + 1);
        Ok(())
    }))?;
    engine.click("New game")?;
    fill_the_rumbles(&mut engine)?;
    // From here on, every frame is mixed.
    engine.listen(1)?;

    // The same round needs the same room, so here even a small leak shows.
    let first = engine.save_to_bytes()?;
    for _ in 0..3 {
        engine.load_from_bytes(&first)?;
        bytes.push(round(&mut engine)?);
    }
    assert!(bytes[2] < bytes[1] + SLACK, "the same round left {bytes:?} bytes");

    let saved = engine.save_to_bytes()?.len();
    while ran.get() < frames {
        bytes.push(round(&mut engine)?);
    }
    let (early, late) = bytes.split_at(bytes.len() / 2);
    let [early, late] = [early, late].map(|half| half.iter().copied().max().unwrap_or(0));
    let saved_last = engine.save_to_bytes()?.len();
    println!(
        "{} frames: a peak of {early} bytes in the first half, and {late} in the second",
        ran.get()
    );
    println!("a save went from {saved} to {saved_last} bytes; after each round: {bytes:?}");
    assert!(late < early + HIGH_WATER && saved_last < saved + saved / 10);
    assert_eq!(Vec::from_iter(&diary(&engine).happened), EVERYTHING);
    assert_eq!(engine.warnings(), [""; 0]);
    Ok(())
}
