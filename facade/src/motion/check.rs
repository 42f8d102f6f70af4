//! The range of the times, speeds and coordinates that motion accepts.

use playhouse_components::Result;
use playhouse_math::Vec3;

use crate::EngineError;

/// The largest time, speed or coordinate. Sums and products of a few still fit an `f32`.
const LARGEST: f32 = 1e9;

pub(crate) fn check_amount(what: &'static str, value: f32) -> Result<(), EngineError> {
    if (0.0..=LARGEST).contains(&value) {
        return Ok(());
    }
    Err(EngineError::setting(what, format!("is {value}; use a number from 0 to 1e9")))
}

pub(crate) fn check_numbers(what: &'static str, values: &[f32]) -> Result<(), EngineError> {
    if values.iter().all(|value| value.abs() <= LARGEST) {
        return Ok(());
    }
    Err(EngineError::setting(what, format!("is {values:?}; use numbers within ±1e9")))
}

pub(crate) fn check_vector(what: &'static str, value: Vec3) -> Result<(), EngineError> {
    check_numbers(what, value.as_slice())
}
