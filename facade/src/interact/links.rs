//! Finding the simulation in the world, and the entity of each of its objects.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use playhouse_components::{Context, Entity, Result, World};
use playhouse_interactables::{Interactables, ObjectHandle, ObjectKey};
use serde::{Deserialize, Serialize};

pub(super) const SAVED_SIMULATION: &str = "playhouse.Interactables";
pub(super) const SAVED_LINKS: &str = "playhouse.InteractLinks";

/// What ties the simulation to the world.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, rename(serialize = "Links+followed"))]
pub(super) struct Links {
    pub entities: BTreeMap<ObjectHandle, Entity>,
    /// The asset paths of the packs that are kept up to date.
    pub packs: BTreeSet<String>,
    /// Counts the packs applied, each of which may have changed how materials and items look.
    pub edition: u64,
    /// How many ids have been made up for objects that were spawned without one.
    pub unnamed: u64,
    /// For each version 2 pack among `packs`, the edition that was last applied.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub followed: BTreeMap<String, Edition>,
}

/// What tells whether a pack has changed since a game was saved, and what play had removed by then.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Edition {
    pub digest: u64,
    pub objects: Vec<String>,
}

/// The level's simulation, or an empty one if it has none.
pub(super) fn simulation(world: &World) -> &Interactables {
    static ABSENT: LazyLock<Interactables> = LazyLock::new(Interactables::new);
    world.try_resource::<Interactables>().unwrap_or_else(|| &ABSENT)
}

pub(super) fn simulation_mut(world: &mut World) -> &mut Interactables {
    world.resource_or_default()
}

pub(super) fn entity_of(world: &World, object: ObjectHandle) -> Option<Entity> {
    world.try_resource::<Links>()?.entities.get(&object).copied()
}

/// Like [`entity_of`], by id too, and with an error that says why there is none.
pub(super) fn find_entity(world: &World, object: impl ObjectKey) -> Result<Entity> {
    let object = simulation(world).object(object)?;
    entity_of(world, object.handle())
        .with_context(|| format!("{:?} gets its entity later in this frame", object.id()))
}
