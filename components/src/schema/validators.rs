//! Free-form rules on which components may share an entity.

use std::any::TypeId;
use std::fmt;

use crate::{Component, Entity, Error, Result, World};

pub(crate) type Validator = Box<dyn Fn(&Presence) -> Result + Send + Sync>;

/// What a validator may know about an entity: which components it has, but not their values.
pub struct Presence<'w> {
    world: &'w World,
    entity: Entity,
}

impl Presence<'_> {
    /// The entity being checked.
    pub fn entity(&self) -> Entity {
        self.entity
    }

    /// Whether it has a `T`.
    pub fn has<T: Component>(&self) -> bool {
        self.world.has::<T>(self.entity)
    }

    /// Whether it has a member of the group `G`.
    pub fn has_any<G: 'static>(&self) -> bool {
        self.world.has_any::<G>(self.entity)
    }
}

impl fmt::Debug for Presence<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.world.describe(self.entity))
    }
}

impl World {
    /// Adds a check on every entity that gains or loses a component.
    ///
    /// It runs once the hook, system, [`batch`](Self::batch) or outside call that made the change
    /// has finished, so an entity may pass through a bad state. That call returns the error, and
    /// the change is not undone.
    pub fn add_validator(&mut self, check: impl Fn(&Presence) -> Result + Send + Sync + 'static) {
        self.registry.validators.push(Box::new(check));
        self.shapes.forget_edges();
    }

    /// Whether the entity has a member of the exclusive group `G`.
    pub fn has_any<G: 'static>(&self, entity: Entity) -> bool {
        let members = self.registry.members(TypeId::of::<G>());
        self.state.slots.is_readable(entity)
            && members.iter().any(|&id| self.state.stores[id].contains(entity.index()))
    }

    /// Notes that an entity gained or lost a component.
    #[inline]
    pub(crate) fn reshaped(&mut self, entity: Entity) {
        if !self.registry.validators.is_empty() {
            self.calls.reshaped.push(entity);
            self.calls.attention = true;
        }
    }

    pub(crate) fn validate(&mut self) {
        let mut reshaped = std::mem::take(&mut self.calls.reshaped);
        reshaped.sort_unstable();
        reshaped.dedup();
        for entity in reshaped.drain(..) {
            for at in 0..self.registry.validators.len() {
                let check = || self.registry.validators[at](&Presence { world: self, entity });
                if self.is_alive(entity)
                    && let Err(error) = Error::catch(check)
                {
                    let error = error.context(format_args!("{} is invalid", self.describe(entity)));
                    self.calls.failures.push(error);
                }
            }
        }
        self.calls.reshaped = reshaped;
    }
}
