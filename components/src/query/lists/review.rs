//! Deciding which matches to list, and whose order each store follows.

use std::cmp::Reverse;
use std::mem::{replace, take};
use std::sync::PoisonError;

use playhouse_math::__sort::CompactSort;

use super::{MatchList, MatchLists};
use crate::World;
use crate::storage::{ComponentId, Stores};

/// A block is listed again once this many reviews have found it unchanged, since listing it costs
/// about as much as that many passes save.
const QUIET_REVIEWS: u32 = 16;
/// How many reviews it takes for old passes to count half, and for an unused list to be dropped.
const MEMORY: u32 = 256;
/// The least and the most that a list waits before it asks for its order again: until it has visited
/// this many matches for each row that would be moved.
const PATIENCE: (u64, u64) = (8, 64);

/// How a list has been used.
#[derive(Default)]
pub(super) struct Usage {
    /// Its matches.
    size: usize,
    /// Most of them are not worth listing, and no order of the stores would make them a run.
    prefers_bits: bool,
    /// In some store they are not one run.
    is_broken: bool,
    /// In some store, many of them are in blocks that are not runs either.
    is_scattered: bool,
    /// The matches that it has lately visited.
    visits: u64,
    /// The reviews that found it used, and those since the last that did.
    busy_reviews: u32,
    idle_reviews: u32,
    /// The bits of the blocks that have changed since it last looked for quiet ones.
    restless: u64,
    /// Most of its blocks were restless when it last looked.
    is_churned: bool,
    /// The visits to rows that are not in its order since it last asked for its order.
    waste: u64,
    patience: u64,
}

impl World {
    /// Reviews the lists if some query has run several times since they last were.
    #[inline]
    pub(crate) fn review_match_lists_if_due(&mut self) {
        if *self.state.match_lists.is_due.get_mut() {
            self.review_match_lists();
        }
    }

    #[inline(never)]
    pub(crate) fn review_match_lists(&mut self) {
        let state = &mut self.state;
        state.match_lists.review(&mut state.stores, state.slots.alive().blocks());
    }
}

impl MatchLists {
    fn review(&mut self, stores: &mut Stores, blocks: usize) {
        *self.is_due.get_mut() = false;
        self.reviews = self.reviews.wrapping_add(1);
        let newcomers = self.newcomers.get_mut().unwrap_or_else(PoisonError::into_inner);
        self.lists.extend(newcomers.drain(..).map(|(key, passes)| MatchList::new(key, passes)));
        self.collect_changes(stores);
        for list in &mut self.lists {
            list.review(stores, blocks);
            if self.reviews.is_multiple_of(MEMORY) {
                list.usage.visits /= 2;
            }
        }
        for at in 0..self.lists.len() {
            if self.lists[at].asks_for_its_order(stores, blocks) {
                for column in 0..self.lists[at].key.fetched().count() {
                    let id = self.lists[at].key.fetched().nth(column);
                    if let Some(id) =
                        id.filter(|&id| self.wins(&self.lists[at], id, stores, blocks))
                    {
                        self.lay_out(id, stores, blocks);
                    }
                }
            }
        }
    }

    /// Moves the stores' reports of changes into all the lists that they concern.
    fn collect_changes(&mut self, stores: &mut Stores) {
        for list in &mut self.lists {
            let changed = list.key.stores().fold(0, |all, id| all | stores[id].changed_blocks());
            list.stale |= changed;
            list.usage.restless |= changed;
        }
        for id in self.lists.iter().flat_map(|list| list.key.stores()) {
            stores[id].forget_changed_blocks();
        }
    }

    fn users(&self, id: ComponentId) -> impl Iterator<Item = &MatchList> {
        let fetches = move |list: &&MatchList| list.key.fetched().any(|own| own == id);
        self.lists.iter().filter(|list| list.usage.visits > 0).filter(fetches)
    }

    /// Whether a store would suit a list better if it were laid out again, with no busier one in its way.
    fn wins(&self, list: &MatchList, id: ComponentId, stores: &Stores, blocks: usize) -> bool {
        let claim = list.claim(id, stores);
        let is_in_the_way = |rival: &MatchList| {
            !std::ptr::eq(rival, list)
                && rival.claim(id, stores) > claim
                && (rival.goes_by_bits()
                    || list.goes_by_bits()
                    || rival.key.overlaps(&list.key, stores, blocks))
        };
        stores[id].can_be_grouped() && !list.suits(id, stores) && !self.users(id).any(is_in_the_way)
    }

