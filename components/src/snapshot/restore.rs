//! Swapping a loaded state in, and back out if a hook fails.

use playhouse_math::__sort::CompactSort;

use super::read::{Pending, ResourceValue, Values};
use super::{HEADER, Snapshot};
use crate::behaviour::Origin;
use crate::{Entity, Error, Result, World};

impl World {
    /// Replaces every entity and the saved resources with a snapshot's, so that the game goes on
    /// exactly as it would have. Call it between frames, with the same systems added.
    ///
    /// No end or begin hooks run. All closures and systems but the [kept](Self::keep_handlers) ones are dropped,
    /// and then [`Restored`](crate::Restored) hooks run. If anything fails, the entities, closures
    /// and saved resources are left as they were. The one error that does not undo it is a panic in
    /// the `Drop` of what it replaced: see [`restore_with_report`](Self::restore_with_report).
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result {
        self.restore_with(snapshot, |_| Ok(()))
    }

    /// Like [`restore`](Self::restore), ending with `reinstall`, which adds again the closures that
    /// were installed in [`restorable`](Self::restorable). They run in the order they had.
    pub fn restore_with(
        &mut self,
        snapshot: &Snapshot,
        reinstall: impl FnOnce(&mut Self) -> Result,
    ) -> Result {
        self.restore_with_report(snapshot, reinstall)?.map_or(Ok(()), Err)
    }

    /// Like [`restore_with`](Self::restore_with), for a caller that must know whether the world was
    /// restored. On `Err` it was not. On `Ok(Some(_))` it was, and a `Drop` of the old one panicked.
    pub fn restore_with_report(
        &mut self,
        snapshot: &Snapshot,
        reinstall: impl FnOnce(&mut Self) -> Result,
    ) -> Result<Option<Error>> {
        self.restore_body(&snapshot.bytes[HEADER..], reinstall)
    }

    /// Like [`restore_with_report`](Self::restore_with_report), straight from a snapshot's stored
    /// bytes, which spares a large game a copy of them. It also fails as [`Snapshot::from_bytes`] does.
    pub fn restore_from_bytes(
        &mut self,
        bytes: &[u8],
        reinstall: impl FnOnce(&mut Self) -> Result,
    ) -> Result<Option<Error>> {
        self.restore_body(Snapshot::body_of(bytes)?, reinstall)
    }

    fn restore_body(
        &mut self,
        body: &[u8],
        reinstall: impl FnOnce(&mut Self) -> Result,
    ) -> Result<Option<Error>> {
        self.at_rest("restore a snapshot")?;
        let (mut values, earlier) = (Values::default(), self.calls.failures.len());
        let read = Error::catch(|| self.read_snapshot(body, &mut values));
        let result = read.and_then(|(closures, pending)| {
            self.swap_in(&mut values, closures, pending, reinstall)
        });
        self.dispose_state(values.state);
        for (type_id, value) in values.resources {
            self.dispose_resource(type_id, value);
        }
        self.report_restore(result, earlier)
    }

    /// Adds to a restore's result the panics in `Drop`s since there were `earlier` failures.
    pub(crate) fn report_restore(
        &mut self,
        result: Result,
        earlier: usize,
    ) -> Result<Option<Error>> {
        let dropped = self.calls.failures_since(earlier);
        match result {
            Ok(()) => Ok(dropped.err()),
            Err(error) => Err(error.and_any(dropped)),
        }
    }

    /// Leaves in `values` those that the world has no use for: its old ones, unless this fails.
    fn swap_in(
        &mut self,
        values: &mut Values,
        closures: Vec<String>,
        pending: Pending,
        reinstall: impl FnOnce(&mut Self) -> Result,
    ) -> Result {
        std::mem::swap(&mut self.state, &mut values.state);
        self.exchange_resources(values.resources.iter_mut());
        let old_closures = self.suspend_handlers(closures);
        let old_systems = self.close_level_systems();
        let result = self.batch(|world| {
            world.index_all_refs();
            world.state.tick_order.invalidate();
            world.reporting(Self::run_restored_hooks)?;
            world.restorable(reinstall)
        });
        if result.is_ok() {
            self.calls.frame = None;
            self.resume_watching(pending);
            self.dispose_systems(old_systems);
            self.dispose_suspended_handlers(old_closures);
        } else {
            let new_systems = self.close_level_systems();
            self.dispose_systems(new_systems);
            self.resume_systems(old_systems);
            values.state.stores.catch_up_with(&self.state.stores);
            std::mem::swap(&mut self.state, &mut values.state);
            self.exchange_resources(values.resources.iter_mut().rev());
            self.resume_handlers(old_closures);
        }
        result
    }

    fn exchange_resources<'a>(&mut self, resources: impl Iterator<Item = &'a mut ResourceValue>) {
        resources
            .for_each(|(type_id, value)| *value = self.resources.exchange(*type_id, value.take()));
    }

    fn index_all_refs(&mut self) {
        for id in self.state.stores.ids() {
            if self.registry[id].refs.is_some() {
                for index in self.state.stores[id].members().collect::<Vec<_>>() {
                    self.index_refs(self.state.slots.entity(index), id);
                }
            }
        }
    }

    pub(crate) fn run_restored_hooks(&mut self) {
        let hooked =
            self.state.stores.ids().filter(|&id| self.registry[id].hooks.restored.is_some());
        let holders = hooked.flat_map(|id| self.state.stores[id].members());
        let mut holders: Vec<Entity> =
            holders.map(|index| self.state.slots.entity(index)).collect();
        holders.compact_sort_by_key(|holder| (self.state.slots[holder.index()].order, *holder));
        holders.dedup();
        for entity in holders {
            for id in self.types_at(entity.index()).to_vec() {
                if let Some(hook) =
                    self.registry[id].hooks.restored.clone().filter(|_| self.is_alive(entity))
                {
                    self.call_hook(
                        entity,
                        id,
                        "restored",
                        Origin::Component(entity, id),
                        &mut |c, me| hook(c, me),
                    );
                }
            }
        }
    }

    /// Winds the stamps back to what they were, so that loading and the hooks are no change to systems.
    pub(crate) fn resume_watching(&mut self, pending: Pending) {
        self.schedule.set_last_runs(|key| {
            let run = pending.runs.iter().find(|(saved, _)| saved == key);
            run.map_or(0, |&(_, level)| pending.base + u64::from(level))
        });
        for saved in pending.stores {
            let Some(history) = &mut self.state.stores[saved.id].history else { continue };
            let Some(added_stamps) = &mut history.added else { continue };
            for (entity, added, changed) in saved.members {
                if self.state.slots.is_alive(entity) {
                    added_stamps.set(entity.index(), added);
                    history.changed.set(entity.index(), changed);
                }
            }
            if let Some(log) = &mut history.removed {
                log.splice(..0, saved.removed);
            }
        }
    }
}
