//! The engine through its public API.

mod assets;
mod drawing;
mod frames;
mod input;
mod inspector;
mod levels;
mod probe;
mod replays;
mod saves;
mod timers;
