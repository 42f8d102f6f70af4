//! The player's settings and save slots.

#[expect(dead_code, reason = "the settings file is the user of its checks")]
mod values;

use playhouse_components::Result;
use playhouse_kernel::{Plugin, Setup};

pub use values::{Settings, ShadowQuality, WindowFit};

/// The player's settings and save slots.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct SettingsPlugin {}

impl Plugin for SettingsPlugin {
    fn install(self, setup: &mut Setup<'_>) -> Result {
        setup.world_mut().insert_resource(Settings::default());
        Ok(())
    }
}
