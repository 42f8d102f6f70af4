//! A recorded stretch of play.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::Path;

use playhouse_components::Result;
use serde::{Deserialize, Serialize};

use super::format::Format;
use crate::files::{Disk, Store};
use crate::input::Layers;
use crate::{Bindings, Clock, InputEvent};

pub(crate) const REPLAY: Format = Format { noun: "replay", magic: *b"PLAYTAPE", version: 2 };

/// Everything from outside that one frame depended on, and the state that it ended in.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct RecordedFrame {
    pub seconds: f64,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<InputEvent>,
    /// The background loads that landed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub landed: Vec<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub failed: FileFailures,
    /// The tolerant hash; in version 1, the state hash.
    pub hash: u64,
}

/// Why each of a frame's saves and loads failed, by its place among them.
pub(crate) type FileFailures = BTreeMap<u32, String>;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Recording {
    /// The saved game that it starts from; empty for a game's very start, which needs no save.
    #[serde(with = "serde_bytes")]
    pub start: Vec<u8>,
    pub start_hash: u64,
    pub bindings: Bindings,
    /// The game's own bindings and the player's apart, since a recorded menu may reset the latter.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub layers: Option<Layers>,
    /// The facts that did not have their usual values at the start, as JSON by name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub facts: BTreeMap<String, String>,
    pub frames: Vec<RecordedFrame>,
    /// Absent in version 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tolerance: Option<Tolerance>,
}

/// What lets a replay play in a game that has gained things since, if they change nothing.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Tolerance {
    /// The saved resources that the recorded game had. The hashes cover no others.
    pub resources: BTreeSet<String>,
    /// The recorded game's own state hash after the last frame.
    pub final_hash: u64,
}

/// A stretch of play: where it began, and each frame's length, input and a hash of its state.
#[derive(Clone)]
pub struct Replay(pub(crate) Recording);

impl Replay {
    /// How many frames it holds.
    pub fn frames(&self) -> u64 {
        self.0.frames.len() as u64
    }

    /// The state hash that the recorded game ended on.
    pub fn final_hash(&self) -> u64 {
        match &self.0.tolerance {
            Some(tolerance) => tolerance.final_hash,
            None => self.0.frames.last().map_or(self.0.start_hash, |frame| frame.hash),
        }
    }

    /// Writes it to a file, in one step.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result {
        let (path, bytes) = (path.as_ref(), self.to_bytes()?);
        Disk::new().write(path, &bytes).map_err(|cause| REPLAY.cannot_write(Some(path), cause))
    }

    /// What [`save`](Self::save) would write.
    ///
    /// # Errors
    /// If it is too large for the format: 4 GiB of starting state.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        // Version 1's hashes cannot be turned into tolerant ones, so such a replay stays as it is.
        let format =
            if self.0.tolerance.is_some() { REPLAY } else { Format { version: 1, ..REPLAY } };
        format.encode(&self.0).map_err(|cause| REPLAY.cannot_write(None, cause))
    }

    /// Reads one from a file.
    ///
    /// # Errors
    /// If the file is missing, damaged or newer than this engine.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let replay = REPLAY.read(&Disk::new(), path).and_then(|bytes| Self::decode(&bytes));
        replay.map_err(|cause| REPLAY.cannot_read(Some(path), cause))
    }

    /// Like [`load`](Self::load), from what [`to_bytes`](Self::to_bytes) gave.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::decode(bytes).map_err(|cause| REPLAY.cannot_read(None, cause))
    }

    fn decode(bytes: &[u8]) -> Result<Self> {
        let recording: Recording = REPLAY.decode(bytes)?;
        let mut lengths = recording.frames.iter().map(|frame| frame.seconds);
        match lengths.find(|seconds| !(0.0..=Clock::LONGEST_FRAME).contains(seconds)) {
            Some(seconds) => {
                Err(format!("it is damaged: a frame lasts {seconds} s; use another copy").into())
            }
            None => Ok(Self(recording)),
        }
    }
}

impl fmt::Debug for Replay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Replay").field("frames", &self.frames()).finish_non_exhaustive()
    }
}
