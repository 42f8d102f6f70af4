//! The recording being made and the replay being played.

use std::collections::BTreeSet;

use playhouse_components::World;

use crate::save::{RecordedFrame, Recording};
use crate::warnings::report;
use crate::{Bindings, KernelExt};

pub(super) struct Playback {
    pub frames: std::vec::IntoIter<RecordedFrame>,
    /// The saved resources that its tolerant hashes cover; `None` if it has state hashes instead.
    pub resources: Option<BTreeSet<String>>,
    /// The player's own, to put back afterwards.
    pub bindings: Bindings,
}

#[derive(Default)]
pub(super) struct Tape {
    pub recording: Option<Recording>,
    /// Whether frames are still added to the recording.
    pub rolling: bool,
    pub playback: Option<Playback>,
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

    pub fn end_playback(&mut self, world: &mut World) {
        if let Some(playback) = self.playback.take() {
            let recorded = world.input_mut().replace_bindings(playback.bindings);
            world.input_mut().bind_defaults(recorded);
        }
    }
}
