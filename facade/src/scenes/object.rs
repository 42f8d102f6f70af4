//! An object of a scene, with its prefab and overrides worked in.

use std::sync::Arc;

use playhouse_components::{Entity, Result, World};
use playhouse_interactables::ObjectSpec;
use playhouse_math::{Quat, Transform, Vec3};

use super::data::Data;
use super::json::{Fingerprint, Place};

/// The most objects that a scene may come to, with all that it includes.
pub(super) const MOST_OBJECTS: usize = 1_000_000;
/// How deep objects and prefabs may lie in one another.
pub(super) const DEEPEST: usize = 100;

/// The place of a component type or a role in the catalog.
pub(super) type EntryId = usize;

/// Copies of a prefab share all that they do not change, so includes that multiply cost nothing
/// until they have been counted.
#[derive(Clone, Debug, Default)]
pub(super) struct Object {
    pub place: Place,
    pub name: Option<Arc<str>>,
    pub tags: Vec<Arc<str>>,
    pub pose: Pose,
    /// In the order of [`SWITCHES`].
    pub switches: [Option<bool>; 3],
    pub parts: Vec<Part>,
    /// What its roles have made of it.
    pub spec: Option<Arc<ObjectSpec>>,
    pub is_attachment: bool,
    pub below: Vec<Arc<Object>>,
    /// Of its own keys as they were written, which tells it from its siblings if it has no name.
    pub print: Fingerprint,
    /// How many objects are under it.
    pub count: usize,
    /// How many levels are under it.
    pub depth: usize,
}

impl Object {
    pub fn recount(&mut self) {
        self.count = self.below.iter().fold(0, |sum, it| sum.saturating_add(it.count + 1));
        self.depth = self.below.iter().map(|it| it.depth + 1).max().unwrap_or(0);
    }

    pub fn part(&self, entry: Option<EntryId>) -> Option<&Part> {
        self.parts.iter().find(|part| Some(part.entry) == entry)
    }

    /// Its name, which is a tag too, and its tags.
    pub fn all_tags(&self) -> impl Iterator<Item = &str> + Clone {
        self.name.iter().chain(&self.tags).map(|tag| &**tag)
    }
}

/// A component or a role.
#[derive(Clone, Debug)]
pub(super) struct Part {
    pub entry: EntryId,
    pub data: Arc<Data>,
    /// Where it was last written.
    pub place: Place,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Pose {
    pub position: Vec3,
    pub facing: Facing,
    pub scale: Vec3,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Facing {
    Rotation(Quat),
    Towards(Vec3),
}

impl Pose {
    pub fn transform(&self) -> Transform {
        let placed = Transform { scale: self.scale, ..Transform::at(self.position) };
        match self.facing {
            Facing::Rotation(rotation) => placed.with_rotation(rotation),
            Facing::Towards(point) => placed.looking_at(point),
        }
    }
}

impl From<Transform> for Pose {
    fn from(Transform { position, rotation, scale }: Transform) -> Self {
        Self { position, facing: Facing::Rotation(rotation), scale }
    }
}

impl Default for Pose {
    fn default() -> Self {
        Transform::IDENTITY.into()
    }
}

pub(super) struct Switch {
    pub key: &'static str,
    pub usual: bool,
    pub get: fn(&World, Entity) -> bool,
    pub set: fn(&mut World, Entity, bool) -> Result,
}

pub(super) const SWITCHES: [Switch; 3] = [
    Switch { key: "hidden", usual: false, get: World::hidden, set: World::set_hidden },
    Switch { key: "paused", usual: false, get: World::paused, set: World::set_paused },
    Switch { key: "enabled", usual: true, get: World::enabled, set: World::set_enabled },
];

/// An object at its place in the list of a whole scene.
#[derive(Debug)]
pub(super) struct Planned {
    pub object: Arc<Object>,
    pub transform: Transform,
    /// The root is its own.
    pub parent: usize,
    /// The first object that is not under it.
    pub end: usize,
    pub depth: usize,
    /// What the names in its parts stand for, in order.
    pub targets: Vec<usize>,
    /// Whether no other object of the scene has its name.
    pub is_unique: bool,
    /// Tells it from its siblings.
    pub label: Fingerprint,
    /// Tells it from all others. Edits to other objects leave it as it is.
    pub key: Fingerprint,
}

pub(super) fn is_name(text: &str) -> bool {
    !text.contains('/') && !matches!(text, "" | "*" | "." | "..")
}
