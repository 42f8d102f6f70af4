//! Every feature at once, through saves, rollbacks, replays and changes of level.
#![cfg(all(feature = "audio", feature = "dynamics", feature = "navigation", feature = "ui"))]

mod levels;
mod player;
mod rollbacks;
mod saves;
mod soak;
mod yard;
