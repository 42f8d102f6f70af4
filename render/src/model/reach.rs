//! Bounds of a deformed mesh, found without visiting its vertices.

use std::collections::BTreeMap;

use playhouse_math::{Aabb, Mat4, Vec3};

use crate::MeshData;

/// How far a mesh's joints and morph targets can carry its vertices.
#[derive(Debug)]
pub(super) struct Reach {
    rest: Aabb,
    /// The bounds of each morph target's displacements.
    targets: Vec<Aabb>,
    /// The bounds of the vertices that each joint pulls on.
    joints: Vec<(usize, Aabb)>,
}

impl Reach {
    pub fn new(mesh: &MeshData) -> Self {
        let around = |points: &[[f32; 3]]| Aabb::from_points(points.iter().map(|&p| p.into()));
        let mut by_joint = BTreeMap::new();
        for ((&position, joints), weights) in
            mesh.positions.iter().zip(&mesh.joints).zip(&mesh.weights)
        {
            for (&joint, _) in joints.iter().zip(weights).filter(|(_, weight)| **weight != 0.0) {
                let bounds = by_joint.entry(usize::from(joint)).or_insert(Aabb::EMPTY);
                *bounds = bounds.including(position.into());
            }
        }
        Self {
            rest: around(&mesh.positions),
            targets: mesh.morph_targets.iter().map(|target| around(&target.positions)).collect(),
            joints: by_joint.into_iter().collect(),
        }
    }

    /// A box around the mesh once it is morphed, skinned (if there are `joints`) and placed.
    pub fn bounds(&self, matrix: &Mat4, joints: &[Mat4], weights: &[f32]) -> Aabb {
        let (mut least, mut most) = (Vec3::zeros(), Vec3::zeros());
        for (target, &weight) in self.targets.iter().zip(weights) {
            if weight != 0.0 && !target.is_empty() {
                let moved = Aabb::new(target.min * weight, target.max * weight);
                (least, most) = (least + moved.min, most + moved.max);
            }
        }
        let morphed = |bounds: &Aabb| Aabb { min: bounds.min + least, max: bounds.max + most };
        if self.rest.is_empty() {
            Aabb::EMPTY
        } else if joints.is_empty() {
            morphed(&self.rest).transformed(matrix)
        } else {
            // A skinned vertex is a weighted mean of points that each lie in one of these boxes.
            let boxes = self.joints.iter();
            let boxes = boxes.map(|(joint, bounds)| morphed(bounds).transformed(&joints[*joint]));
            boxes.fold(Aabb::EMPTY, |all, one| all.union(&one)).transformed(matrix)
        }
    }
}
