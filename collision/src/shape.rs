//! Descriptions of volumes.

use playhouse_math::{Vec3, vec3};
use serde::{Deserialize, Serialize};

use crate::{CollisionError, ConvexHull, TriangleMesh};

/// The volume of a collider or a query, centred on its transform. Sizes are in metres.
///
/// Sizes are checked where the shape is used, and must be from 1e-6 to 1e6 both before and after
/// scaling.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ColliderShape {
    /// A box. Each axis takes its own scale.
    Cuboid {
        /// Full width, height and depth.
        size: Vec3,
    },
    /// A sphere. The radius takes the largest scale factor.
    Sphere {
        /// Distance from the centre to the surface.
        radius: f32,
    },
    /// A capsule along Y. The height takes the Y scale, and the radius the largest factor.
    Capsule {
        /// Radius of the middle and of both ends.
        radius: f32,
        /// Length of the middle, which may be 0. The whole is `height + 2 * radius` long.
        height: f32,
    },
    /// A cylinder along Y. The height takes the Y scale, and the radius the larger of X and Z.
    Cylinder {
        /// Radius of both caps.
        radius: f32,
        /// Distance between the caps.
        height: f32,
    },
    /// The smallest convex volume around some points. A negative scale mirrors it.
    ConvexHull(ConvexHull),
    /// A two-sided surface with nothing inside. A negative scale mirrors it.
    TriangleMesh(TriangleMesh),
    /// Stands for the shape of whatever the object draws. An engine swaps it for a real shape;
    /// a [`CollisionWorld`](crate::CollisionWorld) refuses it.
    Fitted(MeshFit),
}

/// How closely a [fitted](ColliderShape::Fitted) collider follows a mesh or model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum MeshFit {
    /// The matching primitive where there is one, and otherwise the triangles themselves.
    #[default]
    Exact,
    /// The convex hull of the vertices.
    ConvexHull,
    /// The box around the vertices.
    Bounds,
}

impl ColliderShape {
    /// A box of this full width, height and depth.
    pub fn cuboid(width: f32, height: f32, depth: f32) -> Self {
        Self::Cuboid { size: vec3(width, height, depth) }
    }

    /// A sphere.
    pub fn sphere(radius: f32) -> Self {
        Self::Sphere { radius }
    }

    /// A capsule along Y, `height + 2 * radius` long in all.
    pub fn capsule(radius: f32, height: f32) -> Self {
        Self::Capsule { radius, height }
    }

    /// A cylinder along Y.
    pub fn cylinder(radius: f32, height: f32) -> Self {
        Self::Cylinder { radius, height }
    }

    /// The convex hull of `points`.
    ///
    /// # Errors
    /// As [`ConvexHull::new`].
    pub fn convex_hull(points: impl IntoIterator<Item = Vec3>) -> Result<Self, CollisionError> {
        ConvexHull::new(points).map(Self::ConvexHull)
    }

    /// A surface of `triangles`, each three indices into `vertices`.
    ///
    /// # Errors
    /// As [`TriangleMesh::new`].
    pub fn triangle_mesh(
        vertices: impl IntoIterator<Item = Vec3>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) -> Result<Self, CollisionError> {
        TriangleMesh::new(vertices, triangles).map(Self::TriangleMesh)
    }

    /// Equal for equal hulls and meshes, and `None` for shapes that are cheap to repeat.
    pub(crate) fn digest(&self) -> Option<u128> {
        match self {
            Self::ConvexHull(hull) => Some(hull.digest()),
            Self::TriangleMesh(mesh) => Some(mesh.digest()),
            _ => None,
        }
    }
}
