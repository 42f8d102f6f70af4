//! Giving a component type its hooks and rules.

use std::any::{Any, TypeId};
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::field::FieldAccess;
use super::{Named, Persistence, TypeInfo};
use crate::behaviour::{Phase, Ticker, TypeHooks, lend};
use crate::snapshot::Codec;
use crate::storage::ComponentId;
use crate::world::Cast;
use crate::{
    Actor, Component, EndReason, Event, FieldValue, Hooks, On, Presence, Restored, Result, Storage,
    World, WorldErrorKind,
};

/// The settings of one component type in one world, from [`World::register`].
///
/// It has the hooks and rules of `#[component(..)]`, but for `name` and `check`, and so gives
/// behaviour to a type from another crate. A type has one hook of each kind, so a later one
/// replaces an earlier. New rules apply to an entity from its next change.
///
/// ```
/// use playhouse_components::prelude::*;
///
/// #[derive(Component)]
/// struct Fuse(f32);
///
/// let mut world = World::new();
/// world.register::<Fuse>()?.requires::<Transform>().tick(|fuse, me, dt| {
///     fuse.0 -= dt;
///     if fuse.0 <= 0.0 { me.destroy() } else { Ok(()) }
/// });
/// world.spawn((Fuse(1.0), pos(0.0, 0.0, 0.0)))?;
/// world.step(1.0)?;
/// assert!(world.is_empty());
/// # Ok::<(), Error>(())
/// ```
pub struct Registration<'w, T> {
    pub(super) world: &'w mut World,
    id: ComponentId,
    component: PhantomData<fn(T)>,
}

fn typed<T: 'static>(value: &dyn Any) -> &T {
    value.downcast_ref().expect("a hook is given the type it was registered for")
}

fn typed_mut<T: 'static>(value: &mut dyn Any) -> &mut T {
    value.downcast_mut().expect("a hook is given the type it was registered for")
}

impl<'w, T: Component> Registration<'w, T> {
    pub(super) fn new(world: &'w mut World, id: ComponentId) -> Self {
        Self { world, id, component: PhantomData }
    }

    fn edit(self, change: impl FnOnce(&mut TypeInfo)) -> Self {
        change(&mut self.world.registry[self.id]);
        self.world.type_changed(self.id);
        self
    }

    /// Sets a hook that is lent the component. A type with no such hook compiles no code to lend it.
    fn set_hook(self, set: impl FnOnce(&mut TypeHooks)) -> Self {
        self.edit(|info| {
            info.hooks.lend = Some(lend::<T>);
            set(&mut info.hooks);
        })
    }

    /// Uses the type's implementation of [`Hooks`].
    pub fn hooks(self) -> Self
    where
        T: Hooks,
    {
        self.begin(T::begin).tick(T::tick).fixed_tick(T::fixed_tick).end(T::end).edit(|info| {
            info.hooks.inspect = Some(Arc::new(|value| typed::<T>(value).inspect()));
            info.hooks.ticks_from_trait = [true; 2];
        })
    }

    /// Sets the hook that runs when a component is spawned or inserted.
    pub fn begin(
        self,
        hook: impl Fn(&mut T, &mut Actor) -> Result + Send + Sync + 'static,
    ) -> Self {
        self.set_hook(|hooks| hooks.begin = Some(Arc::new(move |c, me| hook(typed_mut(c), me))))
    }

    /// Sets the hook that runs once a frame, with the frame's length in seconds.
    pub fn tick(
        self,
        hook: impl Fn(&mut T, &mut Actor, f32) -> Result + Send + Sync + 'static,
    ) -> Self {
        self.ticker(Phase::Frame, crate::behaviour::ticker(hook))
    }

    /// Sets the hook that runs once per fixed step, with the step's length in seconds.
    pub fn fixed_tick(
        self,
        hook: impl Fn(&mut T, &mut Actor, f32) -> Result + Send + Sync + 'static,
    ) -> Self {
        self.ticker(Phase::Fixed, crate::behaviour::ticker(hook))
    }

    fn ticker(self, phase: Phase, ticker: Ticker) -> Self {
        self.edit(|info| {
            info.hooks.ticks[phase as usize] = Some(ticker);
            info.hooks.ticks_from_trait[phase as usize] = false;
        })
    }

    /// Sets the hook that runs when a component is removed or its entity is destroyed.
    pub fn end(
        self,
        hook: impl Fn(&mut T, &mut Actor, EndReason) -> Result + Send + Sync + 'static,
    ) -> Self {
        self.set_hook(|hooks| {
            hooks.end = Some(Arc::new(move |c, me, reason| hook(typed_mut(c), me, reason)));
        })
    }

    /// Sets the hook that runs after a snapshot is restored: see [`Restored`].
    pub fn restored(
        self,
        hook: impl Fn(&mut T, &mut Actor) -> Result + Send + Sync + 'static,
    ) -> Self {
        self.set_hook(|hooks| hooks.restored = Some(Arc::new(move |c, me| hook(typed_mut(c), me))))
    }

    #[doc(hidden)]
    pub fn restored_by_trait(self) -> Self
    where
        T: Restored,
    {
        self.restored(T::restored)
    }

    /// Sets the line that [`World::inspect`] gives for a component.
    pub fn inspect(self, line: impl Fn(&T) -> String + Send + Sync + 'static) -> Self {
        self.edit(|info| info.hooks.inspect = Some(Arc::new(move |c| Some(line(typed(c))))))
    }

    /// Uses the type's implementation of [`On<E>`].
    pub fn on<E: Event>(self) -> Self
    where
        T: On<E>,
    {
        self.on_with(<T as On<E>>::on)
    }

