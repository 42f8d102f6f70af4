//! Copies of a world in memory, and going back to them.
//!
//! Colliders and contacts are held in pages that checkpoints share, and the world notes which it
//! has changed since the last one. Characters are cloned, and so are bodies unless all are at rest.

use std::collections::BTreeMap;
use std::fmt;

use parry3d::bounding_volume::BoundingVolume;
use parry3d::math::Vector;
use playhouse_math::Vec3;

use super::contact_list::ContactList;
use super::hits::Reports;
use super::pages::Pages;
use super::passing::Passing;
use super::{ColliderId, CollisionWorld, Cull, Entry, Pair};
use crate::character::Footing;
use crate::geometry::Solid;

/// A [`CollisionWorld`] at one moment, from [`checkpoint`](CollisionWorld::checkpoint).
pub struct CollisionCheckpoint<Id> {
    slots: Pages<Slot<Id>>,
    reach: usize,
    free: Vec<u32>,
    dirty: Vec<u32>,
    contacts: ContactList<Id>,
    orphaned: bool,
    fleeting: Vec<(Pair<Id>, [u32; 2])>,
    reports: Reports<Id>,
    characters: BTreeMap<Id, Option<Footing<Id>>>,
    #[cfg(feature = "dynamics")]
    bodies: crate::body::Bodies<Id>,
    passing: Passing<Id>,
    gravity: Vec3,
}

pub(super) struct Slot<Id> {
    entry: Entry<Id>,
    solid: Solid,
    cull: Cull,
    is_used: bool,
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
        self.rouse_disturbed();
        CollisionCheckpoint {
            slots: self.shared.clone(),
            reach: self.entries.len(),
            free: self.free.clone(),
            dirty: self.dirty.slots().to_vec(),
            contacts: self.contacts.current.clone(),
            orphaned: self.contacts.orphaned,
            fleeting: self.contacts.fleeting.clone(),
            reports: self.reports.clone(),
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
        let old = std::mem::replace(&mut self.shared, checkpoint.slots.clone());
        self.put_slots(&old, checkpoint);
        self.free.clone_from(&checkpoint.free);
        self.dirty.clear();
        checkpoint.dirty.iter().for_each(|&slot| self.dirty.add(slot));
        self.contacts.rewind(&checkpoint.contacts, checkpoint.orphaned);
        self.contacts.fleeting.clone_from(&checkpoint.fleeting);
        self.reports.clone_from(&checkpoint.reports);
        #[cfg(feature = "dynamics")]
        self.bodies.clone_from(&checkpoint.bodies);
        if self.passing != checkpoint.passing || self.gravity != checkpoint.gravity {
            self.passing.clone_from(&checkpoint.passing);
            self.standing.disturb_all();
        }
        self.gravity = checkpoint.gravity;
        self.rewind_characters(&checkpoint.characters);
        // The bodies that rest came with the checkpoint, so only characters mind what was put back.
        let stirred = self.entries.stirred.slots().to_vec();
        self.entries.stirred.clear();
        self.disturb_characters(&stirred);
    }

    /// Brings the shared part up to date.
    fn share_changes(&mut self) {
        for slot in self.entries.take_changed() {
            let (at, entry) = (slot as usize, self.entries[slot as usize].clone());
            let is_used = self.slot(entry.who.collider) == Some(slot);
            let (solid, cull) = (self.solids[at].clone(), self.culls[at]);
            self.shared.set(at, Slot { entry, solid, cull, is_used });
        }
    }

    fn put_slots(&mut self, old: &Pages<Slot<Id>>, checkpoint: &CollisionCheckpoint<Id>) {
        let changes: Vec<_> = old.unshared(&checkpoint.slots).collect();
        let who = |slot: Option<&Slot<Id>>| slot.filter(|it| it.is_used).map(|it| it.entry.who);
        // A collider may go from one slot to another, so all leave before any arrives.
        for &(at, old, new) in &changes {
            if let Some(leaving) = who(old).filter(|&it| Some(it) != who(new)) {
                self.slots.remove(&leaving.collider);
                self.vacate(at as u32, leaving.owner);
                self.entries.stirred.add(at as u32);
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
}

impl<Id> fmt::Debug for CollisionCheckpoint<Id> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CollisionCheckpoint").finish_non_exhaustive()
    }
}
