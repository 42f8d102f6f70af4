//! Questions about where colliders are now. Bad input is a miss.

use std::cell::Cell;
use std::hint::select_unpredictable;

use parry3d::bounding_volume::Aabb;
use parry3d::glamx::Vec3A;
use parry3d::math::Vector;
use parry3d::partitioning::BvhNode;
use playhouse_math::{Ray, Transform, Vec3};

use super::{ColliderId, CollisionWorld};
use crate::geometry::{Solid, from_parry, stretched, to_parry};
use crate::{CastHit, ColliderRef, ColliderShape, CollisionFilter, CollisionResponse, limits};

/// The unit direction and the length of a cast, if they make sense.
#[inline]
fn heading(direction: Vec3, max_distance: f32) -> Option<(Vector, f32)> {
    let direction = to_parry(direction);
    let direction = (direction / direction.abs().max_element()).try_normalize()?;
    (max_distance >= 0.0).then(|| (direction, max_distance.min(8.0 * limits::HUGE)))
}

/// A little past `distance`, so that equally near colliders are all visited and the id can decide.
#[inline]
fn past(distance: f32) -> f32 {
    distance * 1.00001 + 1e-4
}

/// The path of a box or a point, ready to be tested against many nodes of the tree.
struct Path {
    /// The corners of the box at the start.
    least: Vec3A,
    most: Vec3A,
    /// Metres along the path for each metre along an axis.
    pace: Vec3A,
}

impl Path {
    #[inline]
    fn new(start: &Aabb, direction: Vector) -> Self {
        // Finite, so that a path along the very side of a node gives no NaN.
        let pace = direction.recip().clamp(Vector::splat(-1e30), Vector::splat(1e30));
        Self { least: start.mins.into(), most: start.maxs.into(), pace: pace.into() }
    }

    /// How far along it `node` is met; `f32::MAX` if it is not.
    #[inline]
    fn reach(&self, node: &BvhNode) -> f32 {
        let near = (Vec3A::from(node.mins()) - self.most) * self.pace;
        let far = (Vec3A::from(node.maxs()) - self.least) * self.pace;
        let (enter, exit) = (near.min(far).max_element(), near.max(far).min_element());
        let enter = if enter > 0.0 { enter } else { 0.0 };
        // A branch here would be guessed wrongly half of the time.
        f32::from_bits(select_unpredictable(enter <= exit, enter.to_bits(), f32::MAX.to_bits()))
    }
}

impl<Id: ColliderId> CollisionWorld<Id> {
    /// The nearest hit within `max_distance`, which may be infinite. The lower id wins a tie.
    ///
    /// A ray that starts inside a collider hits it at distance 0. A ray that is not finite or has
    /// no direction misses, as does a negative or NaN distance.
    pub fn raycast(
        &self,
        ray: Ray,
        max_distance: f32,
        filter: &CollisionFilter<'_, Id>,
    ) -> Option<CastHit<Id>> {
        limits::vector("origin", ray.origin).ok()?;
        let (direction, limit) = heading(ray.direction, max_distance)?;
        let line = parry3d::query::Ray::new(to_parry(ray.origin), direction);
        let best = Cell::new(None);
        let path = Path::new(&Aabb::new(line.origin, line.origin), direction);
        let test = |slot, _| Self::keep_nearer(&best, self.ray_hit(slot, &line, limit, filter)?);
        self.broad.tree().find_best(past(limit), |node, _| path.reach(node), test);
        best.get()
    }

    /// As [`raycast`](Self::raycast), but one hit for each collider on the way, nearest first.
    pub fn raycast_all(
        &self,
        ray: Ray,
        max_distance: f32,
        filter: &CollisionFilter<'_, Id>,
    ) -> Vec<CastHit<Id>> {
        let heading = heading(ray.direction, max_distance);
        let (Ok(()), Some((direction, limit))) = (limits::vector("origin", ray.origin), heading)
        else {
            return Vec::new();
        };
        let line = parry3d::query::Ray::new(to_parry(ray.origin), direction);
        let path = Path::new(&Aabb::new(line.origin, line.origin), direction);
        let crossed = self.broad.tree().leaves(|node| path.reach(node) <= past(limit));
        let mut hits: Vec<_> =
            crossed.filter_map(|slot| self.ray_hit(slot, &line, limit, filter)).collect();
        hits.sort_unstable_by(Self::nearer);
        hits
    }

    /// The first thing that `shape` touches on its way from `transform` along `direction`.
    ///
    /// A shape that starts inside a collider hits it at distance 0; one that only rests against it
    /// can slide along or leave. A bad shape, transform, direction or distance misses.
    pub fn cast_shape(
        &self,
        shape: &ColliderShape,
        transform: impl Into<Transform>,
        direction: Vec3,
        max_distance: f32,
        filter: &CollisionFilter<'_, Id>,
    ) -> Option<CastHit<Id>> {
        let solid = Solid::new(shape, Vec3::zeros(), &transform.into()).ok()?;
        let (direction, limit) = heading(direction, max_distance)?;
        let bounds = solid.safe_bounds();
        let (half, path) = (bounds.half_extents(), Path::new(&bounds, direction));
        let best = Cell::new(None);
        let test = |slot: u32, _| {
            if !self.stops_cast(slot, filter) {
                return None;
            }
            // A path no longer than it need be keeps its precision.
            let target = &self.culls[slot as usize].bounds;
            let span = stretched(target, bounds.center() - target.center()).extents() + half;
            let length = limit.min(span.length());
            let impact = solid.cast(direction * length, &self.solids[slot as usize])?;
            let distance = impact.fraction * length;
            Self::keep_nearer(&best, self.hit(slot, impact.gap.point, -impact.gap.normal, distance))
        };
        self.broad.tree().find_best(past(limit), |node, _| path.reach(node), test);
        best.get()
    }

