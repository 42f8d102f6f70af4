//! Finding contacts, and turning the difference from last time into events.

use std::collections::BTreeMap;
use std::mem;
use std::sync::{Arc, OnceLock};

use parry3d::bounding_volume::BoundingVolume;

use super::partners::Partners;
use super::{ColliderId, CollisionWorld, Hits, RESTING_GAP};
use crate::geometry::Gap;
use crate::{ColliderRef, CollisionEvent, CollisionResponse, Contact, Manifold};

#[derive(Clone, Copy)]
pub(super) struct Touch<Id> {
    pub contact: Contact<Id>,
    pub slots: [u32; 2],
}

impl<Id: PartialEq> Touch<Id> {
    /// Whether the two are the same, down to the sign of a zero.
    fn is(&self, other: &Self) -> bool {
        let bits = |Manifold { normal, point, depth, .. }: Manifold| {
            (normal.map(f32::to_bits), point.map(f32::to_bits), depth.to_bits())
        };
        (self.slots, &self.contact) == (other.slots, &other.contact)
            && bits(self.contact.manifold) == bits(other.contact.manifold)
    }
}

pub(super) struct Contacts<Id> {
    /// In order of key.
    pub current: Vec<Touch<Id>>,
    /// The slots in `current` mean nothing, so none of it can be kept without a new test.
    pub orphaned: bool,
    /// Hits that characters and bodies ran into since the last update, and may have left again.
    pub reported: Hits<Id>,
    /// More of them, from sleeping bodies. Where a pair is in both, `reported` has the later hit.
    pub resting: Option<Arc<Hits<Id>>>,
    /// An index of `current`, from the first time that it is needed.
    pub partners: OnceLock<Partners<Id>>,
    /// The pairs that may have changed since the last checkpoint. `None` stands for all.
    pub changed: Option<Vec<[ColliderRef<Id>; 2]>>,
    found: Vec<Touch<Id>>,
    spare: Vec<Touch<Id>>,
    candidates: Vec<[u32; 2]>,
    ended: Vec<Contact<Id>>,
    begun: Vec<Contact<Id>>,
}

impl<Id> Default for Contacts<Id> {
    fn default() -> Self {
        Self {
            current: Vec::new(),
            orphaned: false,
            reported: BTreeMap::new(),
            resting: None,
            partners: OnceLock::new(),
            changed: None,
            found: Vec::new(),
            spare: Vec::new(),
            candidates: Vec::new(),
            ended: Vec::new(),
            begun: Vec::new(),
        }
    }
}

impl<Id> Contacts<Id> {
    pub fn orphaned(self) -> Self {
        Self { current: self.current, orphaned: true, ..Self::default() }
    }
}

