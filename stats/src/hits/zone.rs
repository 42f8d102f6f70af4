//! An area that lingers.

use super::{AreaEffect, Battlefield, impact::pulse};
use crate::StatError;
use crate::check::{self, LONGEST_BUSY_STEP, validated};
use crate::countdown::{Countdown, SLACK};
use playhouse_math::Vec3;

validated! {
    /// A pool of fire or a cloud of gas: an [`AreaEffect`] that pulses at once, then at its
    /// interval until its duration is over. Its position is the game's to keep.
    #[derive(Clone, Debug, PartialEq)]
    @component("playhouse.EffectZone")
    pub struct EffectZone {
        area: AreaEffect,
        remaining: Countdown,
        pulses: u64,
    }
}

impl EffectZone {
    /// A zone that has not pulsed yet. It pulses at least once, even with no duration.
    pub fn new(area: AreaEffect) -> Self {
        Self { remaining: Countdown::new(area.duration), area, pulses: 0 }
    }

    /// Its radius and effects.
    pub fn area(&self) -> &AreaEffect {
        &self.area
    }

    /// Seconds left.
    pub fn remaining(&self) -> f32 {
        self.remaining.seconds()
    }

    /// Whether its time is up.
    pub fn is_finished(&self) -> bool {
        self.pulses > 0 && !self.remaining.is_running()
    }

    /// Lets `dt` seconds (at most 60) pass, runs the pulses that fall within them around `center`,
    /// and returns how many did.
    pub fn update<B>(&mut self, dt: f32, center: Vec3, field: &mut B) -> Result<u32, B::Error>
    where
        B: Battlefield + ?Sized,
    {
        self.validate()?;
        check::between("the time step", dt, 0.0, LONGEST_BUSY_STEP)?;
        check::vector("a part of the zone's centre", center)?;
        if dt == 0.0 {
            return Ok(0);
        }
        let before = self.pulses;
        self.remaining.run(dt.into());
        self.pulses = self.pulses_due().max(before);
        for _ in before..self.pulses {
            pulse(&self.area, center, field)?;
        }
        Ok((self.pulses - before) as u32)
    }

    /// Reports a bad number given to the area.
    pub fn validate(&self) -> Result<(), StatError> {
        self.area.validate()?;
        check::between("the zone's time left", self.remaining.0 as f32, 0.0, self.area.duration)?;
        check::holds(
            self.pulses_due() <= self.pulses.saturating_add(1),
            "a zone has fewer `pulses` than its age implies",
        )
    }

    /// How many pulses fall before the present moment. One that lands on it, as far as `f32`
    /// durations can tell, belongs to the next step.
    fn pulses_due(&self) -> u64 {
        let age = f64::from(self.area.duration) - self.remaining.0;
        let settled = age * (1.0 - f64::from(f32::EPSILON)) - SLACK;
        ((settled / f64::from(self.area.interval)).ceil() as u64).max(1)
    }
}
