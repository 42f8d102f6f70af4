//! The stat itself.

use super::{Modifier, modifier_list::ModifierList};
use crate::StatError;
use crate::check::{self, LARGEST, shown, validated};
use serde::{Deserialize, Serialize};

/// What a stat's modifiers change.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Modified {
    Value,
    Max,
}

validated! {
    /// A number with a base, a current value, a floor, an optional ceiling, and modifiers.
    ///
    /// Every operation clamps, so `min() <= current()` and `current() <= max()` always hold, and
    /// likewise for [`value`](Self::value). Modifiers change the effective value of a stat made with
    /// [`new`](Self::new), and the maximum of one made with [`pool`](Self::pool).
    ///
    /// ```
    /// # use playhouse_stats::*;
    /// let mut stamina = StatValue::pool(100.0);
    /// stamina.add_modifier(Modifier::percent("meal", 50.0))?;
    /// stamina.decrease(30.0)?;
    /// assert_eq!((stamina.current(), stamina.max()), (70.0, Some(150.0)));
    /// stamina.remove_modifiers("meal");
    /// assert_eq!((stamina.current(), stamina.max()), (70.0, Some(100.0)));
    /// # Ok::<(), StatError>(())
    /// ```
    #[derive(Clone, Debug, PartialEq)]
    pub struct StatValue {
        base: f32,
        current: f64,
        min: f32,
        max: Option<f32>,
        modified: Modified,
        modifiers: ModifierList,
        /// The part of a pool that penalties to its maximum keep out of `current`.
        withheld: f64,
    }
}

impl StatValue {
    /// A stat such as speed or armour: it starts at `base`, has a floor of zero and no ceiling, and
    /// modifiers change its effective [`value`](Self::value).
    pub fn new(base: f32) -> Self {
        Self {
            base,
            current: base.into(),
            min: 0.0,
            max: None,
            modified: Modified::Value,
            modifiers: ModifierList::default(),
            withheld: 0.0,
        }
    }

    /// A stat such as stamina: it starts full, and modifiers change its [`max`](Self::max).
    pub fn pool(max: f32) -> Self {
        Self { max: Some(max), modified: Modified::Max, ..Self::new(max) }
    }

    /// Sets the floor, which may be negative, and clamps to it. Default: 0.
    #[must_use]
    pub fn with_min(mut self, min: f32) -> Self {
        self.min = min;
        self.clamp_to_min();
        self
    }

    /// Sets the ceiling, and clamps to it.
    #[must_use]
    pub fn with_max(mut self, max: f32) -> Self {
        self.max = Some(max);
        self.clamp_to_max();
        self
    }

    /// Starts somewhere other than the base, clamped to the ceiling.
    #[must_use]
    pub fn with_current(mut self, current: f32) -> Self {
        self.current = current.into();
        self.clamp_to_max();
        self
    }

    /// The unmodified starting value, which percentages refer to.
    pub fn base(&self) -> f32 {
        shown(self.base)
    }

    /// The value that damage and healing change.
    pub fn current(&self) -> f32 {
        shown(self.current as f32).max(self.min())
    }

    /// The number to play by: `current` with the modifiers applied. For a pool it is `current`.
    pub fn value(&self) -> f32 {
        self.value_with(|_| true)
    }

    /// The floor.
    pub fn min(&self) -> f32 {
        shown(self.min)
    }

    /// The ceiling, if there is one. A pool's includes its modifiers.
    pub fn max(&self) -> Option<f32> {
        self.max.map(|_| self.ceiling())
    }

    /// Where the value lies from the floor (0) to the ceiling (1), for a bar. With no ceiling, the
    /// base stands in for it.
    pub fn fraction(&self) -> f32 {
        let span = self.max().unwrap_or(self.base()) - self.min();
        if span > 0.0 { ((self.value() - self.min()) / span).min(1.0) } else { 0.0 }
    }

    /// Whether `current` is at the ceiling.
    pub fn is_full(&self) -> bool {
        self.max().is_some_and(|max| self.current() >= max)
    }

    /// Whether `current` is at the floor.
    pub fn is_empty(&self) -> bool {
        self.current() <= self.min()
    }

    /// Raises `current`, no higher than the ceiling, and returns how far it rose.
    pub fn increase(&mut self, amount: f32) -> Result<f32, StatError> {
        self.validate()?;
        check::amount("the increase", amount)?;
        Ok(self.raise(amount.into()) as f32)
    }

