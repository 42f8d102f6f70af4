//! Advancing the bodies of a world.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use parry3d::bounding_volume::BoundingVolume;
use playhouse_math::{Quat, Vec3};

use super::joint::links::Link;
use super::rest::Findings;
use super::set::Record;
use super::solver::{DynamicBody, NearSeams, Part, Surroundings};
use super::{Body, BodyKind};
use crate::geometry::{from_parry, grown, in_range, pose_of, to_parry, with_pose};
use crate::world::passing::pair;
use crate::{ColliderId, CollisionError, CollisionResponse, CollisionWorld, limits};

/// How far around a resting body the solver is told of obstacles, in metres.
const SURROUNDINGS: f32 = 0.5;

impl<Id: ColliderId> CollisionWorld<Id> {
    /// Advances every body by `dt` seconds, which should be the same each time. Hits that happen
    /// on the way are reported by the next [`update`](Self::update).
    ///
    /// # Errors
    /// `dt` is not from 0 to 1.
    pub fn step(&mut self, dt: f32) -> Result<(), CollisionError> {
        limits::within("dt", dt, 0.0, 1.0, "from 0 to 1").map_err(|it| it.about("step"))?;
        if dt < 1e-7 {
            return Ok(());
        }
        let Err(calm_steps) = self.skip_step(dt) else { return Ok(()) };
        self.bodies.take_owed_steps();
        let before = self.is_calm().then(|| self.bodies().map(|it| *it.1).collect::<Vec<_>>());
        let findings = self.move_bodies(dt);
        if before.is_some_and(|it| self.is_calm() && self.bodies().map(|it| it.1).eq(&it)) {
            self.start_rest(findings, dt, calm_steps + 1);
        }
        Ok(())
    }

    /// Whether no body is moving or has just moved.
    fn is_calm(&self) -> bool {
        let is_still = |(&id, record): (&Id, &Record)| {
            let body = &record.body;
            let is_stopped = [body.velocity, body.angular_velocity] == [Vec3::zeros(); 2];
            let is_solid = |&slot: &u32| !self.culls[slot as usize].summary.trigger;
            record.previous == record.transform
                && match body.kind {
                    BodyKind::Static => true,
                    BodyKind::Kinematic => is_stopped,
                    BodyKind::Dynamic => {
                        is_stopped
                            && body.asleep
                            && !record.moved_by_caller
                            && self.slots_of(id).iter().any(is_solid)
                    }
                }
        };
        self.bodies.joints.is_empty()
            && self.bodies.solver.as_ref().is_none_or(|solver| solver.is_idle())
            && self.bodies.records.iter().all(is_still)
    }

    fn move_bodies(&mut self, dt: f32) -> Findings {
        let (mut dynamic, mut moved) = (Vec::new(), Vec::new());
        for (&id, record) in self.bodies.records_mut() {
            let (body, transform) = (&mut record.body, &mut record.transform);
            record.previous = *transform;
            if body.kind == BodyKind::Dynamic {
                body.velocity =
                    from_parry(in_range(to_parry(body.velocity + body.force * (dt / body.mass))));
                dynamic.push(id);
                continue;
            }
            (body.grounded, body.asleep) = (false, false);
            body.forget_pushes();
            if body.kind == BodyKind::Kinematic {
                transform.position =
                    from_parry(in_range(to_parry(transform.position + body.velocity * dt)));
                if body.angular_velocity != Vec3::zeros() {
                    transform.rotation =
                        Quat::from_scaled_axis(body.angular_velocity * dt) * transform.rotation;
                    transform.rotation.renormalize();
                }
                moved.push(id);
            }
        }
        self.carry_bodies(&moved);
        let mut links = self.links(&dynamic, dt);
        let mut findings = Findings::default();
        if dynamic.is_empty() {
            self.bodies.solver = None;
        } else {
            findings = self.solve(&dynamic, &mut links, dt);
            self.carry_bodies(&dynamic);
        }
        self.read_joints(&links, dt);
        findings
    }

