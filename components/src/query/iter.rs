//! Walking a query's matches: from its list where that is current, and otherwise by their bits.

use std::fmt;
use std::iter::FusedIterator;
use std::mem::{MaybeUninit, take};
use std::ops::Range;

use super::lists::{Coverage, Listing, Signature};
use super::place::{At, Numbers, Span, Way};
use super::{QueryData, QueryFilter, Ticks};
use crate::storage::ones;
use crate::world::Slots;
use crate::{Entity, World};

/// The iterator of a [`Query`](super::Query).
#[must_use]
pub struct QueryIter<'w, D: QueryData, F: QueryFilter = ()> {
    slots: &'w Slots,
    alive: &'w [u64],
    data: D::State<'w>,
    filter: F::State<'w>,
    listing: Option<Listing<'w>>,
    /// How much of the pass the list [covers](Coverage). The compiler gives a small loop a tight copy
    /// for each answer to such a question, but seldom for each case of an enum.
    is_one_run: bool,
    is_all_listed: bool,
    /// What has no place yet: whole blocks, the words of the current block, and the matches of its
    /// current word.
    blocks: Range<usize>,
    block: usize,
    words: u64,
    word: usize,
    matches: u64,
    /// The earlier matches that share `place`, in one of the four [ways](Way): the counts from `at`
    /// up to `run` or `listed`, or the bits of `direct` or `tabled`. It is set if there are any.
    at: usize,
    run: usize,
    listed: usize,
    direct: u64,
    tabled: u64,
    place: MaybeUninit<D::Place<'w>>,
    indices: Numbers<'w>,
    /// That of `direct`, while `next` is going through them.
    origin: MaybeUninit<D::Origin>,
}

#[inline(always)]
fn take_lowest(bits: &mut u64) -> usize {
    let bit = bits.trailing_zeros();
    *bits &= *bits - 1;
    bit as usize
}

impl<'w, D: QueryData, F: QueryFilter> QueryIter<'w, D, F> {
    /// An iterator that goes by the bits alone, which is the quickest to start.
    ///
    /// # Safety
    /// As for `Query::new`, for the entities that the iterator goes on to yield.
    #[inline(always)]
    pub(super) unsafe fn new(world: &'w World, ticks: Ticks) -> Self {
        let slots = &world.state.slots;
        let (data, filter) = (D::state(world, ticks), F::state(world, ticks));
        Self {
            slots,
            alive: slots.alive().words(),
            data,
            filter,
            listing: None,
            is_one_run: false,
            is_all_listed: false,
            blocks: 0..slots.alive().blocks(),
            block: 0,
            words: 0,
            word: 0,
            matches: 0,
            at: 0,
            run: 0,
            listed: 0,
            direct: 0,
            tabled: 0,
            place: MaybeUninit::uninit(),
            indices: Numbers::from_word(0),
            origin: MaybeUninit::uninit(),
        }
    }

    /// An iterator for a pass over all the matches, which counts towards their being listed.
    ///
    /// # Safety
    /// As for `Query::new`.
    #[inline(always)]
    pub(super) unsafe fn for_pass(world: &'w World, ticks: Ticks) -> Self {
        let is_listable = D::IS_LISTABLE && F::IS_LISTABLE;
        let listing = world.note_pass(Signature::of::<(D, F)>()).filter(|_| is_listable);
        let Coverage { one_run_from, is_all_listed } =
            listing.map(Listing::coverage).unwrap_or_default();
        // SAFETY: the caller's promise.
        let mut all = Self { listing, is_all_listed, ..unsafe { Self::new(world, ticks) } };
        if let Some(block) = one_run_from {
            (all.is_one_run, all.block) = (true, block);
            all.place_listed(true);
            all.blocks = 0..0;
        }
        all
    }

    /// Limits a new iterator to some words of one block.
    pub(super) fn only_words(self, first: usize, count: usize) -> Self {
        let (block, wanted) = (first / 64, ((1 << count) - 1) << (first % 64));
        Self { blocks: 0..0, block, words: self.words_of(block) & wanted, ..self }
    }

