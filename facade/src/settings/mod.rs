//! The player's settings and save slots: `use playhouse::{prelude::*, settings::*};`.
//!
//! Both are kept in the player's own folders, outside any saved game. The simulation reaches them
//! through [`SettingsExt`], and sees them as recorded input.

mod dead_zones;
mod entries;
mod file;
mod folders;
mod keeper;
mod language;
pub(crate) mod plugin;
mod rules;
mod services;
mod slot;
mod slot_file;
mod values;
mod writer;

pub use dead_zones::DeadZones;
pub(crate) use folders::PlayerFiles;
pub(crate) use keeper::{Keeper, close, flush};
pub(crate) use plugin::SettingsPlugin;
pub use services::SettingsExt;
pub(crate) use slot::SlotList;
pub use slot::{SaveSlot, SlotEvent};
pub use values::{Settings, ShadowQuality, WindowFit};
