//! Shapes made of many points, built once and shared.

use std::fmt;
use std::sync::Arc;

use parry3d::math::Vector;
use parry3d::shape::{TriMesh, TriMeshFlags};
use playhouse_math::Vec3;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::error::Fault;
use crate::geometry::{Polytope, to_parry};
use crate::{CollisionError, limits};

/// A convex volume around a set of points. Clones share their data.
#[derive(Clone)]
pub struct ConvexHull(Arc<Built<Polytope>>);

/// A surface made of triangles, solid from both sides. Clones share their data.
#[derive(Clone)]
pub struct TriangleMesh(Arc<Built<TriMesh>>);

struct Built<T> {
    source: Source,
    /// Stands for `source` in comparisons, which then take constant time.
    digest: u128,
    shape: Arc<T>,
}

/// What the caller gave. This is what is saved, since building from it again gives the same bits.
#[derive(Serialize, Deserialize)]
struct Source {
    vertices: Vec<Vec3>,
    #[serde(default)]
    triangles: Vec<[u32; 3]>,
}

impl Source {
    fn build<T>(
        self,
        shape: impl FnOnce(&Self) -> Result<T, Fault>,
    ) -> Result<Arc<Built<T>>, Fault> {
        self.vertices.iter().try_for_each(|&vertex| limits::vector("a vertex", vertex))?;
        let shape = Arc::new(shape(&self)?);
        let coordinates = self.vertices.iter().flatten().map(|coordinate| coordinate.to_bits());
        let words = coordinates.chain(self.triangles.iter().flatten().copied());
        let digest = words.fold(self.vertices.len() as u128, |digest, word| {
            (digest.rotate_left(37) ^ u128::from(word))
                .wrapping_mul(0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835)
        });
        Ok(Arc::new(Built { source: self, digest, shape }))
    }

    fn points(&self, scale: Vector) -> Vec<Vector> {
        self.vertices.iter().map(|&vertex| to_parry(vertex) * scale).collect()
    }
}

impl ConvexHull {
    /// Wraps `points` in the smallest convex volume.
    ///
    /// # Errors
    /// A point is not finite, or the points enclose no volume.
    pub fn new(points: impl IntoIterator<Item = Vec3>) -> Result<Self, CollisionError> {
        Self::from_source(Source { vertices: points.into_iter().collect(), triangles: Vec::new() })
    }

    /// The points that the hull was made from.
    pub fn points(&self) -> &[Vec3] {
        &self.0.source.vertices
    }

    fn from_source(source: Source) -> Result<Self, CollisionError> {
        let built = source.build(|source| Polytope::new(&source.points(Vector::ONE)));
        built.map(Self).map_err(|fault| fault.about("convex hull"))
    }

    pub(crate) fn scaled(&self, scale: Vector) -> Result<Arc<Polytope>, Fault> {
        if scale == Vector::ONE {
            return Ok(self.0.shape.clone());
        }
        let points: Vec<_> =
            self.0.shape.shape.points().iter().map(|&point| point * scale).collect();
        check_scaled(&points)?;
        Polytope::new(&points).map(Arc::new)
    }
}

impl TriangleMesh {
    /// A surface of `triangles`, each three indices into `vertices`, wound either way. Triangles
    /// with no area are left out.
    ///
    /// # Errors
    /// A vertex is not finite, an index is out of range, or no triangle has an area.
    pub fn new(
        vertices: impl IntoIterator<Item = Vec3>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) -> Result<Self, CollisionError> {
        Self::from_source(Source {
            vertices: vertices.into_iter().collect(),
            triangles: triangles.into_iter().collect(),
        })
    }

    /// The vertices that the mesh was made from.
    pub fn vertices(&self) -> &[Vec3] {
        &self.0.source.vertices
    }

    /// The triangles that the mesh was made from.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.0.source.triangles
    }

    fn from_source(source: Source) -> Result<Self, CollisionError> {
        let built = source.build(|source| surface_of(source, Vector::ONE));
        built.map(Self).map_err(|fault| fault.about("triangle mesh"))
    }

    pub(crate) fn scaled(&self, scale: Vector) -> Result<Arc<TriMesh>, Fault> {
        if scale == Vector::ONE {
            return Ok(self.0.shape.clone());
        }
        surface_of(&self.0.source, scale).map(Arc::new)
    }
}

fn check_scaled(points: &[Vector]) -> Result<(), Fault> {
    if points.iter().all(|point| point.abs().max_element() <= limits::HUGE) {
        Ok(())
    } else {
        Err(Fault::Shape("scaling takes a vertex beyond 1e7; use a smaller scale"))
    }
}

fn surface_of(source: &Source, scale: Vector) -> Result<TriMesh, Fault> {
    const NO_AREA: Fault = Fault::Shape("no triangle has an area; give at least one that does");
    let points = source.points(scale);
    check_scaled(&points)?;
    if source.triangles.iter().flatten().any(|&index| index as usize >= points.len()) {
        return Err(Fault::Shape("an index is past the last vertex; indices count from 0"));
    }
    let mut triangles = source.triangles.clone();
    triangles.retain(|triangle| {
        let [a, b, c] = triangle.map(|index| points[index as usize]);
        let longest = a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a));
        (b - a).cross(c - a).length() > (longest * 1e-6).max(1e-14)
    });
    // The flag keeps bodies from tripping on the edges between neighbouring triangles.
    TriMesh::with_flags(points, triangles, TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED)
        .map_err(|_| NO_AREA)
}

macro_rules! shared_shape {
    ($name:ident) => {
        impl $name {
            pub(crate) fn digest(&self) -> u128 {
                self.0.digest
            }
        }

        impl PartialEq for $name {
            fn eq(&self, other: &Self) -> bool {
                self.0.digest == other.0.digest
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}({} vertices)", stringify!($name), self.0.source.vertices.len())
            }
        }

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                self.0.source.serialize(serializer)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                Self::from_source(Source::deserialize(deserializer)?).map_err(de::Error::custom)
            }
        }
    };
}

shared_shape!(ConvexHull);
shared_shape!(TriangleMesh);
