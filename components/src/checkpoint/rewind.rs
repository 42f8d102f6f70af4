//! Going back to a checkpoint in place, and forward again if a hook fails.

use super::patch::Patch;
use super::{Baseline, Content, SerdeScope, Unseen, WorldCheckpoint, no_scope};
use crate::{Error, Result, World};

impl World {
    /// Goes back, or forward, to a checkpoint of this world or of one set up like it. The result is
    /// that of [`restore`](Self::restore), closures, hooks and transient components included, but
    /// only what differs is touched, and only that is reported by a [`Watcher`](crate::Watcher).
    ///
    /// The handles of the entities that this undoes will be given out again. [`pin`](Self::pin) one
    /// that is kept outside the state.
    pub fn rewind(&mut self, checkpoint: &WorldCheckpoint) -> Result {
        self.rewind_with(checkpoint, &no_scope, |_| Ok(()))?.map_or(Ok(()), Err)
    }

    /// Like [`rewind`](Self::rewind), with each value that goes through serde inside `scope`.
    /// `reinstall` and the result are as for [`restore_with_report`](Self::restore_with_report).
    pub fn rewind_with(
        &mut self,
        checkpoint: &WorldCheckpoint,
        scope: SerdeScope<'_>,
        reinstall: impl FnOnce(&mut Self) -> Result,
    ) -> Result<Option<Error>> {
        let mut reinstall = Some(reinstall);
        self.go_to(&checkpoint.0, scope, &mut |world| {
            reinstall.take().map_or(Ok(()), |it| it(world))
        })
    }

    fn go_to(
        &mut self,
        target: &Content,
        scope: SerdeScope<'_>,
        reinstall: &mut dyn FnMut(&mut Self) -> Result,
    ) -> Result<Option<Error>> {
        self.at_rest("rewind")?;
        let now = self.now();
        for id in self.state.stores.ids() {
            if self.is_saved(id) {
                self.state.stores[id].track(now);
            }
        }
        let (mut patch, earlier) = (Patch::default(), self.calls.failures.len());
        let planned = self.plan_patch(target, &mut patch, scope);
        let result = planned.and_then(|()| self.apply_patch(target, &mut patch, scope, reinstall));
        self.dispose_patch(patch);
        self.report_restore(result, earlier)
    }

    fn apply_patch(
        &mut self,
        target: &Content,
        patch: &mut Patch<'_>,
        scope: SerdeScope<'_>,
        reinstall: &mut dyn FnMut(&mut Self) -> Result,
    ) -> Result {
        let unseen = Unseen::of(self);
        let exchanged = self.reporting(|world| world.exchange(patch));
        self.state.baseline().move_to(self, target.records.clone(), &patch.visited);
        let old_closures = self.suspend_handlers(target.closures.clone());
        let old_systems = self.suspend_level_systems();
        let result = exchanged.and_then(|()| {
            self.batch(|world| {
                world.reporting(Self::run_restored_hooks)?;
                world.restorable(reinstall)
            })
        });
        if result.is_ok() {
            self.calls.frame = None;
            let now = self.now();
            patch.undone.iter().for_each(|&index| self.state.undone.set(index, now));
            self.dispose_systems(old_systems);
            self.dispose_suspended_handlers(old_closures);
        } else {
            self.undo_patch(target, patch, scope);
            let new_systems = self.suspend_level_systems();
            self.dispose_systems(new_systems);
            self.resume_systems(old_systems);
            self.resume_handlers(old_closures);
            self.flag_handler_owners();
        }
        self.drop_unused_history();
        if result.is_ok() { &target.unseen } else { &unseen }.resume(self);
        result
    }

    /// Takes back what the hooks did, and then the patch.
    fn undo_patch(&mut self, target: &Content, patch: &mut Patch<'_>, scope: SerdeScope<'_>) {
        let mut of_hooks = Patch::default();
        match self.plan_patch(target, &mut of_hooks, scope) {
            Ok(()) => {
                self.exchange(&mut of_hooks);
                self.exchange(patch);
            }
            Err(error) => self.calls.failures.push(error.context("cannot undo the rewind")),
        }
        self.dispose_patch(of_hooks);
        *self.state.baseline() = Baseline::default();
    }
}
