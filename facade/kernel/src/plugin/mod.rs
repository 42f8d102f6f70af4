//! Plugins: how features join the kernel.

mod definition;
mod order;
mod setup;

pub use definition::{Plugin, PluginId};
pub(crate) use order::{AddedPlugin, in_order};
pub use setup::Setup;
pub(crate) use setup::Wait;
