//! The rows of one query's matches.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use smallvec::SmallVec;

use super::key::{Key, MOST_ARRAYS};
use super::review::Usage;
use crate::query::place::{IN_ORDER, Numbers};
use crate::storage::{BLOCK, ComponentId, Stores, Word, block_bit};

pub(super) struct MatchList {
    pub key: Key,
    /// Empty until the query has come back.
    blocks: Vec<Block>,
    /// While none of them is stale.
    coverage: Coverage,
    /// The [bits](block_bit) of the blocks that are out of date, besides those that the stores have
    /// yet to report.
    pub stale: u64,
    /// Since the last review.
    pub passes: AtomicU32,
    pub usage: Usage,
}

/// How much of a pass a list can serve.
#[derive(Clone, Copy, Default)]
pub(in crate::query) struct Coverage {
    /// The block of the first match, if all of them are one run.
    pub one_run_from: Option<usize>,
    pub is_all_listed: bool,
}

#[derive(Default)]
struct Block {
    len: usize,
    /// If not, the series say only whether they are runs.
    is_listed: bool,
    indices: Series,
    /// The rows in each store that the query fetches from.
    columns: SmallVec<[Series; 3]>,
    /// If all the columns are runs: how many matches they have here and in the blocks that they go
    /// on into, and the block after those.
    run: Option<(usize, usize)>,
}

/// A number for each match of a block.
#[derive(Default)]
pub struct Series {
    /// Unless they are scattered, they count up from this.
    first: u32,
    is_scattered: bool,
    listed: Vec<u32>,
}

/// The columns of plain arrays.
static FROM_ZERO: [Series; MOST_ARRAYS] = [const { Series::run_from(0) }; MOST_ARRAYS];

impl Series {
    const fn run_from(first: u32) -> Self {
        Self { first, is_scattered: false, listed: Vec::new() }
    }

    fn set(&mut self, numbers: impl ExactSizeIterator<Item = u32> + Clone, keeps_list: bool) {
        let first = numbers.clone().next().unwrap_or(0);
        if numbers.clone().zip(first..).all(|(number, next)| number == next) {
            *self = Self::run_from(first);
        } else if keeps_list {
            (self.first, self.is_scattered) = (0, true);
            self.listed.clear();
            self.listed.extend(numbers);
        } else {
            *self = Self { is_scattered: true, ..Self::default() };
        }
    }

    #[inline(always)]
    fn numbers(&self) -> Numbers<'_> {
        Numbers {
            first: self.first,
            rest: if self.is_scattered { &self.listed } else { &IN_ORDER },
        }
    }
}

impl Block {
    fn list(&mut self, key: &Key, stores: &Stores, block: usize) {
        let matches = key.matches(stores, block);
        self.len = matches.iter().map(|bits| bits.count_ones() as usize).sum();
        self.columns.resize_with(key.fetched().count(), Series::default);
        // Where matches are close and in index order, their bits lead to them as soon as a list would.
        let is_grouped = key.fetched().any(|id| stores[id].is_grouped());
        // Stamps are kept by word, so for those they need not be as close.
        let keeps_lists = self.len <= BLOCK / if key.is_stamped { 16 } else { 4 } || is_grouped;
        let (words, first) = (block * 64..block * 64 + 64, (block * BLOCK) as u32);
        let runs = key.fetched().map(|id| stores[id].run(words.clone()));
        if self.len == BLOCK
            && let Some(rows) = runs.collect::<Option<SmallVec<[_; 16]>>>()
        {
            self.columns
                .iter_mut()
                .zip(rows)
                .for_each(|(it, row)| *it = Series::run_from(row as u32));
            self.indices = Series::run_from(first);
        } else {
            let mut indices = [0; BLOCK];
            let found = words.zip(matches).flat_map(|(word, bits)| Word { word, bits }.indices());
            found.enumerate().for_each(|(at, index)| indices[at] = index);
            let indices = indices[..self.len].iter().copied();
            for (column, id) in self.columns.iter_mut().zip(key.fetched()) {
                let row = |index| stores[id].own_row(index).expect("it matched");
                column.set(indices.clone().map(row), keeps_lists);
            }
            if key.needs_indices {
                self.indices.set(indices, keeps_lists);
            }
        }
        self.is_listed = keeps_lists || self.is_run(key);
    }

    fn is_run(&self, key: &Key) -> bool {
        !key.is_stamped && self.columns.iter().chain([&self.indices]).all(|it| !it.is_scattered)
    }

    fn goes_on_into(&self, later: &Self, key: &Key) -> bool {
        let goes_on = |own: &Series, later: &Series| own.first + self.len as u32 == later.first;
        self.columns.iter().zip(&later.columns).all(|(own, later)| goes_on(own, later))
            && (!key.needs_indices || goes_on(&self.indices, &later.indices))
    }
}

impl MatchList {
    pub fn new(key: Key, passes: u32) -> Self {
        let (blocks, coverage, usage) = (Vec::new(), Coverage::default(), Usage::default());
        Self { key, blocks, coverage, stale: 0, passes: passes.into(), usage }
    }

    /// Returns the passes since the last review. Threads may lose each other's, which does no harm.
    #[inline]
    pub fn note_pass(&self) -> u32 {
        let passes = self.passes.load(Relaxed).saturating_add(1);
        self.passes.store(passes, Relaxed);
        passes
    }

