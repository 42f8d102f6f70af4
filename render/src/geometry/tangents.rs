//! MikkTSpace tangents, which are what normal maps are baked against.

use super::{MeshData, Topology};
use crate::UvSet;

/// The most triangles that may meet at one vertex. MikkTSpace compares each with every other.
const MAX_FAN: usize = 512;

impl MeshData {
    /// The mesh with tangents that follow one set of its texture coordinates, or `None` if it has
    /// no triangles, normals or such coordinates, or too many triangles at one vertex. Its indices
    /// must be filled in and in range.
    ///
    /// A vertex is doubled where its triangles disagree, as along the seam of a mirrored texture.
    pub(crate) fn with_tangents(&self, set: UvSet) -> Option<Self> {
        let uvs = if set == UvSet::First { &self.uvs } else { &self.uvs1 };
        if self.topology != Topology::Triangles || self.normals.is_empty() || uvs.is_empty() {
            return None;
        }
        if self.widest_fan(uvs) > MAX_FAN {
            return None;
        }
        let tangents = vec![[1.0, 0.0, 0.0, 1.0]; self.indices.len()];
        let mut corners = Corners { mesh: self, uvs, tangents };
        bevy_mikktspace::generate_tangents::<_, Portable>(&mut corners).ok()?;

        let count = self.positions.len();
        let mut mesh = Self { tangents: vec![[1.0, 0.0, 0.0, 1.0]; count], ..self.clone() };
        let (mut sources, mut used) = (Vec::new(), vec![false; count]);
        let mut doubles = std::collections::BTreeMap::new();
        for (index, tangent) in mesh.indices.iter_mut().zip(corners.tangents) {
            let vertex = *index as usize;
            if !std::mem::replace(&mut used[vertex], true) {
                mesh.tangents[vertex] = tangent;
            } else if mesh.tangents[vertex] != tangent {
                *index = *doubles.entry((vertex, tangent.map(f32::to_bits))).or_insert_with(|| {
                    sources.push(vertex);
                    mesh.tangents.push(tangent);
                    mesh.tangents.len() as u32 - 1
                });
            }
        }
        mesh.double_vertices(&sources);
        Some(mesh)
    }

    /// The most corners that have one position, normal and texture coordinate.
    fn widest_fan(&self, uvs: &[[f32; 2]]) -> usize {
        let mut corners = rustc_hash::FxHashMap::<_, usize>::default();
        let counts = self.indices.iter().map(|&index| {
            let at = index as usize;
            let ([x, y, z], [i, j, k], [u, v]) = (self.positions[at], self.normals[at], uvs[at]);
            // Adding zero makes the two zeros one.
            let count =
                corners.entry([x, y, z, i, j, k, u, v].map(|it| (it + 0.0).to_bits())).or_default();
            *count += 1;
            *count
        });
        counts.max().unwrap_or(0)
    }

    /// Appends a copy of each of some vertices to every list but the tangents.
    fn double_vertices(&mut self, sources: &[usize]) {
        fn double<T: Copy>(list: &mut Vec<T>, sources: &[usize]) {
            if !list.is_empty() {
                sources.iter().for_each(|&source| list.push(list[source]));
            }
        }
        double(&mut self.positions, sources);
        double(&mut self.normals, sources);
        double(&mut self.uvs, sources);
        double(&mut self.uvs1, sources);
        double(&mut self.colors, sources);
        double(&mut self.joints, sources);
        double(&mut self.weights, sources);
        for target in &mut self.morph_targets {
            double(&mut target.positions, sources);
            double(&mut target.normals, sources);
            double(&mut target.tangents, sources);
        }
    }
}

/// Arithmetic that gives the same bits on every platform.
struct Portable;

impl bevy_mikktspace::Ops for Portable {
    fn sqrt(x: f32) -> f32 {
        x.sqrt()
    }

    fn acos(x: f32) -> f32 {
        libm::acos(x.into()) as f32
    }
}

struct Corners<'a> {
    mesh: &'a MeshData,
    uvs: &'a [[f32; 2]],
    /// One for each index.
    tangents: Vec<[f32; 4]>,
}

impl Corners<'_> {
    fn vertex(&self, face: usize, corner: usize) -> usize {
        self.mesh.indices[3 * face + corner] as usize
    }
}

impl bevy_mikktspace::Geometry<Portable> for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.mesh.indices.len() / 3
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.mesh.positions[self.vertex(face, corner)]
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.mesh.normals[self.vertex(face, corner)]
    }

    /// MikkTSpace counts V from the bottom of the image.
    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        let [u, v] = self.uvs[self.vertex(face, corner)];
        [u, 1.0 - v]
    }

    fn set_tangent(
        &mut self,
        found: Option<bevy_mikktspace::TangentSpace>,
        face: usize,
        corner: usize,
    ) {
        let tangent = found.map(|space| space.tangent_encoded());
        if let Some(tangent) = tangent.filter(|it| it.iter().all(|value| value.is_finite())) {
            self.tangents[3 * face + corner] = tangent;
        }
    }
}
