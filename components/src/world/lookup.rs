//! Finding components on an actor and its attachments, by type or by trait.

use std::any::Any;

use crate::storage::ComponentId;
use crate::{Component, Entity, World};

/// Views a component of one type as a `D`.
#[allow(clippy::type_complexity, reason = "an alias would hide the two signatures")]
pub(crate) struct Cast<D: ?Sized> {
    pub shared: Box<dyn Fn(&dyn Any) -> &D + Send + Sync>,
    pub unique: Box<dyn Fn(&mut dyn Any) -> &mut D + Send + Sync>,
}

fn cast_of<D: ?Sized + 'static>(casts: &[Box<dyn Any + Send + Sync>]) -> Option<&Cast<D>> {
    casts.iter().find_map(|cast| cast.downcast_ref())
}

impl World {
    fn with_attachments(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        let own = self.state.slots.is_readable(entity).then_some(entity);
        own.into_iter().chain(self.attachments(entity))
    }

    /// The first `T` on the entity or its attachments.
    pub fn component<T: Component>(&self, entity: Entity) -> Option<&T> {
        self.components_of(entity).next().map(|(_, component)| component)
    }

    /// Like [`component`](Self::component), for changing it.
    pub fn component_mut<T: Component>(&mut self, entity: Entity) -> Option<&mut T> {
        let (holder, _) = self.components_of::<T>(entity).next()?;
        self.try_get_mut(holder)
    }

    /// The entity's own `T`, then those of its attachments in order, each with its holder.
    pub fn components_of<T: Component>(
        &self,
        entity: Entity,
    ) -> impl Iterator<Item = (Entity, &T)> {
        self.with_attachments(entity).filter_map(|holder| Some((holder, self.try_get(holder)?)))
    }

    fn implementers<D: ?Sized + 'static>(
        &self,
        entity: Entity,
    ) -> impl Iterator<Item = (Entity, ComponentId, &D)> {
        self.with_attachments(entity).flat_map(move |holder| {
            self.types_at(holder.index()).iter().filter_map(move |&id| {
                let cast = cast_of::<D>(&self.registry[id].casts)?;
                Some((holder, id, (cast.shared)(self.state.stores[id].any(holder.index())?)))
            })
        })
    }

    /// The components on the entity and its attachments that are marked `implements(Trait)`, in
    /// order: `world.components_as::<dyn Trait>(entity)`.
    pub fn components_as<D: ?Sized + 'static>(
        &self,
        entity: Entity,
    ) -> impl Iterator<Item = (Entity, &D)> {
        self.implementers(entity).map(|(holder, _, component)| (holder, component))
    }

    /// The first of [`components_as`](Self::components_as).
    pub fn component_as<D: ?Sized + 'static>(&self, entity: Entity) -> Option<&D> {
        self.implementers(entity).next().map(|(_, _, component)| component)
    }

    /// Changes each of [`components_as`](Self::components_as) in turn, keeping backrefs up to date.
    pub fn modify_as<D: ?Sized + 'static>(
        &mut self,
        entity: Entity,
        mut change: impl FnMut(&mut D),
    ) -> crate::Result {
        let found: Vec<_> =
            self.implementers::<D>(entity).map(|(holder, id, _)| (holder, id)).collect();
        found.into_iter().try_for_each(|(holder, id)| {
            self.modify_any(holder, id, |info, value| {
                cast_of::<D>(&info.casts).into_iter().for_each(|cast| change((cast.unique)(value)));
                Ok(())
            })
        })
    }
}
