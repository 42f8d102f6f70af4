//! Which row of a buffer belongs to which entity.
//!
//! The store's soundness rests on one rule kept here: every member has a row of its own, below the
//! buffer's capacity, and when that row changes the bytes move with it.
//!
//! A packed store gives each well-filled word of 64 indices a *home*: 64 rows of its own, one for each
//! index whether or not that is a member. A query then finds a value from its bit alone, and an
//! entity that takes over an index takes over its row. A store may instead be *grouped*, with the
//! matches of its busiest queries side by side.

mod order;

use std::ops::Range;

use super::buffer::Buffer;
use super::{BLOCK, Bits, NONE, Strategy, Word, block_bit};

pub(super) struct RowIndex {
    strategy: Strategy,
    len: u32,
    /// The [bits](block_bit) of the blocks where a member or a row has changed since this was cleared.
    pub changed_blocks: u64,
    /// The members of a sparse or packed store.
    present: Bits,
    /// Packed: the row of each member whose word has no home. There are 64 for each of `homes`.
    rows: Vec<u32>,
    /// Packed: the first row of each word's home, or `NONE`.
    homes: Vec<u32>,
    has_homes: bool,
    is_grouped: bool,
    /// Every member's row is known to be its index.
    is_in_place: bool,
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
            is_grouped: false,
            is_in_place: strategy != Strategy::Compact,
            changed_blocks: !0,
            quorum,
            padding: 0,
            len: 0,
            present: Bits::default(),
            rows: Vec::new(),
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

