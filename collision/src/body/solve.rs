//! Handing the restless bodies to the solver, and reading them back with those that it wakes.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rapier3d::dynamics::RigidBodyHandle;

use super::Body;
use super::joint::links::Link;
use super::obstacles::knock;
use super::settle::count_step;
use super::solver::{DynamicBody, NearSeams, Part, Solver, Step, Surroundings};
use crate::geometry::{Gap, pose_of, to_parry, with_pose};
use crate::world::passing::pair;
use crate::{ColliderId, CollisionWorld};

/// A dynamic body in the solver, during one step.
#[derive(Clone, Copy)]
struct Solved<Id> {
    id: Id,
    handle: RigidBodyHandle,
    /// It has colliders, and the step had nothing to tell the solver about it.
    is_untouched: bool,
    /// It has no collider and no joint, and so nothing for the solver to remember.
    is_lone: bool,
}

/// What the solver found in a step.
struct Findings<Id> {
    hits: Vec<(u32, u32, Gap)>,
    /// The slots that rest on something, in order.
    grounded: Vec<u32>,
    /// The resting bodies that it disturbed, each with the part of the step in which it did.
    woken: BTreeMap<Id, (RigidBodyHandle, usize)>,
}

impl<Id: ColliderId> CollisionWorld<Id> {
    /// Steps the solver. `links` gains the joints that it wakes. Returns the handles of `dynamic`.
    pub(super) fn solve(
        &mut self,
        dynamic: &[Id],
        links: &mut Vec<(Id, Option<Link>)>,
        dt: f32,
    ) -> Vec<(Id, RigidBodyHandle)> {
        let mut shared = self.bodies.solver.take().unwrap_or_default();
        let solver = Arc::make_mut(&mut shared);
        let (step, mut bodies) = self.hand_over(solver, dynamic, links, dt);
        let handles = bodies.iter().map(|it| (it.id, it.handle)).collect();
        let Findings { hits, grounded, woken } = self.run(solver, step, &bodies, links);

        // A body that slept through a part of the step has had its resting hits in that part.
        for (&id, _) in woken.iter().filter(|(_, (_, part))| *part == 0) {
            self.forget_resting_hits(id);
        }
        self.report_resting();
        if !woken.is_empty() {
            self.rouse_woken(woken.keys().copied().collect(), links);
            let solved =
                |(id, (handle, _))| Solved { id, handle, is_untouched: false, is_lone: false };
            bodies.extend(woken.into_iter().map(solved));
            bodies.sort_by_key(|it| it.id);
        }
        hits.into_iter().for_each(|(a, b, gap)| self.report_hit(a, b, gap));
        self.read_back(solver, &bodies, &grounded);
        self.bodies.solver = Some(shared);
        handles
    }

