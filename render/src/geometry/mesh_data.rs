//! Vertices and indices as plain lists.

use playhouse_math::Vec3;
use serde::{Deserialize, Serialize};

/// What a mesh's indices describe.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Topology {
    /// Three indices a triangle, anticlockwise seen from the front.
    #[default]
    Triangles,
    /// Two indices a line, drawn one pixel wide.
    Lines,
    /// One index a point, drawn as one pixel.
    Points,
}

impl Topology {
    /// How many indices make one triangle, line or point.
    pub fn corners(self) -> usize {
        match self {
            Self::Triangles => 3,
            Self::Lines => 2,
            Self::Points => 1,
        }
    }
}

/// Offsets that are added to a mesh's vertices in proportion to a weight.
///
/// Each list is empty or has one entry for each vertex.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename(serialize = "MorphTarget+tangents"))]
#[non_exhaustive]
pub struct MorphTarget {
    /// Offsets of the positions.
    pub positions: Vec<[f32; 3]>,
    /// Offsets of the normals.
    pub normals: Vec<[f32; 3]>,
    /// Offsets of the tangents.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tangents: Vec<[f32; 3]>,
}

/// The vertices of a custom [`Geometry`](crate::Geometry).
///
/// Every list of vertex attributes is either empty or as long as `positions`.
///
/// ```
/// use playhouse_render::{Mesh, MeshData};
///
/// let sail = MeshData::new([[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 2.0, 0.0]])
///     .uvs([[0.0, 1.0], [1.0, 1.0], [0.0, 0.0]]);
/// let mesh = Mesh::custom(sail)?.double_sided();
/// assert_eq!(mesh.geometry.bounds().max.y, 2.0);
/// # Ok::<(), playhouse_render::RenderError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct MeshData {
    /// What the indices describe. Default: triangles.
    pub topology: Topology,
    /// Where each vertex is, in metres.
    pub positions: Vec<[f32; 3]>,
    /// Unit normals. Without them triangles are shaded flat, and lines and points are unlit.
    pub normals: Vec<[f32; 3]>,
    /// Unit tangents for a normal map, with the bitangent's sign last. Without them the tangents
    /// follow the texture coordinates.
    pub tangents: Vec<[f32; 4]>,
    /// Texture coordinates: (0, 0) is the image's top left corner and (1, 1) its bottom right.
    pub uvs: Vec<[f32; 2]>,
    /// A second set of texture coordinates.
    pub uvs1: Vec<[f32; 2]>,
    /// Linear RGBA colours that multiply the material's.
    pub colors: Vec<[f32; 4]>,
    /// The four joints that move each vertex of a skinned mesh.
    pub joints: Vec<[u16; 4]>,
    /// The share of each of those joints. They sum to 1.
    pub weights: Vec<[f32; 4]>,
    /// Blend shapes.
    pub morph_targets: Vec<MorphTarget>,
    /// The vertices of each triangle, line or point. When empty, the vertices are taken in order.
    pub indices: Vec<u32>,
}

impl MeshData {
    /// Triangles with these positions and nothing else.
    pub fn new<P: Into<[f32; 3]>>(positions: impl IntoIterator<Item = P>) -> Self {
        Self { positions: collect(positions), ..Self::default() }
    }

    /// Sets what the indices describe.
    #[must_use]
    pub fn topology(mut self, topology: Topology) -> Self {
        self.topology = topology;
        self
    }

    /// Sets the normals.
    #[must_use]
    pub fn normals<N: Into<[f32; 3]>>(mut self, normals: impl IntoIterator<Item = N>) -> Self {
        self.normals = collect(normals);
        self
    }

    /// Sets the first texture coordinates.
    #[must_use]
    pub fn uvs<U: Into<[f32; 2]>>(mut self, uvs: impl IntoIterator<Item = U>) -> Self {
        self.uvs = collect(uvs);
        self
    }

