//! Spawning entities, and adding components to them.

use playhouse_math::Transform;
use smallvec::SmallVec;

use super::bundle::refuse;
use super::remove::Leaving;
use super::{Bond, Plan, Writer};
use crate::behaviour::Origin;
use crate::disposal::both;
use crate::schema::{ShapeId, Traits};
use crate::storage::ComponentId;
use crate::{Actor, Bundle, EndReason, Entity, Error, Result, World, WorldErrorKind};

/// Like `?`, for a step that may refuse a list, which must then be dropped with care.
macro_rules! or_refuse {
    ($list:ident, $step:expr) => {
        match $step {
            Ok(done) => done,
            Err(refusal) => return Err(refuse($list, refusal)),
        }
    };
}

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
        let parent = or_refuse!(list, self.alive(parent));
        self.spawn_under(Some((parent, Bond::Child)), list)
    }

    /// Gives `owner` an attachment: an entity that belongs to it for life, and so a way to have
    /// several components of one type. Its `Transform` is its offset, the identity unless listed.
    pub fn attach(&mut self, owner: Entity, list: impl Bundle) -> Result<Actor<'_>> {
        let index = or_refuse!(list, self.alive(owner));
        if self.owner(owner).is_some() {
            let object = self.describe(owner);
            let message = format_args!("cannot attach to {object}: attach to its owner instead");
            return Err(refuse(list, WorldErrorKind::InvalidParent.about(owner, message)));
        }
        self.spawn_under(Some((index, Bond::Attachment)), (Transform::IDENTITY, list))
    }

    #[inline]
    fn spawn_under(&mut self, parent: Option<(u32, Bond)>, list: impl Bundle) -> Result<Actor<'_>> {
        let (shape, displaces) = or_refuse!(list, self.plan(None, ShapeId::EMPTY, &list));
        let traits = or_refuse!(list, self.admit(None, shape));
        let entity = or_refuse!(list, self.state.slots.allocate(shape));
        if let Some((parent, bond)) = parent {
            self.adopt(entity.index(), parent, bond);
        }
        let earlier = self.calls.failures.len();
        list.write(&mut Writer { world: self, entity, displaces });
        if displaces || !traits.is_plain() || !self.registry.validators.is_empty() {
            both(self.calls.failures_since(earlier), self.start(entity, 0, Vec::new()))?;
        }
        Ok(Actor::new(self, entity))
    }

    /// Adds components and tags to a live entity, and runs the begin hooks.
    ///
    /// A component replaces one of the same type or exclusive group, which ends first. A list that
    /// would break a rule is refused and nothing changes.
    #[inline]
    pub fn insert(&mut self, entity: Entity, list: impl Bundle) -> Result {
        or_refuse!(list, self.alive(entity));
        match list.add_simply(Writer { world: self, entity, displaces: false }) {
            Some(list) => self.insert_fully(entity, list),
            None => Ok(()),
        }
    }

    #[inline(never)]
    fn insert_fully(&mut self, entity: Entity, list: impl Bundle) -> Result {
        let index = entity.index();
        let before = self.state.slots[index].shape;
        let (shape, displaces) = or_refuse!(list, self.plan(Some(entity), before, &list));
        let traits = or_refuse!(list, self.admit(Some(entity), shape));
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
        let (listed, _) = or_refuse!(list, self.plan(Some(entity), ShapeId::EMPTY, &list));
        let kept = self.shapes[shape].ids.len() - self.shapes[listed].ids.len();
        let earlier = self.calls.failures.len();
        let leaving = self.displace(entity, shape, kept);
        list.write(&mut Writer { world: self, entity, displaces: true });
        both(self.calls.failures_since(earlier), self.start(entity, kept, leaving))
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

    /// Says whether [`spawn`](Self::spawn) would refuse a list. Not part of the API.
    #[doc(hidden)]
    pub fn check_list(&mut self, list: &impl Bundle) -> Result {
        let (shape, _) = self.plan(None, ShapeId::EMPTY, list)?;
        self.admit(None, shape).map(drop)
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
}
