//! The record that hurt, heal and death events are made from.

use crate::StatError;
use crate::check::{self, LARGEST, validated};

validated! {
    /// What happened to a [`Health`](crate::Health). Amounts are what it really lost or gained.
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    #[non_exhaustive]
    pub struct HealthChange {
        /// Lost to hits.
        pub hurt: f32,
        /// Lost to damage over time.
        pub drained: f32,
        /// Gained from healing.
        pub healed: f32,
        /// Gained from regeneration.
        pub regenerated: f32,
        /// It reached zero. This is set once for each life.
        pub died: bool,
        /// It was healed from zero.
        pub revived: bool,
    }
}

impl HealthChange {
    /// Whether nothing happened.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub(super) fn include(&mut self, other: Self) {
        self.hurt = (self.hurt + other.hurt).min(LARGEST);
        self.drained = (self.drained + other.drained).min(LARGEST);
        self.healed = (self.healed + other.healed).min(LARGEST);
        self.regenerated = (self.regenerated + other.regenerated).min(LARGEST);
        self.died |= other.died;
        self.revived |= other.revived;
    }

    fn validate(&self) -> Result<(), StatError> {
        [self.hurt, self.drained, self.healed, self.regenerated]
            .into_iter()
            .try_for_each(|amount| check::amount("a change of health", amount))
    }
}
