//! Clocks, game time and timers.

mod clock;
mod game_time;
pub(crate) mod timers;

pub use clock::Clock;
pub use game_time::Time;
pub use timers::{Timer, TimerExt, TimerId};

/// A moment of real time, from [`Clock::now`]. It is the standard library's, except in a browser.
#[cfg(not(target_family = "wasm"))]
pub type Instant = std::time::Instant;
/// A moment of real time, from [`Clock::now`]. It is the standard library's, except in a browser.
#[cfg(target_family = "wasm")]
pub type Instant = web_time::Instant;
