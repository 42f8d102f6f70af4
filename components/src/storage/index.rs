//! Which row of a buffer belongs to which entity.
//!
//! The store's soundness rests on one rule kept here: every member has a row of its own, below the
//! buffer's capacity, and when that row changes the bytes move with it.
//!
//! A packed store gives each well-filled word of 64 indices a *home*: 64 rows of its own, one for each
//! index whether or not that is a member. A query then finds a value from its bit alone, and an
//! entity that takes over an index takes over its row.

use std::ops::Range;

use super::buffer::Buffer;
use super::{Bits, NONE, Strategy, Word};

pub(super) struct RowIndex {
    strategy: Strategy,
    len: u32,
    /// The members of a sparse or packed store.
    present: Bits,
    /// Packed: the row of each entity index, or `NONE`.
    rows: Vec<u32>,
    /// Packed: for each word of `present` whose 64 members lie side by side, their first row.
    runs: Vec<u32>,
    /// Packed: the first row of each word's home, or `NONE`.
    homes: Vec<u32>,
    has_homes: bool,
    /// Packed: the members that a word needs for a home. At 64, no home ever has a gap.
    quorum: u32,
    /// Packed: the vacant rows below `used` that are in no home.
    vacant: Vec<u32>,
    used: u32,
    /// Packed: the rows that were in use but vacant when they were last put in order.
    padding: u32,
    /// Packed: additions outside homes since then, and their sum over the passes since.
    changes: u64,
    debt: u64,
    /// Compact: the members in order. A member's row is its place here.
    members: Vec<u32>,
}

/// The members that a word of an elastic store needs for a home. The gaps in a new home take no
/// more room than its values, or else at most 16 bytes for each index.
pub(super) fn quorum(value_size: usize) -> u32 {
    64usize.saturating_sub(1024 / value_size.max(1)).clamp(8, 32) as u32
}

impl RowIndex {
    pub fn new(strategy: Strategy, quorum: u32) -> Self {
        Self {
            strategy,
            homes: Vec::new(),
            has_homes: false,
            quorum,
            padding: 0,
            len: 0,
            present: Bits::default(),
            rows: Vec::new(),
            runs: Vec::new(),
            vacant: Vec::new(),
            used: 0,
            changes: 0,
            debt: 0,
            members: Vec::new(),
        }
    }

    pub fn empty_like(&self) -> Self {
        Self::new(self.strategy, self.quorum)
    }

    #[inline]
    pub fn len(&self) -> u32 {
        self.len
    }

    /// The rows by entity index. Empty unless the store is packed.
    #[inline]
    pub fn table(&self) -> &[u32] {
        &self.rows
    }

    /// The first rows of the full words. Empty unless the store is packed.
    #[inline]
    pub fn runs(&self) -> &[u32] {
        &self.runs
    }

    /// The first rows of the words' homes. Empty unless the store is packed.
    #[inline]
    pub fn homes(&self) -> &[u32] {
        &self.homes
    }

    /// The members. Empty if the store is compact.
    #[inline]
    pub fn words(&self) -> &[u64] {
        self.present.words()
    }

    #[inline]
    pub fn is_sparse(&self) -> bool {
        self.strategy == Strategy::Sparse
    }

    #[inline(always)]
    pub fn row(&self, index: u32) -> Option<usize> {
        let row = match self.rows.get(index as usize) {
            Some(&row) => row,
            None if self.present.contains(index) => index,
            None if self.members.is_empty() => NONE,
            None => self.search(index),
        };
        (row != NONE).then_some(row as usize)
    }

    /// The same for scattered reads. Sorted rows are found from `runs`, which stays in the cache.
    #[inline(always)]
    pub fn far_row(&self, index: u32) -> Option<usize> {
        match self.runs.get(index as usize / 64) {
            Some(&first) if first != NONE => Some((first + index % 64) as usize),
            _ => self.row(index),
        }
    }

    #[cold]
    fn search(&self, index: u32) -> u32 {
        self.members.binary_search(&index).map_or(NONE, |row| row as u32)
    }

    #[inline]
    pub fn word(&self, word: usize) -> u64 {
        match self.strategy {
            Strategy::Compact => self.listed(word, 0),
            _ => self.present.word(word),
        }
    }