    /// Lowers `current`, no lower than the floor, and returns how far it fell.
    pub fn decrease(&mut self, amount: f32) -> Result<f32, StatError> {
        self.validate()?;
        check::amount("the decrease", amount)?;
        Ok(self.lower(amount.into()) as f32)
    }

    /// Sets `current`, clamped to the floor and the ceiling.
    pub fn set_current(&mut self, current: f32) -> Result<(), StatError> {
        self.validate()?;
        check::signed("the current value", current)?;
        self.current = current.into();
        self.withheld = 0.0;
        self.clamp_to_max();
        self.clamp_to_min();
        Ok(())
    }

    /// Changes the base for good, as on gaining a level. A pool's maximum becomes the new base and
    /// keeps its contents; any other stat's `current` moves by as much as the base did.
    pub fn set_base(&mut self, base: f32) -> Result<(), StatError> {
        self.validate()?;
        match self.modified {
            Modified::Max => {
                check::between("the maximum", base, self.min, LARGEST)?;
                self.reshape(|stat| (stat.base, stat.max) = (base, Some(base)));
            }
            Modified::Value => {
                check::between("the base", base, self.min, LARGEST)?;
                let moved = self.current - f64::from(self.base) + f64::from(base);
                self.current = moved.min(self.ceiling().into()).max(self.min.into());
                self.base = base;
            }
        }
        Ok(())
    }

    /// Moves the floor, and clamps `current` to it.
    pub fn set_min(&mut self, min: f32) -> Result<(), StatError> {
        self.validate()?;
        check::between("the minimum", min, -LARGEST, self.max.unwrap_or(LARGEST))?;
        self.min = min;
        self.clamp_to_max();
        self.clamp_to_min();
        Ok(())
    }

    /// Moves or removes the unmodified ceiling, and clamps `current` to it. A pool must keep one.
    pub fn set_max(&mut self, max: Option<f32>) -> Result<(), StatError> {
        self.validate()?;
        self.check_max(max)?;
        self.reshape(|stat| stat.max = max);
        Ok(())
    }

    /// Adds a modifier, by its stacking rule. A stat holds at most 1,024.
    pub fn add_modifier(&mut self, modifier: Modifier) -> Result<(), StatError> {
        self.validate()?;
        self.reshape(|stat| stat.modifiers.add(modifier))
    }

    /// Removes every modifier from this source, and returns how many there were.
    pub fn remove_modifiers(&mut self, source: &str) -> usize {
        self.reshape(|stat| stat.modifiers.remove(|modifier| modifier.source() == source))
    }

    /// Removes all modifiers, and returns how many there were.
    pub fn clear_modifiers(&mut self) -> usize {
        self.reshape(|stat| stat.modifiers.remove(|_| true))
    }

    /// The modifiers in force, ordered by kind and amount.
    pub fn modifiers(&self) -> &[Modifier] {
        self.modifiers.as_slice()
    }

    /// Whether a modifier from this source is in force.
    pub fn has_modifier(&self, source: &str) -> bool {
        self.modifiers().iter().any(|modifier| modifier.source() == source)
    }

    /// Lets `dt` seconds pass, ending the timed modifiers that run out.
    pub fn update(&mut self, dt: f32) -> Result<(), StatError> {
        self.validate()?;
        let mut left = check::step(dt)?;
        while left > 0.0 {
            let step = self.limit(left);
            self.run(step);
            left -= step;
        }
        Ok(())
    }

    /// Reports a bad number given to a constructor or builder, as every fallible method also does.
    pub fn validate(&self) -> Result<(), StatError> {
        check::signed("the minimum", self.min)?;
        self.check_max(self.max)?;
        check::signed("the base", self.base)?;
        self.modifiers.validate()?;
        check::between("the current value", self.current as f32, self.min, self.ceiling())?;
        check::between("the withheld part", self.withheld as f32, 0.0, 2.0 * LARGEST)
    }

    fn check_max(&self, max: Option<f32>) -> Result<(), StatError> {
        match max {
            Some(max) => check::between("the maximum", max, self.min, LARGEST),
            None => check::holds(self.modified == Modified::Value, "a pool needs a maximum"),
        }
    }

