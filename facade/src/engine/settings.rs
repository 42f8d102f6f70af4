//! The calls of the builder and the engine that reach [`crate::settings`].

use std::sync::Arc;

use playhouse_components::Result;
use playhouse_kernel::files::Store;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::builder::EngineBuilder;
use super::game::Engine;
use crate::settings::{self, Keeper, PlayerFiles, SaveSlot, Settings, SlotList};

/// The player's settings and save slots.
impl EngineBuilder {
    /// Changes what the settings are until the player chooses otherwise.
    pub fn default_settings(mut self, change: impl FnOnce(&mut Settings)) -> Self {
        change(&mut self.built_in.settings.defaults);
        self
    }

    /// Adds one of the game's own options to the [`Settings`], with its type and its default.
    pub fn option<T: Serialize + DeserializeOwned>(mut self, name: &str, default: T) -> Self {
        self.built_in.settings.add_option(name, default);
        self
    }

    /// The name of the game's folders, and the one that a Linux desktop knows its window by, such
    /// as `com.example.Skittles`. It must never change. Default: the name of the program's file.
    pub fn app_id(self, id: &str) -> Self {
        self.default_settings(|settings| settings.app_id = Some(id.to_owned()))
    }

    /// The window's icon, from the asset folder. Default: the system's.
    pub fn icon(self, path: &str) -> Self {
        self.default_settings(|settings| settings.icon = Some(path.to_owned()))
    }

    /// Where the settings file and the save slots go. Default: the player's config and data
    /// folders, but memory when headless.
    pub fn player_store(mut self, store: impl Store) -> Self {
        self.built_in.settings.files = PlayerFiles::Store(Arc::new(store));
        self
    }

    /// Uses the player's config and data folders even when headless.
    #[cfg(feature = "player-folders")]
    pub fn player_folders(mut self) -> Self {
        self.built_in.settings.files = PlayerFiles::Folders;
        self
    }
}

/// The player's settings and save slots. Hooks reach them through
/// [`SettingsExt`](crate::settings::SettingsExt).
impl Engine {
    /// The settings in force.
    pub fn settings(&self) -> &Settings {
        Settings::of(&self.kernel)
    }

    /// Changes the settings, and has them written to the player's file. The next picture has them,
    /// and the simulation learns of them in its next frame, as recorded input.
    ///
    /// # Errors
    /// If a value is out of range, or an option is unknown or of another type. Nothing changes then.
    pub fn change_settings(&mut self, change: impl FnOnce(&mut Settings)) -> Result {
        Keeper::with(&mut self.kernel, |kernel, keeper| {
            let mut settings = Settings::of(kernel).clone();
            change(&mut settings);
            keeper.set(kernel, settings)
        })
    }

    /// The save slots that have been written, the latest first.
    pub fn save_slots(&self) -> &[SaveSlot] {
        self.kernel.fact::<SlotList>().map_or(&[], |list| &list.0)
    }

    /// Saves the game as it is now, in place of any slot of this name. The file is written on
    /// another thread, and then a [`SlotEvent`](crate::settings::SlotEvent) says how that went.
    ///
    /// # Errors
    /// If the game holds something that cannot be saved, or the name is too long.
    pub fn save_slot(&mut self, name: &str) -> Result {
        Keeper::with(&mut self.kernel, |kernel, keeper| keeper.save(kernel, name))
    }

    /// Replaces the game with the one in a slot, as [`load`](Self::load) does.
    ///
    /// # Errors
    /// If there is no such slot, or as [`load`](Self::load). The game is then untouched.
    pub fn load_slot(&mut self, name: &str) -> Result {
        Keeper::with(&mut self.kernel, |kernel, keeper| keeper.load(kernel, name))
    }

    /// Deletes a slot, after the writes that are under way.
    ///
    /// # Errors
    /// If there is no such slot, or it cannot be deleted; or as [`flush_files`](Self::flush_files).
    pub fn delete_slot(&mut self, name: &str) -> Result {
        Keeper::with(&mut self.kernel, |_, keeper| {
            keeper.delete(name);
            Ok(())
        })?;
        self.flush_files()
    }

    /// Waits until the settings and every slot that has been saved are on the disk.
    ///
    /// # Errors
    /// If one of the writes that were under way fails.
    pub fn flush_files(&mut self) -> Result {
        settings::flush(&mut self.kernel)
    }
}
