//! Finding the samples of a sound, for the mixer.

use std::collections::VecDeque;
use std::sync::Arc;

use playhouse_components::{Result, World};
use playhouse_kernel::Handle;

use super::clip::Clip;
use super::sound::{Origin, Sound};
use super::synth::{self, Synth};

/// A game that makes a new `Synth` for every shot must not fill the memory.
const MOST_KEPT: usize = 256;
const MOST_KEPT_SECONDS: f64 = 240.0;

/// A clip, and the file that it follows if it has one.
pub(super) struct Found {
    pub clip: Arc<Clip>,
    file: Option<Handle<Clip>>,
}

impl Found {
    /// Takes on an edit to the file, and says whether there was one.
    pub fn reload(&mut self) -> bool {
        let edited = self.file.as_ref().map(Handle::get).filter(|it| !Arc::ptr_eq(it, &self.clip));
        edited.map(|clip| self.clip = clip).is_some()
    }
}

/// The synthesised sounds that have been made, the one used last first.
#[derive(Default)]
pub(super) struct Library(VecDeque<(Sound, Arc<Clip>)>);

impl Library {
    pub fn find(&mut self, world: &World, sound: &Sound) -> Result<Found> {
        let kept = self.0.iter().position(|(it, _)| it == sound).and_then(|at| self.0.remove(at));
        let clip = match kept {
            Some((_, clip)) => clip,
            None => match sound.origin(world)? {
                Origin::File(file) => return Ok(Found { clip: file.get(), file: Some(file) }),
                Origin::Preset(preset) => self.make(&preset.synth()),
                Origin::Synth(synth) => self.make(synth),
            },
        };
        self.0.push_front((sound.clone(), clip.clone()));
        Ok(Found { clip, file: None })
    }

    fn make(&mut self, synth: &Synth) -> Arc<Clip> {
        let mut seconds = 0.0;
        self.0.truncate(MOST_KEPT - 1);
        self.0.retain(|(_, clip)| {
            seconds += clip.seconds();
            seconds <= MOST_KEPT_SECONDS
        });
        let frames = synth::render(synth).into_iter().map(|sample| [sample; 2]);
        Arc::new(Clip::of_frames(frames.collect(), synth::RATE))
    }
}
