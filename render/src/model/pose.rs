//! An instance's matrices, morph weights and bounds, ready to draw.

use std::ops::Range;
use std::sync::Arc;

use playhouse_math::{Aabb, Mat4, Vec4};

use super::data::ModelData;
use super::instance::ModelInstance;
use super::materials::Repainting;
use super::mixer::Mixer;
use super::parts::Part;
use crate::{Light, Mesh, SharedMesh};

/// The result of [`ModelInstance::pose_into`]. Posing into the same one again allocates nothing,
/// unless the instance overrides materials or has layers or targets.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pose {
    data: Option<Arc<ModelData>>,
    authored: bool,
    /// The nodes, parts and skins that are drawn. The lists below cover only these.
    nodes: Range<usize>,
    parts: Range<usize>,
    skins: Range<usize>,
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
    /// Of each part whose material the instance changes; empty if it changes none.
    repainted: Vec<Option<Mesh>>,
    lights: Vec<(Light, Mat4)>,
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
    pub(super) node: usize,
    pub(super) vertices: &'a SharedMesh,
}

impl ModelInstance {
    /// Poses the model as this instance now has it.
    pub(crate) fn pose_into(&self, pose: &mut Pose) {
        let data = self.model.data();
        let mixer = Mixer::new(self, &data);
        pose.choose(self, &data);
        pose.place_nodes(&data, &mixer);
        pose.place_joints(&data, &mixer);
        pose.find_bounds(&data);
        pose.repaint(self, &data);
        pose.place_lights(self, &data);
        pose.data = Some(data);
    }
}

impl Pose {
    /// Every part of the instance, hidden ones included, always in the same order.
    pub fn parts(&self) -> impl Iterator<Item = PosedPart<'_>> {
        self.data.iter().flat_map(move |data| {
            let parts = self.own_parts(data).iter().zip(&self.part_bounds).enumerate();
            parts.map(move |(index, (part, &bounds))| {
                let (matrix, joints, weights) = self.deformation(data, part);
                let repainted = self.repainted.get(index).and_then(Option::as_ref);
                PosedPart {
                    mesh: repainted.unwrap_or_else(|| self.mesh(data, part)),
                    matrix,
                    joints,
                    weights,
                    bounds,
                    visible: !bounds.is_empty(),
                    node: part.node,
                    vertices: &data.surface(part).vertices,
                }
            })
        })
    }

    /// The lights that shine, each with its matrix in model space.
    pub fn lights(&self) -> &[(Light, Mat4)] {
        &self.lights
    }

    pub(super) fn data(&self) -> Option<&ModelData> {
        self.data.as_deref()
    }

    fn own_parts<'a>(&self, data: &'a ModelData) -> &'a [Part] {
        &data.parts(self.authored).list[self.parts.clone()]
    }

    fn mesh<'a>(&self, data: &'a ModelData, part: &Part) -> &'a Mesh {
        data.mesh(part.group, part.member, self.authored)
    }

    /// A node's place in `matrices` and `hidden`, if it is drawn.
    fn slot(&self, node: usize) -> Option<usize> {
        self.nodes.contains(&node).then(|| node - self.nodes.start)
    }

    fn deformation(&self, data: &ModelData, part: &Part) -> (Mat4, &[Mat4], &[f32]) {
        let targets = data.surface(part).vertices.morph_targets.len();
        let first = among(&data.weight_ranges, &self.nodes, part.node).start;
        let weights = &self.weights[first..][..targets];
        // Joints alone place a skinned mesh: the transform of its own node is ignored.
        let Some(skin) = part.skin else {
            let matrix = self.matrices[part.node - self.nodes.start];
            return (part.offset.as_deref().map_or(matrix, |offset| matrix * offset), &[], weights);
        };
        let flip = if self.mirrored[skin - self.skins.start] { -1.0 } else { 1.0 };
        let matrix = Mat4::from_diagonal(&Vec4::new(flip, 1.0, 1.0, 1.0));
        (matrix, &self.joints[among(&data.joint_ranges, &self.skins, skin)], weights)
    }

    fn choose(&mut self, instance: &ModelInstance, data: &ModelData) {
        self.authored = instance.is_authored(data);
        self.nodes = instance.nodes_in(data);
        self.parts = data.parts(self.authored).of(&self.nodes);
        let skins = self.own_parts(data).iter().filter_map(|part| part.skin);
        self.skins = skins.clone().min().unwrap_or(0)..skins.max().map_or(0, |last| last + 1);
    }

    fn place_nodes(&mut self, data: &ModelData, mixer: &Mixer) {
        self.matrices.clear();
        self.hidden.clear();
        let last = self.nodes.clone().next_back();
        let weights = last.map_or(0, |last| among(&data.weight_ranges, &self.nodes, last).end);
        self.weights.resize(weights, 0.0);
        for index in self.nodes.clone() {
            let node = &data.definition.nodes[index];
            let parent = node.parent.and_then(|parent| self.slot(parent));
            self.matrices.push(match parent {
                Some(parent) => self.matrices[parent] * mixer.local(index).matrix(),
                None => mixer.matrix(index),
            });
            let under_hidden = parent.is_some_and(|parent| self.hidden[parent]);
            self.hidden.push(under_hidden || mixer.is_hidden(index));
            if !node.weights.is_empty() {
                let weights = &mut self.weights[among(&data.weight_ranges, &self.nodes, index)];
                mixer.weights(index, weights, &mut self.scratch);
            }
        }
    }

    fn place_joints(&mut self, data: &ModelData, mixer: &Mixer) {
        self.joints.clear();
        self.mirrored.clear();
        for skin in &data.definition.skins[self.skins.clone()] {
            let first = self.joints.len();
            for (&joint, bind) in skin.joints.iter().zip(&skin.inverse_binds) {
                let slot = self.slot(joint);
                self.joints
                    .push(slot.map_or_else(|| mixer.matrix(joint), |at| self.matrices[at]) * bind);
            }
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
        for part in self.own_parts(data) {
            let (matrix, joints, weights) = self.deformation(data, part);
            let bounds = data.surface(part).reach.bounds(&matrix, joints, weights);
            let finite = bounds.min.iter().chain(&bounds.max).all(|value| value.is_finite());
            let shown = data.mesh(part.group, part.member, false).visible;
            let drawn = finite && shown && !self.hidden[part.node - self.nodes.start];
            self.part_bounds.push(if drawn { bounds } else { Aabb::EMPTY });
        }
    }

    fn repaint(&mut self, instance: &ModelInstance, data: &ModelData) {
        self.repainted.clear();
        let Some(repainting) = Repainting::new(instance, data) else { return };
        for part in self.own_parts(data) {
            self.repainted.push(repainting.mesh(part, self.mesh(data, part)));
        }
    }

    fn place_lights(&mut self, instance: &ModelInstance, data: &ModelData) {
        self.lights.clear();
        for (slot, node) in self.nodes.clone().enumerate().take_while(|_| instance.lights) {
            let light = data.details.node(node).and_then(|details| details.light.as_ref());
            if let Some(light) = light.filter(|_| !self.hidden[slot]) {
                self.lights.push((light.clone(), self.matrices[slot]));
            }
        }
    }
}

/// One of some ranges that lie end to end, in a list that holds only those of `kept`.
fn among(ranges: &[Range<usize>], kept: &Range<usize>, index: usize) -> Range<usize> {
    let first = ranges[kept.start].start;
    ranges[index].start - first..ranges[index].end - first
}

pub(super) fn is_mirroring(matrix: &Mat4) -> bool {
    matrix.fixed_view::<3, 3>(0, 0).determinant() < 0.0
}
