//! One property changing over one stretch of time.

use playhouse_components::{Entity, Result, World};
use playhouse_kernel::Time;
use serde::{Deserialize, Serialize};

use super::easing::Easing;
use super::property::Property;
use super::turns;
use crate::motion::check::check_amount;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Track {
    /// The value that the game named.
    pub given: Property,
    /// What the object had when the track started.
    pub found: Option<Property>,
    pub seconds: f32,
    pub easing: Easing,
    /// From the given value to the found one.
    pub backwards: bool,
    pub yoyo: bool,
    /// `None` for ever.
    pub rounds: Option<u32>,
    pub name: Option<String>,
    /// Seconds since it started; negative while it waits.
    pub clock: f64,
    /// The frame that it was added in. That frame's time passed before it existed, so does not count.
    pub frame: u64,
}

impl Track {
    pub fn new(given: Property, seconds: f32) -> Self {
        Self {
            given,
            found: None,
            seconds,
            easing: Easing::Linear,
            backwards: false,
            yoyo: false,
            rounds: Some(1),
            name: None,
            clock: 0.0,
            frame: 0,
        }
    }

    fn round(&self) -> f64 {
        f64::from(self.seconds) * if self.yoyo { 2.0 } else { 1.0 }
    }

    /// Seconds until it ends, which may be infinite.
    pub fn remaining(&self) -> f64 {
        self.rounds.map_or(f64::INFINITY, |rounds| self.round() * f64::from(rounds) - self.clock)
    }

    pub fn is_over(&self) -> bool {
        self.remaining() <= Time::SLACK
    }

    pub fn validate(&self) -> Result {
        self.given.validate()?;
        check_amount("the tween's length", self.seconds)?;
        if self.clock == f64::NEG_INFINITY {
            return Err("a part of the tween would wait for ever; put `forever` last".into());
        }
        if self.found.is_none() {
            check_amount("the tween's delay", -self.clock as f32)?;
        }
        if self.rounds == Some(0) || self.rounds.is_none() && self.seconds == 0.0 {
            return Err("the tween repeats nothing; give it a length and at least one round".into());
        }
        Ok(())
    }

    /// The share of the way from its first value to its last.
    fn share(&self) -> f32 {
        if self.is_over() {
            return if self.yoyo { 0.0 } else { 1.0 };
        }
        let t = (self.clock.max(0.0) % self.round() / f64::from(self.seconds)) as f32;
        self.easing.apply(if t > 1.0 { 2.0 - t } else { t })
    }

    /// Gives the object the value of this moment, unless the track is still waiting.
    pub fn show(&mut self, world: &mut World, object: Entity) -> Result {
        if self.clock < -Time::SLACK {
            return Ok(());
        }
        let share = self.share();
        let found = match &self.found {
            Some(found) => found,
            None => {
                let found = self.found.insert(self.given.read(world, object)?);
                if let (&Property::Rotation(from), &Property::Rotation(to)) = (&*found, &self.given)
                {
                    turns::warn_if_shortened(world, object, from, to);
                }
                found
            }
        };
        let (from, to) = if self.backwards { (&self.given, found) } else { (found, &self.given) };
        from.write(to, share, world, object)
    }

    /// The value that the object is on its way back to, if the track ends where it found it.
    pub fn resting_value(&self) -> Option<&Property> {
        self.found.as_ref().filter(|_| self.returns())
    }

    /// Whether it leaves the object as it found it.
    pub fn returns(&self) -> bool {
        self.backwards != self.yoyo
    }
}
