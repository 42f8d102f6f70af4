//! Axis-aligned boxes.

use serde::{Deserialize, Serialize};

use crate::{Mat4, MatrixExt, Vec3, vec3};

/// A box along the axes. Its faces belong to it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Aabb {
    /// The lowest corner.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}

impl Aabb {
    /// The box that holds nothing, and so the start for [`union`](Self::union).
    // Finite, so that it survives formats without infinity, such as JSON.
    pub const EMPTY: Self =
        Self { min: vec3(f32::MAX, f32::MAX, f32::MAX), max: vec3(f32::MIN, f32::MIN, f32::MIN) };

    /// The box between two opposite corners.
    #[inline]
    pub fn new(a: Vec3, b: Vec3) -> Self {
        Self { min: a.inf(&b), max: a.sup(&b) }
    }

    /// The box that reaches `half_size` from `center` along each axis.
    #[inline]
    pub fn from_center(center: Vec3, half_size: Vec3) -> Self {
        Self::new(center - half_size, center + half_size)
    }

    /// The smallest box around the points; empty if there are none.
    pub fn from_points(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.including(point))
    }

    /// Whether it holds no point at all. A flat box is not empty.
    #[inline]
    pub fn is_empty(&self) -> bool {
        !(self.min.x <= self.max.x && self.min.y <= self.max.y && self.min.z <= self.max.z)
    }

    /// The middle.
    #[inline]
    pub fn center(&self) -> Vec3 {
        self.min * 0.5 + self.max * 0.5
    }

    /// The width, height and depth; zero if it is empty.
    #[inline]
    pub fn size(&self) -> Vec3 {
        self.half_size() * 2.0
    }

    /// Half of [`size`](Self::size).
    #[inline]
    pub fn half_size(&self) -> Vec3 {
        if self.is_empty() { Vec3::zeros() } else { self.max * 0.5 - self.min * 0.5 }
    }

    /// The eight corners; bits 0, 1 and 2 of the index choose the high X, Y and Z.
    pub fn corners(&self) -> [Vec3; 8] {
        std::array::from_fn(|index| {
            Vec3::from_fn(
                |axis, _| if index >> axis & 1 == 1 { self.max[axis] } else { self.min[axis] },
            )
        })
    }

    /// Whether `point` is inside or on it.
    #[inline]
    pub fn contains(&self, point: Vec3) -> bool {
        (0..3).all(|axis| self.min[axis] <= point[axis] && point[axis] <= self.max[axis])
    }

    /// Whether the two share a point.
    #[inline]
    pub fn intersects(&self, other: &Self) -> bool {
        self.intersection(other).is_some()
    }

    /// What the two share, if anything.
    #[inline]
    pub fn intersection(&self, other: &Self) -> Option<Self> {
        let shared = Self { min: self.min.sup(&other.min), max: self.max.inf(&other.max) };
        (!shared.is_empty() && !self.is_empty() && !other.is_empty()).then_some(shared)
    }

    /// The smallest box around both. An empty one adds nothing.
    #[inline]
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (_, true) => *self,
            (true, false) => *other,
            _ => Self { min: self.min.inf(&other.min), max: self.max.sup(&other.max) },
        }
    }

    /// The smallest box around this one and `point`. NaN components are passed over.
    #[inline]
    #[must_use]
    pub fn including(&self, point: Vec3) -> Self {
        Self { min: self.min.zip_map(&point, f32::min), max: self.max.zip_map(&point, f32::max) }
    }

    /// The box with every face moved out by `margin`. An empty box stays empty.
    #[must_use]
    pub fn expanded(&self, margin: f32) -> Self {
        let grown = Self { min: self.min.add_scalar(-margin), max: self.max.add_scalar(margin) };
        if self.is_empty() || grown.is_empty() { Self::EMPTY } else { grown }
    }

    /// The point of the box that is nearest to `point`.
    pub fn closest_point(&self, point: Vec3) -> Vec3 {
        point.sup(&self.min).inf(&self.max)
    }

    /// The smallest box around this one after an affine `matrix` has moved it.
    #[inline]
    #[must_use]
    pub fn transformed(&self, matrix: &Mat4) -> Self {
        if self.is_empty() {
            return Self::EMPTY;
        }
        let center = matrix.apply_to_point(self.center());
        let reach = matrix.abs().apply_to_vector(self.half_size());
        Self { min: center - reach, max: center + reach }
    }
}

impl Default for Aabb {
    fn default() -> Self {
        Self::EMPTY
    }
}