    /// Every collider that `shape` touches at `transform`, in order. A bad shape or transform
    /// touches nothing.
    pub fn overlap_shape(
        &self,
        shape: &ColliderShape,
        transform: impl Into<Transform>,
        filter: &CollisionFilter<'_, Id>,
    ) -> Vec<ColliderRef<Id>> {
        let Ok(solid) = Solid::new(shape, Vec3::zeros(), &transform.into()) else {
            return Vec::new();
        };
        self.sorted(self.near(&solid.safe_bounds()).filter(|&slot| {
            self.passes(slot, filter) && solid.gap(&self.solids[slot as usize], 0.0).is_some()
        }))
    }

    /// Every collider that contains `point`, in order. A triangle mesh contains nothing.
    pub fn overlap_point(
        &self,
        point: Vec3,
        filter: &CollisionFilter<'_, Id>,
    ) -> Vec<ColliderRef<Id>> {
        let point = to_parry(point);
        self.sorted(self.near(&Aabb::new(point, point)).filter(|&slot| {
            self.solids[slot as usize].contains(point) && self.passes(slot, filter)
        }))
    }

    /// Every collider that any collider of `owner` touches now and does not ignore, in order.
    pub fn overlaps(&self, owner: Id) -> Vec<ColliderRef<Id>> {
        self.sorted(self.slots_of(owner).iter().flat_map(|&own| {
            let near = self.near(&self.culls[own as usize].bounds);
            near.filter(move |&other| self.measure(own, other).is_some())
        }))
    }

    /// Calls `line` for each line of each collider's wireframe, in order of id, with the strongest
    /// response that the collider can bring about.
    pub fn outlines(&self, mut line: impl FnMut(Vec3, Vec3, CollisionResponse)) {
        for slot in self.colliders().into_iter().filter_map(|who| self.slot(who.collider)) {
            let physical = self.culls[slot as usize].summary.physical;
            let response = self.entries[slot as usize].collider.strongest_response(physical);
            self.solids[slot as usize]
                .outline(&mut |a, b| line(from_parry(a), from_parry(b), response));
        }
    }

    /// The surface of the collider `id` in world space, or nothing if there is no such collider.
    ///
    /// Triangles run counter-clockwise as seen from outside, except that a mesh, which has two
    /// sides, keeps its own order. A curved shape has 16 sides, with their corners on its surface.
    pub fn triangles(&self, id: Id) -> Vec<[Vec3; 3]> {
        let mut found = Vec::new();
        if let Some(slot) = self.slot(id) {
            self.solids[slot as usize].triangles(&mut |it| found.push(it.map(from_parry)));
        }
        found
    }

    /// Whether `filter` lets a query find the collider `id`.
    pub fn matches(&self, id: Id, filter: &CollisionFilter<'_, Id>) -> bool {
        self.slot(id).is_some_and(|slot| self.passes(slot, filter))
    }

    #[inline]
    fn ray_hit(
        &self,
        slot: u32,
        line: &parry3d::query::Ray,
        limit: f32,
        filter: &CollisionFilter<'_, Id>,
    ) -> Option<CastHit<Id>> {
        let (distance, normal) =
            self.solids[slot as usize].raycast(line.origin, line.dir, limit)?;
        self.stops_cast(slot, filter)
            .then(|| self.hit(slot, line.point_at(distance), normal, distance))
    }

    #[inline]
    fn hit(&self, slot: u32, point: Vector, normal: Vector, distance: f32) -> CastHit<Id> {
        let ColliderRef { owner, collider } = self.who(slot);
        CastHit { owner, collider, point: from_parry(point), normal: from_parry(normal), distance }
    }

    fn nearer(a: &CastHit<Id>, b: &CastHit<Id>) -> std::cmp::Ordering {
        a.distance.total_cmp(&b.distance).then((a.owner, a.collider).cmp(&(b.owner, b.collider)))
    }

    /// Returns how far the search must still look.
    #[inline]
    fn keep_nearer(best: &Cell<Option<CastHit<Id>>>, hit: CastHit<Id>) -> Option<f32> {
        best.get().is_none_or(|best| Self::nearer(&hit, &best).is_lt()).then(|| {
            best.set(Some(hit));
            past(hit.distance)
        })
    }

    #[inline]
    fn stops_cast(&self, slot: u32, filter: &CollisionFilter<'_, Id>) -> bool {
        (filter.hit_triggers || !self.culls[slot as usize].summary.trigger)
            && self.passes(slot, filter)
    }

    #[inline]
    fn passes(&self, slot: u32, filter: &CollisionFilter<'_, Id>) -> bool {
        let entry = &self.entries[slot as usize];
        filter.accepts(entry.who, self.culls[slot as usize].summary, &entry.collider)
    }
}
