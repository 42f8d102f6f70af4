//! Iterating, reading, reshaping and spawning. Our world keeps its default storage throughout.

use bevy_ecs::change_detection::DetectChangesMut;
use std::cell::Cell;
use std::hint::black_box;

use bevy_ecs::prelude as bevy;
use playhouse_components::{Component, Entity, World};
use playhouse_math::Rng;

use super::VALID;
use crate::harness::{Outcome, Result, agree, race, time};

const COUNT: usize = 100_000;
/// Passes in one timed round of iteration, which would otherwise be too short to time.
const PASSES: usize = 10;

#[derive(Clone, Copy, Component, bevy::Component)]
struct Position([f32; 3]);

#[derive(Clone, Copy, Component, bevy::Component)]
struct Velocity([f32; 3]);

#[derive(Clone, Copy, Component, bevy::Component)]
struct Extra<const N: usize>(#[allow(dead_code, reason = "it only takes room")] f32);

/// Bevy's faster storage for adding and removing. The two derives share an attribute's name, so it
/// needs a type of its own.
#[derive(bevy::Component)]
#[component(storage = "SparseSet")]
struct SparseExtra(#[allow(dead_code, reason = "it only takes room")] f32);

/// Whole numbers, so that sums are exact in any order.
fn body(n: usize) -> (Position, Velocity) {
    (Position([(n % 1000) as f32, 0.0, 1.0]), Velocity([1.0, (n % 7) as f32, -1.0]))
}

#[inline]
fn advance(position: &mut Position, velocity: &Velocity) {
    position.0 = [0, 1, 2].map(|axis| position.0[axis] + velocity.0[axis]);
}

fn total<'a>(positions: impl IntoIterator<Item = &'a Position>) -> f64 {
    positions.into_iter().flat_map(|position| position.0).map(f64::from).sum()
}

/// The same entities in the three libraries.
struct Worlds {
    ours: World,
    hecs: hecs::World,
    bevy: bevy::World,
    entities: Vec<(Entity, hecs::Entity, bevy::Entity)>,
}

impl Worlds {
    fn empty() -> Self {
        Self {
            ours: World::new(),
            hecs: hecs::World::new(),
            bevy: bevy::World::new(),
            entities: Vec::new(),
        }
    }

    fn new() -> Self {
        let mut worlds = Self::empty();
        (0..COUNT).for_each(|n| worlds.spawn(n));
        worlds
    }

    fn spawn(&mut self, n: usize) {
        let ours = self.ours.spawn(body(n)).expect(VALID).id();
        self.entities.push((ours, self.hecs.spawn(body(n)), self.bevy.spawn(body(n)).id()));
    }

    fn add_to_half<const N: usize>(&mut self, rng: &mut Rng) {
        for &(ours, hecs, bevy) in self.entities.iter().filter(|_| rng.chance(0.5)) {
            self.ours.insert(ours, Extra::<N>(0.0)).expect(VALID);
            self.hecs.insert_one(hecs, Extra::<N>(0.0)).expect(VALID);
            self.bevy.entity_mut(bevy).insert(Extra::<N>(0.0));
        }
    }

    fn handles(&self) -> (Vec<Entity>, Vec<hecs::Entity>, Vec<bevy::Entity>) {
        self.entities.iter().copied().collect()
    }

    fn check(&mut self) -> Result<()> {
        let ours = total(self.ours.query::<&Position>());
        agree("the positions", ours, total(self.hecs.query_mut::<&Position>()))?;
        agree("the positions", ours, total(self.bevy.query::<&Position>().iter(&self.bevy)))
    }
}

fn outcome([ours, hecs, bevy]: [f64; 3]) -> Result {
    Ok(Outcome::new(ours).peer("hecs", hecs).peer("bevy_ecs", bevy))
}

pub fn iterate() -> Result {
    iterate_over(Worlds::new())
}

pub fn iterate_for() -> Result {
    outcome(plain_loops(&mut Worlds::new())?)
}

pub fn iterate_mixed() -> Result {
    let mut worlds = Worlds::empty();
    for n in 0..COUNT {
        if n % 4 == 3 {
            let (position, _) = body(n);
            worlds.ours.spawn(position).expect(VALID);
            worlds.hecs.spawn((position,));
            worlds.bevy.spawn(position);
        } else {
            worlds.spawn(n);
        }
    }
    let times = plain_loops(&mut worlds)?;
    Ok(outcome(times)?.note(format!("by `for_each`: {}", iterate_over(worlds)?.to_string().trim())))
}

fn our_loop(world: &mut World) {
    for (position, velocity) in world.query::<(&mut Position, &Velocity)>() {
        advance(position, velocity);
    }
}

fn hecs_loop(world: &mut hecs::World) {
    for (position, velocity) in world.query_mut::<(&mut Position, &Velocity)>() {
        advance(position, velocity);
    }
}

fn bevy_loop(world: &mut bevy::World, query: &mut bevy::QueryState<(&mut Position, &Velocity)>) {
    for (mut position, velocity) in query.iter_mut(world) {
        advance(position.bypass_change_detection(), velocity);
    }
}

fn passes(pass: &mut dyn FnMut()) -> f64 {
    time(|| (0..PASSES).for_each(|_| pass())) / PASSES as f64
}

fn plain_loops(worlds: &mut Worlds) -> Result<[f64; 3]> {
    let Worlds { ours, hecs, bevy, .. } = worlds;
    let mut bevy_query = bevy.query();
    let times = race(
        101,
        [
            &mut || passes(&mut || our_loop(ours)),
            &mut || passes(&mut || hecs_loop(hecs)),
            &mut || passes(&mut || bevy_loop(bevy, &mut bevy_query)),
        ],
    );
    worlds.check().map(|()| times)
}

pub fn churn_frame() -> Result {
    let mut worlds = Worlds::new();
    let (mut our_ids, mut hecs_ids, mut bevy_ids) = worlds.handles();
    let Worlds { ours, hecs, bevy, .. } = &mut worlds;
    let mut bevy_query = bevy.query();
    // Each side takes the same random hundredths of the entities in turn.
    let mut order: Vec<_> = (0..COUNT).collect();
    Rng::new(5).shuffle(&mut order);
    let [mut our_turns, mut hecs_turns, mut bevy_turns] =
        [(); 3].map(|()| order.chunks(COUNT / 100).cycle());
    let mut our_frame = || {
        let turn = our_turns.next().unwrap_or_default();
        turn.iter().for_each(|&n| ours.destroy(our_ids[n]).expect(VALID));
        turn.iter().for_each(|&n| our_ids[n] = ours.spawn(body(n)).expect(VALID).id());
        our_loop(ours);
        ours.end_frame().expect(VALID);
    };
    let mut hecs_frame = || {
        let turn = hecs_turns.next().unwrap_or_default();
        turn.iter().for_each(|&n| hecs.despawn(hecs_ids[n]).expect(VALID));
        turn.iter().for_each(|&n| hecs_ids[n] = hecs.spawn(body(n)));
        hecs_loop(hecs);
    };
    let mut bevy_frame = || {
        let turn = bevy_turns.next().unwrap_or_default();
        turn.iter().for_each(|&n| _ = bevy.despawn(bevy_ids[n]));
        turn.iter().for_each(|&n| bevy_ids[n] = bevy.spawn(body(n)).id());
        bevy_loop(bevy, &mut bevy_query);
    };
    let times = race(
        101,
        [&mut || passes(&mut our_frame), &mut || passes(&mut hecs_frame), &mut || {
            passes(&mut bevy_frame)
        }],
    );
    worlds.check()?;
    outcome(times)
}

pub fn iterate_churned() -> Result {
    let (mut worlds, mut rng) = (Worlds::new(), Rng::new(3));
    rng.shuffle(&mut worlds.entities);
    let kept = COUNT * 7 / 10;
    for (ours, hecs, bevy) in worlds.entities.split_off(kept) {
        worlds.ours.destroy(ours).expect(VALID);
        worlds.hecs.despawn(hecs).expect(VALID);
        worlds.bevy.despawn(bevy);
    }
    (kept..COUNT).for_each(|n| worlds.spawn(n));
    let extras = [
        Worlds::add_to_half::<0>,
        Worlds::add_to_half::<1>,
        Worlds::add_to_half::<2>,
        Worlds::add_to_half::<3>,
        Worlds::add_to_half::<4>,
        Worlds::add_to_half::<5>,
        Worlds::add_to_half::<6>,
        Worlds::add_to_half::<7>,
    ];
    extras.iter().for_each(|add| add(&mut worlds, &mut rng));
    iterate_over(worlds)
}

fn iterate_over(mut worlds: Worlds) -> Result {
    let Worlds { ours, hecs, bevy, .. } = &mut worlds;
    let mut hecs_query = hecs::PreparedQuery::<(&mut Position, &Velocity)>::new();
    let mut bevy_query = bevy.query::<(&mut Position, &Velocity)>();
    let times = race(
        101,
        [
            &mut || {
                passes(&mut || {
                    ours.query::<(&mut Position, &Velocity)>().for_each(|(p, v)| advance(p, v))
                })
            },
            &mut || passes(&mut || hecs_query.query_mut(hecs).for_each(|(p, v)| advance(p, v))),
            // Bevy's fastest loop takes whole tables, and skips change detection as the other two do.
            &mut || {
                passes(&mut || {
                    for (mut positions, velocities) in
                        bevy_query.contiguous_iter_mut(bevy).expect("tables")
                    {
                        let pairs = positions.bypass_change_detection().iter_mut().zip(velocities);
                        pairs.for_each(|(p, v)| advance(p, v));
                    }
                })
            },
        ],
    );
    worlds.check()?;
    outcome(times)
}

pub fn get() -> Result {
    let mut worlds = Worlds::new();
    Rng::new(4).shuffle(&mut worlds.entities);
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
        our_ids.iter().for_each(|&e| ours.insert(e, Extra::<0>(1.0)).expect(VALID));
        our_count = our_ids.iter().filter(|&&e| ours.remove::<Extra<0>>(e).expect(VALID)).count();
    };
    let mut hecs_side = || {
        hecs_ids.iter().for_each(|&e| hecs.insert_one(e, Extra::<0>(1.0)).expect(VALID));
        hecs_count = hecs_ids.iter().filter(|&&e| hecs.remove_one::<Extra<0>>(e).is_ok()).count();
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
    outcome(times)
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
    outcome(times)
}