    /// Puts the matches of a store's busiest list first, then the rest of the next busiest, and so on.
    #[cold]
    fn lay_out(&mut self, id: ComponentId, stores: &mut Stores, blocks: usize) {
        let mut users: Vec<_> = self.users(id).collect();
        users.compact_sort_by_key(|list| Reverse(list.claim(id, stores)));
        let groups = users.iter().take_while(|list| !list.goes_by_bits());
        let groups: Vec<_> = groups.map(|list| list.key.all_matches(stores, blocks)).collect();
        stores[id].group(&groups);
        // No member has changed, and every list that has the rows is about to learn the new ones.
        stores[id].forget_changed_blocks();
        for list in self.lists.iter_mut().filter(|it| it.is_built()) {
            if list.key.fetched().any(|own| own == id) {
                list.refresh_and_measure(stores, blocks, !0);
            }
        }
    }
}

impl MatchList {
    fn review(&mut self, stores: &Stores, blocks: usize) {
        let passes = take(self.passes.get_mut());
        if passes == 0 {
            self.usage.idle_reviews = self.usage.idle_reviews.saturating_add(1);
            if self.usage.idle_reviews == MEMORY {
                self.forget();
                self.usage = Usage { idle_reviews: MEMORY, ..Usage::default() };
            }
            return;
        }
        let was_busy = replace(&mut self.usage.idle_reviews, 0) == 0 && self.usage.busy_reviews > 0;
        if !was_busy && !self.is_built() {
            // The changes that set the world up say nothing of those to come.
            self.usage.restless = 0;
        }
        self.usage.busy_reviews = self.usage.busy_reviews.wrapping_add(1);
        if self.is_built() {
            if self.usage.busy_reviews.is_multiple_of(QUIET_REVIEWS) {
                let quiet = self.stale & !take(&mut self.usage.restless);
                self.usage.is_churned =
                    (self.stale ^ quiet).count_ones() as usize * 2 > blocks.min(64);
                if quiet != 0 {
                    self.refresh_and_measure(stores, blocks, quiet);
                }
            }
        } else if self.key.is_listable && (was_busy || passes > 1) {
            self.refresh_and_measure(stores, blocks, !0);
        } else {
            self.usage.size = self.key.most_matches(stores);
        }
        let is_wasteful = match self.goes_by_bits() {
            true => self.key.fetched().any(|id| stores[id].is_grouped()),
            false => self.usage.is_broken,
        };
        let (visits, usage) = (u64::from(passes) * self.usage.size as u64, &mut self.usage);
        usage.visits = usage.visits.saturating_add(visits);
        usage.waste = if is_wasteful { usage.waste.saturating_add(visits) } else { 0 };
    }

    fn refresh_and_measure(&mut self, stores: &Stores, blocks: usize, wanted: u64) {
        self.refresh(stores, blocks, wanted);
        let (size, listed) = self.sizes();
        (self.usage.size, self.usage.prefers_bits) =
            (size, listed * 2 < size && !self.key.can_be_a_run(stores));
        self.usage.is_broken = self.key.fetched().any(|id| !self.is_run_in(id));
        self.usage.is_scattered = self.key.fetched().any(|id| self.scattered_in(id) * 8 > size);
    }

    /// Whether most of its matches are found from their bits, which is quickest in index order.
    fn goes_by_bits(&self) -> bool {
        !self.is_built() || self.usage.is_churned || self.usage.prefers_bits
    }

    fn suits(&self, id: ComponentId, stores: &Stores) -> bool {
        if self.goes_by_bits() {
            return !stores[id].is_grouped();
        }
        self.is_run_in(id)
    }

    /// Its say in a store's order. The present order counts double, so that two do not take turns.
    fn claim(&self, id: ComponentId, stores: &Stores) -> u64 {
        self.usage.visits.saturating_mul(1 + u64::from(self.suits(id, stores)))
    }

    /// It first asks as soon as it is listed, and then waits longer each time.
    fn asks_for_its_order(&mut self, stores: &Stores, blocks: usize) -> bool {
        if self.usage.waste == 0 {
            return false;
        }
        let rows: u64 = self.key.fetched().map(|id| stores[id].len() as u64).sum();
        // One change breaks a run, so only scattered rows are worth moving while there are any.
        let tolerated = if self.usage.is_scattered { blocks.min(64) / 4 } else { 0 };
        let is_calm = (self.stale | self.usage.restless).count_ones() as usize <= tolerated;
        let asks =
            self.usage.waste >= self.usage.patience * rows && (is_calm || self.goes_by_bits());
        if asks {
            self.usage.waste = 0;
            self.usage.patience = (self.usage.patience * 2).clamp(PATIENCE.0, PATIENCE.1);
        }
        asks
    }
}
