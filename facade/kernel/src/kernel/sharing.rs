//! What an online match needs of the kernel. It is for `playhouse::net`, and is not promised.
//!
//! The *shared* game has the usual facts, and hears only its players' frames. Between its frames the
//! world is dressed in this machine's own input and facts, and a rewind takes those off again.

use std::borrow::Cow;

use playhouse_components::{Error, Result};

use super::Kernel;
use crate::{Checkpoint, Cues, Failures, FrameInput, Input, InputEvent, KernelExt};

impl Kernel {
    /// Whether an online match runs the frames. It rewinds the game in each, so nothing else may.
    pub fn is_in_match(&self) -> bool {
        self.is_in_match
    }

    pub(super) fn drive(&mut self, seconds: f64, failures: &mut Failures) -> bool {
        let Some(mut driver) = self.hooks.driver.take() else { return false };
        let driven = Error::catch(|| Ok(driver(self, seconds, failures)));
        self.hooks.driver = Some(driver);
        self.is_in_match = *driven.as_ref().unwrap_or(&true);
        failures.note(driven.map(drop));
        self.is_in_match
    }
}

#[doc(hidden)]
impl Kernel {
    /// Goes back to `start` as every machine has it.
    pub fn begin_sharing(&mut self, start: &Checkpoint) -> Result {
        self.rewind(start)?;
        let usual = self.hooks.outside.parse(&Default::default())?;
        self.hooks.outside.change(&mut self.world, &usual)?;
        self.world.input_mut().share();
        self.world.resource_or_default::<Cues>().restart(start.frame());
        Ok(())
    }

    /// A frame of the shared game. Every load lands in the frame after it was asked for.
    pub fn shared_frame(&self, seconds: f64, events: Vec<InputEvent>) -> FrameInput {
        FrameInput { seconds, events, landed: self.assets.load_state().pending }
    }

    /// Lets this machine's own input hear what has been sent.
    pub fn hear_own_input(&mut self) {
        let mut events = Cow::Owned(std::mem::take(&mut self.queue));
        self.hooks.input_filters.iter().for_each(|filter| filter(&mut self.world, &mut events));
        events.iter().for_each(|event| _ = self.world.input_mut().apply(event));
    }

    pub fn take_own_input(&mut self) -> Input {
        self.world.input_mut().take_own()
    }

    /// Dresses the shared game in this machine's facts and input while `work` runs, and after.
    pub fn show_own(&mut self, own: Input, work: impl FnOnce(&mut Self) -> Result) -> Result {
        let (outside, mut failures) = (&mut self.hooks.outside, Failures::default());
        let latest: Vec<_> = outside.facts.iter().map(|it| it.fact.latest()).collect();
        failures.note(outside.change(&mut self.world, &latest));
        self.world.input_mut().put_own(own);
        let events = std::mem::take(&mut outside.waiting);
        failures.note(outside.emit(&mut self.world, &events));
        failures.note(Error::catch(|| work(self)));
        self.world.input_mut().close_frame();
        failures.note(self.serve_save_requests(&mut Default::default()));
        failures.finish()
    }

    pub fn checksum(bytes: &[u8]) -> u32 {
        crc32fast::hash(bytes)
    }

    /// The checksum of each file that has been read, by its path.
    pub fn files_read(&self) -> Vec<(String, u32)> {
        self.assets.files_read()
    }
}
