//! Locks, and the mistakes that would keep one shut for ever.

use playhouse_components::{Actor, Entity, Hooks, Result, World};
use playhouse_kernel::PluginExt;
use serde::{Deserialize, Serialize};

use super::carry;
use super::inventory::Inventory;
use super::links::simulation;
use super::object::Interactive;
use super::usable::Usable;
use crate::Component;

/// Keeps an [`Interactor`](crate::Interactor) from using an [`Interactive`] object or a [`Usable`],
/// unless the key is in its [`Inventory`] or its hand. Remove the component to unlock the object for good.
///
/// A key that no pack defines, and no container or inventory holds, is warned of.
#[derive(Clone, Debug, Default, PartialEq, Eq, Component, Serialize, Deserialize)]
#[component(hooks, save, name = "playhouse.Lock")]
#[serde(default)]
#[non_exhaustive]
pub struct Lock {
    /// The id of the item that opens it. Default: none does.
    #[component(skip)]
    pub key: Option<String>,
}

impl Lock {
    /// A lock that this item opens.
    pub fn with_key(item: impl Into<String>) -> Self {
        Self { key: Some(item.into()) }
    }
}

impl Hooks for Lock {
    fn begin(&mut self, me: &mut Actor) -> Result {
        let entity = me.id();
        me.world_mut().resource_or_default::<NewLocks>().0.push(entity);
        Ok(())
    }

    fn inspect(&self) -> Option<String> {
        Some(
            self.key
                .as_ref()
                .map_or_else(|| "no key".to_owned(), |key| format!("opens with {key}")),
        )
    }
}

/// The locks added since the last frame. They are checked late, because a level may define the
/// key after it adds the lock.
#[derive(Default)]
struct NewLocks(Vec<Entity>);

pub(super) fn check_new(world: &mut World) {
    if let Some(NewLocks(entities)) = world.remove_resource() {
        entities.into_iter().for_each(|entity| warn_if_mistaken(world, entity));
    }
}

pub(super) fn warn_if_mistaken(world: &World, entity: Entity) {
    let Some(lock) = world.try_get::<Lock>(entity) else { return };
    let id = world.try_get::<Interactive>(entity).map(|it| it.id().to_owned());
    let is_offered = world.has::<Usable>(entity) || carry::is_portable(world, entity);
    let Some(id) = id.or_else(|| is_offered.then(|| world.describe(entity))) else {
        let object = world.describe(entity);
        let fix = "insert it on the entity that `world.interactive(id)` gives";
        return world.warn_once(format_args!(
            "the Lock of {object} locks nothing, as it has no Interactive; {fix}"
        ));
    };
    let Some(key) = &lock.key else { return };
    let stacks = world.query_ref::<&Inventory>().into_iter().flat_map(Inventory::stacks);
    if let Err(error) = simulation(world).check_item(key, stacks.map(|stack| stack.item.as_str())) {
        world.warn_once(format_args!(
            "the Lock of {id:?} has an unknown key: {error} (a key that the game hands out later \
                 belongs in a pack's `items`, or in `define_item`)"
        ));
    }
}
