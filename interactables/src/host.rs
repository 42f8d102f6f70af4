//! What the simulation asks of the game.

use playhouse_math::Vec3;
use serde::{Deserialize, Serialize};

use crate::{ActionSpec, ColliderBox, DestructionTags, ObjectHandle};

/// The game's side of the simulation. It is passed to the `*_with` calls and never stored, so it
/// can borrow whatever it likes. `()` is a host that allows everything.
pub trait Host {
    /// Whether an actor may use an interaction. Where it may not, the interaction is
    /// [`Locked`](crate::Refusal::Locked).
    fn can_interact(&self, _request: &UseRequest<'_>) -> bool {
        true
    }

    /// Under [`WaterSource::Host`], supplies up to `litres` to a fixture and returns how many.
    fn draw_water(&mut self, _litres: f64) -> f64 {
        0.0
    }

    /// Under [`DamageMode::Host`], receives each hit.
    fn hit_part(&mut self, _hit: &PartHit<'_>) {}

    /// How many of an item an actor has, for keys and conditions. `None` leaves that to the
    /// simulation's own [pockets](crate::Interactables::held).
    ///
    /// A host that answers changes its count as it drains [`Pickup`](crate::InteractEvent::Pickup),
    /// [`Given`](crate::InteractEvent::Given) and [`Taken`](crate::InteractEvent::Taken), and not
    /// before: the simulation itself allows for those that are still queued.
    fn held(&self, _actor: &str, _item: &str) -> Option<u32> {
        None
    }

    /// Whether something keeps a part that `stops` from making a small move. It then waits, and
    /// asks again at each update.
    fn is_in_the_way(&self, _step: &PartStep<'_>) -> bool {
        false
    }
}

impl Host for () {}

/// A small move that a part is about to make.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct PartStep<'a> {
    /// The object's id.
    pub object: &'a str,
    /// The object's handle.
    pub handle: ObjectHandle,
    /// The part's id.
    pub part: &'a str,
    /// Its t now.
    pub from: f32,
    /// Its t after the move.
    pub to: f32,
    /// Its solid boxes in the world now, or its `bounds` if it has none.
    pub before: &'a [ColliderBox],
    /// The same boxes after the move.
    pub after: &'a [ColliderBox],
}

/// An actor's wish to use an interaction.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct UseRequest<'a> {
    /// The object's id.
    pub object: &'a str,
    /// The object's handle.
    pub handle: ObjectHandle,
    /// The interaction's id in that object, such as `part.door`.
    pub interaction: &'a str,
    /// What it would do.
    pub action: &'a ActionSpec,
    /// Who wants to.
    pub actor: &'a str,
}

/// Where fixtures get their water.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum WaterSource {
    /// From their tanks.
    #[default]
    Tanks,
    /// From [`Host::draw_water`], during [`update_with`](crate::Interactables::update_with).
    Host,
}

/// Who keeps track of damage.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum DamageMode {
    /// The simulation, in hit points.
    #[default]
    HitPoints,
    /// The host's destruction system, through [`Host::hit_part`].
    Host,
}

/// How a hit lands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum HitStyle {
    /// A blow.
    Blunt,
    /// A blast: a hit on gas.
    Explosive,
    /// A cut: a hit on fabric.
    Slash,
}

/// A hit, for the host's destruction system.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct PartHit<'a> {
    /// The object's id.
    pub object: &'a str,
    /// What was hit in it.
    pub target: &'a str,
    /// How.
    pub style: HitStyle,
    /// The amount of damage.
    pub energy: f32,
    /// Where the target is, in the world.
    pub pos: Vec3,
    /// The tags of the target if it is a part, or else of the object's body.
    pub tags: Option<&'a DestructionTags>,
}
