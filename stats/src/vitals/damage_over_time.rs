//! Poison, burning and bleeding.

use crate::check::{self, validated};
use crate::{Stacking, StatError, countdown::Countdown, stat::Stacks};

validated! {
    /// Steady damage for a while. Give it to [`Health::afflict`](crate::Health::afflict), or list
    /// it among a projectile's effects.
    #[derive(Clone, Debug, PartialEq)]
    pub struct DamageOverTime {
        source: String,
        per_second: f32,
        #[serde(rename = "duration")]
        pub(super) clock: Countdown,
        #[serde(default = "refresh")]
        stacking: Stacking,
    }
}

fn refresh() -> Stacking {
    Stacking::Refresh
}

impl DamageOverTime {
    /// Deals `per_second` for `seconds`. `source` is the name that it stacks and is cured by.
    pub fn new(source: impl Into<String>, per_second: f32, seconds: f32) -> Self {
        let clock = Countdown::new(seconds);
        Self { source: source.into(), per_second, clock, stacking: refresh() }
    }

    /// Sets what it does to damage from the same source. Default: [`Stacking::Refresh`].
    #[must_use]
    pub fn with_stacking(mut self, stacking: Stacking) -> Self {
        self.stacking = stacking;
        self
    }

    /// The name that it stacks and is cured by.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// The damage each second.
    pub fn per_second(&self) -> f32 {
        check::shown(self.per_second)
    }

    /// Seconds left.
    pub fn remaining(&self) -> f32 {
        self.clock.seconds()
    }

    /// Its stacking rule.
    pub fn stacking(&self) -> Stacking {
        self.stacking
    }

    /// Reports a number that afflicting with this would refuse.
    pub fn validate(&self) -> Result<(), StatError> {
        check::amount("`per_second`", self.per_second)
            .and_then(|()| self.clock.validate("`duration`"))
            .map_err(|error| error.within("damage over time", &self.source))
    }

    pub(crate) fn scaled(&self, strength: f32) -> Self {
        Self { per_second: self.per_second * strength, ..self.clone() }
    }

    /// Runs for `dt` and returns the damage due.
    pub(super) fn run(&mut self, dt: f64) -> f64 {
        self.clock.run(dt) * f64::from(self.per_second)
    }
}

impl Stacks for DamageOverTime {
    fn rule(&self) -> Stacking {
        self.stacking
    }

    fn repeats(&self, other: &Self) -> bool {
        self.source == other.source
    }

    fn absorb(&mut self, other: &Self) {
        self.per_second = self.per_second.max(other.per_second);
        self.clock.0 = self.clock.0.max(other.clock.0);
    }
}
