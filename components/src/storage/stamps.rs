//! When each entity's component last changed.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::ones;
use crate::Entity;

/// A reading of the world's change clock per entity index, in pages that know their latest.
///
/// The cells are atomic only so that a query can write them through a shared reference.
#[derive(Default)]
pub(crate) struct Stamps {
    pages: Vec<Page>,
}

#[derive(Default)]
struct Page {
    latest: AtomicU64,
    cells: Option<Box<[AtomicU64; 64]>>,
}

impl Stamps {
    pub fn words(&self) -> usize {
        self.pages.len()
    }

    #[inline]
    pub fn set(&mut self, index: u32, now: u64) {
        let word = index as usize / 64;
        if word >= self.pages.len() {
            self.pages.resize_with(word + 1, Page::default);
        }
        let page = &mut self.pages[word];
        let cells = page.cells.get_or_insert_with(|| Box::new([const { AtomicU64::new(0) }; 64]));
        *cells[index as usize % 64].get_mut() = now;
        let latest = page.latest.get_mut();
        *latest = now.max(*latest);
    }

    /// Stamps an index that has been [`set`](Self::set) before.
    #[inline]
    pub fn renew(&self, index: u32, now: u64) {
        if let Some(Page { latest, cells: Some(cells) }) = self.pages.get(index as usize / 64) {
            cells[index as usize % 64].store(now, Relaxed);
            latest.store(now, Relaxed);
        }
    }

    pub fn renew_word(&self, word: usize, now: u64) {
        if let Some(Page { latest, cells: Some(cells) }) = self.pages.get(word) {
            cells.iter().for_each(|cell| cell.store(now, Relaxed));
            latest.store(now, Relaxed);
        }
    }

    pub fn get(&self, index: u32) -> u64 {
        let cells = self.pages.get(index as usize / 64).and_then(|page| page.cells.as_ref());
        cells.map_or(0, |cells| cells[index as usize % 64].load(Relaxed))
    }

    /// The bits of `among` that were stamped later than `since`.
    #[inline]
    pub fn newer(&self, word: usize, among: u64, since: u64) -> u64 {
        match self.pages.get(word) {
            Some(Page { latest, cells: Some(cells) }) if latest.load(Relaxed) > since => {
                let is_newer = |cell: &AtomicU64| u64::from(cell.load(Relaxed) > since);
                if among.count_ones() >= 16 {
                    among & cells.iter().rfold(0, |bits, cell| bits << 1 | is_newer(cell))
                } else {
                    ones(among).fold(0, |bits, bit| bits | is_newer(&cells[bit]) << bit)
                }
            }
            _ => 0,
        }
    }
}

/// The changes to one store. Only types that something watches have one.
#[derive(Default)]
pub(crate) struct History {
    /// Inserted, borrowed mutably or removed.
    pub changed: Stamps,
    /// Inserted. Kept when a system watches the type.
    pub added: Option<Stamps>,
    /// Removals that some system has yet to see. Kept when a system asks for them.
    pub removed: Option<Vec<(Entity, u64)>>,
}

impl History {
    pub fn empty_like(&self) -> Self {
        Self {
            changed: Stamps::default(),
            added: self.added.as_ref().map(|_| Stamps::default()),
            removed: self.removed.as_ref().map(|_| Vec::new()),
        }
    }

    #[inline(never)]
    pub fn note_insert(&mut self, index: u32, now: u64) {
        self.changed.set(index, now);
        if let Some(added) = &mut self.added {
            added.set(index, now);
        }
    }

    #[inline(never)]
    pub fn note_removal(&mut self, entity: Entity, now: u64) {
        self.changed.renew(entity.index(), now);
        if let Some(removed) = &mut self.removed {
            removed.push((entity, now));
        }
    }
}
