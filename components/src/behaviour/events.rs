//! Emitting typed events, and the closures that handle them.

use std::any::{Any, TypeId};
use std::fmt;

use super::handlers::{Closure, Installed, Owner};
use super::{Deferred, Origin};
use crate::disposal::{both, dispose_named};
use crate::schema::{Named, Traits};
use crate::storage::ComponentId;
use crate::world::{Flags, Plan, Writer};
use crate::{Actor, Bundle, EndReason, Entity, Error, HandlerId, Result, World};

/// Any type can be an event if it can be cloned, which it is only when its receiver is running.
pub trait Event: Clone + Send + Sync + 'static {}

impl<E: Clone + Send + Sync + 'static> Event for E {}

/// Emitted at an entity that has been destroyed, after its end hooks, while it can still be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Destroyed {
    /// Why.
    pub reason: EndReason,
}

/// The events behind tick closures.
#[derive(Clone)]
pub(super) struct Tick(pub f32);
#[derive(Clone)]
pub(super) struct FixedTick(pub f32);

pub(crate) trait AnyEvent: Any + Send + Sync {
    fn copy(&self) -> Box<dyn AnyEvent>;
    fn named(&self) -> Named;
}

impl<E: Event> AnyEvent for E {
    fn copy(&self) -> Box<dyn AnyEvent> {
        Box::new(self.clone())
    }

    fn named(&self) -> Named {
        Named::of::<E>()
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Receiver {
    All,
    Component(Entity, ComponentId),
    Closure(HandlerId),
}

/// A closure for one entity, as an item of its list. See [`on_tick`], [`on_fixed_tick`] and
/// [`on_event`].
#[must_use = "a handler does nothing until it is spawned or inserted"]
pub struct Handler {
    event: Named,
    closure: Closure,
}

/// One-off behaviour for a list: a closure that runs for each `E` emitted at the entity.
pub fn on_event<E: Event>(
    mut handler: impl FnMut(&mut Actor, &E) -> Result + Send + Sync + 'static,
) -> Handler {
    let closure: Closure = Box::new(move |world, target, event| {
        let call = target.zip(event.downcast_ref());
        call.map_or(Ok(()), |(entity, event)| handler(&mut Actor::new(world, entity), event))
    });
    Handler { event: Named::of::<E>(), closure }
}

/// One-off behaviour for a list: a closure that runs every frame, with its length in seconds.
pub fn on_tick(
    mut handler: impl FnMut(&mut Actor, f32) -> Result + Send + Sync + 'static,
) -> Handler {
    on_event(move |me, &Tick(dt)| handler(me, dt))
}

/// One-off behaviour for a list: a closure that runs every fixed step, with its length in seconds.
pub fn on_fixed_tick(
    mut handler: impl FnMut(&mut Actor, f32) -> Result + Send + Sync + 'static,
) -> Handler {
    on_event(move |me, &FixedTick(dt)| handler(me, dt))
}

impl Bundle for Handler {
    type Columns = ();

    fn plan(&self, _: &mut Plan<'_>) -> Result {
        Ok(())
    }

    fn write(self, writer: &mut Writer<'_>) {
        writer.world.install_on(writer.entity, self);
    }
}

impl fmt::Debug for Handler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Handler({})", self.event)
    }
}

impl World {
    /// Runs a closure for every `E`, whether it is emitted at the world or at an entity.
    pub fn on<E: Event>(
        &mut self,
        mut handler: impl FnMut(&mut Self, &E) -> Result + Send + Sync + 'static,
    ) -> HandlerId {
        let closure: Closure = Box::new(move |world, _, event| {
            event.downcast_ref().map_or(Ok(()), |event| handler(world, event))
        });
        self.install(Owner::World, None, Named::of::<E>(), closure)
    }

    /// Runs a closure for every `E` emitted at an entity that has the tag then. `"*"` is any object.
    pub fn on_tag<E: Event>(
        &mut self,
        tag: &str,
        handler: impl FnMut(&mut Actor, &E) -> Result + Send + Sync + 'static,
    ) -> HandlerId {
        let Handler { event, closure } = on_event(handler);
        self.install(Owner::Tags, Some(tag), event, closure)
    }

