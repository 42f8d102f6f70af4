//! Hurting, healing and dying.

use super::{DamageOverTime, HealthChange, regeneration::Regeneration};
use crate::check::{self, validated};
use crate::countdown::Countdown;
use crate::stat::{LIST_LIMIT, stack};
use crate::{Modifier, StatError, StatValue};

const AFFLICTIONS: &str = "afflictions on one health";

validated! {
    /// Hit points, from zero to a maximum. Reaching zero is a death, reported once; healing above
    /// zero begins another life.
    ///
    /// Each operation returns what it did, and also adds that to a record, so that one place can
    /// raise events whoever dealt the blow: see [`take_changes`](Self::take_changes).
    ///
    /// ```
    /// # use playhouse_stats::*;
    /// let mut health = Health::new(3.0).with_invulnerability(0.5);
    /// assert_eq!(health.hurt(2.0)?.hurt, 2.0);
    /// assert_eq!(health.hurt(2.0)?.hurt, 0.0); // too soon after the last hit
    /// health.update(0.5)?;
    /// assert!(health.hurt(2.0)?.died);
    /// assert!(!health.hurt(2.0)?.died);
    /// # Ok::<(), StatError>(())
    /// ```
    #[derive(Clone, Debug, PartialEq)]
    @component("playhouse.Health")
    pub struct Health {
        stat: StatValue,
        regeneration: Regeneration,
        grace_after_hit: f32,
        /// Blocks hits only.
        grace: Countdown,
        /// Blocks damage over time too.
        shield: Countdown,
        afflictions: Vec<DamageOverTime>,
        changes: HealthChange,
    }
}

impl Health {
    /// Full health, with no regeneration and no invulnerability.
    pub fn new(max: f32) -> Self {
        Self {
            stat: StatValue::pool(max),
            regeneration: Regeneration::default(),
            grace_after_hit: 0.0,
            grace: Countdown::default(),
            shield: Countdown::default(),
            afflictions: Vec::new(),
            changes: HealthChange::default(),
        }
    }

    /// Starts at less than the maximum.
    #[must_use]
    pub fn with_current(mut self, current: f32) -> Self {
        self.stat = self.stat.with_current(current);
        self
    }

    /// Ignores hits for this long after each one that lands. Damage over time goes on. Default: 0.
    #[must_use]
    pub fn with_invulnerability(mut self, seconds: f32) -> Self {
        self.grace_after_hit = seconds;
        self
    }

    /// Regains this much each second while alive. Default: 0.
    #[must_use]
    pub fn with_regeneration(mut self, per_second: f32) -> Self {
        self.regeneration.per_second = per_second;
        self
    }

    /// Pauses regeneration for this long after any damage. Default: 0.
    #[must_use]
    pub fn with_regeneration_delay(mut self, seconds: f32) -> Self {
        self.regeneration.delay = seconds;
        self
    }

    /// The hit points left.
    pub fn current(&self) -> f32 {
        self.stat.current()
    }

    /// The most it can have, modifiers included.
    pub fn max(&self) -> f32 {
        self.stat.ceiling()
    }

    /// From 0 (dead) to 1 (full), for a bar.
    pub fn fraction(&self) -> f32 {
        self.stat.fraction()
    }

    /// Whether it is at zero.
    pub fn is_dead(&self) -> bool {
        self.stat.is_empty()
    }

    /// Whether it is above zero.
    pub fn is_alive(&self) -> bool {
        !self.is_dead()
    }

    /// Whether a hit would be ignored now.
    pub fn is_invulnerable(&self) -> bool {
        self.grace.is_running() || self.shield.is_running()
    }

    /// What it regains each second.
    pub fn regeneration(&self) -> f32 {
        check::shown(self.regeneration.per_second)
    }

    /// The damage over time in force, oldest first.
    pub fn afflictions(&self) -> &[DamageOverTime] {
        &self.afflictions
    }

    /// The pool underneath, with its base and modifiers.
    pub fn stat(&self) -> &StatValue {
        &self.stat
    }

    /// Deals a hit. It does nothing to the dead or the invulnerable.
    pub fn hurt(&mut self, damage: f32) -> Result<HealthChange, StatError> {
        self.validate()?;
        check::amount("the damage", damage)?;
        Ok(self.record(|health, change| {
            if damage > 0.0 && health.is_alive() && !health.is_invulnerable() {
                change.hurt = health.stat.lower(damage.into()) as f32;
                health.grace = Countdown::new(health.grace_after_hit);
                health.regeneration.interrupt();
            }
        }))
    }

    /// Heals, up to the maximum. Healing the dead revives them.
    pub fn heal(&mut self, amount: f32) -> Result<HealthChange, StatError> {
        self.validate()?;
        check::amount("the healing", amount)?;
        Ok(self.record(|health, change| change.healed = health.stat.raise(amount.into()) as f32))
    }

    /// Takes all that is left, through any invulnerability.
    pub fn kill(&mut self) -> HealthChange {
        self.record(|health, change| {
            if health.is_alive() {
                change.hurt = health.stat.lower(f64::MAX) as f32;
            }
        })
    }

    /// Blocks hits and damage over time for `seconds` from now, in place of any earlier call.
    pub fn make_invulnerable(&mut self, seconds: f32) -> Result<(), StatError> {
        check::amount("the invulnerability", seconds)?;
        self.shield = Countdown::new(seconds);
        Ok(())
    }

