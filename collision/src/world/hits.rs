//! The hits that characters and bodies report to the next update.

use std::collections::BTreeMap;

use super::{ColliderId, CollisionWorld, Pair};
use crate::geometry::Gap;
use crate::{CollisionResponse, Manifold};

pub(crate) type Hit<Id> = (Pair<Id>, Manifold);

/// From this many hits on, those of colliders that have gone are dropped at each doubling.
const MANY: usize = 1024;

/// The hits since the last update. Of two for one pair, the later counts.
#[derive(Clone)]
pub(crate) struct Reports<Id> {
    pub(super) earlier: Vec<Hit<Id>>,
    /// Resting bodies have the same hits in every step. This stands for all those, between the lists.
    pub has_resting: bool,
    pub(super) later: Vec<Hit<Id>>,
    gone: Gone,
}

/// Whether a hit names a collider that has been removed.
#[derive(Clone, Copy, PartialEq)]
enum Gone {
    No,
    Maybe,
    /// The hits must then be counted, so all are in `earlier`, in order and each pair once.
    Yes,
}

impl<Id> Default for Reports<Id> {
    fn default() -> Self {
        Self { earlier: Vec::new(), has_resting: false, later: Vec::new(), gone: Gone::No }
    }
}

/// Adds to a list, which first drops what is repeated if it would grow. A pause has no updates.
#[inline]
fn append<Id: ColliderId>(hits: &mut Vec<Hit<Id>>, hit: Hit<Id>) {
    if hits.len() == hits.capacity() && hits.len() >= 64 {
        hits.reverse();
        hits.sort_by_key(|it| it.0);
        hits.dedup_by_key(|it| it.0);
        hits.reserve(hits.len());
    }
    hits.push(hit);
}

impl<Id: ColliderId> Reports<Id> {
    pub(super) fn loaded(earlier: Vec<Hit<Id>>) -> Self {
        Self { earlier, gone: Gone::Maybe, ..Self::default() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.earlier.is_empty() && self.later.is_empty()
    }

    pub(super) fn clear(&mut self) {
        self.earlier.clear();
        self.later.clear();
        (self.has_resting, self.gone) = (false, Gone::No);
    }

    pub(super) fn note_removal(&mut self) {
        if self.gone == Gone::No && !self.is_empty() {
            self.gone = Gone::Maybe;
        }
    }

    /// Lists a hit that has been one of the resting ones, if those have been reported.
    #[cfg(feature = "dynamics")]
    pub fn spell_out(&mut self, hit: Hit<Id>) {
        if self.has_resting {
            append(&mut self.earlier, hit);
        }
    }
}

impl<Id: ColliderId> CollisionWorld<Id> {
    /// The hit from slot `a` to slot `b`.
    #[inline]
    pub(crate) fn hit_between(&self, a: u32, b: u32, gap: Gap) -> Hit<Id> {
        let contact = self.touch([a, b], CollisionResponse::Block, gap).contact;
        (contact.key(), contact.manifold)
    }

    /// Has the next update report a hit from slot `a` to slot `b`, even if they part before it.
    #[inline]
    pub(crate) fn report_hit(&mut self, a: u32, b: u32, gap: Gap) {
        self.report(self.hit_between(a, b, gap));
    }

    #[inline]
    fn report(&mut self, hit: Hit<Id>) {
        if !self.must_count_hits() {
            return append(&mut self.reports.later, hit);
        }
        let Self { reports: Reports { earlier, gone, .. }, slots, .. } = self;
        match earlier.binary_search_by_key(&hit.0, |it| it.0) {
            Ok(at) => return earlier[at] = hit,
            Err(at) => earlier.insert(at, hit),
        }
        // With no updates, as in a pause, hits on colliders that have gone would pile up.
        if earlier.len() >= MANY && earlier.len().is_power_of_two() {
            earlier.retain(|hit| hit.0.iter().all(|side| slots.contains_key(&side.collider)));
            *gone = Gone::No;
        }
    }

    /// Whether some hits may have to be dropped, which must happen at the same count after a load.
    #[inline]
    fn must_count_hits(&mut self) -> bool {
        if self.reports.gone == Gone::Maybe {
            self.look_for_gone();
        }
        self.reports.gone == Gone::Yes
    }

    fn look_for_gone(&mut self) {
        let Reports { earlier, later, .. } = &self.reports;
        if earlier.len() + later.len() + self.resting_hits().len() + 1 < MANY {
            return;
        }
        let mut sides = earlier.iter().chain(later).flat_map(|hit| hit.0);
        if sides.all(|side| self.slot(side.collider).is_some()) {
            self.reports.gone = Gone::No;
        } else {
            self.reports =
                Reports { earlier: self.all_reported(), gone: Gone::Yes, ..Reports::default() };
        }
    }

    /// Every hit since the last update, in order.
    pub(super) fn all_reported(&self) -> Vec<Hit<Id>> {
        let Reports { earlier, has_resting, later, .. } = &self.reports;
        let resting = self.resting_hits().take_while(|_| *has_resting);
        let mut all = BTreeMap::new();
        all.extend(earlier.iter().copied().chain(resting).chain(later.iter().copied()));
        all.into_iter().collect()
    }

    #[cfg(not(feature = "dynamics"))]
    fn resting_hits(&self) -> impl ExactSizeIterator<Item = Hit<Id>> {
        std::iter::empty()
    }

    /// Reports the hits of every resting body.
    #[cfg(feature = "dynamics")]
    pub(crate) fn report_resting(&mut self) {
        if self.must_count_hits() {
            let hits: Vec<_> = self.resting_hits().collect();
            return hits.into_iter().for_each(|hit| self.report(hit));
        }
        let Reports { earlier, has_resting, later, .. } = &mut self.reports;
        later.drain(..).for_each(|hit| append(earlier, hit));
        *has_resting = true;
    }
}
