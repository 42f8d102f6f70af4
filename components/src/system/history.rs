//! Keeping as much of each type's history as the systems ask for.

use crate::World;
use crate::query::{Use, UseKind};
use crate::storage::{ComponentId, Stamps};

impl World {
    pub(super) fn keep_history_for(&mut self, used: &Use) {
        if !matches!(used.kind, UseKind::Watch | UseKind::WatchRemovals) {
            return;
        }
        let (id, now) = ((used.register)(self), self.now());
        let is_new = self.state.stores[id].track(now).added.is_none();
        let members: Vec<_> = self.state.stores[id].members().take_while(|_| is_new).collect();
        let history = self.state.stores[id].track(now);
        if is_new {
            history.added = Some(Stamps::default());
            members.into_iter().for_each(|index| history.note_insert(index, now));
        }
        if used.kind == UseKind::WatchRemovals {
            history.removed.get_or_insert_default();
        }
    }

    /// Stops the records that no system asks for any more. No stage may be running.
    pub(crate) fn drop_unused_history(&mut self) {
        for id in self.state.stores.ids() {
            if self.state.stores[id].history.as_ref().is_none_or(|it| it.added.is_none()) {
                continue;
            }
            let asked = |kind: UseKind| {
                let mut uses = self.schedule.systems().flat_map(|each| each.system.access.uses());
                uses.any(|used| used.kind == kind && used.target == self.registry[id].rust_type)
            };
            let (changes, removals) = (asked(UseKind::Watch), asked(UseKind::WatchRemovals));
            if let Some(history) = &mut self.state.stores[id].history {
                history.added.take_if(|_| !changes && !removals);
                history.removed.take_if(|_| !removals);
            }
        }
    }

    /// Trims each log of removals to what some system has yet to see.
    pub(crate) fn forget_seen_removals(&mut self) {
        for id in self.state.stores.ids() {
            let log =
                self.state.stores[id].history.as_ref().and_then(|history| history.removed.as_ref());
            if log.is_some_and(|log| !log.is_empty()) {
                let seen = self.removals_seen_until(id);
                let history = self.state.stores[id].history.iter_mut();
                history
                    .flat_map(|history| &mut history.removed)
                    .for_each(|log| log.retain(|&(_, when)| when > seen));
            }
        }
    }

    fn removals_seen_until(&self, id: ComponentId) -> u64 {
        let asks = |used: &Use| {
            used.kind == UseKind::WatchRemovals && used.target == self.registry[id].rust_type
        };
        let readers = self.schedule.systems().filter(|each| each.system.access.uses().any(asks));
        readers.map(|each| each.last_run).min().unwrap_or(u64::MAX)
    }
}
