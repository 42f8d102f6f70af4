//! Finding the world's and tags' closures for an event, without visiting any other.

use std::any::TypeId;
use std::collections::{BTreeMap, BTreeSet};

use super::handlers::{Installed, Owner};

/// The orders of closures, by their event.
#[derive(Default)]
pub(super) struct Routes {
    of_world: BTreeSet<(TypeId, u64)>,
    of_tags: BTreeMap<TypeId, BTreeMap<Box<str>, BTreeSet<u64>>>,
    /// The tags' closures that are running. An event waits for them whatever its target's tags are,
    /// since those are looked at on delivery.
    pub running: Vec<(TypeId, u64)>,
}

impl Routes {
    pub fn add(&mut self, &Installed { id, order, event, ref tag, .. }: &Installed) {
        match tag {
            Some(tag) => {
                let by_tag = self.of_tags.entry(event.type_id).or_default();
                by_tag.entry(tag.clone()).or_default().insert(order)
            }
            None => id.owner == Owner::World && self.of_world.insert((event.type_id, order)),
        };
    }

    pub fn remove(&mut self, &Installed { id, order, event, ref tag, .. }: &Installed) {
        if id.owner == Owner::World {
            self.of_world.remove(&(event.type_id, order));
        } else if let Some((tag, by_tag)) = tag.as_ref().zip(self.of_tags.get_mut(&event.type_id))
            && let Some(orders) = by_tag.get_mut(tag)
        {
            orders.remove(&order);
            if orders.is_empty() {
                by_tag.remove(tag);
            }
            self.running.retain(|&(_, running)| running != order);
        }
    }

    /// The first of the world's closures for an event, from the order `from` on.
    pub fn next_of_world(&self, event: TypeId, from: u64) -> Option<u64> {
        self.of_world.range((event, from)..).next().filter(|it| it.0 == event).map(|it| it.1)
    }

    /// The same among those that may apply to an entity with some tags.
    pub fn next_of_tags<'a>(
        &self,
        event: TypeId,
        tags: impl Iterator<Item = &'a str>,
        from: u64,
    ) -> Option<u64> {
        let by_tag = self.of_tags.get(&event)?;
        let next = tags.chain(["*"]).filter_map(|tag| by_tag.get(tag)?.range(from..).next());
        let running = self.running.iter().filter(|it| it.0 == event && it.1 >= from);
        next.chain(running.map(|it| &it.1)).min().copied()
    }
}
