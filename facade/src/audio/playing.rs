//! A sound that plays once.

use std::fmt;

use playhouse_components::{Entity, Result, World};
use playhouse_kernel::PluginExt;
use playhouse_math::{Transform, Vec3};

use super::limits::within;
use super::playback::{Anchor, Playback};
use super::sound::Sound;

#[derive(Clone, Debug)]
pub(super) struct Shot {
    pub sound: Sound,
    pub playback: Playback,
    pub anchor: Anchor,
    /// Where it was played, since its object may be gone by the end of the frame.
    pub position: Option<Vec3>,
    pub vary_volume: f32,
    pub vary_pitch: f32,
}

/// What the simulation tells the mixer.
#[derive(Clone, Debug)]
pub(super) enum SoundCue {
    Play(Shot),
    Stop(Sound),
    /// The level is closing, and this is where the listener was.
    LevelClosing(Transform),
}

/// A frame that is simulated again may put things a little elsewhere. Its sounds have still been
/// heard, so the place and the options do not count.
impl PartialEq for SoundCue {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Play(one), Self::Play(other)) => one.sound == other.sound,
            (Self::Stop(one), Self::Stop(other)) => one == other,
            (one, other) => matches!((one, other), (Self::LevelClosing(_), Self::LevelClosing(_))),
        }
    }
}

/// A sound that is about to play, from [`play`](crate::audio::SoundExt::play). Chain options onto
/// it, or ignore it: the sound starts when this is dropped.
///
/// With an option out of range the sound is left out, and the game is warned once.
pub struct Playing<'a> {
    world: &'a mut World,
    shot: Shot,
}

impl<'a> Playing<'a> {
    pub(super) fn new(world: &'a mut World, sound: Sound, from: Option<Entity>) -> Result<Self> {
        sound.origin(world)?;
        let anchor = from.map_or(Anchor::Nowhere, |object| Anchor::of(world, object));
        let playback = Playback::default();
        let shot =
            Shot { sound, playback, anchor, position: None, vary_volume: 0.0, vary_pitch: 0.0 };
        Ok(Self { world, shot })
    }

    /// Multiplies its loudness, by 0 to 16. Default: 1.
    pub fn volume(mut self, volume: f32) -> Self {
        self.shot.playback.volume = volume;
        self
    }

    /// Multiplies its speed, by 0.05 to 16; 2 is an octave up. Default: 1.
    pub fn pitch(mut self, pitch: f32) -> Self {
        self.shot.playback.pitch = pitch;
        self
    }

    /// Makes it louder or quieter at random, by up to this share, from 0 to 1. The game's own random
    /// numbers are not used.
    pub fn vary_volume(mut self, share: f32) -> Self {
        self.shot.vary_volume = share;
        self
    }

    /// Makes it higher or lower at random, by up to this share, from 0 to 1.
    pub fn vary_pitch(mut self, share: f32) -> Self {
        self.shot.vary_pitch = share;
        self
    }

    /// Plays it on this bus. Default: [`Bus::EFFECTS`](crate::audio::Bus::EFFECTS).
    pub fn bus(mut self, name: &str) -> Self {
        self.shot.playback.bus = Some(name.into());
        self
    }

    /// Plays it from a point of the world.
    pub fn at(self, point: Vec3) -> Self {
        self.anchored(Anchor::Point(point))
    }

    /// Plays it from an object. It moves with that, and stays where that ends.
    pub fn from(self, object: Entity) -> Self {
        let is_gone = !self.world.is_alive(object) && self.world.world_matrix(object).is_err();
        let anchor = if is_gone {
            Anchor::Object(object, Vec3::zeros())
        } else {
            Anchor::of(self.world, object)
        };
        self.anchored(anchor)
    }

    /// Plays it from nowhere: as loud everywhere, and with its own left and right.
    pub fn everywhere(self) -> Self {
        self.anchored(Anchor::Nowhere)
    }

    /// The metres within which it is at full volume, and beyond which it is silent. Default: 5 and 80.
    pub fn range(mut self, near: f32, far: f32) -> Self {
        (self.shot.playback.near, self.shot.playback.far) = (near, far);
        self
    }

    /// Keeps colliders from muffling it.
    pub fn through_walls(mut self) -> Self {
        self.shot.playback.through_walls = true;
        self
    }

    pub(super) fn anchored(mut self, anchor: Anchor) -> Self {
        self.shot.anchor = anchor;
        self
    }

    fn check(&self) -> Result<(), String> {
        let Shot { playback, anchor, position, vary_volume, vary_pitch, .. } = &self.shot;
        playback.check()?;
        within("variation of volume", *vary_volume, 0.0..=1.0)?;
        within("variation of pitch", *vary_pitch, 0.0..=1.0)?;
        if position.is_none() && *anchor != Anchor::Nowhere {
            let fix = "play it before destroying its object, from a finite place";
            return Err(format!("its object is gone, or its place is NaN or infinite; {fix}"));
        }
        Ok(())
    }
}

impl Drop for Playing<'_> {
    fn drop(&mut self) {
        self.shot.position = self.shot.anchor.position(self.world);
        match self.check() {
            Ok(()) => self.world.cue(SoundCue::Play(self.shot.clone())),
            Err(problem) => {
                self.world.warn_once(format_args!("cannot play {:?}: {problem}", self.shot.sound));
            }
        }
    }
}

impl fmt::Debug for Playing<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Playing").field("sound", &self.shot.sound).finish_non_exhaustive()
    }
}
