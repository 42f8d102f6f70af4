//! Dropping the game's values, whose `Drop` may panic.
//!
//! Each value is dropped by itself and under a catch, so a panic neither cuts short what the world
//! is doing nor meets a second one, which would abort the program.

use std::any::{TypeId, type_name};

use crate::schema::short_name;
use crate::storage::ComponentId;
use crate::world::State;
use crate::{Context, Entity, Error, Result, World};

/// Drops a value, turning a panic into an error.
#[inline]
pub(crate) fn dispose<T>(value: T) -> Result {
    if !std::mem::needs_drop::<T>() {
        return Ok(());
    }
    Error::catch(|| {
        drop(value);
        Ok(())
    })
}

/// The same, with an error that names the type.
#[inline]
pub(crate) fn dispose_named<T>(value: T) -> Result {
    dispose(value).with_context(|| format!("dropping {}", short_name(type_name::<T>())))
}

/// The failures of two steps that have both run.
#[inline]
pub(crate) fn both(first: Result, second: Result) -> Result {
    match first {
        Ok(()) => second,
        Err(error) => Err(error.and_any(second)),
    }
}

impl World {
    #[cold]
    pub(crate) fn drop_error(&self, entity: Entity, id: ComponentId, error: Error) -> Error {
        let (component, object) = (self.registry[id].rust_type, self.describe(entity));
        error.context(format_args!("dropping {component} of {object}"))
    }

    /// Notes how the dropping of a component went, for the call in progress to return.
    #[inline]
    pub(crate) fn note_drop(&mut self, entity: Entity, id: ComponentId, dropped: Result) {
        if let Err(error) = dropped {
            let error = self.drop_error(entity, id, error);
            self.calls.failures.push(error);
        }
    }

    /// Drops the components of a state that is not the world's own, whose handles mean nothing here.
    pub(crate) fn dispose_state(&mut self, mut state: State) {
        let mut failed = |id: ComponentId, entity: Entity, error: Error| {
            let component = self.registry[id].rust_type;
            let note = format_args!("dropping {component} of object {entity}");
            self.calls.failures.push(error.context(note));
        };
        for id in state.stores.ids() {
            state.stores[id].clear(|index, error| failed(id, state.slots.entity(index), error));
        }
        for ((id, entity), old) in state.deleted {
            dispose(old).unwrap_or_else(|error| failed(id, entity, error));
        }
    }

    pub(crate) fn dispose_resource(&mut self, type_id: TypeId, value: impl Sized) {
        let dropped = dispose(value).with_context(|| {
            let mut saved = self.resources.saved.values().map(|codec| codec.rust_type);
            let named = saved.find(|named| named.type_id == type_id);
            named.map_or("dropping a resource".into(), |it| format!("dropping the resource {it}"))
        });
        self.calls.failures.extend(dropped.err());
    }
}

impl Drop for World {
    fn drop(&mut self) {
        self.dispose_all_handlers();
        let state = std::mem::take(&mut self.state);
        self.dispose_state(state);
        for (type_id, value) in self.resources.take_all() {
            self.dispose_resource(type_id, value);
        }
        let systems = self.schedule.take_all();
        self.dispose_systems(systems);
        let hooks = dispose(std::mem::take(&mut self.registry)).context("dropping a hook");
        // No caller is left to return an error to.
        for failure in self.calls.failures.drain(..).chain(hooks.err()) {
            self.warnings.give(failure.to_string(), "a `Drop` should not panic");
        }
    }
}
