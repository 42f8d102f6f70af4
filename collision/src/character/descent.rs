//! Whether a character keeps up with ground that is going down.
//!
//! A rider gains downward speed no faster than it would fall. The ground may get a little ahead of
//! that, because one that is moved at fixed steps goes in jerks, and then it has left the rider.

use serde::{Deserialize, Serialize};

/// A lift may start this fast, in m/s, and keep its rider. Games rarely ease their lifts in.
const SUDDEN_START: f32 = 12.0;
/// Ground that is no body is taken to be moved at least this often, in seconds.
const USUAL_STEP: f32 = 0.02;
/// How far the ground may get ahead of a fall, in metres, beside the jerks of its steps.
const LEAD: f32 = 0.05;
/// The seconds over which the ground's speed is averaged.
const SMOOTHING: f32 = 0.12;
/// Ground that sinks slower than this, in m/s, is only settling, and gives a rider no speed.
const SETTLING: f32 = 0.1;
/// Nothing is remembered of a descent that is no faster than this, in m/s, so an ordinary lift
/// adds nothing to a save.
const GENTLE: f32 = 3.5;

/// How a rider has been going down.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Descent {
    /// In m/s downwards; 0 before the ground has gone down.
    speed: f32,
    /// How far the ground has got ahead of a fall, in metres.
    lead: f32,
    /// The seconds since the ground last moved.
    idle: f32,
    /// How fast the rider was falling when it landed, until the ground first moves or stays put.
    landing_speed: f32,
    /// The ground has moved once. It may have begun late in that frame, so its speed is not known.
    is_starting: bool,
    /// The part of `speed` that a sudden start gave, until the ground has settled to a speed.
    head_start: f32,
}

/// What the ground did during one move of its rider.
#[derive(Clone, Copy)]
pub(super) struct GroundMotion {
    /// How far it went down, in metres.
    pub drop: f32,
    /// If it is a body that is going down: its speed, and the length of its steps in seconds.
    pub body: Option<(f32, f32)>,
}

pub(super) enum Outcome {
    Carried,
    /// The ground has been speeding up faster than gravity.
    Outrun,
    /// The ground is suddenly somewhere else.
    Teleported,
}

impl Descent {
    pub fn landed_at(speed: f32) -> Self {
        Self { landing_speed: if speed > SUDDEN_START { speed } else { 0.0 }, ..Self::default() }
    }

    /// What must be kept of it for the next move.
    pub fn remembered(self) -> Self {
        if self.speed.max(self.landing_speed) > GENTLE { self } else { Self::default() }
    }

    pub fn is_none(&self) -> bool {
        *self == Self::default()
    }

    pub fn is_valid(&self) -> bool {
        let Self { speed, lead, idle, landing_speed, head_start, .. } = *self;
        [speed, lead, idle, landing_speed, head_start]
            .iter()
            .all(|number| (0.0..=1e9).contains(number))
    }

    /// The downward speed that a rider takes with it when it leaves the ground.
    pub fn speed(&self) -> f32 {
        if self.speed > SETTLING { self.speed } else { 0.0 }
    }

    /// Takes in `dt` seconds of `ground`'s motion, for a rider that would fall at `gravity` m/s².
    pub fn follow(&mut self, ground: GroundMotion, gravity: f32, dt: f32) -> Outcome {
        let (drop, step) = (ground.drop, ground.body.map_or(0.0, |it| it.1).max(USUAL_STEP));
        if drop <= 0.0 {
            self.idle += dt;
            if drop < 0.0 || self.idle > step * 1.01 || self.speed + self.landing_speed == 0.0 {
                // A body is still going down in the frames between its steps.
                let speed = ground.body.filter(|_| drop == 0.0).map_or(0.0, |it| it.0);
                *self = Self { speed: if speed > GENTLE { 0.0 } else { speed }, ..Self::default() };
            }
            return Outcome::Carried;
        }
        let elapsed = dt + std::mem::take(&mut self.idle);
        let start_limit = SUDDEN_START.max(std::mem::take(&mut self.landing_speed));
        // A frame may hold one more step of a body than its length suggests.
        let seconds = if ground.body.is_some() { elapsed + step } else { elapsed.max(step) };
        let limit = 1.5 * self.speed + start_limit;
        if drop > limit * seconds + 0.001 {
            return Outcome::Teleported;
        }
        let speed = ground.body.map_or(drop / elapsed, |it| it.0);
        let was_still = self.speed <= SETTLING;
        if was_still && ground.body.is_some() && speed > start_limit {
            return Outcome::Teleported;
        }
        if std::mem::replace(&mut self.is_starting, was_still) && speed > self.speed || was_still {
            let before = self.speed;
            self.speed = speed.min(start_limit).max(before);
            self.head_start += (self.speed - before - gravity * elapsed).max(0.0);
            return Outcome::Carried;
        }

        let falling = self.speed + gravity * elapsed;
        let lead = self.lead + (speed - falling) * elapsed;
        if lead > 0.0 {
            (self.speed, self.lead) = (falling, lead);
        } else {
            // Slowing is averaged, or the short steps among the long would count as braking.
            let weight = if ground.body.is_some() { 1.0 } else { (elapsed / SMOOTHING).min(1.0) };
            let slowed = self.speed + (speed - self.speed) * weight;
            (self.speed, self.lead, self.head_start) = (slowed.max(speed), 0.0, 0.0);
        }
        if self.lead <= LEAD + 1.5 * self.speed * step.max(dt) {
            return Outcome::Carried;
        }
        self.speed = (self.speed - self.head_start).max(0.0);
        Outcome::Outrun
    }
}