    fn carry_bodies(&mut self, owners: &[Id]) {
        for owner in owners {
            let record = &self.bodies.records[owner];
            let (from, to) = (record.previous, record.transform);
            if from != to {
                self.carry(*owner, &from, &to);
            }
        }
    }

    fn solve(&mut self, dynamic: &[Id], links: &mut [Link], dt: f32) -> Findings {
        let (obstacles, near_seams, reach) = self.obstacles(dynamic, dt);
        let solid_slots = |owner| {
            self.slots_of(owner)
                .iter()
                .copied()
                .filter(|&slot| !self.culls[slot as usize].summary.trigger)
        };
        let shapes: Vec<Vec<u32>> =
            dynamic.iter().map(|&owner| solid_slots(owner).collect()).collect();
        let mut slots = BTreeMap::new();
        for &slot in shapes.iter().flatten().chain(&obstacles) {
            let solver_id = &mut self.entries[slot as usize].solver_id;
            // Two colliders share an id only in a damaged save, and the second gets a new one.
            while solver_id.is_none_or(|id| slots.contains_key(&id)) {
                self.bodies.last_solver_id = self.bodies.last_solver_id.wrapping_add(1);
                *solver_id = Some(self.bodies.last_solver_id);
            }
            slots.extend(solver_id.map(|id| (id, slot)));
        }

        let id = |slot: u32| self.entries[slot as usize].solver_id.unwrap_or_default();
        let near_seams: Vec<_> = (near_seams.into_iter())
            .map(|NearSeams { collider, obstacles, strikers }| NearSeams {
                collider: id(collider),
                obstacles: obstacles.into_iter().map(id).collect(),
                strikers,
            })
            .collect();

        let mut solver = self.bodies.solver.take().unwrap_or_default();
        let obstacles: Vec<_> = obstacles.iter().map(|&slot| self.part(slot)).collect();
        let mut bodies: Vec<_> = (dynamic.iter().zip(&shapes))
            .map(|(owner, slots)| {
                let record = &self.bodies.records[owner];
                let parts = slots.iter().map(|&slot| self.part(slot)).collect();
                DynamicBody {
                    body: record.body,
                    pose: pose_of(&record.transform),
                    moved_by_caller: record.moved_by_caller,
                    parts,
                    joint_end: None,
                }
            })
            .collect();
        for (nth, end) in links.iter().flat_map(Link::bodies) {
            bodies[nth].joint_end.get_or_insert(end);
        }
        let passing = &self.passing_parts();
        let around =
            Surroundings { obstacles: &obstacles, near_seams: &near_seams, passing, links };
        let hits =
            Arc::make_mut(&mut solver).step(&mut bodies, around, to_parry(self.gravity()), dt);
        let results: Vec<_> =
            bodies.into_iter().map(|dynamic| (dynamic.body, dynamic.pose)).collect();
        self.bodies.solver = Some(solver);

        let records =
            self.bodies.records_mut().values_mut().filter(|it| it.body.kind == BodyKind::Dynamic);
        for (record, (body, pose)) in records.zip(results) {
            (record.body, record.moved_by_caller) = (body, false);
            record.body.forget_pushes();
            if pose != pose_of(&record.transform) {
                record.transform = with_pose(&record.transform, &pose);
            }
        }
        let hits: Vec<_> = (hits.into_iter())
            .filter_map(|(a, b, gap)| Some((*slots.get(&a)?, *slots.get(&b)?, gap)))
            .collect();
        hits.iter().for_each(|&(a, b, gap)| self.report_hit(a, b, gap));
        Findings { slots: slots.into_values().collect(), hits, reach }
    }

    /// The solver ids of each two colliders whose owners pass through each other.
    fn passing_parts(&self) -> BTreeSet<[u64; 2]> {
        let ids = |owner| {
            self.slots_of(owner).iter().filter_map(|&slot| self.entries[slot as usize].solver_id)
        };
        let owners = self.passing.asked.iter().chain(self.passing.joined.keys());
        owners
            .flat_map(|&[a, b]| ids(a).flat_map(move |a| ids(b).map(move |b| pair(a, b))))
            .collect()
    }

