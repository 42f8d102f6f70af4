//! The debugging overlay. It stands outside the game: nothing in it is saved, hashed or recorded.

mod graph;
mod keys;
mod lines;
mod painter;
mod panel;
mod pick;
#[cfg(not(feature = "ui"))]
mod plates;
mod plugin;
mod state;

pub(crate) use keys::show;
pub use panel::Panel;
pub use plugin::{InspectorPlugin, InspectorSetupExt};
pub(crate) use state::Inspector;
#[cfg(feature = "ui")]
pub(crate) use {
    graph::draw_graph,
    lines::{describe, summary},
};
