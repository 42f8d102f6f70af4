//! What drives a joint.

use serde::{Deserialize, Serialize};

use crate::error::Fault;
use crate::limits;

/// A motor stops this near to its target or a limit, in radians or metres, so that it can sleep.
const NEAR_ENOUGH: f32 = 5e-4;

/// What a motor tries to do. Its numbers are in radians for a hinge or ball, and in metres for a
/// slider.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum MotorGoal {
    /// Keep going at this speed, per second.
    Speed(f32),
    /// Go to a place, and hold it.
    Toward {
        /// The angle, whole turns included, or the distance.
        target: f32,
        /// How fast it goes there, per second.
        speed: f32,
    },
    /// Pull harder the further it is from a place. A hinge takes the shorter way round.
    Spring {
        /// The angle or distance at which it is relaxed.
        target: f32,
        /// The torque or force for each radian or metre from there.
        stiffness: f32,
        /// The torque or force against each radian or metre a second.
        damping: f32,
    },
}

/// Drives a hinge or slider, or the twist of a ball joint.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Motor {
    /// What it tries to do.
    pub goal: MotorGoal,
    /// The most that it pushes with: newtons for a slider, and otherwise N·m. Defaults to 1e7.
    pub max_force: f32,
}

impl Motor {
    fn new(goal: MotorGoal) -> Self {
        Self { goal, max_force: limits::HUGE }
    }

    /// Keeps going at `speed`.
    pub fn speed(speed: f32) -> Self {
        Self::new(MotorGoal::Speed(speed))
    }

    /// Goes to `target` at `speed`, and holds it.
    pub fn toward(target: f32, speed: f32) -> Self {
        Self::new(MotorGoal::Toward { target, speed })
    }

    /// [Springs](MotorGoal::Spring) back to `target`, as a door closer or a suspension does.
    pub fn spring(target: f32, stiffness: f32, damping: f32) -> Self {
        Self::new(MotorGoal::Spring { target, stiffness, damping })
    }

    /// Resists any movement with up to `max_force`, as a stiff hinge does.
    pub fn friction(max_force: f32) -> Self {
        Self::speed(0.0).max_force(max_force)
    }

    /// Sets [`max_force`](#structfield.max_force).
    #[must_use]
    pub fn max_force(self, max_force: f32) -> Self {
        Self { max_force, ..self }
    }

    /// The speed to ask for in a step from `position`, which ends within `limits`.
    pub(super) fn wanted_speed(&self, position: f32, limits: Option<(f32, f32)>, dt: f32) -> f32 {
        // Covering half of what is left in each step settles without overshooting.
        let pace = |room: f32| if room > NEAR_ENOUGH { room * 0.5 / dt } else { 0.0 };
        let within = |speed: f32, (min, max): (f32, f32)| {
            speed.clamp(-pace(position - min), pace(max - position))
        };
        let speed = match self.goal {
            MotorGoal::Speed(speed) => speed,
            MotorGoal::Toward { target, speed } => {
                within(speed.copysign(target - position), (target, target))
            }
            MotorGoal::Spring { .. } => 0.0,
        };
        limits.map_or(speed, |limits| within(speed, limits))
    }

    pub(super) fn check(&self) -> Result<(), Fault> {
        let signed = |field, value| limits::within(field, value, -1e6, 1e6, "within ±1e6");
        limits::force("the motor's max force", self.max_force)?;
        match self.goal {
            MotorGoal::Speed(speed) => signed("the motor's speed", speed),
            MotorGoal::Toward { target, speed } => {
                signed("the motor's target", target).and(limits::amount("the motor's speed", speed))
            }
            MotorGoal::Spring { target, stiffness, damping } => {
                signed("the motor's target", target)?;
                limits::size("the motor's stiffness", stiffness)?;
                limits::amount("the motor's damping", damping)
            }
        }
    }
}