    /// Starts damage over time, by its stacking rule. Death ends it. A health holds at most 1,024.
    pub fn afflict(&mut self, affliction: DamageOverTime) -> Result<(), StatError> {
        self.validate()?;
        affliction.validate()?;
        if self.is_dead() || !affliction.clock.is_running() {
            return Ok(());
        }
        stack(&mut self.afflictions, affliction, AFFLICTIONS)
    }

    /// Ends the damage over time from this source, and returns how many there were.
    pub fn cure(&mut self, source: &str) -> usize {
        self.afflictions.extract_if(.., |affliction| affliction.source() == source).count()
    }

    /// Changes the unmodified maximum for good. A maximum of zero kills.
    pub fn set_max(&mut self, max: f32) -> Result<(), StatError> {
        self.validate()?;
        self.change_max(|stat| stat.set_base(max))
    }

    /// Changes what it regains each second.
    pub fn set_regeneration(&mut self, per_second: f32) -> Result<(), StatError> {
        self.regeneration.set_rate(per_second)
    }

    /// Adds a modifier to the maximum. A maximum of zero kills.
    pub fn add_modifier(&mut self, modifier: Modifier) -> Result<(), StatError> {
        self.validate()?;
        self.change_max(|stat| stat.add_modifier(modifier))
    }

    /// Removes every modifier from this source, and returns how many there were.
    pub fn remove_modifiers(&mut self, source: &str) -> usize {
        self.change_max(|stat| stat.remove_modifiers(source))
    }

    /// Lets `dt` seconds pass: deals damage over time, regenerates, and runs down invulnerability
    /// and modifiers.
    pub fn update(&mut self, dt: f32) -> Result<HealthChange, StatError> {
        self.validate()?;
        let mut left = check::step(dt)?;
        let mut total = HealthChange::default();
        self.grace.run(left);
        // Rates are constant from the end of one clock to the end of the next, so cutting the step
        // there gives the same result at any frame rate.
        while left > 0.0 {
            let mut step = self.stat.limit(self.shield.limit(left));
            step = self.afflictions.iter().fold(step, |step, each| each.clock.limit(step));
            if !self.is_draining() {
                step = self.regeneration.pause.limit(step);
            }
            total.include(self.record(|health, change| health.flow(step, change)));
            total.include(self.record(|health, _| health.stat.run(step)));
            left -= step;
        }
        Ok(total)
    }

    /// Whether [`take_changes`](Self::take_changes) has anything to give.
    pub fn has_changes(&self) -> bool {
        !self.changes.is_empty()
    }

    /// All that has happened since the last call, added up, or `None` if nothing has.
    pub fn take_changes(&mut self) -> Option<HealthChange> {
        Some(std::mem::take(&mut self.changes)).filter(|changes| !changes.is_empty())
    }

    /// Reports a bad number given to a constructor or builder.
    pub fn validate(&self) -> Result<(), StatError> {
        self.stat.validate_pool("the maximum health")?;
        self.regeneration.validate()?;
        check::amount("the invulnerability", self.grace_after_hit)?;
        self.grace.validate("the invulnerability left")?;
        self.shield.validate("the invulnerability left")?;
        check::count(AFFLICTIONS, self.afflictions.len(), LIST_LIMIT)
    }

    fn is_draining(&self) -> bool {
        !self.shield.is_running() && self.afflictions.iter().any(|each| each.per_second() > 0.0)
    }

    /// One stretch of time in which no rate changes.
    fn flow(&mut self, dt: f64, change: &mut HealthChange) {
        let draining = self.is_draining();
        let due: f64 = self.afflictions.iter_mut().map(|each| each.run(dt)).sum();
        self.afflictions.retain(|each| each.clock.is_running());
        self.shield.run(dt);
        let (mut gain, mut loss) = (self.regeneration.run(dt), 0.0);
        if self.is_dead() {
            return;
        }
        if draining {
            loss = due;
            self.regeneration.interrupt();
            if self.regeneration.pause.is_running() {
                gain = 0.0;
            }
        }
        if gain >= loss {
            gain = loss + self.stat.raise(gain - loss);
        } else {
            // Both stop at the moment of death.
            let share = self.stat.lower(loss - gain) / (loss - gain);
            (gain, loss) = (gain * share, loss * share);
        }
        change.regenerated = (gain as f32).min(check::LARGEST);
        change.drained = (loss as f32).min(check::LARGEST);
    }

    fn change_max<T>(&mut self, change: impl FnOnce(&mut StatValue) -> T) -> T {
        let was_alive = self.is_alive();
        let result = change(&mut self.stat);
        self.settle(was_alive, HealthChange::default());
        result
    }

    fn record(&mut self, act: impl FnOnce(&mut Self, &mut HealthChange)) -> HealthChange {
        let (was_alive, mut change) = (self.is_alive(), HealthChange::default());
        act(self, &mut change);
        self.settle(was_alive, change)
    }

    /// Notes a death or a revival, and adds the change to the record.
    fn settle(&mut self, was_alive: bool, mut change: HealthChange) -> HealthChange {
        change.died = was_alive && self.is_dead();
        change.revived = !was_alive && self.is_alive();
        if change.died {
            self.afflictions.clear();
            self.grace = Countdown::default();
            self.stat.forget_withheld();
        }
        self.changes.include(change);
        change
    }
}
