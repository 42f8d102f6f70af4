//! The component of whoever carries things, and its events.

use playhouse_components::{Actor, EndReason, Entity, Hooks, Restored, Result, World};
use playhouse_kernel::PadButton;
use playhouse_math::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::{Bindings, Button, Component, GameExt, Key, PointerButton};

/// The names of its input actions.
pub(in crate::interact) mod actions {
    pub const DROP: &str = "drop";
    pub const THROW: &str = "throw";
    pub const TURN_X: &str = "turn_held_x";
    pub const TURN_Y: &str = "turn_held_y";
}

/// The most that any of its settings may be.
const LARGEST: f32 = 1e5;

/// Lets its entity carry one body in front of its eye. Beside an [`Interactor`](crate::Interactor),
/// using a [`Portable`](super::Portable) picks it up.
///
/// The body stays physical: walls stop it, and it is let go when it sticks or when its holder
/// stands on it.
///
/// | name | unless the game binds it | does |
/// |---|---|---|
/// | `drop` | G; the east button | lets go, as `use` does with nothing else to use |
/// | `throw` | T or the secondary button; the right trigger | throws |
/// | `turn_held_x`, `turn_held_y` | Z and X, V and B; the d-pad | turns what it holds |
///
/// ```
/// use playhouse::{interact::*, prelude::*};
///
/// let mut engine = Engine::builder()
///     .level("store", |world| {
///         world.spawn((Interactor::default(), Hands::default()))?;
///         world.spawn((Mesh::cube(0.3), Portable::new("the box"), pos(0.0, 0.0, -1.0))).map(drop)
///     })
///     .headless()?;
/// engine.tap(Key::E);
/// engine.advance(60)?;
/// assert!(engine.world().single::<Hands>()?.1.held().is_some());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Component, Serialize, Deserialize)]
#[component(hooks, restored, save, name = "playhouse.Hands")]
#[serde(default)]
#[non_exhaustive]
pub struct Hands {
    /// The most that it lifts, in kilograms. Default: 30.
    pub max_mass: f32,
    /// Metres from the eye to the near side of what it holds. Default: 0.6.
    pub distance: f32,
    /// How fast it throws a tenth of `max_mass` or less, in metres a second. Heavier things get
    /// the same energy. Default: 10.
    pub throw_speed: f32,
    #[component(skip)]
    pub(super) grip: Option<Grip>,
}

/// How a body is held.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Grip {
    pub body: Entity,
    /// The middle of its colliders, from its origin and along its own axes.
    pub center: Vec3,
    /// Half its longest side, in metres.
    pub radius: f32,
    /// How it is turned, from the way that its holder faces.
    pub rotation: Quat,
    /// Seconds for which it has been unable to follow.
    pub stuck: f32,
}

impl Default for Hands {
    fn default() -> Self {
        Self { max_mass: 30.0, distance: 0.6, throw_speed: 10.0, grip: None }
    }
}

impl Hands {
    /// Sets the most that it lifts, in kilograms.
    #[must_use]
    pub fn max_mass(self, max_mass: f32) -> Self {
        Self { max_mass, ..self }
    }

    /// Sets the metres from the eye to the near side of what it holds.
    #[must_use]
    pub fn distance(self, distance: f32) -> Self {
        Self { distance, ..self }
    }

    /// Sets how fast it throws light things, in metres a second.
    #[must_use]
    pub fn throw_speed(self, throw_speed: f32) -> Self {
        Self { throw_speed, ..self }
    }

    /// The body that it holds. One that is destroyed is forgotten by the end of the frame.
    pub fn held(&self) -> Option<Entity> {
        self.grip.map(|grip| grip.body)
    }

    pub(super) fn check(&self) -> Result {
        let settings = [
            ("max_mass", self.max_mass),
            ("distance", self.distance),
            ("throw_speed", self.throw_speed),
        ];
        match settings.into_iter().find(|(_, value)| !(0.0..=LARGEST).contains(value)) {
            Some((name, value)) => Err(format!("its {name} is {value}; use 0 to {LARGEST}").into()),
            None => Ok(()),
        }
    }
}

fn default_bindings() -> Bindings {
    let throw: [Button; 2] = [Key::T.into(), PointerButton::Secondary.into()];
    Bindings::new()
        .action(actions::DROP, [Key::G])
        .action(actions::THROW, throw)
        .axis(actions::TURN_X, [Key::Z], [Key::X])
        .axis(actions::TURN_Y, [Key::V], [Key::B])
        .pad(actions::DROP, [PadButton::East])
        .pad(actions::THROW, [PadButton::RightTrigger])
        .pad_axis(actions::TURN_X, [PadButton::DpadLeft], [PadButton::DpadRight])
        .pad_axis(actions::TURN_Y, [PadButton::DpadDown], [PadButton::DpadUp])
}

impl Hooks for Hands {
    fn begin(&mut self, me: &mut Actor) -> Result {
        // A copy of another's hands does not hold what those do.
        self.grip = None;
        me.input_mut().bind_defaults(default_bindings());
        self.check()
    }

    fn end(&mut self, me: &mut Actor, reason: EndReason) -> Result {
        let closing = matches!(reason, EndReason::LevelClosed | EndReason::WorldClosed);
        let (by, world) = (me.id(), me.world_mut());
        match self.grip.take().filter(|grip| !closing && world.is_alive(grip.body)) {
            Some(Grip { body, .. }) => {
                world.emit_at(body, LetGo { by, body, reason: LetGoReason::Dropped })
            }
            None => Ok(()),
        }
    }

    fn inspect(&self) -> Option<String> {
        Some(self.held().map_or_else(|| "empty".to_owned(), |body| format!("holding {body}")))
    }
}

impl Restored for Hands {
    fn restored(&mut self, me: &mut Actor) -> Result {
        me.input_mut().bind_defaults(default_bindings());
        Ok(())
    }
}

pub(in crate::interact) fn held(world: &World, holder: Entity) -> Option<Entity> {
    world.try_get::<Hands>(holder)?.held().filter(|&body| world.is_alive(body))
}

pub(in crate::interact) fn holder_of(world: &World, body: Entity) -> Option<Entity> {
    let mut all = world.query_ref::<(Entity, &Hands)>().into_iter();
    all.find(|(_, hands)| hands.held() == Some(body)).map(|(holder, _)| holder)
}

/// Emitted at a body that has been taken in hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Grabbed {
    /// Who holds it.
    pub by: Entity,
    /// The body.
    pub body: Entity,
}

/// Emitted at a body that is no longer held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LetGo {
    /// Who held it.
    pub by: Entity,
    /// The body.
    pub body: Entity,
    /// Why.
    pub reason: LetGoReason,
}

/// Why a body is no longer held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LetGoReason {
    /// Its holder dropped it, or can no longer hold it.
    Dropped,
    /// Its holder threw it.
    Thrown,
    /// It could not follow its holder.
    Stuck,
    /// Its holder stood on it, or on something that it bore.
    StoodOn,
    /// It is an item that goes into an inventory or a container, and is destroyed next.
    PutAway,
}
