//! What a model is made of. Files, builders and saves all describe a model this way, and all go
//! through the same checks.

use playhouse_math::{Mat4, Transform};
use serde::{Deserialize, Serialize};

use super::curve::Curve;
use crate::Mesh;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Definition {
    /// Parents come before their children.
    pub nodes: Vec<NodeDefinition>,
    pub meshes: Vec<MeshGroup>,
    pub skins: Vec<Skin>,
    pub clips: Vec<Clip>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct NodeDefinition {
    /// Empty for a node that cannot be looked up.
    pub name: String,
    pub parent: Option<usize>,
    pub transform: Transform,
    pub mesh: Option<usize>,
    pub skin: Option<usize>,
    /// One for each morph target of the mesh.
    pub weights: Vec<f32>,
}

/// The meshes that one node draws, which share its morph weights.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct MeshGroup {
    pub meshes: Vec<Mesh>,
    pub target_names: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Skin {
    pub joints: Vec<usize>,
    /// From the space of the vertices to that of each joint.
    pub inverse_binds: Vec<Mat4>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Clip {
    pub name: String,
    pub duration: f32,
    pub tracks: Vec<Track>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Track {
    pub node: usize,
    pub property: Property,
    pub curve: Curve,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Property {
    Position,
    Rotation,
    Scale,
    Weights,
}

impl Definition {
    /// How errors refer to a node.
    pub fn label(&self, node: usize) -> String {
        match self.nodes[node].name.as_str() {
            "" => "an unnamed node".into(),
            name => format!("node {name:?}"),
        }
    }

    /// Checks that every index is in range and every number is finite.
    pub fn check(&self) -> Result<(), String> {
        for (index, node) in self.nodes.iter().enumerate() {
            self.check_node(index, node)
                .map_err(|cause| format!("{}: {cause}", self.label(index)))?;
        }
        for (index, skin) in self.skins.iter().enumerate() {
            self.check_skin(skin).map_err(|cause| format!("skin {index}: {cause}"))?;
        }
        for clip in &self.clips {
            self.check_clip(clip).map_err(|cause| format!("clip {:?}: {cause}", clip.name))?;
        }
        Ok(())
    }

    fn check_node(&self, index: usize, node: &NodeDefinition) -> Result<(), &str> {
        if node.parent.is_some_and(|parent| parent >= index) {
            Err("it comes before its parent")
        } else if node.mesh.is_some_and(|mesh| mesh >= self.meshes.len()) {
            Err("its mesh is out of range")
        } else if node.skin.is_some_and(|skin| skin >= self.skins.len()) {
            Err("its skin is out of range")
        } else if !node.transform.is_finite() || !node.weights.iter().all(|w| w.is_finite()) {
            Err("its transform or morph weights hold NaN or infinity")
        } else {
            Ok(())
        }
    }

    fn check_skin(&self, skin: &Skin) -> Result<(), &str> {
        if skin.joints.is_empty() {
            Err("it has no joints")
        } else if skin.joints.iter().any(|&joint| joint >= self.nodes.len()) {
            Err("a joint is out of range")
        } else if skin.inverse_binds.len() != skin.joints.len() {
            Err("it needs one inverse bind matrix for each joint")
        } else if !skin.inverse_binds.iter().flatten().all(|value| value.is_finite()) {
            Err("an inverse bind matrix holds NaN or infinity")
        } else {
            Ok(())
        }
    }

    fn check_clip(&self, clip: &Clip) -> Result<(), String> {
        for track in &clip.tracks {
            let node = self.nodes.get(track.node).ok_or("a node is out of range")?;
            let (width, what) = match track.property {
                Property::Position => (3, "position"),
                Property::Rotation => (4, "rotation"),
                Property::Scale => (3, "scale"),
                Property::Weights => (node.weights.len(), "morph weights"),
            };
            let checked = track.curve.check(width);
            checked
                .map_err(|cause| format!("the {what} of {}: {cause}", self.label(track.node)))?;
        }
        if clip.duration.is_finite() && clip.duration >= 0.0 {
            Ok(())
        } else {
            Err(format!("its duration is {} s", clip.duration))
        }
    }
}

/// The nodes under `roots` of a forest, each before its children, paired with their parents.
pub(super) fn depth_first<Children: DoubleEndedIterator<Item = usize>>(
    roots: &[usize],
    children: impl Fn(usize) -> Children,
) -> Vec<(usize, Option<usize>)> {
    let mut order = Vec::new();
    let mut pending: Vec<_> = roots.iter().rev().map(|&root| (root, None)).collect();
    while let Some((node, parent)) = pending.pop() {
        order.push((node, parent));
        pending.extend(children(node).rev().map(|child| (child, Some(node))));
    }
    order
}
