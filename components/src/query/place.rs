//! How a loop tells each part of a query where the next value lies.

use crate::storage::BLOCK;

/// The table of rows that are side by side: each entry is its own position.
pub(super) static IN_ORDER: [u32; BLOCK] = {
    let (mut table, mut at) = ([0; BLOCK], 0);
    while at < BLOCK {
        table[at] = at as u32;
        at += 1;
    }
    table
};

/// Some matches in one word, while their place is being found.
#[derive(Clone, Copy)]
pub struct Span {
    pub(super) word: usize,
    /// Never empty. A part may drop the highest of them, which then get a place of their own.
    pub(super) bits: u64,
    /// Some part's rows have to be looked up.
    pub(super) is_tabled: bool,
}

/// How the matches that share a place are told apart. It is a constant wherever an item is made.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Way {
    /// By a count, which is also how far on the value lies. Nothing is left to stamp.
    Run,
    /// By a count, which leads through a list to the row.
    Listed,
    /// By a bit, which is also how far on the value lies.
    Bit,
    /// By a bit, which leads through a table to the row.
    Tabled,
}

/// Numbers that are each `first` and an entry of `rest`.
#[derive(Clone, Copy)]
pub struct Numbers<'w> {
    pub(super) first: u32,
    pub(super) rest: &'w [u32],
}

impl Numbers<'_> {
    /// The indices from the start of a word on, for a block's length.
    #[inline(always)]
    pub(super) fn from_word(word: usize) -> Self {
        Self { first: word as u32 * 64, rest: &IN_ORDER }
    }
}

/// One of the matches that share a place.
#[derive(Clone, Copy)]
pub struct At<'w> {
    pub(super) way: Way,
    pub(super) offset: usize,
    pub(super) indices: Numbers<'w>,
}

impl At<'_> {
    /// Its entity's index, less its offset. A list has the indices only if its query fetches `Entity`
    /// or stamps changes.
    #[inline(always)]
    pub(super) fn origin_index(self) -> u32 {
        match self.way {
            Way::Listed => self.indices.first + self.indices.rest[self.offset] - self.offset as u32,
            Way::Run | Way::Bit | Way::Tabled => self.indices.first,
        }
    }
}
