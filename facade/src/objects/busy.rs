//! Finding the few components of a type that have work to do, so that the rest cost a frame nothing.

use std::collections::BTreeSet;

use playhouse_components::{Change, Component, Entity, Watcher, World};

/// It is not saved: after a load the watcher reports every component, and after a rewind those that
/// were put back.
struct Busy<T> {
    watcher: Watcher<T>,
    members: BTreeSet<Entity>,
}

impl<T: Component> Default for Busy<T> {
    fn default() -> Self {
        Self { watcher: Watcher::new(), members: BTreeSet::new() }
    }
}

/// The objects whose `T` is busy, in order. Each type has one such test, which may read the component
/// and its object's switches, but not the game's pause.
pub(crate) fn busy<T: Component>(
    world: &mut World,
    is_busy: fn(&World, Entity, &T) -> bool,
) -> Vec<Entity> {
    if world.count::<T>() == 0 {
        return Vec::new();
    }
    with_cache(world, |world, Busy { watcher, members }: &mut Busy<T>| {
        watcher.poll(world, |change| match change {
            Change::Added(it, value) | Change::Changed(it, value) if is_busy(world, it, value) => {
                members.insert(it);
            }
            Change::Added(it, _) | Change::Changed(it, _) | Change::Removed(it) => {
                members.remove(&it);
            }
        });
        members.iter().copied().collect()
    })
}

/// Whether the object's `T` runs whenever the game does.
pub(crate) fn is_switched_on<T: Component>(world: &World, object: Entity) -> bool {
    world.is_component_enabled::<T>(object) && !world.is_paused(object)
}

/// Runs `work` on a resource that caches something about the world, beside that world.
pub(crate) fn with_cache<C: Default + Send + Sync + 'static, R>(
    world: &mut World,
    work: impl FnOnce(&World, &mut C) -> R,
) -> R {
    let mut cache: C = std::mem::take(world.resource_or_default());
    let result = work(world, &mut cache);
    *world.resource_or_default() = cache;
    result
}
