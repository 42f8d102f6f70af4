//! Refilling a pool over time.

use crate::{StatError, check, countdown::Countdown};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Regeneration {
    pub(super) per_second: f32,
    pub(super) delay: f32,
    pub(super) pause: Countdown,
}

impl Regeneration {
    pub(super) fn validate(&self) -> Result<(), StatError> {
        check::amount("the regeneration rate", self.per_second)?;
        check::amount("the regeneration delay", self.delay)?;
        self.pause.validate("the regeneration pause")
    }

    pub(super) fn set_rate(&mut self, per_second: f32) -> Result<(), StatError> {
        check::amount("the regeneration rate", per_second)?;
        self.per_second = per_second;
        Ok(())
    }

    pub(super) fn interrupt(&mut self) {
        self.pause = Countdown::new(self.delay);
    }

    /// What comes back in a step that does not pass the end of the pause.
    pub(super) fn run(&mut self, dt: f64) -> f64 {
        let gain = if self.pause.is_running() { 0.0 } else { f64::from(self.per_second) * dt };
        self.pause.run(dt);
        gain
    }
}
