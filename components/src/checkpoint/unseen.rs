//! The changes that systems have yet to see.

use std::any::TypeId;

use crate::snapshot::{Pending, PendingStore, Runs};
use crate::{Entity, World};

/// Each time is a level: how many of the watching systems' last runs came before it.
pub(super) struct Unseen {
    runs: Vec<(String, u32)>,
    stores: Vec<UnseenStore>,
}

struct UnseenStore {
    type_id: TypeId,
    /// The members above level zero, with when each was added and when it last changed.
    members: Vec<(Entity, u32, u32)>,
    removed: Vec<(Entity, u32)>,
}

impl Unseen {
    pub fn of(world: &World) -> Self {
        let (state, runs) = (&world.state, Runs::of(world));
        let mut stores = Vec::new();
        for id in state.stores.ids().filter(|&id| world.is_saved(id)) {
            let store = &state.stores[id];
            let Some(history) = &store.history else { continue };
            let Some(added) = &history.added else { continue };
            let mut members = Vec::new();
            history.changed.each_newer(runs.earliest(), |word| {
                members.extend(word.indices().filter(|&index| store.contains(index)).map(
                    |index| {
                        let [added, changed] =
                            [added, &history.changed].map(|it| runs.level(it.get(index)));
                        (state.slots.entity(index), added, changed)
                    },
                ));
            });
            let removed =
                history.removed.iter().flatten().map(|&(it, when)| (it, runs.level(when)));
            stores.push(UnseenStore {
                type_id: store.value_type(),
                members,
                removed: removed.collect(),
            });
        }
        let watchers = world.schedule.watchers();
        Self {
            runs: watchers.map(|(key, run)| (key.to_owned(), runs.level(run))).collect(),
            stores,
        }
    }

    /// Makes these the only changes of saved types that the world's systems have yet to see. As
    /// after a restore, whatever there is of other types is new to them.
    pub fn resume(&self, world: &mut World) {
        if world.schedule.watchers().next().is_none() {
            return;
        }
        let base = world.advance_clock(self.runs.len() as u64 + 1);
        let stamp = |level: u32| base + u64::from(level);
        let now = world.now();
        for id in world.state.stores.ids() {
            let is_saved = world.is_saved(id);
            let store = &mut world.state.stores[id];
            let members: Vec<_> = store.members().take_while(|_| !is_saved).collect();
            if let Some(history) = &mut store.history {
                history.removed.iter_mut().for_each(Vec::clear);
                members.into_iter().for_each(|index| history.note_insert(index, now));
            }
        }
        let stores = self.stores.iter().filter_map(|UnseenStore { type_id, members, removed }| {
            Some(PendingStore {
                id: world.state.stores.find(*type_id)?,
                members: members
                    .iter()
                    .map(|&(it, added, changed)| (it, stamp(added), stamp(changed)))
                    .collect(),
                removed: removed.iter().map(|&(it, level)| (it, stamp(level))).collect(),
            })
        });
        let stores = stores.collect();
        world.resume_watching(Pending { base, runs: self.runs.clone(), stores });
    }
}
