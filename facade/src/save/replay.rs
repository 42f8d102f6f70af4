//! Recording a game's input, and playing it again to the same state.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use playhouse_components::{Result, World};
use serde::{Deserialize, Serialize};

use super::file::{Format, write_atomically};
use crate::logging::report;
use crate::{Bindings, Clock, Engine, EngineError, GameExt, InputEvent};

const REPLAY: Format = Format { noun: "replay", magic: *b"PLAYTAPE", version: 1 };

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
    pub hash: u64,
}

/// Why each of a frame's saves and loads failed, by its place among them.
pub(crate) type FileFailures = BTreeMap<u32, String>;

#[derive(Clone, Serialize, Deserialize)]
struct Recording {
    /// The saved game that it starts from; empty for a game's very start, which needs no save.
    #[serde(with = "serde_bytes")]
    start: Vec<u8>,
    start_hash: u64,
    bindings: Bindings,
    frames: Vec<RecordedFrame>,
}

/// A stretch of play: where it began, each frame's length and input, and each frame's state hash.
#[derive(Clone)]
pub struct Replay(Recording);

impl Replay {
    /// How many frames it holds.
    pub fn frames(&self) -> u64 {
        self.0.frames.len() as u64
    }

    /// The state hash that it ends on.
    pub fn final_hash(&self) -> u64 {
        self.0.frames.last().map_or(self.0.start_hash, |frame| frame.hash)
    }