    /// Validates the pool behind health or mana.
    pub(crate) fn validate_pool(&self, name: &'static str) -> Result<(), StatError> {
        let is_pool = self.modified == Modified::Max && self.min == 0.0;
        check::holds(is_pool, "health and mana need a pool whose minimum is 0")?;
        self.validate_base(name)
    }

    /// Validates a stat whose base cannot be negative, and names the base in the error.
    pub(crate) fn validate_base(&self, name: &'static str) -> Result<(), StatError> {
        check::amount(name, self.base)?;
        self.validate()
    }

    // A number out of all range is left in place by both clamps, for `validate` to report.
    fn clamp_to_max(&mut self) {
        if self.current <= f64::from(LARGEST) {
            self.current = self.current.min(self.ceiling().into());
        }
    }

    fn clamp_to_min(&mut self) {
        if self.current >= f64::from(-LARGEST) {
            self.current = self.current.max(self.min().into());
        }
    }

    pub(crate) fn ceiling(&self) -> f32 {
        self.ceiling_with(|_| true)
    }

    fn ceiling_with(&self, counts: impl Fn(&Modifier) -> bool) -> f32 {
        let max = self.max.map_or(LARGEST, shown);
        let max = match self.modified {
            Modified::Value => max,
            Modified::Max => self.modifiers.apply(max.into(), self.base(), counts) as f32,
        };
        max.min(LARGEST).max(self.min())
    }

    fn value_with(&self, counts: impl Fn(&Modifier) -> bool) -> f32 {
        if self.modified == Modified::Max {
            return self.current();
        }
        let value = self.modifiers.apply(self.current().into(), self.base(), counts) as f32;
        value.min(self.ceiling()).max(self.min())
    }

    /// The value summed over the next `dt` seconds, as modifiers end within them.
    pub(crate) fn integral(&self, dt: f64) -> f64 {
        let (mut time, mut sum) = (0.0, 0.0);
        while time < dt {
            let until = self.modifiers.next_end(time).min(dt);
            let value = self.value_with(|modifier| modifier.clock.is_none_or(|end| end.0 > time));
            sum += f64::from(value) * (until - time);
            time = until;
        }
        sum
    }

    /// Makes a change that may move the ceiling. What a penalty squeezes out of a pool is set aside
    /// and handed back as the ceiling rises again; what only a bonus made room for is lost with it.
    fn reshape<T>(&mut self, change: impl FnOnce(&mut Self) -> T) -> T {
        let before = f64::from(self.ceiling());
        let result = change(self);
        let after = f64::from(self.ceiling());
        if self.current > after {
            self.withheld += self.current - after;
            self.current = after;
        } else if after > before {
            self.withheld -= self.raise(self.withheld.min(after - before));
        }
        let unpenalised = f64::from(self.ceiling_with(|modifier| !modifier.is_penalty()));
        self.withheld = self.withheld.min(unpenalised - after).max(0.0);
        result
    }

    /// Shortens a step so that no modifier ends in the middle of it.
    pub(crate) fn limit(&self, dt: f64) -> f64 {
        self.modifiers.next_end(0.0).min(dt)
    }

    pub(crate) fn run(&mut self, dt: f64) {
        if !self.modifiers().is_empty() {
            self.reshape(|stat| stat.modifiers.run(dt));
        }
    }

    pub(crate) fn raise(&mut self, amount: f64) -> f64 {
        let before = self.current;
        self.current = (before + amount).min(self.ceiling().into());
        (self.current - before).max(0.0)
    }

    pub(crate) fn lower(&mut self, amount: f64) -> f64 {
        let above = (self.current - f64::from(self.min)).max(0.0);
        if above - amount <= self.dust(amount) {
            self.current = self.min.into();
            above
        } else {
            self.current -= amount;
            amount
        }
    }

    /// Whether `amount` can be taken in full.
    pub(crate) fn covers(&self, amount: f64) -> bool {
        amount <= f64::from(self.current() - self.min()) + self.dust(amount)
    }

    /// A difference that only comes from amounts being rounded to `f32`. Ignoring it makes ten hits
    /// of 0.7 empty a pool of 7.
    fn dust(&self, amount: f64) -> f64 {
        let scale = self.max().unwrap_or(self.base()).abs().max(self.current().abs());
        f64::from(scale * f32::EPSILON).min(amount * 1e-3)
    }

    /// Keeps an empty pool empty when a penalty ends.
    pub(crate) fn forget_withheld(&mut self) {
        self.withheld = 0.0;
    }
}
