//! The vertices of a mesh primitive.

use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{self, Index};
use serde_json::Value;

use super::accessor::{Accessor, Shape};
use super::buffers::Buffers;
use super::document::known;
use super::draco::DracoMesh;
use super::extensions::{Warnings, printable};
use crate::model::skinning::strongest_four;
use crate::{MeshData, MorphTarget, Topology};

/// Whether an attribute of this name is read.
pub(super) fn reads(name: &str) -> bool {
    let paired = ["TEXCOORD", "JOINTS", "WEIGHTS"];
    matches!(name, "POSITION" | "NORMAL" | "TANGENT" | "COLOR_0")
        || matches!(name.split_once('_'), Some((kind, "0" | "1")) if paired.contains(&kind))
}

/// The vertices of a primitive, or `None` if it draws nothing.
pub(super) fn vertices(
    primitive: &Primitive,
    written: &Value,
    buffers: &Buffers,
    warnings: &mut Warnings,
) -> Result<Option<MeshData>, String> {
    let attribute = |semantic| primitive.attributes.get(&Checked::Valid(semantic)).copied();
    let Some(positions) = attribute(Semantic::Positions) else { return Ok(None) };
    let mut draco = DracoMesh::unpack(written, buffers)?;
    let unpacked = draco.as_mut().map(|draco| std::mem::take(&mut draco.indices));
    let mut reader = Reader { buffers, draco: draco.as_ref(), count: 0, used: Vec::new() };
    let positions = reader.accessor(positions, &[Shape::VEC3])?;
    let count = positions.count;
    let mode = known(&primitive.mode, &written["mode"], "a primitive mode");
    let (mode, indices) = match (unpacked, primitive.indices) {
        (Some(triangles), _) => (Mode::Triangles, triangles),
        (None, Some(indices)) => {
            let indices = buffers.accessor(indices.value(), &[Shape::SCALAR])?;
            (mode?, indices.integers::<1>(0..indices.count, buffers)?.into_flattened())
        }
        (None, None) => (mode?, buffers.spend(count, 16).map(|()| (0..count as u32).collect())?),
    };
    if let Some(index) = indices.iter().find(|&&index| index as usize >= count) {
        return Err(format!("index {index} is out of range (it has {count} vertices)"));
    }
    let (topology, mut indices) = as_list(mode, indices);
    if indices.is_empty() {
        return Ok(None);
    }
    buffers.spend(indices.len(), 4)?;
    (reader.count, reader.used) = (count, keep_used(&mut indices, count));

    let positions = positions.floats(reader.elements(), buffers)?;
    let mut mesh = MeshData { topology, positions, indices, ..MeshData::default() };
    mesh.normals = reader.shading(attribute(Semantic::Normals), &[Shape::VEC3], "NORMAL")?;
    if !mesh.normals.is_empty() {
        mesh.tangents = reader.shading(attribute(Semantic::Tangents), &[Shape::VEC4], "TANGENT")?;
    }
    mesh.uvs = reader.shading(attribute(Semantic::TexCoords(0)), &[Shape::VEC2], "TEXCOORD_0")?;
    mesh.uvs1 = reader.shading(attribute(Semantic::TexCoords(1)), &[Shape::VEC2], "TEXCOORD_1")?;
    let colors = attribute(Semantic::Colors(0));
    mesh.colors = reader.shading(colors, &[Shape::VEC4, Shape::VEC3], "COLOR_0")?;
    let sets = [0, 1].map(|set| [Semantic::Joints(set), Semantic::Weights(set)].map(attribute));
    (mesh.joints, mesh.weights) = reader.influences(sets, warnings)?;
    for target in primitive.targets.iter().flatten() {
        let (mut morph, name) = (MorphTarget::default(), "a morph target");
        if let Some(moves) = reader.open(target.positions, &[Shape::VEC3], name)? {
            morph.positions = moves.floats(reader.elements(), buffers)?;
        }
        if !mesh.normals.is_empty() {
            morph.normals = reader.shading(target.normals, &[Shape::VEC3], name)?;
        }
        if !mesh.tangents.is_empty() {
            let read = buffers.optional(|| reader.shading(target.tangents, &[Shape::VEC3], name));
            morph.tangents = warnings.forgive("the morphing of tangents", read).unwrap_or_default();
        }
        mesh.morph_targets.push(morph);
    }
    let names = written["attributes"].as_object().into_iter().flat_map(|all| all.keys());
    for name in names.filter(|name| !reads(name) && !name.starts_with('~')) {
        warnings.add(format!("the vertex attribute {} is left out", printable(name)));
    }
    Ok(Some(mesh))
}

