//! Copies of a world in memory, and going back to them.
//!
//! Colliders and contacts are held in pages that checkpoints share, and the world notes which it
//! has changed since the last one. Characters are cloned, and so are bodies unless all are at rest.

use std::collections::BTreeMap;
use std::fmt;
use std::hash::BuildHasher;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use parry3d::bounding_volume::BoundingVolume;
use parry3d::math::Vector;
use playhouse_math::Vec3;

use super::pages::Pages;
use super::passing::Passing;
use super::update::Touch;
use super::{ColliderId, CollisionWorld, Cull, Entry, Hits};
use crate::ColliderRef;
use crate::character::Footing;
use crate::geometry::Solid;

/// How many groups the contacts are spread over, by a hash of their pair.
const BUCKETS: u64 = 4096;

type Pair<Id> = [ColliderRef<Id>; 2];

/// Each contact has a number that no other copy has, so that two buckets are quickly compared.
type Bucket<Id> = Vec<(u64, Touch<Id>)>;

/// A [`CollisionWorld`] at one moment, from [`checkpoint`](CollisionWorld::checkpoint).
pub struct CollisionCheckpoint<Id> {
    shared: Shared<Id>,
    reach: usize,
    free: Vec<u32>,
    dirty: Vec<u32>,
    orphaned: bool,
    reported: Hits<Id>,
    resting: Option<Arc<Hits<Id>>>,
    characters: BTreeMap<Id, Option<Footing<Id>>>,
    #[cfg(feature = "dynamics")]
    bodies: crate::body::Bodies<Id>,
    passing: Passing<Id>,
    gravity: Vec3,
}

/// The part that checkpoints share. The world keeps that of the last one that it matched.
#[derive(Clone)]
pub(super) struct Shared<Id> {
    slots: Pages<Slot<Id>>,
    buckets: Pages<Bucket<Id>>,
}

impl<Id> Default for Shared<Id> {
    fn default() -> Self {
        Self { slots: Pages::default(), buckets: Pages::default() }
    }
}

struct Slot<Id> {
    entry: Entry<Id>,
    solid: Solid,
    cull: Cull,
    is_used: bool,
}

fn bucket_of<Id: ColliderId>(key: Pair<Id>) -> usize {
    (foldhash::fast::FixedState::default().hash_one(key) % BUCKETS) as usize
}

fn only_in<'a, Id>(
    own: &'a [(u64, Touch<Id>)],
    other: &'a [(u64, Touch<Id>)],
) -> impl Iterator<Item = &'a Touch<Id>> {
    own.iter().filter(|own| other.iter().all(|other| other.0 != own.0)).map(|(_, touch)| touch)
}

fn find<Id: ColliderId>(sorted: &[Touch<Id>], key: Pair<Id>) -> Result<usize, usize> {
    sorted.binary_search_by_key(&key, |touch| touch.contact.key())
}

impl<Id: ColliderId> CollisionWorld<Id> {
    /// Copies the world, to [`rewind`](Self::rewind) to. It costs in proportion to the characters,
    /// to the bodies unless all are at rest, and to the colliders and contacts that have changed
    /// since the last one.
    ///
    /// ```
    /// use playhouse_collision::math::{ORIGIN, UP};
    /// use playhouse_collision::{Collider, CollisionWorld};
    ///
    /// let mut world = CollisionWorld::new();
    /// world.insert(1, Collider::sphere(0.5), ORIGIN)?;
    /// let before = world.checkpoint();
    /// world.set_transform(1, UP)?;
    /// world.rewind(&before);
    /// assert_eq!(world.transform(1), Some(ORIGIN.into()));
    /// # Ok::<(), playhouse_collision::CollisionError>(())
    /// ```
    pub fn checkpoint(&mut self) -> CollisionCheckpoint<Id> {
        self.share_changes();
        #[cfg(feature = "dynamics")]
        self.check_rest();
        CollisionCheckpoint {
            shared: self.shared.clone(),
            reach: self.entries.len(),
            free: self.free.clone(),
            dirty: self.dirty.slots().to_vec(),
            orphaned: self.contacts.orphaned,
            reported: self.contacts.reported.clone(),
            resting: self.contacts.resting.clone(),
            characters: self.characters.clone(),
            #[cfg(feature = "dynamics")]
            bodies: self.bodies.clone(),
            passing: self.passing.clone(),
            gravity: self.gravity,
        }
    }

    /// Becomes the world of a checkpoint, which may be another's, and goes on as that would have.
    pub fn rewind(&mut self, checkpoint: &CollisionCheckpoint<Id>) {
        self.share_changes();
        let old = std::mem::replace(&mut self.shared, checkpoint.shared.clone());
        self.put_slots(&old.slots, checkpoint);
        self.put_contacts(&old.buckets, &checkpoint.shared.buckets);
        self.free.clone_from(&checkpoint.free);
        self.dirty.clear();
        checkpoint.dirty.iter().for_each(|&slot| self.dirty.add(slot));
        self.contacts.orphaned = checkpoint.orphaned;
        self.contacts.reported.clone_from(&checkpoint.reported);
        self.contacts.resting.clone_from(&checkpoint.resting);
        self.characters.clone_from(&checkpoint.characters);
        #[cfg(feature = "dynamics")]
        {
            self.bodies.clone_from(&checkpoint.bodies);
            self.entries.watch(self.bodies.rest.is_some());
        }
        self.passing.clone_from(&checkpoint.passing);
        self.gravity = checkpoint.gravity;
    }

