//! The vertices of a mesh primitive.

use super::accessor::{Accessor, Buffers, Shape};
use super::json::{self, Whole};
use crate::model::skinning::strongest_four;
use crate::{MeshData, MorphTarget, Topology};

/// The vertices of a primitive, or `None` if it draws nothing.
pub(super) fn vertices(
    primitive: &json::Primitive,
    buffers: &Buffers,
) -> Result<Option<MeshData>, String> {
    let attributes = &primitive.attributes;
    let Some(positions) = attributes.position else { return Ok(None) };
    let positions = buffers.accessor(positions, &[Shape::VEC3])?;
    let count = positions.count;
    let indices = match primitive.indices {
        Some(indices) => read_indices(indices, count, buffers)?,
        None => buffers.spend(count, 16).map(|()| (0..count as u32).collect())?,
    };
    let (topology, mut indices) = as_list(primitive.mode.map_or(4, |mode| mode.0), indices)?;
    if indices.is_empty() {
        return Ok(None);
    }
    buffers.spend(indices.len(), 4)?;
    let reader = Reader { buffers, count, used: keep_used(&mut indices, count) };

    let positions = positions.floats(reader.elements(), buffers)?;
    let mut mesh = MeshData { topology, positions, indices, ..MeshData::default() };
    mesh.normals = reader.shading(attributes.normal, &[Shape::VEC3], "NORMAL")?;
    if !mesh.normals.is_empty() {
        mesh.tangents = reader.shading(attributes.tangent, &[Shape::VEC4], "TANGENT")?;
    }
    mesh.uvs = reader.shading(attributes.texcoord_0, &[Shape::VEC2], "TEXCOORD_0")?;
    mesh.uvs1 = reader.shading(attributes.texcoord_1, &[Shape::VEC2], "TEXCOORD_1")?;
    mesh.colors = reader.shading(attributes.color_0, &[Shape::VEC4, Shape::VEC3], "COLOR_0")?;
    (mesh.joints, mesh.weights) = reader.influences(attributes)?;
    for target in &primitive.targets {
        let mut morph = MorphTarget::default();
        if let Some(moves) = reader.open(target.position, &[Shape::VEC3], "a morph target")? {
            morph.positions = moves.floats(reader.elements(), buffers)?;
        }
        if !mesh.normals.is_empty() {
            morph.normals = reader.shading(target.normal, &[Shape::VEC3], "a morph target")?;
        }
        mesh.morph_targets.push(morph);
    }
    Ok(Some(mesh))
}

fn read_indices(index: Whole, vertices: usize, buffers: &Buffers) -> Result<Vec<u32>, String> {
    let accessor = buffers.accessor(index, &[Shape::SCALAR])?;
    let indices = accessor.integers::<1>(0..accessor.count, buffers)?.into_flattened();
    match indices.iter().find(|&&index| index as usize >= vertices) {
        Some(index) => Err(format!("index {index} is out of range (it has {vertices} vertices)")),
        None => Ok(indices),
    }
}

/// Unrolls strips, loops and fans, and drops an unfinished line or triangle.
fn as_list(mode: usize, mut indices: Vec<u32>) -> Result<(Topology, Vec<u32>), String> {
    let count = indices.len();
    Ok(match mode {
        0 => (Topology::Points, indices),
        1 => {
            indices.truncate(count - count % 2);
            (Topology::Lines, indices)
        }
        2 | 3 => {
            if mode == 2 && count > 1 {
                indices.push(indices[0]);
            }
            (Topology::Lines, indices.windows(2).flatten().copied().collect())
        }
        4 => {
            indices.truncate(count - count % 3);
            (Topology::Triangles, indices)
        }
        5 => {
            let triangle = |(i, v): (usize, &[u32])| [v[0], v[1 + i % 2], v[2 - i % 2]];
            (Topology::Triangles, indices.windows(3).enumerate().flat_map(triangle).collect())
        }
        6 => {
            let triangle = |v: &[u32]| [indices[0], v[1], v[2]];
            (Topology::Triangles, indices.windows(3).flat_map(triangle).collect())
        }
        other => return Err(format!("{other} is not a primitive mode")),
    })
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

struct Reader<'a> {
    buffers: &'a Buffers<'a>,
    count: usize,
    used: Vec<u32>,
}

impl Reader<'_> {
    fn elements(&self) -> impl ExactSizeIterator<Item = usize> {
        self.used.iter().map(|&vertex| vertex as usize)
    }

    fn open(
        &self,
        index: Option<Whole>,
        shapes: &[Shape],
        name: &str,
    ) -> Result<Option<Accessor<'_>>, String> {
        let accessor = index.map(|index| self.buffers.accessor(index, shapes)).transpose()?;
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
        index: Option<Whole>,
        shapes: &[Shape],
        name: &str,
    ) -> Result<Vec<[f32; N]>, String> {
        let Some(accessor) = self.open(index, shapes, name)? else { return Ok(Vec::new()) };
        let mut values = accessor.unchecked_floats::<N>(self.elements(), self.buffers)?;
        values.as_flattened_mut().iter_mut().filter(|x| !x.is_finite()).for_each(|x| *x = 0.0);
        Ok(values)
    }

    fn influences(&self, attributes: &json::Attributes) -> Result<Influences, String> {
        let mut sets = Vec::new();
        for (joints, weights) in [
            (attributes.joints_0, attributes.weights_0),
            (attributes.joints_1, attributes.weights_1),
        ] {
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
        let vertex = |vertex: usize| {
            let mut pulls = [(0, 0.0); 8];
            let found = sets.iter().flat_map(|set| set.0[vertex].into_iter().zip(set.1[vertex]));
            for (pull, (joint, weight)) in pulls.iter_mut().zip(found) {
                if weight > 0.0 {
                    let too_high = |_| format!("joint {joint} is out of range");
                    *pull = (u16::try_from(joint).map_err(too_high)?, weight);
                }
            }
            Ok(strongest_four(&mut pulls))
        };
        (0..vertices).map(vertex).collect()
    }
}
