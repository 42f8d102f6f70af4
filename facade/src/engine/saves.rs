//! Saves, checkpoints and replays.

use std::path::Path;

use playhouse_components::{Difference, Result};
use playhouse_kernel::Checkpoint;

use super::game::Engine;
use crate::Replay;

impl Engine {
    /// Writes the whole game to a file, in one step: a crash leaves the older file whole.
    ///
    /// # Errors
    /// If the file cannot be written, or the game holds a component or closure that cannot be saved,
    /// or a value that would not load again. Any older file is then as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result {
        self.kernel.save(path)
    }

    /// What [`save`](Self::save) would write.
    ///
    /// # Errors
    /// If the game holds something that cannot be saved or would not load again.
    pub fn save_to_bytes(&self) -> Result<Vec<u8>> {
        self.kernel.save_to_bytes()
    }

    /// Replaces the game with a saved one, which goes on exactly as it would have.
    ///
    /// No begin or end hooks run, only `restored` ones. A recording or a replay ends.
    ///
    /// # Errors
    /// If the file is missing, damaged or newer than this engine, or names a level, a component or
    /// an asset that this game lacks. The game is then untouched.
    pub fn load(&mut self, path: impl AsRef<Path>) -> Result {
        self.kernel.load(path)
    }

    /// Like [`load`](Self::load), from what [`save_to_bytes`](Self::save_to_bytes) gave.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn load_from_bytes(&mut self, bytes: &[u8]) -> Result {
        self.kernel.load_from_bytes(bytes)
    }

    /// A hash of the world's saved state. Two runs that agree on it are in the same state.
    ///
    /// # Errors
    /// If the game holds a component that is neither saved nor transient.
    pub fn state_hash(&self) -> Result<u64> {
        self.kernel.state_hash()
    }

    /// Starts recording from the present state, in place of any earlier recording.
    ///
    /// Only input is recorded: a change made through [`world_mut`](Self::world_mut) meanwhile makes
    /// the replay diverge. Loading a saved game or reloading an asset ends the recording.
    ///
    /// # Errors
    /// If the game cannot be hashed, or, once its first frame has run, cannot be saved.
    pub fn start_recording(&mut self) -> Result {
        self.kernel.start_recording()
    }

    /// Ends the recording and returns it; `None` if none was started.
    pub fn stop_recording(&mut self) -> Option<Replay> {
        self.kernel.stop_recording()
    }

    /// Plays a whole replay at once, without drawing.
    ///
    /// # Errors
    /// [`Diverged`](crate::EngineError::Diverged) with the first frame whose state differs from the
    /// recording, or whatever [`start_replay`](Self::start_replay) or a frame fails with.
    pub fn replay(&mut self, replay: &Replay) -> Result {
        self.kernel.replay(replay)
    }

    /// Goes to where a replay begins. The next frames, under [`advance`](Self::advance) or
    /// [`run`](Self::run), take their lengths and input from it; after its last, the player has the game.
    ///
    /// # Errors
    /// If its starting state cannot be loaded. A replay of a game that cannot be saved needs an
    /// engine that has run no frame.
    pub fn start_replay(&mut self, replay: &Replay) -> Result {
        self.kernel.start_replay(replay)
    }

    /// Whether the next frame comes from a replay.
    pub fn is_replaying(&self) -> bool {
        self.kernel.is_replaying()
    }
}

/// Going back in time: see [`rewind`](crate::rewind).
impl Engine {
    /// Copies the game's state in memory. It costs in proportion to what has changed since the last
    /// checkpoint or rewind.
    ///
    /// # Errors
    /// If the game holds something that cannot be saved.
    pub fn checkpoint(&self) -> Result<Checkpoint> {
        self.kernel.checkpoint()
    }

    /// Goes back, or forward, to a checkpoint. The game goes on from there bit for bit, and does not
    /// repeat the sounds that it made the first time.
    ///
    /// # Errors
    /// If a `restored` hook fails, or a value does not load again. The game is then untouched.
    pub fn rewind(&mut self, checkpoint: &Checkpoint) -> Result {
        self.kernel.rewind(checkpoint)
    }

    /// The objects, components, resources and fields in which two checkpoints differ.
    ///
    /// # Errors
    /// If either holds a type that this game has not registered.
    pub fn differences(&self, left: &Checkpoint, right: &Checkpoint) -> Result<Vec<Difference>> {
        self.kernel.differences(left, right)
    }
}