    /// The item of one entity, from a new iterator.
    #[inline]
    pub(super) fn only(self, entity: Entity) -> Option<D::Item<'w>> {
        let (word, offset) = (entity.index() as usize / 64, entity.index() as usize % 64);
        let bits = self.narrow(word, u64::from(self.slots.is_alive(entity)) << offset);
        (bits != 0).then(|| {
            let mut span = Span { word, bits, is_tabled: false };
            let place = D::place(&self.data, &mut span);
            let at = At { way: Way::Tabled, offset, indices: Numbers::from_word(word) };
            D::stamp(&self.data, place, at);
            // SAFETY: the entity matched and has this place, and the iterator is used up.
            unsafe { D::item::<false>(&self.data, D::origin(&self.data, place, at), offset) }
        })
    }

    #[inline(always)]
    fn words_of(&self, block: usize) -> u64 {
        self.slots.alive().summary(block)
            & D::summary(&self.data, block)
            & F::summary(&self.filter, block)
    }

    #[inline(always)]
    fn narrow(&self, word: usize, among: u64) -> u64 {
        F::narrow(&self.filter, word, D::narrow(&self.data, word, among))
    }

    /// The run of a whole block, or else of one word, all of which matches, if it lies side by side.
    /// It takes copies, so that the loop that calls it can keep its own in registers.
    #[inline(never)]
    fn find_run(
        slots: &Slots,
        (data, filter): (D::State<'w>, F::State<'w>),
        word: usize,
        later_words: u64,
    ) -> Option<(D::Place<'w>, usize)> {
        let (word, block) = (word..word + 1, word..word + 64);
        let passes = |word| F::narrow(&filter, word, slots.alive().word(word));
        let whole =
            later_words == !1 && block.clone().fold(!0, |all, word| all & passes(word)) == !0;
        let (run, words) = match whole.then(|| D::run(&data, block.clone())).flatten() {
            Some(run) => (run, block),
            None => (D::run(&data, word.clone())?, word),
        };
        D::enter_run(&data, run, words.clone());
        Some((run, words.len() * 64))
    }

    /// Moves to the next word of the block that may have matches.
    #[inline(always)]
    fn next_word(&mut self) {
        self.word = self.block * 64 + take_lowest(&mut self.words);
        self.matches = self.narrow(self.word, self.alive[self.word]);
    }

    /// Moves to the next word that has matches, unless `is_listed` takes a block on the way.
    #[inline(always)]
    fn find_matches(&mut self, mut is_listed: impl FnMut(&mut Self) -> bool) -> Option<()> {
        while self.matches == 0 {
            while self.words == 0 {
                std::hint::cold_path();
                self.block = self.blocks.next()?;
                if is_listed(self) {
                    return Some(());
                }
                self.words = self.words_of(self.block);
            }
            self.next_word();
        }
        self.indices = Numbers::from_word(self.word);
        Some(())
    }

    /// Places the first matches of the word, which is all of them unless a store is compact.
    #[inline(always)]
    fn place_bits(&mut self) {
        let mut span = Span { word: self.word, bits: self.matches, is_tabled: false };
        self.place.write(D::place(&self.data, &mut span));
        self.matches ^= span.bits;
        if span.is_tabled {
            self.tabled = span.bits;
        } else {
            self.direct = span.bits;
        }
    }

    /// Places the matches of the block that has just been entered, if they are listed. As a run, if
    /// they are one and that is wanted, they may go on into later blocks.
    #[inline(always)]
    fn place_listed(&mut self, wants_run: bool) -> bool {
        let stretch = self.listing.and_then(|it| it.stretch(self.block, wants_run));
        let Some(mut stretch) = stretch else { return false };
        self.place.write(D::listed_place(&self.data, &mut stretch.columns));
        (self.at, self.indices, self.blocks.start) = (0, stretch.indices, stretch.next_block);
        (self.run, self.listed) = if stretch.is_run { (stretch.len, 0) } else { (0, stretch.len) };
        true
    }

    /// # Safety
    /// Some matches must be placed in this way, and if it reads a table, the offset must be one of them.
    #[inline(always)]
    unsafe fn origin(&self, way: Way, offset: usize) -> D::Origin {
        let at = At { way, offset, indices: self.indices };
        // SAFETY: the caller's promise.
        unsafe { D::origin(&self.data, self.place.assume_init(), at) }
    }

    /// # Safety
    /// The offset must have just been taken from those that are placed in this way, and have this origin.
    #[inline(always)]
    unsafe fn visit(&self, way: Way, offset: usize, origin: D::Origin) -> D::Item<'w> {
        let at = At { way, offset, indices: self.indices };
        // SAFETY: there is a place, and each offset is taken once.
        unsafe {
            D::stamp(&self.data, self.place.assume_init(), at);
            D::item::<false>(&self.data, origin, offset)
        }
    }

    /// # Safety
    /// The offset must have just been taken from those that are placed in this way.
    #[inline(always)]
    unsafe fn item(&self, way: Way, offset: usize) -> D::Item<'w> {
        // SAFETY: the caller's promise.
        unsafe { self.visit(way, offset, self.origin(way, offset)) }
    }

    /// `next`, where all the matches are one run, which was placed at the start.
    #[inline(always)]
    fn next_in_run(&mut self) -> Option<D::Item<'w>> {
        (self.at < self.run).then(|| {
            self.at += 1;
            // SAFETY: the offset is taken from the run.
            unsafe { self.item(Way::Run, self.at - 1) }
        })
    }

    /// `next`, where every block is listed.
    #[inline(always)]
    fn next_listed(&mut self) -> Option<D::Item<'w>> {
        if self.at >= self.listed {
            std::hint::cold_path();
            while self.at >= self.listed {
                self.block = self.blocks.next()?;
                // A block that is newer than the list has no matches.
                self.place_listed(false);
            }
        }
        self.at += 1;
        // SAFETY: the offset is taken from those that are listed.
        Some(unsafe { self.item(Way::Listed, self.at - 1) })
    }

    /// `next`, with no list. A match that needs a table is given an origin of its own.
    #[inline(always)]
    fn next_by_bits(&mut self) -> Option<D::Item<'w>> {
        while self.direct == 0 {
            std::hint::cold_path();
            if self.tabled == 0 {
                self.find_matches(|_| false)?;
                self.place_bits();
            }
            // SAFETY: some matches are placed, and a table is read only for one of them.
            self.origin.write(unsafe {
                if self.tabled == 0 {
                    self.origin(Way::Bit, 0)
                } else {
                    let bit = take_lowest(&mut self.tabled);
                    self.direct = 1 << bit;
                    self.origin(Way::Tabled, bit)
                }
            });
        }
        let bit = take_lowest(&mut self.direct);
        // SAFETY: the bit is taken from those that are placed, whose origin is set.
        Some(unsafe { self.visit(Way::Bit, bit, self.origin.assume_init()) })
    }

    /// Places the next matches for a loop that will visit them all, so they may be stamped at once.
    #[inline(always)]
    fn place_more(&mut self) -> Option<()> {
        self.find_matches(|this| this.place_listed(true))?;
        if self.matches == !0
            && let Some((run, length)) =
                Self::find_run(self.slots, (self.data, self.filter), self.word, self.words)
        {
            self.place.write(run);
            (self.run, self.matches) = (length, 0);
            if length > 64 {
                self.words = 0;
            }
        } else if self.matches != 0 {
            self.place_bits();
        }
        Some(())
    }
}

