//! Running game code that may change the world under the caller's feet.
//!
//! Each hook, handler, system and compound operation runs in a scope. Work that cannot be done yet,
//! because it reaches something that is running, is done when a scope closes on it.

use std::any::Any;
use std::collections::VecDeque;

use super::events::{AnyEvent, Receiver};
use super::frame::Frame;
use super::{Origin, Ticker};
use crate::disposal::dispose;
use crate::storage::{ComponentId, Lent};
use crate::{Actor, Component, Context, EndReason, Entity, Error, Result, World, WorldErrorKind};

/// From this many scopes deep, events and end hooks wait, so that chains of them use no more stack.
const WAITING_DEPTH: u32 = 64;
/// Begin hooks cannot wait, so at this depth they are refused.
const MAX_DEPTH: u32 = 256;
/// How much waiting work may be set off by other waiting work, at the close of one scope.
const MAX_FOLLOW_UPS: usize = 1_000_000;

#[derive(Default)]
pub(crate) struct Calls {
    depth: u32,
    /// The innermost scope's closing loop is running, and will see to new waiting work itself.
    draining: bool,
    waiting: Vec<Deferred>,
    /// There may be something to do when the innermost scope closes.
    pub attention: bool,
    /// What would restore a closure installed now.
    pub origin: Origin,
    pub failures: Vec<Error>,
    /// Components in place whose begin hooks have yet to run.
    pub unbegun: Vec<(Entity, ComponentId)>,
    /// Entities for the validators to check.
    pub reshaped: Vec<Entity>,
    pub destroy_handlers_running: u32,
    pub event_target: Option<Entity>,
    pub frame: Option<Frame>,
    /// Scratch space for a pass of ticks.
    pub tickers: Vec<Option<Ticker>>,
}

pub(crate) enum Deferred {
    Finish(Entity, EndReason),
    Deliver(Receiver, Option<Entity>, Box<dyn AnyEvent>),
}

/// What to put back when a scope closes.
#[must_use]
pub(crate) struct Scope {
    /// Put back rather than counted down, since a panic may skip the close of an inner scope.
    depth: u32,
    waiting: usize,
    draining: bool,
    origin: Origin,
}

impl Calls {
    pub fn defer(&mut self, work: Deferred) {
        self.waiting.push(work);
        self.attention = true;
    }

    pub fn is_at_rest(&self) -> bool {
        self.depth == 0
    }

    pub fn must_wait(&self) -> bool {
        self.depth >= WAITING_DEPTH
    }

    #[inline]
    pub fn is_too_deep(&self) -> bool {
        self.depth >= MAX_DEPTH
    }

    /// Takes the failures that were noted after there were `earlier` of them.
    #[inline]
    pub fn failures_since(&mut self, earlier: usize) -> Result {
        if self.failures.len() <= earlier {
            return Ok(());
        }
        self.failures.drain(earlier..).reduce(Error::and).map_or(Ok(()), Err)
    }

    /// Whether the component had yet to begin. From now on it counts as begun.
    pub fn take_unbegun(&mut self, entity: Entity, id: ComponentId) -> bool {
        let at = self.unbegun.iter().rposition(|&waiting| waiting == (entity, id));
        at.map(|at| self.unbegun.remove(at)).is_some()
    }
}

