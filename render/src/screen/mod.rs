//! The screen pass: everything that is drawn in two dimensions over the world.

mod blend;
mod layer;
mod viewport;

pub use layer::ScreenLayer;
pub use viewport::{PixelRect, Viewport};
