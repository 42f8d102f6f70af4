//! The nalgebra aliases, their constructors and the axes.

use nalgebra::SVector;

/// A point or direction in the plane.
pub type Vec2 = nalgebra::Vector2<f32>;
/// A point or direction in space.
pub type Vec3 = nalgebra::Vector3<f32>;
/// Four numbers, such as a homogeneous point.
pub type Vec4 = nalgebra::Vector4<f32>;
/// A rotation, stored as x, y, z, w. `a * b` applies `b` first.
pub type Quat = nalgebra::UnitQuaternion<f32>;
/// A column-major 3x3 matrix.
pub type Mat3 = nalgebra::Matrix3<f32>;
/// A column-major 4x4 matrix.
pub type Mat4 = nalgebra::Matrix4<f32>;

/// Makes a [`Vec2`].
#[inline]
pub const fn vec2(x: f32, y: f32) -> Vec2 {
    Vec2::new(x, y)
}

/// Makes a [`Vec3`].
#[inline]
pub const fn vec3(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3::new(x, y, z)
}

/// Makes a [`Vec4`].
#[inline]
pub const fn vec4(x: f32, y: f32, z: f32, w: f32) -> Vec4 {
    Vec4::new(x, y, z, w)
}

/// The point (0, 0, 0).
pub const ORIGIN: Vec3 = vec3(0.0, 0.0, 0.0);
/// +Y.
pub const UP: Vec3 = vec3(0.0, 1.0, 0.0);
/// -Y.
pub const DOWN: Vec3 = vec3(0.0, -1.0, 0.0);
/// +X.
pub const RIGHT: Vec3 = vec3(1.0, 0.0, 0.0);
/// -X.
pub const LEFT: Vec3 = vec3(-1.0, 0.0, 0.0);
/// -Z, the way that objects, cameras and lights face.
pub const FORWARD: Vec3 = vec3(0.0, 0.0, -1.0);
/// +Z.
pub const BACK: Vec3 = vec3(0.0, 0.0, 1.0);

/// Vector operations that games need and nalgebra lacks.
pub trait VectorExt: Sized + sealed::Sealed {
    /// Whether no component is NaN or infinite.
    fn is_finite(&self) -> bool;

    /// The vector at length 1, or zero if it is zero or not finite.
    #[must_use]
    fn normalize_or_zero(&self) -> Self;

    /// The point at most `distance` further along the line to `target`, never beyond it.
    #[must_use]
    fn move_towards(&self, target: Self, distance: f32) -> Self;
}

impl<const N: usize> VectorExt for SVector<f32, N> {
    #[inline]
    fn is_finite(&self) -> bool {
        self.iter().all(|x| x.is_finite())
    }

    #[inline]
    fn normalize_or_zero(&self) -> Self {
        let squared = self.norm_squared();
        if squared.is_normal() {
            return self / squared.sqrt();
        }
        // The square overflowed or vanished; a vector scaled to about 1 has the same direction.
        let largest = self.amax();
        if self.is_finite() && largest > 0.0 { (self / largest).normalize() } else { Self::zeros() }
    }

    fn move_towards(&self, target: Self, distance: f32) -> Self {
        let way = target - self;
        if way.norm() <= distance {
            target
        } else {
            self + way.normalize_or_zero() * distance.max(0.0)
        }
    }
}

/// Operations on an affine [`Mat4`], with points as plain [`Vec3`]s.
pub trait MatrixExt: sealed::Sealed {
    /// Where the matrix puts the origin.
    fn position(&self) -> Vec3;

    /// Where the matrix puts `point`.
    fn apply_to_point(&self, point: Vec3) -> Vec3;

    /// What the matrix makes of `vector`: scaled and turned, but not moved.
    fn apply_to_vector(&self, vector: Vec3) -> Vec3;

    /// Whether no element is NaN or infinite.
    fn is_finite(&self) -> bool;
}

impl MatrixExt for Mat4 {
    #[inline]
    fn position(&self) -> Vec3 {
        vec3(self.m14, self.m24, self.m34)
    }

    #[inline]
    fn apply_to_point(&self, point: Vec3) -> Vec3 {
        self.apply_to_vector(point) + self.position()
    }

    #[inline]
    fn apply_to_vector(&self, v: Vec3) -> Vec3 {
        vec3(
            self.m11 * v.x + self.m12 * v.y + self.m13 * v.z,
            self.m21 * v.x + self.m22 * v.y + self.m23 * v.z,
            self.m31 * v.x + self.m32 * v.y + self.m33 * v.z,
        )
    }

    #[inline]
    fn is_finite(&self) -> bool {
        self.as_slice().iter().fold(true, |all, x| all & x.is_finite())
    }
}

mod sealed {
    pub trait Sealed {}
    impl<const R: usize, const C: usize> Sealed for nalgebra::SMatrix<f32, R, C> {}
}
