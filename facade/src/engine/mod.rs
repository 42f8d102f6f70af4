//! The engine: a kernel with every built-in plugin, and the calls that reach them.

mod builder;
mod game;
mod pictures;
mod saves;
mod starting;

pub use builder::EngineBuilder;
pub use game::Engine;
pub use starting::Starting;
