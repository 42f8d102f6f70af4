//! Checkpoints and rewinds of whole games.

#[cfg(all(feature = "audio", feature = "dynamics", feature = "navigation", feature = "ui"))]
mod fairground;
mod presentation;
mod unsaved;
