//! The tags and components that a spec gives to its object's entity.

use std::collections::BTreeMap;

use playhouse_components::{AnyComponent, Context, Entity, Result, World};
use playhouse_interactables::ObjectSpec;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// What an entity was last given, so that an edit changes only what was edited and leaves the rest
/// as play has made it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Extras {
    tags: Vec<String>,
    components: BTreeMap<String, Value>,
}

impl Extras {
    pub fn of(spec: &ObjectSpec) -> Self {
        Self { tags: spec.tags.clone(), components: spec.components.clone() }
    }

    pub fn is_empty(&self) -> bool {
        self.tags.is_empty() && self.components.is_empty()
    }

    pub fn is_of(&self, spec: &ObjectSpec) -> bool {
        self.tags == spec.tags && self.components == spec.components
    }

    /// Takes an entity from `old` to these.
    pub fn apply(&self, world: &mut World, entity: Entity, old: &Self) -> Result {
        let edited =
            self.components.iter().filter(|(name, it)| old.components.get(*name) != Some(it));
        let components = decode(world, edited)?;
        for tag in old.tags.iter().filter(|tag| !self.tags.contains(tag)) {
            world.untag(entity, tag)?;
        }
        for tag in self.tags.iter().filter(|tag| !old.tags.contains(tag)) {
            world.tag(entity, tag)?;
        }
        // One that another requires can only go after that other.
        let gone = old.components.keys().filter(|name| !self.components.contains_key(*name));
        let mut gone: Vec<_> = gone.collect();
        for _ in 1..gone.len() {
            gone.retain(|name| world.remove_named(entity, name).is_err());
        }
        gone.into_iter().try_for_each(|name| world.remove_named(entity, name).map(drop))?;
        world.insert(entity, components)
    }
}

fn decode<'a>(
    world: &World,
    components: impl IntoIterator<Item = (&'a String, &'a Value)>,
) -> Result<Vec<AnyComponent>> {
    components.into_iter().map(|(name, data)| world.component_from(name, data)).collect()
}

/// Checks that the components of the object or type `id` can be made.
pub(super) fn check(world: &World, id: &str, components: &BTreeMap<String, Value>) -> Result {
    decode(world, components).map(drop).with_context(|| format!("in {id:?}"))
}
