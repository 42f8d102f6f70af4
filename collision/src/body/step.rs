//! Advancing the bodies of a world.

use std::sync::Arc;

use playhouse_math::{Quat, Vec3};

use super::joint::links::Link;
use super::settle::count_step;
use super::{Body, BodyKind};
use crate::geometry::{from_parry, in_range, to_parry};
use crate::{ColliderId, CollisionError, CollisionWorld, limits};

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
        let conditions = self.gravity().push(dt).map(f32::to_bits).into();
        if std::mem::replace(&mut self.bodies.conditions, conditions) != conditions {
            self.rouse_all();
        }
        self.rouse_disturbed();
        if self.is_at_rest() {
            self.skip_step();
            return Ok(());
        }
        self.bodies.take_owed_steps();
        let was_quiet = self.bodies.has_nothing_to_visit();
        self.move_bodies(dt);
        let is_idle = self.bodies.solver.as_ref().is_none_or(|solver| solver.is_idle());
        let is_quiet = was_quiet && is_idle && self.bodies.has_nothing_to_visit();
        count_step(&mut self.bodies.quiet_steps, is_quiet);
        Ok(())
    }

    fn move_bodies(&mut self, dt: f32) {
        self.start_bodies(dt);
        self.start_joints();
        self.rouse_disturbed();
        self.rouse_neighbours(dt);
        let (dynamic, mut links) = self.bodies_and_links(dt);
        let mut handles = Vec::new();
        if dynamic.is_empty() && self.bodies.resting.bodies.is_empty() {
            (self.bodies.solver, self.bodies.unsure) = Default::default();
        } else {
            handles = self.solve(&dynamic, &mut links, dt);
        }
        self.read_joints(&links, dt);
        self.settle(&handles, links, dt);
    }

    /// Gives dynamic bodies their forces, and moves the others.
    fn start_bodies(&mut self, dt: f32) {
        let (records, mut moved) = (Arc::make_mut(&mut self.bodies.records), Vec::new());
        for (id, calm_steps) in &mut self.bodies.restless {
            let Some(record) = records.get_mut(id) else { continue };
            let (body, transform) = (&mut record.body, &mut record.transform);
            record.previous = *transform;
            if body.kind == BodyKind::Dynamic {
                body.velocity =
                    from_parry(in_range(to_parry(body.velocity + body.force * (dt / body.mass))));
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
            }
            count_step(calm_steps, record.previous == *transform);
            moved.extend((record.previous != *transform).then_some((
                *id,
                record.previous,
                *transform,
            )));
        }
        moved.iter().for_each(|(id, from, to)| self.carry(*id, from, to));
    }

    /// The dynamic bodies and the joints that this step visits, in order of id.
    fn bodies_and_links(&mut self, dt: f32) -> (Vec<Id>, Vec<(Id, Option<Link>)>) {
        loop {
            let dynamic = self.restless_bodies().filter(|it| it.1.kind == BodyKind::Dynamic);
            let dynamic: Vec<_> = dynamic.map(|it| it.0).collect();
            let links = self.links(&dynamic, dt);
            let can_break = self.bodies.resting.breakable > 0
                || links.iter().any(|it| it.1.as_ref().is_some_and(Link::can_break));
            if std::mem::replace(&mut self.bodies.can_break, can_break) == can_break {
                return (dynamic, links);
            }
            // That decides how a step is cut up, and so how the load of each joint is rounded.
            self.rouse(Vec::new(), self.bodies.joints.keys().copied().collect());
        }
    }
}

impl Body {
    pub(super) fn forget_pushes(&mut self) {
        [self.force, self.torque, self.twist, self.twist_impulse] = [Vec3::zeros(); 4];
    }
}
