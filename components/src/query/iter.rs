//! Walking the bits of a query's matches.

use std::fmt;
use std::iter::FusedIterator;
use std::mem::MaybeUninit;
use std::ops::Range;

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
    /// What is left: whole blocks, the words of the current block, and the matches of its current word.
    blocks: Range<usize>,
    block: usize,
    words: u64,
    word: usize,
    matches: u64,
    /// Earlier matches of that word, which share `place`. It is set whenever there are any.
    placed: u64,
    place: MaybeUninit<D::Place<'w>>,
}

impl<'w, D: QueryData, F: QueryFilter> QueryIter<'w, D, F> {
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
            blocks: 0..slots.alive().blocks(),
            block: 0,
            words: 0,
            word: 0,
            matches: 0,
            placed: 0,
            place: MaybeUninit::uninit(),
        }
    }

    /// Limits a new iterator to some words of one block.
    pub(super) fn only_words(self, first: usize, count: usize) -> Self {
        let (block, wanted) = (first / 64, ((1 << count) - 1) << (first % 64));
        Self { blocks: 0..0, block, words: self.words_of(block) & wanted, ..self }
    }

    /// Limits a new iterator to one entity.
    #[inline]
    pub(super) fn only(self, entity: Entity) -> Self {
        let (word, bit) = (entity.index() as usize / 64, entity.index() % 64);
        let matches = self.narrow(word, u64::from(self.slots.is_alive(entity)) << bit);
        Self { blocks: 0..0, word, matches, ..self }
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

    /// The run of the whole block, or else of the current word, all of which matches, if it lies side
    /// by side. It takes a copy, so that the loop that calls it can keep its own in registers.
    #[inline(never)]
    fn find_run(self) -> Option<(D::Run, usize)> {
        let (word, block) = (self.word..self.word + 1, self.word..self.word + 64);
        let passes = |word| F::narrow(&self.filter, word, self.slots.alive().word(word));
        let whole =
            self.words == !1 && block.clone().fold(!0, |all, word| all & passes(word)) == !0;
        let (run, words) = match whole.then(|| D::run(&self.data, block.clone())).flatten() {
            Some(run) => (run, block),
            None => (D::run(&self.data, word.clone())?, word),
        };
        D::enter_run(&self.data, run, words.clone());
        Some((run, words.len() * 64))
    }

    /// Moves to the next word that may have matches.
    #[inline(always)]
    fn advance(&mut self) -> Option<()> {
        while self.words == 0 {
            std::hint::cold_path();
            self.block = self.blocks.next()?;
            self.words = self.words_of(self.block);
        }
        self.word = self.block * 64 + self.words.trailing_zeros() as usize;
        self.words &= self.words - 1;
        self.matches = self.narrow(self.word, self.alive[self.word]);
        Some(())
    }

    /// Places all the matches that are left of the word, if they share a place.
    #[inline(always)]
    fn place_all(&mut self) -> Option<()> {
        self.place.write(D::shared_place(&self.data, self.word)?);
        self.placed = std::mem::take(&mut self.matches);
        Some(())
    }

    /// Places the first of them.
    #[inline(always)]
    fn place_one(&mut self) {
        let index = self.word as u32 * 64 + self.matches.trailing_zeros();
        self.place.write(D::place(&self.data, index));
        self.placed = self.matches & self.matches.wrapping_neg();
        self.matches ^= self.placed;
    }
}

impl<'w, D: QueryData, F: QueryFilter> Iterator for QueryIter<'w, D, F> {
    type Item = D::Item<'w>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        while self.placed == 0 {
            std::hint::cold_path();
            if self.matches != 0 {
                std::hint::cold_path();
                self.place_one();
            } else {
                self.advance()?;
                if self.matches != 0 {
                    self.place_all();
                }
            }
        }
        let bit = self.placed.trailing_zeros();
        self.placed &= self.placed - 1;
        let index = self.word as u32 * 64 + bit;
        // SAFETY: the index matched and has this place. Its bit is now cleared, so it is yielded once.
        Some(unsafe { D::item(&self.data, self.place.assume_init(), bit as usize, index) })
    }

    #[inline]
    fn fold<B, G: FnMut(B, Self::Item) -> B>(mut self, mut sum: B, mut add: G) -> B {
        loop {
            let first = self.word as u32 * 64;
            if self.matches == !0
                && let Some((run, length)) = (Self { blocks: 0..0, ..self }).find_run()
            {
                if length > 64 {
                    self.words = 0;
                }
                let (data, add) = (&{ self.data }, &mut add);
                let visit = move |run| {
                    for four in 0..length / 4 {
                        for offset in (0..4).map(|at| four * 4 + at) {
                            let index = first + offset as u32;
                            // SAFETY: all of the run matched, and it is visited once.
                            sum = add(sum, unsafe { D::run_item(data, run, offset, index) });
                        }
                    }
                    sum
                };
                // SAFETY: as above.
                sum = unsafe { D::lend_run(run, length, visit) };
            } else {
                if self.placed == 0 && self.matches != 0 {
                    self.place_all();
                }
                loop {
                    if self.placed != 0 {
                        // SAFETY: some are placed.
                        let place = unsafe { self.place.assume_init() };
                        for bit in ones(std::mem::take(&mut self.placed)) {
                            let index = first + bit as u32;
                            // SAFETY: the index matched and has this place, and is visited once.
                            sum = add(sum, unsafe { D::item(&self.data, place, bit, index) });
                        }
                    }
                    if self.matches == 0 {
                        break;
                    }
                    std::hint::cold_path();
                    self.place_one();
                }
            }
            if self.advance().is_none() {
                return sum;
            }
        }
    }

    fn count(mut self) -> usize {
        let mut count = (self.placed | self.matches).count_ones() as usize;
        while self.advance().is_some() {
            count += self.matches.count_ones() as usize;
        }
        count
    }
}

impl<D: QueryData, F: QueryFilter> FusedIterator for QueryIter<'_, D, F> {}

impl<D: QueryData, F: QueryFilter> fmt::Debug for QueryIter<'_, D, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("QueryIter").finish_non_exhaustive()
    }
}
