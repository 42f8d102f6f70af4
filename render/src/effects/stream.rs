//! Particles that keep coming.

use playhouse_math::Transform;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::flight::{Birth, Flight};
use super::numbers::{FAR, Limits, setters};
use super::swarm::CHUNK;
use super::{EffectFrame, Particles, Track};
use crate::RenderError;

/// Emits particles steadily. They stay behind when it moves, and live out their lives when it stops.
///
/// ```
/// use playhouse_math::pos;
/// use playhouse_render::Scene;
/// use playhouse_render::effects::{EffectPass, ParticleStream, Particles, Track};
///
/// let (mut scene, mut effects) = (Scene::new(), EffectPass::new());
/// let (torch, mut track) = (ParticleStream::new(Particles::fire(), 60.0), Track::new(1));
/// for frame in 0..60 {
///     let time = f64::from(frame) / 60.0;
///     torch.record(&mut track, time, &pos(time as f32, 0.0, 0.0));
///     effects.begin(&mut scene).stream(&torch, &track, time);
/// }
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
#[cfg_attr(feature = "components", derive(playhouse_components::Component))]
#[cfg_attr(
    feature = "components",
    component(save, name = "playhouse.ParticleStream", check = Self::check)
)]
pub struct ParticleStream {
    /// What it emits. A change shows in the particles that are already in flight, too.
    pub particles: Particles,
    /// How many in a second. Default: 20.
    pub rate: f32,
    /// Whether it emits at all. Default: true.
    pub emitting: bool,
    /// Whether its particles move and turn with it, as a jet's flame does. Default: false.
    pub carried: bool,
}

impl Default for ParticleStream {
    fn default() -> Self {
        Self::new(Particles::default(), 20.0)
    }
}

impl ParticleStream {
    /// A stream of this many in a second.
    pub fn new(particles: Particles, rate: f32) -> Self {
        Self { particles, rate, emitting: true, carried: false }
    }

    setters!(switch carried);

    /// Looks for what would keep it from being drawn.
    ///
    /// # Errors
    /// As [`Particles::check`], or if it would have more than [`Particles::MAX_COUNT`] at a time.
    pub fn check(&self) -> Result<(), RenderError> {
        self.particles.check()?;
        Limits("a stream").numbers("rate", &[self.rate], 0.0..=FAR * 100.0)?;
        Particles::check_count("a stream", self.rate * self.particles.longest_life())
    }

    /// Notes where it is at this time in seconds. An earlier time than the last is a rewind.
    pub fn record(&self, track: &mut Track, time: f64, pose: &Transform) {
        let rate = if self.emitting { self.rate.max(0.0) } else { 0.0 };
        track.record(time, pose, rate, self.particles.longest_life());
    }
}

impl EffectFrame<'_> {
    /// Draws what a stream has emitted along its track, as it is at this time in seconds.
    pub fn stream(&mut self, stream: &ParticleStream, track: &Track, time: f64) {
        if !self.accepts(stream.check()) {
            return;
        }
        let (kind, mut births) = (&stream.particles, Vec::new());
        let latest = track.samples.back().filter(|_| stream.carried);
        let carrier = latest.map(|sample| (sample.position, sample.rotation));
        for stretch in track.stretches(time, kind.longest_life()) {
            // Births are numbered from the start of time, so they do not depend on the frames.
            let rate = f64::from(stretch.rate());
            let [first, last] = stretch.times.map(|time| (time * rate).floor() as i64);
            let room = Particles::MAX_COUNT as usize - births.len();
            births.extend((first..last).take(room).map(|before| {
                let born = (before + 1) as f64 / rate;
                let (position, rotation) = carrier.unwrap_or_else(|| stretch.pose_at(born));
                Birth {
                    number: before as u64,
                    age: (time - born).max(0.0) as f32,
                    position,
                    rotation,
                }
            }));
        }
        let (flight, births) = (Flight::new(kind, track.seed), births.par_iter());
        let motes = births.with_min_len(CHUNK).filter_map(|birth| flight.follow(birth));
        self.swarm(kind, &motes.collect::<Vec<_>>());
    }
}
