//! One change to a stat, and the rules for repeating it.

use crate::check::{self, validated};
use crate::{StatError, countdown::Countdown};
use serde::{Deserialize, Serialize};

/// The most modifiers on one stat, and the most damage over time on one health.
pub(crate) const LIST_LIMIT: usize = 1024;

/// How a [`Modifier`]'s amount acts. Together they give
/// `(value + flats + base × percents / 100) × multipliers`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ModifierKind {
    /// Adds the amount.
    Flat,
    /// Adds this many hundredths of the stat's base.
    Percent,
    /// Multiplies, after everything has been added.
    Multiply,
}

/// What a newcomer does to those already there with the same source and kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Stacking {
    /// Each applies, on its own clock.
    #[default]
    Stack,
    /// The newcomer replaces them, so the clock starts again.
    Refresh,
    /// One stays, with the strongest amount and the longest time left.
    Strongest,
}

/// Something that follows the [`Stacking`] rules.
pub(crate) trait Stacks {
    fn rule(&self) -> Stacking;
    fn repeats(&self, other: &Self) -> bool;
    /// Takes the other's strength where it is stronger, and its time where it is longer.
    fn absorb(&mut self, other: &Self);
}

pub(crate) fn stack<T: Stacks>(
    list: &mut Vec<T>,
    mut new: T,
    name: &'static str,
) -> Result<(), StatError> {
    if new.rule() != Stacking::Stack {
        list.retain(|old| {
            let repeats = new.repeats(old);
            if repeats && new.rule() == Stacking::Strongest {
                new.absorb(old);
            }
            !repeats
        });
    }
    // A list that lost an entry above has room, so a refusal leaves it as it was.
    check::count(name, list.len() + 1, LIST_LIMIT)?;
    list.push(new);
    Ok(())
}

validated! {
    /// A change to a [`StatValue`](crate::StatValue) that can be taken off again. It names its
    /// source, lasts until removed unless given a duration, and stacks unless told otherwise.
    ///
    /// ```
    /// # use playhouse_stats::{Modifier, Stacking};
    /// let boots = Modifier::percent("boots", 20.0);
    /// let frost = Modifier::multiply("frost", 0.4).for_seconds(2.0).with_stacking(Stacking::Strongest);
    /// assert_eq!((boots.remaining(), frost.remaining()), (None, Some(2.0)));
    /// ```
    #[derive(Clone, Debug, PartialEq)]
    pub struct Modifier {
        source: String,
        kind: ModifierKind,
        amount: f32,
        #[serde(default, rename = "duration")]
        pub(super) clock: Option<Countdown>,
        #[serde(default)]
        stacking: Stacking,
    }
}

impl Modifier {
    fn new(source: String, kind: ModifierKind, amount: f32) -> Self {
        Self { source, kind, amount, clock: None, stacking: Stacking::Stack }
    }

    /// Adds `amount`, which is negative for a penalty.
    pub fn flat(source: impl Into<String>, amount: f32) -> Self {
        Self::new(source.into(), ModifierKind::Flat, amount)
    }

    /// Adds a share of the base: `20.0` is a fifth more, `-50.0` half less.
    pub fn percent(source: impl Into<String>, percent: f32) -> Self {
        Self::new(source.into(), ModifierKind::Percent, percent)
    }

    /// Multiplies by `factor`, which is zero or more.
    pub fn multiply(source: impl Into<String>, factor: f32) -> Self {
        Self::new(source.into(), ModifierKind::Multiply, factor)
    }

    /// Ends by itself after this long.
    #[must_use]
    pub fn for_seconds(mut self, seconds: f32) -> Self {
        self.clock = Some(Countdown::new(seconds));
        self
    }

    /// Sets what it does to modifiers of the same source and kind. Default: [`Stacking::Stack`].
    #[must_use]
    pub fn with_stacking(mut self, stacking: Stacking) -> Self {
        self.stacking = stacking;
        self
    }

    /// The name that it is removed by.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// How its amount acts.
    pub fn kind(&self) -> ModifierKind {
        self.kind
    }

    /// The sum, percentage or factor.
    pub fn amount(&self) -> f32 {
        check::shown(self.amount)
    }

    /// Seconds left, or `None` if it lasts until removed.
    pub fn remaining(&self) -> Option<f32> {
        self.clock.map(Countdown::seconds)
    }

    /// Its stacking rule.
    pub fn stacking(&self) -> Stacking {
        self.stacking
    }

    /// Reports a number that adding this modifier would refuse.
    pub fn validate(&self) -> Result<(), StatError> {
        match self.kind {
            ModifierKind::Multiply => check::amount("the factor", self.amount),
            _ => check::signed("the amount", self.amount),
        }
        .and_then(|()| self.clock.map_or(Ok(()), |clock| clock.validate("the duration")))
        .map_err(|error| error.within("modifier", &self.source))
    }

    pub(super) fn is_penalty(&self) -> bool {
        self.amount < if self.kind == ModifierKind::Multiply { 1.0 } else { 0.0 }
    }

    /// The distance from doing nothing. Halving is as strong as doubling.
    fn strength(&self) -> f32 {
        match self.kind {
            ModifierKind::Multiply => self.amount.max(self.amount.abs().recip()),
            _ => self.amount.abs(),
        }
    }
}

impl Stacks for Modifier {
    fn rule(&self) -> Stacking {
        self.stacking
    }

    fn repeats(&self, other: &Self) -> bool {
        self.kind == other.kind && self.source == other.source
    }

    fn absorb(&mut self, other: &Self) {
        if other.strength() > self.strength() {
            self.amount = other.amount;
        }
        self.clock = self.clock.zip(other.clock).map(|(a, b)| Countdown(a.0.max(b.0)));
    }
}
