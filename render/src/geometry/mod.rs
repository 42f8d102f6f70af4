//! Shapes: the built-in solids, and meshes made of a game's own vertices.

mod mesh_data;
mod shared_mesh;
mod tangents;
mod tessellate;

use playhouse_math::{Aabb, Vec3, vec3};
use serde::{Deserialize, Serialize};

pub use mesh_data::{MeshData, MorphTarget, Topology};
pub use shared_mesh::SharedMesh;

use crate::RenderError;

/// The shape of a [`Mesh`](crate::Mesh), centred on its transform. Sizes are in metres.
///
/// A size that is negative counts as its magnitude, and one that is not finite draws nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Geometry {
    /// A box.
    Cuboid {
        /// Size along X.
        width: f32,
        /// Size along Y.
        height: f32,
        /// Size along Z.
        depth: f32,
    },
    /// A sphere with its poles on Y.
    Sphere {
        /// Distance from the centre to the surface.
        radius: f32,
        /// Divisions around it and from pole to pole, from 3 to [`Geometry::MAX_SEGMENTS`].
        #[serde(default = "default_segments")]
        segments: u32,
    },
    /// A capped cylinder along Y. It is a cone when one radius is zero.
    Cylinder {
        /// Radius at +Y.
        radius_top: f32,
        /// Radius at -Y.
        radius_bottom: f32,
        /// Size along Y.
        height: f32,
        /// Number of sides, from 3 to [`Geometry::MAX_SEGMENTS`].
        #[serde(default = "default_segments")]
        segments: u32,
    },
    /// A capsule along Y, `height + 2 * radius` long in all.
    Capsule {
        /// Radius of the tube and of both ends.
        radius: f32,
        /// Length of the tube between the two ends.
        height: f32,
    },
    /// A rectangle in the XY plane that faces +Z.
    Plane {
        /// Size along X.
        width: f32,
        /// Size along Y.
        height: f32,
    },
    /// A game's own vertices, drawn as given.
    Custom(SharedMesh),
}

fn default_segments() -> u32 {
    Geometry::DEFAULT_SEGMENTS
}

impl Default for Geometry {
    /// A one-metre cube.
    fn default() -> Self {
        Self::cuboid(1.0, 1.0, 1.0)
    }
}

impl Geometry {
    /// The `segments` of a new sphere or cylinder.
    pub const DEFAULT_SEGMENTS: u32 = 24;
    /// More `segments` than this are drawn as this many.
    pub const MAX_SEGMENTS: u32 = 512;

    /// A box.
    pub fn cuboid(width: f32, height: f32, depth: f32) -> Self {
        Self::Cuboid { width, height, depth }
    }

    /// A sphere.
    pub fn sphere(radius: f32) -> Self {
        Self::Sphere { radius, segments: Self::DEFAULT_SEGMENTS }
    }

    /// A cylinder along Y.
    pub fn cylinder(radius: f32, height: f32) -> Self {
        Self::tapered_cylinder(radius, radius, height)
    }

    /// A cone along Y with its tip at the top.
    pub fn cone(radius: f32, height: f32) -> Self {
        Self::tapered_cylinder(0.0, radius, height)
    }

    /// A cylinder along Y whose ends differ in radius.
    pub fn tapered_cylinder(radius_top: f32, radius_bottom: f32, height: f32) -> Self {
        Self::Cylinder { radius_top, radius_bottom, height, segments: Self::DEFAULT_SEGMENTS }
    }

    /// A capsule along Y whose tube is `height` long.
    pub fn capsule(radius: f32, height: f32) -> Self {
        Self::Capsule { radius, height }
    }

    /// A rectangle in the XY plane that faces +Z.
    pub fn plane(width: f32, height: f32) -> Self {
        Self::Plane { width, height }
    }

    /// A game's own vertices. Clones of the result share them, and are drawn together.
    ///
    /// # Errors
    /// When the data is inconsistent; see [`SharedMesh::new`].
    pub fn custom(data: MeshData) -> Result<Self, RenderError> {
        SharedMesh::new(data).map(Self::Custom)
    }

    /// Sets how finely a sphere or cylinder is divided. Other shapes stay as they are.
    #[must_use]
    pub fn segments(mut self, count: u32) -> Self {
        if let Self::Sphere { segments, .. } | Self::Cylinder { segments, .. } = &mut self {
            *segments = count;
        }
        self
    }

    /// The box around the shape, in its own space.
    pub fn bounds(&self) -> Aabb {
        let half = match *self {
            Self::Cuboid { width, height, depth } => vec3(width, height, depth) / 2.0,
            Self::Sphere { radius, .. } => Vec3::repeat(radius),
            Self::Cylinder { radius_top, radius_bottom, height, .. } => {
                let radius = radius_top.abs().max(radius_bottom.abs());
                vec3(radius, height / 2.0, radius)
            }
            Self::Capsule { radius, height } => {
                vec3(radius, height.abs() / 2.0 + radius.abs(), radius)
            }
            Self::Plane { width, height } => vec3(width, height, 0.0) / 2.0,
            Self::Custom(ref mesh) => return mesh.bounds(),
        };
        Aabb { min: -half.abs(), max: half.abs() }
    }

    /// The vertices that are drawn for this shape.
    pub fn to_mesh_data(&self) -> MeshData {
        tessellate::tessellate(self)
    }
}

impl From<SharedMesh> for Geometry {
    fn from(mesh: SharedMesh) -> Self {
        Self::Custom(mesh)
    }
}
