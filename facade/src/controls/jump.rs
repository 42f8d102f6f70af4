//! When a press becomes a jump, and how letting go shortens it.

use playhouse_collision::Character;
use playhouse_kernel::Time;
use playhouse_math::vec3;
use serde::{Deserialize, Serialize};

/// Who holds the button.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Jumper {
    Player,
    Script,
    Nobody,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Jump {
    pub air_jumps_used: u32,
    /// A press that has not become a jump yet, and the seconds for which it still may.
    waiting: Option<(Jumper, f32)>,
    /// Who made the jump that is on its way up, and can still be cut short.
    rising: Option<Jumper>,
    /// The character's upward speed before its last move, unless that move began a jump.
    last_rise: Option<f32>,
}

/// The numbers of a controller that shape its jumps.
pub(super) struct Rules {
    /// Upwards, in m/s.
    pub speed: f32,
    /// The share of its height that the shortest jump reaches.
    pub shortest: f32,
    pub air_jumps: u32,
}

impl Jump {
    pub fn press(&mut self, by: Jumper, buffer: f32) {
        self.waiting = Some((by, buffer));
    }

    pub fn end_scripted(&mut self) {
        let holders = self.waiting.iter_mut().map(|(by, _)| by).chain(&mut self.rising);
        holders.filter(|by| **by == Jumper::Script).for_each(|by| *by = Jumper::Nobody);
    }

    /// Starts or cuts a jump before a move of `dt` seconds. If one starts, says whether in the air.
    pub fn update(
        &mut self,
        body: &mut Character,
        rules: &Rules,
        is_held: bool,
        dt: f32,
    ) -> Option<bool> {
        let rise = body.momentum().y;
        // Gravity only slows it, so this was a spring or a blast. That is not the player's to cut short.
        let is_thrown = self.last_rise.is_some_and(|last| rise > last.max(0.0));
        if is_thrown || body.is_grounded() {
            self.air_jumps_used = 0;
        }
        if is_thrown || rise <= 0.0 {
            self.rising = None;
        }

        let mut started = None;
        if let Some((by, seconds)) = self.waiting.take().filter(|_| rules.speed > 0.0) {
            let in_air = !body.can_jump();
            if !in_air || self.air_jumps_used < rules.air_jumps {
                set_rise(body, rules.speed.max(rise));
                self.air_jumps_used += u32::from(in_air);
                // Cutting a jump that added nothing would take away what the spring gave.
                (self.rising, started) = ((rules.speed > rise).then_some(by), Some(in_air));
            } else if seconds - dt >= -Time::SLACK as f32 {
                self.waiting = Some((by, seconds - dt));
            }
        }

        let has_let_go =
            |by: &mut Jumper| *by == Jumper::Nobody || *by == Jumper::Player && !is_held;
        if self.rising.take_if(has_let_go).is_some() {
            // Height goes with the square of speed.
            set_rise(body, body.momentum().y * rules.shortest.sqrt());
        }
        // A jump from a rising platform gains that platform's speed during its first move.
        self.last_rise = started.is_none().then(|| body.momentum().y);
        started
    }
}

pub(super) fn check_share(short_jump: f32) -> Result<(), String> {
    if (0.0..=1.0).contains(&short_jump) {
        return Ok(());
    }
    Err(format!("its short_jump is {short_jump}; use 0 to 1"))
}

fn set_rise(body: &mut Character, rise: f32) {
    let momentum = body.momentum();
    body.launch(vec3(momentum.x, rise, momentum.z));
}
