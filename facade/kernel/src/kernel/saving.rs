//! Saving the whole game, and loading it.

use std::path::Path;

use playhouse_components::{Error, Result, World};

use super::hooks::{AfterLoad, Hooks, discard};
use super::{Kernel, Moment};
use crate::assets::LoadState;
use crate::input::InputState;
use crate::outside::Value;
use crate::save::{FileFailures, SAVE, SavedGame};
use crate::services::Requests;
use crate::time::timers;
use crate::{Cues, Failures, KernelExt, SaveEvent};

/// What adds the level's closures again, once a state is in place.
type Reinstall<'a> = &'a mut dyn FnMut(&mut World) -> Result;

impl Kernel {
    /// Writes the whole game to a file of the [`store`](Self::store), in one step: a crash leaves
    /// the older file whole.
    ///
    /// # Errors
    /// If the file cannot be written, or the game holds something that cannot be saved or would not
    /// load again. Any older file is then as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result {
        let path = path.as_ref();
        let written = self.encode().and_then(|bytes| Ok(self.store.write(path, &bytes)?));
        written.map_err(|cause| SAVE.cannot_write(Some(path), cause))
    }

    /// What [`save`](Self::save) would write.
    ///
    /// # Errors
    /// If the game holds something that cannot be saved or would not load again.
    pub fn save_to_bytes(&self) -> Result<Vec<u8>> {
        self.encode().map_err(|cause| SAVE.cannot_write(None, cause))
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
        let loaded = SAVE.read(&*self.store, path).and_then(|bytes| self.resume(&bytes));
        loaded.map_err(|cause| SAVE.cannot_read(Some(path), cause))
    }

    /// Like [`load`](Self::load), from what [`save_to_bytes`](Self::save_to_bytes) gave.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn load_from_bytes(&mut self, bytes: &[u8]) -> Result {
        self.resume(bytes).map_err(|cause| SAVE.cannot_read(None, cause))
    }

    /// How many saved games have been loaded, so that the outside can tell when one was.
    pub fn games_loaded(&self) -> u64 {
        self.loads
    }

    /// A hash of the world's saved state. Two runs that agree on it are in the same state.
    ///
    /// # Errors
    /// If the game holds a component that is neither saved nor transient.
    pub fn state_hash(&self) -> Result<u64> {
        self.read_state(World::state_hash)
    }

    /// Runs `read` on a world that is ready to be serialised.
    pub(super) fn read_state<T>(&self, read: impl FnOnce(&World) -> Result<T>) -> Result<T> {
        self.hooks.before_saving(&self.world)?;
        self.assets.resolving(|| self.hooks.in_serde_scopes(|| read(&self.world)))
    }

    fn encode(&self) -> Result<Vec<u8>> {
        timers::check_savable(&self.world)?;
        let world = self.read_state(World::snapshot)?;
        SavedGame::encode(self.world.input().state.clone(), self.assets.load_state(), world)
    }

    /// Loads a game for the player to go on with, and carries over what plugins keep.
    fn resume(&mut self, bytes: &[u8]) -> Result {
        let take = |hook: &dyn Fn(&World) -> AfterLoad| Error::catch(|| Ok(hook(&self.world)));
        let kept = self.hooks.before_load.iter().map(|hook| take(hook));
        let kept = kept.collect::<Result<Vec<_>>>()?;
        self.decode(bytes)?;
        self.hooks.outside.stop_waiting();
        for carry_over in kept {
            if let Err(error) = Error::catch(|| carry_over(&mut self.world)) {
                self.report(&error);
            }
        }
        Ok(())
    }

    /// Loads the state that a replay begins in, with the facts that were known then and nothing else.
    pub(super) fn load_replay_start(&mut self, bytes: &[u8], facts: &[Value]) -> Result {
        let known = self.hooks.outside.known(&self.world);
        self.hooks.outside.put(&mut self.world, facts);
        self.decode(bytes).map_err(|cause| {
            self.hooks.outside.put(&mut self.world, &known);
            SAVE.cannot_read(None, cause)
        })
    }

    fn decode(&mut self, bytes: &[u8]) -> Result {
        let SavedGame { input, loads, world: snapshot } = SAVE.decode(bytes)?;
        self.put_in_place(&input, &loads, "a saved game was loaded", |world, hooks, reinstall| {
            hooks.in_serde_scopes(|| world.restore_from_bytes(snapshot, reinstall))
        })?;
        let frame = self.world.time().frame();
        self.world.resource_or_default::<Cues>().restart(frame);
        self.loads += 1;
        if let Err(error) = self.hooks.call(Moment::Loaded, &mut self.world) {
            self.report(&error);
        }
        Ok(())
    }

    /// Puts a state in place, or fails and changes nothing. `why` is what ends a recording.
    pub(super) fn put_in_place(
        &mut self,
        input: &InputState,
        loads: &LoadState,
        why: &str,
        restore: impl FnOnce(&mut World, &Hooks<Self>, Reinstall<'_>) -> Result<Option<Error>>,
    ) -> Result {
        let Self { world, levels, hooks, assets, tape, .. } = self;

        // What lives beside the snapshot goes in first, for the `restored` hooks to see.
        let old_input = std::mem::replace(&mut world.input_mut().state, input.clone());
        let old_resources = hooks.remove_level_resources(world);
        let old_loads = assets.load_state();
        assets.restore_load_state(loads.clone());
        let mut reinstall = |world: &mut World| {
            hooks.call(Moment::Restoring, world)?;
            levels.restored(world)
        };
        match assets.resolving(|| restore(world, hooks, &mut reinstall)) {
            Ok(drop_failure) => {
                tape.interrupt(world, why);
                // The new state is in place, whatever a `Drop` of the old one has done.
                let failures = drop_failure.into_iter().chain(discard(old_resources).err());
                failures.for_each(|error| self.report(&error));
                Ok(())
            }
            Err(refusal) => {
                world.input_mut().state = old_input;
                old_resources.into_iter().rev().for_each(|put_back| put_back(world));
                assets.restore_load_state(old_loads);
                Err(refusal)
            }
        }
    }

    /// Carries out the saves and the load that the game asked for during the frame, and notes in
    /// `failed` which did. A replay touches no file: each goes as `failed` says that it went.
    pub(super) fn serve_save_requests(&mut self, failed: &mut FileFailures) -> Result {
        self.answer_save_requests(self.is_replaying(), failed)
    }

    pub(super) fn answer_save_requests(
        &mut self,
        replaying: bool,
        failed: &mut FileFailures,
    ) -> Result {
        let requests = self.world.resource_or_default::<Requests>();
        if requests.saves.is_empty() && requests.load.is_none() {
            return Ok(());
        }
        let (saves, load) = (std::mem::take(&mut requests.saves), requests.load.take());
        let requests = saves.into_iter().map(|path| (path, true)).chain(load.map(|it| (it, false)));
        let mut events = Vec::new();
        for (nth, (path, is_save)) in (0..).zip(requests) {
            if !replaying
                && let Err(error) = if is_save { self.save(&path) } else { self.load(&path) }
            {
                self.report(&error);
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
