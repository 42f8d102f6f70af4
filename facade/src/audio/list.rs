//! Sounds for a test to assert on.

use std::collections::VecDeque;

use playhouse_math::Vec3;

use super::playback::Playback;
use super::sound::Sound;

/// One sound of a [`SoundList`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SoundEntry {
    /// What was played.
    pub sound: Sound,
    /// The frame that it started in.
    pub frame: u64,
    /// Where it came from, if from anywhere.
    pub position: Option<Vec3>,
    /// Its volume with its random variation, before distance and buses.
    pub volume: f32,
    /// Its pitch with its random variation.
    pub pitch: f32,
    /// The name of its bus.
    pub bus: String,
}

impl SoundEntry {
    pub(super) fn new(sound: &Sound, frame: u64, position: Option<Vec3>, how: &Playback) -> Self {
        let (sound, bus) = (sound.clone(), how.bus().to_owned());
        Self { sound, frame, position, volume: how.volume, pitch: how.pitch, bus }
    }
}

/// Sounds in the order that they started, from [`sounds_played`](crate::Engine::sounds_played) or
/// [`sounds_playing`](crate::Engine::sounds_playing).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SoundList(pub(super) VecDeque<SoundEntry>);

impl SoundList {
    /// Whether this sound is among them.
    pub fn contains(&self, sound: impl Into<Sound>) -> bool {
        self.count(sound) > 0
    }

    /// How many times this sound is among them.
    pub fn count(&self, sound: impl Into<Sound>) -> usize {
        let sound = sound.into();
        self.iter().filter(|entry| entry.sound == sound).count()
    }

    /// Each of them.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &SoundEntry> {
        self.0.iter()
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
