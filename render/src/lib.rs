#![doc = include_str!("../README.md")]

mod asset;
pub mod backend;
mod camera;
mod color;
mod cpu;
mod error;
mod geometry;
mod image;
mod light;
mod material;
mod mesh;
mod model;
mod renderer;
mod scene;
mod screen;

pub use self::image::*;
pub use asset::*;
pub use backend::{Backend, RenderFeature};
pub use camera::*;
pub use color::*;
pub use cpu::*;
pub use error::*;
pub use geometry::*;
pub use light::*;
pub use material::*;
pub use mesh::*;
pub use model::*;
pub use renderer::*;
pub use scene::*;
pub use screen::*;

#[cfg(feature = "gpu")]
mod gpu;
#[cfg(feature = "gpu")]
pub use gpu::*;
