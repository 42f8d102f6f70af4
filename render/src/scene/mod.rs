//! What is drawn.

mod environment;

pub use environment::{Environment, Fog, OverlayLine, RenderMode, ToneMapping};
