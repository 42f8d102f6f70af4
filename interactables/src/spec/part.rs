//! Movable parts.

use playhouse_math::{Mat4, Quat, Vec3};

use crate::format::{FRACTION, NOT_NEGATIVE, Rule, choice, record};
use crate::geometry::{turn, turn_y};
use crate::{Condition, DestructionTags, LockSpec, SoundsSpec};

choice! {
    /// The way a part moves.
    MotionKind {
        /// Swings about its pivot: a door or a lid.
        Hinge = "hinge",
        /// Moves in a line: a drawer.
        Slide = "slide",
        /// Shrinks or grows towards its pivot: a blind or a curtain.
        Scale = "scale",
        /// Tips about its pivot: a switch.
        Rocker = "rocker",
        /// Turns about its pivot: a stove knob or a valve.
        Knob = "knob",
    }
}

record! {
    /// How a part moves from closed (t = 0) to open (t = 1).
    Motion
    required {
        /// The way it moves.
        kind: MotionKind,
    }
    defaulted {
        /// The axis that it turns about, or slides or scales along. Default +Y.
        axis: Vec3 = Vec3::y() => Rule::Direction,
        /// Radians that a hinge, rocker or knob turns. Default a quarter turn.
        angle: f32 = std::f32::consts::FRAC_PI_2,
        /// Metres that a slide moves. Default 0.4.
        distance: f32 = 0.4,
        /// The size along the axis, as a factor, that a scale ends on. Default 0.2.
        scale: f32 = 0.2 => NOT_NEGATIVE,
        /// How fast t changes, per second. Default 2.5.
        speed: f32 = 2.5 => Rule::Within(1e-4, 1e6),
    }
}

impl Motion {
    /// Swings `angle` radians about +Y.
    pub fn hinge(angle: f32) -> Self {
        Self::new(MotionKind::Hinge).angle(angle)
    }

    /// Moves `distance` metres along `axis`.
    pub fn slide(axis: impl Into<Vec3>, distance: f32) -> Self {
        Self::new(MotionKind::Slide).axis(axis).distance(distance)
    }

    /// Scales along `axis` to `scale` times its size.
    pub fn scaling(axis: impl Into<Vec3>, scale: f32) -> Self {
        Self::new(MotionKind::Scale).axis(axis).scale(scale)
    }

    /// Tips `angle` radians about +X.
    pub fn rocker(angle: f32) -> Self {
        Self::new(MotionKind::Rocker).axis(Vec3::x()).angle(angle)
    }

    /// Turns `angle` radians about `axis`.
    pub fn knob(axis: impl Into<Vec3>, angle: f32) -> Self {
        Self::new(MotionKind::Knob).axis(axis).angle(angle)
    }

    /// The pose at `t`, relative to the part's pivot.
    pub fn pose(&self, t: f32) -> PartPose {
        let axis = self.axis.try_normalize(0.0).unwrap_or_else(Vec3::y);
        let rest = PartPose { position: Vec3::zeros(), axis, angle: 0.0, scale: Vec3::repeat(1.0) };
        match self.kind {
            MotionKind::Slide => PartPose { position: axis * (self.distance * t), ..rest },
            MotionKind::Scale => {
                PartPose { scale: rest.scale + axis.abs() * ((self.scale - 1.0) * t), ..rest }
            }
            MotionKind::Hinge | MotionKind::Rocker | MotionKind::Knob => {
                PartPose { angle: self.angle * t, ..rest }
            }
        }
    }
}

/// Where a motion has taken a part, relative to its pivot.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct PartPose {
    /// The offset, in metres.
    pub position: Vec3,
    /// The unit axis of rotation.
    pub axis: Vec3,
    /// The rotation about `axis`, in radians.
    pub angle: f32,
    /// The scale on each axis.
    pub scale: Vec3,
}

impl PartPose {
    /// `axis` and `angle` as a quaternion.
    pub fn rotation(&self) -> Quat {
        turn(self.axis, self.angle)
    }
}

record! {
    /// Something that moves: a door, drawer, lid, knob or rocker. Whatever rides on a part is
    /// written in the object's coordinates, with the part closed.
    PartSpec
    required {
        /// Its name among the object's parts.
        id: String => Rule::Id,
        /// How it moves.
        motion: Motion,
    }
    defaulted {
        /// The point that it turns about or scales towards. Default the origin of the model's
        /// node that it moves (from version 2), or else the object's.
        pivot: Vec3 = Vec3::zeros(),
        /// Radians about +Y by which the motion's axis is turned. Default 0.
        ry: f32 = 0.0,
        /// Where it starts, from 0 (closed, the default) to 1 (open).
        t0: f32 = 0.0 => FRACTION,
    }
    optional {
        /// The floor that it passes over while opening, as x0, z0, x1, z1.
        sweep: [f32; 4] => Rule::Within(-100.0, 100.0),
        /// Its box when closed, as x0, y0, z0, x1, y1, z1. Fits a sweep more exactly than `sweep`.
        bounds: [f32; 6] => Rule::Within(-100.0, 100.0),
        /// A part that must be open for this one to open, and that closes this one with it.
        requires: String,
        /// Its prompt: a string key or, from version 2, text. Only a labelled part gets an
        /// interaction of its own.
        label: String,
        /// Parts of one object with the same group move together.
        group: String,
        /// The point to look at to use it. Default the middle of its bounds, or else of the
        /// visuals and colliders on it, or else its pivot.
        aim: Vec3,
        /// What it is made of, for a destruction system.
        destruction: DestructionTags,
        /// Its lock.
        lock: LockSpec,
        /// What must hold for an actor to open it.
        condition as "if": Condition,
        /// Whether it waits for what is in its way. Default true for a hinge or a slide that a
        /// version 2 pack places.
        stops: bool,
        /// Its sounds: `open`, `close`, `opened`, `closed`, `locked`, `unlock` and `loop`.
        sounds: SoundsSpec,
    }
}

impl PartSpec {
    /// Takes a point on the closed part to where it is at `t`, both in the object's coordinates.
    pub fn carry(&self, t: f32, point: Vec3) -> Vec3 {
        let (pose, frame) = (self.motion.pose(t), turn_y(self.ry));
        let local = (frame.inverse() * (point - self.pivot)).component_mul(&pose.scale);
        self.pivot + frame * (pose.position + pose.rotation() * local)
    }

    /// How far the part has turned at `t`, in the object's coordinates.
    pub fn rotation(&self, t: f32) -> Quat {
        let frame = turn_y(self.ry);
        frame * self.motion.pose(t).rotation() * frame.inverse()
    }

    /// [`carry`](Self::carry) as a matrix.
    pub fn matrix(&self, t: f32) -> Mat4 {
        let pose = self.motion.pose(t);
        let frame = turn_y(self.ry).to_homogeneous();
        let moved = pose.rotation().to_homogeneous().append_translation(&pose.position);
        let about_pivot = frame * moved.prepend_nonuniform_scaling(&pose.scale) * frame.transpose();
        about_pivot.prepend_translation(&-self.pivot).append_translation(&self.pivot)
    }
}
