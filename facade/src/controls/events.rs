//! What the controllers tell their objects.

use playhouse_collision::Character;
use playhouse_components::{Entity, Result, World};
use playhouse_math::{DOWN, Vec3};

use crate::objects::travel;

/// The event that a controller emits at its object when it jumps.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Jumped {
    /// Where its feet were, in world space.
    pub position: Vec3,
    /// Whether it spent one of its air jumps.
    pub in_air: bool,
}

/// The event that a controller emits at its object when it comes down on the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Landed {
    /// Where its feet are, in world space.
    pub position: Vec3,
    /// How fast it was falling, in m/s. After a whole jump on level ground that is about 8.
    pub speed: f32,
    /// The entity whose collider it stands on.
    pub ground: Option<Entity>,
}

/// The event that a controller emits at its object for each step that it takes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Footstep {
    /// Where its feet are, in world space.
    pub position: Vec3,
    /// How fast it is going, in m/s.
    pub speed: f32,
    /// The entity whose collider it stands on, which may say what the step sounds like.
    pub ground: Option<Entity>,
    /// Which foot came down.
    pub foot: Foot,
    /// Whether it is crouching.
    pub crouched: bool,
}

/// Which foot made a [`Footstep`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Foot {
    /// The left one.
    Left,
    /// The right one.
    Right,
}

/// What the controllers have begun in this frame. Its events wait until the characters have moved,
/// so that a handler can read the controller. It never outlasts its frame, so it is not saved.
#[derive(Default)]
pub(super) struct Moves {
    pub jumps: Vec<(Entity, Jumped)>,
    pub starts: Vec<Start>,
}

/// How a character stood before this frame's move.
pub(super) struct Start {
    pub object: Entity,
    pub feet: Vec3,
    /// Its upward speed, if it was in flight.
    pub rise: Option<f32>,
}

/// The bottom of the object's capsule.
pub(super) fn feet(world: &World, object: Entity) -> Result<Vec3> {
    let body = world.get::<Character>(object)?;
    Ok(travel::position(world, object)? + DOWN * (body.radius + body.height / 2.0))
}

pub(super) fn note_jump(world: &mut World, object: Entity, in_air: bool) -> Result {
    let jumped = Jumped { position: feet(world, object)?, in_air };
    world.resource_or_default::<Moves>().jumps.push((object, jumped));
    Ok(())
}
