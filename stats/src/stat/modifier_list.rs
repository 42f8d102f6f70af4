//! The modifiers on one stat, and their arithmetic.

use super::{LIST_LIMIT, Modifier, ModifierKind, stack};
use crate::{StatError, check};
use playhouse_math::__sort::CompactSort;
use serde::{Deserialize, Serialize};

const NAME: &str = "modifiers on one stat";

/// Sorted by kind and amount, so that rounding does not depend on the order of arrival.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct ModifierList(Vec<Modifier>);

impl ModifierList {
    pub(super) fn as_slice(&self) -> &[Modifier] {
        &self.0
    }

    /// Each entry was checked on its way in, so only the length is in question.
    pub(super) fn validate(&self) -> Result<(), StatError> {
        check::count(NAME, self.0.len(), LIST_LIMIT)
    }

    pub(super) fn add(&mut self, modifier: Modifier) -> Result<(), StatError> {
        modifier.validate()?;
        if modifier.clock.is_none_or(|clock| clock.is_running()) {
            stack(&mut self.0, modifier, NAME)?;
            self.0.compact_sort_by(|a, b| {
                a.kind().cmp(&b.kind()).then(a.amount().total_cmp(&b.amount()))
            });
        }
        Ok(())
    }

    /// Removes those that match, and counts them.
    pub(super) fn remove(&mut self, mut matches: impl FnMut(&mut Modifier) -> bool) -> usize {
        let before = self.0.len();
        self.0.retain_mut(|modifier| !matches(modifier));
        before - self.0.len()
    }

    /// Runs the clocks, and counts the modifiers that ended.
    pub(super) fn run(&mut self, dt: f64) -> usize {
        self.remove(|modifier| {
            modifier.clock.as_mut().is_some_and(|clock| {
                clock.run(dt);
                !clock.is_running()
            })
        })
    }

    /// The first time later than `after`, in seconds from now, at which a modifier ends.
    pub(super) fn next_end(&self, after: f64) -> f64 {
        let ends = self.0.iter().filter_map(|modifier| Some(modifier.clock?.0));
        ends.filter(|&end| end > after).fold(f64::INFINITY, f64::min)
    }

    /// Applies the modifiers that `counts` picks. The result is finite.
    pub(super) fn apply(&self, value: f64, base: f32, counts: impl Fn(&Modifier) -> bool) -> f64 {
        let (mut sum, mut product) = (value, 1.0_f64);
        for modifier in self.0.iter().filter(|modifier| counts(modifier)) {
            let amount = f64::from(modifier.amount());
            match modifier.kind() {
                ModifierKind::Flat => sum += amount,
                ModifierKind::Percent => sum += f64::from(base) * amount / 100.0,
                ModifierKind::Multiply => product = (product * amount).min(1e200),
            }
        }
        sum * product
    }
}
