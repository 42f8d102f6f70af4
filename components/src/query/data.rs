//! What a query can fetch.

use std::ops::Range;

use super::{Term, Ticks, Use};
use crate::{Entity, World};

/// What a [`Query`](super::Query) fetches: `&T`, `&mut T`, [`Mut<T>`](super::Mut), [`Entity`], or
/// an `Option` or a tuple of up to 12 of those. `&mut T` marks every component it yields as changed.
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

    /// Where to find the values of an index, given its bit.
    #[doc(hidden)]
    type Place<'w>: Copy + Send;

    /// The place of every match in a word, if they share one.
    #[doc(hidden)]
    fn shared_place<'w>(state: &Self::State<'w>, word: usize) -> Option<Self::Place<'w>>;

    /// The place of one match.
    #[doc(hidden)]
    fn place<'w>(state: &Self::State<'w>, index: u32) -> Self::Place<'w>;

    /// # Safety
    /// `narrow` must have passed the index, whose place and bit these are, and no other item for it
    /// may be live unless both only read.
    #[doc(hidden)]
    unsafe fn item<'w>(
        state: &Self::State<'w>,
        place: Self::Place<'w>,
        bit: usize,
        index: u32,
    ) -> Self::Item<'w>;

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

/// [`QueryData`] with nothing mutable. Only this crate can implement it, since a shared world lends
/// such items any number of times:
///
/// ```compile_fail,E0277
/// use playhouse_components::{ReadOnlyQueryData, prelude::*};
///
/// #[derive(Component)]
/// struct Gold(u32);
///
/// impl ReadOnlyQueryData for &mut Gold {}
/// ```
pub trait ReadOnlyQueryData: QueryData + OnlyReads {}

/// The seal of [`ReadOnlyQueryData`]. That of `QueryData` is not enough: a game may implement any
/// trait for `&mut` of its own type, which is `QueryData` already.
pub trait OnlyReads {}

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

impl OnlyReads for Entity {}
impl ReadOnlyQueryData for Entity {}

impl QueryData for Entity {
    type Item<'w> = Self;
    type ReadOnly = Self;
    type Run = ();
    type Place<'w> = ();

    #[inline(always)]
    fn shared_place<'w>(_: &Self::State<'w>, _: usize) -> Option<Self::Place<'w>> {
        Some(())
    }

    #[inline(always)]
    fn place<'w>(_: &Self::State<'w>, _: u32) -> Self::Place<'w> {}

    #[inline(always)]
    unsafe fn item<'w>(
        generations: &Self::State<'w>,
        (): Self::Place<'w>,
        _: usize,
        index: u32,
    ) -> Self::Item<'w> {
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

impl<D: ReadOnlyQueryData> OnlyReads for Option<D> {}
impl<D: ReadOnlyQueryData> ReadOnlyQueryData for Option<D> {}

impl<D: QueryData> QueryData for Option<D> {
    type Item<'w> = Option<D::Item<'w>>;
    type ReadOnly = Option<D::ReadOnly>;
    type Run = Option<D::Run>;
    /// With the bits that `D` matches.
    type Place<'w> = Option<(D::Place<'w>, u64)>;

    #[inline]
    fn shared_place<'w>(state: &Self::State<'w>, word: usize) -> Option<Self::Place<'w>> {
        match D::narrow(state, word, !0) {
            0 => Some(None),
            matches => Some(Some((D::shared_place(state, word)?, matches))),
        }
    }

    #[inline]
    fn place<'w>(state: &Self::State<'w>, index: u32) -> Self::Place<'w> {
        let matches = D::narrow(state, index as usize / 64, 1 << (index % 64));
        (matches != 0).then(|| (D::place(state, index), matches))
    }

    #[inline(always)]
    unsafe fn item<'w>(
        state: &Self::State<'w>,
        place: Self::Place<'w>,
        bit: usize,
        index: u32,
    ) -> Self::Item<'w> {
        match place {
            Some((place, matches)) if matches >> bit & 1 != 0 => {
                // SAFETY: `D` has passed the index, and the rest is the caller's promise.
                Some(unsafe { D::item(state, place, bit, index) })
            }
            _ => None,
        }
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
        impl<$($data: ReadOnlyQueryData),*> OnlyReads for ($($data,)*) {}
        impl<$($data: ReadOnlyQueryData),*> ReadOnlyQueryData for ($($data,)*) {}

        #[allow(non_snake_case, unused_variables, unused_unsafe, clippy::unused_unit)]
        impl<$($data: QueryData),*> QueryData for ($($data,)*) {
            type Item<'w> = ($($data::Item<'w>,)*);
            type ReadOnly = ($($data::ReadOnly,)*);
            type Run = ($($data::Run,)*);
            type Place<'w> = ($($data::Place<'w>,)*);

            #[inline(always)]
            fn shared_place<'w>(($($data,)*): &Self::State<'w>, word: usize) -> Option<Self::Place<'w>> {
                Some(($($data::shared_place($data, word)?,)*))
            }

            #[inline(always)]
            fn place<'w>(($($data,)*): &Self::State<'w>, index: u32) -> Self::Place<'w> {
                ($($data::place($data, index),)*)
            }

            #[inline(always)]
            unsafe fn item<'w>(
                ($($data,)*): &Self::State<'w>,
                ($($run,)*): Self::Place<'w>,
                bit: usize,
                index: u32,
            ) -> Self::Item<'w> {
                // SAFETY: what holds for the tuple holds for each part.
                unsafe { ($($data::item($data, $run, bit, index),)*) }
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
