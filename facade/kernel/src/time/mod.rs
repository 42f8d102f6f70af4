//! Clocks, game time and timers.

mod clock;
mod game_time;
pub(crate) mod timers;

pub use clock::Clock;
pub use game_time::Time;
pub use timers::{Timer, TimerExt, TimerId};
