//! Checking the numbers that a game gives.

use std::ops::RangeInclusive;

/// Says what is wrong with a number that is out of range or NaN.
pub(super) fn within(what: &str, value: f32, range: RangeInclusive<f32>) -> Result<(), String> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(format!("its {what} is {value}; use a number from {} to {}", range.start(), range.end()))
}