    /// What the dynamic bodies could run into in this step, apart from each other, in order of id.
    /// The solver hears of nothing else, so a large level costs it nothing. Last comes a distance
    /// beyond which nothing was looked for around a body that does not turn.
    fn obstacles(&self, dynamic: &[Id], dt: f32) -> (Vec<u32>, Vec<NearSeams<u32>>, f32) {
        let travel = |owner: &Id| self.travel(&self.bodies.records[owner].body, dt);
        // A slow body may be struck by the fastest one in this step, and go twice as far as that.
        let furthest = dynamic.iter().map(travel).fold(0.0, f32::max);
        let knock = (furthest * 2.0).min(2.0);
        let (mut found, mut near_seams, mut bodies) = (Vec::new(), Vec::new(), Vec::new());
        for owner in dynamic {
            let turn = (self.bodies.records[owner].body.angular_velocity.norm() * dt).min(1.0);
            for &slot in self.slots_of(*owner) {
                let bounds = &self.culls[slot as usize].bounds;
                let swing = turn * bounds.half_extents().length();
                let region = grown(bounds, SURROUNDINGS + travel(owner) + knock + swing);
                let first = found.len();
                bodies.clear();
                for other in self.near(&region) {
                    if dynamic.binary_search(&self.who(other).owner).is_ok() {
                        bodies.push(other);
                    } else if self.response(slot, other) == CollisionResponse::Block {
                        found.push(other);
                    }
                }
                let reach = travel(owner) + swing;
                near_seams.extend(self.near_seams(slot, reach, &found[first..], &bodies, dt));
            }
        }
        found.sort_unstable_by_key(|&slot| self.who(slot));
        found.dedup();
        (found, near_seams, 1.25 * (SURROUNDINGS + furthest + knock))
    }

    /// How far `body` goes in `dt` seconds if it hits nothing.
    fn travel(&self, body: &Body, dt: f32) -> f32 {
        (body.velocity + self.gravity() * (body.gravity_scale * dt)).norm().min(400.0) * dt
    }

    /// Narrows the `obstacles` and `bodies` around `slot`, which moves up to `reach` metres by
    /// itself, to those that could bring it to a seam.
    fn near_seams(
        &self,
        slot: u32,
        mut reach: f32,
        obstacles: &[u32],
        bodies: &[u32],
        dt: f32,
    ) -> Option<NearSeams<u32>> {
        let is_mesh = |&other: &u32| self.solids[other as usize].whole().is_err();
        let may_have_seams = |slots: &[u32]| slots.len() > 1 || slots.iter().any(is_mesh);
        if !may_have_seams(obstacles) {
            return None;
        }
        let is_within = |other: u32, distance| {
            let bounds = grown(&self.culls[slot as usize].bounds, distance);
            bounds.intersects(&self.culls[other as usize].bounds)
        };
        let mut strikers = Vec::new();
        for &other in bodies {
            let body = &self.bodies.records[&self.who(other).owner].body;
            if body.velocity != Vec3::zeros()
                && is_within(other, self.travel(body, dt))
                && self.response(slot, other) == CollisionResponse::Block
            {
                strikers.push(to_parry(body.velocity));
                reach = reach.max(2.0 * self.travel(body, dt));
            }
        }
        let mut obstacles: Vec<_> =
            obstacles.iter().copied().filter(|&other| is_within(other, reach)).collect();
        obstacles.sort_unstable_by_key(|&other| self.who(other));
        may_have_seams(&obstacles).then_some(NearSeams { collider: slot, obstacles, strikers })
    }

    fn part(&self, slot: u32) -> Part<'_> {
        let entry = &self.entries[slot as usize];
        let Body { friction, bounce, .. } = self.body(entry.who.owner).copied().unwrap_or_default();
        Part {
            solver_id: entry.solver_id.unwrap_or_default(),
            solid: &self.solids[slot as usize],
            collider: &entry.collider,
            summary: self.culls[slot as usize].summary,
            friction,
            bounce,
        }
    }
}

impl Body {
    pub(super) fn forget_pushes(&mut self) {
        [self.force, self.torque, self.twist, self.twist_impulse] = [Vec3::zeros(); 4];
    }
}
