//! Tests of the render crate through its public API.

#[cfg(feature = "gpu")]
mod gpu;
mod looks;
mod models;

mod screen;
mod warnings;
mod world;
