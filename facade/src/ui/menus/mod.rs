//! The standard menus.

mod controls;
mod options;
mod pages;
mod plugin;
mod settings;
mod slots;
mod state;
mod title;

pub use options::Menus;
pub use state::{MenuEvent, MenuExt, MenuPage};
#[cfg(feature = "net")]
pub(super) use state::{MenuState, Outline};
