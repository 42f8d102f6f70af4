//! Fetching the components of one type.

use std::fmt;
use std::ops::{Deref, DerefMut, Range};
use std::sync::atomic::Ordering::Relaxed;

use super::data::OnlyReads;
use super::{QueryData, ReadOnlyQueryData, Term, Ticks, Use, UseKind};
use crate::schema::assert_plain;
use crate::storage::{Cells, NONE, Stamps, Store};
use crate::{Component, World};

/// One store, as a pass sees it.
pub struct Column<'w, T> {
    store: Option<&'w Store>,
    values: *mut T,
    members: &'w [u64],
    homes: &'w [u32],
    rows: &'w [u32],
    changed: Option<&'w Stamps>,
    now: u64,
}

/// Where the value of bit zero of a word would be, for a later bit's to be that many rows on.
pub struct Origin<T>(*mut T);

impl<T> Origin<T> {
    /// # Safety
    /// The bit must be that of an available member that has this origin.
    #[inline(always)]
    unsafe fn at(self, bit: usize) -> *mut T {
        let value = self.0.wrapping_add(bit);
        // SAFETY: it is the address of a value. Saying so spares a `for` loop a test for `None`.
        unsafe { std::hint::assert_unchecked(!value.is_null()) };
        value
    }
}

impl<T> Clone for Origin<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Origin<T> {}

// SAFETY: it stands for references to values that are `Send` and `Sync`.
unsafe impl<T: Component> Send for Origin<T> {}

impl<T> Clone for Column<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Column<'_, T> {}

// SAFETY: it stands for references to values that are `Send` and `Sync`.
unsafe impl<T: Component> Send for Column<'_, T> {}

impl<'w, T: Component> Column<'w, T> {
    #[inline]
    fn new(world: &'w World, ticks: Ticks) -> Self {
        let store = world.state.stores.of::<T>();
        Self {
            store: store.map(|store| &**store),
            values: store.map_or(std::ptr::dangling_mut(), |store| store.values()),
            members: store.map_or(&[], |store| store.available_words()),
            homes: store.map_or(&[], |store| store.homes()),
            rows: store.map_or(&[], |store| store.row_table()),
            changed: store.and_then(|store| store.history.as_ref()).map(|history| &history.changed),
            now: ticks.now,
        }
    }

    #[inline(always)]
    fn available(&self, word: usize) -> u64 {
        match self.members.get(word) {
            Some(&members) => members,
            None => available_in(self.store, word),
        }
    }

    /// The origin of all the members of a word, if they have one.
    #[inline(always)]
    fn shared_origin(&self, word: usize) -> Option<Origin<T>> {
        let row = match self.homes.get(word) {
            Some(&NONE) => return None,
            Some(&home) => home as usize,
            None => self.store?.is_sparse().then_some(word * 64)?,
        };
        Some(Origin(self.values.wrapping_add(row)))
    }

    /// The origin of one index that the store has available.
    #[inline(always)]
    fn origin(&self, index: u32) -> Origin<T> {
        let row = match self.rows.get(index as usize) {
            Some(&row) => row as usize,
            None => row_in(self.store, index),
        };
        Origin(self.values.wrapping_add(row).wrapping_sub(index as usize % 64))
    }

    #[inline(always)]
    fn cells(&self, word: usize) -> Option<&'w Cells> {
        self.changed?.open(word, self.now)
    }

    #[inline]
    fn run(&self, words: Range<usize>) -> Option<*mut T> {
        Some(self.values.wrapping_add(self.store?.run(words)?))
    }
}

#[cold]
fn available_in(store: Option<&Store>, word: usize) -> u64 {
    store.map_or(0, |store| store.available(word))
}

#[cold]
fn row_in(store: Option<&Store>, index: u32) -> usize {
    store.and_then(|store| store.row(index)).expect("the entity matched")
}

macro_rules! column_term {
    ($type:ty, $kind:ident $(, $check:ident)?) => {
        impl<T: Component> Term for $type {
            type State<'w> = Column<'w, T>;

            #[inline]
            fn uses(visit: &mut dyn FnMut(Use)) {
                $($check::<T>();)?
                visit(Use::of::<T>(UseKind::$kind));
            }

            #[inline]
            fn state(world: &World, ticks: Ticks) -> Column<'_, T> {
                Column::new(world, ticks)
            }

            #[inline]
            fn summary(column: &Column<'_, T>, block: usize) -> u64 {
                column.store.map_or(0, |store| store.summary(block))
            }

            #[inline]
            fn narrow(column: &Column<'_, T>, word: usize, among: u64) -> u64 {
                among & column.available(word)
            }
        }
    };
}

