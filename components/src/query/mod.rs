//! Visiting every entity that has some components.
#![allow(unsafe_code, reason = "a query lends out disjoint rows of stores that it shares")]

mod column;
mod data;
mod filter;
mod iter;
mod lists;
mod place;
mod term;

use std::any::type_name;
use std::fmt;
use std::marker::PhantomData;

use rayon::prelude::*;
use smallvec::SmallVec;

pub use column::Mut;
pub use data::{QueryData, ReadOnlyQueryData};
pub use filter::{Active, Added, Changed, Enabled, InGroup, Or, QueryFilter, With, Without};
pub use iter::QueryIter;
pub(crate) use lists::MatchLists;
use lists::Signature;
pub(crate) use term::{Term, Ticks, Use, UseKind};

use crate::schema::short_name;
use crate::world_error::stale;
use crate::{Commands, Component, Entity, Result, World, WorldErrorKind};

/// The entities that have the components `D` and pass the filter `F`.
///
/// `D` is `&T`, `&mut T`, [`Mut<T>`], [`Entity`], or an `Option` or tuple of those. Entities come in
/// the order of their [indices](Entity::index), whatever the storage or its history. Hidden, paused
/// and disabled ones are included unless you filter by [`Active`].
///
/// ```
/// use playhouse_components::prelude::*;
///
/// #[derive(Component)]
/// struct Velocity(Vec3);
/// #[derive(Component)]
/// struct Frozen;
///
/// let mut world = World::new();
/// let ball = world.spawn((pos(0.0, 0.0, 0.0), Velocity(vec3(2.0, 0.0, 0.0))))?.id();
/// for (transform, velocity) in world.query::<(&mut Transform, &Velocity)>().without::<Frozen>() {
///     transform.position += velocity.0;
/// }
/// assert_eq!(world.transform(ball)?.position.x, 2.0);
/// # Ok::<(), Error>(())
/// ```
#[must_use]
pub struct Query<'w, D: QueryData, F: QueryFilter = ()> {
    world: &'w World,
    ticks: Ticks,
    /// Invariant, since a supertype of a component is another component with its own store.
    terms: PhantomData<Invariant<(D, F)>>,
}

type Invariant<T> = fn(T) -> T;

/// Parallel work is split at every this many words of 64 indices, however many threads there are.
const WORDS_PER_CHUNK: usize = 16;

impl World {
    /// A query that may change components.
    ///
    /// # Panics
    /// If `D` names one type twice and either is mutable.
    pub fn query<D: QueryData>(&mut self) -> Query<'_, D> {
        let mut uses = SmallVec::<[Use; 8]>::new();
        D::uses(&mut |used| uses.push(used));
        if let Some(component) = Use::overlap_within(&uses) {
            panic!(
                "the query {} borrows {component} mutably and again",
                short_name(type_name::<D>())
            );
        }
        self.tidy_stores(&uses);
        let ticks = Ticks { since: 0, now: self.now() };
        // SAFETY: the world is borrowed uniquely, and `D` does not overlap itself.
        unsafe { Query::new(self, ticks) }
    }

    /// A query that only reads, so the world can be read while it runs.
    pub fn query_ref<D: ReadOnlyQueryData>(&self) -> Query<'_, D> {
        // SAFETY: it writes nothing, and nothing writes while the world is shared.
        unsafe { Query::new(self, Ticks { since: 0, now: 0 }) }
    }

    pub(crate) fn tidy_stores(&mut self, uses: &[Use]) {
        for used in uses.iter().filter(|used| matches!(used.kind, UseKind::Read | UseKind::Write)) {
            if let Some(id) = self.state.stores.find(used.target.type_id) {
                self.state.stores[id].tidy();
            }
        }
        self.review_match_lists_if_due();
    }
}

impl<'w, D: QueryData, F: QueryFilter> Query<'w, D, F> {
    /// # Safety
    /// For `'w`, nothing else may write the components that this query reaches, or read those it
    /// writes, and `D` must not overlap itself.
    pub(crate) unsafe fn new(world: &'w World, ticks: Ticks) -> Self {
        Self { world, ticks, terms: PhantomData }
    }

