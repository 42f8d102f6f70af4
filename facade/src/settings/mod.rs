//! The player's settings and save slots.

use playhouse_components::Result;
use playhouse_kernel::{Plugin, Setup};

/// The player's settings and save slots.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct SettingsPlugin {}

impl Plugin for SettingsPlugin {
    fn install(self, _: &mut Setup<'_>) -> Result {
        Ok(())
    }
}
