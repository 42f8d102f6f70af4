//! The play of a stick or a trigger that counts as none.

use playhouse_components::Result;
use playhouse_kernel::EngineError;
use playhouse_math::Vec2;
use serde::{Deserialize, Serialize};

/// How much of a stick's or a trigger's travel is ignored, as shares of the whole.
///
/// A stick's zones are circles, so its direction is never bent towards an axis. The travel between
/// them is stretched to cover 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct DeadZones {
    /// The tilt up to which a stick is at rest. Default: 0.15.
    pub stick: f32,
    /// The pull up to which a trigger is at rest. Default: 0.06.
    pub trigger: f32,
    /// The last part of the travel, all of which counts as full. Default: 0.05.
    pub rim: f32,
}

impl Default for DeadZones {
    fn default() -> Self {
        Self { stick: 0.15, trigger: 0.06, rim: 0.05 }
    }
}

impl DeadZones {
    /// None at all.
    pub const NONE: Self = Self { stick: 0.0, trigger: 0.0, rim: 0.0 };

    pub(super) fn check(self) -> Result {
        let Self { stick, trigger, rim } = self;
        if [stick, trigger].iter().all(|&zone| zone >= 0.0 && rim >= 0.0 && zone + rim < 1.0) {
            return Ok(());
        }
        let problem = format!(
            "is {stick} for sticks and {trigger} for triggers, with a rim of {rim}; use 0 or more, \
             and keep each with the rim below 1"
        );
        Err(EngineError::setting("the dead zone", problem).into())
    }

    pub(crate) fn of_stick(self, tilt: Vec2) -> Vec2 {
        let length = tilt.norm();
        if length > self.stick {
            tilt / length * self.stretch(length, self.stick)
        } else {
            Vec2::zeros()
        }
    }

    pub(crate) fn of_trigger(self, pull: f32) -> f32 {
        self.stretch(pull, self.trigger)
    }

    fn stretch(self, travel: f32, zone: f32) -> f32 {
        ((travel - zone) / (1.0 - self.rim - zone)).clamp(0.0, 1.0)
    }
}