    /// Runs a closure every frame after all objects have ticked, unless the game is paused.
    pub fn on_tick(
        &mut self,
        mut handler: impl FnMut(&mut Self, f32) -> Result + Send + Sync + 'static,
    ) -> HandlerId {
        self.on(move |world, &Tick(dt)| handler(world, dt))
    }

    /// Runs a closure every fixed step after all objects have, unless the game is paused.
    pub fn on_fixed_tick(
        &mut self,
        mut handler: impl FnMut(&mut Self, f32) -> Result + Send + Sync + 'static,
    ) -> HandlerId {
        self.on(move |world, &FixedTick(dt)| handler(world, dt))
    }

    pub(crate) fn install_on(&mut self, entity: Entity, handler: Handler) -> HandlerId {
        if self.is_alive(entity) {
            self.state.slots[entity.index()].flags.set(Flags::HAS_HANDLERS, true);
            if [Named::of::<Tick>(), Named::of::<FixedTick>()].contains(&handler.event) {
                self.state.tick_order.mark(entity.index());
            }
        }
        self.install(Owner::Entity(entity), None, handler.event, handler.closure)
    }

    /// Gives an event to the world's handlers, now, in the order they were installed.
    #[inline]
    pub fn emit<E: Event>(&mut self, event: E) -> Result {
        let sent = if self.has_listeners::<E>() { self.send(None, &event) } else { Ok(()) };
        both(sent, dispose_named(event))
    }

    /// Gives an event, now, to an entity's components in order, then to its closures, its tags'
    /// handlers and the world's. A stale handle is ignored.
    ///
    /// A receiver that is running gets it on returning. If one destroys the entity, only the
    /// world's handlers follow. All of them run even if some fail.
    #[inline]
    pub fn emit_at<E: Event>(&mut self, entity: Entity, event: E) -> Result {
        let is_heard = self.has_listeners::<E>() && self.state.slots.is_readable(entity);
        let sent = if is_heard { self.send(Some(entity), &event) } else { Ok(()) };
        both(sent, dispose_named(event))
    }

    /// Whether any component type or closure handles `E`, so that making one is worth the trouble.
    #[inline]
    pub fn has_listeners<E: Event>(&self) -> bool {
        let event = TypeId::of::<E>();
        self.registry.events.contains(&event) || self.handlers.listen_for(event)
    }

    /// In a closure, the entity that the event was emitted at.
    pub fn event_target(&self) -> Option<Entity> {
        self.calls.event_target
    }

    fn send(&mut self, target: Option<Entity>, event: &dyn AnyEvent) -> Result {
        self.operation(|world| world.offer(Receiver::All, target, event))
    }

    fn offer(&mut self, receiver: Receiver, target: Option<Entity>, event: &dyn AnyEvent) {
        if self.is_running(receiver) || matches!(receiver, Receiver::All) && self.calls.must_wait()
        {
            self.calls.defer(Deferred::Deliver(receiver, target, event.copy()));
        } else {
            self.deliver(receiver, target, event);
        }
    }

    fn is_running(&self, receiver: Receiver) -> bool {
        match receiver {
            Receiver::All => false,
            Receiver::Component(entity, id) => self.state.stores[id].is_lent(entity.index()),
            Receiver::Closure(id) => {
                self.handlers.find(id).is_some_and(|found| found.closure.is_none())
            }
        }
    }

    pub(super) fn is_busy(&self, receiver: Receiver) -> bool {
        self.calls.must_wait() || self.is_running(receiver)
    }

    pub(super) fn deliver(
        &mut self,
        receiver: Receiver,
        target: Option<Entity>,
        event: &dyn AnyEvent,
    ) {
        match receiver {
            Receiver::All => self.dispatch(target, event),
            Receiver::Component(entity, id) => {
                let listener =
                    self.registry[id].hooks.listeners.get(&event.named().type_id).cloned();
                if let Some(hook) = listener.filter(|_| self.state.slots.is_readable(entity)) {
                    self.call_hook(entity, id, "on", Origin::Loose, &mut |c, me| {
                        hook(c, me, event)
                    });
                }
            }
            Receiver::Closure(id) => {
                if let Some(order) = self.handlers.find(id).map(|handler| handler.order) {
                    self.call_closure(id.owner, order, target, event);
                }
            }
        }
    }