    /// Narrows the query. [`Added`] and [`Changed`] work only in a system's signature.
    pub fn filter<G: QueryFilter>(self) -> Query<'w, D, (F, G)> {
        const { assert!(!G::NEEDS_HISTORY, "`Added` and `Changed` belong in a system's signature") };
        Query { world: self.world, ticks: self.ticks, terms: PhantomData }
    }

    /// Only entities that have a `T`.
    pub fn with<T: Component>(self) -> Query<'w, D, (F, With<T>)> {
        self.filter()
    }

    /// Only entities that have no `T`.
    pub fn without<T: Component>(self) -> Query<'w, D, (F, Without<T>)> {
        self.filter()
    }

    /// The matches, read-only.
    pub fn iter(&self) -> QueryIter<'_, D::ReadOnly, F> {
        // SAFETY: it only reads what this query may, and borrows the query against writes.
        unsafe { QueryIter::for_pass(self.world, self.ticks) }
    }

    /// The same for what is not a pass over their values.
    fn peek(&self) -> QueryIter<'_, D::ReadOnly, F> {
        // SAFETY: as in `iter`.
        unsafe { QueryIter::new(self.world, self.ticks) }
    }

    /// The matches.
    pub fn iter_mut(&mut self) -> QueryIter<'_, D, F> {
        self.reborrow().into_iter()
    }

    fn reborrow(&mut self) -> Query<'_, D, F> {
        Query { world: self.world, ticks: self.ticks, terms: PhantomData }
    }

    /// Calls `work` for each match. It can work on several at once, so it is faster than a `for` loop.
    #[inline]
    pub fn for_each(&mut self, work: impl FnMut(D::Item<'_>)) {
        self.iter_mut().for_each(work);
    }

    /// Calls `work` for each match, on rayon's threads.
    pub fn par_for_each(&mut self, work: impl Fn(D::Item<'_>) + Sync) {
        self.chunks().for_each(|chunk| chunk.for_each(&work));
    }

    /// Like [`par_for_each`](Self::par_for_each), with commands. They end up in the order that a
    /// serial loop would have given them.
    pub fn par_for_each_with(
        &mut self,
        commands: &mut Commands,
        work: impl Fn(D::Item<'_>, &mut Commands) + Sync,
    ) {
        let buffers = self.chunks().map(|chunk| {
            let mut buffer = Commands::new();
            chunk.for_each(|item| work(item, &mut buffer));
            buffer
        });
        buffers.collect::<Vec<_>>().iter_mut().for_each(|buffer| commands.append(buffer));
    }

    fn chunks(&mut self) -> impl IndexedParallelIterator<Item = QueryIter<'_, D, F>> {
        let (world, ticks) = (self.world, self.ticks);
        // Chunks go by their bits, which gives them a say in how the stores are laid out.
        world.note_pass(Signature::of::<(D, F)>().unlisted());
        let count = world.state.slots.generations().len().div_ceil(64 * WORDS_PER_CHUNK);
        (0..count).into_par_iter().map(move |chunk| {
            // SAFETY: the query is borrowed uniquely, and no two chunks share an entity.
            unsafe { QueryIter::new(world, ticks) }
                .only_words(chunk * WORDS_PER_CHUNK, WORDS_PER_CHUNK)
        })
    }

    /// Whether an entity matches.
    pub fn contains(&self, entity: Entity) -> bool {
        self.peek().only(entity).is_some()
    }

    /// One entity's item, read-only, or an error if it does not match.
    pub fn get(&self, entity: Entity) -> Result<<D::ReadOnly as QueryData>::Item<'_>> {
        self.peek().only(entity).ok_or_else(|| Self::mismatch(self.world, entity))
    }

    /// One entity's item, or an error if it does not match.
    pub fn get_mut(&mut self, entity: Entity) -> Result<D::Item<'_>> {
        // SAFETY: the item borrows this query uniquely, and has its access.
        let matches = unsafe { QueryIter::<D, F>::new(self.world, self.ticks) };
        matches.only(entity).ok_or_else(|| Self::mismatch(self.world, entity))
    }

    /// The item of the only match. None or several is an error.
    pub fn single(self) -> Result<D::Item<'w>> {
        let count = self.count();
        // SAFETY: the iterator takes over this query's access.
        let matches = unsafe { QueryIter::<D, F>::new(self.world, self.ticks) };
        matches.take(usize::from(count == 1)).next().ok_or_else(|| {
            let kind = if count == 0 {
                WorldErrorKind::MissingComponent
            } else {
                WorldErrorKind::Conflict
            };
            kind.error(format_args!("{count} entities match {}, not exactly one", Self::name()))
        })
    }

    /// The number of matches.
    pub fn count(&self) -> usize {
        self.peek().count()
    }

    /// Whether nothing matches.
    pub fn is_empty(&self) -> bool {
        self.peek().next().is_none()
    }

    fn name() -> String {
        short_name(type_name::<Self>()).replace("'_, ", "").replace("(), ", "")
    }

    #[cold]
    fn mismatch(world: &World, entity: Entity) -> crate::Error {
        if !world.is_alive(entity) {
            return stale(entity);
        }
        let message = format!("{} does not match {}", world.describe(entity), Self::name());
        WorldErrorKind::MissingComponent.about(entity, message)
    }
}

impl<'w, D: QueryData, F: QueryFilter> IntoIterator for Query<'w, D, F> {
    type Item = D::Item<'w>;
    type IntoIter = QueryIter<'w, D, F>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        // SAFETY: the iterator takes over this query's access.
        unsafe { QueryIter::for_pass(self.world, self.ticks) }
    }
}

impl<'q, D: QueryData, F: QueryFilter> IntoIterator for &'q Query<'_, D, F> {
    type Item = <D::ReadOnly as QueryData>::Item<'q>;
    type IntoIter = QueryIter<'q, D::ReadOnly, F>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'q, D: QueryData, F: QueryFilter> IntoIterator for &'q mut Query<'_, D, F> {
    type Item = D::Item<'q>;
    type IntoIter = QueryIter<'q, D, F>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

impl<D: QueryData, F: QueryFilter> fmt::Debug for Query<'_, D, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Self::name())
    }
}
