//! A weapon in hand and a weapon in reserve.

use super::{Volley, Weapon, WeaponTrigger};
use crate::{Intent, Mana, StatError};
use serde::{Deserialize, Serialize};

/// A primary weapon, which fires, and a secondary, which waits.
///
/// It holds [`Weapon`]s, or the game's ids of weapons that are kept elsewhere.
///
/// ```
/// # use playhouse_stats::*;
/// let mut hands = Loadout::new("handgun").with_secondary("sword");
/// hands.swap();
/// assert_eq!(hands.equip("bazooka"), Some("sword"));
/// assert_eq!((hands.primary, hands.secondary), (Some("bazooka"), Some("handgun")));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Loadout<W = Weapon> {
    /// The weapon in hand.
    pub primary: Option<W>,
    /// The holstered weapon.
    pub secondary: Option<W>,
}

impl<W> Default for Loadout<W> {
    fn default() -> Self {
        Self { primary: None, secondary: None }
    }
}

impl<W> Loadout<W> {
    /// One weapon, in hand.
    pub fn new(primary: W) -> Self {
        Self { primary: Some(primary), secondary: None }
    }

    /// Adds a holstered weapon.
    #[must_use]
    pub fn with_secondary(self, secondary: W) -> Self {
        Self { secondary: Some(secondary), ..self }
    }

    /// Draws the secondary and holsters the primary. With no secondary it does nothing, and
    /// returns `false`.
    pub fn swap(&mut self) -> bool {
        let can = self.secondary.is_some();
        if can {
            std::mem::swap(&mut self.primary, &mut self.secondary);
        }
        can
    }

    /// Takes a weapon in hand. The one that was there is holstered if there is room, and otherwise
    /// returned, to be dropped.
    pub fn equip(&mut self, weapon: W) -> Option<W> {
        let old = self.primary.replace(weapon);
        if self.secondary.is_some() { old } else { std::mem::replace(&mut self.secondary, old) }
    }

    /// The weapons that it holds, primary first.
    pub fn iter(&self) -> impl Iterator<Item = &W> {
        self.primary.iter().chain(&self.secondary)
    }
}

impl Loadout<Weapon> {
    /// Serves and clears the intent's requests to swap and to reload, then updates both weapons:
    /// the primary with the intent's trigger, and the secondary holstered. Returns what the primary
    /// did.
    pub fn update(
        &mut self,
        dt: f32,
        intent: &mut Intent,
        mana: Option<&mut Mana>,
    ) -> Result<Volley, StatError> {
        crate::check::step(dt)?;
        self.iter().try_for_each(|weapon| weapon.check_update(dt, mana.as_deref()))?;
        if std::mem::take(&mut intent.swap) {
            self.swap();
        }
        let wants_reload = std::mem::take(&mut intent.reload);
        if let Some(holstered) = &mut self.secondary {
            holstered.update(dt, WeaponTrigger::Released, None)?;
        }
        let Some(weapon) = &mut self.primary else { return Ok(Volley::default()) };
        let reload_started = wants_reload && weapon.reload();
        let mut volley = weapon.update(dt, intent.trigger(), mana)?;
        volley.reload_started |= reload_started;
        Ok(volley)
    }

    /// Reports a bad number in either weapon's definition.
    pub fn validate(&self) -> Result<(), StatError> {
        self.iter().try_for_each(Weapon::validate)
    }
}
