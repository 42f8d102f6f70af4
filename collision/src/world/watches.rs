//! What would disturb the colliders of a resting body or a standing character.

use std::collections::BTreeSet;

use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::Bvh;

use super::{ColliderId, CollisionWorld, IdMap};
use crate::CollisionResponse;

/// Each watcher is a slot. It minds a list of slots, and whatever blocks it and enters its region.
#[derive(Clone)]
pub(crate) struct Watches<Id> {
    regions: Bvh,
    /// The owner of each watcher, and what it minds.
    watchers: IdMap<u32, (Id, Vec<u32>)>,
    /// A slot, and a watcher that minds it.
    minded: BTreeSet<[u32; 2]>,
}

impl<Id> Default for Watches<Id> {
    fn default() -> Self {
        Self { regions: Bvh::new(), watchers: IdMap::default(), minded: BTreeSet::new() }
    }
}

impl<Id: ColliderId> Watches<Id> {
    /// A watcher always minds itself.
    pub fn add(&mut self, watcher: u32, owner: Id, region: Aabb, mut slots: Vec<u32>) {
        slots.push(watcher);
        self.minded.extend(slots.iter().map(|&slot| [slot, watcher]));
        self.watchers.insert(watcher, (owner, slots));
        self.regions.insert(region, watcher);
    }

    pub fn remove(&mut self, watcher: u32) {
        let Some((_, slots)) = self.watchers.remove(&watcher) else { return };
        slots.into_iter().for_each(|slot| _ = self.minded.remove(&[slot, watcher]));
        self.regions.remove(watcher);
    }

    /// The watchers whose regions reach into `bounds`, each with its owner.
    pub fn around<'a>(&'a self, bounds: &'a Aabb) -> impl Iterator<Item = (u32, Id)> {
        self.regions.intersect_aabb(bounds).map(|watcher| (watcher, self.watchers[&watcher].0))
    }

    /// The owners of the watchers that mind `slot`.
    pub fn minding(&self, slot: u32) -> impl Iterator<Item = Id> {
        let watchers = self.minded.range([slot, 0]..).take_while(move |it| it[0] == slot);
        watchers.map(|it| self.watchers[&it[1]].0)
    }
}

impl<Id: ColliderId> CollisionWorld<Id> {
    /// The owners of the watchers that the collider in `slot` blocks and is near.
    pub(crate) fn blocked_watchers<'a>(
        &'a self,
        watches: &'a Watches<Id>,
        slot: u32,
    ) -> impl Iterator<Item = Id> {
        let around = watches.around(&self.culls[slot as usize].bounds);
        around
            .filter(move |it| self.response(it.0, slot) == CollisionResponse::Block)
            .map(|it| it.1)
    }

    /// Whether `slot` holds a collider now.
    pub(crate) fn is_used(&self, slot: u32) -> bool {
        (slot as usize) < self.entries.len() && self.slot(self.who(slot).collider) == Some(slot)
    }

    /// Ends the rest of the bodies, joints and characters that the changes to colliders concern.
    pub(crate) fn rouse_disturbed(&mut self) {
        let mut stirred = std::mem::take(&mut self.entries.stirred);
        if !stirred.slots().is_empty() {
            self.disturb_characters(stirred.slots());
            #[cfg(feature = "dynamics")]
            self.disturb_bodies(stirred.slots());
            stirred.clear();
        }
        self.entries.stirred = stirred;
    }
}
