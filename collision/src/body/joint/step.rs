//! Describing joints to the solver, and reading them after its step.

use parry3d::math::Pose;
use rapier3d::dynamics::{GenericJoint, JointAxesMask, JointAxis, MotorModel};

use super::links::{End, Link};
use super::set::JointRecord;
use super::{Joint, JointKind, MotorGoal};
use crate::body::settle::count_step;
use crate::geometry::pose_of;
use crate::{ColliderId, CollisionWorld};

/// A joint that moves faster than this, in rad/s or m/s, keeps its bodies awake. Left to itself
/// the solver would freeze a slowly closing door.
const RESTING_SPEED: f32 = 0.02;
/// So much damping that a motor's speed is exact, up to its greatest force.
const RIGID: f32 = 1e9;

impl<Id: ColliderId> CollisionWorld<Id> {
    /// Brings the restless joints up to date with their ends.
    pub(in crate::body) fn start_joints(&mut self) {
        for id in self.restless_joints().collect::<Vec<_>>() {
            let mut record = self.bodies.joints[&id];
            record.broke_in_last_step = false;
            self.store_joint(id, record);
        }
    }

    /// The restless joints in order of id, each with how it acts on the `dynamic` bodies, if it does.
    pub(in crate::body) fn links(&self, dynamic: &[Id], dt: f32) -> Vec<(Id, Option<Link>)> {
        let link = |id| (id, self.link(&self.bodies.joints[&id], dynamic, dt));
        self.restless_joints().map(link).collect()
    }

    /// Takes the readings after a step, and breaks what was overloaded.
    pub(in crate::body) fn read_joints(&mut self, links: &[(Id, Option<Link>)], dt: f32) {
        for (id, link) in links.iter().map(|(id, link)| (*id, link.as_ref())) {
            let before = self.bodies.joints[&id];
            let mut record = before;
            let ends = self.ends(&record);
            let joint = &mut record.joint;
            joint.reading.speed = ends.map_or(0.0, |ends| joint.measure(&ends) / dt);
            if !joint.broken {
                [joint.reading.force, joint.reading.torque] =
                    link.map_or([0.0; 2], |link| link.load.over(dt));
            }
            if link.is_some_and(|link| link.broke) {
                (joint.broken, record.broke_in_last_step) = (true, true);
            }
            self.store_joint(id, record);
            let is_calm = record == before;
            self.bodies.restless_joints.entry(id).and_modify(|steps| count_step(steps, is_calm));
        }
    }

    fn link(&self, record: &JointRecord<Id>, dynamic: &[Id], dt: f32) -> Option<Link> {
        let (joint, ends) = (&record.joint, self.ends(record)?);
        let [other_frame, own_frame] = joint.local_frames(&ends);
        let end = |id: Option<Id>, pose: Pose, frame: Pose| match id
            .and_then(|id| dynamic.binary_search(&self.holder(id)).ok())
        {
            Some(nth) if id == Some(dynamic[nth]) => (End::Body(nth), frame),
            Some(nth) => {
                let body = pose_of(&self.bodies.records[&dynamic[nth]].transform);
                (End::Body(nth), body.inv_mul(&pose) * frame)
            }
            None => (End::Held(pose * frame), Pose::IDENTITY),
        };
        let (other, local_frame1) = end(joint.other, pose_of(&ends.other), other_frame);
        let (own, local_frame2) = end(Some(record.own), pose_of(&ends.own), own_frame);
        if other.body() == own.body() {
            return None;
        }
        let speed =
            joint.motor.map_or(0.0, |it| it.wanted_speed(joint.position(), joint.limits, dt));
        Some(Link {
            solver_id: record.solver_id,
            ends: [other, own],
            joint: GenericJoint { local_frame1, local_frame2, ..joint.for_solver(speed) },
            is_moving: speed != 0.0 || joint.speed().abs() > RESTING_SPEED,
            strength: [joint.break_force, joint.break_torque],
            load: Default::default(),
            last_load: Default::default(),
            broke: false,
        })
    }
}

impl<Id> Joint<Id> {
    /// Everything but its frames. `speed` is what its motor asks for.
    fn for_solver(&self, speed: f32) -> GenericJoint {
        let mut joint = GenericJoint::default();
        let spring = |joint: &mut GenericJoint, axis, target, stiffness, damping| {
            joint.set_motor_position(axis, target, stiffness, damping);
            joint.set_motor_model(axis, MotorModel::ForceBased);
        };
        match self.kind {
            JointKind::Fixed => joint.locked_axes = JointAxesMask::LOCKED_FIXED_AXES,
            JointKind::Hinge { .. } => joint.locked_axes = JointAxesMask::LOCKED_REVOLUTE_AXES,
            JointKind::Slider { .. } => joint.locked_axes = JointAxesMask::LOCKED_PRISMATIC_AXES,
            JointKind::Ball { cone, .. } => {
                joint.locked_axes = JointAxesMask::LOCKED_SPHERICAL_AXES;
                if let Some(cone) = cone {
                    joint.coupled_axes = JointAxesMask::ANG_Y | JointAxesMask::ANG_Z;
                    joint.set_limits(JointAxis::AngY, [-cone, cone]);
                }
            }
            JointKind::Spring { rest_length, stiffness, damping } => {
                joint.coupled_axes = JointAxesMask::LIN_AXES;
                spring(&mut joint, JointAxis::LinX, rest_length, stiffness, damping);
            }
            JointKind::Rope { length } => {
                joint.coupled_axes = JointAxesMask::LIN_AXES;
                joint.set_limits(JointAxis::LinX, [0.0, length]);
            }
        }
        let axis = if self.kind.turns() { JointAxis::AngX } else { JointAxis::LinX };
        if let Some((min, max)) = self.limits {
            joint.set_limits(axis, [min, max]);
        }
        if let Some(motor) = self.motor {
            if let MotorGoal::Spring { target, stiffness, damping } = motor.goal {
                spring(&mut joint, axis, target, stiffness, damping);
            } else {
                joint.set_motor_velocity(axis, speed, RIGID);
            }
            joint.set_motor_max_force(axis, motor.max_force);
        }
        joint
    }
}