    /// The rows by entity index, in words that have no home. Empty unless the store is packed.
    #[inline]
    pub fn table(&self) -> &[u32] {
        &self.rows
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

    #[inline]
    pub fn is_packed(&self) -> bool {
        self.strategy == Strategy::Packed
    }

    #[inline]
    pub fn is_grouped(&self) -> bool {
        self.is_grouped
    }

    /// Whether the members are the lowest indices, and each one's row is its index.
    pub fn is_plain_array(&self) -> bool {
        let (word, bit) = (self.len as usize / 64, self.len % 64);
        self.is_in_place
            && self.present.word(word) >> bit == 0
            && self.present.first_from(word + 1).is_none()
    }

    #[inline(always)]
    pub fn contains(&self, index: u32) -> bool {
        self.present.contains(index) || !self.members.is_empty() && self.search(index).is_some()
    }

    /// Most rows follow from the bits and the homes, which are small enough to stay in the cache.
    #[inline(always)]
    pub fn row(&self, index: u32) -> Option<usize> {
        if self.words().get(index as usize / 64).is_none_or(|word| word >> (index % 64) & 1 == 0) {
            std::hint::cold_path();
            return if self.members.is_empty() { None } else { self.search(index) };
        }
        // A branch lets a loop go on to the value without waiting for its row to be read.
        Some(if self.is_in_place { index } else { self.member_row(index) } as usize)
    }

    /// The row of a member of a packed or sparse store.
    #[inline(always)]
    fn member_row(&self, index: u32) -> u32 {
        match self.homes.get(index as usize / 64) {
            Some(&home) if home != NONE => home + index % 64,
            Some(_) => self.rows[index as usize],
            None => index,
        }
    }

    #[cold]
    fn search(&self, index: u32) -> Option<usize> {
        self.members.binary_search(&index).ok()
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
        if words.clone().fold(!0, |all, word| all & self.word(word)) != !0 {
            return None;
        }
        match self.homes.get(words.clone()) {
            Some(homes) => side_by_side(homes, 64).map(|first| first as usize),
            None => self.row(words.start as u32 * 64),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> {
        self.present.iter().chain(self.members.iter().copied())
    }

    /// Gives a row to an index that is not a member.
    #[inline(always)]
    pub fn add(&mut self, index: u32, buffer: &mut Buffer) -> usize {
        let row = match self.homes.get(index as usize / 64) {
            Some(&home) if home != NONE => {
                self.present.insert(index);
                (home + index % 64) as usize
            }
            Some(_) => self.add_homeless(index, buffer),
            None => self.add_beyond_table(index, buffer),
        };
        self.len += 1;
        self.changed_blocks |= block_bit(index as usize / BLOCK);
        row
    }

    #[inline(always)]
    fn add_homeless(&mut self, index: u32, buffer: &mut Buffer) -> usize {
        let row = self.vacant.pop().unwrap_or(self.used);
        if row == self.used {
            make_room(buffer, row as usize);
            self.used += 1;
        }
        self.changes += 1;
        self.is_in_place &= row == index;
        self.rows[index as usize] = row;
        if self.present.insert(index) == !0 {
            self.look_for_home(index as usize / 64);
        }
        row as usize
    }

    #[inline(never)]
    fn add_beyond_table(&mut self, index: u32, buffer: &mut Buffer) -> usize {
        match self.strategy {
            Strategy::Sparse => {
                make_room(buffer, index as usize);
                self.present.insert(index);
                index as usize
            }
            Strategy::Packed => {
                self.extend_table(index as usize / 64);
                self.add_homeless(index, buffer)
            }
            Strategy::Compact => self.add_compact(index, buffer),
        }
    }

    fn extend_table(&mut self, word: usize) {
        if word >= self.homes.len() {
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
        let is_full = self.present.insert_word(new) == !0;
        if new.bits == !0 {
            (self.homes[new.word], self.has_homes) = (first, true);
            self.is_in_place &= first as usize == new.word * 64;
        } else {
            for (index, row) in new.indices().zip(first..) {
                self.rows[index as usize] = row;
                self.is_in_place &= row == index;
            }
            if is_full {
                self.look_for_home(new.word);
            }
        }
        self.used += count;
        self.len += count;
        self.changed_blocks |= block_bit(new.word / 64);
        self.changes += u64::from(count);
        Some(first as usize)
    }

    /// Makes a home of the rows of a full word that has none, if they are side by side.
    #[inline(never)]
    fn look_for_home(&mut self, word: usize) {
        self.homes[word] = side_by_side(&self.rows[word * 64..][..64], 1).unwrap_or(NONE);
        self.has_homes |= self.homes[word] != NONE;
    }

    #[cold]
    fn add_compact(&mut self, index: u32, buffer: &mut Buffer) -> usize {
        let row = self.members.partition_point(|&member| member < index);
        assert!(self.members.get(row) != Some(&index), "an entity has one component of a type");
        make_room(buffer, self.members.len());
        buffer.shift(row, row + 1, self.members.len() - row);
        self.members.insert(row, index);
        self.changed_blocks = !0;
        row
    }

    /// Takes back the row of a member, whose value has been moved out.
    #[inline(always)]
    pub fn remove(&mut self, index: u32, row: usize, buffer: &mut Buffer) {
        self.len -= 1;
        self.changed_blocks |= block_bit(index as usize / BLOCK);
        self.present.remove(index);
        match self.homes.get(index as usize / 64) {
            Some(_) if self.len == 0 => self.start_afresh(),
            Some(&NONE) => self.vacant.push(row as u32),
            Some(&home) if self.quorum == 64 => self.give_up_home(index as usize / 64, home, row),
            None if self.strategy == Strategy::Compact => self.remove_compact(row, buffer),
            _ => {}
        }
    }

    /// Takes back the row of a member, if that only leaves a gap in a home.
    #[inline(always)]
    pub fn leave_gap(&mut self, index: u32) -> bool {
        let has_home = self.homes.get(index as usize / 64).is_some_and(|&home| home != NONE);
        let is_simple = has_home && self.quorum != 64 && self.len > 1;
        let has_left = is_simple && self.present.remove(index) >> (index % 64) & 1 != 0;
        if has_left {
            self.len -= 1;
            self.changed_blocks |= block_bit(index as usize / BLOCK);
        }
        has_left
    }

    /// Lists the rows of a home that may have no gap, one of which has just become vacant.
    #[cold]
    fn give_up_home(&mut self, word: usize, home: u32, vacant: usize) {
        self.rows[word * 64..][..64].iter_mut().zip(home..).for_each(|(row, own)| *row = own);
        self.homes[word] = NONE;
        self.vacant.push(vacant as u32);
    }

    #[inline(never)]
    fn start_afresh(&mut self) {
        self.vacant.clear();
        (self.used, self.padding, self.is_grouped, self.is_in_place) = (0, 0, false, true);
        if std::mem::take(&mut self.has_homes) {
            self.homes.fill(NONE);
        }
    }

    #[cold]
    fn remove_compact(&mut self, row: usize, buffer: &mut Buffer) {
        self.members.remove(row);
        self.changed_blocks = !0;
        buffer.shift(row + 1, row, self.members.len() - row);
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
