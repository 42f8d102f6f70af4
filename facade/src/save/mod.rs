//! Saving the whole game, and loading it.

mod file;
pub(crate) mod replay;

use std::path::{Path, PathBuf};

use playhouse_components::{Result, Snapshot};
use playhouse_render::with_assets;
use serde::{Deserialize, Serialize};

use crate::assets::LoadState;
use crate::engine::Requests;
use crate::error::Failures;
use crate::input::InputState;
use crate::inspector::Readings;
use crate::time::timers::{self, Calls};
use crate::{Engine, GameExt};
use file::{Format, write_atomically};
use replay::FileFailures;
pub use replay::Replay;

const SAVE: Format = Format { noun: "saved game", magic: *b"PLAYSAVE", version: 1 };

#[derive(Serialize, Deserialize)]
struct SavedGame {
    input: InputState,
    loads: LoadState,
    world: Snapshot,
}

/// Emitted on the world after [`save_game`](GameExt::save_game) or [`load_game`](GameExt::load_game).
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

impl Engine {
    /// Writes the whole game to a file, in one step: a crash leaves the older file whole.
    ///
    /// # Errors
    /// If the file cannot be written, or the game holds a component or closure that cannot be saved.
    pub fn save(&self, path: impl AsRef<Path>) -> Result {
        let path = path.as_ref();
        let written = self.encode().and_then(|bytes| Ok(write_atomically(path, &bytes)?));
        Ok(written.map_err(|cause| SAVE.cannot_write(Some(path), cause))?)
    }

    /// What [`save`](Self::save) would write.
    ///
    /// # Errors
    /// If the game holds a component or closure that cannot be saved.
    pub fn save_to_bytes(&self) -> Result<Vec<u8>> {
        Ok(self.encode().map_err(|cause| SAVE.cannot_write(None, cause))?)
    }

    /// Replaces the game with a saved one, which goes on exactly as it would have.
    ///
    /// No begin or end hooks run, only `restored` ones. A recording or a replay ends.
    ///
    /// # Errors
    /// If the file is missing, damaged or newer than this engine, or names a level, a component or
    /// an asset that this game lacks. The game is then untouched.
    pub fn load(&mut self, path: impl AsRef<Path>) -> Result {
        let path = path.as_ref();
        let loaded = SAVE.read(path).map_err(Into::into).and_then(|bytes| self.decode(&bytes));
        Ok(loaded.map_err(|cause| SAVE.cannot_read(Some(path), cause))?)
    }

    /// Like [`load`](Self::load), from what [`save_to_bytes`](Self::save_to_bytes) gave.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn load_from_bytes(&mut self, bytes: &[u8]) -> Result {
        Ok(self.decode(bytes).map_err(|cause| SAVE.cannot_read(None, cause))?)
    }

    /// A hash of the world's saved state. Two runs that agree on it are in the same state.
    ///
    /// # Errors
    /// If the game holds a component that is neither saved nor transient.
    pub fn state_hash(&self) -> Result<u64> {
        crate::physics::catch_up(&self.world);
        with_assets(self.world.assets().source(), || self.world.state_hash())
    }

    fn encode(&self) -> Result<Vec<u8>> {
        timers::check_savable(&self.world)?;
        crate::physics::catch_up(&self.world);
        let assets = self.world.assets();
        let world = with_assets(assets.source(), || self.world.snapshot())?;
        let input = self.world.input().state.clone();
        Ok(SAVE.encode(&SavedGame { input, loads: assets.load_state(), world })?)
    }

    fn decode(&mut self, bytes: &[u8]) -> Result {
        let saved: SavedGame = SAVE.decode(bytes)?;
        let Self { world, levels, .. } = self;
        let size = world.view().size();

        // What lives beside the snapshot goes in first, for the `restored` hooks to see.
        let old_input = std::mem::replace(&mut world.input_mut().state, saved.input);
        let old_calls = std::mem::take(world.resource_or_default::<Calls>());
        let old_readings = std::mem::take(world.resource_or_default::<Readings>());
        let old_loads = world.assets().load_state();
        world.assets().restore_load_state(saved.loads);
        let restored = with_assets(world.assets().source(), || {
            world.restore_with(&saved.world, |world| {
                world.view_mut().size = size;
                levels.restored(world)
            })
        });
        if restored.is_err() {
            world.input_mut().state = old_input;
            world.insert_resource(old_calls);
            world.insert_resource(old_readings);
            world.assets().restore_load_state(old_loads);
            return restored;
        }
        self.tape.interrupt(&mut self.world, "a saved game was loaded");
        crate::interact::watch_packs(&self.world);
        self.loads_done += 1;
        Ok(())
    }

    /// Carries out the saves and the load that the game asked for during the frame, and notes in
    /// `failed` which did. A replay touches no file: each goes as `failed` says that it went.
    pub(crate) fn serve_save_requests(&mut self, failed: &mut FileFailures) -> Result {
        let requests = self.world.resource_or_default::<Requests>();
        let (saves, load) = (std::mem::take(&mut requests.saves), requests.load.take());
        let requests = saves.into_iter().map(|path| (path, true)).chain(load.map(|it| (it, false)));
        let (replaying, mut events) = (self.is_replaying(), Vec::new());
        for (nth, (path, is_save)) in (0..).zip(requests) {
            if !replaying
                && let Err(error) = if is_save { self.save(&path) } else { self.load(&path) }
            {
                self.notices.report(&error);
                failed.insert(nth, error.to_string());
            }
            events.push(match (failed.get(&nth).cloned(), is_save) {
                (None, true) => SaveEvent::Saved(path),
                (None, false) => SaveEvent::Loaded(path),
                (Some(cause), true) => SaveEvent::SaveFailed { path, cause },
                (Some(cause), false) => SaveEvent::LoadFailed { path, cause },
            });
        }
        let mut failures = Failures::default();
        events.into_iter().for_each(|event| failures.note(self.world.emit(event)));
        failures.finish()
    }
}
