//! Which clips an instance is playing, and how far it is into them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::data::ModelData;
use super::definition::Clip;

/// The most cross-fades that overlap. One more ends the oldest.
pub(super) const MAX_FADES: usize = 7;

/// A clip being played, returned by [`ModelInstance::play`](crate::ModelInstance::play) so that
/// options can follow: `fox.play("Jump")?.once().speed(2.0)`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Playback {
    clip: Arc<str>,
    /// Seconds into the clip; `None` until it moves, since where it starts depends on `speed`.
    time: Option<f64>,
    /// A multiplier on the clip's rate: 0 pauses, and a negative one plays backwards. Default 1.
    pub speed: f32,
    /// Whether the clip starts over at its end, instead of holding its last pose. Default `true`.
    pub looping: bool,
}

impl Default for Playback {
    fn default() -> Self {
        Self::new("")
    }
}

impl Playback {
    pub(super) fn new(clip: &str) -> Self {
        Self { clip: clip.into(), time: None, speed: 1.0, looping: true }
    }

    /// The name of the clip.
    pub fn clip(&self) -> &str {
        &self.clip
    }

    /// Plays the clip one time, and then holds its last pose.
    pub fn once(&mut self) -> &mut Self {
        self.looping = false;
        self
    }

    /// Sets the multiplier on the clip's rate. A clip played backwards starts from its end.
    pub fn speed(&mut self, speed: f32) -> &mut Self {
        self.speed = speed;
        self
    }

    /// Moves to a time in seconds. One outside the clip wraps round if the clip loops, and is
    /// clamped if not. NaN and infinity are ignored.
    pub fn seek(&mut self, seconds: f32) -> &mut Self {
        if seconds.is_finite() {
            self.time = Some(seconds.into());
        }
        self
    }

    /// Seconds into a clip, from 0 to its duration.
    pub(super) fn time_in(&self, clip: &Clip) -> f64 {
        let duration = f64::from(clip.duration);
        match self.time.filter(|time| time.is_finite()) {
            None if self.speed < 0.0 && !self.looping => duration,
            None => 0.0,
            Some(time) if (0.0..duration).contains(&time) => time,
            Some(time) if self.looping && duration > 0.0 => time.rem_euclid(duration),
            Some(time) => time.clamp(0.0, duration),
        }
    }

    pub(super) fn is_finished(&self, data: &ModelData) -> bool {
        data.clip(&self.clip).is_none_or(|clip| {
            let end = if self.speed < 0.0 { 0.0 } else { clip.duration.into() };
            !self.looping && self.time_in(clip) == end
        })
    }

    fn advance(&mut self, seconds: f32, data: &ModelData) {
        let step = f64::from(seconds) * f64::from(self.speed);
        if let Some(clip) = data.clip(&self.clip).filter(|_| step.is_finite() && step != 0.0) {
            self.time = Some(self.time_in(clip) + step);
            self.time = Some(self.time_in(clip));
        }
    }
}

/// What was playing (`None` for the rest pose) when a cross-fade away from it began.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Fade {
    from: Option<Playback>,
    elapsed: f32,
    duration: f32,
}

/// The clip that is playing, and those that are fading out under it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Player {
    pub current: Option<Playback>,
    /// Oldest first. Each leads to the next one's `from`, and the last to `current`.
    fades: Vec<Fade>,
}

impl Player {
    /// Makes way for another clip over `seconds`, leaving nothing current.
    pub fn leave(&mut self, seconds: f32) {
        let from = self.current.take();
        if seconds.is_finite() && seconds > 0.0 {
            self.fades.drain(..self.fades.len().saturating_sub(MAX_FADES - 1));
            self.fades.push(Fade { from, elapsed: 0.0, duration: seconds });
        } else {
            self.fades.clear();
        }
    }

    pub fn is_idle(&self) -> bool {
        self.current.is_none() && self.fades.is_empty()
    }

    pub fn is_fading(&self) -> bool {
        !self.fades.is_empty()
    }

    pub fn advance(&mut self, seconds: f32, data: &ModelData) {
        for fade in &mut self.fades {
            fade.elapsed += seconds;
        }
        if let Some(done) = self.fades.iter().rposition(|fade| fade.elapsed >= fade.duration) {
            self.fades.drain(..=done);
        }
        let fading = self.fades.iter_mut().filter_map(|fade| fade.from.as_mut());
        for playback in fading.chain(&mut self.current) {
            playback.advance(seconds, data);
        }
    }

    /// What to pose, oldest first, each with how far it replaces those before it.
    pub fn layers(&self) -> impl Iterator<Item = (Option<&Playback>, f32)> {
        let fades = &self.fades[self.fades.len().saturating_sub(MAX_FADES)..];
        let playbacks = fades.iter().map(|fade| fade.from.as_ref()).chain([self.current.as_ref()]);
        let progress = fades.iter().map(|fade| match fade.elapsed / fade.duration {
            progress if progress < 1.0 => progress.max(0.0),
            _ => 1.0,
        });
        playbacks.zip([1.0].into_iter().chain(progress))
    }
}
