//! The simulation and its packs, through the public API.

mod containers;
mod damage;
mod fuel;
mod interactions;
mod pack_fixture;
mod packs;
mod parts;
mod power;
mod properties;
mod puzzles;
mod reload;
mod saves;
mod scenery;
mod surfaces;
mod water;

use playhouse_interactables::*;
use playhouse_math::Vec3;

type Test = Result<(), Box<dyn std::error::Error>>;

const CABIN: &str = include_str!("../../examples/cabin.json");
const HERE: [f32; 3] = [0.0; 3];

fn cabin() -> Interactables {
    Interactables::from_pack(&Pack::from_json(CABIN).unwrap()).unwrap()
}

/// A simulation of one object, called `it`, at the origin.
fn alone(spec: ObjectSpec) -> Interactables {
    let mut sim = Interactables::new();
    sim.add("it", &spec, HERE).unwrap();
    sim
}

fn spec(json: &str) -> ObjectSpec {
    ObjectSpec::from_json(json).unwrap()
}

/// Drains the events, and returns the keys of the messages among them.
fn messages(sim: &mut Interactables) -> Vec<String> {
    let key = |event| match event {
        InteractEvent::Message { key, .. } => Some(key.key().to_owned()),
        _ => None,
    };
    sim.drain_events().into_iter().filter_map(key).collect()
}

fn refusal<T: std::fmt::Debug>(result: Result<T, InteractError>) -> Refusal {
    result.unwrap_err().refusal().expect("a refusal")
}

fn bytes(sim: &Interactables) -> Vec<u8> {
    rmp_serde::to_vec_named(sim).unwrap()
}

#[track_caller]
fn assert_near(found: impl Into<f64>, expected: f64) {
    let found = found.into();
    assert!((found - expected).abs() < 1e-5, "{found} is not {expected}");
}

#[track_caller]
fn assert_at(found: Vec3, expected: [f32; 3]) {
    assert!((found - Vec3::from(expected)).norm() < 1e-3, "{found:?} is not {expected:?}");
}
