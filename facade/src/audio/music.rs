//! Which music is on.

use std::fmt;

use playhouse_components::World;
use playhouse_kernel::PluginExt;
use serde::{Deserialize, Serialize};

use super::limits::within;
use super::looping::LoopingSound;
use super::playback::Playback;
use super::sound::Sound;

/// The saved resource. It is absent until the game first plays music.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Music {
    pub sound: Option<Sound>,
    pub volume: f32,
    /// The seconds that the latest change fades over.
    pub fade: f32,
}

impl Default for Music {
    fn default() -> Self {
        Self { sound: None, volume: 1.0, fade: 1.0 }
    }
}

/// A change of music, from [`play_music`](crate::audio::SoundExt::play_music) or
/// [`stop_music`](crate::audio::SoundExt::stop_music). Chain options onto it, or ignore it.
///
/// An option out of range keeps its default, and the game is warned once.
pub struct MusicChange<'a> {
    world: &'a mut World,
}

impl<'a> MusicChange<'a> {
    pub(super) fn to(world: &'a mut World, sound: Option<Sound>) -> Self {
        world.insert_resource(Music { sound, ..Music::default() });
        Self { world }
    }

    /// Multiplies the new music's loudness, by 0 to 16. Default: 1.
    pub fn volume(self, volume: f32) -> Self {
        self.set(within("volume", volume, 0.0..=Playback::LOUDEST), |it| it.volume = volume)
    }

    /// The seconds, up to 600, that the old music fades out and the new fades in over. Default: 1.
    pub fn fade(self, seconds: f32) -> Self {
        self.set(within("fade", seconds, 0.0..=LoopingSound::LONGEST_FADE), |it| it.fade = seconds)
    }

    fn set(self, checked: Result<(), String>, change: impl FnOnce(&mut Music)) -> Self {
        match checked {
            Ok(()) => change(self.world.resource_or_default()),
            Err(problem) => self.world.warn_once(format_args!("cannot set the music: {problem}")),
        }
        self
    }
}

impl fmt::Debug for MusicChange<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MusicChange").finish_non_exhaustive()
    }
}
