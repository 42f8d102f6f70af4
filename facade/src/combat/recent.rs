//! Finding the stats that have changed, so that the rest cost a frame nothing.

use std::marker::PhantomData;

use playhouse_components::{Change, Component, Entity, Watcher, World};

use crate::objects::with_cache;

/// Follows the changes to `T` for one reader, which `Reader` names.
struct Recent<T, Reader>(Watcher<T>, PhantomData<fn(Reader)>);

impl<T: Component, Reader> Default for Recent<T, Reader> {
    fn default() -> Self {
        Self(Watcher::new(), PhantomData)
    }
}

/// The objects, in a query's order, whose `T` is `wanted` and has been added, borrowed mutably,
/// paused or resumed since `Reader` last asked. After a load that is all of them.
pub(super) fn changed<T: Component, Reader: 'static>(
    world: &mut World,
    mut wanted: impl FnMut(Entity, &T) -> bool,
) -> Vec<Entity> {
    let mut found = Vec::new();
    if world.count::<T>() > 0 {
        with_cache(world, |world, Recent(watcher, _): &mut Recent<T, Reader>| {
            watcher.poll(world, |change| {
                if let Change::Added(object, value) | Change::Changed(object, value) = change {
                    found.extend(wanted(object, value).then_some(object));
                }
            });
        });
    }
    found
}
