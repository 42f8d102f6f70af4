//! Reading a model's nodes whole.

use playhouse_math::Transform;

use super::details::NodeDetails;
use crate::{Camera, Light, Mesh, Model, RenderError};

/// One node of a [`Model`] at rest, with all that it holds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ModelNode {
    /// As its file spells it. It may be empty, or another node's too.
    pub name: String,
    /// What finds this very node in any call that takes one: `leg`, `leg#2` for the second of that
    /// name, or `#7` for an unnamed one.
    pub key: String,
    /// The place of its parent in the list, which is before its own.
    pub parent: Option<usize>,
    /// In the space of its parent.
    pub transform: Transform,
    /// `false` if its file hides it, and so all under it.
    pub visible: bool,
    /// Its custom properties, as JSON text.
    pub extras: Option<String>,
    /// Its light, which shines along its -Z.
    pub light: Option<Light>,
    /// Its camera, which looks along its -Z.
    pub camera: Option<Camera>,
    /// Its meshes [as authored](crate::ModelInstance::as_authored), in its own space. They share
    /// the model's vertices and images.
    pub meshes: Vec<Mesh>,
    /// Where its meshes are drawn, in its own space, if the file repeats them; else empty.
    pub instances: Vec<Transform>,
    /// Whether its meshes bend with joints.
    pub skinned: bool,
    /// Whether a mesh bends with it.
    pub joint: bool,
    /// Whether any clip animates it.
    pub animated: bool,
}

impl Model {
    /// Every node, each before those under it.
    pub fn nodes(&self) -> Vec<ModelNode> {
        let (data, nothing) = (self.data(), NodeDetails::default());
        let definition = &data.definition;
        let describe = |index: usize| {
            let node = &definition.nodes[index];
            let details = data.details.node(index).unwrap_or(&nothing);
            let meshes = node.mesh.into_iter().flat_map(|group| {
                (0..definition.meshes[group].meshes.len()).map(move |member| (group, member))
            });
            ModelNode {
                name: node.name.clone(),
                key: data.node_names.key(index).to_owned(),
                parent: node.parent,
                transform: node.transform,
                visible: !details.hidden,
                extras: details.extras.clone(),
                light: details.light.clone(),
                camera: details.camera,
                meshes: meshes
                    .map(|(group, member)| data.mesh(group, member, true).clone())
                    .collect(),
                instances: details.instances.clone(),
                skinned: node.skin.is_some(),
                joint: false,
                animated: false,
            }
        };
        let mut nodes: Vec<_> = (0..definition.nodes.len()).map(describe).collect();
        for &joint in definition.skins.iter().flat_map(|skin| &skin.joints) {
            nodes[joint].joint = true;
        }
        for track in definition.clips.iter().flat_map(|clip| &clip.tracks) {
            nodes[track.node].animated = true;
        }
        nodes
    }

    /// The mesh of a model that has just one, such as a chip for
    /// [`Particles::mesh`](crate::effects::Particles::mesh). It is in its node's own space.
    ///
    /// # Errors
    /// If the model has none, or several.
    pub fn single_mesh(&self) -> Result<Mesh, RenderError> {
        let mut meshes: Vec<_> = self.nodes().into_iter().flat_map(|node| node.meshes).collect();
        let count = meshes.len();
        meshes.pop().filter(|_| count == 1).ok_or_else(|| RenderError::Model {
            file: self.asset_path().map(str::to_owned),
            cause: format!(
                "it has {count} meshes where one is wanted; export one mesh with one material, or \
                 choose among those of `nodes()`"
            ),
        })
    }

    /// Looks for a node by its name or [key](ModelNode::key).
    ///
    /// # Errors
    /// If there is none, listing those that there are.
    pub fn check_node(&self, node: &str) -> Result<(), RenderError> {
        self.find_node(&self.data(), node).map(drop)
    }

    /// The custom properties of the file's scene, as JSON text.
    pub fn extras(&self) -> Option<String> {
        self.data().details.extras.clone()
    }

    /// The sets of materials that [`set_variant`](crate::ModelInstance::set_variant) can choose.
    pub fn variant_names(&self) -> Vec<String> {
        self.data().details.variants.clone()
    }
}
