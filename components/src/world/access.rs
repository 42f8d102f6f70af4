//! Reading and writing one entity's components.

use std::any::Any;

use super::{Flags, State};
use crate::schema::{Named, TypeInfo, assert_plain};
use crate::storage::ComponentId;
use crate::world_error::stale;
use crate::{Component, EndReason, Entity, Error, Result, World, WorldErrorKind};

impl World {
    /// Whether the entity has a `T`. It is true while that component's hook runs.
    #[inline]
    pub fn has<T: Component>(&self, entity: Entity) -> bool {
        self.state.slots.is_readable(entity)
            && self.state.stores.of::<T>().is_some_and(|store| store.contains(entity.index()))
    }

    /// The entity's `T`, or an error that says why not.
    #[inline(always)]
    pub fn get<T: Component>(&self, entity: Entity) -> Result<&T> {
        match self.try_get(entity) {
            Some(component) => Ok(component),
            None => Err(self.unreachable_as::<T>(entity)),
        }
    }

    #[cold]
    fn unreachable_as<T: Component>(&self, entity: Entity) -> Error {
        self.unreachable(entity, Named::of::<T>())
    }

    /// The entity's `T`, unless it has none, it is dead, or that component's hook is running.
    #[inline(always)]
    pub fn try_get<T: Component>(&self, entity: Entity) -> Option<&T> {
        let store = self.state.stores.of::<T>()?;
        if self.state.slots.is_readable(entity) { store.get(entity.index()) } else { None }
    }

    /// The entity's `T`, marked as changed. A type that holds refs needs [`modify`](Self::modify).
    #[inline]
    pub fn get_mut<T: Component>(&mut self, entity: Entity) -> Result<&mut T> {
        self.get::<T>(entity)?;
        self.try_get_mut(entity).ok_or_else(|| stale(entity))
    }

    /// Like [`get_mut`](Self::get_mut), with `None` for any failure.
    #[inline]
    pub fn try_get_mut<T: Component>(&mut self, entity: Entity) -> Option<&mut T> {
        assert_plain::<T>();
        let now = self.now();
        let store = self.state.stores.of_mut::<T>()?;
        self.state.slots.is_readable(entity).then(|| store.get_mut(entity.index(), now))?
    }

    /// Changes the entity's `T`, then brings backrefs up to date. It works for any type.
    #[inline]
    pub fn modify<T: Component, R>(
        &mut self,
        entity: Entity,
        change: impl FnOnce(&mut T) -> R,
    ) -> Result<R> {
        let (now, State { slots, stores, .. }) = (self.now(), &mut self.state);
        let id = stores.id::<T>().filter(|_| slots.is_readable(entity));
        let found = id.and_then(|id| Some((id, stores.at_mut(id)?.get_mut(entity.index(), now)?)));
        let Some((id, value)) = found else { return Err(self.unreachable_as::<T>(entity)) };
        let result = Error::catch(|| Ok(change(value)));
        if self.index_refs_of::<T>(entity, id) {
            self.operation(|world| world.kill(entity, EndReason::Destroyed))?;
        }
        result
    }

    /// [`modify`](Self::modify) for a type known only at run time. It skips a missing component.
    pub(crate) fn modify_any(
        &mut self,
        entity: Entity,
        id: ComponentId,
        change: impl FnOnce(&TypeInfo, &mut dyn Any) -> Result,
    ) -> Result {
        let (readable, now) = (self.state.slots.is_readable(entity), self.now());
        let value = readable.then(|| self.state.stores[id].any_mut(entity.index(), now)).flatten();
        let result =
            value.map_or(Ok(()), |value| Error::catch(|| change(&self.registry[id], value)));
        if self.index_refs(entity, id) {
            self.operation(|world| world.kill(entity, EndReason::Destroyed))?;
        }
        result
    }

    /// The number of live entities that have a `T`.
    pub fn count<T: Component>(&self) -> usize {
        let Some(id) = self.state.stores.id::<T>() else { return 0 };
        self.count_of(id)
    }

    fn count_of(&self, id: ComponentId) -> usize {
        let (store, slots) = (&self.state.stores[id], &self.state.slots);
        if self.state.dying == 0 {
            return store.len();
        }
        let words = slots.alive().words().iter().enumerate();
        words.map(|(word, alive)| (alive & store.word(word)).count_ones() as usize).sum()
    }

    /// The one entity that has a `T`, with that component. None or several is an error.
    pub fn single<T: Component>(&self) -> Result<(Entity, &T)> {
        let entity = self.query_ref::<Entity>().with::<T>().single()?;
        Ok((entity, self.get(entity)?))
    }

    /// Like [`single`](Self::single), for changing the component.
    pub fn single_mut<T: Component>(&mut self) -> Result<(Entity, &mut T)> {
        let (entity, _) = self.single::<T>()?;
        Ok((entity, self.get_mut(entity)?))
    }

    /// The `T` that the entity had when it was destroyed, or that was removed from it, in this frame
    /// or the last. Only types marked `keep_deleted` are kept.
    pub fn recently_deleted<T: Component>(&self, entity: Entity) -> Option<&T> {
        let id = self.state.stores.id::<T>().filter(|&id| self.registry[id].keep_deleted)?;
        if self.state.slots.is_dead_and(entity, Flags::DYING | Flags::ENDING) {
            return self.state.stores[id].typed()?.get(entity.index());
        }
        self.state.deleted.get(&(id, entity))?.value.downcast_ref()
    }

    /// Why a component could not be borrowed.
    #[cold]
    pub(crate) fn unreachable(&self, entity: Entity, component: Named) -> Error {
        if !self.state.slots.is_readable(entity) {
            return stale(entity);
        }
        let (object, stores) = (self.describe(entity), &self.state.stores);
        if stores.find(component.type_id).is_some_and(|id| stores[id].is_lent(entity.index())) {
            let message =
                format_args!("{component} of {object} is running a hook; use `self` there");
            return WorldErrorKind::InUse.about(entity, message);
        }
        let message = format_args!("{object} has no {component}; insert one, or use `try_get`");
        WorldErrorKind::MissingComponent.about(entity, message)
    }
}
