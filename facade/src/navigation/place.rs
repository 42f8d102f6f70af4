//! The ids of the things on a mesh.

use playhouse_components::Entity;
use serde::{Deserialize, Serialize};

/// What a mesh knows a thing of the level by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Place {
    Solid(Entity),
    Link(Entity),
    /// Where a door's leaf is when it is closed.
    Doorway(Door),
    /// Where it is when it is open.
    OpenLeaf(Door),
    /// What has held this agent up on its present order. Others pass through it.
    Obstacles(Entity),
}

impl Place {
    pub fn entity(self) -> Entity {
        match self {
            Self::Solid(entity) | Self::Link(entity) | Self::Obstacles(entity) => entity,
            Self::Doorway(door) | Self::OpenLeaf(door) => door.object,
        }
    }
}

/// A part, by its object's entity and its place among that object's parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Door {
    pub object: Entity,
    pub index: usize,
}
