//! The components by which an edit finds the objects of a scene, in a loaded game too.

use playhouse_components::Entity;
use serde::{Deserialize, Serialize};

use crate::Component;

/// On the object that a scene's file itself describes.
#[derive(Clone, Debug, Component, Serialize, Deserialize)]
#[component(save, name = "playhouse.SceneRoot")]
pub(super) struct SceneRoot {
    pub path: String,
    pub is_level: bool,
}

/// On each object under that one.
#[derive(Clone, Copy, Debug, PartialEq, Component, Serialize, Deserialize)]
#[component(save, name = "playhouse.SceneObject")]
pub(super) struct SceneObject {
    pub root: Entity,
    /// Its key in the scene's plan.
    pub key: u64,
}

pub(super) const INTERACTIVE: &str = "playhouse.Interactive";

/// Whether a saved type is one that a scene has other keys for, or none.
pub(super) fn is_unwritten(name: &str) -> bool {
    ["playhouse.SceneRoot", "playhouse.SceneObject", "playhouse.Transform", INTERACTIVE]
        .contains(&name)
}
