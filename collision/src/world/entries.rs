//! The entries by slot, which note every change for the next checkpoint.

use std::ops::{Index, IndexMut};

use super::Entry;
use super::slot_set::SlotSet;

/// Whatever changes a slot's solid or cull borrows its entry mutably too.
pub(crate) struct Entries<Id> {
    list: Vec<Entry<Id>>,
    changed: SlotSet,
    /// The changes once more, while bodies are at rest.
    stirred: Option<SlotSet>,
}

impl<Id> Entries<Id> {
    pub fn new() -> Self {
        Self { list: Vec::new(), changed: SlotSet::default(), stirred: None }
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn push(&mut self, entry: Entry<Id>) {
        self.note(self.list.len() as u32);
        self.list.push(entry);
    }

    #[inline]
    fn note(&mut self, slot: u32) {
        self.changed.add(slot);
        if let Some(stirred) = &mut self.stirred {
            stirred.add(slot);
        }
    }

    /// Starts the list of [`take_stirred`](Self::take_stirred) afresh, or stops it.
    #[cfg(feature = "dynamics")]
    pub fn watch(&mut self, is_on: bool) {
        self.stirred = is_on.then(|| self.stirred.take().unwrap_or_default());
        self.take_stirred();
    }

    /// As [`take_changed`](Self::take_changed), for a second reader.
    #[cfg(feature = "dynamics")]
    pub fn take_stirred(&mut self) -> Vec<u32> {
        let Some(stirred) = &mut self.stirred else { return Vec::new() };
        let slots = stirred.slots().to_vec();
        stirred.clear();
        slots
    }

    pub fn truncate(&mut self, len: usize) {
        self.list.truncate(len);
    }

    /// The slots that were added or borrowed mutably since the last call.
    pub fn take_changed(&mut self) -> Vec<u32> {
        let changed = self.changed.slots().to_vec();
        self.changed.clear();
        changed
    }
}

impl<Id> Index<usize> for Entries<Id> {
    type Output = Entry<Id>;

    #[inline]
    fn index(&self, slot: usize) -> &Entry<Id> {
        &self.list[slot]
    }
}

impl<Id> IndexMut<usize> for Entries<Id> {
    #[inline]
    fn index_mut(&mut self, slot: usize) -> &mut Entry<Id> {
        self.note(slot as u32);
        &mut self.list[slot]
    }
}
