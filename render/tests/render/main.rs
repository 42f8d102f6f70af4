//! Tests of the render crate through its public API.

mod effects;
#[cfg(feature = "gpu")]
mod gpu;
mod looks;
mod models;
mod panes;

mod screen;
#[cfg(feature = "shaders")]
mod shaders;
mod warnings;
mod world;
