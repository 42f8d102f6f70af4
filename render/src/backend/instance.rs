//! One placed mesh, laid out for upload.

use bytemuck::{Pod, Zeroable};
use playhouse_math::{Mat3, Mat4};

/// One placed mesh, which can be copied to a GPU as it is.
///
/// A later version may add fields at the end, so take the stride from `size_of`. It is always a
/// multiple of 16 bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[non_exhaustive]
#[repr(C)]
pub struct InstanceData {
    /// The top three rows of the matrix from the mesh's space to the world. A billboard's has
    /// position and scale alone.
    pub rows: [[f32; 4]; 3],
    /// The linear base colour, and the opacity.
    pub color: [f32; 4],
    /// The slot of its mesh.
    pub mesh: u32,
    /// The slot of its material.
    pub material: u32,
    /// The constants of this type, or-ed together.
    pub flags: u32,
    /// With [`POSED`](Self::POSED), where its pose starts in [`Frame::poses`](super::Frame::poses):
    /// a weight for each morph target of the mesh, four to an entry, and then the top three rows
    /// of a matrix for each of its [joints](crate::SharedMesh::joint_count). A vertex is morphed,
    /// then moved by the weighted sum of its joints' matrices, then by `rows`.
    pub pose: u32,
}

impl InstanceData {
    /// It is in the picture. Without this flag the slot is free or hidden, and the other fields
    /// mean nothing.
    pub const DRAWN: u32 = 1;
    /// It casts shadows.
    pub const CAST_SHADOW: u32 = 2;
    /// Shadows fall on it.
    pub const RECEIVE_SHADOW: u32 = 4;
    /// It takes the camera's rotation.
    pub const BILLBOARD: u32 = 8;
    /// Its matrix has a negative determinant, so its triangles wind the other way.
    pub const MIRRORED: u32 = 16;
    /// It is morphed or skinned.
    pub const POSED: u32 = 32;
    /// It is part of an effect, and takes no decals.
    pub(crate) const EFFECT: u32 = 1 << 14;
    /// Its material has a shader, which may move its vertices.
    pub(crate) const SHADED: u32 = 1 << 15;

    /// Whether every one of these flags is set.
    #[inline]
    pub fn has(&self, flags: u32) -> bool {
        self.flags & flags == flags
    }

    /// The matrix from the mesh's space to the world. A billboard's upper 3x3 is multiplied on
    /// the left by `billboard`.
    #[inline]
    pub fn world_matrix(&self, billboard: &Mat3) -> Mat4 {
        let [x, y, z] = self.rows;
        let mut matrix = Mat4::from([x, y, z, [0.0, 0.0, 0.0, 1.0]]).transpose();
        if self.has(Self::BILLBOARD) {
            let turned = billboard * matrix.fixed_view::<3, 3>(0, 0);
            matrix.fixed_view_mut::<3, 3>(0, 0).copy_from(&turned);
        }
        matrix
    }
}
