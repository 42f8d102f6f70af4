//! Destroying entities.
//!
//! It takes two steps. Killing makes the handles of a subtree stale and empties the refs to it.
//! Finishing runs the end hooks and frees the storage, and waits while a component there is running.

use smallvec::SmallVec;

use super::Flags;
use crate::behaviour::{Deferred, Origin};
use crate::disposal::both;
use crate::{Destroyed, EndReason, Entity, Result, World, WorldErrorKind};

/// How often [`World::clear`] goes back for what end hooks have spawned.
const CLEARING_ROUNDS: usize = 16;

impl World {
    /// Destroys an entity with its attachments and descendants. A stale handle is ignored.
    ///
    /// They are dead at once. Their end hooks run children first, now or, if one of their
    /// components is running, as soon as it returns. An error is an end hook's, a handler's or a
    /// panic in a `Drop`, and the entity is gone all the same.
    #[inline]
    pub fn destroy(&mut self, entity: Entity) -> Result {
        self.destroy_because(entity, EndReason::Destroyed)
    }

    /// Ends an attachment. A stale handle is ignored; an entity that is no attachment is an error.
    pub fn detach(&mut self, attachment: Entity) -> Result {
        if self.is_alive(attachment) && self.owner(attachment).is_none() {
            let object = self.describe(attachment);
            let message =
                format_args!("cannot detach {object}: it is not an attachment; destroy it");
            return Err(WorldErrorKind::InvalidParent.about(attachment, message));
        }
        self.destroy_because(attachment, EndReason::Detached)
    }

    /// Destroys every entity with a tag, and returns how many had it.
    pub fn destroy_tagged(&mut self, tag: &str) -> Result<usize> {
        let doomed = self.tagged(tag);
        self.operation(|world| doomed.iter().for_each(|&e| world.kill(e, EndReason::Destroyed)))?;
        Ok(doomed.len())
    }

    /// Destroys every entity, newest root first, and drops the handlers and systems that were not
    /// [kept](Self::keep_handlers). Resources and registrations stay.
    ///
    /// Dropping a world runs no hooks, so call this first if they matter.
    pub fn clear(&mut self, reason: EndReason) -> Result {
        self.operation(|world| {
            for _ in 0..CLEARING_ROUNDS {
                let mut roots = world.entities();
                roots.retain(|root| world.state.tree.parent(root.index()).is_none());
                roots.into_iter().rev().for_each(|root| world.kill(root, reason));
            }
            if let Some(&survivor) = world.entities().first() {
                let object = world.describe(survivor);
                let message =
                    format_args!("cannot clear the world: end hooks keep spawning {object}");
                world.calls.failures.push(WorldErrorKind::Runaway.about(survivor, message));
            }
            world.drop_level_handlers();
            let systems = world.close_level_systems();
            world.dispose_systems(systems);
        })
    }

    #[inline]
    fn destroy_because(&mut self, entity: Entity, reason: EndReason) -> Result {
        if !self.is_alive(entity) {
            return Ok(());
        }
        let slot = self.state.slots[entity.index()];
        let shape = &self.shapes[slot.shape];
        if slot.flags != Flags(0) || !shape.traits.is_plain() || self.has_destroy_handlers() {
            return self.destroy_fully(entity, reason);
        }
        let stores = &mut self.state.stores;
        if let Some(first) =
            shape.ids.iter().position(|&id| !stores[id].discard_simply(entity.index()))
        {
            return self.discard_and_free(entity, first);
        }
        self.state.slots.kill(entity.index());
        self.state.slots.release(entity.index());
        Ok(())
    }

    /// Ends a plain entity, which still has its components from position `first` on.
    #[inline(never)]
    fn discard_and_free(&mut self, entity: Entity, first: usize) -> Result {
        let now = self.now();
        self.state.slots.kill(entity.index());
        let mut result = Ok(());
        for &id in &self.shapes[self.state.slots[entity.index()].shape].ids[first..] {
            if let Err(error) = self.state.stores[id].discard(entity, now) {
                result = both(result, Err(self.drop_error(entity, id, error)));
            }
        }
        self.state.slots.release(entity.index());
        result
    }

    #[inline(never)]
    fn destroy_fully(&mut self, entity: Entity, reason: EndReason) -> Result {
        self.operation(|world| world.kill(entity, reason))
    }

