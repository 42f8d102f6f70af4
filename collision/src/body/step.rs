//! Advancing the bodies of a world.

use std::collections::BTreeMap;

use playhouse_math::{Quat, Vec3};

use super::solver::{Mass, Part};
use super::{Body, BodyKind};
use crate::geometry::{grown, in_range, inward, outward, pose_of, with_pose};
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
        let (mut dynamic, mut moved) = (Vec::new(), Vec::new());
        for (&id, record) in &mut self.bodies.records {
            let (body, transform) = (&mut record.body, &mut record.transform);
            record.previous = *transform;
            if body.kind == BodyKind::Dynamic {
                body.velocity =
                    outward(in_range(inward(body.velocity + body.force * (dt / body.mass))));
                dynamic.push(id);
                continue;
            }
            (body.grounded, body.asleep) = (false, false);
            body.forget_pushes();
            if body.kind == BodyKind::Kinematic {
                transform.position =
                    outward(in_range(inward(transform.position + body.velocity * dt)));
                if body.angular_velocity != Vec3::zeros() {
                    transform.rotation =
                        Quat::from_scaled_axis(body.angular_velocity * dt) * transform.rotation;
                    transform.rotation.renormalize();
                }
                moved.push(id);
            }
        }
        self.carry_bodies(&moved);
        if dynamic.is_empty() {
            self.bodies.solver = None;
        } else {
            self.solve(&dynamic, dt);
            self.carry_bodies(&dynamic);
        }
        Ok(())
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

    fn solve(&mut self, dynamic: &[Id], dt: f32) {
        let obstacles = self.obstacles(dynamic, dt);
        let solid_slots = |owner| {
            self.slots_of(owner)
                .iter()
                .copied()
                .filter(|&slot| !self.culls[slot as usize].stance.trigger)
        };
        let shapes: Vec<Vec<u32>> =
            dynamic.iter().map(|&owner| solid_slots(owner).collect()).collect();
        let mut slots = BTreeMap::new();
        for &slot in shapes.iter().flatten().chain(&obstacles) {
            let twin = &mut self.entries[slot as usize].twin;
            // A name is only ever taken twice in a damaged save.
            while twin.is_none_or(|name| slots.contains_key(&name)) {
                self.bodies.last_twin = self.bodies.last_twin.wrapping_add(1);
                *twin = Some(self.bodies.last_twin);
            }
            slots.extend(twin.map(|name| (name, slot)));
        }

        let mut solver = self.bodies.solver.take().unwrap_or_default();
        let obstacles: Vec<_> = obstacles.iter().map(|&slot| self.part(slot)).collect();
        let mut masses: Vec<_> = (dynamic.iter().zip(&shapes))
            .map(|(owner, slots)| {
                let record = &self.bodies.records[owner];
                let parts = slots.iter().map(|&slot| self.part(slot)).collect();
                Mass { body: record.body, pose: pose_of(&record.transform), put: record.put, parts }
            })
            .collect();
        let hits = solver.step(&mut masses, &obstacles, inward(self.gravity()), dt);
        let results: Vec<_> = masses.into_iter().map(|mass| (mass.body, mass.pose)).collect();
        self.bodies.solver = Some(solver);

        let records =
            self.bodies.records.values_mut().filter(|it| it.body.kind == BodyKind::Dynamic);
        for (record, (body, pose)) in records.zip(results) {
            (record.body, record.put) = (body, false);
            record.body.forget_pushes();
            if pose != pose_of(&record.transform) {
                record.transform = with_pose(&record.transform, &pose);
            }
        }
        for (a, b, gap) in hits {
            if let (Some(&a), Some(&b)) = (slots.get(&a), slots.get(&b)) {
                self.report_hit(a, b, gap);
            }
        }
    }

    /// What the dynamic bodies could run into in this step, apart from each other, in order of id.
    /// The solver hears of nothing else, so a large level costs it nothing.
    fn obstacles(&self, dynamic: &[Id], dt: f32) -> Vec<u32> {
        let travel = |owner: &Id| {
            let body = &self.bodies.records[owner].body;
            (body.velocity + self.gravity() * (body.gravity_scale * dt)).norm().min(400.0) * dt
        };
        // A body at rest may be struck by the fastest.
        let knock = (dynamic.iter().map(travel).fold(0.0, f32::max) * 2.0).min(2.0);
        let mut found = Vec::new();
        for owner in dynamic {
            let turn = (self.bodies.records[owner].body.angular_velocity.norm() * dt).min(1.0);
            for &slot in self.slots_of(*owner) {
                let bounds = &self.culls[slot as usize].bounds;
                let swing = turn * bounds.half_extents().length();
                let region = grown(bounds, SURROUNDINGS + travel(owner) + knock + swing);
                found.extend(self.near(&region).filter(|&other| {
                    dynamic.binary_search(&self.who(other).owner).is_err()
                        && self.response(slot, other) == CollisionResponse::Block
                }));
            }
        }
        found.sort_unstable_by_key(|&slot| self.who(slot));
        found.dedup();
        found
    }

    fn part(&self, slot: u32) -> Part<'_> {
        let entry = &self.entries[slot as usize];
        let Body { friction, bounce, .. } = self.body(entry.who.owner).copied().unwrap_or_default();
        Part {
            twin: entry.twin.unwrap_or_default(),
            solid: &self.solids[slot as usize],
            collider: &entry.collider,
            stance: self.culls[slot as usize].stance,
            friction,
            bounce,
        }
    }
}

impl Body {
    fn forget_pushes(&mut self) {
        [self.force, self.torque, self.twist, self.twist_impulse] = [Vec3::zeros(); 4];
    }
}
