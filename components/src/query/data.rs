//! What a query can fetch.

use std::ops::Range;

use super::lists::Columns;
use super::place::{At, Span, Way};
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

    /// Kept for the programs that name it, as version 0.1.0 let them.
    #[doc(hidden)]
    type Run: Copy;

    /// Where to find the values of some matches.
    #[doc(hidden)]
    type Place<'w>: Copy + Send;

    /// The place of some matches in a word.
    #[doc(hidden)]
    fn place<'w>(state: &Self::State<'w>, span: &mut Span) -> Self::Place<'w>;

    /// The place of some listed matches. Each fetched type takes a column, in the order of `uses`.
    #[doc(hidden)]
    fn listed_place<'w>(state: &Self::State<'w>, columns: &mut Columns<'w>) -> Self::Place<'w>;

    /// The place of whole words, if every index in them matches and the values lie side by side.
    #[doc(hidden)]
    fn run<'w>(state: &Self::State<'w>, words: Range<usize>) -> Option<Self::Place<'w>>;

    /// Called when all of such a run is about to be visited.
    #[doc(hidden)]
    #[inline]
    fn enter_run<'w>(_: &Self::State<'w>, _: Self::Place<'w>, _words: Range<usize>) {}

    /// Calls `visit` with a run, having told the compiler what in it nothing else overlaps.
    ///
    /// # Safety
    /// As for `item`, for the first `length` matches of the run.
    #[doc(hidden)]
    #[inline(always)]
    unsafe fn lend_run<'w, R>(
        run: Self::Place<'w>,
        _length: usize,
        visit: impl FnOnce(Self::Place<'w>) -> R,
    ) -> R {
        visit(run)
    }

    /// Where the values at offset zero would lie, for those of a match to lie as many rows on as its offset.
    #[doc(hidden)]
    type Origin: Copy + Send;

    /// The origin of a match. In a way that needs no table, all in a place have the same.
    ///
    /// # Safety
    /// In a way that needs one, `at` must be a match that has this place.
    #[doc(hidden)]
    unsafe fn origin<'w>(
        state: &Self::State<'w>,
        place: Self::Place<'w>,
        at: At<'_>,
    ) -> Self::Origin;

    /// Notes that a match is about to be visited.
    #[doc(hidden)]
    #[inline(always)]
    fn stamp<'w>(_: &Self::State<'w>, _: Self::Place<'w>, _: At<'_>) {}

    /// `IN_RUN` says that every option in it is the same as for its neighbours.
    ///
    /// # Safety
    /// The origin and offset must be those of a match, and no other item for it may be live unless
    /// both only read.
    #[doc(hidden)]
    unsafe fn item<'w, const IN_RUN: bool>(
        state: &Self::State<'w>,
        origin: Self::Origin,
        offset: usize,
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

    const IS_LISTABLE: bool = true;
    const FETCHES_ENTITY: bool = true;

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
    type Place<'w> = ();
    type Origin = u32;
    type Run = ();

    #[inline(always)]
    fn place<'w>(_: &Self::State<'w>, _: &mut Span) -> Self::Place<'w> {}

    #[inline(always)]
    fn listed_place<'w>(_: &Self::State<'w>, _: &mut Columns<'w>) -> Self::Place<'w> {}

    #[inline]
    fn run<'w>(_: &Self::State<'w>, _: Range<usize>) -> Option<Self::Place<'w>> {
        Some(())
    }

    #[inline(always)]
    unsafe fn origin<'w>(_: &Self::State<'w>, (): Self::Place<'w>, at: At<'_>) -> u32 {
        at.origin_index()
    }

    #[inline(always)]
    unsafe fn item<'w, const IN_RUN: bool>(
        generations: &Self::State<'w>,
        origin: u32,
        offset: usize,
    ) -> Self::Item<'w> {
        let index = origin + offset as u32;
        Self::new(index, generations[index as usize])
    }
}

