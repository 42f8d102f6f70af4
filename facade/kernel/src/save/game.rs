//! The saved game.

use std::io;
use std::path::PathBuf;

use playhouse_components::{Result, Snapshot};
use serde::{Deserialize, Serialize, Serializer};

use super::format::{Format, HEADER};
use crate::assets::LoadState;
use crate::input::InputState;

pub(crate) const SAVE: Format = Format { noun: "saved game", magic: *b"PLAYSAVE", version: 1 };

/// The whole state of a game.
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedGame<'a> {
    pub input: InputState,
    pub loads: LoadState,
    /// A snapshot. It is nearly all of a save, so it is never copied, and comes last.
    #[serde(serialize_with = "as_bytes")]
    pub world: &'a [u8],
}

fn as_bytes<S: Serializer>(bytes: &&[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytes)
}

impl SavedGame<'_> {
    /// The file of a game, made in the memory of its snapshot.
    pub fn encode(input: InputState, loads: LoadState, world: Snapshot) -> Result<Vec<u8>> {
        let (mut bytes, mut start) = (world.into_bytes(), Vec::new());
        let body = SavedGame { input, loads, world: &bytes };
        rmp_serde::encode::write_named(&mut AllBut { kept: &mut start, left_out: &bytes }, &body)?;
        bytes.splice(..0, std::iter::repeat_n(0, HEADER).chain(start));
        Ok(SAVE.sealed(bytes))
    }
}

/// Keeps all that is written to it, except one slice.
struct AllBut<'a> {
    kept: &'a mut Vec<u8>,
    left_out: &'a [u8],
}

impl io::Write for AllBut<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if std::ptr::eq(bytes, self.left_out) { Ok(bytes.len()) } else { self.kept.write(bytes) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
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
