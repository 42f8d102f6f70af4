//! Finding contacts, and turning the difference from last time into events.
//!
//! A contact is what a sweep found, or else what a test of the two shapes finds, or else a reported
//! hit. A test gives the same until a side changes, so only those pairs are tested again.

use std::mem;
use std::sync::OnceLock;

use parry3d::bounding_volume::BoundingVolume;

use super::contact_list::{AllContacts, ContactList, Place, Touch};
use super::pair_lists::PairLists;
use super::partners::Partners;
use super::{ColliderId, CollisionWorld, IdSet, Pair, RESTING_GAP};
use crate::geometry::Gap;
use crate::{ColliderRef, CollisionEvent, CollisionResponse, Contact, Manifold};

/// When more than one in this many colliders has changed, a pass over all pairs is the quicker way.
const BULK: usize = 8;

pub(super) struct Contacts<Id> {
    pub current: ContactList<Id>,
    /// The slots in `current` mean nothing, so none of it can be kept without a new test.
    pub orphaned: bool,
    /// The contacts that a sweep or a hit made, which must be tested even if nothing moves.
    pub fleeting: Vec<(Pair<Id>, [u32; 2])>,
    /// An index of `current`, unless that is orphaned.
    by_slot: PairLists<Pair<Id>>,
    /// Another, from the first time that it is needed.
    partners: OnceLock<Partners<Id>>,
    ended: Vec<Contact<Id>>,
    begun: Vec<Contact<Id>>,
    scratch: Scratch<Id>,
}

struct Scratch<Id> {
    found: Vec<Touch<Id>>,
    /// The contacts that end unless they are found again.
    doubted: Vec<Pair<Id>>,
    seen: IdSet<Pair<Id>>,
}

impl<Id> Default for Scratch<Id> {
    fn default() -> Self {
        Self { found: Vec::new(), doubted: Vec::new(), seen: IdSet::default() }
    }
}

impl<Id> Default for Contacts<Id> {
    fn default() -> Self {
        Self {
            current: ContactList::default(),
            orphaned: false,
            fleeting: Vec::new(),
            by_slot: PairLists::default(),
            partners: OnceLock::new(),
            ended: Vec::new(),
            begun: Vec::new(),
            scratch: Scratch::default(),
        }
    }
}

impl<Id: ColliderId> Contacts<Id> {
    pub fn orphans(current: ContactList<Id>) -> Self {
        Self { current, orphaned: true, ..Self::default() }
    }

    /// Takes the contacts of a checkpoint.
    pub fn rewind(&mut self, contacts: &ContactList<Id>, orphaned: bool) {
        let old = mem::replace(&mut self.current, contacts.clone());
        if mem::replace(&mut self.orphaned, orphaned) || orphaned {
            self.partners.take();
            return self.index_by_slot();
        }
        let [old, new] = old.unshared(contacts);
        let (mut old, mut begun) = (old.into_iter().peekable(), Vec::new());
        let mut ended: Vec<&Touch<Id>> = Vec::new();
        for new in new {
            ended.extend(std::iter::from_fn(|| old.next_if(|old| old.key() < new.key())));
            if old.next_if(|old| (old.key(), old.slots) == (new.key(), new.slots)).is_none() {
                begun.push(new);
            }
        }
        ended.extend(old);
        ended.iter().for_each(|it| self.by_slot.remove(it.slots, it.key()));
        begun.iter().for_each(|it| self.by_slot.add(it.slots, it.key()));
        if let Some(partners) = self.partners.get_mut() {
            partners.change(ended.iter().map(|it| it.key()), begun.iter().map(|it| it.key()));
        }
    }

    fn index_by_slot(&mut self) {
        self.by_slot.clear();
        if !self.orphaned {
            self.current.iter().for_each(|it| self.by_slot.add(it.slots, it.key()));
        }
    }

    /// Takes in `found` and drops the rest of `doubted`, noting what begins and ends. Both are in order.
    fn merge(&mut self, found: &[Touch<Id>], doubted: &[Pair<Id>]) {
        let (mut place, mut doubted) = (Place::default(), doubted.iter().copied().peekable());
        for new in found {
            while let Some(key) = doubted.next_if(|&key| key < new.key()) {
                self.end(key, &mut place);
            }
            doubted.next_if_eq(&new.key());
            self.put(new, &mut place);
        }
        doubted.for_each(|key| self.end(key, &mut place));
        if mem::take(&mut self.orphaned) {
            self.index_by_slot();
        }
        if let Some(partners) = self.partners.get_mut() {
            partners
                .change(self.ended.iter().map(Contact::key), self.begun.iter().map(Contact::key));
        }
    }

    #[inline]
    fn put(&mut self, new: &Touch<Id>, place: &mut Place) {
        let Some(old) = self.current.seek(new.key(), place) else {
            self.begun.push(new.contact);
            self.by_slot.add(new.slots, new.key());
            return self.current.insert(place, *new);
        };
        if new.contact.response != old.contact.response {
            self.ended.push(old.contact);
            self.begun.push(new.contact);
        }
        if new.slots != old.slots && !self.orphaned {
            self.by_slot.remove(old.slots, new.key());
            self.by_slot.add(new.slots, new.key());
        }
        if !new.is(old) {
            self.current.replace(*place, *new);
        }
    }

    fn end(&mut self, key: Pair<Id>, place: &mut Place) {
        let Some(old) = self.current.seek(key, place) else { return };
        self.ended.push(old.contact);
        if !self.orphaned {
            self.by_slot.remove(old.slots, key);
        }
        self.current.remove(place);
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
        self.changes().chain(hits.copied().map(CollisionEvent::Hit))
    }

