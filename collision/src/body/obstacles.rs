//! What the dynamic bodies could run into in a step, apart from each other. The solver hears of nothing
//! else, so a large level costs it nothing.

use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use playhouse_math::Vec3;

use super::Body;
use super::solver::NearSeams;
use crate::geometry::{grown, to_parry};
use crate::{ColliderId, CollisionResponse, CollisionWorld};

/// How far around a resting body the solver is told of obstacles, in metres.
const SURROUNDINGS: f32 = 0.5;
/// The furthest that one body is taken to knock another in a step, in metres.
pub(super) const MOST_KNOCK: f32 = 2.0;
/// From this many colliders on, the obstacles around them all are gathered first.
const CROWD: usize = 32;

/// The box in which a collider's obstacles are, given how far it may travel, be knocked and swing.
#[inline]
pub(super) fn surroundings(bounds: &Aabb, travel: f32, knock: f32, swing: f32) -> Aabb {
    grown(bounds, SURROUNDINGS + travel + knock + swing)
}

/// A slow body may be struck by the one that goes `furthest` in a step, and go twice as far as that.
pub(super) fn knock(furthest: f32) -> f32 {
    (furthest * 2.0).min(MOST_KNOCK)
}

/// One collider of a dynamic body, in one step.
struct Reach {
    slot: u32,
    region: Aabb,
    /// How far it moves by itself, in metres.
    own: f32,
}

impl<Id: ColliderId> CollisionWorld<Id> {
    /// How far the fastest dynamic body goes in this step, given the restless ones.
    pub(super) fn furthest_travel(&self, dynamic: &[Id], dt: f32) -> f32 {
        let resting = self.bodies.resting.travels.keys().next_back().copied().map(f32::from_bits);
        let travels = dynamic.iter().map(|owner| self.travel(&self.bodies.records[owner].body, dt));
        travels.chain(resting).fold(0.0, f32::max)
    }

    /// The obstacles of the `dynamic` bodies, in no order and with repeats, and the seams among them.
    pub(super) fn obstacles(
        &self,
        dynamic: &[Id],
        furthest: f32,
        dt: f32,
    ) -> (Vec<u32>, Vec<NearSeams<u32>>) {
        let mut reaches = Vec::with_capacity(dynamic.len());
        for owner in dynamic {
            let body = &self.bodies.records[owner].body;
            let (travel, turn) =
                (self.travel(body, dt), (body.angular_velocity.norm() * dt).min(1.0));
            reaches.extend(self.solid_slots(*owner).map(|slot| {
                let bounds = &self.culls[slot as usize].bounds;
                let swing = turn * bounds.half_extents().length();
                let region = surroundings(bounds, travel, knock(furthest), swing);
                Reach { slot, region, own: travel + swing }
            }));
        }
        let shortlist = self.shortlist(&reaches);
        let (mut found, mut near_seams) = (Vec::new(), Vec::new());
        for reach in &reaches {
            let first = found.len();
            let blocks = |&other: &u32| {
                !self.culls[other as usize].is_dynamic
                    && self.response(reach.slot, other) == CollisionResponse::Block
            };
            if let Some((tree, slots)) = &shortlist {
                let near = tree.intersect_aabb(&reach.region).map(|nth| slots[nth as usize]);
                found.extend(near.filter(blocks));
            } else {
                found.extend(self.near(&reach.region).filter(blocks));
            }
            near_seams.extend(self.near_seams(reach, &found[first..], furthest, dt));
        }
        (found, near_seams)
    }

    /// The few colliders that are no dynamic bodies around a heap of those, with a tree of them. It
    /// spares each body a search among its neighbours.
    fn shortlist(&self, reaches: &[Reach]) -> Option<(Bvh, Vec<u32>)> {
        if reaches.len() < CROWD {
            return None;
        }
        let all = reaches.iter().map(|it| it.region).reduce(|a, b| a.merged(&b))?;
        let mut near = self.near(&all);
        let some = near.by_ref().take(2 * reaches.len());
        let slots: Vec<_> = some.filter(|&slot| !self.culls[slot as usize].is_dynamic).collect();
        near.next().is_none().then(|| {
            let bounds: Vec<_> = slots.iter().map(|&it| self.culls[it as usize].bounds).collect();
            (Bvh::from_leaves(BvhBuildStrategy::Binned, &bounds), slots)
        })
    }

    /// How far `body` goes in `dt` seconds if it hits nothing.
    pub(super) fn travel(&self, body: &Body, dt: f32) -> f32 {
        (body.velocity + self.gravity() * (body.gravity_scale * dt)).norm().min(400.0) * dt
    }

    /// Narrows a collider's `obstacles`, and the bodies around it, to those that could bring it to a
    /// seam.
    fn near_seams(
        &self,
        &Reach { slot, ref region, own }: &Reach,
        obstacles: &[u32],
        furthest: f32,
        dt: f32,
    ) -> Option<NearSeams<u32>> {
        let is_mesh = |&other: &u32| self.solids[other as usize].whole().is_err();
        let may_have_seams = |slots: &[u32]| slots.len() > 1 || slots.iter().any(is_mesh);
        if !may_have_seams(obstacles) {
            return None;
        }
        let bounds = |slot: u32| &self.culls[slot as usize].bounds;
        let is_within =
            |other: u32, distance| grown(bounds(slot), distance).intersects(bounds(other));
        let mut obstacles = obstacles.to_vec();
        obstacles.retain(|&other| is_within(other, own.max(2.0 * furthest)));
        if !may_have_seams(&obstacles) {
            return None;
        }
        let (mut strikers, mut reach, around) = (Vec::new(), own, grown(bounds(slot), furthest));
        for other in self.near(&around).filter(|&it| self.culls[it as usize].is_dynamic) {
            let body = &self.bodies.records[&self.who(other).owner].body;
            if body.velocity != Vec3::zeros()
                && region.intersects(bounds(other))
                && is_within(other, self.travel(body, dt))
                && self.response(slot, other) == CollisionResponse::Block
            {
                strikers.push(to_parry(body.velocity));
                reach = reach.max(2.0 * self.travel(body, dt));
            }
        }
        obstacles.retain(|&other| is_within(other, reach));
        obstacles.sort_unstable_by_key(|&other| self.who(other));
        may_have_seams(&obstacles).then_some(NearSeams { collider: slot, obstacles, strikers })
    }
}
