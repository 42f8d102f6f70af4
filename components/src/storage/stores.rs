//! Finding the store of a type.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

use crate::type_map::TypeIdHasher;
use std::ops::{Index, IndexMut};

use super::{NONE, Reader, Store, TypedStore};

/// A component type's place among those that a world has registered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ComponentId(pub(crate) u32);

impl ComponentId {
    #[inline]
    pub(crate) fn at(self) -> usize {
        self.0 as usize
    }
}

const TABLE: usize = 2048;

/// The stores, under a table of fixed size. A type's place there is a constant, so a lookup is two
/// loads and a comparison.
pub(crate) struct Stores {
    list: Vec<Store>,
    table: Box<[u32; TABLE]>,
    /// The types whose places were taken.
    overflow: BTreeMap<TypeId, ComponentId>,
}

#[inline(always)]
fn place(type_id: TypeId) -> usize {
    let mut hasher = TypeIdHasher::default();
    type_id.hash(&mut hasher);
    hasher.finish() as usize % TABLE
}

impl Default for Stores {
    fn default() -> Self {
        Self { list: Vec::new(), table: Box::new([NONE; TABLE]), overflow: BTreeMap::new() }
    }
}

impl Stores {
    #[inline(always)]
    pub fn find(&self, type_id: TypeId) -> Option<ComponentId> {
        let id = self.table[place(type_id)];
        match self.list.get(id as usize) {
            Some(store) if store.value_type() == type_id => Some(ComponentId(id)),
            _ => self.displaced(type_id),
        }
    }

    #[cold]
    fn displaced(&self, type_id: TypeId) -> Option<ComponentId> {
        self.overflow.get(&type_id).copied()
    }

    #[inline(always)]
    pub fn id<T: 'static>(&self) -> Option<ComponentId> {
        self.find(TypeId::of::<T>())
    }

    #[inline(always)]
    pub fn of<T: 'static>(&self) -> Option<&TypedStore<T>> {
        match self.list.get(self.table[place(TypeId::of::<T>())] as usize).and_then(Store::typed) {
            None => self[self.displaced(TypeId::of::<T>())?].typed(),
            found => found,
        }
    }

    #[inline]
    pub fn reader<T: 'static>(&self) -> Reader<'_, T> {
        Reader::new(self.of())
    }

    /// A type's store, unless another type has its place in the table. For short cuts only.
    #[inline(always)]
    pub fn in_place<T: 'static>(&mut self) -> Option<(ComponentId, &mut TypedStore<T>)> {
        let id = ComponentId(self.table[place(TypeId::of::<T>())]);
        Some((id, self.at_mut(id)?))
    }

    #[inline(always)]
    pub fn of_mut<T: 'static>(&mut self) -> Option<&mut TypedStore<T>> {
        let id = self.id::<T>()?;
        self.at_mut(id)
    }

    #[inline(always)]
    pub fn at_mut<T: 'static>(&mut self, id: ComponentId) -> Option<&mut TypedStore<T>> {
        self.list.get_mut(id.at())?.typed_mut()
    }

    pub fn push(&mut self, store: Store) -> ComponentId {
        let id = ComponentId(self.list.len() as u32);
        match &mut self.table[place(store.value_type())] {
            free @ &mut NONE => *free = id.0,
            _ => drop(self.overflow.insert(store.value_type(), id)),
        }
        self.list.push(store);
        id
    }

    pub fn ids(&self) -> impl Iterator<Item = ComponentId> + use<> {
        (0..self.list.len() as u32).map(ComponentId)
    }

    /// Adds an empty store for each type that `other` registered after all of these.
    pub fn catch_up_with(&mut self, other: &Self) {
        for store in &other.list[self.list.len().min(other.list.len())..] {
            self.push(store.empty_like(store.storage()));
        }
    }
}

impl Index<ComponentId> for Stores {
    type Output = Store;

    #[inline]
    fn index(&self, id: ComponentId) -> &Store {
        &self.list[id.at()]
    }
}

impl IndexMut<ComponentId> for Stores {
    #[inline]
    fn index_mut(&mut self, id: ComponentId) -> &mut Store {
        &mut self.list[id.at()]
    }
}