    /// As [`update`](Self::update), but gives only the ends and the begins, so that reading them all
    /// costs nothing for a contact that goes on.
    pub fn update_without_hits(
        &mut self,
    ) -> impl Iterator<Item = CollisionEvent<Id>> + use<'_, Id> {
        self.find_contacts();
        self.changes()
    }

    fn changes(&self) -> impl Iterator<Item = CollisionEvent<Id>> {
        let ends = self.contacts.ended.iter().copied().map(CollisionEvent::end);
        ends.chain(self.contacts.begun.iter().copied().map(CollisionEvent::begin))
    }

    /// Every pair that touched at the last update, in order of owners and colliders.
    pub fn contacts(&self) -> impl ExactSizeIterator<Item = &Contact<Id>> {
        AllContacts::new(self)
    }

    /// The contacts of an owner or collider at the last update, each with it as side `a`.
    pub fn contacts_of(&self, id: Id) -> impl Iterator<Item = Contact<Id>> {
        let index = || Partners::new(self.contacts().map(Contact::key));
        let keys = self.contacts.partners.get_or_init(index).of(id);
        keys.filter_map(move |key| self.contacts.current.get(key)?.contact.seen_from(id))
    }

    #[inline]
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
        self.spell_out_doubtful_hits();
        let Contacts { orphaned, fleeting, .. } = &self.contacts;
        let is_quiet = self.dirty.slots().is_empty() && self.reports.is_empty();
        if is_quiet && fleeting.is_empty() && !orphaned {
            return self.reports.clear();
        }

        let mut scratch = mem::take(&mut self.contacts.scratch);
        let Scratch { found, doubted, .. } = &mut scratch;
        found.clear();
        doubted.clear();
        self.sweep(found);
        let swept = found.len();
        self.broad.find_pairs();
        self.test_changed_pairs(found, doubted);
        let fleeting = found[..swept].iter().map(|it| (it.key(), it.slots));
        self.contacts.fleeting.clear();
        self.contacts.fleeting.extend(fleeting);
        self.take_reported(&mut scratch);

        let Scratch { found, doubted, .. } = &mut scratch;
        if swept == 0 {
            found.sort_unstable_by_key(Touch::key);
        } else {
            // A sweep knows which side it came in by, so its finding counts.
            found.sort_by_key(Touch::key);
            found.dedup_by_key(|touch| touch.key());
        }
        self.contacts.merge(found, doubted);
        self.contacts.scratch = scratch;
        self.dirty.clear();
    }

    /// Tests the pairs that have a changed side or a fleeting contact, and doubts their contacts.
    fn test_changed_pairs(&self, found: &mut Vec<Touch<Id>>, doubted: &mut Vec<Pair<Id>>) {
        let (dirty, pairs) = (&self.dirty, self.broad.pairs());
        let Contacts { current, orphaned, fleeting, by_slot, .. } = &self.contacts;
        let mut test = |[a, b]: [u32; 2]| found.extend(self.measure_if_near(a, b));
        if *orphaned || dirty.slots().len() * BULK > self.len() {
            pairs.all().filter(|&pair| dirty.has_either(pair)).for_each(&mut test);
            let changed = current.iter().filter(|it| *orphaned || dirty.has_either(it.slots));
            doubted.extend(changed.map(Touch::key));
        } else {
            for &slot in dirty.slots() {
                // A pair of two changed slots belongs to the first.
                let is_own = |pair: [u32; 2]| pair[0] == slot || !dirty.has(pair[0]);
                pairs.of(slot).map(|it| it.0).filter(|&it| is_own(it)).for_each(&mut test);
                doubted.extend(by_slot.of(slot).filter(|it| is_own(it.0)).map(|it| it.1));
            }
        }
        for &(key, slots) in fleeting.iter().filter(|it| !dirty.has_either(it.1)) {
            test(slots);
            doubted.push(key);
        }
        doubted.sort_unstable();
    }

    /// Adds the reported hits of the pairs that have no other contact.
    fn take_reported(&mut self, Scratch { found, doubted, seen }: &mut Scratch<Id>) {
        if !self.reports.is_empty() {
            // Emptying a table costs as much as the most that it has held.
            seen.clear();
            seen.shrink_to(4 * found.len() + 64);
            seen.extend(found.iter().map(Touch::key));
        }
        let before = found.len();
        let slot =
            |side: ColliderRef<Id>| self.slot(side.collider).filter(|&it| self.who(it) == side);
        for &([a, b], manifold) in self.reports.earlier.iter().chain(&self.reports.later).rev() {
            let key = [a, b];
            if !seen.insert(key) || self.were_touching(key) && doubted.binary_search(&key).is_err()
            {
                continue;
            }
            let Some(slots) = slot(a).zip(slot(b)).map(<[u32; 2]>::from) else { continue };
            let response = self.response(slots[0], slots[1]);
            if response == CollisionResponse::Block {
                found.push(Touch { contact: Contact { a, b, response, manifold }, slots });
            }
        }
        self.contacts.fleeting.extend(found[before..].iter().map(|it| (it.key(), it.slots)));
        self.reports.clear();
    }

    #[inline]
    fn measure_if_near(&self, a: u32, b: u32) -> Option<Touch<Id>> {
        let are_near = self.culls[a as usize].bounds.intersects(&self.culls[b as usize].bounds);
        if are_near { self.measure(a, b) } else { None }
    }

    /// Whether an update would find that two slots touch without being told.
    #[cfg(feature = "dynamics")]
    pub(crate) fn would_touch(&self, a: u32, b: u32) -> bool {
        self.measure_if_near(a, b).is_some()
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

    pub(super) fn were_touching(&self, key: Pair<Id>) -> bool {
        self.contacts.current.get(key).is_some()
    }
}
