//! The last seconds of play: to scrub through, to go back into, and to send as a bug report.

mod options;
mod plugin;
mod services;
mod timeline;

pub use options::History;
pub(crate) use plugin::{HistoryPlugin, Keeper};
pub use services::{HistoryEvent, HistoryExt};
