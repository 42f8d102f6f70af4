//! Wireframes, for looking at joints.

use std::f32::consts::TAU;

use parry3d::math::Vector;
use playhouse_math::Vec3;
use playhouse_math::float::{cos, sin};

use super::{Joint, JointKind};
use crate::geometry::{from_parry, to_parry};
use crate::{ColliderId, CollisionWorld};

/// The length of an axis and the radius of an arc, in metres.
const SIZE: f32 = 0.3;
const ARC_LINES: u8 = 16;

impl<Id: ColliderId> CollisionWorld<Id> {
    /// Calls `line` for each line of a sketch of each unbroken joint, in order of id: its anchors,
    /// what they are on, and its axis and limits.
    pub fn joint_outlines(&self, mut line: impl FnMut(Vec3, Vec3, &Joint<Id>)) {
        for record in self.bodies.joints.values() {
            let (joint, Some(ends)) = (&record.joint, self.ends(record)) else { continue };
            let mut line = |a, b| line(from_parry(a), from_parry(b), joint);
            let [other, own] = joint.frames(&ends);
            line(other.translation, own.translation);
            line(own.translation, to_parry(ends.own.position));
            if joint.other.is_some() {
                line(other.translation, to_parry(ends.other.position));
            }
            for (frame, axis) in
                [other, own].iter().flat_map(|it| Vector::AXES.map(|axis| (it, axis)))
            {
                let arm = axis * (SIZE / 5.0);
                line(frame.transform_point(-arm), frame.transform_point(arm));
            }
            if joint.kind.turns() {
                line(own.translation, own.transform_point(Vector::Y * SIZE));
            }
            joint.outline_freedom(&mut |a, b| {
                line(other.transform_point(a), other.transform_point(b))
            });
        }
    }
}

impl<Id> Joint<Id> {
    /// Draws how it can move, in the frame of its other end.
    fn outline_freedom(&self, line: &mut impl FnMut(Vector, Vector)) {
        match (self.kind, self.limits) {
            (JointKind::Slider { .. }, Some((min, max))) => line(Vector::X * min, Vector::X * max),
            (kind, _) if kind.axis().is_some() => line(Vector::X * -SIZE, Vector::X * SIZE),
            _ => {}
        }
        let mut arc = |(from, to): (f32, f32), tilt: f32| {
            let point = |nth: u8| {
                let angle = from + (to - from) * f32::from(nth) / f32::from(ARC_LINES);
                Vector::new(cos(tilt), sin(tilt) * cos(angle), sin(tilt) * sin(angle)) * SIZE
            };
            (0..ARC_LINES).for_each(|nth| line(point(nth), point(nth + 1)));
        };
        if self.kind.turns() {
            arc(self.limits.unwrap_or((0.0, TAU)), TAU / 4.0);
        }
        if let JointKind::Ball { cone: Some(cone), .. } = self.kind {
            arc((0.0, TAU), cone);
        }
    }
}
