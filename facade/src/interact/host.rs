//! The world as the simulation's host.

use playhouse_components::{Hooks, World};
use playhouse_interactables::{Host, UseRequest};
use serde::{Deserialize, Serialize};

use super::{Interactor, Inventory, entity_of};
use crate::Component;

/// Keeps an [`Interactor`] from using an [`Interactive`](super::Interactive) object, unless its
/// [`Inventory`] holds the key. Remove the component to unlock the object for good.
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
    fn inspect(&self) -> Option<String> {
        Some(
            self.key
                .as_ref()
                .map_or_else(|| "no key".to_owned(), |key| format!("opens with {key}")),
        )
    }
}

/// Answers for locks, and stands for a main that never runs dry.
pub(super) struct Doorkeeper<'w>(pub &'w World);

impl Host for Doorkeeper<'_> {
    fn can_interact(&self, request: &UseRequest<'_>) -> bool {
        let world = self.0;
        let object = entity_of(world, request.handle);
        let locked = object.filter(|&entity| world.is_component_enabled::<Lock>(entity));
        let Some(lock) = locked.and_then(|entity| world.try_get::<Lock>(entity)) else {
            return true;
        };
        let holds = |key: &str| {
            let mut actors = world.query_ref::<(&Interactor, &Inventory)>().into_iter();
            actors.any(|(who, bag)| who.actor == request.actor && bag.count(key) > 0)
        };
        lock.key.as_deref().is_some_and(holds)
    }

    fn draw_water(&mut self, litres: f64) -> f64 {
        litres
    }
}
