//! The calls of the builder and the engine that reach the history.

use std::ops::RangeInclusive;

use playhouse_components::Result;

use super::builder::EngineBuilder;
use super::game::Engine;
use crate::history::{History, Keeper};

/// Time travel.
impl EngineBuilder {
    /// Always keeps the last seconds of play. Default: only while the inspector is open.
    pub fn history(mut self, history: History) -> Self {
        self.built_in.history.0 = Some(history);
        self
    }
}

/// Time travel, as the inspector does it. Hooks use [`HistoryExt`](crate::rewind::HistoryExt).
impl Engine {
    /// The frames that the history holds, if one is being kept.
    pub fn history(&self) -> Option<RangeInclusive<u64>> {
        self.kernel.service::<Keeper>().ok()?.frames()
    }

    /// Freezes the game as it was at the end of a frame. The later ones stay until it
    /// [plays on](Self::play_on).
    ///
    /// # Errors
    /// If the history does not hold that frame.
    pub fn scrub_to(&mut self, frame: u64) -> Result {
        Keeper::scrub_to(&mut self.kernel, frame)
    }

    /// Lets a frozen game go on from where it is.
    pub fn play_on(&mut self) {
        self.kernel.set_frozen(false);
    }
}
