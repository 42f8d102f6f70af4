//! A 3D and 2D renderer that draws the same picture with or without a GPU.

mod asset;
mod color;
mod error;
mod image;
mod screen;

pub use self::image::*;
pub use asset::*;
pub use color::*;
pub use error::*;
pub use screen::*;
