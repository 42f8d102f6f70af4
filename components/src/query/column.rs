//! Fetching the components of one type.

use std::fmt;
use std::ops::{Deref, DerefMut, Range};
use std::sync::atomic::Ordering::Relaxed;

use super::data::OnlyReads;
use super::lists::Columns;
use super::place::{At, IN_ORDER, Span, Way};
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
    rows: *const u32,
    is_sparse: bool,
    changed: Option<&'w Stamps>,
    now: u64,
}

/// Where the values of some matches lie: each is so many rows from a first one.
pub struct Place<T> {
    first: *mut T,
    /// How many, by offset. Where it is the offset itself, the loop need not read this.
    rows: *const u32,
}

impl<T> Place<T> {
    #[inline(always)]
    fn side_by_side(first: *mut T) -> Self {
        Self { first, rows: IN_ORDER.as_ptr() }
    }

    /// # Safety
    /// As for `QueryData::origin`.
    #[inline(always)]
    unsafe fn origin(self, at: At<'_>) -> Origin<T> {
        if matches!(at.way, Way::Run | Way::Bit) {
            return Origin(self.first);
        }
        // SAFETY: a table has an entry for each bit, and a list for each of its matches.
        let row = unsafe { *self.rows.add(at.offset) } as usize;
        Origin(self.first.wrapping_add(row.wrapping_sub(at.offset)))
    }
}

/// Where the value at offset zero would be. It may lie outside the buffer.
pub struct Origin<T>(*mut T);

impl<T> Origin<T> {
    /// # Safety
    /// The offset must be that of an available member that has this origin.
    #[inline(always)]
    unsafe fn at(self, offset: usize) -> *mut T {
        let value = self.0.wrapping_add(offset);
        // SAFETY: it is the address of a value. Saying so spares a `for` loop a test for `None`.
        unsafe { std::hint::assert_unchecked(!value.is_null()) };
        value
    }
}

macro_rules! copy_and_send {
    ($($type:ty),*) => {$(
        impl<T> Clone for $type {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<T> Copy for $type {}

        // SAFETY: it stands for references to values that are `Send` and `Sync`, and to their index.
        unsafe impl<T: Component> Send for $type {}
    )*};
}

copy_and_send!(Column<'_, T>, Place<T>, Origin<T>);

impl<'w, T: Component> Column<'w, T> {
    #[inline]
    fn new(world: &'w World, ticks: Ticks) -> Self {
        let store = world.state.stores.of::<T>();
        Self {
            store: store.map(|store| &**store),
            values: store.map_or(std::ptr::dangling_mut(), |store| store.values()),
            members: store.map_or(&[], |store| store.available_words()),
            homes: store.map_or(&[], |store| store.homes()),
            rows: store.map_or(std::ptr::null(), |store| store.row_table().as_ptr()),
            is_sparse: store.is_some_and(|store| store.is_sparse()),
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

    #[inline(always)]
    fn place(&self, span: &mut Span) -> Place<T> {
        let first = match self.homes.get(span.word) {
            Some(&NONE) => {
                span.is_tabled = true;
                // The table has 64 rows for each entry of `homes`.
                return Place { first: self.values, rows: self.rows.wrapping_add(span.word * 64) };
            }
            Some(&home) => home as usize,
            None if self.is_sparse => span.word * 64,
            // A compact store is searched for each match.
            None => {
                let bit = span.bits.trailing_zeros();
                span.bits = 1 << bit;
                row_in(self.store, span.word as u32 * 64 + bit).wrapping_sub(bit as usize)
            }
        };
        Place::side_by_side(self.values.wrapping_add(first))
    }

    #[inline(always)]
    fn listed_place(&self, columns: &mut Columns<'w>) -> Place<T> {
        let rows = columns.take_next();
        Place { first: self.values.wrapping_add(rows.first as usize), rows: rows.rest.as_ptr() }
    }

    #[inline]
    fn run(&self, words: Range<usize>) -> Option<Place<T>> {
        Some(Place::side_by_side(self.values.wrapping_add(self.store?.run(words)?)))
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

            const IS_LISTABLE: bool = true;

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

/// The parts of `QueryData` for a term whose place is that of its values alone.
macro_rules! plain_place {
    () => {
        type Place<'w> = Place<T>;

        #[inline(always)]
        fn place<'w>(column: &Self::State<'w>, span: &mut Span) -> Self::Place<'w> {
            column.place(span)
        }

        #[inline(always)]
        fn listed_place<'w>(column: &Self::State<'w>, rows: &mut Columns<'w>) -> Self::Place<'w> {
            column.listed_place(rows)
        }

        #[inline]
        fn run<'w>(column: &Self::State<'w>, words: Range<usize>) -> Option<Self::Place<'w>> {
            column.run(words)
        }
    };
}

impl<T: Component> QueryData for &T {
    type Item<'w> = &'w T;
    type ReadOnly = Self;
    type Origin = Origin<T>;
    type Run = *mut T;

    plain_place!();

    #[inline(always)]
    unsafe fn origin<'w>(_: &Self::State<'w>, place: Self::Place<'w>, at: At<'_>) -> Origin<T> {
        // SAFETY: the caller's promise.
        unsafe { place.origin(at) }
    }

    #[inline(always)]
    unsafe fn item<'w, const IN_RUN: bool>(
        _: &Self::State<'w>,
        origin: Origin<T>,
        offset: usize,
    ) -> Self::Item<'w> {
        // SAFETY: the value is there, and nothing writes it.
        unsafe { &*origin.at(offset) }
    }
}