    #[inline]
    pub fn summary(&self, block: usize) -> u64 {
        match self.strategy {
            Strategy::Compact => self.listed(block, 6),
            _ => self.present.summary(block),
        }
    }

    /// A compact store's word, where each bit stands for `1 << shift` indices.
    #[inline(never)]
    fn listed(&self, word: usize, shift: u32) -> u64 {
        let word_of = |member: u32| (member >> shift) as usize / 64;
        let start = self.members.partition_point(|&member| word_of(member) < word);
        let inside = self.members[start..].iter().take_while(|&&member| word_of(member) == word);
        inside.fold(0, |bits, &member| bits | 1 << ((member >> shift) % 64))
    }

    /// The first row of some words, if all their indices are members whose rows are side by side.
    #[inline]
    pub fn run(&self, words: Range<usize>) -> Option<usize> {
        if let Some(runs) = self.runs.get(words.clone()) {
            return side_by_side(runs, 64).map(|first| first as usize);
        }
        let is_full =
            self.strategy != Strategy::Packed && words.clone().all(|at| self.word(at) == !0);
        self.row(words.start as u32 * 64).filter(|_| is_full)
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> {
        self.present.iter().chain(self.members.iter().copied())
    }

    /// Gives a row to an index that is not a member.
    #[inline(always)]
    pub fn add(&mut self, index: u32, buffer: &mut Buffer) -> usize {
        let row = match self.strategy {
            _ if (index as usize) < self.rows.len() => self.add_packed(index, buffer),
            Strategy::Sparse => {
                make_room(buffer, index as usize);
                self.present.insert(index);
                index as usize
            }
            Strategy::Packed => self.add_beyond_table(index, buffer),
            Strategy::Compact => self.add_compact(index, buffer),
        };
        self.len += 1;
        row
    }

    #[inline(always)]
    fn add_packed(&mut self, index: u32, buffer: &mut Buffer) -> usize {
        let row = match self.homes[index as usize / 64] {
            NONE => {
                let row = self.vacant.pop().unwrap_or(self.used);
                if row == self.used {
                    make_room(buffer, row as usize);
                    self.used += 1;
                }
                self.changes += 1;
                row
            }
            home => home + index % 64,
        };
        self.rows[index as usize] = row;
        if self.present.insert(index) == !0 {
            self.look_for_run(index as usize / 64);
        }
        row as usize
    }

    #[cold]
    fn add_beyond_table(&mut self, index: u32, buffer: &mut Buffer) -> usize {
        self.extend_table(index as usize / 64);
        self.add_packed(index, buffer)
    }

    fn extend_table(&mut self, word: usize) {
        if word >= self.runs.len() {
            self.runs.resize(word + 1, NONE);
            self.homes.resize(word + 1, NONE);
            self.rows.resize((word + 1) * 64, NONE);
        }
    }

    /// Gives rows side by side to new members and returns the first, if the store is packed and
    /// has no gaps to fill.
    pub fn append(&mut self, new: Word, buffer: &mut Buffer) -> Option<usize> {
        let has_home = self.homes.get(new.word).is_some_and(|&home| home != NONE);
        if self.strategy != Strategy::Packed || has_home || !self.vacant.is_empty() || new.bits == 0
        {
            return None;
        }
        assert!(
            self.present.word(new.word) & new.bits == 0,
            "an entity has one component of a type"
        );
        let (first, count) = (self.used, new.bits.count_ones());
        make_room(buffer, (first + count - 1) as usize);
        self.extend_table(new.word);
        if new.bits == !0 {
            self.rows[new.word * 64..][..64]
                .iter_mut()
                .zip(0..)
                .for_each(|(row, n)| *row = first + n);
        } else {
            new.indices().zip(first..).for_each(|(index, row)| self.rows[index as usize] = row);
        }
        if self.present.insert_word(new) == !0 {
            self.look_for_run(new.word);
        }
        self.used += count;
        self.len += count;
        self.changes += u64::from(count);
        Some(first as usize)
    }

    #[inline(never)]
    fn look_for_run(&mut self, word: usize) {
        if self.homes[word] == NONE {
            self.homes[word] = side_by_side(&self.rows[word * 64..][..64], 1).unwrap_or(NONE);
            self.has_homes |= self.homes[word] != NONE;
        }
        self.runs[word] = self.homes[word];
    }

    #[cold]
    fn add_compact(&mut self, index: u32, buffer: &mut Buffer) -> usize {
        let row = self.members.partition_point(|&member| member < index);
        assert!(self.members.get(row) != Some(&index), "an entity has one component of a type");
        make_room(buffer, self.members.len());
        buffer.shift(row, row + 1, self.members.len() - row);
        self.members.insert(row, index);
        row
    }

    /// Takes back the row of a member, whose value has been moved out.
    #[inline(always)]
    pub fn remove(&mut self, index: u32, row: usize, buffer: &mut Buffer) {
        self.len -= 1;
        if let Some(entry) = self.rows.get_mut(index as usize) {
            *entry = NONE;
            let word = index as usize / 64;
            if self.present.remove(index) == !0 {
                self.runs[word] = NONE;
                if self.quorum == 64 {
                    self.homes[word] = NONE;
                }
            }
            if self.len == 0 {
                self.start_afresh();
            } else if self.homes[word] == NONE {
                self.vacant.push(row as u32);
            }
        } else if self.strategy == Strategy::Compact {
            self.remove_compact(row, buffer);
        } else {
            self.present.remove(index);
        }
    }

    #[inline(never)]
    fn start_afresh(&mut self) {
        self.vacant.clear();
        (self.used, self.padding) = (0, 0);
        if std::mem::take(&mut self.has_homes) {
            self.homes.fill(NONE);
        }
    }

    #[cold]
    fn remove_compact(&mut self, row: usize, buffer: &mut Buffer) {
        self.members.remove(row);
        buffer.shift(row + 1, row, self.members.len() - row);
    }

    /// Notes a pass over the store, and puts the rows in index order once passes over scattered
    /// rows have cost about as much as that will.
    #[inline]
    pub fn tidy(&mut self, buffer: &mut Buffer) {
        self.debt = self.debt.saturating_add(self.changes);
        if self.len >= 64 && (self.debt > u64::from(self.len / 2) || self.is_mostly_gaps()) {
            self.sort(buffer);
        }
    }

    #[inline]
    fn is_mostly_gaps(&self) -> bool {
        self.used - self.padding > 2 * self.len
    }

    /// Lays the rows out in index order, with a home for each word that has its quorum.
    #[cold]
    fn sort(&mut self, buffer: &mut Buffer) {
        (self.changes, self.debt) = (0, 0);
        if self.strategy != Strategy::Packed {
            return;
        }
        let Self { present, rows, runs, homes, quorum, .. } = self;
        let is_due_a_home = |word: usize| present.word(word).count_ones() >= *quorum;
        let is_in_order = (0..homes.len()).all(|word| homes[word] != NONE || !is_due_a_home(word))
            && present.iter().map(|index| rows[index as usize]).is_sorted();
        if is_in_order && self.used - self.padding <= 2 * self.len {
            return;
        }

        let mut firsts = Vec::with_capacity(homes.len());
        let mut used = 0;
        for word in 0..homes.len() {
            let bits = present.word(word);
            homes[word] = if is_due_a_home(word) { used } else { NONE };
            runs[word] = if bits == !0 { used } else { NONE };
            firsts.push(used);
            used += if homes[word] == NONE { bits.count_ones() } else { 64 };
        }
        let moves = present.iter().map(|index| {
            let word = index as usize / 64;
            let row = match homes[word] {
                NONE => firsts[word],
                home => home + index % 64,
            };
            firsts[word] += 1;
            (std::mem::replace(&mut rows[index as usize], row) as usize, row as usize)
        });
        buffer.rearrange(used as usize, moves);
        self.vacant.clear();
        (self.used, self.padding, self.has_homes) = (used, used - self.len, true);
    }
}

/// The first of some rows, if they are all there and `step` apart.
#[inline]
fn side_by_side(rows: &[u32], step: u32) -> Option<u32> {
    let first = *rows.first().filter(|&&first| first != NONE)?;
    let apart =
        (0..).zip(rows).fold(0, |apart, (n, row)| apart | row ^ first.wrapping_add(n * step));
    (apart == 0).then_some(first)
}

#[inline(always)]
fn make_room(buffer: &mut Buffer, row: usize) {
    if row >= buffer.capacity() {
        buffer.grow_to((row + 1).max(buffer.capacity() * 2).max(4));
    }
}
