//! What a query can ask of an entity without fetching anything.

use std::any::TypeId;
use std::marker::PhantomData;

use super::{Term, Ticks, Use, UseKind};
use crate::storage::{ComponentId, Stamps, Store, ones};
use crate::{Component, World};

/// A condition of a [`Query`](super::Query). A tuple of up to 12 needs all of them.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a query filter",
    note = "use `With`, `Without`, `InGroup`, `Added`, `Changed`, `Active`, `Enabled`, `Or` or a tuple"
)]
pub trait QueryFilter: Term {}

/// Entities that have a `T`.
#[derive(Debug)]
pub struct With<T>(PhantomData<T>);

/// Entities that have no `T`.
#[derive(Debug)]
pub struct Without<T>(PhantomData<T>);

/// Entities that have any member of the exclusive group `G`.
#[derive(Debug)]
pub struct InGroup<G>(PhantomData<G>);

/// Entities whose `T` was inserted since the system last ran.
#[derive(Debug)]
pub struct Added<T>(PhantomData<T>);

/// Entities whose `T` was inserted or borrowed mutably, by anything else, since the system last ran.
#[derive(Debug)]
pub struct Changed<T>(PhantomData<T>);

/// Entities that tick: see [`World::is_active`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Active;

/// Entities that have a `T` that is switched on: see [`World::is_component_enabled`].
#[derive(Debug)]
pub struct Enabled<T>(PhantomData<T>);

/// Entities that pass at least one of a tuple of filters.
#[derive(Debug)]
pub struct Or<F>(PhantomData<F>);

/// A store that may not exist.
#[derive(Clone, Copy)]
pub struct Members<'w>(Option<&'w Store>);

impl<'w> Members<'w> {
    #[inline]
    fn of<T: Component>(world: &'w World) -> Self {
        Self(world.state.stores.of::<T>().map(|store| &**store))
    }

    #[inline]
    fn summary(self, block: usize) -> u64 {
        self.0.map_or(0, |store| store.summary(block))
    }

    #[inline]
    fn word(self, word: usize) -> u64 {
        self.0.map_or(0, |store| store.word(word))
    }
}

#[inline]
fn those(word: usize, among: u64, passes: impl Fn(u32) -> bool) -> u64 {
    ones(among).fold(0, |bits, bit| bits | u64::from(passes((word * 64 + bit) as u32)) << bit)
}

impl<T: Component> QueryFilter for With<T> {}

impl<T: Component> Term for With<T> {
    type State<'w> = Members<'w>;

    const IS_LISTABLE: bool = true;

    fn uses(visit: &mut dyn FnMut(Use)) {
        visit(Use::of::<T>(UseKind::With));
    }

    #[inline]
    fn state(world: &World, _: Ticks) -> Members<'_> {
        Members::of::<T>(world)
    }

    #[inline]
    fn summary(members: &Members<'_>, block: usize) -> u64 {
        members.summary(block)
    }

    #[inline]
    fn narrow(members: &Members<'_>, word: usize, among: u64) -> u64 {
        among & members.word(word)
    }
}

impl<T: Component> QueryFilter for Without<T> {}

impl<T: Component> Term for Without<T> {
    type State<'w> = Members<'w>;

    const IS_LISTABLE: bool = true;

    fn uses(visit: &mut dyn FnMut(Use)) {
        visit(Use::of::<T>(UseKind::Without));
    }

    #[inline]
    fn state(world: &World, _: Ticks) -> Members<'_> {
        Members::of::<T>(world)
    }

    #[inline]
    fn narrow(members: &Members<'_>, word: usize, among: u64) -> u64 {
        among & !members.word(word)
    }
}

impl<G: 'static> QueryFilter for InGroup<G> {}

impl<G: 'static> Term for InGroup<G> {
    type State<'w> = (&'w World, &'w [ComponentId]);

    fn state(world: &World, _: Ticks) -> Self::State<'_> {
        (world, world.registry.members(TypeId::of::<G>()))
    }

    fn summary(&(world, members): &Self::State<'_>, block: usize) -> u64 {
        members.iter().fold(0, |any, &id| any | world.state.stores[id].summary(block))
    }

    fn narrow(&(world, members): &Self::State<'_>, word: usize, among: u64) -> u64 {
        among & members.iter().fold(0, |any, &id| any | world.state.stores[id].word(word))
    }
}