    /// Brings the shared part up to date.
    fn share_changes(&mut self) {
        for slot in self.entries.take_changed() {
            let (at, entry) = (slot as usize, self.entries[slot as usize].clone());
            let is_used = self.slot(entry.who.collider) == Some(slot);
            let (solid, cull) = (self.solids[at].clone(), self.culls[at]);
            self.shared.slots.set(at, Slot { entry, solid, cull, is_used });
        }

        let (current, buckets) = (&self.contacts.current, &mut self.shared.buckets);
        let mut keys = self.contacts.changed.replace(Vec::new()).unwrap_or_else(|| {
            *buckets = Pages::default();
            current.iter().map(|touch| touch.contact.key()).collect()
        });
        keys.sort_unstable();
        keys.dedup();
        static COPIES: AtomicU64 = AtomicU64::new(0);
        for (number, key) in (COPIES.fetch_add(keys.len() as u64, Relaxed)..).zip(keys) {
            let bucket = buckets.edit(bucket_of(key));
            bucket.retain(|(_, touch)| touch.contact.key() != key);
            bucket.extend(find(current, key).ok().map(|at| (number, current[at])));
        }
    }

    fn put_slots(&mut self, old: &Pages<Slot<Id>>, checkpoint: &CollisionCheckpoint<Id>) {
        let changes: Vec<_> = old.unshared(&checkpoint.shared.slots).collect();
        let who = |slot: Option<&Slot<Id>>| slot.filter(|it| it.is_used).map(|it| it.entry.who);
        // A collider may go from one slot to another, so all leave before any arrives.
        for &(at, old, new) in &changes {
            if let Some(leaving) = who(old).filter(|&it| Some(it) != who(new)) {
                self.slots.remove(&leaving.collider);
                self.vacate(at as u32, leaving.owner);
            }
        }
        self.entries.truncate(checkpoint.reach);
        self.solids.truncate(checkpoint.reach);
        self.culls.truncate(checkpoint.reach);
        for &(at, _, new) in &changes {
            if let Some(Slot { entry, solid, cull, .. }) = new {
                self.fill(at, entry.clone(), solid.clone(), *cull);
            }
        }
        for (at, old, new) in changes {
            let Some(Slot { entry, cull, .. }) = new.filter(|it| it.is_used) else { continue };
            let stayed = old.filter(|_| who(old) == Some(entry.who));
            if stayed.is_none() {
                self.enlist(at as u32, entry.who);
            }
            self.set_swept(at as u32, entry.collider.swept);
            if stayed.is_some_and(|old| old.cull.bounds.intersects(&cull.bounds)) {
                self.broad.moved(at as u32, &cull.bounds, Vector::ZERO);
            } else {
                self.broad.insert(at as u32, cull.bounds);
            }
        }
        self.entries.take_changed();
    }

    fn put_contacts(&mut self, old: &Pages<Bucket<Id>>, new: &Pages<Bucket<Id>>) {
        let current = &mut self.contacts.current;
        // The contacts that begin, and with `None` those that end.
        let mut edits = BTreeMap::new();
        for (_, old, new) in old.unshared(new) {
            let [old, new] = [old, new].map(|bucket| bucket.map_or(&[][..], Vec::as_slice));
            let ended = only_in(old, new).map(|it| it.contact.key());
            let ended = ended.filter(|&key| only_in(new, old).all(|it| it.contact.key() != key));
            edits.extend(ended.map(|key| (key, None)));
            for touch in only_in(new, old) {
                match find(current, touch.contact.key()) {
                    Ok(at) => current[at] = *touch,
                    Err(_) => _ = edits.insert(touch.contact.key(), Some(*touch)),
                }
            }
        }
        if let Some(partners) = self.contacts.partners.get_mut() {
            let keys = |begins| edits.iter().filter(move |it| it.1.is_some() == begins);
            partners.change(keys(false).map(|it| *it.0), keys(true).map(|it| *it.0));
        }
        // Only the stretch of the list between the first and the last is made anew.
        let Some(&first) = edits.keys().next() else { return };
        let (Ok(start) | Err(start)) = find(current, first);
        let (mut stretch, mut end) = (Vec::new(), start);
        for (key, begun) in edits {
            let (Ok(at) | Err(at)) = find(current, key);
            stretch.extend_from_slice(&current[end..at]);
            stretch.extend(begun);
            end = at + usize::from(begun.is_none());
        }
        current.splice(start..end, stretch);
    }
}

impl<Id> fmt::Debug for CollisionCheckpoint<Id> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CollisionCheckpoint").finish_non_exhaustive()
    }
}
