//! The debugging overlay. It stands outside the game: nothing in it is saved, hashed or recorded.

mod keys;
mod painter;
mod panel;
mod pick;
mod plates;
mod plugin;
mod state;

pub(crate) use keys::show;
pub use panel::Panel;
pub use plugin::{InspectorPlugin, InspectorSetupExt};
pub(crate) use state::Inspector;
