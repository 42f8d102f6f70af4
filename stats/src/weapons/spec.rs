//! The definition of a weapon.

use super::ProjectileSpec;
use crate::check::{self, LARGEST, validated};
use crate::{Properties, PropertyValue, StatError};
use serde::{Deserialize, Serialize};

/// What holding the trigger does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FireMode {
    /// Keeps firing.
    #[default]
    Automatic,
    /// Fires once, and then not until the trigger has been released.
    Single,
}

validated! {
    /// How many shots a weapon holds. Reserves are unlimited.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[non_exhaustive]
    pub struct Magazine {
        /// Shots between reloads, from 1 to 1,000,000.
        #[serde(deserialize_with = "check::whole_number")]
        pub rounds: u32,
        /// Seconds that a reload takes.
        pub reload: f32,
    }
}

impl Magazine {
    /// Holds `rounds` shots, and takes `reload` seconds to fill again.
    pub fn new(rounds: u32, reload: f32) -> Self {
        Self { rounds, reload }
    }

    fn validate(&self) -> Result<(), StatError> {
        check::between("the magazine's `rounds`", self.rounds as f32, 1.0, 1e6)?;
        check::amount("the magazine's `reload`", self.reload)
    }
}

validated! {
    /// What a kind of weapon does. A [`Weapon`](crate::Weapon) adds a name, ammunition and clocks.
    ///
    /// ```
    /// # use playhouse_stats::*;
    /// let pellet = ProjectileSpec::new(40.0, 12.0).with_effect(HitEffect::damage(6.0));
    /// let shotgun = WeaponSpec::new(0.7, pellet).with_magazine(2, 1.5).with_pellets(8).with_spread(0.15);
    /// shotgun.validate()?;
    /// # Ok::<(), StatError>(())
    /// ```
    #[derive(Clone, Debug, PartialEq)]
    #[non_exhaustive]
    pub struct WeaponSpec {
        /// Seconds from one shot to the next, at least 0.001.
        pub cooldown: f32,
        /// What it fires.
        pub projectile: ProjectileSpec,
        /// Default: none, so it never reloads.
        #[serde(default)]
        pub magazine: Option<Magazine>,
        /// Mana for each shot. Default: 0.
        #[serde(default)]
        pub mana_cost: f32,
        /// Default: [`FireMode::Automatic`].
        #[serde(default)]
        pub mode: FireMode,
        /// Seconds for which the trigger must be held, once ready, before each shot. Default: 0.
        #[serde(default)]
        pub charge: f32,
        /// Projectiles in each shot, from 1 to 1,024. Default: 1.
        #[serde(default = "one", deserialize_with = "check::whole_number")]
        pub pellets: u32,
        /// The most that a projectile strays from the aim, in radians, up to π. Default: 0.
        #[serde(default)]
        pub spread: f32,
        /// The game's own values, such as an icon or a sound. Default: none.
        #[serde(default)]
        pub properties: Properties,
    }
}

fn one() -> u32 {
    1
}

impl WeaponSpec {
    /// Fires `projectile` every `cooldown` seconds, at no cost.
    pub fn new(cooldown: f32, projectile: ProjectileSpec) -> Self {
        Self {
            cooldown,
            projectile,
            magazine: None,
            mana_cost: 0.0,
            mode: FireMode::Automatic,
            charge: 0.0,
            pellets: one(),
            spread: 0.0,
            properties: Properties::new(),
        }
    }

    /// Holds `rounds` shots, and takes `reload` seconds to fill again.
    #[must_use]
    pub fn with_magazine(self, rounds: u32, reload: f32) -> Self {
        Self { magazine: Some(Magazine::new(rounds, reload)), ..self }
    }

    /// Sets the mana for each shot.
    #[must_use]
    pub fn with_mana_cost(self, mana_cost: f32) -> Self {
        Self { mana_cost, ..self }
    }

    /// Sets what holding the trigger does.
    #[must_use]
    pub fn with_mode(self, mode: FireMode) -> Self {
        Self { mode, ..self }
    }

    /// Sets how long the trigger must be held before each shot.
    #[must_use]
    pub fn with_charge(self, seconds: f32) -> Self {
        Self { charge: seconds, ..self }
    }

    /// Sets the number of projectiles in each shot.
    #[must_use]
    pub fn with_pellets(self, pellets: u32) -> Self {
        Self { pellets, ..self }
    }

    /// Sets the most that a projectile strays from the aim.
    #[must_use]
    pub fn with_spread(self, radians: f32) -> Self {
        Self { spread: radians, ..self }
    }

    /// Adds a value of the game's own.
    #[must_use]
    pub fn with_property(self, name: impl Into<String>, value: impl Into<PropertyValue>) -> Self {
        Self { properties: self.properties.with(name, value), ..self }
    }

    /// Reports the first field that is out of range.
    pub fn validate(&self) -> Result<(), StatError> {
        check::between("`cooldown`", self.cooldown, 0.001, LARGEST)?;
        self.projectile.validate()?;
        self.magazine.as_ref().map_or(Ok(()), Magazine::validate)?;
        check::amount("`mana_cost`", self.mana_cost)?;
        check::amount("`charge`", self.charge)?;
        check::between("`pellets`", self.pellets as f32, 1.0, 1024.0)?;
        check::between("`spread` (in radians)", self.spread, 0.0, std::f32::consts::PI)?;
        self.properties.validate()
    }
}
