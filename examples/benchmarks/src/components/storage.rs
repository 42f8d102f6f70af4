//! Reading, reshaping and spawning.

use std::cell::Cell;
use std::hint::black_box;

use bevy_ecs::prelude as bevy;
use playhouse_components::Component;
use playhouse_math::Rng;

use super::VALID;
use super::worlds::{COUNT, Position, Worlds, body, outcome};
use crate::harness::{Outcome, Result, agree, race, time};

#[derive(Clone, Copy, Component)]
struct Extra(#[allow(dead_code, reason = "it only takes room")] f32);

/// Bevy's faster storage for adding and removing. The two derives share an attribute's name, so it
/// needs a type of its own.
#[derive(bevy::Component)]
#[component(storage = "SparseSet")]
struct SparseExtra(#[allow(dead_code, reason = "it only takes room")] f32);

pub fn get() -> Result {
    get_after_destroying(0)
}

pub fn get_among_gaps() -> Result {
    get_after_destroying(COUNT / 10)
}

fn get_after_destroying(destroyed: usize) -> Result {
    let mut worlds = Worlds::new();
    Rng::new(4).shuffle(&mut worlds.entities);
    worlds.keep(COUNT - destroyed);
    let (our_ids, hecs_ids, bevy_ids) = worlds.handles();
    let Worlds { ours, hecs, bevy, .. } = &mut worlds;
    let (hecs_view, mut bevy_query) = (hecs.view::<&Position>(), bevy.query::<&Position>());
    let bevy_view = bevy_query.query(bevy);
    let our_table = ours.table::<Position>();
    let sums = [const { Cell::new(0) }; 7];
    // The floor: the same reads with no handle to check.
    let bare: Vec<_> = (0..COUNT).map(|n| body(n).0).collect();
    let bare_ids: Vec<_> = our_ids.iter().map(|entity| entity.index() as usize).collect();
    let [ours_ms, hecs_ms, bevy_ms, ours_plain_ms, hecs_plain_ms, bevy_plain_ms, bare_ms] = race(
        101,
        [
            &mut || read(&our_ids, &sums[0], move |e| our_table.get(e).expect(VALID).0[0]),
            &mut || read(&hecs_ids, &sums[1], |e| hecs_view.get(e).expect(VALID).0[0]),
            &mut || read(&bevy_ids, &sums[2], |e| bevy_view.get(e).expect(VALID).0[0]),
            &mut || read(&our_ids, &sums[3], |e| ours.get::<Position>(e).expect(VALID).0[0]),
            &mut || read(&hecs_ids, &sums[4], |e| hecs.get::<&Position>(e).expect(VALID).0[0]),
            &mut || read(&bevy_ids, &sums[5], |e| bevy.get::<Position>(e).expect(VALID).0[0]),
            &mut || read(&bare_ids, &sums[6], |at| bare[at].0[0]),
        ],
    );
    sums.iter().try_for_each(|sum| agree("the sum", &sums[0], sum))?;
    let plain = format!(
        "through `World::get`: ours {ours_plain_ms:.4} ms, hecs {hecs_plain_ms:.4} ms, bevy_ecs {bevy_plain_ms:.4} ms"
    );
    Ok(Outcome::new(ours_ms)
        .peer("hecs", hecs_ms.min(hecs_plain_ms))
        .peer("bevy_ecs", bevy_ms.min(bevy_plain_ms))
        .note(plain)
        .note(format!("a bare Vec {bare_ms:.4} ms")))
}

/// Times reading one number from each entity. A pass goes first, so that no side has a warmer
/// cache for having followed another that reads the same memory.
fn read<E: Copy>(entities: &[E], sum: &Cell<u64>, get: impl Fn(E) -> f32) -> f64 {
    let pass = || entities.iter().map(|&entity| u64::from(get(entity).to_bits())).sum();
    [(); 2].map(|()| time(|| sum.set(black_box(pass()))))[1]
}

pub fn add_remove() -> Result {
    let mut worlds = Worlds::new();
    let (our_ids, hecs_ids, bevy_ids) = worlds.handles();
    let Worlds { ours, hecs, bevy, .. } = &mut worlds;
    let (mut our_count, mut hecs_count, mut bevy_count) = (0, 0, 0);
    let mut our_side = || {
        our_ids.iter().for_each(|&e| ours.insert(e, Extra(1.0)).expect(VALID));
        our_count = our_ids.iter().filter(|&&e| ours.remove::<Extra>(e).expect(VALID)).count();
    };
    let mut hecs_side = || {
        hecs_ids.iter().for_each(|&e| hecs.insert_one(e, Extra(1.0)).expect(VALID));
        hecs_count = hecs_ids.iter().filter(|&&e| hecs.remove_one::<Extra>(e).is_ok()).count();
    };
    let mut bevy_side = || {
        bevy.insert_batch(bevy_ids.iter().map(|&e| (e, SparseExtra(1.0))));
        bevy_count = bevy_ids
            .iter()
            .filter(|&&e| bevy.entity_mut(e).take::<SparseExtra>().is_some())
            .count();
    };
    let times = race(
        21,
        [&mut || time(&mut our_side), &mut || time(&mut hecs_side), &mut || time(&mut bevy_side)],
    );
    agree("the number removed", [our_count; 2], [hecs_count, bevy_count])?;
    worlds.check()?;
    Ok(outcome(times))
}

pub fn spawn_destroy() -> Result {
    let Worlds { mut ours, mut hecs, mut bevy, .. } = Worlds::empty();
    let bodies = || black_box(0..COUNT).map(body);
    let (mut our_count, mut hecs_count, mut bevy_count) = (0, 0, 0);
    let mut our_side = || {
        let entities = ours.spawn_batch(bodies()).expect(VALID);
        our_count = entities.into_iter().filter(|&e| ours.destroy(e).is_ok()).count();
    };
    let mut hecs_side = || {
        let entities: Vec<_> = hecs.spawn_batch(bodies()).collect();
        hecs_count = entities.into_iter().filter(|&e| hecs.despawn(e).is_ok()).count();
    };
    let mut bevy_side = || {
        let entities: Vec<_> = bevy.spawn_batch(bodies()).collect();
        bevy_count = entities.into_iter().filter(|&e| bevy.despawn(e)).count();
    };
    let times = race(
        41,
        [&mut || time(&mut our_side), &mut || time(&mut hecs_side), &mut || time(&mut bevy_side)],
    );
    agree("the number destroyed", [our_count; 2], [hecs_count, bevy_count])?;
    agree("the number left", ours.len(), hecs.len() as usize)?;
    Ok(outcome(times))
}
