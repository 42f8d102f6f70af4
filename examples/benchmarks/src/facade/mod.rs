//! The whole engine.

mod checkpoint;
mod pile;
mod rollback;
mod scene;
mod still;

use playhouse::prelude::{Component, Deserialize, Engine, Rng, Serialize, Transform, Vec3};

use crate::harness::{Case, Outcome, Result, agree, race, time};

pub const CASES: &[Case] = &[
    ("save", save),
    ("checkpoint", checkpoint::checkpoint),
    ("rollback", rollback::rollback),
    ("scene", scene::scene),
    ("empty", still::empty),
    ("still", still::still),
    ("walking", still::walking),
    ("pushing", still::pushing),
    ("pile", pile::pile),
];

#[derive(Component, Serialize, Deserialize)]
#[component(save)]
struct Drift {
    velocity: Vec3,
    age: u32,
}

fn game(entities: u32) -> playhouse::Result<Engine> {
    let level = move |world: &mut playhouse::prelude::World| {
        let mut rng = Rng::new(1);
        let things = (0..entities)
            .map(|age| (Transform::at(rng.direction()), Drift { velocity: rng.direction(), age }));
        world.spawn_batch(things).map(drop)
    };
    Engine::builder().register::<Drift>().level("crowd", level).headless()
}

/// The most memory that the process has held since the last call, in MB, where Linux tells it.
fn take_peak_memory() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    std::fs::write("/proc/self/clear_refs", "5").ok()?;
    let line = status.lines().find(|line| line.starts_with("VmHWM:"))?;
    Some(line.split_whitespace().nth(1)?.parse::<f64>().ok()? / 1e3)
}

/// The median time to save a game and load it into a new engine, its bytes, and the memory that took.
fn round_trip(entities: u32) -> playhouse::Result<(f64, usize, Option<f64>)> {
    take_peak_memory();
    let before = take_peak_memory();
    let (original, mut size, mut outcome) = (game(entities)?, 0, Ok(0));
    let [ms] = race(
        5,
        [&mut || {
            let mut ms = 0.0;
            outcome = game(0).and_then(|mut fresh| {
                let mut loaded = Ok(());
                ms = time(|| {
                    loaded = original.save_to_bytes().and_then(|bytes| {
                        size = bytes.len();
                        fresh.load_from_bytes(&bytes)
                    });
                });
                loaded.and_then(|()| fresh.state_hash())
            });
            ms
        }],
    );
    agree("the state", outcome?, original.state_hash()?).map_err(|error| error.to_string())?;
    Ok((ms, size, take_peak_memory().zip(before).map(|(peak, before)| peak - before)))
}

fn save() -> Result {
    let measure = |entities| round_trip(entities).map_err(|error| error.to_string());
    let (small, large) = (measure(100_000)?, measure(1_000_000)?);
    let mut outcome = Outcome::new(large.0)
        .note(format!("1M entities; {:.1}x the time of 100k", large.0 / small.0))
        .note(format!(
            "{:.1} MB saved, {:.1}x",
            large.1 as f64 / 1e6,
            large.1 as f64 / small.1 as f64
        ));
    if let (Some(small), Some(large)) = (small.2, large.2) {
        outcome = outcome.note(format!(
            "{large:.0} MB of memory for both games and the save, {:.1}x",
            large / small
        ));
    }
    Ok(outcome)
}
