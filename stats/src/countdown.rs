//! The clock behind every duration in the crate.

use crate::{StatError, check};
use serde::{Deserialize, Serialize};

/// A clock this close to its end, in seconds, has ended. Steps are `f32`, so a whole number of them
/// can miss a round duration by a hair, which would otherwise cost a whole frame.
pub(crate) const SLACK: f64 = 1e-6;

/// Seconds left, counting down to zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Countdown(pub(crate) f64);

impl Countdown {
    pub(crate) fn new(seconds: f32) -> Self {
        Self(seconds.into())
    }

    pub(crate) fn is_running(self) -> bool {
        self.0 > 0.0
    }

    pub(crate) fn seconds(self) -> f32 {
        check::shown(self.0 as f32)
    }

    /// Runs for `dt` and returns the time used up: all that was left, if this step ends it.
    pub(crate) fn run(&mut self, dt: f64) -> f64 {
        if dt > 0.0 && self.0 <= dt + SLACK {
            std::mem::take(&mut self.0)
        } else {
            self.0 -= dt;
            dt
        }
    }

    /// Shortens a step so that it does not pass the end of this clock.
    pub(crate) fn limit(self, dt: f64) -> f64 {
        if self.is_running() { dt.min(self.0) } else { dt }
    }

    pub(crate) fn validate(self, name: &'static str) -> Result<(), StatError> {
        check::amount(name, self.0 as f32)?;
        check::holds(self.0 >= 0.0, "a time left is negative; use zero or more")
    }
}
