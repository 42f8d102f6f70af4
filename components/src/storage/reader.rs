//! Scattered reads of one store.
#![allow(unsafe_code, reason = "a row found from its word's run is read without a second lookup")]

use super::{NONE, TypedStore};

/// A store that may not exist, with what most reads need copied out, so that a loop keeps it in
/// registers.
pub(crate) struct Reader<'w, T> {
    store: Option<&'w TypedStore<T>>,
    runs: &'w [u32],
    values: *const T,
}

// SAFETY: it stands for shared references to values of type `T`.
unsafe impl<T: Sync> Send for Reader<'_, T> {}
// SAFETY: the same.
unsafe impl<T: Sync> Sync for Reader<'_, T> {}

impl<'w, T> Reader<'w, T> {
    #[inline]
    pub fn new(store: Option<&'w TypedStore<T>>) -> Self {
        let values = store.map_or(std::ptr::dangling(), |store| store.values().cast_const());
        Self { store, runs: store.map_or(&[], |store| store.runs()), values }
    }

    #[inline(always)]
    pub fn get(&self, index: u32) -> Option<&'w T> {
        match self.runs.get(index as usize / 64) {
            Some(&first) if first != NONE => {
                // SAFETY: every index of a run has a value, that many rows after the first.
                Some(unsafe { &*self.values.add((first + index % 64) as usize) })
            }
            _ => self.store?.get(index),
        }
    }
}

impl<T> Clone for Reader<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Reader<'_, T> {}
