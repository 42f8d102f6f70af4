//! Checked, immutable vertex data behind a cheap handle.

use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use playhouse_math::{Aabb, Vec3};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{MeshData, Topology};
use crate::RenderError;
use crate::asset::scope::{self, Saved};

/// [`MeshData`] that has been checked and can no longer change. Clones share it.
///
/// It dereferences to its data, in which `indices` is always filled in.
#[derive(Clone)]
pub struct SharedMesh(Arc<Checked>);

struct Checked {
    data: MeshData,
    bounds: Aabb,
    joint_count: usize,
    edges: OnceLock<Vec<u32>>,
}

impl SharedMesh {
    /// Checks the data. A mesh with no vertices is allowed, and draws nothing.
    ///
    /// # Errors
    /// When a list has the wrong length, a number is not finite or an index is out of range.
    pub fn new(data: MeshData) -> Result<Self, RenderError> {
        data.check().map_err(|cause| RenderError::Mesh { cause })?;
        Ok(Self::from_checked(data))
    }

    pub(crate) fn from_checked(mut data: MeshData) -> Self {
        if data.indices.is_empty() {
            data.indices = (0..data.positions.len() as u32).collect();
        }
        let mut points = data.positions.iter().map(|&point| Vec3::from(point));
        let first = points.next().unwrap_or_default();
        let (min, max) = points.fold((first, first), |(min, max), p| (min.inf(&p), max.sup(&p)));
        let joint_count = data.joints.iter().flatten().max().map_or(0, |&last| last as usize + 1);
        let bounds = Aabb { min, max };
        Self(Arc::new(Checked { data, bounds, joint_count, edges: OnceLock::new() }))
    }

    /// The box around the positions, before any morphing or skinning.
    pub fn bounds(&self) -> Aabb {
        self.0.bounds
    }

    /// One more than the highest joint that a vertex names; 0 for a mesh without a skin.
    pub fn joint_count(&self) -> usize {
        self.0.joint_count
    }

    /// Two indices for each edge of the triangles, with shared edges listed once.
    pub fn edges(&self) -> &[u32] {
        self.0.edges.get_or_init(|| {
            if self.topology != Topology::Triangles {
                return Vec::new();
            }
            let sides = |t: &[u32; 3]| [[t[0], t[1]], [t[1], t[2]], [t[2], t[0]]];
            let triangles = self.indices.as_chunks::<3>().0.iter();
            let mut edges: Vec<_> =
                triangles.flat_map(sides).map(|[a, b]| [a.min(b), a.max(b)]).collect();
            edges.sort_unstable();
            edges.dedup();
            edges.into_flattened()
        })
    }

    /// Tells this mesh from every other that is alive.
    pub(crate) fn identity(&self) -> usize {
        Arc::as_ptr(&self.0) as usize
    }
}

impl Deref for SharedMesh {
    type Target = MeshData;

    fn deref(&self) -> &MeshData {
        &self.0.data
    }
}

impl PartialEq for SharedMesh {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.data == other.0.data
    }
}

impl fmt::Debug for SharedMesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SharedMesh")
            .field("topology", &self.topology)
            .field("vertices", &self.positions.len())
            .field("indices", &self.indices.len())
            .finish_non_exhaustive()
    }
}

impl Saved for SharedMesh {
    const KIND: &'static str = "mesh";

    type Inline = MeshData;

    fn address(&self) -> usize {
        self.identity()
    }

    fn to_inline(&self) -> Result<MeshData, RenderError> {
        Ok(self.0.data.clone())
    }

    fn from_inline(data: MeshData) -> Result<Self, RenderError> {
        Self::new(data)
    }
}

impl Serialize for SharedMesh {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        scope::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for SharedMesh {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        scope::deserialize(deserializer)
    }
}
