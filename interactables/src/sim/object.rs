//! Placed objects and their store.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use playhouse_math::Vec3;
use serde::{Deserialize, Serialize};

use super::blueprint::Blueprint;
use super::state::ObjectState;
use crate::handle::Listed;
use crate::{InteractionSpec, MemberHandle, ObjectHandle, ObjectSpec, PartSpec, Placement};

/// A member of an object. Keys sort in the order that the objects were added.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Key {
    rank: u64,
    slot: u32,
    index: u32,
}

impl Key {
    pub(crate) fn index(self) -> usize {
        self.index as usize
    }

    /// Another member of the same object.
    pub(crate) fn at(self, index: usize) -> Self {
        Self { index: index as u32, ..self }
    }
}

/// The pack that placed an object, and where it said to.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Origin {
    pub pack: String,
    pub placement: Placement,
}

/// An object in a simulation.
#[derive(Clone)]
pub struct PlacedObject {
    pub(crate) id: String,
    pub(crate) handle: ObjectHandle,
    /// How many times it has been given another spec.
    pub(crate) revision: u32,
    /// Its place in the order of adding.
    pub(crate) rank: u64,
    pub(crate) blueprint: Arc<Blueprint>,
    pub(crate) placement: Placement,
    pub(crate) origin: Option<Origin>,
    pub(crate) state: ObjectState,
}

impl fmt::Debug for PlacedObject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut summary = f.debug_struct("PlacedObject");
        summary.field("id", &self.id).field("type", &self.spec().type_name);
        summary.field("placement", &self.placement).finish_non_exhaustive()
    }
}

impl PlacedObject {
    /// Its id.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Its handle.
    pub fn handle(&self) -> ObjectHandle {
        self.handle
    }

    /// Its spec.
    pub fn spec(&self) -> &ObjectSpec {
        &self.blueprint.given
    }

    /// How many times its spec has been replaced.
    pub fn revision(&self) -> u32 {
        self.revision
    }

    /// Where it stands.
    pub fn placement(&self) -> Placement {
        self.placement
    }

    /// The name of the pack that placed it, if one did.
    pub fn pack(&self) -> Option<&str> {
        self.origin.as_ref().map(|origin| origin.pack.as_str())
    }

    /// Its interactions, derived and explicit.
    pub fn interactions(&self) -> &[InteractionSpec] {
        self.members()
    }

    pub(crate) fn key(&self, index: usize) -> Key {
        Key { rank: self.rank, slot: self.handle.slot, index: index as u32 }
    }

    pub(crate) fn members<M: Listed>(&self) -> &[M] {
        M::of(&self.blueprint.derived)
    }

    /// Each member of one kind, with its key.
    pub(crate) fn each<M: Listed>(&self) -> impl Iterator<Item = (Key, &M)> {
        self.members::<M>().iter().enumerate().map(|(index, member)| (self.key(index), member))
    }

    pub(crate) fn find<M: Listed>(&self, id: &str) -> Option<Key> {
        self.each::<M>().find(|(_, member)| member.id() == id).map(|(key, _)| key)
    }

    /// The member that an optional field of the spec names.
    pub(crate) fn named<M: Listed>(&self, id: &Option<String>) -> Option<Key> {
        self.find::<M>(id.as_ref()?)
    }

    pub(crate) fn member_handle<M>(&self, key: Key) -> MemberHandle<M> {
        MemberHandle {
            object: self.handle,
            revision: self.revision,
            index: key.index,
            kind: PhantomData,
        }
    }

    /// The part that something rides on, and its t.
    pub(crate) fn carrier(&self, part: &Option<String>) -> Option<(&PartSpec, f32)> {
        let index = self.named::<PartSpec>(part)?.index();
        Some((&self.members()[index], self.state.parts[index].t))
    }

    /// Where in the world a point is now, given the part that it rides on.
    pub(crate) fn locate(&self, point: Vec3, part: &Option<String>) -> Vec3 {
        self.placement.to_world(self.carrier(part).map_or(point, |(part, t)| part.carry(t, point)))
    }
}

/// The objects, by slot, by id and in order.
#[derive(Clone, Default)]
pub(crate) struct Objects {
    slots: Vec<Option<Arc<PlacedObject>>>,
    free: BTreeSet<u32>,
    by_id: Arc<BTreeMap<String, u32>>,
    by_rank: Arc<BTreeMap<u64, u32>>,
    /// Serials and ranks both count up from here.
    pub next_serial: u64,
}

impl Objects {
    pub(crate) fn len(&self) -> usize {
        self.by_id.len()
    }

    /// The handle for a new object.
    pub(crate) fn allocate(&mut self) -> ObjectHandle {
        let slot = self.free.first().copied().unwrap_or(self.slots.len() as u32);
        self.next_serial += 1;
        ObjectHandle { serial: self.next_serial - 1, slot }
    }

    pub(crate) fn insert(&mut self, object: PlacedObject) -> Key {
        let (slot, key) = (object.handle.slot, object.key(0));
        while self.slots.len() <= slot as usize {
            self.free.insert(self.slots.len() as u32);
            self.slots.push(None);
        }
        self.free.remove(&slot);
        Arc::make_mut(&mut self.by_id).insert(object.id.clone(), slot);
        Arc::make_mut(&mut self.by_rank).insert(object.rank, slot);
        self.slots[slot as usize] = Some(Arc::new(object));
        key
    }

    pub(crate) fn remove(&mut self, key: Key) -> PlacedObject {
        let object = self.slots[key.slot as usize].take().expect("keys name live objects");
        self.free.insert(key.slot);
        Arc::make_mut(&mut self.by_id).remove(&object.id);
        Arc::make_mut(&mut self.by_rank).remove(&object.rank);
        Arc::unwrap_or_clone(object)
    }

    pub(crate) fn in_slot(&self, slot: u32) -> Option<&PlacedObject> {
        self.slots.get(slot as usize)?.as_deref()
    }

    pub(crate) fn by_id(&self, id: &str) -> Option<&PlacedObject> {
        self.in_slot(*self.by_id.get(id)?)
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = &str> + Clone {
        self.by_id.keys().map(String::as_str)
    }

    /// In the order of adding.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &PlacedObject> {
        self.by_rank.values().filter_map(|&slot| self.in_slot(slot))
    }
}

impl std::ops::Index<Key> for Objects {
    type Output = PlacedObject;

    fn index(&self, key: Key) -> &PlacedObject {
        self.in_slot(key.slot).expect("keys name live objects")
    }
}

impl std::ops::IndexMut<Key> for Objects {
    fn index_mut(&mut self, key: Key) -> &mut PlacedObject {
        Arc::make_mut(self.slots[key.slot as usize].as_mut().expect("keys name live objects"))
    }
}
