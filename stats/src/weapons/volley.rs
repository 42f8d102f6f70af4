//! What goes into a weapon's update, and what comes out.

use serde::{Deserialize, Serialize};
use std::fmt;

/// The state of a weapon's trigger during a step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WeaponTrigger {
    /// Not pulled, or the weapon is holstered.
    #[default]
    Released,
    /// Pulled for the whole step.
    Held,
}

/// Why a held trigger fired nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Misfire {
    /// The magazine is being filled.
    Reloading,
    /// The last shot was too recent.
    CoolingDown,
    /// The trigger has not been held for long enough.
    Charging,
    /// A single-shot weapon's trigger has not been released since the last shot.
    NotReleased,
    /// The shooter has too little mana, or none.
    NotEnoughMana,
}

impl fmt::Display for Misfire {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Reloading => "reloading",
            Self::CoolingDown => "cooling down",
            Self::Charging => "charging",
            Self::NotReleased => "trigger not released",
            Self::NotEnoughMana => "not enough mana",
        })
    }
}

/// One shot, already paid for. [`Weapon::launch`](crate::Weapon::launch) makes its projectiles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Shot {
    /// How many seconds before the end of the step it was fired.
    pub age: f32,
}

/// What a weapon did in one step.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Volley {
    /// The shots, oldest first. There are several when the step is longer than the cooldown.
    pub shots: Vec<Shot>,
    /// Why there were none, if the trigger was held.
    pub misfire: Option<Misfire>,
    /// A reload began.
    pub reload_started: bool,
    /// A reload ended, and the magazine was filled.
    pub reload_finished: bool,
}
