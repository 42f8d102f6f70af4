//! The kernel alone, through its public API.

mod assets;
mod cues;
mod files;
mod outside;
mod plugins;
mod probe;
mod replays;
mod stages;
mod starting;
mod state;
