//! Position, rotation and scale.

use serde::{Deserialize, Serialize};

use crate::rotation::from_axes;
use crate::{
    BACK, Euler, FORWARD, Mat4, MatrixExt, ORIGIN, Quat, RIGHT, Ray, UP, Vec3, VectorExt,
    axis_angle, look_rotation, slerp, vec3,
};

/// A placement in space. A point is scaled, then rotated, then moved.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Transform {
    /// Metres from the origin.
    pub position: Vec3,
    /// The orientation.
    pub rotation: Quat,
    /// The factor along each local axis. A negative one mirrors.
    pub scale: Vec3,
}

/// A [`Transform`] at the given point, facing forward at its natural size.
#[inline]
pub const fn pos(x: f32, y: f32, z: f32) -> Transform {
    Transform::at(vec3(x, y, z))
}

impl Transform {
    /// The transform that changes nothing.
    pub const IDENTITY: Self = Self::at(ORIGIN);

    /// A transform at `position`, facing forward at its natural size.
    #[inline]
    pub const fn at(position: Vec3) -> Self {
        let rotation = Quat::new_unchecked(nalgebra::Quaternion::new(1.0, 0.0, 0.0, 0.0));
        Self { position, rotation, scale: vec3(1.0, 1.0, 1.0) }
    }

    /// Takes an affine matrix apart. Shear is lost, and a mirror shows as a negative X scale.
    pub fn from_matrix(matrix: &Mat4) -> Self {
        let [mut x, y, z] = [RIGHT, UP, BACK].map(|axis| matrix.apply_to_vector(axis));
        let mut scale = vec3(x.norm(), y.norm(), z.norm());
        if x.cross(&y).dot(&z) < 0.0 {
            (x, scale.x) = (-x, -scale.x);
        }
        // An axis scaled to nothing takes its direction from the other two.
        let or_across = |axis: Vec3, a: Vec3, b: Vec3| {
            let axis = axis.normalize_or_zero();
            if axis == ORIGIN { a.cross(&b).normalize_or_zero() } else { axis }
        };
        let (back, top) = (or_across(z, x, y), or_across(y, z, x));
        let right = top.cross(&back).normalize_or_zero();
        let rotation = if right == ORIGIN {
            look_rotation(-back, top)
        } else {
            from_axes(right, back.cross(&right), back)
        };
        Self { position: matrix.position(), rotation, scale }
    }

    /// This transform with another rotation: a [`Quat`] or [`Euler`] angles.
    #[must_use]
    pub fn with_rotation(self, rotation: impl Into<Quat>) -> Self {
        Self { rotation: rotation.into(), ..self }
    }

    /// This transform with another scale along each axis.
    #[must_use]
    pub const fn with_scale(self, scale: Vec3) -> Self {
        Self { scale, ..self }
    }

    /// This transform, `factor` times as large.
    #[must_use]
    pub fn scaled(self, factor: f32) -> Self {
        self.with_scale(self.scale * factor)
    }

    /// This transform turned to face `target`; see [`look_at`](Self::look_at).
    #[must_use]
    pub fn looking_at(mut self, target: Vec3) -> Self {
        self.look_at(target);
        self
    }

    /// Turns to face `target`, upright. Looking at its own position gives the identity rotation.
    ///
    /// [`look_rotation`] takes another up direction.
    pub fn look_at(&mut self, target: Vec3) {
        self.rotation = look_rotation(target - self.position, UP);
    }

    /// Moves by `offset`, along the parent's axes.
    #[inline]
    pub fn translate(&mut self, offset: Vec3) {
        self.position += offset;
    }

    /// Turns by `rotation`, about the parent's axes. Repeated turns do not drift from unit length.
    #[inline]
    pub fn rotate(&mut self, rotation: Quat) {
        self.rotation = rotation * self.rotation;
        self.rotation.renormalize_fast();
    }

    /// Turns by `angle` radians about the parent's X axis.
    #[inline]
    pub fn rotate_x(&mut self, angle: f32) {
        self.rotate(axis_angle(RIGHT, angle));
    }

    /// Turns by `angle` radians about the parent's Y axis. Positive turns left.
    #[inline]
    pub fn rotate_y(&mut self, angle: f32) {
        self.rotate(axis_angle(UP, angle));
    }

    /// Turns by `angle` radians about the parent's Z axis.
    #[inline]
    pub fn rotate_z(&mut self, angle: f32) {
        self.rotate(axis_angle(BACK, angle));
    }