impl<Id: ColliderId> CollisionWorld<Id> {
    /// Finds what touches now, and returns the events since the last update: ends, then begins,
    /// then hits, each in order of the pair's owners and colliders. It moves nothing.
    ///
    /// The work is done whether or not the events are read. Only pairs with a changed side are
    /// tested, and an update after no change does nothing.
    pub fn update(&mut self) -> impl Iterator<Item = CollisionEvent<Id>> + use<'_, Id> {
        self.find_contacts();
        let hits = self.contacts().filter(|contact| contact.response == CollisionResponse::Block);
        let ends = self.contacts.ended.iter().copied().map(CollisionEvent::end);
        let begins = self.contacts.begun.iter().copied().map(CollisionEvent::begin);
        ends.chain(begins).chain(hits.copied().map(CollisionEvent::Hit))
    }

    /// Every pair that touched at the last update, in order of owners and colliders.
    pub fn contacts(&self) -> impl ExactSizeIterator<Item = &Contact<Id>> {
        self.contacts.current.iter().map(|touch| &touch.contact)
    }

    /// The contacts of an owner or collider at the last update, each with it as side `a`.
    pub fn contacts_of(&self, id: Id) -> impl Iterator<Item = Contact<Id>> {
        let Contacts { current, partners, .. } = &self.contacts;
        let partners = partners.get_or_init(|| Partners::new(self.contacts().map(Contact::key)));
        partners.of(id).filter_map(move |key| {
            let at = current.binary_search_by_key(&key, |touch| touch.contact.key()).ok()?;
            current[at].contact.seen_from(id)
        })
    }

    pub(super) fn touch(
        &self,
        [a, b]: [u32; 2],
        response: CollisionResponse,
        gap: Gap,
    ) -> Touch<Id> {
        let manifold = Manifold::from_gap(gap);
        let contact = Contact { a: self.who(a), b: self.who(b), response, manifold };
        if contact.a < contact.b {
            Touch { contact, slots: [a, b] }
        } else {
            Touch { contact: contact.flipped(), slots: [b, a] }
        }
    }

    fn find_contacts(&mut self) {
        self.contacts.ended.clear();
        self.contacts.begun.clear();
        #[cfg(feature = "dynamics")]
        if self.contacts.resting.clone().is_some_and(|hits| self.still_touch(&hits)) {
            self.contacts.resting = None;
        }
        self.contacts.spell_out_resting();
        let quiet = self.dirty.slots().is_empty() && self.contacts.reported.is_empty();
        if quiet && !self.contacts.orphaned {
            return;
        }

        // Where a pair is found twice the first finding counts: a sweep knows which side it came
        // in by, and a test of where things are now is fresher than a report.
        let mut found = mem::take(&mut self.contacts.found);
        found.clear();
        self.sweep(&mut found);
        let reported = self.take_reported();
        let passing: Vec<_> = found.iter().chain(&reported).map(|touch| touch.slots[0]).collect();
        passing.iter().for_each(|&slot| self.dirty.add(slot));
        self.test_changed_pairs(&mut found);
        if passing.is_empty() {
            found.sort_unstable_by_key(|touch| touch.contact.key());
        } else {
            found.extend(reported);
            found.sort_by_key(|touch| touch.contact.key());
            found.dedup_by_key(|touch| touch.contact.key());
        }

        self.merge(&found);
        let Contacts { ended, begun, partners, .. } = &mut self.contacts;
        if let Some(partners) = partners.get_mut() {
            partners.change(ended.iter().map(Contact::key), begun.iter().map(Contact::key));
        }
        self.contacts.found = found;
        self.dirty.clear();
        // A contact made in passing must be tested again even if nothing moves.
        passing.iter().for_each(|&slot| self.dirty.add(slot));
    }

    fn take_reported(&mut self) -> Vec<Touch<Id>> {
        let reported = mem::take(&mut self.contacts.reported);
        let slot =
            |side: ColliderRef<Id>| self.slot(side.collider).filter(|&it| self.who(it) == side);
        let still_blocking = |([a, b], manifold): ([ColliderRef<Id>; 2], Manifold)| {
            let slots = [slot(a)?, slot(b)?];
            let response = self.response(slots[0], slots[1]);
            let contact = Contact { a, b, response, manifold };
            (response == CollisionResponse::Block).then_some(Touch { contact, slots })
        };
        reported.into_iter().filter_map(still_blocking).collect()
    }

    fn test_changed_pairs(&mut self, found: &mut Vec<Touch<Id>>) {
        let mut candidates = mem::take(&mut self.contacts.candidates);
        let (dirty, culls) = (&self.dirty, &self.culls);
        candidates.extend(self.broad.pairs().iter().filter(|&&[a, b]| {
            dirty.has_either([a, b])
                && culls[a as usize].bounds.intersects(&culls[b as usize].bounds)
        }));
        found.extend(candidates.drain(..).filter_map(|[a, b]| self.measure(a, b)));
        self.contacts.candidates = candidates;
    }

    /// The contact between two slots as they are now.
    #[inline]
    pub(super) fn measure(&self, a: u32, b: u32) -> Option<Touch<Id>> {
        let response = self.response(a, b);
        if response == CollisionResponse::Ignore {
            return None;
        }
        // Always from the same side, so that the bits do not depend on the slots.
        let [a, b] = if self.who(a) < self.who(b) { [a, b] } else { [b, a] };
        let physical = [a, b].iter().any(|&slot| self.culls[slot as usize].summary.physical);
        let limit =
            if physical && response == CollisionResponse::Block { RESTING_GAP } else { 0.0 };
        let gap = self.solids[a as usize].gap(&self.solids[b as usize], limit)?;
        Some(self.touch([a, b], response, gap))
    }

    /// Replaces the contacts of changed colliders by `found`, noting what begins and ends.
    fn merge(&mut self, found: &[Touch<Id>]) {
        let Contacts { current, orphaned, spare, ended, begun, changed, .. } = &mut self.contacts;
        mem::swap(current, spare);
        current.clear();
        let mut found = found.iter().peekable();
        for old in spare.iter() {
            let key = old.contact.key();
            while let Some(new) = found.next_if(|new| new.contact.key() < key) {
                begun.push(new.contact);
                current.push(*new);
            }
            if !*orphaned && !self.dirty.has_either(old.slots) {
                current.push(*old);
            } else if let Some(new) = found.next_if(|new| new.contact.key() == key) {
                if new.contact.response != old.contact.response {
                    ended.push(old.contact);
                    begun.push(new.contact);
                }
                if let Some(changed) = changed.as_mut().filter(|_| !new.is(old)) {
                    changed.push(key);
                }
                current.push(*new);
            } else {
                ended.push(old.contact);
            }
        }
        begun.extend(found.clone().map(|new| new.contact));
        current.extend(found);
        *orphaned = false;
        if let Some(changed) = changed {
            changed.extend(begun.iter().chain(&*ended).map(Contact::key));
        }
        // A game that has stopped taking checkpoints must not make the list grow for ever.
        changed.take_if(|keys| keys.len() > 65_536 + current.len());
    }

    pub(super) fn were_touching(&self, key: [ColliderRef<Id>; 2]) -> bool {
        self.contacts.current.binary_search_by_key(&key, |touch| touch.contact.key()).is_ok()
    }
}
