//! Geometry in parry's number types, with no ids. Every result is a pure function of its shapes
//! and poses, which is what lets a loaded world go on exactly as the saved one would.

mod boxes;
mod face;
mod gap;
mod outline;
#[cfg(feature = "dynamics")]
mod plane;
mod polytope;
mod quickhull;
mod ray;
mod segment;
mod solid;
mod support;
mod triangles;

use parry3d::bounding_volume::Aabb;
use parry3d::math::{Pose, Rotation, Vector};
use playhouse_math::nalgebra::Quaternion;
use playhouse_math::{Quat, Transform, Vec3, vec3};

pub(crate) use gap::{Gap, Impact, Piece};
#[cfg(feature = "dynamics")]
pub(crate) use plane::Plane;
pub(crate) use polytope::Polytope;
pub(crate) use solid::{Convex, Form, Solid, coarse};

#[inline]
pub(crate) fn to_parry(vector: Vec3) -> Vector {
    Vector::new(vector.x, vector.y, vector.z)
}

#[inline]
pub(crate) fn from_parry(vector: Vector) -> Vec3 {
    vec3(vector.x, vector.y, vector.z)
}

/// The position and rotation of a checked transform.
#[inline]
pub(crate) fn pose_of(transform: &Transform) -> Pose {
    let q = transform.rotation.coords;
    Pose::from_parts(
        to_parry(transform.position),
        Rotation::from_xyzw(q.x, q.y, q.z, q.w).normalize(),
    )
}

/// `transform` put at `pose`, keeping its scale and staying within the limits.
pub(crate) fn with_pose(transform: &Transform, pose: &Pose) -> Transform {
    let q = pose.rotation.normalize();
    Transform {
        position: from_parry(in_range(pose.translation)),
        rotation: Quat::new_unchecked(Quaternion::new(q.w, q.x, q.y, q.z)),
        scale: transform.scale,
    }
}

pub(crate) fn in_range(vector: Vector) -> Vector {
    vector.clamp(Vector::splat(-crate::limits::HUGE), Vector::splat(crate::limits::HUGE))
}

#[inline]
pub(crate) fn grown(bounds: &Aabb, margin: f32) -> Aabb {
    Aabb::new(bounds.mins - margin, bounds.maxs + margin)
}

/// The box that `bounds` passes through on its way along `motion`.
#[inline]
pub(crate) fn stretched(bounds: &Aabb, motion: Vector) -> Aabb {
    Aabb::new(bounds.mins + motion.min(Vector::ZERO), bounds.maxs + motion.max(Vector::ZERO))
}
