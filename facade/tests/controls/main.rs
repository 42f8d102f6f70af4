//! Controllers, cameras and the gameplay helpers.

mod counted_timers;
mod hearing;
mod offscreen;
mod probe;
mod sight;
mod state_machines;
