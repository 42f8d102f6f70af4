//! The frame count, and the time that the game sees.

use playhouse_components::Result;
use serde::{Deserialize, Serialize};

use crate::EngineError;

/// The game's time, read with [`world.time()`](crate::KernelExt::time).
///
/// *Game time* is the clock's time multiplied by the scale, and stands still in a pause.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Time {
    frame: u64,
    total: f64,
    in_level: f64,
    pub(super) clock_dt: f64,
    pub(super) dt: f64,
    scale: f32,
    fixed_dt: f64,
    /// Game time that no fixed step has covered yet.
    unstepped: f64,
    /// Whether the game was paused when the running frame began.
    #[serde(skip)]
    pub(super) paused: bool,
}

impl Time {
    /// The most fixed steps in one frame. Time beyond them is dropped, so the game slows down
    /// instead of falling ever further behind.
    pub const MAX_FIXED_STEPS: u32 = 5;

    /// The largest time scale.
    pub const MAX_SCALE: f32 = 1000.0;

    /// A countdown within this many seconds of its end is over, since lengths given as `f32`, and
    /// sums of frames, are rounded.
    pub const SLACK: f64 = 1e-5;

    /// The fixed steps in a second, unless the builder says otherwise.
    pub(crate) const FIXED_RATE: f64 = 50.0;

    pub(crate) fn new(fixed_rate: f64) -> Self {
        Self {
            frame: 0,
            total: 0.0,
            in_level: 0.0,
            clock_dt: 0.0,
            dt: 0.0,
            scale: 1.0,
            fixed_dt: fixed_rate.recip(),
            unstepped: 0.0,
            paused: false,
        }
    }

    /// How many frames have begun, across levels and pauses.
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// Seconds of game time since the level opened.
    pub fn elapsed(&self) -> f64 {
        self.in_level
    }

    /// Seconds of the clock since the game began, across levels and pauses, not scaled.
    pub fn total(&self) -> f64 {
        self.total
    }

    /// The seconds of game time in this frame; 0 in a pause.
    pub fn dt(&self) -> f32 {
        self.dt as f32
    }

    /// The seconds of the clock in this frame, whatever the scale or pause.
    pub fn unscaled_dt(&self) -> f32 {
        self.clock_dt as f32
    }

    /// The seconds in a fixed step.
    pub fn fixed_dt(&self) -> f32 {
        self.fixed_dt as f32
    }

    /// How far game time is past the last fixed step, from 0 to 1, for drawing between steps.
    pub fn fixed_fraction(&self) -> f32 {
        (self.unstepped / self.fixed_dt).clamp(0.0, 1.0) as f32
    }

    /// How fast game time runs; 1 by default.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// Makes game time run `scale` times as fast from the next frame on.
    ///
    /// # Errors
    /// If `scale` is not from 0 to [`MAX_SCALE`](Self::MAX_SCALE).
    pub fn set_scale(&mut self, scale: f32) -> Result {
        if !(0.0..=Self::MAX_SCALE).contains(&scale) {
            let problem = format!("is {scale}; use a number from 0 to {}", Self::MAX_SCALE);
            return Err(EngineError::Setting { what: "the time scale", problem }.into());
        }
        self.scale = scale;
        Ok(())
    }

    /// Begins a frame of `seconds`, and returns how many fixed steps it holds.
    pub(crate) fn begin_frame(&mut self, seconds: f64, paused: bool) -> u32 {
        self.frame = self.frame.wrapping_add(1);
        self.total += seconds;
        (self.clock_dt, self.paused) = (seconds, paused);
        self.dt = if paused { 0.0 } else { seconds * f64::from(self.scale) };
        self.in_level += self.dt;
        self.unstepped += self.dt;
        let steps = ((self.unstepped + Self::SLACK) / self.fixed_dt).floor();
        self.unstepped -= steps * self.fixed_dt;
        (steps as u32).min(Self::MAX_FIXED_STEPS)
    }

    pub(crate) fn begin_level(&mut self) {
        (self.in_level, self.unstepped) = (0.0, 0.0);
    }
}

impl Default for Time {
    fn default() -> Self {
        Self::new(Self::FIXED_RATE)
    }
}
