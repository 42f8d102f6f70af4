//! All the components of one type.
#![allow(unsafe_code, reason = "values sit in untyped rows, so that access needs no dynamic call")]

mod typed;

use std::any::{Any, TypeId};
use std::ops::Range;
use std::sync::atomic::AtomicBool;

pub(crate) use typed::{Lent, TypedStore};

use super::buffer::{Buffer, Element};
use super::index::{RowIndex, quorum};
use super::loans::Loans;
use super::{Bits, Boxed, History, Storage, Strategy};
use crate::disposal::dispose;
use crate::{EndReason, Entity, Error, Result};

/// The row of every member holds a valid value, except while that member is on loan.
pub(crate) struct Store {
    element: Element,
    buffer: Buffer,
    index: RowIndex,
    storage: Storage,
    loans: Loans,
    pub history: Option<Box<History>>,
    /// Set by a reader that would like a history.
    pub history_wanted: AtomicBool,
}

impl Store {
    pub fn new<T: Send + Sync + 'static>(storage: Storage) -> Self {
        Self::with_element(Element::of::<T>(), storage)
    }

    fn with_element(element: Element, storage: Storage) -> Self {
        // A tag has no values to pack, so its bits are all the index it needs.
        let is_tag = element.layout.size() == 0 && storage.strategy == Strategy::Packed;
        let mut buffer = Buffer::new(element.layout);
        buffer.grow_to(storage.reserved as usize);
        // A buffer of fixed size has no room for gaps.
        let quorum = if storage.limit == u32::MAX { quorum(element.layout.size()) } else { 64 };
        Self {
            element,
            buffer,
            index: RowIndex::new(if is_tag { Strategy::Sparse } else { storage.strategy }, quorum),
            storage,
            loans: Loans::default(),
            history: None,
            history_wanted: AtomicBool::new(false),
        }
    }

    /// An empty store of the same type that records the same changes.
    pub fn empty_like(&self, storage: Storage) -> Self {
        let mut store = Self::with_element(self.element, storage);
        store.history = self.history.as_ref().map(|history| Box::new(history.empty_like()));
        store
    }

    #[inline]
    pub fn value_type(&self) -> TypeId {
        self.element.type_id
    }

    #[inline]
    pub fn storage(&self) -> Storage {
        self.storage
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.index.len() as usize
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.index.len() >= self.storage.limit
    }

    /// True on loan too.
    #[inline(always)]
    pub fn contains(&self, index: u32) -> bool {
        self.index.contains(index)
    }

    pub fn members(&self) -> impl Iterator<Item = u32> {
        self.index.iter()
    }

    #[inline]
    pub fn summary(&self, block: usize) -> u64 {
        self.index.summary(block)
    }

    #[inline]
    pub fn word(&self, word: usize) -> u64 {
        self.index.word(word)
    }

    /// The members in a word whose values are in their rows.
    #[inline]
    pub fn available(&self, word: usize) -> u64 {
        let members = self.index.word(word);
        if self.loans.is_empty() { members } else { members & !self.loans.word(word) }
    }

    #[inline(always)]
    pub fn is_lent(&self, index: u32) -> bool {
        !self.loans.is_empty() && self.loans.word(index as usize / 64) >> (index % 64) & 1 != 0
    }

    /// The row that holds an entity's value now.
    #[inline(always)]
    pub fn row(&self, index: u32) -> Option<usize> {
        if self.is_lent(index) { None } else { self.index.row(index) }
    }

    /// The row that is a member's, on loan too.
    #[inline(always)]
    pub fn own_row(&self, index: u32) -> Option<u32> {
        self.index.row(index).map(|row| row as u32)
    }

    #[inline]
    pub fn has_loans(&self) -> bool {
        !self.loans.is_empty()
    }

    /// The bits of the blocks where a member or a row has changed since they were last forgotten.
    #[inline]
    pub fn changed_blocks(&self) -> u64 {
        self.index.changed_blocks
    }

    pub fn forget_changed_blocks(&mut self) {
        self.index.changed_blocks = 0;
    }

    #[inline]
    pub fn is_grouped(&self) -> bool {
        self.index.is_grouped()
    }

    /// A store that is watched is read in index order by its watchers, so it does not leave that.
    pub fn can_be_grouped(&self) -> bool {
        self.index.is_packed() && (self.history.is_none() || self.is_grouped())
    }

    /// Puts each group's members side by side, or with no groups goes back to index order.
    pub fn group(&mut self, groups: &[Bits]) {
        self.loans.forget_rows();
        self.index.group(if self.history.is_none() { groups } else { &[] }, &mut self.buffer);
    }

    #[inline]
    pub fn row_table(&self) -> &[u32] {
        self.index.table()
    }

    /// The first row of each word's home, in which a member's row follows from its bit.
    #[inline]
    pub fn homes(&self) -> &[u32] {
        self.index.homes()
    }

    /// Whether each member's row is its index.
    #[inline]
    pub fn is_sparse(&self) -> bool {
        self.index.is_sparse()
    }

    /// What [`available`](Self::available) gives for the first words, as far as that is at hand.
    #[inline]
    pub fn available_words(&self) -> &[u64] {
        if self.loans.is_empty() { self.index.words() } else { &[] }
    }

    /// Whether the members are the lowest indices, each with its value in the row of its index.
    #[inline]
    pub fn is_plain_array(&self) -> bool {
        self.loans.is_empty() && self.index.is_plain_array()
    }

    /// The first row of some words, if all their values are available and side by side.
    #[inline]
    pub fn run(&self, words: Range<usize>) -> Option<usize> {
        self.index.run(words).filter(|_| self.loans.is_empty())
    }

    #[inline]
    pub fn tidy(&mut self) {
        self.loans.forget_rows();
        self.index.tidy(&mut self.buffer);
    }

    /// Starts a history if there is none, in which everything has just changed.
    pub fn track(&mut self, now: u64) -> &mut History {
        self.history.get_or_insert_with(|| {
            let mut history = History::default();
            self.index.iter().for_each(|index| history.changed.set(index, now));
            Box::new(history)
        })
    }

    #[inline]
    pub fn touch(&mut self, index: u32, now: u64) {
        if let Some(history) = &mut self.history {
            history.changed.renew_mut(index, now);
        }
    }

    pub fn any(&self, index: u32) -> Option<&dyn Any> {
        let value = (self.element.as_any)(self.buffer.at(self.row(index)?));
        // SAFETY: the row holds a value of the element's type.
        Some(unsafe { &*value })
    }

    pub fn any_mut(&mut self, index: u32, now: u64) -> Option<&mut dyn Any> {
        let value = (self.element.as_any)(self.buffer.at(self.row(index)?));
        self.touch(index, now);
        // SAFETY: the row holds a value of the element's type, and the store is borrowed uniquely.
        Some(unsafe { &mut *value })
    }

    #[inline(always)]
    fn vacate(&mut self, entity: Entity, row: usize, now: u64) {
        self.loans.forget_rows();
        self.index.remove(entity.index(), row, &mut self.buffer);
        if let Some(history) = &mut self.history {
            history.note_removal(entity, now);
        }
    }

    /// Moves a value out, unless it is on loan.
    pub fn take_any(&mut self, entity: Entity, now: u64) -> Option<Boxed> {
        let row = self.row(entity.index())?;
        // SAFETY: the row holds a value, and is given up next.
        let value = unsafe { (self.element.boxed)(self.buffer.at(row)) };
        self.vacate(entity, row, now);
        Some(value)
    }

    /// Gives an index a value of the store's type, or none, and returns the one that it had. Nothing
    /// may be on loan.
    pub fn exchange(&mut self, index: u32, new: Option<Boxed>, now: u64) -> Option<Boxed> {
        assert!(self.loans.is_empty(), "values are exchanged between frames");
        let Some(mut new) = new else { return self.take_any(Entity::new(index, 1), now) };
        assert!((*new).type_id() == self.value_type(), "a store holds one type");
        let (layout, row) = (self.element.layout, self.index.row(index));
        if let Some(row) = row {
            let value = (&raw mut *new).cast::<u8>();
            // SAFETY: the row and the box each hold a value of the element's type.
            unsafe { std::ptr::swap_nonoverlapping(self.buffer.at(row), value, layout.size()) };
            self.touch(index, now);
            return Some(new);
        }
        let (row, value) = (self.index.add(index, &mut self.buffer), Box::into_raw(new).cast());
        // SAFETY: the row is this member's and is empty. The box was allocated with the element's
        // layout, unless that has no size, and is freed without dropping what has left it.
        unsafe {
            self.buffer.at(row).copy_from_nonoverlapping(value, layout.size());
            if layout.size() != 0 {
                std::alloc::dealloc(value, layout);
            }
        }
        if let Some(history) = &mut self.history {
            history.note_insert(index, now);
        }
        None
    }

    /// Drops a value, unless it is on loan. It is gone even if its `Drop` panics, which is the error.
    #[inline(always)]
    pub fn discard(&mut self, entity: Entity, now: u64) -> Result {
        if self.element.needs_drop {
            return self.take_and_drop(entity, now);
        }
        if let Some(row) = self.row(entity.index()) {
            self.vacate(entity, row, now);
        }
        Ok(())
    }

    /// The same, if it takes no more than clearing a bit. Returns whether it did.
    #[inline(always)]
    pub fn discard_simply(&mut self, index: u32) -> bool {
        let is_simple = !self.element.needs_drop && self.history.is_none() && self.loans.is_empty();
        is_simple && self.index.leave_gap(index)
    }

    #[inline(never)]
    fn take_and_drop(&mut self, entity: Entity, now: u64) -> Result {
        dispose(self.take_any(entity, now))
    }

    /// Drops all the values that are not on loan, and reports those whose `Drop` panics.
    pub fn clear(&mut self, mut failed: impl FnMut(u32, Error)) {
        let empty = self.index.empty_like();
        let members = std::mem::replace(&mut self.index, empty);
        if !self.element.needs_drop {
            return;
        }
        for index in members.iter().filter(|&index| !self.is_lent(index)) {
            let Some(row) = members.row(index) else { continue };
            let dropped = Error::catch(|| {
                // SAFETY: the row holds a value, and the store's new index does not lead to it.
                unsafe { (self.element.as_any)(self.buffer.at(row)).drop_in_place() };
                Ok(())
            });
            dropped.unwrap_or_else(|error| failed(index, error));
        }
    }

    /// Removes a member that is on loan. Its borrower learns of it on giving the value back.
    pub fn end_loan(&mut self, entity: Entity, reason: EndReason, now: u64) {
        let index = entity.index();
        if let (Some(loan), Some(row)) = (self.loans.find(index), self.index.row(index)) {
            loan.ended = Some(reason);
            self.vacate(entity, row, now);
        }
    }

    #[inline(always)]
    pub fn typed<T: 'static>(&self) -> Option<&TypedStore<T>> {
        // SAFETY: `TypedStore` is a transparent wrapper, and its type matches.
        (self.value_type() == TypeId::of::<T>()).then(|| unsafe { &*(&raw const *self).cast() })
    }

    #[inline(always)]
    pub fn typed_mut<T: 'static>(&mut self) -> Option<&mut TypedStore<T>> {
        // SAFETY: as in `typed`.
        (self.value_type() == TypeId::of::<T>()).then(|| unsafe { &mut *(&raw mut *self).cast() })
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        // The world clears its stores first, and reports the failures.
        self.clear(|_, _| {});
    }
}
