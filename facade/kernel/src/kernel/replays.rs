//! Recording a game's input, and playing it again to the same state.

use std::collections::BTreeSet;

use playhouse_components::Result;

use super::Kernel;
use super::tape::Playback;
use crate::input::Layers;
use crate::save::{REPLAY, RecordedFrame, Recording, Tolerance};
use crate::{Clock, EngineError, KernelExt, Replay};

impl Kernel {
    /// Starts recording from the present state, in place of any earlier recording.
    ///
    /// Only input is recorded: a change made through [`world_mut`](Self::world_mut) meanwhile makes
    /// the replay diverge. Loading, rewinding or reloading an asset ends the recording.
    ///
    /// # Errors
    /// If the game cannot be hashed, or, once its first frame has run, cannot be saved.
    pub fn start_recording(&mut self) -> Result {
        let start = match self.save_to_bytes() {
            Err(_) if self.world.time().frame() == 0 => Vec::new(),
            saved => saved?,
        };
        let hashes = self.read_state(|world| world.state_hashes(|_| true))?;
        let resources = self.world.saved_resource_names().map(str::to_owned).collect();
        self.tape.recording = Some(Recording {
            start,
            start_hash: hashes.tolerant,
            bindings: self.world.input().bindings().clone(),
            layers: self.world.input().changed_layers(),
            facts: self.hooks.outside.unusual(&self.world)?,
            frames: Vec::new(),
            tolerance: Some(Tolerance { resources, final_hash: hashes.exact }),
        });
        self.tape.rolling = true;
        Ok(())
    }

    /// Ends the recording and returns it; `None` if none was started.
    pub fn stop_recording(&mut self) -> Option<Replay> {
        self.tape.rolling = false;
        self.tape.recording.take().map(Replay)
    }

    /// Plays a whole replay at once.
    ///
    /// # Errors
    /// [`EngineError::Diverged`] with the first frame whose state differs from the recording, or
    /// whatever [`start_replay`](Self::start_replay) or a frame fails with.
    pub fn replay(&mut self, replay: &Replay) -> Result {
        self.start_replay(replay)?;
        // Nothing may hold its frames back: not a paced clock, a freeze or a `quit`.
        let clock = std::mem::replace(&mut self.clock, Clock::constant(Clock::HEADLESS_FRAME));
        let mut played = Ok(());
        while played.is_ok() && self.is_replaying() {
            (self.frozen, self.steps) = (false, 1);
            played = self.advance(1);
        }
        self.clock = clock;
        played
    }

    /// Goes to where a replay begins. The next frames take their lengths and input from it; after
    /// its last, the player has the game.
    ///
    /// # Errors
    /// If its starting state cannot be loaded. A replay of a game that cannot be saved needs a
    /// kernel that has run no frame.
    pub fn start_replay(&mut self, replay: &Replay) -> Result {
        let Recording { start, start_hash, bindings, layers, facts, frames, tolerance } = &replay.0;
        let resources = tolerance.as_ref().map(|tolerance| &tolerance.resources);
        let facts = self.hooks.outside.parse(facts);
        let facts = facts.map_err(|cause| REPLAY.cannot_read(None, cause))?;
        if !start.is_empty() {
            self.load_replay_start(start, &facts)?;
        } else if self.world.time().frame() != 0 {
            let cause = "it begins at the start of the game; play it on a newly built engine";
            return Err(REPLAY.cannot_read(None, cause));
        } else if self.replay_hash(resources)? != *start_hash {
            return Err(EngineError::Diverged { frame: 0 }.into());
        }
        self.tape.interrupt(&mut self.world, "a replay began");
        self.hooks.outside.put(&mut self.world, &facts);
        self.hooks.outside.refresh();
        if !frames.is_empty() {
            let layers = layers.clone().unwrap_or_else(|| Layers::new(bindings.clone()));
            let bindings = self.world.input_mut().replace_bindings(layers);
            let (frames, resources) = (frames.clone().into_iter(), resources.cloned());
            self.tape.playback = Some(Playback { frames, resources, bindings });
        }
        Ok(())
    }

    /// Whether the next frame comes from a replay.
    pub fn is_replaying(&self) -> bool {
        self.tape.playback.is_some()
    }

    /// The tolerant hash over these saved resources, or without any the state hash.
    fn replay_hash(&self, resources: Option<&BTreeSet<String>>) -> Result<u64> {
        self.read_state(|world| match resources {
            Some(names) => Ok(world.state_hashes(|name| names.contains(name))?.tolerant),
            None => world.state_hash(),
        })
    }

    /// Checks the frame that just ran if it came from a replay, and records it.
    pub(super) fn close_tape_frame(&mut self, frame: RecordedFrame) -> Result {
        let diverged = self.check_and_record(frame).inspect_err(|_| {
            self.tape.interrupt(&mut self.world, "the game can no longer be hashed");
        })?;
        if diverged || self.tape.playback.as_ref().is_some_and(|rest| rest.frames.len() == 0) {
            self.tape.end_playback(&mut self.world);
        }
        if diverged {
            return Err(EngineError::Diverged { frame: self.world.time().frame() }.into());
        }
        Ok(())
    }

    /// Says whether the frame differs from the replay that it came from.
    fn check_and_record(&mut self, frame: RecordedFrame) -> Result<bool> {
        let diverged = match &self.tape.playback {
            Some(playback) => self.replay_hash(playback.resources.as_ref())? != frame.hash,
            None => false,
        };
        if self.tape.rolling {
            let hashes = self.read_state(|world| world.state_hashes(|_| true))?;
            if let Some(Recording { frames, tolerance: Some(tolerance), .. }) =
                &mut self.tape.recording
            {
                frames.push(RecordedFrame { hash: hashes.tolerant, ..frame });
                tolerance.final_hash = hashes.exact;
                // A level may register a resource as it opens, and none is ever unregistered.
                if tolerance.resources.len() != self.world.saved_resource_names().count() {
                    tolerance
                        .resources
                        .extend(self.world.saved_resource_names().map(str::to_owned));
                }
            }
        }
        Ok(diverged)
    }
}
