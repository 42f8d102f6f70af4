//! The world pass: scenes, the renderer and the cpu back end.

mod back_end_contract;
mod bad_input;
mod batching;
mod cameras;
mod clear_texels;
mod determinism;
mod golden;
mod lighting;
mod rasterising;
mod saving;
mod shadows;
mod shapes;
pub(crate) mod stage;
mod textures;
mod transparency;
mod viewers;
