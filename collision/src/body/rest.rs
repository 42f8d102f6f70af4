//! Bodies and joints that a step would leave as they are.
//!
//! Steps leave those out. What they would have given the solver and got from it is remembered here,
//! so the result is that of a step which visits everything. None of it is saved.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use parry3d::bounding_volume::BoundingVolume;
use playhouse_math::Vec3;
use rapier3d::dynamics::RigidBodyHandle;

use super::claims::{Claim, Claims};
use super::joint::links::Link;
use crate::geometry::grown;
use crate::world::{Hit, IdMap, Pair, Watches};
use crate::{ColliderId, CollisionWorld, Manifold};

/// This many steps in a row must have nothing to visit, so that the solver has no news to work off.
const QUIET_STEPS: u8 = 2;
/// The solver is never further behind than this many steps.
const MOST_OWED: u32 = 256;

#[derive(Clone)]
pub(super) struct Resting<Id> {
    /// The dynamic ones. A static or kinematic body at rest needs no entry.
    pub bodies: IdMap<Id, RestingBody<Id>>,
    pub owners: IdMap<RigidBodyHandle, Id>,
    pub watches: Watches<Id>,
    pub claims: Claims,
    /// The bits of how far each would fall in a step, with the number of those that would.
    pub travels: BTreeMap<u32, u32>,
    /// Each is dropped as soon as either side stops resting. Steps then find it from that side.
    pub hits: BTreeMap<Pair<Id>, Manifold>,
    /// Those of them that an update would not find by itself.
    pub apart: BTreeSet<Pair<Id>>,
    pub joints: IdMap<Id, RestingJoint<Id>>,
    /// The joints that end on each collider and owner.
    pub joints_at: IdMap<Id, BTreeSet<Id>>,
    /// How many of the joints could break.
    pub breakable: usize,
}

#[derive(Clone)]
pub(super) struct RestingBody<Id> {
    pub handle: RigidBodyHandle,
    pub travel: f32,
    pub slots: Vec<u32>,
    pub claims: Vec<Claim>,
    pub hits: Vec<Pair<Id>>,
}

#[derive(Clone)]
pub(super) struct RestingJoint<Id> {
    /// As the last step that visited it left it.
    pub link: Option<Link>,
    /// Its ends and their owners.
    pub ends: Vec<Id>,
}

impl<Id> Default for Resting<Id> {
    fn default() -> Self {
        let (bodies, owners, watches, claims, travels) = Default::default();
        let (hits, apart, joints, joints_at, breakable) = Default::default();
        Self { bodies, owners, watches, claims, travels, hits, apart, joints, joints_at, breakable }
    }
}

impl<Id: ColliderId> CollisionWorld<Id> {
    /// Whether the last few steps had no [restless](Self::restless_bodies) body or joint, and there
    /// is none now.
    pub fn is_at_rest(&self) -> bool {
        self.bodies.is_at_rest()
    }

    /// The bodies that steps visit, in order of id. Any other has been asleep or still for some steps
    /// in which nothing changed near it, and costs a step nothing.
    pub fn restless_bodies(&self) -> impl ExactSizeIterator<Item = (Id, &super::Body)> {
        self.bodies.restless.keys().map(|id| (*id, &self.bodies.records[id].body))
    }

    /// As [`restless_bodies`](Self::restless_bodies), for the ids of joints.
    pub fn restless_joints(&self) -> impl ExactSizeIterator<Item = Id> {
        self.bodies.restless_joints.keys().copied()
    }

    pub(crate) fn resting_hits(&self) -> impl ExactSizeIterator<Item = Hit<Id>> {
        self.bodies.resting.hits.iter().map(|(&pair, &manifold)| (pair, manifold))
    }

    /// Lists the reported hits of resting bodies that an update may not find by itself.
    pub(crate) fn spell_out_doubtful_hits(&mut self) {
        if self.reports.has_resting && !self.bodies.resting.hits.is_empty() {
            self.rouse_disturbed();
            let Resting { hits, apart, .. } = &*self.bodies.resting;
            apart.iter().for_each(|&pair| self.reports.spell_out((pair, hits[&pair])));
        }
    }

    /// Counts a step that has nothing to visit. The solver numbers its steps and is saved, so it takes
    /// the counted ones later.
    pub(super) fn skip_step(&mut self) {
        self.report_resting();
        self.bodies.owed_steps += 1;
        if self.bodies.owed_steps >= MOST_OWED {
            self.bodies.take_owed_steps();
        }
    }

    /// The body `id` is about to change.
    pub(super) fn rouse_body(&mut self, id: Id) {
        if self.bodies.restless.insert(id, 0).is_none() {
            self.rouse(vec![id], Vec::new());
        }
    }

    /// The joint `id` is about to change.
    pub(super) fn rouse_joint(&mut self, id: Id) {
        if self.bodies.restless_joints.insert(id, 0).is_none() {
            self.rouse(Vec::new(), vec![id]);
        }
    }

    /// The collider or owner `id` has changed or gone.
    pub(crate) fn rouse_joints_at(&mut self, id: Id) {
        if let Some(joints) = self.bodies.resting.joints_at.get(&id) {
            self.rouse(Vec::new(), joints.iter().copied().collect());
        }
    }

    pub(super) fn rouse_all(&mut self) {
        let bodies = self.bodies.order.iter().copied().collect();
        self.rouse(bodies, self.bodies.joints.keys().copied().collect());
    }