    /// Sets the hook for events of type `E` that are emitted at the component's entity.
    pub fn on_with<E: Event>(
        self,
        hook: impl Fn(&mut T, &mut Actor, &E) -> Result + Send + Sync + 'static,
    ) -> Self {
        let event = TypeId::of::<E>();
        self.world.registry.events.insert(event);
        self.set_hook(|hooks| {
            let listeners = &mut hooks.listeners;
            listeners.insert(event, Arc::new(move |c, me, e| hook(typed_mut(c), me, typed(e))));
        })
    }

    /// An entity with this component must have a `U`.
    pub fn requires<U: Component>(self) -> Self {
        self.edit(|info| info.requires.push(Named::of::<U>()))
    }

    /// An entity with this component must have a member of the group `G`.
    pub fn requires_any<G: 'static>(self) -> Self {
        self.edit(|info| info.requires_any.push(Named::of::<G>()))
    }

    /// No entity may have both this component and a `U`, whichever comes first.
    pub fn conflicts<U: Component>(self) -> Self {
        self.edit(|info| info.conflicts.push(Named::of::<U>()))
    }

    /// Makes the type a member of the exclusive group that the type `G` stands for: inserting one
    /// member replaces another. A type is in one group at most, so this takes it out of any other.
    pub fn group<G: 'static>(self) -> Self {
        let groups = &mut self.world.registry.groups;
        groups.values_mut().for_each(|members| members.retain(|&id| id != self.id));
        groups.entry(TypeId::of::<G>()).or_default().push(self.id);
        self.edit(|info| info.group = Some(Named::of::<G>()))
    }

    /// Adds a validator: see [`World::add_validator`].
    pub fn validate(self, check: impl Fn(&Presence) -> Result + Send + Sync + 'static) -> Self {
        self.world.add_validator(check);
        self
    }

    /// Snapshots hold components of this type, under its name.
    pub fn save(self) -> Self
    where
        T: Serialize + DeserializeOwned,
    {
        self.save_with(Codec::serde::<T>())
    }

    pub(crate) fn save_with(self, codec: Codec) -> Self {
        self.world.registry.claim_name(self.id);
        self.edit(|info| info.persistence = Persistence::Saved(codec))
    }

    /// [Checkpoints](World::checkpoint) copy this saved type with `Clone`, which is faster than serde
    /// and shares what clones share. The derive sees to it for a type that is `Clone`.
    pub fn checkpoint_by_clone(self) -> Self
    where
        T: Clone,
    {
        self.world.registry[self.id].clone = Some(|value| Box::new(typed::<T>(value).clone()));
        self
    }

    /// Snapshots and the state hash leave this type out, so a restored world has none of it.
    pub fn transient(self) -> Self {
        self.edit(|info| info.persistence = Persistence::Transient)
    }

    /// Removed components stay readable for a while: see [`World::recently_deleted`].
    pub fn keep_deleted(self) -> Self {
        self.edit(|info| info.keep_deleted = true)
    }

    /// Records changes from now on, so that a [`Watcher`](crate::Watcher) is exact from its first poll.
    pub fn track_changes(self) -> Self {
        let now = self.world.now();
        self.world.state.stores[self.id].track(now);
        self
    }

    /// Lets [`World::components_as`] find the type by a trait:
    /// `.implements::<dyn Trait>(|c| c, |c| c)`.
    pub fn implements<D: ?Sized + 'static>(
        self,
        shared: fn(&T) -> &D,
        unique: fn(&mut T) -> &mut D,
    ) -> Self {
        let cast = Cast::<D> {
            shared: Box::new(move |value| shared(typed(value))),
            unique: Box::new(move |value| unique(typed_mut(value))),
        };
        self.edit(|info| info.casts.push(Box::new(cast)))
    }

    /// Adds a field that an inspector can read and write by name, or replaces one of that name.
    pub fn field(
        self,
        name: &'static str,
        get: fn(&T) -> FieldValue,
        set: fn(&mut T, &FieldValue) -> Result,
    ) -> Self {
        self.listed_field(name, "", get, Some(set))
    }

    pub(crate) fn listed_field(
        self,
        name: &'static str,
        type_name: &'static str,
        get: fn(&T) -> FieldValue,
        set: Option<fn(&mut T, &FieldValue) -> Result>,
    ) -> Self {
        let mut field =
            FieldAccess { name, type_name, get: Box::new(move |c| get(typed(c))), set: None };
        if let Some(set) = set {
            field.set = Some(Box::new(move |c, value| set(typed_mut(c), value)));
        }
        let fields = &mut self.world.registry[self.id].fields;
        match fields.iter_mut().find(|old| old.name == name) {
            Some(old) => *old = FieldAccess { type_name: old.type_name, ..field },
            None => fields.push(field),
        }
        self
    }

    /// Chooses the type's storage. It fails if the world holds any of the type, or if a sparse store
    /// is given a capacity.
    pub fn storage(self, storage: Storage) -> Result<Self> {
        let store = &mut self.world.state.stores[self.id];
        let in_use = (store.len() > 0).then_some("choose it before the first one is spawned");
        if let Some(fault) = storage.fault().or(in_use) {
            let name = &self.world.registry[self.id].name;
            return Err(WorldErrorKind::Registration
                .error(format_args!("cannot set the storage of {name}: {fault}")));
        }
        let history = store.history.take();
        *store = store.empty_like(storage);
        store.history = history;
        Ok(self)
    }
}

impl World {
    /// Brings what was worked out from a type's hooks and rules up to date.
    pub(crate) fn type_changed(&mut self, id: ComponentId) {
        self.shapes.review(id, &self.registry);
        if self.state.stores[id].len() > 0 {
            self.state.tick_order.invalidate();
        }
    }
}

impl<T> fmt::Debug for Registration<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Registration").field(&self.world.registry[self.id].name).finish()
    }
}
