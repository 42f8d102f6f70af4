//! A tree of meshes, lights and models that the game edits directly.

use playhouse_math::{Aabb, Mat4, Transform};
use serde::{Deserialize, Serialize};

use super::measure::Measure;
use crate::{Light, Mesh, MeshData, ModelInstance};

/// What a [`Node`] draws. A [`Mesh`], [`Light`] or [`ModelInstance`] converts into one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum NodeContent {
    /// Nothing: the node only groups others.
    #[default]
    Empty,
    /// A mesh.
    Mesh(Box<Mesh>),
    /// A light.
    Light(Light),
    /// A model.
    Model(ModelInstance),
}

impl From<Mesh> for NodeContent {
    fn from(mesh: Mesh) -> Self {
        Self::Mesh(Box::new(mesh))
    }
}

impl From<Light> for NodeContent {
    fn from(light: Light) -> Self {
        Self::Light(light)
    }
}

impl From<ModelInstance> for NodeContent {
    fn from(model: ModelInstance) -> Self {
        Self::Model(model)
    }
}

/// A tree of meshes, lights and models that is placed and drawn as one object.
///
/// It is plain data: change any field, or add and remove `children`, and the picture follows.
///
/// ```
/// use playhouse_math::pos;
/// use playhouse_render::{Light, Mesh, Node};
///
/// let mut lamp = Node::new("lamp").content(Mesh::cylinder(0.2, 0.05)).child(
///     Node::new("arm")
///         .transform(pos(0.0, 0.5, 0.0))
///         .content(Mesh::cuboid(0.04, 1.0, 0.04))
///         .child(Node::new("bulb").transform(pos(0.0, 0.5, 0.0)).content(Light::point())),
/// );
///
/// lamp.find_mut("arm").unwrap().transform.rotate_z(0.3);
/// lamp.find_mut("bulb").and_then(Node::light_mut).unwrap().intensity = 20.0;
/// assert!(lamp.matrix_of("bulb").unwrap().m14 < 0.0);
/// ```
#[derive(Debug, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
#[cfg_attr(feature = "components", derive(playhouse_components::Component))]
#[cfg_attr(feature = "components", component(save, name = "playhouse.Node"))]
pub struct Node {
    /// What [`find`](Self::find) knows it by. It need not be unique.
    pub name: String,
    /// In the space of its parent; for the root, in the space where the tree is placed.
    pub transform: Transform,
    /// What it draws. Default: nothing.
    pub content: NodeContent,
    /// The nodes under it.
    #[serde(with = "super::depth")]
    pub children: Vec<Node>,
    /// Added to the layer of everything at and under it. Default 0.
    pub layer: i32,
    /// Whether it and everything under it is drawn, lights included. Default `true`.
    pub visible: bool,
    /// From 0 to 1, multiplied with the opacity of everything at and under it. Default 1.
    pub opacity: f32,
}

/// A node's content, with what it inherits from the node and those above.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NodeLeaf<'a> {
    pub name: &'a str,
    pub content: &'a NodeContent,
    /// To the space where the tree is placed.
    pub matrix: Mat4,
    pub visible: bool,
    pub opacity: f32,
    pub layer: i32,
}

impl Default for Node {
    fn default() -> Self {
        Self::new("")
    }
}

/// Copies with a loop, so that no depth overflows the stack.
impl Clone for Node {
    fn clone(&self) -> Self {
        let childless = |node: &Self| Self {
            name: node.name.clone(),
            content: node.content.clone(),
            children: Vec::new(),
            ..*node
        };
        let mut root = childless(self);
        let mut pending = vec![(self, &mut root)];
        while let Some((node, copy)) = pending.pop() {
            copy.children = node.children.iter().map(childless).collect();
            pending.extend(node.children.iter().zip(&mut copy.children));
        }
        root
    }
}

/// Compares with a loop, so that no depth overflows the stack.
impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.iter().zip(other.iter()).all(|(ours, theirs)| {
            let Self { name, transform, content, children, layer, visible, opacity } = ours;
            (name, transform, content) == (&theirs.name, &theirs.transform, &theirs.content)
                && (*layer, *visible, *opacity) == (theirs.layer, theirs.visible, theirs.opacity)
                && children.len() == theirs.children.len()
        })
    }
}

impl Node {
    /// The most levels, the root's included, of a tree that can be saved, hashed or loaded.
    pub const MAX_DEPTH: usize = 320;

