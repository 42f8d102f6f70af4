//! Finding the interaction that an actor is looking at.

use std::f32::consts::PI;
use std::fmt;

use playhouse_math::{Ray, Vec3, float};

use super::{Interactables, Interaction, Key, PlacedObject};
use crate::{ActionKind, ActionSpec, Host, InteractionSpec, PartSpec};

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
        let &TargetOptions { reach, cone, .. } = options;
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
        found.into_iter().find_map(|(_, key)| self.accept(key, None, options, host))
    }

    /// The interaction of the part or object whose surface the gaze hits within reach, wherever
    /// that interaction's own point is. Its `position` is where the gaze hits. The cone plays no part.
    ///
    /// The surfaces are the boxes of visuals other than models, of colliders where there are no
    /// such visuals, and the `bounds` of parts. An object's body hides its own parts. A hit on the
    /// body picks the nearest interaction within reach of the hit that belongs to no item, and
    /// to no part with a surface of its own.
    pub fn target_surface_with(
        &self,
        gaze: Gaze,
        options: &TargetOptions<'_>,
        host: &(impl Host + ?Sized),
    ) -> Option<Interaction> {
        let (ray, reach) = (Ray::new(gaze.eye, gaze.direction), options.reach.min(1e9));
        if !(ray.is_valid() && options.reach > 0.0) {
            return None;
        }
        let (from, to, mut hits) = (ray.origin, ray.at(reach), Vec::new());
        for (&size_class, origins) in &self.index.surfaces {
            let margin = Vec3::repeat(size_class as f32);
            origins.visit(from.inf(&to) - margin, from.sup(&to) + margin, |origin, key| {
                if (origin - from).norm() <= reach + size_class as f32 {
                    let hit = first_hit(&self.objects[key], &ray).filter(|hit| hit.0 <= reach);
                    hits.extend(hit.map(|(distance, part)| (distance, key, part)));
                }
            });
        }
        hits.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        hits.into_iter().find_map(|(distance, object, part)| {
            let point = ray.at(distance);
            let keys = self.interactions_at(object, part, point, reach);
            keys.into_iter().find_map(|key| self.accept(key, Some(point), options, host))
        })
    }

    /// The interactions that a hit on a part, or else on the body, stands for, nearest first.
    fn interactions_at(
        &self,
        object: Key,
        part: Option<usize>,
        point: Vec3,
        reach: f32,
    ) -> Vec<Key> {
        let object = &self.objects[object];
        let is_item = |action: &ActionSpec| {
            matches!(
                action,
                ActionSpec::Take { slot: Some(_), .. } | ActionSpec::Read { slot: Some(_), .. }
            )
        };
        let has_surface = |part: Option<usize>| {
            part.is_some() && object.blueprint.surfaces.iter().any(|surface| surface.part == part)
        };
        let (mut on_part, mut on_body) = (Vec::new(), Vec::new());
        for (key, spec) in object.each::<InteractionSpec>().filter(|(_, it)| !is_item(&it.action)) {
            let moved = self.handled_part(self.subject(key), &spec.action).map(Key::index);
            let carrier = object.named::<PartSpec>(&spec.part).map(Key::index);
            let distance = (object.locate(spec.pos, &spec.part) - point).norm();
            if part.is_some() && [moved, carrier].contains(&part) {
                // What moves the part comes before what only rides on it, such as a dial on a door.
                on_part.push((moved != part, distance, key));
            } else if distance <= reach && !has_surface(moved) && !has_surface(carrier) {
                on_body.push((false, distance, key));
            }
        }
        let mut found = if on_part.is_empty() { on_body } else { on_part };
        found.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        found.into_iter().map(|(.., key)| key).collect()
    }

    /// An interaction, at `point` if one is given, unless the options rule it out.
    fn accept(
        &self,
        key: Key,
        point: Option<Vec3>,
        options: &TargetOptions<'_>,
        host: &(impl Host + ?Sized),
    ) -> Option<Interaction> {
        let kind = self.spec::<InteractionSpec>(key).action.kind();
        if options.kinds.is_some_and(|kinds| !kinds.contains(&kind)) {
            return None;
        }
        let refusal = self.why_not(key, options.actor, host);
        let wanted = refusal.is_none() || options.include_unavailable;
        let mut interaction = wanted.then(|| self.describe(key, options.actor, refusal))?;
        interaction.position = point.unwrap_or(interaction.position);
        options.filter.is_none_or(|filter| filter(&interaction)).then_some(interaction)
    }
}

/// How far along a ray it first hits an object, and the index of the part that it hits.
fn first_hit(object: &PlacedObject, ray: &Ray) -> Option<(f32, Option<usize>)> {
    /// A drawer that is flush with its cabinet, or set into it by less than this, is hit first.
    const INSET: f32 = 0.03;
    let hits = object.blueprint.surfaces.iter().filter_map(|surface| {
        let mut frame = object.placement.matrix();
        if let Some(part) = surface.part {
            frame *= object.spec().parts[part].matrix(object.state.parts[part].t);
        }
        Some((surface.hit(ray, &frame)?, surface.part))
    });
    let depth = |hit: &(f32, Option<usize>)| hit.0 + if hit.1.is_some() { 0.0 } else { INSET };
    hits.min_by(|a, b| depth(a).total_cmp(&depth(b)))
}

/// How far a unit cone reaches along an axis, from the cosines of the angle between the two and of
/// the cone's own angle.
fn cone_extent(along: f32, widest: f32) -> f32 {
    let sine = |cosine: f32| (1.0 - cosine * cosine).max(0.0).sqrt();
    if along >= widest { 1.0 } else { (along * widest + sine(along) * sine(widest)).max(0.0) }
}
