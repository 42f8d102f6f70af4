//! Morphs, skins and places vertices.

use playhouse_math::{Mat3, Mat4, Vec3};
use wide::f32x4;

use crate::SharedMesh;
use crate::backend::{Frame, InstanceData};

/// A matrix as four columns.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Columns(pub [f32x4; 4]);

impl Columns {
    #[inline]
    pub fn new(matrix: &Mat4) -> Self {
        Self(matrix.data.0.map(f32x4::from))
    }

    /// The matrix from an instance's mesh to the world.
    #[inline]
    pub fn of_instance(instance: &InstanceData, billboard: &Mat3) -> Self {
        if instance.has(InstanceData::BILLBOARD) {
            return Self::new(&instance.world_matrix(billboard));
        }
        Self::from_rows(instance.rows.map(f32x4::from))
    }

    #[inline]
    fn from_rows([x, y, z]: [f32x4; 3]) -> Self {
        Self(f32x4::transpose([x, y, z, f32x4::from([0.0, 0.0, 0.0, 1.0])]))
    }

    #[inline]
    pub fn vector(&self, [x, y, z]: [f32; 3]) -> f32x4 {
        self.0[0] * x + self.0[1] * y + self.0[2] * z
    }

    #[inline]
    pub fn point(&self, point: [f32; 3]) -> f32x4 {
        self.vector(point) + self.0[3]
    }

    /// This matrix times an affine one.
    #[inline]
    pub fn times(&self, affine: &Self) -> Self {
        let [x, y, z, w] = affine.0;
        Self([self.vector(xyz(x)), self.vector(xyz(y)), self.vector(xyz(z)), self.point(xyz(w))])
    }
}

#[inline]
pub(super) fn xyz(vector: f32x4) -> [f32; 3] {
    let [x, y, z, _] = vector.to_array();
    [x, y, z]
}

/// A mesh in one instance's pose.
#[derive(Clone, Copy, Debug)]
pub(super) struct PosedMesh<'a> {
    mesh: &'a SharedMesh,
    /// Both are empty for a mesh at rest.
    weights: &'a [f32],
    joints: &'a [[[f32; 4]; 3]],
}

impl<'a> PosedMesh<'a> {
    #[inline]
    pub fn new(frame: &Frame<'a>, mesh: &'a SharedMesh, instance: &InstanceData) -> Self {
        let parts = || {
            let pose = frame.poses.get(instance.pose as usize..)?;
            let (weights, joints) = pose.split_at_checked(mesh.morph_targets.len().div_ceil(4))?;
            Some((weights.as_flattened(), joints.get(..mesh.joint_count() * 3)?.as_chunks().0))
        };
        let (weights, joints) =
            instance.has(InstanceData::POSED).then(parts).flatten().unwrap_or_default();
        Self { mesh, weights, joints }
    }

    #[inline]
    pub fn is_at_rest(&self) -> bool {
        self.weights.is_empty() && self.joints.is_empty()
    }

    #[inline]
    pub fn position(&self, vertex: usize) -> [f32; 3] {
        let rest = self.mesh.positions[vertex];
        if self.is_at_rest() {
            return rest;
        }
        let morphed = self.morph(rest, |target| target.positions.get(vertex));
        self.skin(vertex).map_or(morphed, |skin| xyz(skin.point(morphed)))
    }

    /// Those of a primitive's corners.
    #[inline(always)]
    pub fn positions(&self, [a, b, c]: [usize; 3]) -> [[f32; 3]; 3] {
        let rest = &self.mesh.positions;
        match self.is_at_rest() {
            true => [rest[a], rest[b], rest[c]],
            false => [a, b, c].map(|vertex| self.position(vertex)),
        }
    }

    /// Those of a primitive's corners. The mesh must have normals.
    #[inline(always)]
    pub fn normals(&self, [a, b, c]: [usize; 3]) -> [[f32; 3]; 3] {
        let rest = &self.mesh.normals;
        match self.is_at_rest() {
            true => [rest[a], rest[b], rest[c]],
            false => [a, b, c].map(|vertex| self.normal(vertex)),
        }
    }

    /// The mesh must have normals.
    #[inline]
    pub fn normal(&self, vertex: usize) -> [f32; 3] {
        let rest = self.mesh.normals[vertex];
        if self.is_at_rest() {
            return rest;
        }
        let morphed = self.morph(rest, |target| target.normals.get(vertex));
        self.skin(vertex).map_or(morphed, |skin| xyz(skin.vector(morphed)))
    }

    /// The mesh must have tangents.
    pub fn tangent(&self, vertex: usize) -> ([f32; 3], f32) {
        let [x, y, z, sign] = self.mesh.tangents[vertex];
        let morphed = self.morph([x, y, z], |target| target.tangents.get(vertex));
        (self.skin(vertex).map_or(morphed, |skin| xyz(skin.vector(morphed))), sign)
    }

    #[inline]
    fn morph(
        &self,
        rest: [f32; 3],
        offset: impl Fn(&'a crate::MorphTarget) -> Option<&'a [f32; 3]>,
    ) -> [f32; 3] {
        let mut sum = Vec3::from(rest);
        for (target, &weight) in self.mesh.morph_targets.iter().zip(self.weights) {
            if weight != 0.0
                && let Some(&offset) = offset(target)
            {
                sum += Vec3::from(offset) * weight;
            }
        }
        sum.into()
    }

    #[inline]
    fn skin(&self, vertex: usize) -> Option<Columns> {
        if self.joints.is_empty() {
            return None;
        }
        let mut rows = [f32x4::ZERO; 3];
        for (&joint, &weight) in self.mesh.joints[vertex].iter().zip(&self.mesh.weights[vertex]) {
            for (sum, &row) in rows.iter_mut().zip(&self.joints[joint as usize]) {
                *sum += f32x4::from(row) * weight;
            }
        }
        Some(Columns::from_rows(rows))
    }
}
