//! The frames of a match: those that may yet be undone, and the last seconds of those that will not.

use std::collections::VecDeque;

use playhouse_components::Result;
use playhouse_kernel::{Checkpoint, Failures, FrameInput, InputEvent, Kernel};

use super::RATE;
use crate::GameExt;

/// The frames from one hash to the next.
const CHECK_EVERY: u32 = 30;
const KEPT_CHECKS: usize = 16;

/// A confirmed frame that has been hashed.
pub(super) struct Check {
    pub frame: u32,
    pub hash: u64,
    pub state: Checkpoint,
    /// The frames since the check before.
    pub inputs: Vec<FrameInput>,
}

/// A frame that has been run. What it asks of the outside waits until it is confirmed.
struct Guess {
    input: FrameInput,
    state: Checkpoint,
    hash: Option<u64>,
    outcome: Result,
    quits: bool,
}

pub(super) struct Timeline {
    pub checks: VecDeque<Check>,
    unchecked: Vec<FrameInput>,
    confirmed: u32,
    confirmed_state: Checkpoint,
    guesses: VecDeque<Guess>,
    last_frame: Option<u32>,
    /// Whether the world is as the latest frame left it.
    is_in_place: bool,
}

impl Timeline {
    /// Begins at the game's present state.
    pub fn new(kernel: &Kernel, last_frame: Option<u32>) -> Result<Self> {
        let state = kernel.checkpoint()?;
        let first = Check {
            frame: 0,
            hash: kernel.state_hash()?,
            state: state.clone(),
            inputs: Vec::new(),
        };
        Ok(Self {
            checks: [first].into(),
            unchecked: Vec::new(),
            confirmed: 0,
            confirmed_state: state,
            guesses: VecDeque::new(),
            last_frame,
            is_in_place: false,
        })
    }

    /// How many frames have been run.
    pub fn frame(&self) -> u32 {
        self.confirmed + self.guesses.len() as u32
    }

    pub fn latest_check(&self) -> (u32, u64) {
        self.checks.back().map_or((0, 0), |check| (check.frame, check.hash))
    }

    pub fn is_finished(&self) -> bool {
        Some(self.confirmed) == self.last_frame
    }

    /// Forgets the frames after this one, and whatever has been done to the world since.
    pub fn go_back(&mut self, frame: u32) {
        self.guesses.truncate(frame.saturating_sub(self.confirmed) as usize);
        self.is_in_place = false;
    }

    pub fn put_in_place(&mut self, kernel: &mut Kernel) -> Result {
        if !std::mem::replace(&mut self.is_in_place, true) {
            kernel.rewind(self.guesses.back().map_or(&self.confirmed_state, |it| &it.state))?;
        }
        Ok(())
    }

    pub fn run(&mut self, kernel: &mut Kernel, events: Vec<InputEvent>) -> Result {
        self.put_in_place(kernel)?;
        let (frame, input) = (self.frame() + 1, kernel.shared_frame(1.0 / f64::from(RATE), events));
        let (outcome, quits) = (kernel.simulate(&input), kernel.take_quit());
        let is_checked = frame.is_multiple_of(CHECK_EVERY) || Some(frame) == self.last_frame;
        let hash = is_checked.then(|| kernel.state_hash()).transpose()?;
        self.guesses.push_back(Guess { input, state: kernel.checkpoint()?, hash, outcome, quits });
        Ok(())
    }

    /// Makes this many frames final, and passes on their failures and their wish to quit.
    pub fn confirm(&mut self, frames: u32, kernel: &mut Kernel, failures: &mut Failures) {
        while self.confirmed < frames
            && !self.is_finished()
            && let Some(Guess { input, state, hash, outcome, quits }) = self.guesses.pop_front()
        {
            self.confirmed += 1;
            self.unchecked.push(input);
            failures.note(outcome);
            if quits {
                kernel.world_mut().quit();
            }
            if let Some(hash) = hash {
                let inputs = std::mem::take(&mut self.unchecked);
                self.checks.push_back(Check {
                    frame: self.confirmed,
                    hash,
                    state: state.clone(),
                    inputs,
                });
                self.checks.drain(..self.checks.len().saturating_sub(KEPT_CHECKS));
            }
            self.confirmed_state = state;
        }
        if self.is_finished() {
            self.go_back(self.confirmed);
        }
    }
}
