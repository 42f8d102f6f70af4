//! Following the changes to one component type from outside the systems.

use std::fmt;
use std::marker::PhantomData;
use std::sync::atomic::Ordering::Relaxed;

use super::Identity;
use crate::storage::ones;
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
    world: Option<Identity>,
    /// `None` when the next poll must look at everything.
    seen: Option<u64>,
    /// By entity index, the generation last reported as having one, or zero.
    known: Vec<u32>,
    component: PhantomData<fn(T)>,
}

impl<T: Component> Watcher<T> {
    /// A watcher that has seen nothing, so its first poll adds every component.
    pub fn new() -> Self {
        Self { world: None, seen: None, known: Vec::new(), component: PhantomData }
    }

    /// Reports the changes in index order, a removal before the addition that reuses its index.
    /// After a restore, or for another world, everything is removed and then added.
    pub fn poll<'w>(&mut self, world: &'w World, mut report: impl FnMut(Change<'w, T>)) {
        let state = &world.state;
        if self.world.replace(state.identity) != Some(state.identity) {
            self.seen = None;
            let known = (0..).zip(self.known.drain(..)).filter(|&(_, generation)| generation != 0);
            known.for_each(|(index, generation)| {
                report(Change::Removed(Entity::new(index, generation)))
            });
        }
        let Some(store) = state.stores.of::<T>() else { return };
        let record = store.history.as_ref().zip(self.seen);
        self.seen = store.history.as_ref().map(|_| world.advance_clock(1));
        if store.history.is_none() {
            store.history_wanted.store(true, Relaxed);
        }
        let words = match record {
            Some((history, _)) => history.changed.words(),
            None => state.slots.generations().len().div_ceil(64),
        };
        for word in 0..words {
            let suspects = record.map_or(!0, |(history, since)| {
                history.changed.newer(word, !0, since)
                    | state.switched.newer(word, store.word(word), since)
            });
            for index in ones(suspects).map(|bit| (word * 64 + bit) as u32) {
                let holder = state.slots.living(index).filter(|_| store.contains(index));
                let known = self.known.get(index as usize).filter(|&&generation| generation != 0);
                let known = known.map(|&generation| Entity::new(index, generation));
                if let Some(gone) = known.filter(|_| known != holder) {
                    self.known[index as usize] = 0;
                    report(Change::Removed(gone));
                }
                // One whose hook is running is stamped again when that returns.
                let Some((entity, value)) = holder.zip(store.get(index)) else { continue };
                if known == holder {
                    report(Change::Changed(entity, value));
                } else {
                    self.known.resize(self.known.len().max(index as usize + 1), 0);
                    self.known[index as usize] = entity.generation();
                    report(Change::Added(entity, value));
                }
            }
        }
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
