//! The hits that characters and bodies report to the next update.
//!
//! Sleeping bodies report the same hits in every step. Those are handed over as one shared list,
//! which stands for its entries being in `reported`.

use std::collections::BTreeMap;
#[cfg(feature = "dynamics")]
use std::sync::Arc;

#[cfg(feature = "dynamics")]
use parry3d::bounding_volume::BoundingVolume;

use super::update::Contacts;
use super::{ColliderId, CollisionWorld};
use crate::geometry::Gap;
use crate::{ColliderRef, CollisionResponse, Manifold};

type Pair<Id> = [ColliderRef<Id>; 2];
pub(crate) type Hits<Id> = BTreeMap<Pair<Id>, Manifold>;

/// From this many hits on, those of colliders that have gone are dropped at each doubling.
const MANY: usize = 1024;

impl<Id: ColliderId> Contacts<Id> {
    /// Every hit since the last update.
    pub fn all_reported(&self) -> Hits<Id> {
        let mut all = self.resting.as_deref().cloned().unwrap_or_default();
        all.extend(self.reported.iter().map(|(&pair, &hit)| (pair, hit)));
        all
    }

    /// Moves the shared hits into `reported`.
    pub fn spell_out_resting(&mut self) {
        if self.resting.is_some() {
            (self.reported, self.resting) = (self.all_reported(), None);
        }
    }
}

impl<Id: ColliderId> CollisionWorld<Id> {
    /// Has the next update report a hit from slot `a` to slot `b`, even if they part before it.
    pub(crate) fn report_hit(&mut self, a: u32, b: u32, gap: Gap) {
        let contact = self.touch([a, b], CollisionResponse::Block, gap).contact;
        self.report(contact.key(), contact.manifold);
    }

    fn report(&mut self, pair: Pair<Id>, hit: Manifold) {
        let Self { contacts, slots, .. } = self;
        let resting = contacts.resting.as_ref().map_or(0, |hits| hits.len());
        if resting + contacts.reported.len() + 1 >= resting.max(MANY).next_power_of_two() {
            contacts.spell_out_resting();
        }
        let reported = &mut contacts.reported;
        let is_new = reported.insert(pair, hit).is_none() && contacts.resting.is_none();
        // With no updates, as in a pause, hits on colliders that have gone would pile up.
        if is_new && reported.len() >= MANY && reported.len().is_power_of_two() {
            reported.retain(|pair, _| pair.iter().all(|side| slots.contains_key(&side.collider)));
        }
    }

    /// The hit from slot `a` to slot `b`, if an update would find the two touching.
    #[cfg(feature = "dynamics")]
    pub(crate) fn touching_hit(&self, a: u32, b: u32, gap: Gap) -> Option<(Pair<Id>, Manifold)> {
        let are_near = self.culls[a as usize].bounds.intersects(&self.culls[b as usize].bounds);
        let contact = self.touch([a, b], CollisionResponse::Block, gap).contact;
        (are_near && self.measure(a, b).is_some()).then(|| (contact.key(), contact.manifold))
    }

    /// Reports each of `hits`.
    #[cfg(feature = "dynamics")]
    pub(crate) fn report_resting(&mut self, hits: &Arc<Hits<Id>>) {
        let Self { contacts, slots, .. } = self;
        if contacts.resting.as_ref().is_some_and(|old| !Arc::ptr_eq(old, hits)) {
            contacts.spell_out_resting();
        }
        if contacts.reported.keys().flatten().all(|side| slots.contains_key(&side.collider)) {
            contacts.reported.retain(|pair, _| !hits.contains_key(pair));
            contacts.resting = Some(hits.clone());
        } else {
            hits.iter().for_each(|(&pair, &hit)| self.report(pair, hit));
        }
    }
}
