//! What a query can fetch.

use std::fmt;
use std::ops::{Deref, DerefMut, Range};

use super::{Term, Ticks, Use, Way};
use crate::schema::assert_plain;
use crate::storage::{Stamps, Store};
use crate::{Component, Entity, World};

/// What a [`Query`](super::Query) fetches: `&T`, `&mut T`, [`Mut<T>`], [`Entity`], or an `Option`
/// or a tuple of up to 12 of those. `&mut T` marks every component it yields as changed.
#[diagnostic::on_unimplemented(
    message = "a query cannot fetch `{Self}`",
    note = "it fetches `&T`, `&mut T`, `Mut<T>`, `Entity`, and options and tuples of those"
)]
pub trait QueryData: Term {
    /// What one entity gives.
    type Item<'w>;

    /// The same with nothing mutable.
    type ReadOnly: ReadOnlyQueryData;

    /// Where the values of whole words lie, when they are side by side.
    #[doc(hidden)]
    type Run: Copy;

    /// # Safety
    /// `narrow` must have passed the index, and no other item for it may be live unless both only read.
    #[doc(hidden)]
    unsafe fn item<'w>(state: &Self::State<'w>, index: u32) -> Self::Item<'w>;

    /// There is a run if every index in the words matches and the values lie side by side.
    #[doc(hidden)]
    fn run(state: &Self::State<'_>, words: Range<usize>) -> Option<Self::Run>;

    /// Called when all of a run is about to be visited.
    #[doc(hidden)]
    #[inline]
    fn enter_run(_: &Self::State<'_>, _: Self::Run, _words: Range<usize>) {}

    /// Calls `visit` with the run, having told the compiler what in it nothing else overlaps.
    ///
    /// # Safety
    /// As for `item`, for all `length` indices of the run.
    #[doc(hidden)]
    #[inline(always)]
    unsafe fn lend_run<R>(run: Self::Run, _length: usize, visit: impl FnOnce(Self::Run) -> R) -> R {
        visit(run)
    }

    /// # Safety
    /// As for `item`, with `index` lying `offset` into the words that gave `run`.
    #[doc(hidden)]
    unsafe fn run_item<'w>(
        state: &Self::State<'w>,
        run: Self::Run,
        offset: usize,
        index: u32,
    ) -> Self::Item<'w>;
}

/// [`QueryData`] with nothing mutable.
pub trait ReadOnlyQueryData: QueryData {}

/// One store, as a pass sees it.
pub struct Column<'w, T> {
    store: Option<&'w Store>,
    values: *mut T,
    rows: &'w [u32],
    changed: Option<&'w Stamps>,
    now: u64,
}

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
            rows: store.map_or(&[], |store| store.row_table()),
            changed: store.and_then(|store| store.history.as_ref()).map(|history| &history.changed),
            now: ticks.now,
        }
    }

    /// The address of the value of an index that the store has available.
    #[inline]
    fn at(&self, index: u32) -> *mut T {
        let row = match self.rows.get(index as usize) {
            Some(&row) => row as usize,
            None => self.store.and_then(|store| store.row(index)).expect("the entity matched"),
        };
        self.values.wrapping_add(row)
    }

    #[inline]
    fn run(&self, words: Range<usize>) -> Option<*mut T> {
        Some(self.values.wrapping_add(self.store?.run(words)?))
    }
}

macro_rules! column_term {
    ($type:ty, $way:ident $(, $check:ident)?) => {
        impl<T: Component> Term for $type {
            type State<'w> = Column<'w, T>;

            #[inline]
            fn uses(visit: &mut dyn FnMut(Use)) {
                $($check::<T>();)?
                visit(Use::of::<T>(Way::$way));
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
                column.store.map_or(0, |store| among & store.available(word))
            }
        }
    };
}

column_term!(&T, Read);
column_term!(&mut T, Write, assert_plain);
column_term!(Mut<'_, T>, Write, assert_plain);

impl<T: Component> ReadOnlyQueryData for &T {}

impl<T: Component> QueryData for &T {
    type Item<'w> = &'w T;
    type ReadOnly = Self;
    type Run = *mut T;

    #[inline]
    unsafe fn item<'w>(column: &Self::State<'w>, index: u32) -> Self::Item<'w> {
        // SAFETY: the value is available, and nothing writes it.
        unsafe { &*column.at(index) }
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

    #[inline]
    unsafe fn item<'w>(column: &Self::State<'w>, index: u32) -> Self::Item<'w> {
        if let Some(changed) = column.changed {
            changed.renew(index, column.now);
        }
        // SAFETY: the value is available, and this is the only item for it.
        unsafe { &mut *column.at(index) }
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

    #[inline]
    unsafe fn item<'w>(column: &Self::State<'w>, index: u32) -> Self::Item<'w> {
        // SAFETY: a value is a run of its own at offset zero.
        unsafe { Self::run_item(column, column.at(index), 0, index) }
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

impl Term for Entity {
    type State<'w> = &'w [u32];

    #[inline]
    fn state(world: &World, _: Ticks) -> &[u32] {
        world.state.slots.generations()
    }

    #[inline]
    fn narrow(_: &&[u32], _: usize, among: u64) -> u64 {
        among
    }
}