    /// Kills a subtree and whatever cascades from it, then finishes what can be finished now.
    pub(crate) fn kill(&mut self, entity: Entity, reason: EndReason) {
        let mut roots = SmallVec::<[Entity; 4]>::from_slice(&[entity]);
        let mut killed = SmallVec::<[Entity; 4]>::new();
        let mut next = 0;
        while let Some(&root) = roots.get(next) {
            next += 1;
            if !self.is_alive(root) {
                continue;
            }
            killed.push(root);
            let state = &self.state;
            let subtree = state.tree.subtree(root.index()).filter_map(|at| state.slots.living(at));
            let subtree: SmallVec<[Entity; 8]> = subtree.collect();
            let now = self.now();
            self.state.dying += subtree.len();
            for member in &subtree {
                let index = member.index();
                self.state.slots.kill(index);
                self.state.slots[index].flags.set(Flags::DYING, true);
                let ids = &self.shapes[self.state.slots[index].shape].ids;
                ids.iter().for_each(|&id| self.state.stores[id].touch(index, now));
            }
            subtree.iter().for_each(|&member| roots.extend(self.expire_refs_to(member)));
            subtree.iter().for_each(|member| self.state.refs.unlink_holder(member.index(), None));
        }
        for root in killed {
            let cascaded = root != entity && reason == EndReason::Detached;
            let reason = if cascaded { EndReason::Destroyed } else { reason };
            if self.can_finish(root) {
                self.finish(root, Some(reason));
            } else {
                self.calls.defer(Deferred::Finish(root, reason));
            }
        }
    }

    /// Whether nothing in a killed subtree is in the middle of a hook.
    pub(crate) fn can_finish(&self, root: Entity) -> bool {
        let state = &self.state;
        let is_busy = |index: u32| {
            state.slots[index].flags.any(Flags::ENDING)
                || self.types_at(index).iter().any(|&id| state.stores[id].is_lent(index))
        };
        !state.slots.is_dead_and(root, Flags::DYING)
            || !(self.calls.must_wait()
                || self.calls.destroy_handlers_running > 0
                || state.tree.subtree(root.index()).any(is_busy))
    }

    /// Runs the end hooks of a killed subtree, unless there is no reason to give, and frees it.
    pub(crate) fn finish(&mut self, root: Entity, reason: Option<EndReason>) {
        // An ancestor that was finished first has taken it along.
        if !self.state.slots.is_dead_and(root, Flags::DYING) {
            return;
        }
        let scope = self.enter(Origin::Loose);
        let members: SmallVec<[u32; 8]> = self.state.tree.children_first(root.index()).collect();
        for &index in &members {
            let flags = &mut self.state.slots[index].flags;
            flags.set(Flags::DYING, false);
            flags.set(Flags::ENDING, true);
        }
        if let Some(reason) = reason {
            members.iter().for_each(|&index| self.end(self.state.slots.entity(index), reason));
        }
        members.iter().for_each(|&index| self.free(self.state.slots.entity(index)));
        self.leave(scope);
    }

    fn end(&mut self, entity: Entity, reason: EndReason) {
        for at in 0..self.types_at(entity.index()).len() {
            let id = self.types_at(entity.index())[at];
            let begun = !self.calls.take_unbegun(entity, id);
            if let Some(hook) = self.registry[id].hooks.end.clone().filter(|_| begun) {
                self.call_hook(entity, id, "end", Origin::Loose, &mut |c, me| hook(c, me, reason));
            }
        }
        if self.has_listeners::<Destroyed>() {
            self.dispatch(Some(entity), &Destroyed { reason });
        }
    }

    fn free(&mut self, entity: Entity) {
        let (index, now) = (entity.index(), self.now());
        let flags = self.state.slots[index].flags;
        for at in 0..self.types_at(index).len() {
            let id = self.types_at(index)[at];
            if !self.registry[id].keep_deleted {
                let dropped = self.state.stores[id].discard(entity, now);
                self.note_drop(entity, id, dropped);
            } else if let Some(value) = self.state.stores[id].take_any(entity, now) {
                self.bury(entity, id, value);
            }
            if flags.any(Flags::HAS_DISABLED) {
                self.state.disabled.remove(&(index, id));
            }
        }
        if flags.any(Flags::HAS_TAGS) {
            self.state.remove_tags(index);
        }
        if flags.any(Flags::HAS_HANDLERS) {
            self.drop_handlers_of(entity);
        }
        self.state.unlink(index);
        self.state.dying = self.state.dying.saturating_sub(1);
        self.state.slots.release(index);
    }
}
