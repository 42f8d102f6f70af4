//! The checks that numbers pass on entry, from a call or from a file.

use crate::StatError;
use playhouse_math::Vec3;
use serde::{Deserialize, Deserializer, de::Error};

/// The largest magnitude of any number. The product of two still fits an `f32`.
pub(crate) const LARGEST: f32 = 1e15;

/// The longest step, in seconds, of an update whose work grows with the step.
pub(crate) const LONGEST_BUSY_STEP: f32 = 60.0;

pub(crate) fn between(name: &'static str, value: f32, min: f32, max: f32) -> Result<(), StatError> {
    if (min..=max).contains(&value) {
        Ok(())
    } else {
        Err(StatError::OutOfRange { name, value, min, max })
    }
}

pub(crate) fn amount(name: &'static str, value: f32) -> Result<(), StatError> {
    between(name, value, 0.0, LARGEST)
}

pub(crate) fn signed(name: &'static str, value: f32) -> Result<(), StatError> {
    between(name, value, -LARGEST, LARGEST)
}

pub(crate) fn vector(name: &'static str, value: Vec3) -> Result<(), StatError> {
    value.iter().try_for_each(|&part| signed(name, part))
}

/// Checks a frame's length, and widens it for the clocks.
pub(crate) fn step(dt: f32) -> Result<f64, StatError> {
    amount("the time step", dt).map(|()| dt.into())
}

pub(crate) fn count(name: &'static str, count: usize, limit: usize) -> Result<(), StatError> {
    if count <= limit { Ok(()) } else { Err(StatError::TooMany { name, limit }) }
}

pub(crate) fn holds(condition: bool, problem: &'static str) -> Result<(), StatError> {
    if condition { Ok(()) } else { Err(StatError::Inconsistent { problem }) }
}

/// What a getter shows: zero in place of a refused number that a constructor was given.
pub(crate) fn shown(value: f32) -> f32 {
    if value.abs() <= LARGEST { value } else { 0.0 }
}

/// The unit vector along a checked vector, however short it is, or `None` for zero.
pub(crate) fn direction(vector: Vec3) -> Option<Vec3> {
    vector.cast::<f64>().try_normalize(0.0).map(|unit| unit.cast())
}

/// Reads a count, which a file may also write as `6.0`.
pub(crate) fn whole_number<'de, D: Deserializer<'de>>(input: D) -> Result<u32, D::Error> {
    if !input.is_human_readable() {
        return u32::deserialize(input);
    }
    let number = f64::deserialize(input)?;
    let refusal = || D::Error::custom(format_args!("{number} is no count; use a whole number"));
    Some(number as u32).filter(|&whole| f64::from(whole) == number).ok_or_else(refusal)
}

/// Declares a struct that serialises field by field, and whose `Deserialize` refuses unknown
/// fields and whatever the struct's `validate` refuses. With `@component(name)` it is a saved
/// component too, under the `components` feature, and a world refuses the same values.
macro_rules! validated {
    (
        $(#[$meta:meta])*
        $(@component($saved_as:literal))?
        $vis:vis struct $name:ident {
            $($(#[$field_meta:meta])* $field_vis:vis $field:ident: $type:ty,)*
        }
    ) => {
        #[derive(serde::Serialize)]
        $(#[$meta])*
        $(#[cfg_attr(
            feature = "components",
            derive(playhouse_components::Component),
            component(save, name = $saved_as, check = Self::validate)
        )])?
        $vis struct $name {
            $($(#[$field_meta])* $field_vis $field: $type,)*
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                // It shadows the outer name so that serde's messages name the public type.
                #[derive(serde::Deserialize)]
                #[serde(deny_unknown_fields)]
                struct $name {
                    $($(#[$field_meta])* $field: $type,)*
                }
                let unchecked = $name::deserialize(input)?;
                let value = Self { $($field: unchecked.$field,)* };
                value.validate().map_err(serde::de::Error::custom)?;
                Ok(value)
            }
        }
    };
}

pub(crate) use validated;
