//! What every part of a query does: declare its access, and narrow a set of entities.

use crate::schema::Named;
use crate::storage::ComponentId;
use crate::{Component, World};

/// Readings of the change clock: when the reader last looked, and what it stamps its writes with.
#[derive(Clone, Copy)]
pub struct Ticks {
    pub(crate) since: u64,
    pub(crate) now: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum UseKind {
    Read,
    Write,
    With,
    Without,
    /// Reads when components were added or changed.
    Watch,
    /// Reads which were removed.
    WatchRemovals,
}

/// One way in which a term uses a component type.
#[derive(Clone, Copy)]
pub struct Use {
    pub(crate) target: Named,
    pub(crate) kind: UseKind,
    /// False under an `Option` or an `Or`, where it says nothing of what a match has or lacks.
    pub(crate) certain: bool,
    pub(crate) register: fn(&mut World) -> ComponentId,
}

impl Use {
    #[inline]
    pub(crate) fn of<T: Component>(kind: UseKind) -> Self {
        Self { target: Named::of::<T>(), kind, certain: true, register: World::component_id::<T> }
    }

    /// Whether both borrow the same values, one of them mutably.
    #[inline]
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.target == other.target
            && matches!(
                (self.kind, other.kind),
                (UseKind::Write, UseKind::Write | UseKind::Read) | (UseKind::Read, UseKind::Write)
            )
    }

    pub(crate) fn overlap_within(uses: &[Self]) -> Option<Named> {
        let overlapping =
            |&(at, used): &(usize, &Self)| uses[..at].iter().any(|other| used.overlaps(other));
        uses.iter().enumerate().find(overlapping).map(|(_, used)| used.target)
    }

    /// Whether no entity can match both.
    pub(crate) fn excludes(&self, other: &Self) -> bool {
        let has = |used: &Self| {
            matches!(used.kind, UseKind::Read | UseKind::Write | UseKind::With | UseKind::Watch)
        };
        self.target == other.target
            && self.certain
            && other.certain
            && (self.kind == UseKind::Without && has(other)
                || other.kind == UseKind::Without && has(self))
    }
}

/// A part of a query. The trait cannot be named outside this crate, so its uses are all known.
pub trait Term {
    /// What it looks up once per pass.
    type State<'w>: Copy + Send;

    const NEEDS_HISTORY: bool = false;
    /// Whether `uses` says all that decides a match, and names just the types that each one fetches.
    const IS_LISTABLE: bool = false;
    const FETCHES_ENTITY: bool = false;

    fn uses(_: &mut dyn FnMut(Use)) {}

    fn state(world: &World, ticks: Ticks) -> Self::State<'_>;

    /// A bit for each of a block's 64 words that may hold a match.
    #[inline]
    fn summary(_: &Self::State<'_>, _block: usize) -> u64 {
        !0
    }

    /// The matches among some live entities of one word.
    fn narrow(state: &Self::State<'_>, word: usize, among: u64) -> u64;
}

macro_rules! tuple_term {
    ($($term:ident)*) => {
        #[allow(non_snake_case, unused_variables, unused_mut, clippy::unused_unit)]
        impl<$($term: Term),*> Term for ($($term,)*) {
            type State<'w> = ($($term::State<'w>,)*);

            const NEEDS_HISTORY: bool = false $(|| $term::NEEDS_HISTORY)*;
            const IS_LISTABLE: bool = true $(&& $term::IS_LISTABLE)*;
            const FETCHES_ENTITY: bool = false $(|| $term::FETCHES_ENTITY)*;

            #[inline]
            fn uses(visit: &mut dyn FnMut(Use)) {
                $($term::uses(visit);)*
            }

            #[inline]
            fn state(world: &World, ticks: Ticks) -> Self::State<'_> {
                ($($term::state(world, ticks),)*)
            }

            #[inline]
            fn summary(($($term,)*): &Self::State<'_>, block: usize) -> u64 {
                !0 $(& $term::summary($term, block))*
            }

            #[inline]
            fn narrow(($($term,)*): &Self::State<'_>, word: usize, mut among: u64) -> u64 {
                $(among = $term::narrow($term, word, among);)*
                among
            }
        }
    };
}

for_tuples!(tuple_term: A B C D E F G H I J K L);