    /// Has steps visit these bodies and joints, and all the dynamic bodies that are joined to them.
    pub(super) fn rouse(&mut self, mut bodies: Vec<Id>, mut joints: Vec<Id>) {
        loop {
            if let Some(id) = bodies.pop() {
                self.bodies.restless.insert(id, 0);
                joints.extend(self.bodies.resting.joints_at.get(&id).into_iter().flatten());
                self.forget_resting_body(id);
            } else if let Some(id) = joints.pop() {
                self.bodies.restless_joints.insert(id, 0);
                let ends = self.forget_resting_joint(id).into_iter();
                bodies.extend(ends.filter(|end| self.bodies.resting.bodies.contains_key(end)));
            } else {
                return;
            }
        }
    }

    /// Lets go of the hits of the resting body `id`.
    pub(super) fn forget_resting_hits(&mut self, id: Id) {
        let Resting { bodies, hits, apart, .. } = Arc::make_mut(&mut self.bodies.resting);
        for pair in bodies.get_mut(&id).into_iter().flat_map(|body| body.hits.drain(..)) {
            apart.remove(&pair);
            hits.remove_entry(&pair).into_iter().for_each(|hit| self.reports.spell_out(hit));
        }
    }

    fn forget_resting_body(&mut self, id: Id) {
        if !self.bodies.resting.bodies.contains_key(&id) {
            return;
        }
        self.forget_resting_hits(id);
        let (resting, unsure) = (Arc::make_mut(&mut self.bodies.resting), &mut self.bodies.unsure);
        let Some(body) = resting.bodies.remove(&id) else { return };
        resting.owners.remove(&body.handle);
        unsure.bodies.push(body.handle);
        body.slots.into_iter().for_each(|slot| resting.watches.remove(slot));
        unsure.obstacles.extend(body.claims.into_iter().filter_map(|it| resting.claims.remove(it)));
        let travel = body.travel.to_bits();
        match resting.travels.get_mut(&travel) {
            Some(count) if *count > 1 => *count -= 1,
            _ => _ = resting.travels.remove(&travel),
        }
    }

    /// Returns its ends and their owners, if it was resting.
    fn forget_resting_joint(&mut self, id: Id) -> Vec<Id> {
        if !self.bodies.resting.joints.contains_key(&id) {
            return Vec::new();
        }
        let resting = Arc::make_mut(&mut self.bodies.resting);
        let Some(RestingJoint { link, ends }) = resting.joints.remove(&id) else {
            return Vec::new();
        };
        for end in &ends {
            if resting.joints_at.get_mut(end).is_some_and(|it| it.remove(&id) && it.is_empty()) {
                resting.joints_at.remove(end);
            }
        }
        if let Some(link) = link {
            resting.breakable -= usize::from(link.can_break());
            self.bodies.unsure.links.push(link.solver_id);
        }
        ends
    }

    /// Rouses the bodies and joints that changes to these slots concern.
    pub(crate) fn disturb_bodies(&mut self, slots: &[u32]) {
        let resting = &self.bodies.resting;
        if resting.bodies.is_empty() && resting.joints.is_empty() {
            return;
        }
        // These go first, since they include any whose own slot now holds something else.
        let minding = slots.iter().flat_map(|&slot| resting.watches.minding(slot)).collect();
        self.rouse(minding, Vec::new());

        let (resting, mut bodies, mut joints) = (&self.bodies.resting, Vec::new(), Vec::new());
        for &slot in slots.iter().filter(|&&slot| self.is_used(slot)) {
            let who = self.who(slot);
            if self.culls[slot as usize].is_dynamic {
                bodies.extend(resting.bodies.contains_key(&who.owner).then_some(who.owner));
            } else {
                bodies.extend(self.blocked_watchers(&resting.watches, slot));
            }
            let ends = [who.collider, who.owner].map(|end| resting.joints_at.get(&end));
            joints.extend(ends.into_iter().flatten().flatten());
        }
        self.rouse(bodies, joints);
    }

    /// Rouses what a restless joint holds, and the bodies that a moving one may strike in this step.
    pub(super) fn rouse_neighbours(&mut self, dt: f32) {
        let resting = &self.bodies.resting;
        if resting.bodies.is_empty() {
            return;
        }
        let held = self.bodies.restless_joints.keys().flat_map(|&id| self.ends_and_owners(id));
        let mut found: Vec<_> = held.filter(|end| resting.bodies.contains_key(end)).collect();
        for (id, body) in self.restless_bodies().filter(|it| it.1.velocity != Vec3::zeros()) {
            let travel = self.travel(body, dt);
            for bounds in self.slots_of(id).iter().map(|&slot| &self.culls[slot as usize].bounds) {
                let rounding = 0.01 + 1e-6 * (bounds.maxs.max(-bounds.mins).max_element() + travel);
                let path = grown(bounds, travel + rounding);
                let is_near = |it: &(u32, Id)| self.culls[it.0 as usize].bounds.intersects(&path);
                found.extend(resting.watches.around(&path).filter(is_near).map(|it| it.1));
            }
        }
        self.rouse(found, Vec::new());
    }
}

impl<Id> super::Bodies<Id> {
    pub(super) fn has_nothing_to_visit(&self) -> bool {
        self.restless.is_empty() && self.restless_joints.is_empty() && self.unsure.is_empty()
    }

    pub(super) fn is_at_rest(&self) -> bool {
        self.quiet_steps >= QUIET_STEPS && self.has_nothing_to_visit()
    }
}
