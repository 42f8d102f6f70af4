//! Being shoved.

use crate::check::{self, validated};
use crate::{StatError, countdown::Countdown};
use playhouse_math::Vec3;

validated! {
    /// A shove at a steady velocity for a short time. While a character has one, it moves by this
    /// and not by its own intent, and further shoves are ignored. Remove it when it is finished.
    ///
    /// ```
    /// # use playhouse_stats::{*, math::*};
    /// let mut shove = Knockback::new(vec3(8.0, 0.0, 0.0)).for_seconds(0.25);
    /// assert_eq!(shove.update(1.0)?, vec3(2.0, 0.0, 0.0));
    /// assert!(shove.is_finished());
    /// # Ok::<(), StatError>(())
    /// ```
    #[derive(Clone, Copy, Debug, PartialEq)]
    @component("playhouse.Knockback")
    pub struct Knockback {
        velocity: Vec3,
        remaining: Countdown,
    }
}

impl Knockback {
    pub(crate) const DEFAULT_SECONDS: f32 = 0.2;

    /// A shove at this many metres per second, for 0.2 seconds.
    pub fn new(velocity: Vec3) -> Self {
        Self { velocity, remaining: Countdown::new(Self::DEFAULT_SECONDS) }
    }

    /// Sets how long it lasts.
    #[must_use]
    pub fn for_seconds(self, seconds: f32) -> Self {
        Self { remaining: Countdown::new(seconds), ..self }
    }

    /// Metres per second.
    pub fn velocity(&self) -> Vec3 {
        self.velocity.map(check::shown)
    }

    /// Seconds left.
    pub fn remaining(&self) -> f32 {
        self.remaining.seconds()
    }

    /// Whether its time is up.
    pub fn is_finished(&self) -> bool {
        !self.remaining.is_running()
    }

    /// Lets `dt` seconds pass, and returns how far it pushed in them, in metres.
    pub fn update(&mut self, dt: f32) -> Result<Vec3, StatError> {
        self.validate()?;
        Ok(self.velocity * self.remaining.run(check::step(dt)?) as f32)
    }

    /// Reports a bad number given to a constructor or builder.
    pub fn validate(&self) -> Result<(), StatError> {
        check::vector("a part of the knockback velocity", self.velocity)?;
        self.remaining.validate("the knockback duration")
    }
}