impl<'w, D: QueryData, F: QueryFilter> Iterator for QueryIter<'w, D, F> {
    type Item = D::Item<'w>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        if self.is_one_run {
            self.next_in_run()
        } else if self.is_all_listed {
            self.next_listed()
        } else {
            self.next_by_bits()
        }
    }

    #[inline]
    fn fold<B, G: FnMut(B, Self::Item) -> B>(mut self, mut sum: B, mut add: G) -> B {
        loop {
            if self.at == 0 && self.run >= 4 {
                let (fours, first) = (self.run / 4, self.indices.first);
                let (data, add) = (&{ self.data }, &mut add);
                let visit = move |run| {
                    let at = At { way: Way::Run, offset: 0, indices: Numbers { first, rest: &[] } };
                    // SAFETY: a run reads no table.
                    let origin = unsafe { D::origin(data, run, at) };
                    for four in 0..fours {
                        for offset in (0..4).map(|at| four * 4 + at) {
                            // SAFETY: all of the run matched, and it is visited once.
                            sum = add(sum, unsafe { D::item::<true>(data, origin, offset) });
                        }
                    }
                    sum
                };
                self.at = fours * 4;
                // SAFETY: as above, and none of it has been visited.
                sum = unsafe { D::lend_run(self.place.assume_init(), self.at, visit) };
            }
            let at = take(&mut self.at);
            // SAFETY: each offset is taken from those that are placed in its way.
            unsafe {
                for offset in at..take(&mut self.run) {
                    sum = add(sum, self.item(Way::Run, offset));
                }
                for offset in at..take(&mut self.listed) {
                    sum = add(sum, self.item(Way::Listed, offset));
                }
                for bit in ones(take(&mut self.direct)) {
                    sum = add(sum, self.item(Way::Bit, bit));
                }
                for bit in ones(take(&mut self.tabled)) {
                    sum = add(sum, self.item(Way::Tabled, bit));
                }
            }
            if self.place_more().is_none() {
                return sum;
            }
        }
    }

    fn count(mut self) -> usize {
        let bits = self.direct | self.tabled | self.matches;
        let mut count = self.run + self.listed - self.at + bits.count_ones() as usize;
        loop {
            while self.words != 0 {
                self.next_word();
                count += self.matches.count_ones() as usize;
            }
            let Some(block) = self.blocks.next() else { return count };
            (self.block, self.words) = (block, self.words_of(block));
        }
    }
}

impl<D: QueryData, F: QueryFilter> FusedIterator for QueryIter<'_, D, F> {}

impl<D: QueryData, F: QueryFilter> fmt::Debug for QueryIter<'_, D, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("QueryIter").finish_non_exhaustive()
    }
}