    /// Sets the vertex colours.
    #[must_use]
    pub fn colors(mut self, colors: impl IntoIterator<Item = crate::Color>) -> Self {
        self.colors = colors.into_iter().map(|color| color.to_linear()).collect();
        self
    }

    /// Sets the indices.
    #[must_use]
    pub fn indices(mut self, indices: impl IntoIterator<Item = u32>) -> Self {
        self.indices = indices.into_iter().collect();
        self
    }

    /// Gives each vertex the area-weighted mean normal of the triangles that share it.
    #[must_use]
    pub fn smooth_normals(mut self) -> Self {
        if self.topology != Topology::Triangles {
            return self;
        }
        let mut sums = vec![Vec3::zeros(); self.positions.len()];
        let count = if self.indices.is_empty() { sums.len() } else { self.indices.len() };
        for triangle in 0..count / 3 {
            let corners = [0, 1, 2].map(|corner| {
                let at = triangle * 3 + corner;
                self.indices.get(at).map_or(at, |&index| index as usize)
            });
            if corners.iter().all(|&corner| corner < sums.len()) {
                let [a, b, c] = corners.map(|corner| Vec3::from(self.positions[corner]));
                let normal = (b - a).cross(&(c - a));
                corners.iter().for_each(|&corner| sums[corner] += normal);
            }
        }
        self.normals = collect(sums.iter().map(|sum| sum.try_normalize(0.0).unwrap_or(Vec3::y())));
        self
    }

    /// How many triangles are drawn; lines and points count as none.
    pub fn triangle_count(&self) -> usize {
        match self.topology {
            Topology::Triangles if self.indices.is_empty() => self.positions.len() / 3,
            Topology::Triangles => self.indices.len() / 3,
            Topology::Lines | Topology::Points => 0,
        }
    }

    /// Says what is wrong with the data, and how to mend it.
    pub(super) fn check(&self) -> Result<(), String> {
        let count = self.positions.len();
        if u32::try_from(count.max(self.indices.len())).is_err() {
            return Err("it has 2^32 vertices or indices, or more; split it".into());
        }
        check_list("positions", &self.positions, count)?;
        check_list("normals", &self.normals, count)?;
        check_list("tangents", &self.tangents, count)?;
        check_list("uvs", &self.uvs, count)?;
        check_list("uvs1", &self.uvs1, count)?;
        check_list("colors", &self.colors, count)?;
        check_list("weights", &self.weights, count)?;
        if self.joints.len() != self.weights.len() {
            let (joints, weights) = (self.joints.len(), self.weights.len());
            return Err(format!(
                "it has {joints} joints and {weights} weights; give one of each for every vertex"
            ));
        }
        for target in &self.morph_targets {
            check_list("morph target positions", &target.positions, count)?;
            check_list("morph target normals", &target.normals, count)?;
            check_list("morph target tangents", &target.tangents, count)?;
        }
        if let Some(index) = self.indices.iter().find(|&&index| index as usize >= count) {
            return Err(format!(
                "index {index} is past its {count} vertices; indices count from 0"
            ));
        }
        let (used, what) = match self.indices.len() {
            0 => (count, "vertices"),
            indices => (indices, "indices"),
        };
        let corners = self.topology.corners();
        if used % corners != 0 {
            let topology = self.topology;
            return Err(format!("it has {used} {what}; {topology:?} need a multiple of {corners}"));
        }
        Ok(())
    }
}

fn collect<T, I: Into<T>>(items: impl IntoIterator<Item = I>) -> Vec<T> {
    items.into_iter().map(Into::into).collect()
}

fn check_list<const N: usize>(name: &str, list: &[[f32; N]], count: usize) -> Result<(), String> {
    if !list.is_empty() && list.len() != count {
        let length = list.len();
        return Err(format!(
            "it has {length} {name} for {count} vertices; give one for each, or none"
        ));
    }
    match list.iter().position(|entry| entry.iter().any(|value| !value.is_finite())) {
        Some(at) => Err(format!("entry {at} of its {name} is {:?}; use finite numbers", list[at])),
        None => Ok(()),
    }
}
