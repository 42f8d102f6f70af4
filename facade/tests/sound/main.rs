//! Sound, measured in the samples that a headless engine mixes.

#![cfg(feature = "audio")]

mod buses;
#[cfg(target_os = "linux")]
mod device;
mod files;
mod music;
mod objects;
mod placing;
mod playing;
mod probe;
mod state;
mod synth;
mod voices;
