//! Choosing the bodies and joints that later steps can leave out.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use parry3d::bounding_volume::BoundingVolume;
use rapier3d::dynamics::RigidBodyHandle;

use super::BodyKind;
use super::claims::Claim;
use super::joint::links::Link;
use super::obstacles::{MOST_KNOCK, surroundings};
use super::rest::{RestingBody, RestingJoint};
use super::solver::Solver;
use crate::{ColliderId, CollisionResponse, CollisionWorld};

/// This many steps in a row must leave a body or joint as it is, so that one beside something that
/// moves is not put to rest and roused in every step.
const CALM_STEPS: u8 = 8;
/// In a longer step the solver could wake a body and put it to sleep again, unseen.
const LONGEST_STEP: f32 = 0.25;

/// Counts a step in which a body or joint did or did not stay as it was.
pub(super) fn count_step(calm_steps: &mut u8, is_calm: bool) {
    *calm_steps = if is_calm { calm_steps.saturating_add(1) } else { 0 };
}

fn calm<Id: Copy>(restless: &BTreeMap<Id, u8>) -> impl Iterator<Item = Id> {
    restless.iter().filter(|it| *it.1 >= CALM_STEPS).map(|it| *it.0)
}

impl<Id: ColliderId> CollisionWorld<Id> {
    /// Puts to rest what has been calm for long enough. `handles` and `links` are those of the step
    /// just taken, in order of id.
    pub(super) fn settle(
        &mut self,
        handles: &[(Id, RigidBodyHandle)],
        links: Vec<(Id, Option<Link>)>,
        dt: f32,
    ) {
        if dt > LONGEST_STEP {
            return;
        }
        let (solver, mut ready) = (self.bodies.solver.clone(), BTreeMap::new());
        for id in calm(&self.bodies.restless).collect::<Vec<_>>() {
            if self.bodies.records[&id].body.kind != BodyKind::Dynamic {
                self.bodies.restless.remove(&id);
            } else if let Ok(at) = handles.binary_search_by_key(&id, |it| it.0)
                && solver.as_ref().is_some_and(|it| it.is_undisturbed(handles[at].1))
            {
                ready.insert(id, handles[at].1);
            }
        }
        let mut joints: BTreeSet<_> = calm(&self.bodies.restless_joints).collect();
        if ready.is_empty() && joints.is_empty() {
            return;
        }
        self.keep_whole_groups(&mut ready, &mut joints);

        if let Some(solver) = solver {
            ready.iter().for_each(|(&id, &handle)| self.rest_body(&solver, id, handle, dt));
        }
        let mut resting_links = BTreeSet::new();
        for (id, link) in links.into_iter().filter(|it| joints.contains(&it.0)) {
            resting_links.extend(link.as_ref().map(|it| it.solver_id));
            self.rest_joint(id, link);
        }
        let (unsure, resting) = (&mut self.bodies.unsure, &self.bodies.resting);
        unsure.bodies.retain(|handle| !resting.owners.contains_key(handle));
        unsure.links.retain(|id| !resting_links.contains(id));
    }

    /// Drops the `bodies` and `joints` that are joined, however indirectly, to one that cannot rest.
    fn keep_whole_groups(
        &self,
        bodies: &mut BTreeMap<Id, RigidBodyHandle>,
        joints: &mut BTreeSet<Id>,
    ) {
        let (mut joints_at, mut waiting) = (BTreeMap::<Id, Vec<Id>>::new(), Vec::new());
        for &id in self.bodies.restless_joints.keys() {
            let mut can_rest = joints.contains(&id) && !self.is_waiting_for_an_end(id);
            for end in self.ends_and_owners(id).filter(|it| self.bodies.restless.contains_key(it)) {
                can_rest &= bodies.contains_key(&end);
                joints_at.entry(end).or_default().push(id);
            }
            waiting.extend((!can_rest).then_some(id));
        }
        while let Some(id) = waiting.pop() {
            joints.remove(&id);
            for end in self.ends_and_owners(id).filter(|end| bodies.remove(end).is_some()) {
                waiting.extend(&joints_at[&end]);
            }
        }
    }

    fn rest_body(&mut self, solver: &Solver, id: Id, handle: RigidBodyHandle, dt: f32) {
        let (travel, slots) =
            (self.travel(&self.bodies.records[&id].body, dt), self.solid_slots(id));
        let mut body = RestingBody {
            handle,
            travel,
            slots: slots.collect(),
            claims: Vec::new(),
            hits: Vec::new(),
        };
        let mut shared = std::mem::take(&mut self.bodies.resting);
        let (resting, mut hits) = (Arc::make_mut(&mut shared), Vec::new());
        solver.contacts_of(&[handle], &mut hits);
        for &(a, b, gap) in &hits {
            let (pair, manifold) = self.hit_between(a, b, gap);
            resting.hits.insert(pair, manifold);
            resting.apart.extend((!self.would_touch(a, b)).then_some(pair));
            body.hits.push(pair);
        }
        for &slot in &body.slots {
            let region =
                |knock| surroundings(&self.culls[slot as usize].bounds, travel, knock, 0.0);
            let (widest, mut minded) = (region(MOST_KNOCK), Vec::new());
            for other in self.near(&widest).filter(|&it| !self.culls[it as usize].is_dynamic) {
                if self.response(slot, other) == CollisionResponse::Block {
                    let bounds = &self.culls[other as usize].bounds;
                    let claim = Claim::new(slot, other, |knock| region(knock).intersects(bounds));
                    resting.claims.add(claim, self.entries[other as usize].solver_id);
                    body.claims.push(claim);
                    minded.push(other);
                }
            }
            let touched = hits.iter().filter(|it| it.0 == slot || it.1 == slot);
            minded.extend(touched.map(|&(a, b, _)| if a == slot { b } else { a }));
            resting.watches.add(slot, id, widest, minded);
        }
        *resting.travels.entry(travel.to_bits()).or_default() += 1;
        resting.owners.insert(handle, id);
        resting.bodies.insert(id, body);
        self.bodies.resting = shared;
        self.bodies.restless.remove(&id);
    }

    fn rest_joint(&mut self, id: Id, link: Option<Link>) {
        let ends: Vec<_> = self.ends_and_owners(id).collect();
        let resting = Arc::make_mut(&mut self.bodies.resting);
        ends.iter().for_each(|&end| _ = resting.joints_at.entry(end).or_default().insert(id));
        resting.breakable += usize::from(link.as_ref().is_some_and(Link::can_break));
        resting.joints.insert(id, RestingJoint { link, ends });
        self.bodies.restless_joints.remove(&id);
    }
}
