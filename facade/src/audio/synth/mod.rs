//! Sounds made from numbers.

mod builder;
mod layer;
mod notes;
mod presets;
mod render;

pub use builder::Synth;
pub use presets::Sfx;
pub(super) use render::{RATE, render};