column_term!(&T, Read);
column_term!(&mut T, Write, assert_plain);
column_term!(Mut<'_, T>, Write, assert_plain);

impl<T: Component> OnlyReads for &T {}
impl<T: Component> ReadOnlyQueryData for &T {}

impl<T: Component> QueryData for &T {
    type Item<'w> = &'w T;
    type ReadOnly = Self;
    type Run = *mut T;
    type Place<'w> = Origin<T>;

    #[inline(always)]
    fn shared_place<'w>(column: &Self::State<'w>, word: usize) -> Option<Self::Place<'w>> {
        column.shared_origin(word)
    }

    #[inline(always)]
    fn place<'w>(column: &Self::State<'w>, index: u32) -> Self::Place<'w> {
        column.origin(index)
    }

    #[inline(always)]
    unsafe fn item<'w>(
        _: &Self::State<'w>,
        origin: Self::Place<'w>,
        bit: usize,
        _: u32,
    ) -> Self::Item<'w> {
        // SAFETY: the value is there, and nothing writes it.
        unsafe { &*origin.at(bit) }
    }

    #[inline]
    fn run(column: &Column<'_, T>, words: Range<usize>) -> Option<*mut T> {
        column.run(words)
    }

    #[inline]
    unsafe fn run_item<'w>(
        _: &Self::State<'w>,
        run: *mut T,
        offset: usize,
        _: u32,
    ) -> Self::Item<'w> {
        // SAFETY: as in `item`, and the offset is inside the run.
        unsafe { &*run.add(offset) }
    }
}

impl<'a, T: Component> QueryData for &'a mut T {
    type Item<'w> = &'w mut T;
    type ReadOnly = &'a T;
    type Run = *mut T;
    type Place<'w> = (Origin<T>, Option<&'w Cells>);

    #[inline(always)]
    fn shared_place<'w>(column: &Self::State<'w>, word: usize) -> Option<Self::Place<'w>> {
        Some((column.shared_origin(word)?, column.cells(word)))
    }

    #[inline(always)]
    fn place<'w>(column: &Self::State<'w>, index: u32) -> Self::Place<'w> {
        (column.origin(index), column.cells(index as usize / 64))
    }

    #[inline(always)]
    unsafe fn item<'w>(
        column: &Self::State<'w>,
        (origin, cells): Self::Place<'w>,
        bit: usize,
        _: u32,
    ) -> Self::Item<'w> {
        if let Some(cells) = cells {
            std::hint::cold_path();
            cells[bit % 64].store(column.now, Relaxed);
        }
        // SAFETY: the value is there, and this is the only item for it.
        unsafe { &mut *origin.at(bit) }
    }

    #[inline]
    fn run(column: &Column<'_, T>, words: Range<usize>) -> Option<*mut T> {
        column.run(words)
    }

    #[inline]
    fn enter_run(column: &Column<'_, T>, _: *mut T, words: Range<usize>) {
        if let Some(changed) = column.changed {
            words.for_each(|word| changed.renew_word(word, column.now));
        }
    }

    #[inline(always)]
    unsafe fn lend_run<R>(run: *mut T, length: usize, visit: impl FnOnce(*mut T) -> R) -> R {
        /// Only as a parameter does a unique slice let the loop work on several rows at once.
        #[inline(never)]
        fn unique<T, R>(rows: &mut [T], visit: impl FnOnce(*mut T) -> R) -> R {
            visit(rows.as_mut_ptr())
        }

        // SAFETY: the rows hold values, and there is no other item for any of them.
        unique(unsafe { std::slice::from_raw_parts_mut(run, length) }, visit)
    }

    #[inline]
    unsafe fn run_item<'w>(
        _: &Self::State<'w>,
        run: *mut T,
        offset: usize,
        _: u32,
    ) -> Self::Item<'w> {
        // SAFETY: as in `item`, and the offset is inside the run.
        unsafe { &mut *run.add(offset) }
    }
}

/// Like `&mut T` in a query, but the component counts as changed only if it is written.
pub struct Mut<'w, T> {
    value: &'w mut T,
    changed: Option<&'w Stamps>,
    index: u32,
    now: u64,
}

impl<T> Deref for Mut<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.value
    }
}

impl<T> DerefMut for Mut<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        if let Some(changed) = self.changed.take() {
            changed.renew(self.index, self.now);
        }
        self.value
    }
}

impl<T: fmt::Debug> fmt::Debug for Mut<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}

impl<'a, T: Component> QueryData for Mut<'a, T> {
    type Item<'w> = Mut<'w, T>;
    type ReadOnly = &'a T;
    type Run = *mut T;
    type Place<'w> = Origin<T>;

    #[inline(always)]
    fn shared_place<'w>(column: &Self::State<'w>, word: usize) -> Option<Self::Place<'w>> {
        column.shared_origin(word)
    }

    #[inline(always)]
    fn place<'w>(column: &Self::State<'w>, index: u32) -> Self::Place<'w> {
        column.origin(index)
    }

    #[inline(always)]
    unsafe fn item<'w>(
        column: &Self::State<'w>,
        origin: Self::Place<'w>,
        bit: usize,
        index: u32,
    ) -> Self::Item<'w> {
        // SAFETY: a value is a run of its own at offset zero.
        unsafe { Self::run_item(column, origin.at(bit), 0, index) }
    }

    #[inline]
    fn run(column: &Column<'_, T>, words: Range<usize>) -> Option<*mut T> {
        column.run(words)
    }

    #[inline]
    unsafe fn run_item<'w>(
        column: &Self::State<'w>,
        run: *mut T,
        offset: usize,
        index: u32,
    ) -> Self::Item<'w> {
        // SAFETY: the value is available, and this is the only item for it.
        let value = unsafe { &mut *run.add(offset) };
        Mut { value, changed: column.changed, index, now: column.now }
    }
}