    /// Tells the solver of the `dynamic` bodies, their joints and their obstacles.
    fn hand_over(
        &mut self,
        solver: &mut Solver,
        dynamic: &[Id],
        links: &[(Id, Option<Link>)],
        dt: f32,
    ) -> (Step, Vec<Solved<Id>>) {
        let furthest = self.furthest_travel(dynamic, dt);
        let (mut obstacles, near_seams) = self.obstacles(dynamic, furthest, dt);
        let (mut unsure, mut entering) = (std::mem::take(&mut self.bodies.unsure), Vec::new());
        if !self.bodies.resting.claims.is_counted_at(knock(furthest)) {
            let claims = &mut Arc::make_mut(&mut self.bodies.resting).claims;
            entering = claims.set_knock(knock(furthest), &mut unsure.obstacles);
        }
        obstacles.extend(&entering);
        obstacles.sort_unstable();
        obstacles.dedup();
        obstacles.sort_unstable_by_key(|&slot| self.who(slot));

        let (mut shapes, mut ends) = (Vec::with_capacity(dynamic.len()), vec![0]);
        for &owner in dynamic {
            shapes.extend(self.solid_slots(owner));
            ends.push(shapes.len());
        }
        self.introduce(solver, shapes.iter().chain(&obstacles).copied());
        for slot in entering {
            let solver_id = self.entries[slot as usize].solver_id;
            Arc::make_mut(&mut self.bodies.resting).claims.name(slot, solver_id);
        }
        let claims = &self.bodies.resting.claims;
        unsure
            .obstacles
            .retain(|&id| solver.slot_of(id).is_none_or(|slot| !claims.needs(slot, id)));
        self.list_passing_parts();

        let id = |slot: u32| self.entries[slot as usize].solver_id.unwrap_or_default();
        let near_seams: Vec<_> = (near_seams.into_iter())
            .map(|NearSeams { collider, obstacles, strikers }| NearSeams {
                collider: id(collider),
                obstacles: obstacles.into_iter().map(id).collect(),
                strikers,
            })
            .collect();
        let obstacles: Vec<_> = obstacles.iter().map(|&slot| self.part(slot)).collect();
        let parts: Vec<_> = shapes.iter().map(|&slot| self.part(slot)).collect();
        let mut bodies: Vec<_> = (dynamic.iter().zip(ends.windows(2)))
            .map(|(owner, ends)| {
                let record = &self.bodies.records[owner];
                DynamicBody {
                    body: &record.body,
                    pose: pose_of(&record.transform),
                    moved_by_caller: record.moved_by_caller,
                    parts: &parts[ends[0]..ends[1]],
                    joint_end: None,
                }
            })
            .collect();
        let links: Vec<_> = links.iter().filter_map(|it| it.1.as_ref()).collect();
        for (nth, end) in links.iter().flat_map(|link| link.bodies()) {
            bodies[nth].joint_end.get_or_insert(end);
        }
        let around = Surroundings {
            obstacles: &obstacles,
            near_seams: &near_seams,
            links: &links,
            can_break: self.bodies.can_break,
            solids: &self.solids,
        };
        let (step, untouched) =
            solver.begin(&bodies, &around, &mut unsure, to_parry(self.gravity()), dt);
        let solved = (0..dynamic.len()).map(|nth| {
            let DynamicBody { parts, joint_end, .. } = bodies[nth];
            let (id, handle) = (dynamic[nth], unsure.bodies[nth]);
            let is_untouched = untouched[nth] && !parts.is_empty();
            Solved { id, handle, is_untouched, is_lone: parts.is_empty() && joint_end.is_none() }
        });
        let solved = solved.collect();
        self.bodies.unsure = unsure;
        (step, solved)
    }

    /// Gives a solver id to each of `slots` that lacks one, and has the solver know them.
    fn introduce(&mut self, solver: &mut Solver, slots: impl Iterator<Item = u32>) {
        solver.start_introductions();
        for slot in slots {
            let entries = &self.entries;
            // Two colliders share an id only in a damaged save, and the second gets a new one.
            let is_taken = |id| {
                let other = solver.slot_of(id).filter(|&other| other != slot);
                other.is_some_and(|other| entries[other as usize].solver_id == Some(id))
            };
            let known = entries[slot as usize].solver_id.filter(|&id| !is_taken(id));
            let mut id = known;
            while id.is_none() {
                self.bodies.last_solver_id = self.bodies.last_solver_id.wrapping_add(1);
                id = Some(self.bodies.last_solver_id).filter(|&id| !is_taken(id));
            }
            if known.is_none() {
                self.entries[slot as usize].solver_id = id;
                self.bodies.passing_parts = None;
            }
            let (entry, summary) =
                (&self.entries[slot as usize], self.culls[slot as usize].summary);
            solver.introduce(id.unwrap_or_default(), slot, summary, &entry.collider);
        }
    }

    /// Lists the solver ids of each two colliders whose owners pass through each other.
    fn list_passing_parts(&mut self) {
        if self.bodies.passing_parts.is_some() {
            return;
        }
        let ids = |owner| {
            self.slots_of(owner).iter().filter_map(|&slot| self.entries[slot as usize].solver_id)
        };
        let owners = self.passing.asked.iter().chain(self.passing.joined.keys());
        let pairs =
            owners.flat_map(|&[a, b]| ids(a).flat_map(move |a| ids(b).map(move |b| pair(a, b))));
        self.bodies.passing_parts = Some(Arc::new(pairs.collect()));
    }

