//! How fast a character walks.

use crate::check::{self, validated};
use crate::{Modifier, StatError, StatValue};
use playhouse_math::Vec3;

validated! {
    /// Metres per second, as a [`StatValue`] whose modifiers are its hastes and slows.
    ///
    /// ```
    /// # use playhouse_stats::*;
    /// let mut speed = MoveSpeed::new(5.0);
    /// speed.add_modifier(Modifier::multiply("mud", 0.4).for_seconds(2.0))?;
    /// assert_eq!(speed.value(), 2.0);
    /// assert_eq!(speed.distance(3.0)?, 2.0 * 2.0 + 5.0);
    /// # Ok::<(), StatError>(())
    /// ```
    #[derive(Clone, Debug, PartialEq)]
    @component("playhouse.MoveSpeed")
    pub struct MoveSpeed {
        stat: StatValue,
    }
}

impl MoveSpeed {
    /// A base speed in metres per second, with no ceiling.
    pub fn new(metres_per_second: f32) -> Self {
        Self { stat: StatValue::new(metres_per_second) }
    }

    /// The slowest that modifiers can make it. Default: 0.
    #[must_use]
    pub fn with_min(self, metres_per_second: f32) -> Self {
        Self { stat: self.stat.with_min(metres_per_second) }
    }

    /// The fastest that modifiers can make it.
    #[must_use]
    pub fn with_max(self, metres_per_second: f32) -> Self {
        Self { stat: self.stat.with_max(metres_per_second) }
    }

    /// The speed now, modifiers included.
    pub fn value(&self) -> f32 {
        self.stat.value()
    }

    /// The stat underneath, with its base and modifiers.
    pub fn stat(&self) -> &StatValue {
        &self.stat
    }

    /// Changes the unmodified speed for good.
    pub fn set_base(&mut self, metres_per_second: f32) -> Result<(), StatError> {
        self.validate()?;
        self.stat.set_base(metres_per_second)
    }

    /// Adds a haste or a slow, by its stacking rule.
    pub fn add_modifier(&mut self, modifier: Modifier) -> Result<(), StatError> {
        self.validate()?;
        self.stat.add_modifier(modifier)
    }

    /// Removes every modifier from this source, and returns how many there were.
    pub fn remove_modifiers(&mut self, source: &str) -> usize {
        self.stat.remove_modifiers(source)
    }

    /// Removes all modifiers, and returns how many there were.
    pub fn clear_modifiers(&mut self) -> usize {
        self.stat.clear_modifiers()
    }

    /// Lets `dt` seconds pass, ending the modifiers that run out.
    pub fn update(&mut self, dt: f32) -> Result<(), StatError> {
        self.validate()?;
        self.stat.update(dt)
    }

    /// The metres covered in the next `dt` seconds, allowing for modifiers that end within them.
    pub fn distance(&self, dt: f32) -> Result<f32, StatError> {
        self.validate()?;
        Ok(self.stat.integral(check::step(dt)?) as f32)
    }

    /// Where `dt` seconds of going straight from `from` to `to` end. It never overshoots.
    pub fn step_towards(&self, from: Vec3, to: Vec3, dt: f32) -> Result<Vec3, StatError> {
        check::vector("a part of the position", from)?;
        check::vector("a part of the destination", to)?;
        let (reach, gap) = (self.distance(dt)?, (to - from).norm());
        Ok(if gap <= reach { to } else { from + (to - from) * (reach / gap) })
    }

    /// Reports a bad number given to a constructor or builder.
    pub fn validate(&self) -> Result<(), StatError> {
        check::amount("the least move speed", self.stat.min())?;
        self.stat.validate_base("the move speed")
    }
}