    /// The rotation as pitch, yaw and roll.
    pub fn euler(&self) -> Euler {
        self.rotation.into()
    }

    /// The unit direction that it faces.
    #[inline]
    pub fn forward(&self) -> Vec3 {
        self.rotation * FORWARD
    }

    /// The unit direction to its right.
    #[inline]
    pub fn right(&self) -> Vec3 {
        self.rotation * RIGHT
    }

    /// The unit direction of its top.
    #[inline]
    pub fn up(&self) -> Vec3 {
        self.rotation * UP
    }

    /// The ray from its position along the way it faces.
    pub fn ray(&self) -> Ray {
        Ray::new(self.position, self.forward())
    }

    /// Where a local point lies in the parent's space.
    #[inline]
    pub fn apply_to_point(&self, point: Vec3) -> Vec3 {
        self.position + self.apply_to_vector(point)
    }

    /// A local vector in the parent's space: scaled and turned, but not moved.
    #[inline]
    pub fn apply_to_vector(&self, vector: Vec3) -> Vec3 {
        self.rotation * self.scale.component_mul(&vector)
    }

    /// Undoes [`apply_to_point`](Self::apply_to_point), for any scale. An axis of zero scale gives 0.
    pub fn to_local_point(&self, point: Vec3) -> Vec3 {
        (self.rotation.inverse() * (point - self.position)).component_mul(&self.inverse_scale())
    }

    /// `child`, given in this transform's space, in the parent's space. Also written `self * child`.
    ///
    /// Scales multiply axis by axis, so the result never shears. It equals the product of the two
    /// matrices when this scale is uniform or the child is not rotated.
    #[inline]
    #[must_use]
    pub fn compose(&self, child: &Self) -> Self {
        Self {
            position: self.apply_to_point(child.position),
            rotation: self.rotation * child.rotation,
            scale: self.scale.component_mul(&child.scale),
        }
    }

    /// The transform for which `self.inverse() * self` is the identity. A zero scale stays zero.
    ///
    /// With both a rotation and an uneven scale the true inverse shears, which a `Transform`
    /// cannot; use [`to_local_point`](Self::to_local_point) for points.
    #[must_use]
    pub fn inverse(&self) -> Self {
        let turned = Self {
            position: ORIGIN,
            rotation: self.rotation.inverse(),
            scale: self.inverse_scale(),
        };
        Self { position: -turned.apply_to_vector(self.position), ..turned }
    }

    fn inverse_scale(&self) -> Vec3 {
        self.scale.map(|factor| if factor.recip().is_finite() { factor.recip() } else { 0.0 })
    }

    /// The same placement as a matrix.
    #[inline]
    pub fn matrix(&self) -> Mat4 {
        let [x, y, z, w]: [f32; 4] = self.rotation.coords.into();
        let ([sx, sy, sz], [px, py, pz]): ([f32; 3], [f32; 3]) =
            (self.scale.into(), self.position.into());
        let (x2, y2, z2) = (x + x, y + y, z + z);
        let (xx, xy, xz, yy, yz, zz) = (x * x2, x * y2, x * z2, y * y2, y * z2, z * z2);
        let (wx, wy, wz) = (w * x2, w * y2, w * z2);
        Mat4::from_data(nalgebra::ArrayStorage([
            [(1.0 - yy - zz) * sx, (xy + wz) * sx, (xz - wy) * sx, 0.0],
            [(xy - wz) * sy, (1.0 - xx - zz) * sy, (yz + wx) * sy, 0.0],
            [(xz + wy) * sz, (yz - wx) * sz, (1.0 - xx - yy) * sz, 0.0],
            [px, py, pz, 1.0],
        ]))
    }

    /// The transform `t` of the way to `other`: position and scale in a line, rotation by
    /// [`slerp`]. `t` is not clamped.
    #[must_use]
    pub fn lerp(&self, other: &Self, t: f32) -> Self {
        Self {
            position: self.position.lerp(&other.position, t),
            rotation: slerp(self.rotation, other.rotation, t),
            scale: self.scale.lerp(&other.scale, t),
        }
    }

    /// Whether no number in it is NaN or infinite.
    #[inline]
    pub fn is_finite(&self) -> bool {
        self.position.is_finite() && self.rotation.coords.is_finite() && self.scale.is_finite()
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl From<Vec3> for Transform {
    fn from(position: Vec3) -> Self {
        Self::at(position)
    }
}

impl std::ops::Mul for Transform {
    type Output = Self;

    #[inline]
    fn mul(self, child: Self) -> Self {
        self.compose(&child)
    }
}