    /// An empty node.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            transform: Transform::IDENTITY,
            content: NodeContent::Empty,
            children: Vec::new(),
            layer: 0,
            visible: true,
            opacity: 1.0,
        }
    }

    /// Sets its transform.
    #[must_use]
    pub fn transform(self, transform: Transform) -> Self {
        Self { transform, ..self }
    }

    /// Sets the mesh, light or model that it draws.
    #[must_use]
    pub fn content(self, content: impl Into<NodeContent>) -> Self {
        Self { content: content.into(), ..self }
    }

    /// Adds a node under it.
    #[must_use]
    pub fn child(mut self, child: Node) -> Self {
        self.children.push(child);
        self
    }

    crate::drawable::setters!();

    /// Its mesh, if that is what it draws.
    pub fn mesh(&self) -> Option<&Mesh> {
        if let NodeContent::Mesh(mesh) = &self.content { Some(mesh) } else { None }
    }

    /// Its mesh, to change.
    pub fn mesh_mut(&mut self) -> Option<&mut Mesh> {
        if let NodeContent::Mesh(mesh) = &mut self.content { Some(mesh) } else { None }
    }

    /// Its light, if it has one.
    pub fn light(&self) -> Option<&Light> {
        if let NodeContent::Light(light) = &self.content { Some(light) } else { None }
    }

    /// Its light, to change.
    pub fn light_mut(&mut self) -> Option<&mut Light> {
        if let NodeContent::Light(light) = &mut self.content { Some(light) } else { None }
    }

    /// Its model, if that is what it draws.
    pub fn model(&self) -> Option<&ModelInstance> {
        if let NodeContent::Model(model) = &self.content { Some(model) } else { None }
    }

    /// Its model, to change.
    pub fn model_mut(&mut self) -> Option<&mut ModelInstance> {
        if let NodeContent::Model(model) = &mut self.content { Some(model) } else { None }
    }

    /// This node and all under it, each before its children.
    pub fn iter(&self) -> impl Iterator<Item = &Node> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let node = pending.pop()?;
            pending.extend(node.children.iter().rev());
            Some(node)
        })
    }

    /// The first node with this name, in the order of [`iter`](Self::iter).
    pub fn find(&self, name: &str) -> Option<&Node> {
        self.iter().find(|node| node.name == name)
    }

    /// The node that [`find`](Self::find) gives, to change.
    pub fn find_mut(&mut self, name: &str) -> Option<&mut Node> {
        let mut pending = vec![self];
        while let Some(node) = pending.pop() {
            if node.name == name {
                return Some(node);
            }
            pending.extend(node.children.iter_mut().rev());
        }
        None
    }

    /// Takes out the first node under this one that has this name, with all under that.
    pub fn remove(&mut self, name: &str) -> Option<Node> {
        (0..self.children.len()).find_map(|index| {
            if self.children[index].name == name {
                Some(self.children.remove(index))
            } else {
                self.children[index].remove(name)
            }
        })
    }

    /// The matrix of the node that [`find`](Self::find) gives, in the space where the tree is placed.
    pub fn matrix_of(&self, name: &str) -> Option<Mat4> {
        let mut found = None;
        self.visit(|leaf| found = found.or((leaf.name == name).then_some(leaf.matrix)));
        found
    }

    /// [Advances](ModelInstance::advance) every model in the tree, visible or not.
    pub fn advance(&mut self, seconds: f32) {
        let (mut next, mut pending) = (Some(self), Vec::new());
        while let Some(node) = next {
            if let Some(model) = node.model_mut() {
                model.advance(seconds);
            }
            pending.extend(&mut node.children);
            next = pending.pop();
        }
    }

    /// The smallest box around the visible meshes and models, in the space where the tree is
    /// placed. It visits every vertex.
    pub fn bounds(&self) -> Aabb {
        self.measure()
    }

    /// The visible triangles, for fitting a collider, as [`ModelInstance::triangles`] gives them.
    pub fn triangles(&self) -> MeshData {
        self.measure()
    }

    fn measure<M: Measure + Default>(&self) -> M {
        let mut measure = M::default();
        self.visit(|leaf| match leaf.content {
            NodeContent::Mesh(mesh) if leaf.visible && mesh.visible => {
                measure.add_rigid(&mesh.geometry.to_mesh_data(), &leaf.matrix);
            }
            NodeContent::Model(model) if leaf.visible && model.visible => {
                measure.add_instance(model, &leaf.matrix, None);
            }
            _ => {}
        });
        measure
    }

    /// Calls `visit` for every node, hidden ones included, each before its children.
    pub(crate) fn visit<'a>(&'a self, mut visit: impl FnMut(NodeLeaf<'a>)) {
        let (content, matrix) = (&NodeContent::Empty, Mat4::identity());
        let outside = NodeLeaf { name: "", content, matrix, visible: true, opacity: 1.0, layer: 0 };
        let mut pending = vec![(self, outside)];
        while let Some((node, parent)) = pending.pop() {
            let leaf = NodeLeaf {
                name: &node.name,
                content: &node.content,
                matrix: parent.matrix * node.transform.matrix(),
                visible: parent.visible && node.visible,
                opacity: parent.opacity * node.opacity.clamp(0.0, 1.0),
                layer: parent.layer.saturating_add(node.layer),
            };
            visit(leaf);
            pending.extend(node.children.iter().rev().map(|child| (child, leaf)));
        }
    }
}
