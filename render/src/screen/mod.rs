//! The screen pass: everything that is drawn in two dimensions over the world.

mod viewport;

pub use viewport::{PixelRect, Viewport};