/// Whether an offset is among some bits. A run that is longer than a word has all of them or none.
#[inline(always)]
fn has(bits: u64, offset: usize) -> bool {
    bits >> (offset % 64) & 1 != 0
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
    /// With the bits that `D` matches.
    type Place<'w> = Option<(D::Place<'w>, u64)>;
    type Origin = Option<(D::Origin, u64)>;
    type Run = Option<D::Run>;

    #[inline(always)]
    fn place<'w>(state: &Self::State<'w>, span: &mut Span) -> Self::Place<'w> {
        let matches = D::narrow(state, span.word, span.bits);
        if matches == 0 {
            return None;
        }
        let mut own = Span { bits: matches, ..*span };
        let place = D::place(state, &mut own);
        let dropped = matches ^ own.bits;
        let below_dropped = !dropped & dropped.wrapping_sub(1);
        *span = Span { bits: span.bits & below_dropped, ..own };
        Some((place, matches))
    }

    fn listed_place<'w>(_: &Self::State<'w>, _: &mut Columns<'w>) -> Self::Place<'w> {
        unreachable!("a query with an option is not listed")
    }

    #[inline]
    fn run<'w>(state: &Self::State<'w>, words: Range<usize>) -> Option<Self::Place<'w>> {
        let is_absent = words.clone().all(|word| D::narrow(state, word, !0) == 0);
        if is_absent { Some(None) } else { D::run(state, words).map(|run| Some((run, !0))) }
    }

    #[inline]
    fn enter_run<'w>(state: &Self::State<'w>, run: Self::Place<'w>, words: Range<usize>) {
        if let Some((run, _)) = run {
            D::enter_run(state, run, words);
        }
    }

    #[inline(always)]
    unsafe fn origin<'w>(
        state: &Self::State<'w>,
        place: Self::Place<'w>,
        at: At<'_>,
    ) -> Self::Origin {
        let (place, matches) = place?;
        let is_found = at.way != Way::Tabled || has(matches, at.offset);
        // SAFETY: only a table is read, and only for what `D` matches.
        is_found.then(|| (unsafe { D::origin(state, place, at) }, matches))
    }

    #[inline(always)]
    fn stamp<'w>(state: &Self::State<'w>, place: Self::Place<'w>, at: At<'_>) {
        if let Some((place, _)) = place.filter(|(_, matches)| has(*matches, at.offset)) {
            D::stamp(state, place, at);
        }
    }

    #[inline(always)]
    unsafe fn item<'w, const IN_RUN: bool>(
        state: &Self::State<'w>,
        origin: Self::Origin,
        offset: usize,
    ) -> Self::Item<'w> {
        let (origin, _) = origin.filter(|(_, matches)| IN_RUN || has(*matches, offset))?;
        // SAFETY: `D` matches it, and the rest is the caller's promise.
        Some(unsafe { D::item::<IN_RUN>(state, origin, offset) })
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
            type Place<'w> = ($($data::Place<'w>,)*);
            type Origin = ($($data::Origin,)*);
            type Run = ($($data::Run,)*);

            #[inline(always)]
            fn place<'w>(($($data,)*): &Self::State<'w>, span: &mut Span) -> Self::Place<'w> {
                ($($data::place($data, span),)*)
            }

            #[inline(always)]
            fn listed_place<'w>(($($data,)*): &Self::State<'w>, columns: &mut Columns<'w>) -> Self::Place<'w> {
                ($($data::listed_place($data, columns),)*)
            }

            #[inline]
            fn run<'w>(($($data,)*): &Self::State<'w>, words: Range<usize>) -> Option<Self::Place<'w>> {
                Some(($($data::run($data, words.clone())?,)*))
            }

            #[inline]
            fn enter_run<'w>(($($data,)*): &Self::State<'w>, ($($run,)*): Self::Place<'w>, words: Range<usize>) {
                $($data::enter_run($data, $run, words.clone());)*
            }

            #[inline(always)]
            unsafe fn lend_run<'w, R>(
                ($($run,)*): Self::Place<'w>,
                length: usize,
                visit: impl FnOnce(Self::Place<'w>) -> R,
            ) -> R {
                // SAFETY: what holds for the tuple holds for each part.
                unsafe { lend_runs!(length visit(($($run,)*)); $(($data $run))*) }
            }

            #[inline(always)]
            unsafe fn origin<'w>(($($data,)*): &Self::State<'w>, ($($run,)*): Self::Place<'w>, at: At<'_>) -> Self::Origin {
                // SAFETY: what holds for the tuple holds for each part.
                unsafe { ($($data::origin($data, $run, at),)*) }
            }

            #[inline(always)]
            fn stamp<'w>(($($data,)*): &Self::State<'w>, ($($run,)*): Self::Place<'w>, at: At<'_>) {
                $($data::stamp($data, $run, at);)*
            }

            #[inline(always)]
            unsafe fn item<'w, const IN_RUN: bool>(
                ($($data,)*): &Self::State<'w>,
                ($($run,)*): Self::Origin,
                offset: usize,
            ) -> Self::Item<'w> {
                // SAFETY: what holds for the tuple holds for each part.
                unsafe { ($($data::item::<IN_RUN>($data, $run, offset),)*) }
            }
        }
    };
}

for_tuples!(tuple_data: (A a) (B b) (C c) (D d) (E e) (F f) (G g) (H h) (I i) (J j) (K k) (L l));