impl<'a, T: Component> QueryData for &'a mut T {
    type Item<'w> = &'w mut T;
    type ReadOnly = &'a T;
    /// With the stamps of its word.
    type Place<'w> = (Place<T>, Option<&'w Cells>);
    type Origin = Origin<T>;
    type Run = *mut T;

    #[inline(always)]
    fn place<'w>(column: &Self::State<'w>, span: &mut Span) -> Self::Place<'w> {
        let cells = column.changed.and_then(|changed| changed.open(span.word, column.now));
        (column.place(span), cells)
    }

    #[inline(always)]
    fn listed_place<'w>(column: &Self::State<'w>, rows: &mut Columns<'w>) -> Self::Place<'w> {
        (column.listed_place(rows), None)
    }

    #[inline]
    fn run<'w>(column: &Self::State<'w>, words: Range<usize>) -> Option<Self::Place<'w>> {
        Some((column.run(words)?, None))
    }

    #[inline]
    fn enter_run<'w>(column: &Self::State<'w>, _: Self::Place<'w>, words: Range<usize>) {
        if let Some(changed) = column.changed {
            words.for_each(|word| changed.renew_word(word, column.now));
        }
    }

    #[inline(always)]
    unsafe fn lend_run<'w, R>(
        (run, _): Self::Place<'w>,
        length: usize,
        visit: impl FnOnce(Self::Place<'w>) -> R,
    ) -> R {
        /// Only as a parameter does a unique slice let the loop work on several rows at once.
        #[inline(never)]
        fn unique<T, R>(rows: &mut [T], visit: impl FnOnce(*mut T) -> R) -> R {
            visit(rows.as_mut_ptr())
        }

        // SAFETY: the rows hold values, and there is no other item for any of them.
        let rows = unsafe { std::slice::from_raw_parts_mut(run.first, length) };
        unique(rows, |first| visit((Place::side_by_side(first), None)))
    }

    #[inline(always)]
    unsafe fn origin<'w>(
        _: &Self::State<'w>,
        (place, _): Self::Place<'w>,
        at: At<'_>,
    ) -> Origin<T> {
        // SAFETY: the caller's promise.
        unsafe { place.origin(at) }
    }

    #[inline(always)]
    fn stamp<'w>(column: &Self::State<'w>, (_, cells): Self::Place<'w>, at: At<'_>) {
        match (at.way, cells, column.changed) {
            (Way::Bit | Way::Tabled, Some(cells), _) => {
                cells[at.offset % 64].store(column.now, Relaxed);
            }
            (Way::Listed, _, Some(changed)) => {
                std::hint::cold_path();
                changed.renew(at.origin_index() + at.offset as u32, column.now);
            }
            _ => {}
        }
    }

    #[inline(always)]
    unsafe fn item<'w, const IN_RUN: bool>(
        _: &Self::State<'w>,
        origin: Origin<T>,
        offset: usize,
    ) -> Self::Item<'w> {
        // SAFETY: the value is there, and this is the only item for it.
        unsafe { &mut *origin.at(offset) }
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
    /// With the index at offset zero, if there are stamps.
    type Origin = (Origin<T>, u32);
    type Run = *mut T;

    plain_place!();

    #[inline(always)]
    unsafe fn origin<'w>(
        column: &Self::State<'w>,
        place: Self::Place<'w>,
        at: At<'_>,
    ) -> Self::Origin {
        // SAFETY: the caller's promise.
        (unsafe { place.origin(at) }, column.changed.map_or(0, |_| at.origin_index()))
    }

    #[inline(always)]
    unsafe fn item<'w, const IN_RUN: bool>(
        column: &Self::State<'w>,
        (origin, first): Self::Origin,
        offset: usize,
    ) -> Self::Item<'w> {
        // SAFETY: the value is there, and this is the only item for it.
        let value = unsafe { &mut *origin.at(offset) };
        Mut { value, changed: column.changed, index: first + offset as u32, now: column.now }
    }
}
