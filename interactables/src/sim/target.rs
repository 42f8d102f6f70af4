//! Finding the interaction that an actor is looking at.

use std::f32::consts::PI;
use std::fmt;

use playhouse_math::{Vec3, float};

use super::{Interactables, Interaction};
use crate::{ActionKind, Host, InteractionSpec};

/// An eye, and the way it looks.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Gaze {
    /// Where the eye is.
    pub eye: Vec3,
    /// The way it looks, of any length.
    pub direction: Vec3,
}

impl Gaze {
    /// From a camera's angles in radians. Yaw 0 looks towards -Z and a positive yaw turns left; a
    /// positive pitch looks up.
    pub fn new(eye: impl Into<Vec3>, yaw: f32, pitch: f32) -> Self {
        let level = float::cos(pitch);
        let direction =
            Vec3::new(-float::sin(yaw) * level, float::sin(pitch), -float::cos(yaw) * level);
        Self { eye: eye.into(), direction }
    }

    /// Looking from `eye` at `point`.
    pub fn at(eye: impl Into<Vec3>, point: impl Into<Vec3>) -> Self {
        let eye = eye.into();
        Self { eye, direction: point.into() - eye }
    }
}

/// What [`Interactables::target_with`] considers.
#[derive(Clone, Copy)]
pub struct TargetOptions<'a> {
    reach: f32,
    cone: f32,
    kinds: Option<&'a [ActionKind]>,
    filter: Option<&'a dyn Fn(&Interaction) -> bool>,
    include_unavailable: bool,
    actor: &'a str,
}

impl Default for TargetOptions<'_> {
    fn default() -> Self {
        let actor = Interactables::PLAYER;
        Self {
            reach: 1.8,
            cone: 0.45,
            kinds: None,
            filter: None,
            include_unavailable: false,
            actor,
        }
    }
}

impl fmt::Debug for TargetOptions<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut summary = f.debug_struct("TargetOptions");
        summary.field("reach", &self.reach).field("cone", &self.cone).field("kinds", &self.kinds);
        summary.field("actor", &self.actor).finish_non_exhaustive()
    }
}

impl<'a> TargetOptions<'a> {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// The furthest that an interaction may be from the eye, in metres. Default 1.8.
    #[must_use]
    pub fn reach(self, reach: f32) -> Self {
        Self { reach, ..self }
    }

    /// The furthest that it may be from the line of sight, in radians. Default 0.45.
    #[must_use]
    pub fn cone(self, cone: f32) -> Self {
        Self { cone, ..self }
    }

    /// Considers only these kinds of action.
    #[must_use]
    pub fn kinds(self, kinds: &'a [ActionKind]) -> Self {
        Self { kinds: Some(kinds), ..self }
    }

    /// Considers only what passes a test, such as a line of sight. It sees the best first.
    #[must_use]
    pub fn filter(self, filter: &'a dyn Fn(&Interaction) -> bool) -> Self {
        Self { filter: Some(filter), ..self }
    }

    /// Also considers what cannot be used just now.
    #[must_use]
    pub fn include_unavailable(self) -> Self {
        Self { include_unavailable: true, ..self }
    }

    /// Who is looking. Default the player.
    #[must_use]
    pub fn actor(self, actor: &'a str) -> Self {
        Self { actor, ..self }
    }
}

impl Interactables {
    /// The available interaction within reach that the player is looking at most nearly.
    pub fn target(&self, gaze: Gaze) -> Option<Interaction> {
        self.target_with(gaze, &TargetOptions::new(), &())
    }

    /// [`target`](Self::target), with options and a host that may lock interactions.
    ///
    /// The lowest `0.6 · angle / cone + 0.4 · distance / reach` wins, and of equals the first
    /// added. A gaze, reach or cone that is zero or NaN finds nothing.
    pub fn target_with(
        &self,
        gaze: Gaze,
        options: &TargetOptions<'_>,
        host: &(impl Host + ?Sized),
    ) -> Option<Interaction> {
        let &TargetOptions { reach, cone, actor, .. } = options;
        let forward = gaze.direction.try_normalize(0.0).filter(|_| reach > 0.0 && cone > 0.0)?;
        let (mut found, widest) = (Vec::new(), float::cos(cone.min(PI)));
        let extent = |along: f32| reach.min(1e9) * cone_extent(along, widest) + 1e-3;
        let (min, max) = (gaze.eye - (-forward).map(extent), gaze.eye + forward.map(extent));
        self.index.interactions.visit(min, max, |point, key| {
            let (offset, distance) = (point - gaze.eye, (point - gaze.eye).norm());
            if distance <= reach && offset.dot(&forward) >= (widest - 1e-4) * distance {
                let angle = float::atan2(offset.cross(&forward).norm(), offset.dot(&forward) + 0.0);
                if angle <= cone {
                    found.push((0.6 * angle / cone + 0.4 * distance / reach, key));
                }
            }
        });
        found.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        found.into_iter().find_map(|(_, key)| {
            let kind = self.spec::<InteractionSpec>(key).action.kind();
            if options.kinds.is_some_and(|kinds| !kinds.contains(&kind)) {
                return None;
            }
            let refusal = self.why_not(key, actor, host);
            let wanted = refusal.is_none() || options.include_unavailable;
            let interaction = wanted.then(|| self.describe(key, actor, refusal))?;
            options.filter.is_none_or(|filter| filter(&interaction)).then_some(interaction)
        })
    }
}

/// How far a unit cone reaches along an axis, from the cosines of the angle between the two and of
/// the cone's own angle.
fn cone_extent(along: f32, widest: f32) -> f32 {
    let sine = |cosine: f32| (1.0 - cosine * cosine).max(0.0).sqrt();
    if along >= widest { 1.0 } else { (along * widest + sine(along) * sine(widest)).max(0.0) }
}
