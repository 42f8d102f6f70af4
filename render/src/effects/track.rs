//! Where an emitter has been.

use std::collections::VecDeque;

use playhouse_math::{Quat, Transform, Vec3};

use super::numbers::LONGEST;

/// Seconds that are kept beyond what is drawn, so that a rollback finds them.
const SPARE: f64 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Sample {
    pub time: f64,
    pub position: Vec3,
    pub rotation: Quat,
    /// What was emitted in a second, since the sample before.
    pub rate: f32,
}

/// Where a [`ParticleStream`](super::ParticleStream) or a [`Trail`](super::Trail) has lately been,
/// and whether it was on. Give it to their `record` in every frame, drawn or not.
#[derive(Clone, Debug, Default)]
pub struct Track {
    pub(super) seed: u64,
    pub(super) samples: VecDeque<Sample>,
    under_way: bool,
    /// Whether its last sample stands in for an emitter that was not there.
    interrupted: bool,
}

impl Track {
    /// A track that starts where it is first recorded. Streams with one seed look the same.
    pub fn new(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }

    /// A track that has always been where it is first recorded, so that a stream is in full flow.
    pub fn under_way(seed: u64) -> Self {
        Self { under_way: true, ..Self::new(seed) }
    }

    /// Notes that the emitter is hidden or gone at this time in seconds. It emits nothing until it
    /// is recorded again, nor on the way to where it then is.
    pub fn interrupt(&mut self, time: f64) {
        if let Some(last) = self.samples.back() {
            let pose = Transform::at(last.position).with_rotation(last.rotation);
            self.record(time, &pose, 0.0, LONGEST);
            self.interrupted = true;
        }
    }

    /// Notes a moment, and forgets all later ones and those more than `kept` seconds before.
    pub(super) fn record(&mut self, time: f64, pose: &Transform, rate: f32, kept: f32) {
        if !time.is_finite() || !pose.is_finite() {
            return;
        }
        let (samples, &Transform { position, rotation, .. }) = (&mut self.samples, pose);
        while samples.back().is_some_and(|last| last.time > time) {
            samples.pop_back();
        }
        if samples.back().is_some_and(|last| last.time == time) {
            return;
        }
        let rate = if std::mem::take(&mut self.interrupted) { 0.0 } else { rate };
        let now = Sample { time, position, rotation, rate };
        if samples.is_empty() && self.under_way {
            samples.push_back(Sample { time: time - f64::from(LONGEST), ..now });
        }
        // One that stands still needs only the start and the end of its stay.
        let same = samples.iter().rev().take(2).filter(|&&old| Sample { time, ..old } == now);
        if same.count() == 2 {
            samples.pop_back();
        }
        samples.push_back(now);
        let oldest = time - f64::from(kept.min(LONGEST)) - SPARE;
        while samples.get(1).is_some_and(|second| second.time < oldest) {
            samples.pop_front();
        }
    }

    /// Each stretch between two samples, from the oldest, cut to the `seconds` before `time`.
    pub(super) fn stretches(&self, time: f64, seconds: f32) -> impl Iterator<Item = Stretch<'_>> {
        let pairs = self.samples.iter().zip(self.samples.iter().skip(1));
        pairs.filter_map(move |(from, to)| {
            let times = [from.time.max(time - f64::from(seconds)), to.time.min(time)];
            (times[0] < times[1]).then_some(Stretch { from, to, times })
        })
    }
}

/// A part of a track that has one rate.
pub(super) struct Stretch<'a> {
    from: &'a Sample,
    to: &'a Sample,
    /// Its start and its end.
    pub times: [f64; 2],
}

impl Stretch<'_> {
    pub fn rate(&self) -> f32 {
        self.to.rate
    }

    pub fn pose_at(&self, time: f64) -> (Vec3, Quat) {
        let (from, to) = (self.from, self.to);
        let share = ((time - from.time) / (to.time - from.time)) as f32;
        let rotation = if from.rotation == to.rotation {
            to.rotation
        } else {
            playhouse_math::slerp(from.rotation, to.rotation, share)
        };
        (from.position + (to.position - from.position) * share, rotation)
    }
}