    /// Writes it to a file, in one step.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result {
        let (path, bytes) = (path.as_ref(), self.to_bytes()?);
        Ok(write_atomically(path, &bytes)
            .map_err(|cause| REPLAY.cannot_write(Some(path), cause))?)
    }

    /// What [`save`](Self::save) would write.
    ///
    /// # Errors
    /// If it is too large for the format: 4 GiB of starting state.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        Ok(REPLAY.encode(&self.0).map_err(|cause| REPLAY.cannot_write(None, cause))?)
    }

    /// Reads one from a file.
    ///
    /// # Errors
    /// If the file is missing, damaged or newer than this engine.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let replay = REPLAY.read(path).and_then(|bytes| Self::decode(&bytes));
        Ok(replay.map_err(|cause| REPLAY.cannot_read(Some(path), cause))?)
    }

    /// Like [`load`](Self::load), from what [`to_bytes`](Self::to_bytes) gave.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Ok(Self::decode(bytes).map_err(|cause| REPLAY.cannot_read(None, cause))?)
    }

    fn decode(bytes: &[u8]) -> Result<Self, String> {
        let recording: Recording = REPLAY.decode(bytes)?;
        let unsound =
            |frame: &&RecordedFrame| !(0.0..=Clock::LONGEST_FRAME).contains(&frame.seconds);
        match recording.frames.iter().find(unsound) {
            Some(frame) => {
                Err(format!("it is damaged: a frame lasts {} s; use another copy", frame.seconds))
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

struct Playback {
    frames: std::vec::IntoIter<RecordedFrame>,
    /// The player's own, to put back afterwards.
    bindings: Bindings,
}

/// The recording being made and the replay being played.
#[derive(Default)]
pub(crate) struct Tape {
    recording: Option<Recording>,
    /// Whether frames are still added to the recording.
    rolling: bool,
    playback: Option<Playback>,
}

impl Tape {
    /// Ends both, because the game was changed from outside. What was recorded is kept.
    pub fn interrupt(&mut self, world: &mut World, why: &str) {
        if std::mem::take(&mut self.rolling) {
            report!(Warn, "the recording ends here, because {why}");
        }
        self.end_playback(world);
    }

    pub fn next_frame(&mut self) -> Option<RecordedFrame> {
        self.playback.as_mut()?.frames.next()
    }

    fn end_playback(&mut self, world: &mut World) {
        if let Some(playback) = self.playback.take() {
            let recorded = world.input_mut().replace_bindings(playback.bindings);
            world.input_mut().bind_defaults(recorded);
        }
    }
}

impl Engine {
    /// Starts recording from the present state, in place of any earlier recording.
    ///
    /// Only input is recorded: a change made through [`world_mut`](Self::world_mut) meanwhile makes
    /// the replay diverge. Loading a saved game or reloading an asset ends the recording.
    ///
    /// # Errors
    /// If the game cannot be hashed, or, once its first frame has run, cannot be saved.
    pub fn start_recording(&mut self) -> Result {
        let start = match self.save_to_bytes() {
            Err(_) if self.world.time().frame() == 0 => Vec::new(),
            saved => saved?,
        };
        let (start_hash, bindings) = (self.state_hash()?, self.world.input().bindings().clone());
        self.tape.recording = Some(Recording { start, start_hash, bindings, frames: Vec::new() });
        self.tape.rolling = true;
        Ok(())
    }

    /// Ends the recording and returns it; `None` if none was started.
    pub fn stop_recording(&mut self) -> Option<Replay> {
        self.tape.rolling = false;
        self.tape.recording.take().map(Replay)
    }

    /// Plays a whole replay at once, without drawing.
    ///
    /// # Errors
    /// [`EngineError::Diverged`] with the first frame whose state differs from the recording, or
    /// whatever [`start_replay`](Self::start_replay) or a frame fails with.
    pub fn replay(&mut self, replay: &Replay) -> Result {
        self.start_replay(replay)?;
        // Nothing may hold its frames back: not a paced clock, a frozen inspector or a `quit`.
        self.inspector.thaw();
        let clock = std::mem::replace(&mut self.clock, Clock::constant(Self::HEADLESS_FRAME));
        let mut played = Ok(());
        while played.is_ok() && self.is_replaying() {
            played = self.advance(1);
        }
        self.clock = clock;
        played
    }

    /// Goes to where a replay begins. The next frames, under [`advance`](Self::advance) or
    /// [`run`](Self::run), take their lengths and input from it; after its last, the player has the game.
    ///
    /// # Errors
    /// If its starting state cannot be loaded. A replay of a game that cannot be saved needs an
    /// engine that has run no frame.
    pub fn start_replay(&mut self, replay: &Replay) -> Result {
        let Recording { start, start_hash, bindings, frames } = &replay.0;
        if !start.is_empty() {
            self.load_from_bytes(start)?;
        } else if self.world.time().frame() != 0 {
            let cause = "it begins at the start of the game; play it on a newly built engine";
            return Err(REPLAY.cannot_read(None, cause).into());
        } else if self.state_hash()? != *start_hash {
            return Err(EngineError::Diverged { frame: 0 }.into());
        }
        self.tape.interrupt(&mut self.world, "a replay began");
        if !frames.is_empty() {
            let bindings = self.world.input_mut().replace_bindings(bindings.clone());
            self.tape.playback = Some(Playback { frames: frames.clone().into_iter(), bindings });
        }
        Ok(())
    }

    /// Whether the next frame comes from a replay.
    pub fn is_replaying(&self) -> bool {
        self.tape.playback.is_some()
    }

    /// Records the frame that just ran, and checks it if it came from a replay.
    pub(crate) fn close_tape_frame(&mut self, mut frame: RecordedFrame) -> Result {
        if !self.tape.rolling && !self.is_replaying() {
            return Ok(());
        }
        let hash = self.state_hash().inspect_err(|_| {
            self.tape.interrupt(&mut self.world, "the game can no longer be hashed");
        })?;
        let diverged = self.is_replaying() && hash != frame.hash;
        if diverged || self.tape.playback.as_ref().is_some_and(|rest| rest.frames.len() == 0) {
            self.tape.end_playback(&mut self.world);
        }
        if let Some(recording) = self.tape.recording.as_mut().filter(|_| self.tape.rolling) {
            frame.hash = hash;
            recording.frames.push(frame);
        }
        if diverged {
            return Err(EngineError::Diverged { frame: self.world.time().frame() }.into());
        }
        Ok(())
    }
}
