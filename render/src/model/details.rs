//! What a file holds beyond its plain look: lights, cameras, custom properties, instances, and
//! materials in full.

use std::collections::BTreeMap;

use playhouse_math::Transform;
use serde::{Deserialize, Serialize};

use super::definition::Definition;
use crate::{Camera, Light, Material, MorphTarget};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Details {
    /// Whether the file has no plain look, since it requires an extension that is kept here.
    pub always_authored: bool,
    /// The JSON text of the scene's custom properties.
    pub extras: Option<String>,
    /// In the order of their nodes.
    pub nodes: Vec<NodeDetails>,
    /// In the order of their groups and members.
    pub meshes: Vec<MeshDetails>,
    pub materials: Vec<Material>,
    pub variants: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct NodeDetails {
    pub node: usize,
    pub extras: Option<String>,
    pub hidden: bool,
    pub light: Option<Light>,
    pub camera: Option<Camera>,
    /// Where its meshes are drawn, in its own space, unless this is empty.
    pub instances: Vec<Transform>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct MeshDetails {
    pub group: usize,
    pub member: usize,
    /// Its material in full, among those of the details, if that differs from its plain one.
    pub material: Option<usize>,
    /// The material that each variant gives it.
    pub variants: BTreeMap<usize, usize>,
    /// The offsets of the tangents, which are all that these hold, for each of its morph targets.
    pub morph_targets: Vec<MorphTarget>,
}

impl Details {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn node(&self, node: usize) -> Option<&NodeDetails> {
        let found = self.nodes.binary_search_by_key(&node, |details| details.node);
        found.ok().map(|at| &self.nodes[at])
    }

    pub fn mesh(&self, group: usize, member: usize) -> Option<&MeshDetails> {
        let found = self.meshes.binary_search_by_key(&(group, member), |it| (it.group, it.member));
        found.ok().map(|at| &self.meshes[at])
    }

    /// Checks that every index is in range and every transform is finite.
    pub fn check(&self, definition: &Definition) -> Result<(), String> {
        let nodes_fit = self.nodes.is_sorted_by_key(|details| details.node)
            && self.nodes.iter().all(|details| {
                details.node < definition.nodes.len()
                    && details.instances.iter().all(Transform::is_finite)
            });
        let materials = self.meshes.iter();
        let mut materials = materials.flat_map(|it| it.material.iter().chain(it.variants.values()));
        if nodes_fit && materials.all(|&material| material < self.materials.len()) {
            Ok(())
        } else {
            Err("its lights, instances or material variants do not fit its nodes".into())
        }
    }
}
