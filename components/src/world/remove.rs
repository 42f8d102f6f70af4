//! Taking components off live entities.

use std::any::{Any, TypeId};

use super::{Deleted, Flags};
use crate::behaviour::Origin;
use crate::disposal::{dispose, dispose_named};
use crate::schema::{ShapeId, Traits};
use crate::storage::ComponentId;
use crate::{Actor, Component, EndReason, Entity, Error, Result, World};

/// A component that has left its entity and has yet to run its end hook.
pub(super) type Leaving = (ComponentId, Box<dyn Any + Send + Sync>);

impl World {
    /// Removes a component and runs its end hook. Returns whether there was one.
    ///
    /// It is refused if another component of the entity requires this one.
    #[inline]
    pub fn remove<T: Component>(&mut self, entity: Entity) -> Result<bool> {
        let index = self.alive(entity)?;
        let now = self.now();
        let slot = &mut self.state.slots[index];
        if let Some((id, store)) = self.state.stores.in_place::<T>()
            && let Some(shape) = self.shapes.simply_without(slot.shape, id)
            && !slot.flags.any(Flags::HAS_DISABLED)
        {
            slot.shape = shape;
            let value = store.take(entity, now);
            let was_there = value.is_some();
            dispose(value).map_err(|error| self.drop_error(entity, id, error))?;
            return Ok(was_there);
        }
        self.state.stores.id::<T>().map_or(Ok(false), |id| self.remove_fully(entity, id))
    }

    /// Like [`remove`](Self::remove), for whichever member of the exclusive group `G` it has.
    pub fn remove_any<G: 'static>(&mut self, entity: Entity) -> Result<bool> {
        let index = self.alive(entity)?;
        let mut members = self.registry.members(TypeId::of::<G>()).iter().copied();
        let member = members.find(|&id| self.state.stores[id].contains(index));
        member.map_or(Ok(false), |id| self.remove_fully(entity, id))
    }

    /// Takes a type out of an entity's shape, unless that would break a rule.
    fn shed(&mut self, entity: Entity, id: ComponentId) -> Result {
        let before = self.state.slots[entity.index()].shape;
        let shape = self.shapes.without(before, id, &self.registry);
        if self.shapes[shape].fault.is_some() {
            return Err(self.removal_refusal(entity, id, shape));
        }
        self.state.slots[entity.index()].shape = shape;
        Ok(())
    }

    #[cold]
    fn removal_refusal(&self, entity: Entity, id: ComponentId, shape: ShapeId) -> Error {
        let action = format!("remove {} from {}", self.registry[id].name, self.describe(entity));
        let fault = self.shapes[shape].fault.as_ref().expect("only a faulty shape is refused");
        fault.error(&action, "remove what requires it first")
    }

    #[inline(never)]
    pub(super) fn remove_fully(&mut self, entity: Entity, id: ComponentId) -> Result<bool> {
        if !self.state.stores[id].contains(entity.index()) {
            return Ok(false);
        }
        self.shed(entity, id)?;
        self.operation(|world| {
            world.reshaped(entity);
            if let Some((id, value)) = world.unseat(entity, id, EndReason::Removed) {
                world.end_removed(entity, id, value, EndReason::Removed);
            }
        })?;
        Ok(true)
    }

    /// Removes a component, runs its end hook and returns it. It is not kept as recently deleted.
    pub fn take<T: Component>(&mut self, entity: Entity) -> Result<T> {
        self.alive(entity)?;
        self.get::<T>(entity)?;
        let (id, now) = (self.component_id::<T>(), self.now());
        self.shed(entity, id)?;
        let begun = self.forget(entity, id);
        let value = self.state.stores.at_mut::<T>(id).and_then(|store| store.take(entity, now));
        let mut value = value.expect("the component was just read");
        let ended = self.operation(|world| {
            world.reshaped(entity);
            if begun {
                world.run_end_hook(entity, id, &mut value, EndReason::Removed);
            }
        });
        match ended {
            Ok(()) => Ok(value),
            Err(error) => Err(error.and_any(dispose_named(value))),
        }
    }

    /// Drops what the world knows of a component besides its value. Returns whether it had begun.
    fn forget(&mut self, entity: Entity, id: ComponentId) -> bool {
        if self.registry[id].traits().any(Traits::TICKS) {
            self.state.tick_order.mark(entity.index());
        }
        self.state.disabled.remove(&(entity.index(), id));
        self.state.refs.unlink_holder(entity.index(), Some(id));
        !self.calls.take_unbegun(entity, id)
    }

    /// Takes a component off its entity, and returns it if it has an ending to go through.
    pub(super) fn unseat(
        &mut self,
        entity: Entity,
        id: ComponentId,
        reason: EndReason,
    ) -> Option<Leaving> {
        let (begun, now) = (self.forget(entity, id), self.now());
        let store = &mut self.state.stores[id];
        if store.is_lent(entity.index()) {
            store.end_loan(entity, reason, now);
        } else if begun && self.registry[id].traits().any(Traits::ENDS | Traits::KEPT) {
            return store.take_any(entity, now).map(|value| (id, value));
        } else {
            let dropped = store.discard(entity, now);
            self.note_drop(entity, id, dropped);
        }
        None
    }

    /// Runs the end hook of a component that has left its entity.
    pub(crate) fn end_removed(
        &mut self,
        entity: Entity,
        id: ComponentId,
        mut value: Box<dyn Any + Send + Sync>,
        reason: EndReason,
    ) {
        self.run_end_hook(entity, id, &mut *value, reason);
        self.bury(entity, id, value);
    }

    fn run_end_hook(
        &mut self,
        entity: Entity,
        id: ComponentId,
        value: &mut dyn Any,
        reason: EndReason,
    ) {
        if let Some(hook) = self.registry[id].hooks.end.clone() {
            let scope = self.enter(Origin::Loose);
            if let Err(error) = Error::catch(|| hook(value, &mut Actor::new(self, entity), reason))
            {
                self.hook_failed(entity, id, "end", error);
            }
            self.leave(scope);
        }
    }

    /// Keeps a value until the end of the next frame, if its type asks for that, or else drops it.
    pub(super) fn bury(
        &mut self,
        entity: Entity,
        id: ComponentId,
        value: Box<dyn Any + Send + Sync>,
    ) {
        let dropped = if self.registry[id].keep_deleted {
            dispose(self.state.deleted.insert((id, entity), Deleted { value, frames_left: 2 }))
        } else {
            dispose(value)
        };
        self.note_drop(entity, id, dropped);
    }

    /// Drops the values that were deleted in the frame before this one.
    pub(crate) fn purge_deleted(&mut self) {
        let expired = self.state.deleted.extract_if(.., |_, deleted| {
            deleted.frames_left -= 1;
            deleted.frames_left == 0
        });
        let failed = expired.filter_map(|(key, old)| Some((key, dispose(old).err()?)));
        for ((id, entity), error) in failed.collect::<Vec<_>>() {
            self.note_drop(entity, id, Err(error));
        }
    }
}
