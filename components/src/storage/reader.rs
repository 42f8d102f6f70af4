//! Scattered reads of one store.
#![allow(unsafe_code, reason = "a row found from its word's home is read without a second lookup")]

use super::{NONE, TypedStore};

/// A store that may not exist, with what most reads need copied out, so that a loop keeps it in
/// registers.
pub(crate) struct Reader<'w, T> {
    store: Option<&'w TypedStore<T>>,
    /// The values by index, if the store happens to have them so.
    pub array: &'w [T],
    /// The available members and the homes, of the same words.
    members: &'w [u64],
    homes: &'w [u32],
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
        let (members, homes) =
            store.map_or_else(Default::default, |it| (it.available_words(), it.homes()));
        let words = members.len().min(homes.len());
        let array = store.map_or(&[][..], |store| store.plain_array());
        Self { store, array, members: &members[..words], homes: &homes[..words], values }
    }

    #[inline(always)]
    pub fn get(&self, index: u32) -> Option<&'w T> {
        match self.array.get(index as usize) {
            None => self.search(index),
            found => found,
        }
    }

    /// The same without trying the array.
    #[inline(always)]
    pub fn search(&self, index: u32) -> Option<&'w T> {
        let (word, bit) = (index as usize / 64, index % 64);
        match self.members.get(word).zip(self.homes.get(word)) {
            Some((members, &home)) if home != NONE && members >> bit & 1 != 0 => {
                // SAFETY: an available member has a value, that many rows into its word's home.
                Some(unsafe { &*self.values.add((home + bit) as usize) })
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
