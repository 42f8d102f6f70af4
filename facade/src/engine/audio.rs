//! The calls of the builder and the engine that reach [`crate::audio`].

use playhouse_components::{Result, World};

use super::builder::EngineBuilder;
use super::game::Engine;
use crate::audio::{Audio, Bus, SoundList, SoundRecording, Soundscape};

/// How it sounds. None of this is part of the game's state.
impl EngineBuilder {
    /// Gives a bus its first settings, and adds it if the name is new. There can be 64.
    pub fn bus(mut self, name: &str, bus: Bus) -> Self {
        self.built_in.audio.declare_bus(name, bus);
        self
    }

    /// How many sounds are mixed at once besides the music, from 1 to 1,024. The least audible are
    /// dropped. Default: 64.
    pub fn voice_limit(mut self, voices: usize) -> Self {
        self.built_in.audio.voice_limit = voices;
        self
    }

    /// Whether doors, switches, taps and the rest get fitting sounds where their packs give them
    /// none. Default: no.
    pub fn interactive_sounds(mut self, on: bool) -> Self {
        self.built_in.audio.set_defaults(on);
        self
    }

    /// Lists the loops and the music that should be heard, after every frame, as
    /// [`overlay`](Self::overlay) draws. It only reads the game, so hashes and saves stay as they were.
    pub fn soundscape(
        mut self,
        compose: impl Fn(&World, &mut Soundscape) -> Result + 'static,
    ) -> Self {
        self.built_in.audio.add_soundscape(compose);
        self
    }
}

/// Hearing it in a test.
impl Engine {
    /// The latest 16,384 sounds that have started, loops and music too, whether or not they could be
    /// heard. Nothing is mixed for this.
    pub fn sounds_played(&self) -> SoundList {
        self.kernel.service::<Audio>().map(|it| it.played(&self.kernel)).unwrap_or_default()
    }

    /// Empties [`sounds_played`](Self::sounds_played).
    pub fn clear_sounds_played(&mut self) {
        _ = self.kernel.service::<Audio>().map(|it| it.forget_played(&self.kernel));
    }

    /// The loops and the music that are on.
    pub fn sounds_playing(&self) -> SoundList {
        self.kernel.service::<Audio>().map(|it| it.playing(&self.kernel)).unwrap_or_default()
    }

    /// Runs `frames` frames and returns what a player would have heard, the same on every run.
    ///
    /// From the first call on, the engine mixes every frame by the game's clock, and uses no device.
    /// What had played once before the latest frame ended is not heard.
    ///
    /// # Errors
    /// As [`advance`](Self::advance).
    pub fn listen(&mut self, frames: u64) -> Result<SoundRecording> {
        let from = self.kernel.with_service(|kernel, audio: &mut Audio| audio.record(kernel))?;
        let ran = self.advance(frames);
        let heard = self.kernel.service_mut::<Audio>()?.recorded(from);
        ran.map(|()| heard)
    }

    /// Like [`listen`](Self::listen) for frames that you run yourself: keeps the mix from now on.
    ///
    /// # Errors
    /// If the kernel is not this engine's own.
    pub fn start_sound_recording(&mut self) -> Result {
        self.kernel.with_service(|kernel, audio: &mut Audio| audio.record(kernel).map(drop))
    }

    /// What has been heard since [`start_sound_recording`](Self::start_sound_recording), if anything.
    pub fn stop_sound_recording(&mut self) -> SoundRecording {
        self.kernel.service_mut::<Audio>().map(|it| it.recorded(None)).unwrap_or_default()
    }
}
