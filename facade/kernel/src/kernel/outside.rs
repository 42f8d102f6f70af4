//! Facts and events from outside the game.

use std::any::{Any, TypeId, type_name};

use playhouse_components::{Context, Result};
use serde::Serialize;

use super::Kernel;
use crate::outside::Fact;
use crate::{Failures, InputEvent, KernelExt};

impl Kernel {
    /// The latest value of a fact from [`add_fact`](crate::Setup::add_fact), whatever the simulation
    /// knows; `None` if there is no such fact.
    pub fn fact<T: 'static>(&self) -> Option<&T> {
        let mut facts = self.hooks.outside.facts.iter();
        facts.find_map(|it| Some(&(&*it.fact as &dyn Any).downcast_ref::<Fact<T>>()?.latest))
    }

    /// Changes a fact. The simulation learns of it in the next frame that is not a replay's.
    ///
    /// # Errors
    /// If no plugin has added a fact of this type.
    pub fn set_fact<T: 'static>(&mut self, value: T) -> Result {
        for it in &mut self.hooks.outside.facts {
            if let Some(fact) = (&mut *it.fact as &mut dyn Any).downcast_mut::<Fact<T>>() {
                (fact.latest, it.due) = (value, Some(0));
                return Ok(());
            }
        }
        Err(format!("{} is no fact; give it to `Setup::add_fact`", type_name::<T>()).into())
    }

    /// Has an event emitted on the world at the start of the next frame that is not a replay's.
    ///
    /// # Errors
    /// If its type was not given to [`add_outside_event`](crate::Setup::add_outside_event), or it
    /// cannot be written as JSON.
    pub fn send_outside_event<E: Serialize + 'static>(&mut self, event: &E) -> Result {
        let outside = &mut self.hooks.outside;
        let kind = outside.events.iter().find(|it| it.kind == TypeId::of::<E>());
        let kind = kind.with_context(|| {
            format!("{} is unknown; give it to `Setup::add_outside_event`", type_name::<E>())
        })?;
        outside.waiting.push(InputEvent::Outside(kind.name.clone(), serde_json::to_string(event)?));
        Ok(())
    }

    /// Whether the latest frame that [`poll`](Self::poll) ran came from a replay. What such a frame
    /// asks of the outside, such as writing a file, is not to be done.
    pub fn was_replayed(&self) -> bool {
        self.hooks.outside.was_replayed
    }

    /// Queues what the coming frame is to learn, unless a replay will tell it.
    pub(super) fn send_outside_news(&mut self, failures: &mut Failures) {
        self.hooks.outside.was_replayed = self.is_replaying();
        if !self.is_replaying() {
            let news = self.hooks.outside.news(&self.world, self.world.time().frame(), failures);
            news.into_iter().for_each(|event| self.send(event));
        }
    }
}