type Visit<'a> = &'a mut dyn FnMut(&mut dyn Any, &mut Actor) -> Result;
pub(super) type Lender = fn(&mut World, Entity, ComponentId, Visit<'_>) -> Result;

/// Checks a component out onto the stack for a hook. A missing one is skipped.
pub(crate) fn lend<T: Component>(
    world: &mut World,
    entity: Entity,
    id: ComponentId,
    hook: Visit<'_>,
) -> Result {
    let store = world.state.stores.at_mut::<T>(id);
    let Some(mut lent) = store.and_then(|store| store.lend(entity.index())) else { return Ok(()) };
    let result = Error::catch(|| hook(&mut lent.value, &mut Actor::new(world, entity)));
    world.check_in(entity, id, lent, true);
    result
}

impl World {
    /// Runs `work` as one change: validators see only its end result, and their errors are returned.
    pub fn batch<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let mut value = None;
        self.operation(|world| match Error::catch(|| work(world)) {
            Ok(done) => value = Some(done),
            Err(error) => world.calls.failures.push(error),
        })?;
        Ok(value.expect("work that did not fail has a value"))
    }

    /// Runs `work` in a scope, and returns the failures of the hooks that it set off.
    #[inline]
    pub(crate) fn operation(&mut self, work: impl FnOnce(&mut Self)) -> Result {
        self.reporting(|world| {
            let scope = world.enter(world.calls.origin);
            work(world);
            world.leave(scope);
        })
    }

    #[inline]
    pub(crate) fn reporting(&mut self, work: impl FnOnce(&mut Self)) -> Result {
        let earlier = self.calls.failures.len();
        work(self);
        self.calls.failures_since(earlier)
    }

    /// Refuses an action from inside any scope.
    pub(crate) fn at_rest(&self, action: &str) -> Result {
        if self.calls.is_at_rest() {
            return Ok(());
        }
        Err(WorldErrorKind::InUse.error(format_args!(
            "cannot {action} from inside a hook, handler, system or batch; do it between frames"
        )))
    }

    #[inline]
    pub(crate) fn enter(&mut self, origin: Origin) -> Scope {
        let calls = &mut self.calls;
        calls.depth += 1;
        Scope {
            depth: calls.depth - 1,
            waiting: calls.waiting.len(),
            draining: std::mem::take(&mut calls.draining),
            origin: std::mem::replace(&mut calls.origin, origin),
        }
    }

    #[inline]
    pub(crate) fn leave(&mut self, scope: Scope) {
        let calls = &mut self.calls;
        calls.depth = scope.depth;
        (calls.draining, calls.origin) = (scope.draining, scope.origin);
        if scope.draining {
            return;
        }
        if calls.waiting.len() > scope.waiting {
            self.drain(scope.waiting);
        }
        if self.calls.depth == 0 && !self.calls.reshaped.is_empty() {
            self.validate();
        }
    }

    /// Does the waiting work from position `first` on, leaving what is still blocked for an outer scope.
    #[inline(never)]
    fn drain(&mut self, first: usize) {
        let mut queue: VecDeque<_> = self.calls.waiting.drain(first..).collect();
        let mut allowance = queue.len() + MAX_FOLLOW_UPS;
        let mut blocked = Vec::new();
        self.calls.draining = true;
        while let Some(work) = queue.pop_front() {
            allowance = allowance.saturating_sub(1);
            if allowance == 1 {
                let message =
                    "events or end hooks set one another off a million times; break the loop";
                self.calls.failures.push(WorldErrorKind::Runaway.error(message));
            }
            match work {
                Deferred::Finish(root, _) if !self.can_finish(root) => blocked.push(work),
                Deferred::Finish(root, reason) => {
                    self.finish(root, (allowance > 0).then_some(reason))
                }
                Deferred::Deliver(receiver, ..) if allowance > 0 && self.is_busy(receiver) => {
                    blocked.push(work)
                }
                Deferred::Deliver(receiver, target, event) => {
                    if allowance > 0 {
                        self.deliver(receiver, target, &*event);
                    }
                    let name = AnyEvent::named(&*event);
                    let dropped = dispose(event).with_context(|| format!("dropping {name}"));
                    self.calls.failures.extend(dropped.err());
                }
            }
            let waiting = &mut self.calls.waiting;
            queue.extend(waiting.drain(first.min(waiting.len())..));
        }
        self.calls.draining = false;
        self.calls.waiting.append(&mut blocked);
    }

    /// Runs a hook on a component that is checked out meanwhile.
    pub(crate) fn call_hook(
        &mut self,
        entity: Entity,
        id: ComponentId,
        name: &str,
        origin: Origin,
        hook: Visit<'_>,
    ) {
        let lend = self.registry[id].hooks.lend.expect("a type that has a hook can be lent");
        let scope = self.enter(origin);
        if let Err(error) = lend(self, entity, id, hook) {
            self.hook_failed(entity, id, name, error);
        }
        self.leave(scope);
    }

    #[cold]
    pub(crate) fn hook_failed(
        &mut self,
        entity: Entity,
        id: ComponentId,
        hook: &str,
        error: Error,
    ) {
        let (component, object) = (self.registry[id].rust_type, self.describe(entity));
        self.calls.failures.push(error.context(format_args!("{component}::{hook} of {object}")));
    }

    /// Puts a checked-out component back, or ends it if it was removed meanwhile.
    #[inline(always)]
    pub(super) fn check_in<T: Component>(
        &mut self,
        entity: Entity,
        id: ComponentId,
        lent: Lent<T>,
        changed: bool,
    ) {
        let now = self.now();
        let Some(store) = self.state.stores.at_mut::<T>(id) else { return };
        if let Some((value, reason)) = store.give_back(lent) {
            return self.end_removed(entity, id, Box::new(value), reason);
        }
        if changed {
            store.touch(entity.index(), now);
        }
        if self.index_refs_of::<T>(entity, id) {
            self.kill(entity, EndReason::Destroyed);
        }
    }
}
