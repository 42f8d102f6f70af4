//! A sound that goes round for as long as its object lives.

use playhouse_components::{Actor, Result};
use serde::{Deserialize, Serialize};

use super::limits::within;
use super::playback::Playback;
use super::sound::Sound;
use crate::Component;

/// Loops a sound from its object, while that lives and is enabled. It is saved with the game.
///
/// Attach more of them for more sounds. A missing or damaged file is an error of the spawn.
///
/// ```
/// use playhouse::{audio::*, prelude::*};
///
/// let camp = |world: &mut World| world.spawn((LoopingSound::new(Sfx::Fire), pos(2.0, 0.0, 0.0))).map(drop);
/// let engine = Engine::builder().level("camp", camp).headless()?;
/// assert!(engine.sounds_playing().contains(Sfx::Fire));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Component, Serialize, Deserialize)]
#[component(save, name = "playhouse.LoopingSound", check = Self::validate)]
#[non_exhaustive]
pub struct LoopingSound {
    /// What it plays. Another takes over with a cross-fade.
    pub sound: Sound,
    /// Multiplies its loudness, by 0 to 16. Default: 1.
    pub volume: f32,
    /// Multiplies its speed, by 0.05 to 16. Default: 1.
    pub pitch: f32,
    /// The seconds that it fades in and out over, up to 600. Default: 0.05.
    pub fade: f32,
    bus: Option<String>,
    range: [f32; 2],
    everywhere: bool,
    through_walls: bool,
}

impl LoopingSound {
    pub(super) const LONGEST_FADE: f32 = 600.0;

    /// Loops `sound`.
    pub fn new(sound: impl Into<Sound>) -> Self {
        let Playback { volume, pitch, near, far, through_walls, .. } = Playback::default();
        let (sound, range) = (sound.into(), [near, far]);
        Self {
            sound,
            volume,
            pitch,
            fade: 0.05,
            bus: None,
            range,
            everywhere: false,
            through_walls,
        }
    }

    /// Sets [`volume`](#structfield.volume).
    #[must_use]
    pub fn volume(self, volume: f32) -> Self {
        Self { volume, ..self }
    }

    /// Sets [`pitch`](#structfield.pitch).
    #[must_use]
    pub fn pitch(self, pitch: f32) -> Self {
        Self { pitch, ..self }
    }

    /// Sets [`fade`](#structfield.fade).
    #[must_use]
    pub fn fade(self, fade: f32) -> Self {
        Self { fade, ..self }
    }

    /// Plays it on this bus. Default: [`Bus::EFFECTS`](crate::audio::Bus::EFFECTS).
    #[must_use]
    pub fn bus(self, name: &str) -> Self {
        Self { bus: Some(name.to_owned()), ..self }
    }

    /// The metres within which it is at full volume, and beyond which it is silent. Default: 5 and 80.
    #[must_use]
    pub fn range(self, near: f32, far: f32) -> Self {
        Self { range: [near, far], ..self }
    }

    /// Plays it from nowhere, as it also does on an object that has no `Transform`.
    #[must_use]
    pub fn everywhere(self) -> Self {
        Self { everywhere: true, ..self }
    }

    /// Keeps colliders from muffling it.
    #[must_use]
    pub fn through_walls(self) -> Self {
        Self { through_walls: true, ..self }
    }

    pub(super) fn is_placed(&self) -> bool {
        !self.everywhere
    }

    pub(super) fn playback(&self) -> Playback {
        let Self { volume, pitch, range: [near, far], through_walls, .. } = *self;
        Playback {
            volume,
            pitch,
            bus: self.bus.as_deref().map(Into::into),
            near,
            far,
            through_walls,
        }
    }

    pub(super) fn validate(&self) -> Result {
        let checked =
            self.playback().check().and(within("fade", self.fade, 0.0..=Self::LONGEST_FADE));
        checked.map_err(|problem| format!("cannot loop {:?}: {problem}", self.sound).into())
    }

    pub(super) fn begin(&mut self, me: &mut Actor) -> Result {
        self.sound.origin(me.world()).map(drop)
    }
}

impl<T: Into<Sound>> From<T> for LoopingSound {
    fn from(sound: T) -> Self {
        Self::new(sound)
    }
}
