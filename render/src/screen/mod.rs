//! The screen pass: everything that is drawn in two dimensions over the world.
//!
//! A frame's calls become a list of *marks*, each a rectangle of device pixels with a colour and
//! perhaps a *stamp*: a coverage mask or a small picture. Stamps are cached by what they show, apart
//! from their colour and whole-pixel position. The compositor repaints only the tiles of the layer
//! whose marks differ from the last frame's.

mod blend;
mod canvas;
mod fonts;
mod layer;
mod pass;
mod raster;
mod shape;
mod sprite;
mod storeys;
mod text;
mod viewport;

pub use canvas::{
    Canvas, CanvasBlend, FillRule, Gradient, LineCap, LineJoin, Paint, Path2d, Stroke,
};
pub(crate) use fonts::left_out_by;
pub use fonts::{Font, Fonts, TextMetrics};
pub use layer::ScreenLayer;
#[cfg(feature = "gpu")]
pub(crate) use layer::{LooseImage, Plane};
pub use pass::{ScreenFrame, ScreenPass, ScreenStats};
pub use shape::{Shape, ShapeKind};
pub use sprite::{Sampling, Sprite};
pub use text::{Text, TextAlign, TextBaseline};
pub use viewport::{PixelRect, Viewport};
