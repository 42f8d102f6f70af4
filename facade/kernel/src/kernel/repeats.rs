//! Running frames that have been, for the eye and for the record.

use playhouse_components::Result;

use super::Kernel;
use crate::save::FileFailures;
use crate::services::Requests;
use crate::{Checkpoint, Cues, FrameInput, KernelExt, Replay};

impl Kernel {
    /// Runs a frame again as [`simulate`](Self::simulate) does, however long ago it first ran. Nothing
    /// that it asks of the outside is done: no file is written, and the game does not quit.
    ///
    /// # Errors
    /// As [`simulate`](Self::simulate).
    pub fn repeat(&mut self, input: &FrameInput) -> Result {
        self.world.resource_or_default::<Cues>().is_repeating = true;
        let simulated = self.simulate_with(input, |kernel| {
            kernel.world.resource_or_default::<Requests>().quit = false;
            kernel.answer_save_requests(true, &mut FileFailures::default())
        });
        self.world.resource_or_default::<Cues>().is_repeating = false;
        simulated
    }

    /// Says that the frames which a [`rewind`](Self::rewind) undid will not come again. What follows is
    /// new, as after a load: its cues are all heard, and it learns the latest facts.
    pub fn forget_future(&mut self) {
        let frame = self.world.time().frame();
        self.world.resource_or_default::<Cues>().restart(frame);
        self.hooks.outside.refresh();
        self.loads += 1;
    }

    /// The replay of `frames` from `start`, which it runs to find their hashes. The game, and any
    /// recording, then go on as they were. A frame that fails will fail in the replay too.
    ///
    /// # Errors
    /// If the game cannot be saved or rewound.
    pub fn replay_of<'a>(
        &mut self,
        start: &Checkpoint,
        frames: impl IntoIterator<Item = &'a FrameInput>,
    ) -> Result<Replay> {
        let present = self.checkpoint()?;
        let (tape, cues) = (std::mem::take(&mut self.tape), self.world.remove_resource::<Cues>());
        let requests = self.world.remove_resource::<Requests>();
        let recorded = self.rewind(start).and_then(|()| self.start_recording()).map(|()| {
            frames.into_iter().for_each(|input| _ = self.repeat(input));
        });
        let replay = self.stop_recording();
        let returned = self.rewind(&present);
        self.tape = tape;
        self.world.insert_resource(cues.unwrap_or_default());
        self.world.insert_resource(requests.unwrap_or_default());
        recorded.and(returned)?;
        Ok(replay.ok_or("the recording was lost")?)
    }
}
