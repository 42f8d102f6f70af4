//! Which clips an instance is playing, and how far it is into them.

use std::sync::Arc;

use playhouse_math::Transform;
use serde::{Deserialize, Serialize};

use super::blend::Blend;
use super::data::ModelData;
use super::definition::{Clip, Property, Track};

/// The most cross-fades that overlap. One more ends the oldest.
pub(super) const MAX_FADES: usize = 7;

/// A clip being played, returned by [`ModelInstance::play`](crate::ModelInstance::play) so that
/// options can follow: `fox.play("Jump")?.once().speed(2.0)`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename(serialize = "Playback+blend"))]
#[non_exhaustive]
pub struct Playback {
    clip: Arc<str>,
    /// Seconds into the clip; `None` until it moves, since where it starts depends on `speed`.
    time: Option<f64>,
    /// A multiplier on the clip's rate: 0 pauses, and a negative one plays backwards. Default 1.
    pub speed: f32,
    /// Whether the clip starts over at its end, instead of holding its last pose. Default `true`.
    pub looping: bool,
    /// The clips that it is mixed with, of which it is the strongest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) blend: Option<Box<Blend>>,
}

impl Default for Playback {
    fn default() -> Self {
        Self::new("")
    }
}

impl Playback {
    pub(super) fn new(clip: &str) -> Self {
        Self { clip: clip.into(), time: None, speed: 1.0, looping: true, blend: None }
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

    pub(super) fn has_moved(&self) -> bool {
        self.time.is_some()
    }

    /// Its clip at this moment, and the one that a blend mixes in, with that one's share.
    pub(super) fn samples<'a>(
        &self,
        data: &'a ModelData,
    ) -> Option<(Sample<'a>, Option<(Sample<'a>, f32)>)> {
        let clip = data.clip(&self.clip)?;
        let time = self.time_in(clip);
        let partner = self.partner(data).map(|(partner, share)| {
            (Sample { clip: partner, time: in_step(time, clip, partner) }, share)
        });
        Some((Sample { clip, time }, partner))
    }

    fn partner<'a>(&self, data: &'a ModelData) -> Option<(&'a Clip, f32)> {
        let (name, share) = self.blend.as_ref()?.partner(&self.clip)?;
        Some((data.clip(name)?, share))
    }

    /// How many seconds of its clip pass in `seconds`. A blend takes as long to go round as the
    /// mean of its clips does.
    pub(super) fn stride(&self, seconds: f32, data: &ModelData) -> f64 {
        let mut stride = f64::from(seconds) * f64::from(self.speed);
        if let Some((partner, share)) = self.partner(data).filter(|(it, _)| it.duration > 0.0)
            && let Some(clip) = data.clip(&self.clip)
        {
            let (own, share) = (f64::from(clip.duration), f64::from(share));
            stride *= own / (own * (1.0 - share) + f64::from(partner.duration) * share);
        }
        if stride.is_finite() { stride } else { 0.0 }
    }

    /// Goes on in another clip, from the same share of the way through.
    pub(super) fn hand_over(&mut self, clip: Arc<str>, data: &ModelData) {
        if self.clip != clip {
            if let Some((from, to)) = data.clip(&self.clip).zip(data.clip(&clip)) {
                self.time = self.time.map(|_| in_step(self.time_in(from), from, to));
            }
            self.clip = clip;
        }
    }

    fn advance(&mut self, seconds: f32, data: &ModelData) {
        let step = self.stride(seconds, data);
        if let Some(clip) = data.clip(&self.clip).filter(|_| step != 0.0) {
            self.time = Some(self.time_in(clip) + step);
            self.time = Some(self.time_in(clip));
        }
    }
}

/// One clip at one time.
#[derive(Clone, Copy)]
pub(super) struct Sample<'a> {
    pub clip: &'a Clip,
    pub time: f64,
}

impl Sample<'_> {
    fn tracks_of(&self, node: usize) -> impl Iterator<Item = &Track> {
        let tracks = &self.clip.tracks;
        let first = tracks.partition_point(|track| track.node < node);
        tracks[first..].iter().take_while(move |track| track.node == node)
    }

    /// A node's transform, with what the clip does not animate taken from `posed`.
    #[inline]
    pub fn pose(&self, node: usize, mut posed: Transform) -> Transform {
        let time = self.time as f32;
        for Track { property, curve, .. } in self.tracks_of(node) {
            match property {
                Property::Position => posed.position = curve.vector(time),
                Property::Rotation => posed.rotation = curve.rotation(time),
                Property::Scale => posed.scale = curve.vector(time),
                Property::Weights => {}
            }
        }
        posed
    }

    /// Writes a node's morph weights, if the clip animates them.
    pub fn weigh(&self, node: usize, weights: &mut [f32]) {
        for track in self.tracks_of(node).filter(|track| track.property == Property::Weights) {
            track.curve.sample(self.time as f32, weights);
        }
    }
}

/// The seconds of `to` that are the same share of it as `seconds` is of `from`.
pub(super) fn in_step(seconds: f64, from: &Clip, to: &Clip) -> f64 {
    if from.duration > 0.0 {
        seconds / f64::from(from.duration) * f64::from(to.duration)
    } else {
        0.0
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

    /// Fades into a clip, unless that alone is the current one already.
    pub fn cross_fade(&mut self, clip: &str, seconds: f32) -> &mut Playback {
        if !self.current.as_ref().is_some_and(|it| it.clip() == clip && it.blend.is_none()) {
            self.leave(seconds);
        }
        self.current.get_or_insert_with(|| Playback::new(clip))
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
