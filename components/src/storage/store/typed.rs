//! A store with the type of its values.

use std::marker::PhantomData;
use std::ops::Deref;

use super::Store;
use crate::storage::Word;
use crate::storage::loans::Ticket;
use crate::{EndReason, Entity};

/// A store whose values are known to be of type `T`.
#[repr(transparent)]
pub(crate) struct TypedStore<T> {
    store: Store,
    values: PhantomData<T>,
}

impl<T> TypedStore<T> {
    /// The address of row zero.
    #[inline]
    pub fn values(&self) -> *mut T {
        self.store.buffer.start().cast()
    }

    /// The values by entity index, if they happen to lie that way with no gap. Otherwise none.
    #[inline]
    pub fn plain_array(&self) -> &[T] {
        let len = if self.is_plain_array() { self.len() } else { 0 };
        // SAFETY: that many rows from the first belong to members, none of which is on loan.
        unsafe { std::slice::from_raw_parts(self.values(), len) }
    }

    #[inline(always)]
    pub fn get(&self, index: u32) -> Option<&T> {
        // SAFETY: the row of a member that is not on loan holds a value.
        Some(unsafe { &*self.values().add(self.row(index)?) })
    }

    #[inline(always)]
    pub fn get_mut(&mut self, index: u32, now: u64) -> Option<&mut T> {
        let row = self.row(index)?;
        self.store.touch(index, now);
        // SAFETY: the row holds a value, and the store is borrowed uniquely.
        Some(unsafe { &mut *self.values().add(row) })
    }

    /// Adds a value for an index that is not a member.
    #[inline(always)]
    pub fn insert(&mut self, index: u32, value: T, now: u64) {
        debug_assert!(!self.contains(index));
        self.store.loans.forget_rows();
        let row = self.store.index.add(index, &mut self.store.buffer);
        // SAFETY: the row is inside the buffer and belongs to no other member.
        unsafe { self.values().add(row).write(value) };
        if let Some(history) = &mut self.store.history {
            history.note_insert(index, now);
        }
    }

    /// Moves in a value for each of some indices that are not members.
    pub fn insert_word(&mut self, new: Word, values: &mut Vec<T>, now: u64) {
        assert_eq!(values.len(), new.bits.count_ones() as usize);
        let Some(first) = self.store.index.append(new, &mut self.store.buffer) else {
            let pairs = new.indices().zip(values.drain(..));
            return pairs.for_each(|(index, value)| self.insert(index, value, now));
        };
        // SAFETY: that many rows from `first` are the new members', and the vector forgets its values.
        unsafe {
            self.values().add(first).copy_from_nonoverlapping(values.as_ptr(), values.len());
            values.set_len(0);
        }
        if let Some(history) = &mut self.store.history {
            new.indices().for_each(|index| history.note_insert(index, now));
        }
    }

    /// Moves a value out, unless it is on loan.
    #[inline(always)]
    pub fn take(&mut self, entity: Entity, now: u64) -> Option<T> {
        let row = self.row(entity.index())?;
        // SAFETY: the row holds a value, and is given up next.
        let value = unsafe { self.values().add(row).read() };
        self.store.vacate(entity, row, now);
        Some(value)
    }

    /// Moves a value out while its entity stays a member.
    #[inline(always)]
    pub fn lend(&mut self, index: u32) -> Option<Lent<T>> {
        let row = self.store.index.row(index)?;
        let ticket = Ticket::new(index, row);
        self.store.loans.open(ticket)?;
        // SAFETY: the row held a value, which the loan keeps from being read again.
        Some(Lent { value: unsafe { self.values().add(row).read() }, ticket })
    }

    /// The same where nothing is on loan, as between the turns of a frame.
    #[inline(always)]
    pub fn lend_alone(&mut self, index: u32) -> Option<Lent<T>> {
        if self.has_loans() {
            std::hint::cold_path();
            return None;
        }
        self.lend(index)
    }

    /// Closes a loan if it has been the only one and no row has changed. Otherwise it comes back.
    #[inline(always)]
    pub fn give_back_simply(&mut self, lent: Lent<T>) -> Option<Lent<T>> {
        if !self.store.loans.redeem(lent.ticket) {
            return Some(lent);
        }
        // SAFETY: the row is still this member's, and has been empty since `lend`.
        unsafe { self.values().add(lent.ticket.row()).write(lent.value) };
        None
    }

    /// Closes the latest loan. If the component was removed meanwhile, says why and returns it.
    #[inline(always)]
    pub fn give_back(&mut self, lent: Lent<T>) -> Option<(T, EndReason)> {
        let Lent { value, ticket } = self.give_back_simply(lent)?;
        self.give_back_after_changes(ticket.index(), value)
    }

    #[inline(always)]
    pub fn touch(&mut self, index: u32, now: u64) {
        self.store.touch(index, now);
    }

    #[cold]
    #[inline(never)]
    fn give_back_after_changes(&mut self, index: u32, value: T) -> Option<(T, EndReason)> {
        if let Some(reason) = self.store.loans.close(index)?.ended {
            return Some((value, reason));
        }
        let row = self.store.index.row(index)?;
        // SAFETY: the row is this member's, and has been empty since `lend`.
        unsafe { self.values().add(row).write(value) };
        None
    }
}

/// A value on loan, with where it came from.
pub(crate) struct Lent<T> {
    pub value: T,
    ticket: Ticket,
}

impl<T> Deref for TypedStore<T> {
    type Target = Store;

    #[inline]
    fn deref(&self) -> &Store {
        &self.store
    }
}
