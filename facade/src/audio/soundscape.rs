//! Sound that follows from the state, and is no part of it.

use playhouse_components::{Entity, Result, World};

use super::bus::Bus;
use super::looping::LoopingSound;

pub(super) type Compose = Box<dyn Fn(&World, &mut Soundscape) -> Result>;

/// What should be heard in this frame, as a [`soundscape`](crate::EngineBuilder::soundscape) hook
/// lists it. What is listed again goes on, and what is no longer listed fades out.
#[derive(Debug, Default)]
pub struct Soundscape {
    pub(super) loops: Vec<(Option<Entity>, LoopingSound)>,
    pub(super) music: Option<LoopingSound>,
    pub(super) buses: Vec<(String, Bus)>,
}

impl Soundscape {
    /// Loops a sound from an object.
    pub fn looping(&mut self, object: Entity, sound: impl Into<LoopingSound>) {
        self.loops.push((Some(object), sound.into()));
    }

    /// Loops a sound from nowhere, as for wind or rain.
    pub fn ambient(&mut self, sound: impl Into<LoopingSound>) {
        self.loops.push((None, sound.into()));
    }

    /// Has this music on, unless [`play_music`](crate::audio::SoundExt::play_music) has other music
    /// on. It cross-fades over its own `fade`, or over a second if that is shorter.
    pub fn music(&mut self, sound: impl Into<LoopingSound>) {
        self.music = Some(sound.into());
    }

    /// Gives a bus these settings in place of the game's.
    pub fn bus(&mut self, name: &str, bus: Bus) {
        self.buses.push((name.to_owned(), bus));
    }
}
