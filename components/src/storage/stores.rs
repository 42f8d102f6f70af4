//! Finding the store of a type.
#![allow(unsafe_code, reason = "a key stands for a check of its store's type that has been made")]

use std::any::TypeId;
use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use super::{NONE, Reader, Store, TypedStore};
use crate::type_map::TypeIdHasher;
use crate::world::Identity;

/// A component type's place among those that a world has registered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ComponentId(pub(crate) u32);

impl ComponentId {
    #[inline]
    pub(crate) fn at(self) -> usize {
        self.0 as usize
    }
}

/// Proof that one set of stores has that of `T` at an id, for a loop that finds it many times.
pub(crate) struct StoreKey<T> {
    owner: Identity,
    id: ComponentId,
    values: PhantomData<fn(T) -> T>,
}

impl<T> StoreKey<T> {
    #[inline(always)]
    pub fn id(self) -> ComponentId {
        self.id
    }
}

impl<T> Clone for StoreKey<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for StoreKey<T> {}

const TABLE: usize = 2048;

/// The stores, under a table of fixed size. A type's place there is a constant, so a lookup is two
/// loads and a comparison.
pub(crate) struct Stores {
    identity: Identity,
    /// It only grows, and a store is only ever replaced by one of the same type.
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
        Self {
            identity: Identity::default(),
            list: Vec::new(),
            table: Box::new([NONE; TABLE]),
            overflow: BTreeMap::new(),
        }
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

    #[inline]
    pub fn key<T: 'static>(&self, id: ComponentId) -> Option<StoreKey<T>> {
        self.list.get(id.at())?.typed::<T>()?;
        Some(StoreKey { owner: self.identity, id, values: PhantomData })
    }

    /// A key's store, unless the key is for other stores than these.
    #[inline(always)]
    pub fn open<T>(&mut self, key: StoreKey<T>) -> Option<&mut TypedStore<T>> {
        // SAFETY: these stores had one of `T` there when the key was made, so they still have, and
        // `TypedStore` is a transparent wrapper.
        (key.owner == self.identity)
            .then(|| unsafe { &mut *self.list.as_mut_ptr().add(key.id.at()).cast() })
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
