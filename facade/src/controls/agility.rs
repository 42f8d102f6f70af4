//! The inertia and the jumps of a third-person controller, for a first-person one that asks.

use playhouse_collision::Character;
use playhouse_math::{ORIGIN, Vec3};
use serde::{Deserialize, Serialize};

use super::jump::{self, Jump, Jumper, Rules};
use super::pace;
use super::settings::check;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Agility {
    /// In m/s², with the share of that which it has in the air. With none it has no inertia.
    pub acceleration: Option<(f32, f32)>,
    pub air_jumps: u32,
    pub short_jump: f32,
    pub jump_buffer: f32,
    velocity: Vec3,
    jump: Jump,
}

impl Default for Agility {
    fn default() -> Self {
        Self {
            acceleration: None,
            air_jumps: 0,
            short_jump: 1.0,
            jump_buffer: 0.0,
            velocity: ORIGIN,
            jump: Jump::default(),
        }
    }
}

impl Agility {
    pub fn check(&self) -> Result<(), String> {
        let (rate, share) = self.acceleration.unwrap_or_default();
        check([
            ("acceleration", rate, 0.0),
            ("air_control", share, 0.0),
            ("jump_buffer", self.jump_buffer, 0.0),
        ])?;
        jump::check_share(self.short_jump)
    }

    /// Forgets its speed and its jumps.
    pub fn reset(&mut self) {
        (self.velocity, self.jump) = (ORIGIN, Jump::default());
    }

    /// Tells the character what to do for `dt` seconds. If a jump starts, says whether in the air.
    pub fn drive(
        &mut self,
        body: &mut Character,
        wish: Vec3,
        button: JumpButton,
        dt: f32,
    ) -> Option<bool> {
        if button.is_pressed {
            self.jump.press(Jumper::Player, self.jump_buffer);
        }
        let rules =
            Rules { speed: body.jump_speed, shortest: self.short_jump, air_jumps: self.air_jumps };
        let jumped = self.jump.update(body, &rules, button.is_held, dt);
        match self.acceleration {
            Some((rate, in_air)) => {
                let rate = if body.is_grounded() { rate } else { rate * in_air };
                pace::accelerate(body, &mut self.velocity, wish, rate, dt);
            }
            None => body.walk(wish),
        }
        jumped
    }
}

#[derive(Clone, Copy)]
pub(super) struct JumpButton {
    pub is_pressed: bool,
    pub is_held: bool,
}
