//! Keeping what recent frames made.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Fingerprint;
use crate::warnings::warn;

/// How many frames an unused entry is kept, and how often that is looked into.
const LIFETIME: u64 = 128;
/// The most bytes kept that the last frame did not use.
const MOST_IDLE: usize = 24 << 20;
/// The most bytes that one frame may use. Later things are left out.
const MOST_LIVE: usize = 1 << 30;
const ENTRY_OVERHEAD: usize = 128;

struct Entry<T> {
    /// `None` remembers that there is nothing to draw.
    value: Option<Arc<T>>,
    bytes: usize,
    born: u64,
    used: u64,
}

pub(in crate::screen) struct Cache<T> {
    entries: FxHashMap<Fingerprint, Entry<T>>,
    weigh: fn(&T) -> usize,
    frame: u64,
    live: usize,
    warned: bool,
    pub bytes: usize,
    /// How many entries this frame has made.
    pub made: usize,
}

impl<T> Cache<T> {
    pub fn new(weigh: fn(&T) -> usize) -> Self {
        let entries = FxHashMap::default();
        Self { entries, weigh, frame: 0, live: 0, warned: false, bytes: 0, made: 0 }
    }

    pub fn get(&mut self, key: Fingerprint, make: impl FnOnce() -> Option<T>) -> Option<Arc<T>> {
        if let Some(entry) = self.entries.get_mut(&key) {
            if entry.used != self.frame {
                entry.used = self.frame;
                self.live += entry.bytes;
            }
            return entry.value.clone();
        }
        if self.live > MOST_LIVE {
            if !std::mem::replace(&mut self.warned, true) {
                warn("one frame drew over 1 GiB of different things; the rest is left out");
            }
            return None;
        }
        // A damaged font or a degenerate path must not take the game down with it.
        let value = catch_unwind(AssertUnwindSafe(make)).ok().flatten().map(Arc::new);
        let bytes = ENTRY_OVERHEAD + value.as_deref().map_or(0, self.weigh);
        self.bytes += bytes;
        self.live += bytes;
        self.made += 1;
        let (born, used) = (self.frame, self.frame);
        self.entries.insert(key, Entry { value: value.clone(), bytes, born, used });
        value
    }

    /// Ends a frame, and forgets what has gone unused for too long or takes too much room.
    pub fn next_frame(&mut self) {
        let now = self.frame;
        if now.is_multiple_of(LIFETIME) {
            self.keep(|entry| now - entry.used < LIFETIME);
        }
        if self.bytes - self.live > MOST_IDLE {
            // What was used once, such as one angle of a turning needle, is the least likely to return.
            self.keep(|entry| entry.used == now || entry.used != entry.born);
            if self.bytes - self.live > MOST_IDLE / 2 {
                self.keep(|entry| entry.used == now);
            }
        }
        (self.frame, self.live, self.made) = (now + 1, 0, 0);
    }

    fn keep(&mut self, wanted: impl Fn(&Entry<T>) -> bool) {
        self.entries.retain(|_, entry| wanted(entry));
        self.bytes = self.entries.values().map(|entry| entry.bytes).sum();
        self.entries.shrink_to(self.entries.len() * 4);
    }
}
