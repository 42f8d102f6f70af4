//! Where a joint holds each of its ends, and how far those two frames are apart.

use std::f32::consts::{PI, TAU};

use parry3d::math::{Pose, Rotation, Vector};
use playhouse_math::float::atan2;
use playhouse_math::{Transform, Vec3};
use serde::{Deserialize, Serialize};

use super::{Joint, JointKind};
use crate::error::Fault;
use crate::geometry::{from_parry, in_range, pose_of, to_parry, with_pose};
use crate::limits;

/// How the ends were when they were joined.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Rest<Id> {
    /// A joint that is given other ends joins them anew.
    own: Id,
    other: Option<Id>,
    anchor: Vec3,
    /// Where `anchor` was, and how the own end was turned, in the other end's space.
    place: Transform,
}

impl<Id> Rest<Id> {
    pub fn check(&self) -> Result<(), Fault> {
        limits::vector("anchor", self.anchor).and(limits::transform(&self.place))
    }
}

/// Where the two ends are. The world is at the identity.
#[derive(Clone, Copy)]
pub(super) struct Ends {
    pub own: Transform,
    pub other: Transform,
}

fn scaled(point: Vec3, by: &Transform) -> Vector {
    in_range(to_parry(point) * to_parry(by.scale))
}

/// A rotation that takes X to the unit vector `axis`.
fn turned_to(axis: Vector) -> Rotation {
    // The arc to the opposite direction has no one answer, and would need trigonometry.
    if axis.x >= 0.0 {
        Rotation::from_rotation_arc(Vector::X, axis)
    } else {
        Rotation::from_rotation_arc(Vector::X, -axis) * Rotation::from_xyzw(0.0, 1.0, 0.0, 0.0)
    }
}

fn wrapped(angle: f32) -> f32 {
    angle - TAU * ((angle + PI) / TAU).floor()
}

impl<Id: Copy + PartialEq> Joint<Id> {
    /// Joins the ends where they are, unless it has joined them before.
    pub(super) fn join(&mut self, own: Id, ends: &Ends) {
        let unscaled = |point| from_parry(in_range(point / to_parry(ends.other.scale)));
        match self.rest.as_mut().filter(|rest| (rest.own, rest.other) == (own, self.other)) {
            Some(rest) if rest.anchor == self.anchor => {}
            Some(rest) => {
                // The pivot moves on both ends, so that neither jumps.
                let shift = scaled(self.anchor - rest.anchor, &ends.own);
                let moved = rest.place.position + unscaled(pose_of(&rest.place).rotation * shift);
                (rest.anchor, rest.place.position) =
                    (self.anchor, from_parry(in_range(to_parry(moved))));
            }
            None => {
                let between = pose_of(&ends.other).inv_mul(&pose_of(&ends.own));
                let mut place = with_pose(&Transform::default(), &between);
                place.position = unscaled(between.transform_point(scaled(self.anchor, &ends.own)));
                self.rest = Some(Rest { own, other: self.other, anchor: self.anchor, place });
                self.reading = super::Reading::default();
                self.reading.position = self.position_at(ends);
            }
        }
    }

    /// Its frames on the other end and on its own, each relative to that end's pose. X is the axis.
    pub(super) fn local_frames(&self, ends: &Ends) -> [Pose; 2] {
        let axis =
            self.kind.axis().map(|axis| to_parry(axis.normalize()) * to_parry(ends.own.scale));
        let basis = turned_to(axis.map_or(Vector::X, Vector::normalize));
        let rest = self.rest.map(|rest| rest.place).unwrap_or_default();
        let from_origin = self.kind.has_length() && self.other.is_some();
        let anchor =
            self.other_anchor.unwrap_or(if from_origin { Vec3::zeros() } else { rest.position });
        [
            Pose::from_parts(scaled(anchor, &ends.other), pose_of(&rest).rotation * basis),
            Pose::from_parts(scaled(self.anchor, &ends.own), basis),
        ]
    }

    /// As [`local_frames`](Self::local_frames), in world space.
    pub(super) fn frames(&self, ends: &Ends) -> [Pose; 2] {
        let [other, own] = self.local_frames(ends);
        [pose_of(&ends.other) * other, pose_of(&ends.own) * own]
    }

    /// Its distance, or its angle from -π to π.
    fn position_at(&self, ends: &Ends) -> f32 {
        let [other, own] = self.frames(ends);
        let Pose { translation, rotation, .. } = other.inv_mul(&own);
        match self.kind {
            JointKind::Fixed => 0.0,
            JointKind::Slider { .. } => translation.x,
            kind if kind.has_length() => translation.length(),
            _ => wrapped(2.0 * atan2(rotation.x, rotation.w)),
        }
    }

    /// Reads its angle or distance, and returns how much that has grown.
    pub(super) fn measure(&mut self, ends: &Ends) -> f32 {
        let position = self.position_at(ends);
        let change = position - std::mem::replace(&mut self.reading.position, position);
        if !self.kind.turns() {
            self.reading.turns = 0;
            return change;
        }
        self.reading.turns = match self.limits {
            Some((min, max)) => (((min + max) / 2.0 - position) / TAU).round() as i32,
            None => self.reading.turns.saturating_sub((change / TAU).round() as i32),
        };
        change - TAU * (change / TAU).round()
    }
}
