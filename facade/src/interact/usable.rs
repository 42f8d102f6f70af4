//! Prompts on entities of the game's own, and the event of every use.

use playhouse_components::{Actor, Entity, Hooks, Result};
use playhouse_math::{Vec3, VectorExt};
use serde::{Deserialize, Serialize};

use crate::Component;

/// Gives any entity a prompt. An [`Interactor`](crate::Interactor) finds it by its point, or by
/// looking at one of its colliders, and using it emits [`Used`] at the entity.
///
/// A [`Lock`](crate::Lock) beside it asks for a key, and disabling it takes the prompt away.
///
/// ```
/// use playhouse::{interact::*, prelude::*};
///
/// let mut engine = Engine::builder()
///     .level("belfry", |world| {
///         world.spawn(Interactor::default())?;
///         let ring = on_event(|bell, _: &Used| bell.tag("rung"));
///         world.spawn((Usable::new("Ring the bell"), ring, pos(0.0, 0.0, -1.0))).map(drop)
///     })
///     .headless()?;
/// engine.tap(Key::E);
/// engine.advance(1)?;
/// assert_eq!(engine.world().tagged("rung").len(), 1);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Component, Serialize, Deserialize)]
#[component(hooks, save, name = "playhouse.Usable")]
#[serde(default)]
#[non_exhaustive]
pub struct Usable {
    /// The prompt: a string key, or else the text itself.
    #[component(skip)]
    pub label: String,
    /// The point to look at, in the entity's own space. Default: its origin.
    pub point: Vec3,
    /// Why it cannot be used now, as a string key or text. The prompt shows it. Default: it can.
    #[component(skip)]
    pub refusal: Option<String>,
}

impl Usable {
    /// A prompt with this string key or text.
    pub fn new(label: impl Into<String>) -> Self {
        Self { label: label.into(), ..Self::default() }
    }

    /// Sets the point to look at, in the entity's own space.
    #[must_use]
    pub fn point(self, point: Vec3) -> Self {
        Self { point, ..self }
    }

    /// Refuses every use, with this string key or text.
    #[must_use]
    pub fn refusal(self, why: impl Into<String>) -> Self {
        Self { refusal: Some(why.into()), ..self }
    }
}

impl Hooks for Usable {
    fn begin(&mut self, _: &mut Actor) -> Result {
        if self.point.is_finite() {
            return Ok(());
        }
        Err(format!("its point is {:?}; use finite numbers", self.point.as_slice()).into())
    }

    fn inspect(&self) -> Option<String> {
        Some(self.label.clone())
    }
}

/// Emitted at an [`Interactive`](crate::Interactive) or a [`Usable`] that an entity has used.
/// A refusal is no use.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Used {
    /// Who used it.
    pub user: Entity,
    /// What was used.
    pub object: Entity,
    /// The id of the interaction, such as `fridge:part.door`. A [`Usable`] has none.
    pub interaction: Option<String>,
}
