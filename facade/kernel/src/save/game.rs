//! The saved game.

use std::path::PathBuf;

use playhouse_components::Snapshot;
use serde::{Deserialize, Serialize};

use super::format::Format;
use crate::assets::LoadState;
use crate::input::InputState;

pub(crate) const SAVE: Format = Format { noun: "saved game", magic: *b"PLAYSAVE", version: 1 };

/// The whole state of a game.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SavedGame {
    pub input: InputState,
    pub loads: LoadState,
    pub world: Snapshot,
}

/// Emitted on the world after [`save_game`](crate::KernelExt::save_game) or
/// [`load_game`](crate::KernelExt::load_game).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SaveEvent {
    /// The game was written to this file.
    Saved(PathBuf),
    /// The game is now the one in this file.
    Loaded(PathBuf),
    /// Nothing was written. The cause is logged and shown too.
    #[non_exhaustive]
    SaveFailed {
        /// The file.
        path: PathBuf,
        /// Why.
        cause: String,
    },
    /// The game is as it was. The cause is logged and shown too.
    #[non_exhaustive]
    LoadFailed {
        /// The file.
        path: PathBuf,
        /// Why.
        cause: String,
    },
}
