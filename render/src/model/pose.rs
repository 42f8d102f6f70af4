//! An instance's matrices, morph weights and bounds, ready to draw.

use std::sync::Arc;

use playhouse_math::{Aabb, Mat4, Vec4};

use super::data::{ModelData, Part};
use super::instance::ModelInstance;
use super::mixer::Mixer;
use crate::Mesh;

/// The result of [`ModelInstance::pose_into`]. Posing into the same one again allocates nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pose {
    data: Option<Arc<ModelData>>,
    /// Of each node, in model space.
    matrices: Vec<Mat4>,
    /// Of each node: whether it or one above it is hidden.
    hidden: Vec<bool>,
    joints: Vec<Mat4>,
    /// Of each skin: whether it turns its meshes inside out.
    mirrored: Vec<bool>,
    weights: Vec<f32>,
    scratch: Vec<f32>,
    /// Of each part; empty for one that is not drawn.
    part_bounds: Vec<Aabb>,
}

/// One mesh of a posed model. A vertex is morphed, then skinned, then placed by `matrix`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PosedPart<'a> {
    pub mesh: &'a Mesh,
    /// To model space. Its determinant is negative when the part is mirrored, skinned or not.
    pub matrix: Mat4,
    /// Empty unless the part is skinned.
    pub joints: &'a [Mat4],
    /// One for each morph target.
    pub weights: &'a [f32],
    /// In model space, and at least as large as the part.
    pub bounds: Aabb,
    pub visible: bool,
}

impl ModelInstance {
    /// Poses the model as this instance now has it.
    pub(crate) fn pose_into(&self, pose: &mut Pose) {
        let data = self.model.data();
        pose.place_nodes(&data, &Mixer::new(self, &data));
        pose.place_joints(&data);
        pose.find_bounds(&data);
        pose.data = Some(data);
    }
}

impl Pose {
    /// Every part of the model, hidden ones included, always in the same order.
    pub fn parts(&self) -> impl Iterator<Item = PosedPart<'_>> {
        self.data.iter().flat_map(move |data| {
            data.parts.iter().zip(&self.part_bounds).map(move |(part, &bounds)| {
                let (matrix, joints, weights) = self.deformation(data, part);
                let (mesh, visible) = (data.mesh(part), !bounds.is_empty());
                PosedPart { mesh, matrix, joints, weights, bounds, visible }
            })
        })
    }

    pub(super) fn data(&self) -> Option<&ModelData> {
        self.data.as_deref()
    }

    fn deformation(&self, data: &ModelData, part: &Part) -> (Mat4, &[Mat4], &[f32]) {
        let targets = data.surface(part).vertices.morph_targets.len();
        let weights = &self.weights[data.weight_ranges[part.node].start..][..targets];
        // Joints alone place a skinned mesh: the transform of its own node is ignored.
        let Some(skin) = part.skin else { return (self.matrices[part.node], &[], weights) };
        let flip = if self.mirrored[skin] { -1.0 } else { 1.0 };
        let matrix = Mat4::from_diagonal(&Vec4::new(flip, 1.0, 1.0, 1.0));
        (matrix, &self.joints[data.joint_ranges[skin].clone()], weights)
    }

    fn place_nodes(&mut self, data: &ModelData, mixer: &Mixer) {
        self.matrices.clear();
        self.hidden.clear();
        self.weights.resize(data.weight_ranges.last().map_or(0, |range| range.end), 0.0);
        for (index, node) in data.definition.nodes.iter().enumerate() {
            let local = mixer.local(index).matrix();
            let matrix = node.parent.map_or(local, |parent| self.matrices[parent] * local);
            self.matrices.push(matrix);
            let under_hidden = node.parent.is_some_and(|parent| self.hidden[parent]);
            self.hidden.push(under_hidden || mixer.is_hidden(index));
            if !node.weights.is_empty() {
                let weights = &mut self.weights[data.weight_ranges[index].clone()];
                mixer.weights(index, weights, &mut self.scratch);
            }
        }
    }

    fn place_joints(&mut self, data: &ModelData) {
        self.joints.clear();
        self.mirrored.clear();
        for skin in &data.definition.skins {
            let first = self.joints.len();
            let pairs = skin.joints.iter().zip(&skin.inverse_binds);
            self.joints.extend(pairs.map(|(&joint, bind)| self.matrices[joint] * bind));
            // Back ends take the winding from a part's matrix, so a mirroring moves to there.
            let mirrored = is_mirroring(&self.joints[first]);
            if mirrored {
                self.joints[first..].iter_mut().for_each(|joint| joint.row_mut(0).neg_mut());
            }
            self.mirrored.push(mirrored);
        }
    }

    fn find_bounds(&mut self, data: &ModelData) {
        self.part_bounds.clear();
        for part in &data.parts {
            let (matrix, joints, weights) = self.deformation(data, part);
            let bounds = data.surface(part).reach.bounds(&matrix, joints, weights);
            let finite = bounds.min.iter().chain(&bounds.max).all(|value| value.is_finite());
            let drawn = finite && !self.hidden[part.node] && data.mesh(part).visible;
            self.part_bounds.push(if drawn { bounds } else { Aabb::EMPTY });
        }
    }
}

pub(super) fn is_mirroring(matrix: &Mat4) -> bool {
    matrix.fixed_view::<3, 3>(0, 0).determinant() < 0.0
}
