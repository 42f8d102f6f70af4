//! Results that a release got wrong: the right value of each, and which old replays it changes.
#![cfg(feature = "dynamics")]

mod lifts;
mod memory;
mod parents;
mod pauses;
// The recordings hold the solver's bits, which differ between platforms and with that feature.
#[cfg(all(target_arch = "x86_64", not(feature = "cross-platform")))]
mod replays;
mod scenes;
