//! A pool that is spent all or nothing.

use super::regeneration::Regeneration;
use crate::check::{self, validated};
use crate::{Modifier, StatError, StatValue};

validated! {
    /// A pool that pays for spells and shots, all or nothing, and can refill over time.
    ///
    /// ```
    /// # use playhouse_stats::*;
    /// let mut mana = Mana::new(100.0).with_regeneration(2.0);
    /// assert!(mana.spend(70.0)?);
    /// assert!(!mana.spend(40.0)?);
    /// mana.update(5.0)?;
    /// assert_eq!(mana.current(), 40.0);
    /// # Ok::<(), StatError>(())
    /// ```
    #[derive(Clone, Debug, PartialEq)]
    @component("playhouse.Mana")
    pub struct Mana {
        stat: StatValue,
        regeneration: Regeneration,
    }
}

impl Mana {
    /// A full pool that does not regenerate.
    pub fn new(max: f32) -> Self {
        Self { stat: StatValue::pool(max), regeneration: Regeneration::default() }
    }

    /// Starts at less than the maximum.
    #[must_use]
    pub fn with_current(mut self, current: f32) -> Self {
        self.stat = self.stat.with_current(current);
        self
    }

    /// Regains this much each second. Default: 0.
    #[must_use]
    pub fn with_regeneration(mut self, per_second: f32) -> Self {
        self.regeneration.per_second = per_second;
        self
    }

    /// Pauses regeneration for this long after mana is spent or drained. Default: 0.
    #[must_use]
    pub fn with_regeneration_delay(mut self, seconds: f32) -> Self {
        self.regeneration.delay = seconds;
        self
    }

    /// How much there is.
    pub fn current(&self) -> f32 {
        self.stat.current()
    }

    /// How much it holds, modifiers included.
    pub fn max(&self) -> f32 {
        self.stat.ceiling()
    }

    /// From 0 (empty) to 1 (full), for a bar.
    pub fn fraction(&self) -> f32 {
        self.stat.fraction()
    }

    /// What it regains each second.
    pub fn regeneration(&self) -> f32 {
        check::shown(self.regeneration.per_second)
    }

    /// The pool underneath, with its base and modifiers.
    pub fn stat(&self) -> &StatValue {
        &self.stat
    }

    /// Whether [`spend`](Self::spend) would pay this cost.
    pub fn can_afford(&self, cost: f32) -> bool {
        cost >= 0.0 && self.stat.covers(cost.into())
    }

    /// Pays the whole cost and returns `true`, or pays nothing and returns `false`.
    pub fn spend(&mut self, cost: f32) -> Result<bool, StatError> {
        self.validate()?;
        check::amount("the mana cost", cost)?;
        let paid = self.can_afford(cost);
        if paid {
            self.drain(cost)?;
        }
        Ok(paid)
    }

    /// Takes as much of `amount` as there is, and returns what it took.
    pub fn drain(&mut self, amount: f32) -> Result<f32, StatError> {
        self.validate()?;
        check::amount("the mana drained", amount)?;
        let taken = self.stat.lower(amount.into());
        if taken > 0.0 {
            self.regeneration.interrupt();
        }
        Ok(taken as f32)
    }

    /// Adds as much of `amount` as fits, and returns what it added.
    pub fn restore(&mut self, amount: f32) -> Result<f32, StatError> {
        self.validate()?;
        check::amount("the mana restored", amount)?;
        Ok(self.stat.raise(amount.into()) as f32)
    }

    /// Changes the unmodified maximum for good.
    pub fn set_max(&mut self, max: f32) -> Result<(), StatError> {
        self.validate()?;
        self.stat.set_base(max)
    }

    /// Changes what it regains each second.
    pub fn set_regeneration(&mut self, per_second: f32) -> Result<(), StatError> {
        self.regeneration.set_rate(per_second)
    }

    /// Adds a modifier to the maximum.
    pub fn add_modifier(&mut self, modifier: Modifier) -> Result<(), StatError> {
        self.validate()?;
        self.stat.add_modifier(modifier)
    }

    /// Removes every modifier from this source, and returns how many there were.
    pub fn remove_modifiers(&mut self, source: &str) -> usize {
        self.stat.remove_modifiers(source)
    }

    /// Lets `dt` seconds pass: regenerates, and ends the modifiers that run out.
    pub fn update(&mut self, dt: f32) -> Result<(), StatError> {
        self.validate()?;
        let mut left = check::step(dt)?;
        while left > 0.0 {
            let step = self.stat.limit(self.regeneration.pause.limit(left));
            self.stat.raise(self.regeneration.run(step));
            self.stat.run(step);
            left -= step;
        }
        Ok(())
    }

    /// Reports a bad number given to a constructor or builder.
    pub fn validate(&self) -> Result<(), StatError> {
        self.stat.validate_pool("the maximum mana")?;
        self.regeneration.validate()
    }
}
