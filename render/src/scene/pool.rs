//! Values that many instances share, kept once for as long as any uses them.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// Counted values in stable slots. An unused value stays until [`sweep`](Self::sweep), so that
/// what is removed and added again between two frames is not built twice.
#[derive(Debug)]
pub(crate) struct Pool<K, V> {
    slots: FxHashMap<K, u32>,
    pub values: Vec<Option<V>>,
    keys: Vec<Option<K>>,
    users: Vec<u32>,
    /// The frame in which each slot last changed.
    stamps: Vec<u64>,
    free: Vec<u32>,
    unused: Vec<u32>,
}

impl<K, V> Default for Pool<K, V> {
    fn default() -> Self {
        let (slots, values, keys, users, stamps, free, unused) = Default::default();
        Self { slots, values, keys, users, stamps, free, unused }
    }
}

impl<K: Clone + Eq + Hash, V> Pool<K, V> {
    /// Adds a user to the value of `key`, which `make` builds if it is not there.
    pub fn acquire(&mut self, key: &K, frame: u64, make: impl FnOnce() -> V) -> u32 {
        let slot = self.slots.get(key).copied().unwrap_or_else(|| {
            let slot = self.free.pop().unwrap_or_else(|| {
                self.values.push(None);
                self.keys.push(None);
                self.users.push(0);
                self.stamps.push(0);
                self.values.len() as u32 - 1
            });
            self.slots.insert(key.clone(), slot);
            self.keys[slot as usize] = Some(key.clone());
            self.values[slot as usize] = Some(make());
            self.touch(slot, frame);
            slot
        });
        self.users[slot as usize] += 1;
        slot
    }

    pub fn release(&mut self, slot: u32) {
        self.users[slot as usize] -= 1;
        if self.users[slot as usize] == 0 {
            self.unused.push(slot);
        }
    }

    /// Empties the slots that have no user, and hands their values to `dropped`.
    pub fn sweep(&mut self, frame: u64, mut dropped: impl FnMut(V)) {
        while let Some(slot) = self.unused.pop() {
            let at = slot as usize;
            if self.users[at] == 0
                && let (Some(key), Some(value)) = (self.keys[at].take(), self.values[at].take())
            {
                self.slots.remove(&key);
                self.free.push(slot);
                self.touch(slot, frame);
                dropped(value);
            }
        }
    }

    pub fn unused_count(&self) -> usize {
        self.unused.len()
    }

    pub fn find(&self, key: &K) -> Option<u32> {
        self.slots.get(key).copied()
    }

    pub fn key(&self, slot: u32) -> Option<&K> {
        self.keys.get(slot as usize)?.as_ref()
    }

    pub fn get(&self, slot: u32) -> Option<&V> {
        self.values.get(slot as usize)?.as_ref()
    }

    pub fn touch(&mut self, slot: u32, frame: u64) {
        self.stamps[slot as usize] = frame;
    }

    pub fn has_changed_in(&self, slot: u32, frame: u64) -> bool {
        self.stamps[slot as usize] == frame
    }

    pub fn changed_after(&self, frame: u64) -> impl Iterator<Item = u32> {
        (0..).zip(&self.stamps).filter(move |&(_, &stamp)| stamp > frame).map(|(slot, _)| slot)
    }
}
