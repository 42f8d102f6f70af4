//! Reading one type's components for many entities.

use std::fmt;

use crate::schema::Named;
use crate::storage::Reader;
use crate::{Component, Entity, World};

/// The components of one type, found once for many reads by handle. From [`World::table`].
///
/// ```
/// use playhouse_components::prelude::*;
///
/// let mut world = World::new();
/// let route = world.spawn_batch([pos(1.0, 0.0, 0.0), pos(4.0, 0.0, 0.0)])?;
/// let places = world.table::<Transform>();
/// let stops = route.iter().filter_map(|&stop| places.get(stop));
/// assert_eq!(stops.map(|place| place.position.x).sum::<f32>(), 5.0);
/// # Ok::<(), Error>(())
/// ```
pub struct Table<'w, T> {
    world: &'w World,
    generations: &'w [u32],
    values: Reader<'w, T>,
}

impl World {
    /// A table for a loop that would otherwise call [`try_get`](Self::try_get) many times.
    #[inline]
    pub fn table<T: Component>(&self) -> Table<'_, T> {
        let (generations, values) = (self.state.slots.generations(), self.state.stores.reader());
        Table { world: self, generations, values }
    }

    #[cold]
    fn get_unless_gone<T: Component>(&self, entity: Entity) -> Option<&T> {
        self.try_get(entity)
    }
}

impl<'w, T: Component> Table<'w, T> {
    /// What [`World::try_get`] gives.
    #[inline(always)]
    pub fn get(&self, entity: Entity) -> Option<&'w T> {
        let (at, array) = (entity.index() as usize, self.values.array);
        // One bound for both, which a loop works out once.
        let in_both = at < array.len().min(self.generations.len());
        if in_both && self.generations[at] == entity.generation() {
            Some(&array[at])
        } else if self.generations.get(at) == Some(&entity.generation()) {
            self.values.search(entity.index())
        } else {
            self.world.get_unless_gone(entity)
        }
    }
}

impl<T> Clone for Table<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Table<'_, T> {}

impl<T: Component> fmt::Debug for Table<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Table<{}>", Named::of::<T>())
    }
}