    /// What may be used of it now. A value that is on loan is not in its row.
    #[inline]
    pub fn listing(&self, stores: &Stores) -> Option<Listing<'_>> {
        let stale = self.key.stores().fold(self.stale, |all, id| all | stores[id].changed_blocks());
        let has_loans = self.key.fetched().any(|id| stores[id].has_loans());
        (!has_loans).then_some(Listing { list: self, stale, array_len: self.key.array_len(stores) })
    }

    pub fn is_built(&self) -> bool {
        !self.blocks.is_empty()
    }

    pub fn forget(&mut self) {
        (self.blocks, self.coverage) = (Vec::new(), Coverage::default());
    }

    /// Lists again those of a world's blocks that have these bits. The stores must have reported
    /// all their changes.
    pub fn refresh(&mut self, stores: &Stores, blocks: usize, wanted: u64) {
        self.blocks.resize_with(blocks, Block::default);
        self.stale &= !wanted;
        // The nearest later block that has matches, or may have.
        let mut next = blocks;
        for at in (0..blocks).rev() {
            let (earlier, later) = self.blocks.split_at_mut(next);
            let block = &mut earlier[at];
            if wanted & block_bit(at) != 0 {
                block.list(&self.key, stores, at);
            }
            let is_run = block.is_listed && block.is_run(&self.key);
            let later = later.first().filter(|it| block.goes_on_into(it, &self.key));
            let (more, end) = later.and_then(|later| later.run).unwrap_or((0, next));
            block.run = is_run.then_some((block.len + more, end));
            if block.len > 0 || !block.is_listed {
                next = at;
            }
        }
        let first_run = self.blocks.get(next).and_then(|first| first.run);
        self.coverage = Coverage {
            one_run_from: first_run.is_some_and(|(_, end)| end == blocks).then_some(next),
            is_all_listed: self.blocks.iter().all(|it| it.is_listed),
        };
    }

    /// How many matches it has, and how many of those are listed.
    pub fn sizes(&self) -> (usize, usize) {
        let len = |it: &Block| it.len;
        let listed = self.blocks.iter().filter(|it| it.is_listed);
        (self.blocks.iter().map(len).sum(), listed.map(len).sum())
    }

    /// How many matches are in blocks whose rows in a store are not side by side.
    pub fn scattered_in(&self, id: ComponentId) -> usize {
        let Some(column) = self.key.fetched().position(|own| own == id) else { return 0 };
        let is_scattered =
            |it: &&Block| it.columns.get(column).is_some_and(|rows| rows.is_scattered);
        self.blocks.iter().filter(is_scattered).map(|it| it.len).sum()
    }

    /// Whether the rows of all its matches in a store are side by side.
    pub fn is_run_in(&self, id: ComponentId) -> bool {
        let Some(column) = self.key.fetched().position(|own| own == id) else { return true };
        let mut next_row = None;
        self.blocks.iter().filter(|it| it.len > 0).all(|block| {
            let Series { first, is_scattered, .. } = block.columns[column];
            !is_scattered
                && next_row.replace(first + block.len as u32).is_none_or(|row| row == first)
        })
    }
}

/// A list as one pass sees it.
#[derive(Clone, Copy)]
pub(in crate::query) struct Listing<'w> {
    list: &'w MatchList,
    stale: u64,
    /// The number of matches if they are the first rows of plain arrays, which takes no list to know.
    array_len: Option<usize>,
}

/// Matches that share a place.
pub(in crate::query) struct Stretch<'w> {
    /// No more than a block's length, unless it is a run.
    pub len: usize,
    /// The rows are side by side, as are the indices if they are wanted, and there are no stamps.
    pub is_run: bool,
    pub indices: Numbers<'w>,
    pub columns: Columns<'w>,
    pub next_block: usize,
}

/// The rows of a stretch in each store, in the order in which the query names them.
pub struct Columns<'w>(std::slice::Iter<'w, Series>);

impl<'w> Columns<'w> {
    #[inline(always)]
    pub(in crate::query) fn take_next(&mut self) -> Numbers<'w> {
        self.0.next().expect("a list has a column for each fetched type").numbers()
    }
}

impl<'w> Listing<'w> {
    #[inline(always)]
    pub fn coverage(self) -> Coverage {
        match self.array_len {
            Some(_) => Coverage { one_run_from: Some(0), is_all_listed: false },
            None if self.stale == 0 => self.list.coverage,
            None => Coverage::default(),
        }
    }

    /// The matches from the start of a block on, if they are listed and up to date.
    #[inline(never)]
    pub fn stretch(self, at: usize, wants_run: bool) -> Option<Stretch<'w>> {
        if let Some(len) = self.array_len {
            let (indices, columns) = (Numbers::from_word(0), Columns(FROM_ZERO.iter()));
            return Some(Stretch { len, is_run: true, indices, columns, next_block: usize::MAX });
        }
        let is_current = self.stale & block_bit(at) == 0;
        let block = self.list.blocks.get(at).filter(|it| it.is_listed && is_current)?;
        let run = block.run.filter(|_| wants_run);
        let (len, next_block) = run.filter(|_| self.stale == 0).unwrap_or((block.len, at + 1));
        let (indices, columns) = (block.indices.numbers(), Columns(block.columns.iter()));
        Some(Stretch { len, is_run: run.is_some(), indices, columns, next_block })
    }
}
