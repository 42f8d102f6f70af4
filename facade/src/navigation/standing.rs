//! Choosing where to stand to open or use something.

use playhouse_collision::{Character, ColliderRef, CollisionFilter};
use playhouse_components::Entity;
use playhouse_interactables::{ActionKind, Interaction, InteractionSpec, PartSpec};
use playhouse_math::{Ray, UP, Vec3, float, vec3};
use playhouse_navigation::{Gate, NavQuery, NavSettings};

use super::doors;
use super::place::{Door, Place};
use super::traveller::Traveller;
use crate::interact::{InteractExt, Interactor, UseExt};

/// The distances at which it tries to stand, as shares of its reach.
const RINGS: [f32; 5] = [0.35, 0.5, 0.65, 0.8, 0.92];
/// The room that it leaves between itself and a swinging door, in metres.
const MARGIN: f32 = 0.12;

/// Sixteen points around `middle`.
pub(super) fn ring(middle: Vec3, radius: f32) -> impl Iterator<Item = Vec3> {
    (0..16_u8).map(move |index| {
        let (sin, cos) = float::sin_cos(f32::from(index) * std::f32::consts::FRAC_PI_8);
        middle + vec3(cos, 0.0, sin) * radius
    })
}

impl Traveller<'_> {
    /// How far it reaches: as far as its `Interactor` does, or else a player's.
    fn reach(&self) -> f32 {
        let own = self.world.try_get::<Interactor>(self.entity).map(|it| it.reach);
        own.unwrap_or_else(|| Interactor::default().reach)
    }

    fn eye_above(&self, feet: Vec3) -> Vec3 {
        feet + UP * (self.size().height * 0.88)
    }

    /// The places to stand around `middle` that are out of a swing, in order of `cost`.
    fn places_around(
        &self,
        query: &NavQuery<'_, Place>,
        middle: Vec3,
        swing: &Gate,
        cost: impl Fn(Vec3) -> f32,
    ) -> Vec<Vec3> {
        let walker = NavSettings::new(self.size().radius + MARGIN, self.size().height)
            .step_height(self.size().step_height);
        let points = RINGS.into_iter().flat_map(|share| ring(middle, share * self.reach()));
        let places = points.filter_map(|point| query.nearest(point, 1.0));
        let mut places: Vec<_> = places.filter(|&it| !swing.touches(it, &walker)).collect();
        places.sort_by(|&a, &b| cost(a).total_cmp(&cost(b)));
        places
    }

    /// Where to open a door from, for one who comes from `before` and enters it at `threshold`.
    pub fn place_to_open(
        &self,
        query: &NavQuery<'_, Place>,
        door: Door,
        [before, threshold]: [Vec3; 2],
    ) -> Option<Vec3> {
        let part = door.part(self.world)?;
        // A door that something else is opening has only to be waited for.
        let is_closed = door.state(self.world) == Some(doors::DoorState::Closed);
        let opener = self.world.opener(self.entity, part).ok().flatten().filter(|_| is_closed);
        let handle = opener.map(|it| it.position);
        let middle = handle.map_or(threshold, |it| vec3(it.x, threshold.y, it.z));
        let detour = |at: Vec3| (at - before).norm() + 1.2 * (threshold - at).norm();
        let places = self.places_around(query, middle, &doors::swing(self.world, part), detour);
        places.into_iter().find(|&at| {
            handle.is_none_or(|it| (it - self.eye_above(at)).norm() <= self.reach())
                && query.is_clear(at, threshold)
        })
    }

    /// The places to use an interaction from, the handiest first.
    pub fn places_to_use(&self, query: &NavQuery<'_, Place>, it: &Interaction) -> Vec<Vec3> {
        let sim = self.world.interactables();
        let spec = sim.member::<InteractionSpec>(it.handle).ok();
        let moved = spec.filter(|_| it.kind == ActionKind::TogglePart).and_then(|spec| {
            sim.find::<PartSpec>((it.handle.object(), spec.action.subject())).ok()
        });
        let swing = moved.map(|part| doors::swing(self.world, part)).unwrap_or_default();
        let cost = |at: Vec3| (at - self.feet).norm() + 2.0 * (at - it.position).xz().norm();
        let mut places = self.places_around(query, it.position - UP * 0.5, &swing, cost);
        places.retain(|&at| self.can_use_from(at, it, MARGIN));
        places
    }

    /// Whether an interaction is in sight from a place, with `spare` metres of reach left over.
    pub fn can_use_from(&self, feet: Vec3, it: &Interaction, spare: f32) -> bool {
        let Ok(object) = self.world.interactive(it.handle.object()) else { return false };
        (it.position - self.eye_above(feet)).norm() + spare <= self.reach()
            && self.world.is_enabled(object)
            && self.sees(feet, it.position, Some(object))
    }

    /// Whether no wall would hide a point, which may be on an `object`, if it stood at `feet`.
    pub fn sees(&self, feet: Vec3, point: Vec3, object: Option<Entity>) -> bool {
        /// The ray stops this many metres short, so that a wall does not hide a switch on it.
        const SHORT: f32 = 0.03;
        let eye = self.eye_above(feet);
        // A point may lie inside another object's collider, as a valve does in its cabinet.
        let around = self.collision.overlap_point(point, &CollisionFilter::new());
        let hides = |it: ColliderRef<Entity>| {
            Some(it.owner) != object
                && !around.contains(&it)
                && !self.world.has::<Character>(it.owner)
        };
        let walls = CollisionFilter::new().solid_only().matching(hides);
        let length = ((point - eye).norm() - SHORT).max(0.0);
        self.collision.raycast(Ray::new(eye, point - eye), length, &walls).is_none()
    }
}
