//! When each entity's component last changed.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{Word, ones};
use crate::Entity;

/// A reading of the world's change clock per entity index. Each page of 64, each block of 64 pages
/// and the whole know their latest, so that finding what has changed costs little more than that.
///
/// The cells are atomic only so that a query can write them through a shared reference.
#[derive(Default)]
pub(crate) struct Stamps {
    pages: Vec<Page>,
    blocks: Vec<AtomicU64>,
    latest: AtomicU64,
}

pub(crate) type Cells = [AtomicU64; 64];

#[derive(Default)]
struct Page {
    latest: AtomicU64,
    cells: Option<Box<Cells>>,
}

impl Stamps {
    #[inline]
    pub fn set(&mut self, index: u32, now: u64) {
        let word = index as usize / 64;
        if self.pages.get(word).is_none_or(|page| page.cells.is_none()) {
            self.add_page(word);
        }
        self.renew_mut(index, now);
    }

    #[cold]
    fn add_page(&mut self, word: usize) {
        if word >= self.pages.len() {
            self.pages.resize_with(word + 1, Page::default);
            self.blocks.resize_with(word / 64 + 1, AtomicU64::default);
        }
        self.pages[word].cells = Some(Box::new([const { AtomicU64::new(0) }; 64]));
    }

    /// The cells of a word in which something has been [`set`](Self::set), to be stamped `now`.
    #[inline]
    pub fn open(&self, word: usize, now: u64) -> Option<&Cells> {
        let page = self.pages.get(word)?;
        if page.latest.load(Relaxed) < now {
            self.raise(word, now);
        }
        page.cells.as_deref()
    }

    #[cold]
    #[inline(never)]
    fn raise(&self, word: usize, now: u64) {
        for latest in [&self.pages[word].latest, &self.blocks[word / 64], &self.latest] {
            if latest.load(Relaxed) < now {
                latest.store(now, Relaxed);
            }
        }
    }

    /// Stamps an index that has been [`set`](Self::set) before.
    #[inline]
    pub fn renew(&self, index: u32, now: u64) {
        if let Some(cells) = self.open(index as usize / 64, now) {
            cells[index as usize % 64].store(now, Relaxed);
        }
    }

    /// The same with no atomic access, across which the compiler would keep nothing in a register.
    #[inline]
    pub fn renew_mut(&mut self, index: u32, now: u64) {
        let word = index as usize / 64;
        if self.pages.get_mut(word).is_some_and(|page| *page.latest.get_mut() < now) {
            self.raise(word, now);
        }
        if let Some(cells) = self.pages.get_mut(word).and_then(|page| page.cells.as_mut()) {
            *cells[index as usize % 64].get_mut() = now;
        }
    }

    pub fn renew_word(&self, word: usize, now: u64) {
        self.open(word, now).into_iter().flatten().for_each(|cell| cell.store(now, Relaxed));
    }

    /// Whether anything may have been stamped later than `since`.
    #[inline]
    pub fn any_newer(&self, since: u64) -> bool {
        self.latest.load(Relaxed) > since
    }

    /// A bit for each of a block's words that may have been.
    #[inline]
    pub fn newer_words(&self, block: usize, since: u64) -> u64 {
        if self.blocks.get(block).is_none_or(|latest| latest.load(Relaxed) <= since) {
            return 0;
        }
        let pages = self.pages[block * 64..].iter().take(64);
        pages.rfold(0, |bits, page| bits << 1 | u64::from(page.latest.load(Relaxed) > since))
    }

    /// The words in which any of some stamps may be later than `since`, in order.
    pub fn words_newer_in(all: &[&Self], since: u64) -> impl Iterator<Item = usize> {
        let changed = all.iter().filter(|stamps| stamps.any_newer(since));
        (0..changed.map(|stamps| stamps.blocks.len()).max().unwrap_or(0)).flat_map(move |block| {
            let words = all.iter().fold(0, |any, stamps| any | stamps.newer_words(block, since));
            ones(words).map(move |word| block * 64 + word)
        })
    }

    /// Shows the indices that were stamped later than `since`, in order.
    pub fn each_newer(&self, since: u64, mut visit: impl FnMut(Word)) {
        for word in Self::words_newer_in(&[self], since) {
            visit(Word { word, bits: self.newer(word, !0, since) });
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
        self.changed.renew_mut(entity.index(), now);
        if let Some(removed) = &mut self.removed {
            removed.push((entity, now));
        }
    }
}
