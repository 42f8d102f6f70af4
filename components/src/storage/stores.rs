//! Finding the store of a type.

use std::any::TypeId;
use std::hash::{Hash, Hasher};
use std::ops::{Index, IndexMut};

use super::{NONE, Store, TypedStore};

/// A component type's place among those that a world has registered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ComponentId(pub(crate) u32);

impl ComponentId {
    #[inline]
    pub(crate) fn at(self) -> usize {
        self.0 as usize
    }
}

/// The stores, under an open-addressed table. A type's hash is a constant, so a lookup is two loads
/// and a comparison.
pub(crate) struct Stores {
    list: Vec<Store>,
    table: Vec<u32>,
}

#[inline]
fn hash(type_id: TypeId) -> usize {
    struct Identity(u64);

    impl Hasher for Identity {
        #[inline]
        fn write(&mut self, bytes: &[u8]) {
            self.0 = bytes.iter().fold(self.0, |hash, &byte| hash.rotate_left(8) ^ u64::from(byte));
        }

        #[inline]
        fn write_u64(&mut self, value: u64) {
            self.0 ^= value;
        }

        #[inline]
        fn finish(&self) -> u64 {
            self.0
        }
    }

    let mut hasher = Identity(0);
    type_id.hash(&mut hasher);
    hasher.finish() as usize
}

impl Default for Stores {
    fn default() -> Self {
        Self { list: Vec::new(), table: vec![NONE; 256] }
    }
}

impl Stores {
    #[inline]
    pub fn find(&self, type_id: TypeId) -> Option<ComponentId> {
        let id = self.table[hash(type_id) & (self.table.len() - 1)];
        if self.list.get(id as usize)?.value_type() == type_id {
            return Some(ComponentId(id));
        }
        self.probe(type_id)
    }

    #[cold]
    fn probe(&self, type_id: TypeId) -> Option<ComponentId> {
        let ids = self.places(type_id).map(|place| self.table[place]).take_while(|&id| id != NONE);
        ids.map(ComponentId).find(|&id| self[id].value_type() == type_id)
    }

    fn places(&self, type_id: TypeId) -> impl Iterator<Item = usize> + use<> {
        let (len, start) = (self.table.len(), hash(type_id) % self.table.len());
        (start..len).chain(0..start)
    }

    #[inline]
    pub fn id<T: 'static>(&self) -> Option<ComponentId> {
        self.find(TypeId::of::<T>())
    }

    #[inline]
    pub fn of<T: 'static>(&self) -> Option<&TypedStore<T>> {
        self.list.get(self.id::<T>()?.at())?.typed()
    }

    #[inline]
    pub fn of_mut<T: 'static>(&mut self) -> Option<&mut TypedStore<T>> {
        let id = self.id::<T>()?;
        self.at_mut(id)
    }

    #[inline]
    pub fn at_mut<T: 'static>(&mut self, id: ComponentId) -> Option<&mut TypedStore<T>> {
        self.list.get_mut(id.at())?.typed_mut()
    }

    pub fn push(&mut self, store: Store) -> ComponentId {
        let id = self.list.len();
        self.list.push(store);
        let mut unplaced = id;
        if self.list.len() * 16 > self.table.len() {
            self.table = vec![NONE; self.table.len() * 2];
            unplaced = 0;
        }
        for id in unplaced..=id {
            let mut places = self.places(self.list[id].value_type());
            if let Some(place) = places.find(|&place| self.table[place] == NONE) {
                self.table[place] = id as u32;
            }
        }
        ComponentId(id as u32)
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