    pub(crate) fn dispatch(&mut self, target: Option<Entity>, event: &dyn AnyEvent) {
        let (kind, newest) = (event.named().type_id, self.handlers.next_serial);
        if let Some(entity) = target.filter(|&entity| self.state.slots.is_readable(entity)) {
            let shape = self.state.slots[entity.index()].shape;
            let listens = self.shapes[shape].traits.any(Traits::LISTENS);
            for at in 0..if listens { self.shapes[shape].ids.len() } else { 0 } {
                let id = self.shapes[shape].ids[at];
                if self.registry[id].hooks.listeners.contains_key(&kind) {
                    self.offer(Receiver::Component(entity, id), target, event);
                }
            }
            self.run_closures(Owner::Entity(entity), target, event, newest);
            self.run_closures(Owner::Tags, target, event, newest);
        }
        self.run_closures(Owner::World, target, event, newest);
    }

    /// Runs those of an owner's closures for an event that are older than the serial `newest`.
    pub(super) fn run_closures(
        &mut self,
        owner: Owner,
        target: Option<Entity>,
        event: &dyn AnyEvent,
        newest: u64,
    ) {
        let mut from = 0;
        while let Some(handler) = self.next_closure(owner, target, event.named(), from) {
            let &Installed { id, order, ref closure, .. } = handler;
            from = order + 1;
            if !handler.is_older_than(newest) {
                continue;
            }
            if closure.is_some() {
                self.call_closure(owner, order, target, event);
            } else {
                self.calls.defer(Deferred::Deliver(Receiver::Closure(id), target, event.copy()));
            }
        }
    }

    /// The first of an owner's closures, from the order `from` on, that an event may be for.
    fn next_closure(
        &self,
        owner: Owner,
        target: Option<Entity>,
        event: Named,
        from: u64,
    ) -> Option<&Installed> {
        let routes = &self.handlers.routes;
        let from = match owner {
            Owner::World => routes.next_of_world(event.type_id, from)?,
            Owner::Tags => routes.next_of_tags(event.type_id, self.tags(target?), from)?,
            Owner::Entity(_) => from,
        };
        let list = self.handlers.of(owner);
        let rest = &list[list.partition_point(|handler| handler.order < from)..];
        rest.iter().find(|handler| handler.event == event)
    }

    fn call_closure(
        &mut self,
        owner: Owner,
        order: u64,
        target: Option<Entity>,
        event: &dyn AnyEvent,
    ) {
        let list = self.handlers.of(owner);
        let Ok(at) = list.binary_search_by_key(&order, |handler| handler.order) else { return };
        let applies = |entity: Entity| match &list[at].tag {
            Some(tag) => self.has_tag(entity, tag),
            None => owner == Owner::World || self.state.slots.is_readable(entity),
        };
        let applies = target.is_none_or(applies);
        let handler = self.handlers.at_mut(owner, order).filter(|_| applies);
        let Some(mut closure) = handler.and_then(|handler| handler.closure.take()) else { return };

        let scope = self.enter(Origin::Loose);
        let outer_target = std::mem::replace(&mut self.calls.event_target, target);
        // Were more entities finished under a running `Destroyed` handler, it would hear too late to read them.
        let holds = u32::from(event.named() == Named::of::<Destroyed>());
        self.calls.destroy_handlers_running += holds;
        if owner == Owner::Tags {
            self.handlers.routes.running.push((event.named().type_id, order));
        }
        let result = Error::catch(|| closure(self, target, event));
        self.handlers.routes.running.pop_if(|running| owner == Owner::Tags && running.1 == order);
        self.calls.destroy_handlers_running =
            self.calls.destroy_handlers_running.saturating_sub(holds);
        self.calls.event_target = outer_target;
        if let Err(error) = result {
            let object = target.filter(|_| owner == Owner::Tags).map_or(owner, Owner::Entity);
            let note =
                format!("a {} closure of {}", event.named(), self.describe_owner(object, None));
            self.calls.failures.push(error.context(note));
        }
        match self.handlers.at_mut(owner, order) {
            Some(handler) => handler.closure = Some(closure),
            None => self.dispose_closure(owner, None, event.named(), closure),
        }
        self.leave(scope);
    }
}
