//! Half-lines.

use serde::{Deserialize, Serialize};

use crate::{Aabb, Vec3, VectorExt};

/// A half-line from a point.
///
/// The `hit_` methods return the distance to the first point hit: 0 from inside a solid, and `None`
/// for a miss or a ray that [is not valid](Self::is_valid).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec3,
    /// Which way it goes, at length 1.
    pub direction: Vec3,
}

impl Ray {
    /// The ray from `origin` along `direction`, which is brought to length 1.
    #[inline]
    pub fn new(origin: Vec3, direction: Vec3) -> Self {
        Self { origin, direction: direction.normalize_or_zero() }
    }

    /// Whether it has a direction and only finite numbers.
    #[inline]
    pub fn is_valid(&self) -> bool {
        self.origin.is_finite() && self.direction.is_finite() && self.direction != Vec3::zeros()
    }

    /// The point `distance` along it.
    #[inline]
    pub fn at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    /// The distance to the plane through `point` with the given normal, from either side.
    pub fn hit_plane(&self, point: Vec3, normal: Vec3) -> Option<f32> {
        self.ahead((point - self.origin).dot(&normal) / self.direction.dot(&normal))
    }

    /// The distance to a solid sphere.
    pub fn hit_sphere(&self, center: Vec3, radius: f32) -> Option<f32> {
        let to_center = center - self.origin;
        if to_center.norm() <= radius {
            return self.ahead(0.0);
        }
        let along = to_center.dot(&self.direction);
        let aside = (to_center - self.direction * along).norm();
        if aside <= radius {
            self.ahead(along - (radius * radius - aside * aside).sqrt())
        } else {
            None
        }
    }

    /// The distance to a solid box.
    pub fn hit_aabb(&self, bounds: &Aabb) -> Option<f32> {
        if bounds.is_empty() {
            return None;
        }
        let (mut enter, mut leave) = (0.0_f32, f32::INFINITY);
        for axis in 0..3 {
            let (low, high) =
                (bounds.min[axis] - self.origin[axis], bounds.max[axis] - self.origin[axis]);
            let step = self.direction[axis];
            if step != 0.0 {
                let (a, b) = (low / step, high / step);
                (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
            } else if low > 0.0 || high < 0.0 {
                return None;
            }
        }
        if enter <= leave { self.ahead(enter) } else { None }
    }

    fn ahead(&self, distance: f32) -> Option<f32> {
        (self.is_valid() && distance.is_finite() && distance >= 0.0).then_some(distance)
    }
}
