//! The recording being made and the replay being played.

use std::collections::BTreeSet;

use playhouse_components::World;

use crate::KernelExt;
use crate::input::Layers;
use crate::save::{RecordedFrame, Recording};
use crate::warnings::report;

pub(super) struct Playback {
    pub frames: std::vec::IntoIter<RecordedFrame>,
    /// The saved resources that its tolerant hashes cover; `None` if it has state hashes instead.
    pub resources: Option<BTreeSet<String>>,
    /// The player's own, to put back afterwards.
    pub bindings: Layers,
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
            world.input_mut().restore_bindings(playback.bindings);
        }
    }
}