impl ReadOnlyQueryData for Entity {}

impl QueryData for Entity {
    type Item<'w> = Self;
    type ReadOnly = Self;
    type Run = ();

    #[inline]
    unsafe fn item<'w>(generations: &Self::State<'w>, index: u32) -> Self::Item<'w> {
        Self::new(index, generations[index as usize])
    }

    #[inline]
    fn run(_: &&[u32], _: Range<usize>) -> Option<()> {
        Some(())
    }

    #[inline]
    unsafe fn run_item<'w>(
        generations: &Self::State<'w>,
        (): (),
        _: usize,
        index: u32,
    ) -> Self::Item<'w> {
        Self::new(index, generations[index as usize])
    }
}

impl<D: QueryData> Term for Option<D> {
    type State<'w> = D::State<'w>;

    fn uses(visit: &mut dyn FnMut(Use)) {
        D::uses(&mut |used| visit(Use { certain: false, ..used }));
    }

    #[inline]
    fn state(world: &World, ticks: Ticks) -> Self::State<'_> {
        D::state(world, ticks)
    }

    #[inline]
    fn narrow(_: &Self::State<'_>, _: usize, among: u64) -> u64 {
        among
    }
}

impl<D: ReadOnlyQueryData> ReadOnlyQueryData for Option<D> {}

impl<D: QueryData> QueryData for Option<D> {
    type Item<'w> = Option<D::Item<'w>>;
    type ReadOnly = Option<D::ReadOnly>;
    type Run = Option<D::Run>;

    #[inline]
    unsafe fn item<'w>(state: &Self::State<'w>, index: u32) -> Self::Item<'w> {
        let matches = D::narrow(state, index as usize / 64, 1 << (index % 64)) != 0;
        // SAFETY: `D` has passed the index, and the rest is the caller's promise.
        matches.then(|| unsafe { D::item(state, index) })
    }

    #[inline]
    fn run(state: &Self::State<'_>, words: Range<usize>) -> Option<Self::Run> {
        let is_absent = words.clone().all(|word| D::narrow(state, word, !0) == 0);
        if is_absent { Some(None) } else { D::run(state, words).map(Some) }
    }

    #[inline]
    fn enter_run(state: &Self::State<'_>, run: Self::Run, words: Range<usize>) {
        if let Some(run) = run {
            D::enter_run(state, run, words);
        }
    }

    #[inline]
    unsafe fn run_item<'w>(
        state: &Self::State<'w>,
        run: Self::Run,
        offset: usize,
        index: u32,
    ) -> Self::Item<'w> {
        // SAFETY: there is a run only if `D` matches throughout.
        run.map(|run| unsafe { D::run_item(state, run, offset, index) })
    }
}

/// Lends each part of a run inside the loan of the one before.
macro_rules! lend_runs {
    ($length:ident $visit:expr;) => { $visit };
    ($length:ident $visit:expr; ($data:ident $run:ident) $($rest:tt)*) => {
        $data::lend_run($run, $length, move |$run| lend_runs!($length $visit; $($rest)*))
    };
}

macro_rules! tuple_data {
    ($(($data:ident $run:ident))*) => {
        impl<$($data: ReadOnlyQueryData),*> ReadOnlyQueryData for ($($data,)*) {}

        #[allow(non_snake_case, unused_variables, unused_unsafe, clippy::unused_unit)]
        impl<$($data: QueryData),*> QueryData for ($($data,)*) {
            type Item<'w> = ($($data::Item<'w>,)*);
            type ReadOnly = ($($data::ReadOnly,)*);
            type Run = ($($data::Run,)*);

            #[inline]
            unsafe fn item<'w>(($($data,)*): &Self::State<'w>, index: u32) -> Self::Item<'w> {
                // SAFETY: what holds for the tuple holds for each part.
                unsafe { ($($data::item($data, index),)*) }
            }

            #[inline]
            fn run(($($data,)*): &Self::State<'_>, words: Range<usize>) -> Option<Self::Run> {
                Some(($($data::run($data, words.clone())?,)*))
            }

            #[inline]
            fn enter_run(($($data,)*): &Self::State<'_>, ($($run,)*): Self::Run, words: Range<usize>) {
                $($data::enter_run($data, $run, words.clone());)*
            }

            #[inline(always)]
            unsafe fn lend_run<R>(($($run,)*): Self::Run, length: usize, visit: impl FnOnce(Self::Run) -> R) -> R {
                // SAFETY: what holds for the tuple holds for each part.
                unsafe { lend_runs!(length visit(($($run,)*)); $(($data $run))*) }
            }

            #[inline]
            unsafe fn run_item<'w>(
                ($($data,)*): &Self::State<'w>,
                ($($run,)*): Self::Run,
                offset: usize,
                index: u32,
            ) -> Self::Item<'w> {
                // SAFETY: what holds for the tuple holds for each part.
                unsafe { ($($data::run_item($data, $run, offset, index),)*) }
            }
        }
    };
}

for_tuples!(tuple_data: (A a) (B b) (C c) (D d) (E e) (F f) (G g) (H h) (I i) (J j) (K k) (L l));
