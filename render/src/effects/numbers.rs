//! The numbers that effects are described with, and their limits.

use std::ops::{Add, Mul, Range, RangeInclusive, Sub};

use playhouse_math::{Rng, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use crate::{Color, RenderError};

/// The most metres, or metres a second, in any setting.
pub(super) const FAR: f32 = 1e6;
/// The most seconds that a particle, a trail or a shake lasts.
pub(super) const LONGEST: f32 = 600.0;
/// The most values in a list of them.
const MOST_STOPS: usize = 256;

pub(super) type Checked = Result<(), RenderError>;

/// A number that each particle draws for itself. A number or a range converts to one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Between(pub f32, pub f32);

impl Between {
    #[inline]
    pub(super) fn draw(self, rng: &mut Rng) -> f32 {
        self.0 + (self.1 - self.0) * rng.next_f32()
    }

    pub(super) fn times(self, factor: f32) -> Self {
        Self(self.0 * factor, self.1 * factor)
    }

    pub(super) fn most(self) -> f32 {
        self.0.max(self.1)
    }
}

impl From<f32> for Between {
    fn from(value: f32) -> Self {
        Self(value, value)
    }
}

impl From<Range<f32>> for Between {
    fn from(range: Range<f32>) -> Self {
        Self(range.start, range.end)
    }
}

/// The value `share` of the way along evenly spaced stops, of which there is at least one.
#[inline]
pub(super) fn along<T>(stops: &[T], share: f32) -> T
where
    T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>,
{
    let last = stops.len() - 1;
    let place = share.clamp(0.0, 1.0) * last as f32;
    let (at, past) = (place as usize, place - (place as usize) as f32);
    let (from, to) = (stops[at], stops[(at + 1).min(last)]);
    from + (to - from) * past
}

/// Linear colours, with their light multiplied by `brightness`.
pub(super) fn linear(colors: &[Color], brightness: f32) -> Vec<Vec4> {
    let gain = Vec3::repeat(brightness).push(1.0);
    let light = |color: &Color| Vec4::from(color.to_linear()).component_mul(&gain);
    colors.iter().map(|color| light(color).map(|channel| channel.min(1e4))).collect()
}

/// Checks the settings of one kind of effect, which it names.
pub(super) struct Limits(pub &'static str);

impl Limits {
    pub fn refuse(&self, field: &str, problem: impl std::fmt::Display) -> Checked {
        Err(RenderError::Effect { cause: format!("the {field} of {} {problem}", self.0) })
    }

    pub fn numbers(&self, field: &str, values: &[f32], range: RangeInclusive<f32>) -> Checked {
        let Some(value) = values.iter().find(|&value| !range.contains(value)) else {
            return Ok(());
        };
        self.refuse(field, format_args!("is {value}; use {} to {}", range.start(), range.end()))
    }

    pub fn colors(&self, field: &str, colors: &[Color]) -> Checked {
        self.stops(field, colors.len())?;
        colors.iter().try_for_each(|color| self.numbers(field, &color.to_array(), 0.0..=FAR))
    }

    pub fn factors(&self, field: &str, factors: &[f32]) -> Checked {
        self.stops(field, factors.len()).and(self.numbers(field, factors, 0.0..=FAR))
    }

    fn stops(&self, field: &str, count: usize) -> Checked {
        if (1..=MOST_STOPS).contains(&count) {
            return Ok(());
        }
        self.refuse(field, format_args!("has {count} values; give 1 to {MOST_STOPS}"))
    }
}

/// A builder method for each field, which takes its type, or after `into` what converts to that.
macro_rules! setters {
    (into $($field:ident: $kind:ty),+) => {
        setters!($($field: impl Into<$kind>),+);
    };
    (switch $($field:ident),+) => {$(
        #[doc = concat!("Turns on [`", stringify!($field), "`](field@Self::", stringify!($field), ").")]
        #[must_use]
        pub fn $field(mut self) -> Self {
            self.$field = true;
            self
        }
    )+};
    ($($field:ident: $kind:ty),+) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](field@Self::", stringify!($field), ").")]
        #[must_use]
        pub fn $field(mut self, $field: $kind) -> Self {
            self.$field = $field.into();
            self
        }
    )+};
}
pub(super) use setters;
