//! The crate's behaviour, through its public API.

mod bad_numbers;
mod hits;
mod hitscan;
mod missing_methods;
mod modifiers;
mod motion;
mod properties;
mod saved_state;
mod vitals;
mod weapons;
mod weapons_file;

use serde::{Serialize, de::DeserializeOwned};
use std::fmt::Debug;

type Outcome = Result<(), playhouse_stats::StatError>;

const FIXTURE: &str = include_str!("../fixtures/weapons-v1.json");

const FRAME_RATES: [u32; 7] = [1, 7, 30, 50, 60, 144, 1000];

/// The steps that make up whole seconds at a frame rate.
fn frames(seconds: u32, rate: u32) -> impl Iterator<Item = f32> {
    std::iter::repeat_n(1.0 / rate as f32, (seconds * rate) as usize)
}

#[track_caller]
fn assert_near(got: f32, expected: f32) {
    assert!((got - expected).abs() <= 1e-4 * expected.abs().max(1.0), "{got} is not {expected}");
}

/// Checks that a value survives JSON and both forms of MessagePack, bit for bit.
#[track_caller]
fn assert_round_trips<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: &T) {
    let bytes = rmp_serde::to_vec(value).unwrap();
    let copies: [T; 3] = [
        serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap(),
        rmp_serde::from_slice(&bytes).unwrap(),
        rmp_serde::from_slice(&rmp_serde::to_vec_named(value).unwrap()).unwrap(),
    ];
    for copy in &copies {
        assert_eq!(copy, value);
        assert_eq!(rmp_serde::to_vec(copy).unwrap(), bytes);
    }
}
