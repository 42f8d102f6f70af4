//! The stored forms of a game: saves and replays.

mod format;
mod game;
mod replay;

pub use game::SaveEvent;
pub(crate) use game::{SAVE, SavedGame};
pub use replay::Replay;
pub(crate) use replay::{FileFailures, REPLAY, RecordedFrame, Recording, Tolerance};
