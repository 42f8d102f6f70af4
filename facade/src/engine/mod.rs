//! The engine: a kernel with every built-in plugin, and the calls that reach them.

#[cfg(feature = "audio")]
mod audio;
mod builder;
mod game;
mod history;
mod input;
#[cfg(feature = "navigation")]
mod navigation;
#[cfg(feature = "net")]
mod net;
mod pictures;
mod saves;
mod scenes;
mod settings;
mod starting;
#[cfg(feature = "ui")]
mod ui;

pub use builder::EngineBuilder;
pub use game::Engine;
pub use starting::Starting;
