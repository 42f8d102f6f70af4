//! Pictures in memory: textures, sprites and screenshots.

mod decode;
mod golden;
mod handle;
mod orientation;
mod pixels;
mod structure;

pub use golden::{ImageComparison, ImageTolerance};
pub use handle::Image;
pub use pixels::Pixels;
