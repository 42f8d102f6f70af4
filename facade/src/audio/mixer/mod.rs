//! The kira mixer: a track for each bus, voices on those, and a limiter after all.

mod backend;
mod effects;
mod limiter;
mod tracks;
mod voice;

pub(super) use backend::RATE;
pub(super) use tracks::Mixer;
pub(super) use voice::{Levels, VoiceHandle};
