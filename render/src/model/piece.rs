//! Which of a model an instance draws, and how fully.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::data::ModelData;
use crate::{ModelInstance, RenderError};

/// A part of a model that is drawn as if it were a model of its own.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Piece {
    Node(String),
    Branch(String),
}

impl Piece {
    /// Its nodes, of which the first is its top. There are none if the model has lost it.
    pub fn nodes(&self, data: &ModelData) -> Range<usize> {
        let (Self::Node(name) | Self::Branch(name)) = self;
        match (self, data.node_names.find(name)) {
            (_, None) => 0..0,
            (Self::Node(_), Some(node)) => node..node + 1,
            (Self::Branch(_), Some(node)) => data.branch(node),
        }
    }
}

/// What is drawn.
impl ModelInstance {
    /// Draws the model as its file describes it in full: with its glass, clearcoat and other
    /// material extensions, MikkTSpace tangents where a normal map has none, every copy of an
    /// instanced mesh, and without the nodes that the file hides.
    ///
    /// A file that requires one of those extensions is always drawn so.
    #[must_use]
    pub fn as_authored(self) -> Self {
        Self { authored: true, ..self }
    }

    /// Makes the model's own lights shine.
    #[must_use]
    pub fn with_lights(self) -> Self {
        Self { lights: true, ..self }
    }

    /// Draws only one node's own meshes, in the space of that node: what was at the node's origin
    /// is now at the instance's. Bounds, triangles and node matrices follow suit.
    ///
    /// # Errors
    /// If the model has no such node.
    pub fn only_node(self, node: &str) -> Result<Self, RenderError> {
        self.model.find_node(&self.model.data(), node)?;
        Ok(Self { only: Some(Piece::Node(node.into())), ..self })
    }

    /// As [`only_node`](Self::only_node), with all that is under the node.
    ///
    /// # Errors
    /// If the model has no such node.
    pub fn only_branch(self, node: &str) -> Result<Self, RenderError> {
        self.model.find_node(&self.model.data(), node)?;
        Ok(Self { only: Some(Piece::Branch(node.into())), ..self })
    }

    /// A new instance of the same meshes in the rest pose, with nothing else changed about it.
    #[must_use]
    pub fn at_rest(&self) -> Self {
        Self { authored: self.authored, only: self.only.clone(), ..Self::new(&self.model) }
    }

    /// How many triangles this instance has, hidden ones included.
    pub fn triangle_count(&self) -> usize {
        let data = self.model.data();
        let parts = data.parts(self.is_authored(&data));
        let own = &parts.list[parts.of(&self.nodes_in(&data))];
        own.iter().map(|part| data.surface(part).vertices.triangle_count()).sum()
    }

    /// The places among [`Model::nodes`](crate::Model::nodes) of the nodes that it draws.
    pub fn drawn_nodes(&self) -> Range<usize> {
        self.nodes_in(&self.model.data())
    }

    /// Whether it is drawn [as authored](Self::as_authored).
    pub fn is_as_authored(&self) -> bool {
        self.is_authored(&self.model.data())
    }

    pub(super) fn is_authored(&self, data: &ModelData) -> bool {
        self.authored || data.details.always_authored
    }

    /// The node whose space is the instance's, if it draws only a piece of the model.
    pub(super) fn top_node(&self, data: &ModelData) -> Option<usize> {
        self.only.as_ref()?.nodes(data).next()
    }

    pub(super) fn nodes_in(&self, data: &ModelData) -> Range<usize> {
        self.only.as_ref().map_or(0..data.definition.nodes.len(), |piece| piece.nodes(data))
    }
}
