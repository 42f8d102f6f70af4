//! Effects on everything near a point, and the limits on nesting them.

use super::HitEffect;
use crate::StatError;
use crate::check::{self, LARGEST, validated};

const DEPTH_LIMIT: usize = 8;
const EFFECT_LIMIT: usize = 256;

validated! {
    /// Effects on everything within a sphere: once, as a blast, or again and again for a while, as
    /// an [`EffectZone`](crate::EffectZone). An area among its effects happens once, at the same
    /// centre, however many targets there are.
    #[derive(Clone, Debug, PartialEq)]
    #[non_exhaustive]
    pub struct AreaEffect {
        /// Metres.
        pub radius: f32,
        /// What it does, in order.
        pub effects: Vec<HitEffect>,
        /// The share of its strength that is lost at the edge, from 0 to 1. Default: 0.
        #[serde(default)]
        pub falloff: f32,
        /// Seconds for which it lingers as a zone. Default: 0, a blast.
        #[serde(default)]
        pub duration: f32,
        /// Seconds between a zone's pulses, at least 0.01. Default: 0.5.
        #[serde(default = "default_interval")]
        pub interval: f32,
    }
}

fn default_interval() -> f32 {
    0.5
}

impl AreaEffect {
    /// Runs `effects` once on everything within `radius` metres.
    pub fn new(radius: f32, effects: impl IntoIterator<Item = HitEffect>) -> Self {
        let effects = effects.into_iter().collect();
        Self { radius, effects, falloff: 0.0, duration: 0.0, interval: default_interval() }
    }

    /// Weakens the effects linearly with distance, by this share (0 to 1) at the edge.
    #[must_use]
    pub fn with_falloff(self, falloff: f32) -> Self {
        Self { falloff, ..self }
    }

    /// Makes it a zone that lingers for this long.
    #[must_use]
    pub fn for_seconds(self, seconds: f32) -> Self {
        Self { duration: seconds, ..self }
    }

    /// Sets the seconds between a zone's pulses.
    #[must_use]
    pub fn with_interval(self, seconds: f32) -> Self {
        Self { interval: seconds, ..self }
    }

    pub(super) fn validate(&self) -> Result<(), StatError> {
        Nesting::default().area(self, &mut 0)
    }

    pub(super) fn lingers(&self) -> bool {
        self.duration > 0.0
    }

    pub(super) fn strength_at(&self, distance: f32) -> f32 {
        let outwards = if self.radius > 0.0 { (distance / self.radius).min(1.0) } else { 0.0 };
        1.0 - self.falloff * outwards
    }
}

pub(crate) fn validate_effects(effects: &[HitEffect]) -> Result<(), StatError> {
    Nesting::default().effects(effects, &mut 0)
}

/// Where in a tree of effects the check is.
#[derive(Clone, Copy, Default)]
struct Nesting {
    depth: usize,
    in_zone: bool,
}

impl Nesting {
    fn effects(self, effects: &[HitEffect], seen: &mut usize) -> Result<(), StatError> {
        *seen += effects.len();
        check::count("effects in one hit", *seen, EFFECT_LIMIT)?;
        effects.iter().try_for_each(|effect| match effect {
            HitEffect::Area(area) => self.area(area, seen),
            other => other.validate(),
        })
    }

    fn area(self, area: &AreaEffect, seen: &mut usize) -> Result<(), StatError> {
        check::count("areas within areas", self.depth + 1, DEPTH_LIMIT)?;
        check::amount("an area's `radius`", area.radius)?;
        check::between("an area's `falloff`", area.falloff, 0.0, 1.0)?;
        check::amount("an area's `duration`", area.duration)?;
        check::between("an area's `interval`", area.interval, 0.01, LARGEST)?;
        check::holds(
            !(self.in_zone && area.lingers()),
            "an area with a `duration` is inside another, which would leave a new one at every \
             pulse; list them side by side",
        )?;
        let inner = Self { depth: self.depth + 1, in_zone: self.in_zone || area.lingers() };
        inner.effects(&area.effects, seen)
    }
}