/// Unrolls strips, loops and fans, and drops an unfinished line or triangle.
fn as_list(mode: Mode, mut indices: Vec<u32>) -> (Topology, Vec<u32>) {
    let count = indices.len();
    match mode {
        Mode::Points => (Topology::Points, indices),
        Mode::Lines => {
            indices.truncate(count - count % 2);
            (Topology::Lines, indices)
        }
        Mode::LineLoop | Mode::LineStrip => {
            if mode == Mode::LineLoop && count > 1 {
                indices.push(indices[0]);
            }
            (Topology::Lines, indices.windows(2).flatten().copied().collect())
        }
        Mode::Triangles => {
            indices.truncate(count - count % 3);
            (Topology::Triangles, indices)
        }
        Mode::TriangleStrip => {
            let triangle = |(i, v): (usize, &[u32])| [v[0], v[1 + i % 2], v[2 - i % 2]];
            (Topology::Triangles, indices.windows(3).enumerate().flat_map(triangle).collect())
        }
        Mode::TriangleFan => {
            let triangle = |v: &[u32]| [indices[0], v[1], v[2]];
            (Topology::Triangles, indices.windows(3).flat_map(triangle).collect())
        }
    }
}

/// The vertices to read. Primitives often share one large set of attributes, each using a little
/// of it, so those that cannot be using all of it are renumbered.
fn keep_used(indices: &mut [u32], count: usize) -> Vec<u32> {
    if indices.len() >= count {
        return (0..count as u32).collect();
    }
    let mut used = indices.to_vec();
    used.sort_unstable();
    used.dedup();
    for index in indices {
        *index = used.partition_point(|vertex| vertex < index) as u32;
    }
    used
}

/// The joints that pull on each vertex, and how hard.
type Influences = (Vec<[u16; 4]>, Vec<[f32; 4]>);

/// The accessor of an attribute, if the primitive has it.
type Source = Option<Index<json::Accessor>>;

struct Reader<'a> {
    buffers: &'a Buffers<'a>,
    draco: Option<&'a DracoMesh>,
    count: usize,
    used: Vec<u32>,
}

impl<'a> Reader<'a> {
    fn accessor(
        &self,
        index: Index<json::Accessor>,
        shapes: &[Shape],
    ) -> Result<Accessor<'a>, String> {
        let unpacked = self.draco.and_then(|it| it.accessor(index.value(), shapes, self.buffers));
        unpacked.unwrap_or_else(|| self.buffers.accessor(index.value(), shapes))
    }

    fn elements(&self) -> impl ExactSizeIterator<Item = usize> {
        self.used.iter().map(|&vertex| vertex as usize)
    }

    fn open(
        &self,
        index: Source,
        shapes: &[Shape],
        name: &str,
    ) -> Result<Option<Accessor<'_>>, String> {
        let accessor = index.map(|index| self.accessor(index, shapes)).transpose()?;
        match accessor {
            Some(Accessor { count, .. }) if count < self.count => {
                Err(format!("{name} has {count} elements for {} vertices", self.count))
            }
            accessor => Ok(accessor),
        }
    }

    /// An attribute that only affects shading. Exporters write NaN there for degenerate faces,
    /// which is no reason to refuse a model.
    fn shading<const N: usize>(
        &self,
        index: Source,
        shapes: &[Shape],
        name: &str,
    ) -> Result<Vec<[f32; N]>, String> {
        let Some(accessor) = self.open(index, shapes, name)? else { return Ok(Vec::new()) };
        let mut values = accessor.unchecked_floats::<N>(self.elements(), self.buffers)?;
        values.as_flattened_mut().iter_mut().filter(|x| !x.is_finite()).for_each(|x| *x = 0.0);
        Ok(values)
    }

    fn influences(
        &self,
        sources: [[Source; 2]; 2],
        warnings: &mut Warnings,
    ) -> Result<Influences, String> {
        let mut sets = Vec::new();
        for [joints, weights] in sources {
            let joints = self.open(joints, &[Shape::VEC4], "JOINTS")?;
            match (joints, self.open(weights, &[Shape::VEC4], "WEIGHTS")?) {
                (Some(joints), Some(weights)) => sets.push((
                    joints.integers::<4>(self.elements(), self.buffers)?,
                    weights.floats::<4>(self.elements(), self.buffers)?,
                )),
                (None, None) => {}
                _ => return Err("it has one of JOINTS and WEIGHTS without the other".into()),
            }
        }
        let vertices = if sets.is_empty() { 0 } else { self.used.len() };
        let mut crowded = false;
        let vertex = |vertex: usize| {
            let mut pulls = [(0, 0.0); 8];
            let found = sets.iter().flat_map(|set| set.0[vertex].into_iter().zip(set.1[vertex]));
            for (pull, (joint, weight)) in pulls.iter_mut().zip(found) {
                if weight > 0.0 {
                    let too_high = |_| format!("joint {joint} is out of range");
                    *pull = (u16::try_from(joint).map_err(too_high)?, weight);
                }
            }
            crowded |= pulls.iter().filter(|pull| pull.1 > 0.0).count() > 4;
            Ok(strongest_four(&mut pulls))
        };
        let influences = (0..vertices).map(vertex).collect();
        if crowded {
            warnings.add("the joints of a vertex beyond its strongest four are left out".into());
        }
        influences
    }
}
