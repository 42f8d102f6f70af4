//! Turns a mesh into one that rend3 draws as it should look.
//!
//! rend3's routine draws front faces with the normals that it is given, so sides, mirroring, flat
//! shading and morphing are all baked into the vertices. So is skinning: rend3 0.3 panics when a
//! skeleton is dropped, and culls a skinned mesh by its rest pose.

use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};
use playhouse_render::{SharedMesh, Side, Topology, UvSet};
use rend3::types::{Handedness, Mesh, MeshBuilder};

/// One way of baking a mesh.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct MeshKey {
    pub slot: u32,
    pub side: Side,
    pub mirrored: bool,
    pub flat: bool,
    pub uv_set: UvSet,
    /// Whether the alpha of vertex colours is ignored.
    pub opaque: bool,
    /// The bits of a colour that multiplies the vertex colours.
    pub tint: Option<[u32; 4]>,
    pub pose: Pose,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Pose {
    /// The bits of each morph target's weight.
    pub weights: Vec<u32>,
    /// The bits of the top three rows of each joint's matrix.
    pub joints: Vec<[[u32; 4]; 3]>,
}

/// A vertex of the baked mesh.
#[derive(Clone, Copy)]
struct Corner {
    source: usize,
    normal: Vec3,
}

/// `None` for a mesh that rend3 cannot draw.
pub(crate) fn bake(mesh: &SharedMesh, key: &MeshKey) -> Option<Mesh> {
    if mesh.topology != Topology::Triangles || mesh.indices.is_empty() {
        return None;
    }
    let (mut positions, mut normals) = morphed(mesh, &key.pose.weights);
    let mut tangents: Vec<_> = mesh.tangents.iter().map(|&t| Vec4::from(t).truncate()).collect();
    if !key.pose.joints.is_empty() {
        skin(mesh, &key.pose.joints, [&mut positions, &mut normals, &mut tangents]);
    }
    let (corners, indices) = if key.flat || normals.is_empty() {
        faceted(&positions, &mesh.indices)
    } else {
        let corner = |(source, &normal)| Corner { source, normal };
        (normals.iter().enumerate().map(corner).collect(), mesh.indices.clone())
    };
    let (corners, indices) = sided(&corners, &indices, key);
    let placed = pick(&corners, &positions, |position| position);

    // Normals are always supplied: those that rend3 generates point inwards for our winding.
    let mut builder = MeshBuilder::new(placed, Handedness::Right)
        .with_vertex_normals(corners.iter().map(|corner| corner.normal).collect())
        .with_indices(indices);
    let uvs = if key.uv_set == UvSet::First { &mesh.uvs } else { &mesh.uvs1 };
    if !uvs.is_empty() {
        builder = builder.with_vertex_uv0(pick(&corners, uvs, Vec2::from));
    }
    if !tangents.is_empty() {
        builder = builder.with_vertex_tangents(pick(&corners, &tangents, |tangent| tangent));
    }
    if !mesh.colors.is_empty() {
        let tint = key.tint.map_or(Vec4::ONE, |bits| bits.map(f32::from_bits).into());
        builder = builder.with_vertex_colors(pick(&corners, &mesh.colors, |[r, g, b, a]| {
            let color = Vec4::new(r, g, b, if key.opaque { 1.0 } else { a }) * tint;
            color.to_array().map(|channel| (channel * 255.0).round() as u8)
        }));
    }
    builder.build().inspect_err(|cause| log::warn!("rend3 cannot draw a mesh: {cause}")).ok()
}

fn pick<T: Copy, U>(corners: &[Corner], list: &[T], convert: impl Fn(T) -> U) -> Vec<U> {
    corners.iter().map(|corner| convert(list[corner.source])).collect()
}

/// The positions and the normals.
fn morphed(mesh: &SharedMesh, weights: &[u32]) -> (Vec<Vec3>, Vec<Vec3>) {
    let convert = |list: &[[f32; 3]]| list.iter().copied().map(Vec3::from).collect::<Vec<_>>();
    let (mut positions, mut normals) = (convert(&mesh.positions), convert(&mesh.normals));
    for (target, &weight) in mesh.morph_targets.iter().zip(weights) {
        let pairs = positions.iter_mut().zip(&target.positions);
        for (value, &offset) in pairs.chain(normals.iter_mut().zip(&target.normals)) {
            *value += Vec3::from(offset) * f32::from_bits(weight);
        }
    }
    normals.iter_mut().for_each(|normal| *normal = normal.try_normalize().unwrap_or(Vec3::Y));
    (positions, normals)
}

/// Moves each vertex by the weighted sum of its joints' matrices.
fn skin(
    mesh: &SharedMesh,
    joints: &[[[u32; 4]; 3]],
    [positions, normals, tangents]: [&mut [Vec3]; 3],
) {
    let matrix = |rows: &[[u32; 4]; 3]| {
        let [x, y, z] = rows.map(|row| Vec4::from(row.map(f32::from_bits)));
        Mat4::from_cols(x, y, z, Vec4::W).transpose()
    };
    let joints: Vec<_> = joints.iter().map(matrix).collect();
    for (index, (used, weights)) in mesh.joints.iter().zip(&mesh.weights).enumerate() {
        let terms = used.iter().zip(weights).map(|(&joint, &w)| joints[usize::from(joint)] * w);
        let matrix = terms.fold(Mat4::ZERO, |sum, term| sum + term);
        positions[index] = (matrix * positions[index].extend(1.0)).truncate();
        for direction in [normals.get_mut(index), tangents.get_mut(index)].into_iter().flatten() {
            *direction = (Mat3::from_mat4(matrix) * *direction).try_normalize().unwrap_or(Vec3::Y);
        }
    }
}

/// Three vertices of its own for each triangle, with the triangle's normal.
fn faceted(positions: &[Vec3], indices: &[u32]) -> (Vec<Corner>, Vec<u32>) {
    let corners = indices.as_chunks::<3>().0.iter().flat_map(|triangle| {
        let sources = triangle.map(|index| index as usize);
        let [a, b, c] = sources.map(|source| positions[source]);
        let normal = (b - a).cross(c - a).try_normalize().unwrap_or(Vec3::Y);
        sources.map(|source| Corner { source, normal })
    });
    (corners.collect(), (0..indices.len() as u32).collect())
}

/// A copy for each side that is drawn: the inside first, so that the outside blends over it.
fn sided(corners: &[Corner], indices: &[u32], key: &MeshKey) -> (Vec<Corner>, Vec<u32>) {
    let signs: &[f32] = match key.side {
        Side::Front => &[1.0],
        Side::Back => &[-1.0],
        Side::Double => &[-1.0, 1.0],
    };
    let (mut all_corners, mut all_indices) = (Vec::new(), Vec::new());
    for &sign in signs {
        let (first, reversed) = (all_corners.len() as u32, (sign < 0.0) != key.mirrored);
        all_corners.extend(corners.iter().map(|&c| Corner { normal: c.normal * sign, ..c }));
        for &[a, b, c] in indices.as_chunks().0 {
            all_indices.extend(if reversed { [a, c, b] } else { [a, b, c] }.map(|i| first + i));
        }
    }
    (all_corners, all_indices)
}
