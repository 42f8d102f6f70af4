//! The flat faces of shapes, and how far other things reach over them.

use parry3d::math::{Pose, Vector};
use parry3d::shape::SupportMap;

use super::{Convex, Piece};

/// An endless flat surface.
#[derive(Clone, Copy)]
pub(crate) struct Plane {
    pub normal: Vector,
    pub point: Vector,
}

impl Plane {
    /// How far `point` is in front of it.
    pub fn height(&self, point: Vector) -> f32 {
        (point - self.point).dot(self.normal)
    }

    /// The point on it that is nearest to `point`.
    pub fn project(&self, point: Vector) -> Vector {
        point - self.normal * self.height(point)
    }

    /// The least and the greatest height of `shape` at `pose`.
    pub fn span(&self, shape: &dyn SupportMap, pose: &Pose) -> [f32; 2] {
        [-self.normal, self.normal].map(|side| self.height(shape.support_point(pose, side)))
    }
}

impl Piece<'_> {
    /// The first of its flat faces that `accept` takes. A triangle has one on each side.
    pub fn find_face(&self, mut accept: impl FnMut(&Plane) -> bool) -> Option<Plane> {
        let mut face = |normal: Vector, point: Vector| {
            let plane = Plane { normal: self.pose.rotation * normal, point: self.pose * point };
            accept(&plane).then_some(plane)
        };
        let mut slab =
            |axis: Vector, half: f32| face(axis, axis * half).or_else(|| face(-axis, -axis * half));
        match self.convex {
            Convex::Round { .. } => None,
            Convex::Cuboid { half } => (0..3).find_map(|nth| slab(Vector::AXES[nth], half[nth])),
            Convex::Cylinder { half_height, .. } => slab(Vector::Y, half_height),
            Convex::Hull(hull) => hull.planes.iter().find_map(|&(normal, on)| face(normal, on)),
            Convex::Triangle(triangle) => {
                let normal = triangle.scaled_normal().try_normalize()?;
                face(normal, triangle.a).or_else(|| face(-normal, triangle.a))
            }
        }
    }

    /// The greatest height of any of it over `plane`.
    pub fn top(&self, plane: &Plane) -> f32 {
        plane.height(self.convex.with_support(|it| it.support_point(&self.pose, plane.normal)))
    }

    /// Whether it comes within `distance` of `point`.
    pub fn is_near(&self, point: Vector, distance: f32) -> bool {
        let convex = Convex::Round { half_height: 0.0, radius: distance };
        Piece { pose: Pose::from_translation(point), convex }.gap(self, 0.0).is_some()
    }
}
