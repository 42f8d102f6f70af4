//! Following the changes to one component type from outside the systems.

use std::fmt;
use std::marker::PhantomData;
use std::sync::atomic::Ordering::Relaxed;

use super::{Identity, State};
use crate::storage::{Stamps, Store, ones};
use crate::{Component, Entity, World};

/// How an entity's component differs from what a [`Watcher`] last reported.
#[derive(Debug, PartialEq)]
pub enum Change<'w, T> {
    /// The entity has one, and had none.
    Added(Entity, &'w T),
    /// It was borrowed mutably or replaced, or a component of the entity was enabled or disabled,
    /// or the entity's effective hiding, pausing or enabling changed.
    Changed(Entity, &'w T),
    /// The entity lost it or was destroyed.
    Removed(Entity),
}

/// Mirrors one component type into something outside the world, such as a renderer.
///
/// A poll reports the difference since the last one, however long ago that was, and changes nothing
/// that is saved or hashed. A type's changes are recorded from the end of the frame in which it is
/// first polled, and until then all its components count as changed;
/// [`track_changes`](crate::Registration::track_changes) starts the record at once.
///
/// ```
/// use playhouse_components::{Change, Watcher, prelude::*};
///
/// let mut world = World::new();
/// let mut watcher = Watcher::<Transform>::new();
/// let ball = world.spawn(pos(0.0, 1.0, 0.0))?.id();
/// watcher.poll(&world, |change| assert_eq!(change, Change::Added(ball, &pos(0.0, 1.0, 0.0))));
/// world.destroy(ball)?;
/// watcher.poll(&world, |change| assert_eq!(change, Change::Removed(ball)));
/// # Ok::<(), Error>(())
/// ```
pub struct Watcher<T> {
    progress: Progress,
    component: PhantomData<fn(T)>,
}

impl<T: Component> Watcher<T> {
    /// A watcher that has seen nothing, so its first poll adds every component.
    pub fn new() -> Self {
        Self { progress: Progress::default(), component: PhantomData }
    }

    /// Reports the changes in index order, a removal before the addition that reuses its index.
    /// After a restore, or for another world, everything is removed and then added. After a
    /// [rewind](World::rewind) only the difference is reported, and an entity that it undid is
    /// removed even if another has its handle by now.
    pub fn poll<'w>(&mut self, world: &'w World, mut report: impl FnMut(Change<'w, T>)) {
        let store = world.state.stores.of::<T>();
        self.progress.poll(world, store.map(|store| &**store), &mut |entity, news| match (
            news,
            store.and_then(|store| store.get(entity.index())),
        ) {
            (News::Removed, _) => report(Change::Removed(entity)),
            (News::Added, Some(value)) => report(Change::Added(entity, value)),
            (News::Changed, Some(value)) => report(Change::Changed(entity, value)),
            (_, None) => {}
        });
    }
}

enum News {
    Added,
    Changed,
    Removed,
}

/// How far a watcher has read, whatever its type.
#[derive(Default)]
struct Progress {
    world: Option<Identity>,
    /// `None` when the next poll must look at everything.
    seen: Option<u64>,
    /// By entity index, the generation last reported as having one, or zero.
    known: Vec<u32>,
    /// A reading of the clock from the last poll that looked at anything.
    looked: u64,
}

impl Progress {
    fn poll(&mut self, world: &World, store: Option<&Store>, report: &mut dyn FnMut(Entity, News)) {
        let state = &world.state;
        if self.world.replace(state.identity) != Some(state.identity) {
            self.seen = None;
            let known = (0..).zip(self.known.drain(..)).filter(|&(_, generation)| generation != 0);
            known.for_each(|(index, generation)| {
                report(Entity::new(index, generation), News::Removed)
            });
        }
        let Some(store) = store else { return };
        let Some((history, since)) = store.history.as_ref().zip(self.seen) else {
            let since = std::mem::replace(&mut self.looked, world.advance_clock(1));
            self.seen = store.history.as_ref().map(|_| self.looked);
            store.history_wanted.store(true, Relaxed);
            for index in 0..state.slots.generations().len().max(self.known.len()) as u32 {
                self.look_at(index, state.undone.get(index) > since, state, store, report);
            }
            return;
        };
        let stamps = [&history.changed, &state.switched, &state.undone];
        if !stamps.iter().any(|stamps| stamps.any_newer(since)) {
            return;
        }
        self.looked = world.advance_clock(1);
        self.seen = Some(self.looked);
        for word in Stamps::words_newer_in(&stamps, since) {
            let undone = state.undone.newer(word, !0, since);
            let suspects = history.changed.newer(word, !0, since)
                | state.switched.newer(word, store.word(word), since);
            for bit in ones(suspects | undone) {
                self.look_at(
                    (word * 64 + bit) as u32,
                    undone >> bit & 1 != 0,
                    state,
                    store,
                    report,
                );
            }
        }
    }

    fn look_at(
        &mut self,
        index: u32,
        is_undone: bool,
        state: &State,
        store: &Store,
        report: &mut dyn FnMut(Entity, News),
    ) {
        let holder = state.slots.living(index).filter(|_| store.contains(index));
        let known = self.known.get(index as usize).filter(|&&generation| generation != 0);
        let mut known = known.map(|&generation| Entity::new(index, generation));
        if let Some(gone) = known.take_if(|known| is_undone || Some(*known) != holder) {
            self.known[index as usize] = 0;
            report(gone, News::Removed);
        }
        // One whose hook is running is stamped again when that returns.
        let Some(entity) = holder.filter(|_| !store.is_lent(index)) else { return };
        self.known.resize(self.known.len().max(index as usize + 1), 0);
        self.known[index as usize] = entity.generation();
        report(entity, if known.is_some() { News::Changed } else { News::Added });
    }
}

impl<T: Component> Default for Watcher<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> fmt::Debug for Watcher<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Watcher").finish_non_exhaustive()
    }
}
