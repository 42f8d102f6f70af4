//! The cost of a frame and of targeting must not grow with the number of objects.

use std::hint::black_box;

use playhouse_interactables::*;
use playhouse_math::{Vec3, vec3};

use crate::harness::{Case, Outcome, Result, agree, race, time};

pub const CASES: &[Case] = &[("idle", idle), ("target", target)];

const SMALL: usize = 1_000;
const LARGE: usize = 100_000;
/// Metres between neighbours, whatever their number.
const SPACING: f32 = 1.5;

fn side(count: usize) -> usize {
    count.isqrt()
}

/// A square of cupboards, lit lamps beside their sockets, stoves and sinks, all at rest.
fn town(count: usize) -> Result<Interactables> {
    let hand = vec3(0.0, 1.0, 0.3);
    let door = PartSpec::new("door", Motion::hinge(-1.5)).label("prompt.door").aim(hand);
    let slot = SlotSpec::new([0.0, 0.5, 0.0], [0.3, 0.3, 0.3]);
    let specs = [
        ObjectSpec::new("cupboard")
            .part(door)
            .container(ContainerSpec::new("main").access("door").slot(slot)),
        ObjectSpec::new("lamp")
            .socket(SocketSpec::new("outlet", [0.5, 0.3, 0.0]))
            .device(DeviceSpec::new("bulb", DeviceKind::Lamp).on(true).aim(hand)),
        ObjectSpec::new("stove")
            .fuel(FuelSpec::new("gas", FuelKind::Gas, 13.0))
            .burner(BurnerSpec::new("ring", hand, 5e-5)),
        ObjectSpec::new("sink")
            .tank(TankSpec::new("water", 50.0))
            .fixture(FixtureSpec::new("tap", FixtureKind::Tap, hand))
            .soft_volume(SoftSpec::new("towel", SoftKind::Cloth, hand, [0.3, 0.5, 0.02])),
    ];
    let mut sim = Interactables::new();
    for i in 0..count {
        let (column, row) = (i % side(count), i / side(count));
        let position = vec3(column as f32, 0.0, row as f32) * SPACING;
        sim.add(format!("object_{i}"), &specs[(column + row) % specs.len()], position)?;
    }
    sim.drain_changed();
    Ok(sim)
}

fn compare(small_ms: f64, large_ms: f64, work: &str) -> Outcome {
    Outcome::new(large_ms)
        .note(format!("{work} among 100k objects: {:.2}x the time among 1k", large_ms / small_ms))
}

fn idle() -> Result {
    let (mut small, mut large) = (town(SMALL)?, town(LARGE)?);
    let frames = |sim: &mut Interactables| {
        time(|| (0..10_000).filter(|_| black_box(&mut *sim).update(1.0 / 60.0).is_ok()).count())
    };
    let [small_ms, large_ms] = race(21, [&mut || frames(&mut small), &mut || frames(&mut large)]);
    agree("the time simulated", large.time(), small.time())?;
    agree("what changed", large.drain_changed(), small.drain_changed())?;
    Ok(compare(small_ms, large_ms, "10k updates"))
}

/// Gazes that see the same neighbours in a town of any size: the town repeats every four objects.
/// Each `stay` of them in a row are near one another, as a player's are from frame to frame.
fn gazes(count: usize, stay: usize) -> Vec<Gaze> {
    let (mut near, mut far) = (LootRng::new(1), LootRng::new(2));
    let (blocks, mut corner) = (side(count) as u32 / 4 - 2, Vec3::zeros());
    let gaze = |i: usize| {
        if i.is_multiple_of(stay) {
            let [x, z] = [(); 2].map(|()| (1 + far.next_u32() % blocks) as f32);
            corner = vec3(x, 0.0, z) * 4.0 * SPACING;
        }
        // Sixty-fourths of a metre are exact at any distance in the town.
        let [x, z, yaw] = [(); 3].map(|()| (near.next_u32() % 384) as f32 / 64.0);
        Gaze::new(corner + vec3(x, 1.6, z), yaw, -0.5)
    };
    (0..10_000).map(gaze).collect()
}

fn target() -> Result {
    let (small, large) = (town(SMALL)?, town(LARGE)?);
    let measure = |stay| -> Result<[f64; 2]> {
        let (few, many) = (gazes(SMALL, stay), gazes(LARGE, stay));
        let hits = |sim: &Interactables, gazes: &[Gaze]| {
            gazes.iter().filter_map(|&g| sim.target(g)).count()
        };
        agree("the number of hits", hits(&large, &many), hits(&small, &few))?;
        Ok(race(15, [&mut || time(|| hits(&small, &few)), &mut || time(|| hits(&large, &many))]))
    };
    let ([small_ms, large_ms], [small_cold, large_cold]) = (measure(60)?, measure(1)?);
    let jumping = format!("{:.2}x when every gaze is somewhere new", large_cold / small_cold);
    Ok(compare(small_ms, large_ms, "10k gazes, 60 to a place,").note(jumping))
}
