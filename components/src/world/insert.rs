//! Spawning entities, and adding and removing their components.

use std::any::{Any, TypeId};

use playhouse_math::Transform;
use smallvec::SmallVec;

use super::{Bond, Deleted, Flags, Plan, Writer};
use crate::behaviour::Origin;
use crate::schema::{ShapeId, Traits};
use crate::storage::ComponentId;
use crate::{Actor, Bundle, Component, EndReason, Entity, Error, Result, World, WorldErrorKind};

/// A component that has left its entity and has yet to run its end hook.
type Leaving = (ComponentId, Box<dyn Any + Send + Sync>);

impl World {
    /// Makes an entity from a list of components and tags, and runs their begin hooks in order.
    ///
    /// A list that breaks a rule is refused and nothing changes. If a begin hook fails the error is
    /// returned, and the entity stays.
    #[inline]
    pub fn spawn(&mut self, list: impl Bundle) -> Result<Actor<'_>> {
        self.spawn_under(None, list)
    }

    /// Spawns the last child of `parent`. It moves with the parent and is destroyed with it.
    pub fn spawn_child(&mut self, parent: Entity, list: impl Bundle) -> Result<Actor<'_>> {
        let parent = self.alive(parent)?;
        self.spawn_under(Some((parent, Bond::Child)), list)
    }

    /// Gives `owner` an attachment: an entity that belongs to it for life, and so a way to have
    /// several components of one type. Its `Transform` is its offset, the identity unless listed.
    pub fn attach(&mut self, owner: Entity, list: impl Bundle) -> Result<Actor<'_>> {
        let index = self.alive(owner)?;
        if self.owner(owner).is_some() {
            let object = self.describe(owner);
            let message = format_args!("cannot attach to {object}: attach to its owner instead");
            return Err(WorldErrorKind::InvalidParent.about(owner, message));
        }
        self.spawn_under(Some((index, Bond::Attachment)), (Transform::IDENTITY, list))
    }

    #[inline]
    fn spawn_under(&mut self, parent: Option<(u32, Bond)>, list: impl Bundle) -> Result<Actor<'_>> {
        let (shape, displaces) = self.plan(None, ShapeId::EMPTY, &list)?;
        let traits = self.admit(None, shape)?;
        let entity = self.state.slots.allocate(shape)?;
        if let Some((parent, bond)) = parent {
            self.adopt(entity.index(), parent, bond);
        }
        list.write(&mut Writer { world: self, entity, displaces });
        if !traits.is_plain() || !self.registry.validators.is_empty() {
            self.start(entity, 0, Vec::new())?;
        }
        Ok(Actor::new(self, entity))
    }

    /// Adds components and tags to a live entity, and runs the begin hooks.
    ///
    /// A component replaces one of the same type or exclusive group, which ends first. A list that
    /// would break a rule is refused and nothing changes.
    #[inline]
    pub fn insert(&mut self, entity: Entity, list: impl Bundle) -> Result {
        self.alive(entity)?;
        match list.add_simply(Writer { world: self, entity, displaces: false }) {
            Some(list) => self.insert_fully(entity, list),
            None => Ok(()),
        }
    }

    #[inline(never)]
    fn insert_fully(&mut self, entity: Entity, list: impl Bundle) -> Result {
        let index = entity.index();
        let before = self.state.slots[index].shape;
        let (shape, displaces) = self.plan(Some(entity), before, &list)?;
        let traits = self.admit(Some(entity), shape)?;
        if displaces {
            return self.replace(entity, shape, list);
        }
        self.state.slots[index].shape = shape;
        list.write(&mut Writer { world: self, entity, displaces });
        if traits.is_plain() && self.registry.validators.is_empty() {
            return Ok(());
        }
        self.start(entity, self.shapes[before].ids.len(), Vec::new())
    }

    #[inline(never)]
    fn replace(&mut self, entity: Entity, shape: ShapeId, list: impl Bundle) -> Result {
        let (listed, _) = self.plan(Some(entity), ShapeId::EMPTY, &list)?;
        let kept = self.shapes[shape].ids.len() - self.shapes[listed].ids.len();
        let leaving = self.displace(entity, shape, kept);
        list.write(&mut Writer { world: self, entity, displaces: true });
        self.start(entity, kept, leaving)
    }

    /// Gives an entity a shape, taking off it all but the first `kept` components of that shape.
    fn displace(&mut self, entity: Entity, shape: ShapeId, kept: usize) -> Vec<Leaving> {
        let before = std::mem::replace(&mut self.state.slots[entity.index()].shape, shape);
        let mut leaving = Vec::new();
        for at in 0..self.shapes[before].ids.len() {
            let id = self.shapes[before].ids[at];
            if !self.shapes[shape].ids[..kept].contains(&id) {
                leaving.extend(self.unseat(entity, id, EndReason::Replaced));
            }
        }
        leaving
    }

    #[inline(always)]
    fn plan(
        &mut self,
        target: Option<Entity>,
        shape: ShapeId,
        list: &impl Bundle,
    ) -> Result<(ShapeId, bool)> {
        let mut plan = Plan { world: self, target, shape, displaces: false };
        list.plan(&mut plan)?;
        Ok((plan.shape, plan.displaces))
    }

    #[inline(always)]
    fn admit(&self, target: Option<Entity>, shape: ShapeId) -> Result<Traits> {
        let planned = &self.shapes[shape];
        if planned.fault.is_some() || planned.traits.any(Traits::BEGINS) && self.calls.is_too_deep()
        {
            return Err(self.refusal(target, shape));
        }
        Ok(planned.traits)
    }

    #[cold]
    fn refusal(&self, target: Option<Entity>, shape: ShapeId) -> Error {
        let action = match target {
            Some(entity) => format!("insert into {}", self.describe(entity)),
            None => format!("spawn ({})", self.type_names(&self.shapes[shape].ids).join(", ")),
        };
        match &self.shapes[shape].fault {
            Some(fault) => fault.error(&action, "add one to the list"),
            None => WorldErrorKind::Runaway.error(format_args!(
                "cannot {action}: begin hooks are nested too deeply; spawn from a loop instead"
            )),
        }
    }

    /// Ends what was replaced, then starts the entity's components from position `first` on.
    #[inline(never)]
    fn start(&mut self, entity: Entity, first: usize, leaving: Vec<Leaving>) -> Result {
        let fresh = SmallVec::<[_; 16]>::from_slice(&self.types_at(entity.index())[first..]);
        self.operation(|world| {
            world.reshaped(entity);
            let mut orphaned = false;
            for &id in &fresh {
                let traits = world.registry[id].traits();
                if traits.any(Traits::TICKS) {
                    world.state.tick_order.mark(entity.index());
                }
                if traits.any(Traits::BEGINS) {
                    world.calls.unbegun.push((entity, id));
                }
                orphaned |= traits.any(Traits::HOLDS_REFS) && world.index_refs(entity, id);
            }
            for (id, value) in leaving {
                world.end_removed(entity, id, value, EndReason::Replaced);
            }
            if orphaned {
                world.kill(entity, EndReason::Destroyed);
            }
            fresh.iter().for_each(|&id| world.begin(entity, id));
        })
    }

    fn begin(&mut self, entity: Entity, id: ComponentId) {
        let hooks = &self.registry[id].hooks;
        let Some(hook) = hooks.begin.clone() else { return };
        let origin =
            if hooks.restored.is_some() { Origin::Component(entity, id) } else { Origin::Loose };
        // An earlier hook may have removed it, or destroyed the entity.
        if self.is_alive(entity) && self.calls.take_unbegun(entity, id) {
            self.call_hook(entity, id, "begin", origin, &mut |value, me| hook(value, me));
        }
    }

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
            return Ok(store.take(entity, now).is_some());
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
    fn remove_fully(&mut self, entity: Entity, id: ComponentId) -> Result<bool> {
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
        self.operation(|world| {
            world.reshaped(entity);
            if begun {
                world.run_end_hook(entity, id, &mut value, EndReason::Removed);
            }
        })?;
        Ok(value)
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
    fn unseat(&mut self, entity: Entity, id: ComponentId, reason: EndReason) -> Option<Leaving> {
        let (begun, now) = (self.forget(entity, id), self.now());
        let store = &mut self.state.stores[id];
        if store.is_lent(entity.index()) {
            store.end_loan(entity, reason, now);
        } else if begun && self.registry[id].traits().any(Traits::ENDS | Traits::KEPT) {
            return store.take_any(entity, now).map(|value| (id, value));
        } else {
            store.discard(entity, now);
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

    /// Keeps a value until the end of the next frame, if its type asks for that.
    pub(super) fn bury(
        &mut self,
        entity: Entity,
        id: ComponentId,
        value: Box<dyn Any + Send + Sync>,
    ) {
        if self.registry[id].keep_deleted {
            self.state.deleted.insert((id, entity), Deleted { value, frames_left: 2 });
        }
    }
}
