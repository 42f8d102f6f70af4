//! Ways to make and blend rotations. Each gives a finite rotation for any input.

use nalgebra::{Quaternion, Rotation3};
use serde::{Deserialize, Serialize};

use crate::float::{acos, atan2, hypot, sin, sin_cos};
use crate::{BACK, Mat3, Quat, RIGHT, UP, Vec3, VectorExt};

/// A rotation as three angles in radians, in YXZ order: roll applies first, then pitch, then yaw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Euler {
    /// About +X. Positive looks up.
    pub pitch: f32,
    /// About +Y. Positive turns left.
    pub yaw: f32,
    /// About +Z.
    pub roll: f32,
}

impl Euler {
    /// The angles about X, Y and Z.
    pub const fn new(pitch: f32, yaw: f32, roll: f32) -> Self {
        Self { pitch, yaw, roll }
    }
}

impl From<Euler> for Quat {
    fn from(angles: Euler) -> Self {
        axis_angle(UP, angles.yaw) * axis_angle(RIGHT, angles.pitch) * axis_angle(BACK, angles.roll)
    }
}

/// Pitch comes out within ±π/2. Straight up or down, where yaw and roll are one axis, roll is 0.
impl From<Quat> for Euler {
    fn from(rotation: Quat) -> Self {
        let m = rotation.to_rotation_matrix().into_inner();
        let level = hypot(m.m21, m.m22);
        let pitch = atan2(-m.m23, level);
        if level > 3e-4 {
            Self { pitch, yaw: atan2(m.m13, m.m33), roll: atan2(m.m21, m.m22) }
        } else {
            Self { pitch, yaw: atan2(-m.m31, m.m11), roll: 0.0 }
        }
    }
}

/// The rotation by `angle` radians about `axis`, which may have any length.
///
/// A zero axis, or a number that is not finite, gives the identity.
#[inline]
pub fn axis_angle(axis: Vec3, angle: f32) -> Quat {
    let axis = axis.normalize_or_zero();
    if axis == Vec3::zeros() || !angle.is_finite() {
        return Quat::identity();
    }
    let (sine, cosine) = sin_cos(angle * 0.5);
    Quat::new_unchecked(Quaternion::from_parts(cosine, axis * sine))
}

/// The rotation that turns [`FORWARD`](crate::FORWARD) onto `direction`, with its top towards `up`.
///
/// A zero direction gives the identity. Looking along `up` is the same as pitching there from
/// facing forward.
pub fn look_rotation(direction: Vec3, up: Vec3) -> Quat {
    let back = -direction.normalize_or_zero();
    if back == Vec3::zeros() {
        return Quat::identity();
    }
    let across = [up.normalize_or_zero().cross(&back), UP.cross(&back)];
    let right = across.into_iter().find(|v| v.norm_squared() > 1e-10).unwrap_or(RIGHT);
    let top = back.cross(&right).normalize();
    from_axes(top.cross(&back), top, back)
}

/// The rotation whose X, Y and Z axes are the given orthonormal vectors.
pub(crate) fn from_axes(x: Vec3, y: Vec3, z: Vec3) -> Quat {
    let matrix = Rotation3::from_matrix_unchecked(Mat3::from_columns(&[x, y, z]));
    Quat::new_normalize(Quat::from_rotation_matrix(&matrix).into_inner())
}

/// The rotation `t` of the way from `from` to `to`, along the short arc at a steady rate.
///
/// `t` is not clamped; one that is not finite gives `from`.
pub fn slerp(from: Quat, to: Quat, t: f32) -> Quat {
    let dot = from.coords.dot(&to.coords);
    let (to, dot) = if dot < 0.0 { (-to.coords, -dot) } else { (to.coords, dot) };
    let (a, b) = if dot > 0.9999 {
        (1.0 - t, t)
    } else {
        let angle = acos(dot);
        (sin((1.0 - t) * angle), sin(t * angle))
    };
    let blend = (from.coords * a + to * b).normalize_or_zero();
    if blend.norm_squared() == 0.0 { from } else { Quat::new_unchecked(blend.into()) }
}
