//! Drawing the world. Nothing here but the animation stage changes it.

mod blank;
mod cameras;
mod components;
mod drawing;
mod errors;
mod governor;
mod mistakes;
mod output;
mod painter;
mod plugin;
mod screen;
mod sync;
mod undrawn;

pub(crate) use components::Steps;
pub(crate) use drawing::{Drawing, draw, resize, set_fill, thumbnail};
#[cfg(feature = "window")]
pub(crate) use governor::FrameTime;
#[cfg(all(feature = "window", not(target_family = "wasm")))]
pub(crate) use output::Output;
pub(crate) use output::Quality;
pub use painter::{Painter, Picture};
pub use plugin::{DrawPlugin, DrawSetupExt};
pub use screen::Draw;
pub use undrawn::{DrawProbe, NotDraw};
