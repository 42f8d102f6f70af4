//! The running game. Each file here adds one group of methods to [`Kernel`].

mod checkpoints;
mod frames;
mod game;
mod hooks;
mod levels;
mod notices;
mod outside;
mod repeats;
mod replays;
mod saving;
mod services;
mod sharing;
mod tape;

pub use checkpoints::Checkpoint;
pub(crate) use frames::own_stages;
pub use game::Kernel;
pub(crate) use game::Options;
pub use hooks::Moment;
pub(crate) use hooks::{AfterLoad, level_resource};
