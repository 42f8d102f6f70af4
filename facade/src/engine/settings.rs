//! The calls of the builder and the engine that reach [`crate::settings`].

use playhouse_components::Result;

use super::game::Engine;
use crate::settings::Settings;

/// The player's settings.
impl Engine {
    /// The settings in force.
    pub fn settings(&self) -> &Settings {
        Settings::of(&self.kernel)
    }

    /// Changes the settings.
    ///
    /// # Errors
    /// If the settings are gone from the world.
    pub fn change_settings(&mut self, change: impl FnOnce(&mut Settings)) -> Result {
        change(self.world_mut().resource_or_default());
        Ok(())
    }
}
