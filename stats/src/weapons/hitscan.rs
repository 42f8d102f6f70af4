//! Shots that arrive at once.

use crate::StatError;
use crate::check::{self, validated};

validated! {
    /// Makes a shot cover its whole range at once, and says how it goes through things.
    ///
    /// ```
    /// # use playhouse_stats::{*, math::*};
    /// let rail = Hitscan::new().with_pierce(2).with_pierce_loss(0.5);
    /// let slug = ProjectileSpec::hitscan(100.0, rail).with_effect(HitEffect::damage(80.0));
    /// assert_eq!(slug.strength_at(30.0, 1), 0.5);
    ///
    /// let flight = Projectile::new(slug, FORWARD).update(0.0, ORIGIN)?;
    /// assert_eq!((flight.to, flight.spent), (FORWARD * 100.0, true));
    /// # Ok::<(), StatError>(())
    /// ```
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    #[non_exhaustive]
    pub struct Hitscan {
        /// How many targets it goes through before one stops it, up to 256. Default: 0.
        #[serde(default, deserialize_with = "check::whole_number")]
        pub pierce: u32,
        /// The share of what strength it has left that each of those takes, from 0 to 1. Default: 0.
        #[serde(default)]
        pub pierce_loss: f32,
        /// The share of its strength that is lost by the end of its range, from 0 to 1. Default: 0.
        #[serde(default)]
        pub falloff: f32,
    }
}

impl Hitscan {
    /// Stops at the first thing that it hits, and is as strong far away as near.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets how many targets it goes through.
    #[must_use]
    pub fn with_pierce(self, pierce: u32) -> Self {
        Self { pierce, ..self }
    }

    /// Sets the share of its strength that each target it goes through takes.
    #[must_use]
    pub fn with_pierce_loss(self, pierce_loss: f32) -> Self {
        Self { pierce_loss, ..self }
    }

    /// Weakens it linearly with distance, by this share at the end of its range.
    #[must_use]
    pub fn with_falloff(self, falloff: f32) -> Self {
        Self { falloff, ..self }
    }

    pub(super) fn validate(&self) -> Result<(), StatError> {
        check::between("the hitscan's `pierce`", self.pierce as f32, 0.0, 256.0)?;
        check::between("the hitscan's `pierce_loss`", self.pierce_loss, 0.0, 1.0)?;
        check::between("the hitscan's `falloff`", self.falloff, 0.0, 1.0)
    }
}
