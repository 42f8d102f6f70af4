//! The node hierarchy and its skins.

use gltf::json::{self, Index};
use playhouse_math::{Mat4, Transform};

use super::accessor::Shape;
use super::buffers::Buffers;
use super::document::{Document, item};
use crate::model::curve::unit_rotation;
use crate::model::definition::{Skin, depth_first};

/// The nodes that the default scene needs, in depth-first order.
pub(super) struct Hierarchy {
    /// Each node's index in the file, and its parent's.
    pub order: Vec<(usize, Option<usize>)>,
    /// How many of `order` are in the scene. The rest are only there to be joints.
    pub shown: usize,
    /// The place in `order` of each node of the file.
    pub places: Vec<Option<usize>>,
}

impl Hierarchy {
    pub fn new(document: &Document) -> Result<Self, String> {
        let nodes = &document.nodes;
        let parents = parents(nodes)?;
        let children = |node: usize| nodes[node].children.iter().flatten().map(Index::value);
        let all_roots: Vec<_> = (0..nodes.len()).filter(|&node| parents[node].is_none()).collect();
        let mut root_of = vec![None; nodes.len()];
        for (node, parent) in depth_first(&all_roots, children) {
            root_of[node] = parent.map_or(Some(node), |parent| root_of[parent]);
        }
        if let Some(stray) = root_of.iter().position(Option::is_none) {
            // Climbing far enough from a node that has no root always ends on the cycle.
            let node = (0..nodes.len()).fold(stray, |node, _| parents[node].unwrap_or(node));
            return Err(format!("node {node} is its own ancestor, so the nodes form a cycle"));
        }

        let mut taken = vec![false; nodes.len()];
        let mut roots = scene_roots(document, &parents)?.unwrap_or(all_roots);
        roots.retain(|&root| !std::mem::replace(&mut taken[root], true));
        let mut order = depth_first(&roots, children);
        let shown = order.len();

        let mut outside = Vec::new();
        for (index, skin) in document.skins.iter().enumerate() {
            for &joint in &skin.joints {
                let root = item(&root_of, joint.value(), "node")
                    .map_err(|cause| format!("skin {index}: {cause}"))?;
                outside.extend(root.filter(|&root| !std::mem::replace(&mut taken[root], true)));
            }
        }
        order.extend(depth_first(&outside, children));

        let mut places = vec![None; nodes.len()];
        for (place, &(node, _)) in order.iter().enumerate() {
            places[node] = Some(place);
        }
        Ok(Self { order, shown, places })
    }

    pub fn skin(&self, skin: &json::Skin, buffers: &Buffers) -> Result<Skin, String> {
        let joints: Vec<_> =
            skin.joints.iter().filter_map(|joint| self.places[joint.value()]).collect();
        let count = joints.len();
        let Some(matrices) = skin.inverse_bind_matrices else {
            return Ok(Skin { joints, inverse_binds: vec![Mat4::identity(); count] });
        };
        let matrices = buffers.accessor(matrices.value(), &[Shape::MAT4])?;
        if matrices.count < count {
            return Err(format!(
                "it has {count} joints but {} inverse bind matrices",
                matrices.count
            ));
        }
        let matrices = matrices.floats::<16>(0..count, buffers)?;
        let inverse_binds = matrices.iter().map(|values| Mat4::from_column_slice(values)).collect();
        Ok(Skin { joints, inverse_binds })
    }
}

fn parents(nodes: &[json::Node]) -> Result<Vec<Option<usize>>, String> {
    let mut parents = vec![None; nodes.len()];
    for (index, node) in nodes.iter().enumerate() {
        for child in node.children.iter().flatten().map(Index::value) {
            item(nodes, child, "child node").map_err(|cause| format!("node {index}: {cause}"))?;
            if let Some(other) = parents[child].replace(index) {
                return Err(format!(
                    "node {child} is a child of node {other} and again of node {index}, so the \
                     nodes form a cycle or share a branch"
                ));
            }
        }
    }
    Ok(parents)
}

/// The top nodes of the default scene, or `None` in a file without scenes.
fn scene_roots(
    document: &Document,
    parents: &[Option<usize>],
) -> Result<Option<Vec<usize>>, String> {
    let Some(index) = document.default_scene() else { return Ok(None) };
    let listed = &item(&document.scenes, index, "scene")?.nodes;
    let root = |node: usize| match item(parents, node, "node")? {
        None => Ok(node),
        Some(parent) => Err(format!("node {node} is not a root but a child of node {parent}")),
    };
    let roots: Result<_, String> = listed.iter().map(Index::value).map(root).collect();
    roots.map(Some).map_err(|cause| format!("scene {index}: {cause}"))
}

pub(super) fn transform(node: &json::Node) -> Transform {
    // Some exporters write an identity matrix beside the real translation, rotation and scale.
    let matrix = node.matrix.map(|values| Mat4::from_column_slice(&values));
    if let Some(matrix) = matrix.filter(|matrix| *matrix != Mat4::identity()) {
        return Transform::from_matrix(&matrix);
    }
    Transform {
        position: node.translation.unwrap_or([0.0; 3]).into(),
        rotation: unit_rotation(node.rotation.unwrap_or_default().0.into()),
        scale: node.scale.unwrap_or([1.0; 3]).into(),
    }
}