#[derive(Clone, Copy)]
pub struct Watched<'w> {
    members: Members<'w>,
    stamps: Option<&'w Stamps>,
    since: u64,
}

macro_rules! watching_filter {
    ($filter:ident, |$history:ident| $stamps:expr) => {
        impl<T: Component> QueryFilter for $filter<T> {}

        impl<T: Component> Term for $filter<T> {
            type State<'w> = Watched<'w>;

            const NEEDS_HISTORY: bool = true;

            fn uses(visit: &mut dyn FnMut(Use)) {
                visit(Use::of::<T>(UseKind::Watch));
            }

            fn state(world: &World, ticks: Ticks) -> Watched<'_> {
                let members = Members::of::<T>(world);
                let history = members.0.and_then(|store| store.history.as_ref());
                Watched {
                    members,
                    stamps: history.and_then(|$history| $stamps),
                    since: ticks.since,
                }
            }

            #[inline]
            fn summary(watched: &Watched<'_>, block: usize) -> u64 {
                let changed = watched.stamps.map_or(0, |it| it.newer_words(block, watched.since));
                changed & watched.members.summary(block)
            }

            #[inline]
            fn narrow(watched: &Watched<'_>, word: usize, among: u64) -> u64 {
                let among = among & watched.members.word(word);
                watched.stamps.map_or(0, |stamps| stamps.newer(word, among, watched.since))
            }
        }
    };
}

watching_filter!(Added, |history| history.added.as_ref());
watching_filter!(Changed, |history| Some(&history.changed));

impl QueryFilter for Active {}

impl Term for Active {
    type State<'w> = &'w World;

    fn state(world: &World, _: Ticks) -> &World {
        world
    }

    #[inline]
    fn narrow(world: &&World, word: usize, among: u64) -> u64 {
        those(word, among, |index| {
            world.state.slots[index].flags.is_active(world.state.game_paused)
        })
    }
}

impl<T: Component> QueryFilter for Enabled<T> {}

impl<T: Component> Term for Enabled<T> {
    type State<'w> = &'w World;

    fn uses(visit: &mut dyn FnMut(Use)) {
        visit(Use::of::<T>(UseKind::With));
    }

    fn state(world: &World, _: Ticks) -> &World {
        world
    }

    fn summary(world: &&World, block: usize) -> u64 {
        Members::of::<T>(world).summary(block)
    }

    fn narrow(world: &&World, word: usize, among: u64) -> u64 {
        let holders = among & Members::of::<T>(world).word(word);
        those(word, holders, |index| {
            world.is_component_enabled::<T>(world.state.slots.entity(index))
        })
    }
}

macro_rules! tuple_filter {
    ($($filter:ident)*) => {
        impl<$($filter: QueryFilter),*> QueryFilter for ($($filter,)*) {}

        impl<$($filter: QueryFilter),*> QueryFilter for Or<($($filter,)*)> {}

        #[allow(non_snake_case, unused_variables)]
        impl<$($filter: QueryFilter),*> Term for Or<($($filter,)*)> {
            type State<'w> = ($($filter::State<'w>,)*);

            const NEEDS_HISTORY: bool = <($($filter,)*)>::NEEDS_HISTORY;

            fn uses(visit: &mut dyn FnMut(Use)) {
                <($($filter,)*)>::uses(&mut |used| visit(Use { certain: false, ..used }));
            }

            #[inline]
            fn state(world: &World, ticks: Ticks) -> Self::State<'_> {
                <($($filter,)*)>::state(world, ticks)
            }

            #[inline]
            fn summary(($($filter,)*): &Self::State<'_>, block: usize) -> u64 {
                0 $(| $filter::summary($filter, block))*
            }

            #[inline]
            fn narrow(($($filter,)*): &Self::State<'_>, word: usize, among: u64) -> u64 {
                0 $(| $filter::narrow($filter, word, among))*
            }
        }
    };
}

for_tuples!(tuple_filter: A B C D E F G H I J K L);