    /// Takes the step, whole or in parts, and after each looks for resting bodies that it has disturbed.
    fn run(
        &self,
        solver: &mut Solver,
        step: Step,
        bodies: &[Solved<Id>],
        links: &mut Vec<(Id, Option<Link>)>,
    ) -> Findings<Id> {
        let (resting, passing) = (&self.bodies.resting, self.bodies.passing_parts.as_deref());
        let mut handles: Vec<_> = bodies.iter().map(|it| it.handle).collect();
        let mut findings =
            Findings { hits: Vec::new(), grounded: Vec::new(), woken: BTreeMap::new() };
        let mut joined = BTreeSet::new();
        for part in 0..step.parts() {
            solver.advance(&step, part, &self.solids, passing);
            let known = links.len();
            for handle in solver.disturbed(&resting.owners) {
                let id = resting.owners[&handle];
                if findings.woken.contains_key(&id) {
                    continue;
                }
                findings.woken.insert(id, (handle, part));
                handles.push(handle);
                let joints = resting.joints_at.get(&id).into_iter().flatten();
                for &joint in joints.filter(|&&joint| joined.insert(joint)) {
                    let link = resting.joints[&joint].link.as_ref();
                    links.push((joint, link.map(|link| step.resumed(link, part))));
                }
            }
            if links.len() > known {
                links.sort_by_key(|it| it.0);
            }
            findings.grounded = solver.contacts_of(&handles, &mut findings.hits);
            for link in links.iter_mut().filter_map(|it| it.1.as_mut()) {
                solver.weigh(&step, part, link);
            }
        }
        solver.finish(&step);
        findings
    }

    /// Rouses the bodies that the step disturbed. `links` gains any joint that is roused with them.
    fn rouse_woken(&mut self, woken: Vec<Id>, links: &mut Vec<(Id, Option<Link>)>) {
        let resting = &self.bodies.resting;
        let (mut waiting, mut seen) = (woken.clone(), BTreeSet::new());
        let known = links.len();
        while let Some(id) = waiting.pop() {
            let joints = resting.joints_at.get(&id).into_iter().flatten();
            for id in joints.filter(|&&id| seen.insert(id)) {
                let joint = &resting.joints[id];
                waiting.extend(joint.ends.iter().filter(|end| resting.bodies.contains_key(end)));
                if links[..known].binary_search_by_key(id, |it| it.0).is_err() {
                    links.push((*id, joint.link.clone()));
                }
            }
        }
        links.sort_by_key(|it| it.0);
        self.rouse(woken, Vec::new());
    }

    fn read_back(&mut self, solver: &mut Solver, bodies: &[Solved<Id>], grounded: &[u32]) {
        for &Solved { id, handle, is_untouched, is_lone } in bodies {
            let is_grounded =
                self.solid_slots(id).any(|slot| grounded.binary_search(&slot).is_ok());
            let Some(record) = Arc::make_mut(&mut self.bodies.records).get_mut(&id) else {
                continue;
            };
            let (before, from) = (record.body, record.transform);
            let start = pose_of(&from);
            let pose = solver.read(handle, &mut record.body, start);
            (record.body.grounded, record.moved_by_caller) = (is_grounded, false);
            record.body.forget_pushes();
            if let Some(pose) = pose.filter(|&pose| pose != start) {
                record.transform = with_pose(&from, &pose);
            }
            let is_calm =
                is_untouched && before.asleep && pose == Some(start) && record.body == before;
            let to = record.transform;
            if is_lone {
                solver.world.remove_body(handle);
            }
            if from != to {
                self.carry(id, &from, &to);
            }
            self.bodies.restless.entry(id).and_modify(|steps| count_step(steps, is_calm));
        }
    }

    pub(super) fn solid_slots(&self, owner: Id) -> impl Iterator<Item = u32> {
        let slots = self.slots_of(owner).iter().copied();
        slots.filter(|&slot| !self.culls[slot as usize].summary.trigger)
    }

    fn part(&self, slot: u32) -> Part<'_> {
        let entry = &self.entries[slot as usize];
        let surface = |body: &Body| (body.friction, body.bounce);
        let (friction, bounce) =
            self.body(entry.who.owner).map_or(surface(&Body::default()), surface);
        Part {
            solver_id: entry.solver_id.unwrap_or_default(),
            solid: &self.solids[slot as usize],
            is_swept: entry.collider.swept,
            friction,
            bounce,
        }
    }
}
