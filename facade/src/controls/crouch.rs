//! Making a character shorter, and tall again where there is room.

use playhouse_collision::{Character, Collider, ColliderRef, ColliderShape, CollisionFilter};
use playhouse_components::{Entity, Result, World};
use playhouse_math::UP;
use serde::{Deserialize, Serialize};

use super::settings::check;
use crate::CollisionExt;
use crate::objects::{lineage, travel};
use crate::physics::PassingExt;

/// How fast the eye follows the head down and up, in m/s.
const EYE_SPEED: f32 = 5.0;
/// The room that it needs over its head to stand, in metres.
const HEADROOM: f32 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Crouch {
    /// From the feet to the top of the head, in metres.
    pub height: f32,
    pub speed: f32,
    /// Whether it stays down with no button held.
    pub is_toggled: bool,
    /// While it is down: the `Character::height` to go back to.
    standing: Option<f32>,
    /// How far the eye is above where it is going, in metres.
    pub eye_lag: f32,
}

impl Crouch {
    pub fn new(height: f32, speed: f32) -> Self {
        Self { height, speed, is_toggled: false, standing: None, eye_lag: 0.0 }
    }

    pub fn check(&self) -> Result<(), String> {
        check([("crouching height", self.height, 0.0), ("crouching speed", self.speed, 0.0)])
    }

    pub fn is_down(&self) -> bool {
        self.standing.is_some()
    }

    /// Goes down or tries to get up, and moves the eye for `dt` seconds.
    pub fn update(&mut self, world: &mut World, object: Entity, is_held: bool, dt: f32) -> Result {
        let body = *world.get::<Character>(object)?;
        let height = match (is_held || self.is_toggled, self.standing) {
            (true, None) => {
                self.standing = Some(body.height);
                (self.height - 2.0 * body.radius).min(body.height).max(0.0)
            }
            (false, Some(standing)) if has_room(world, object, &body, standing)? => {
                self.standing = None;
                standing
            }
            _ => body.height,
        };
        if height != body.height {
            resize(world, object, &body, height)?;
        }
        self.eye_lag += body.height - height;
        self.eye_lag -= self.eye_lag.abs().min(EYE_SPEED * dt).copysign(self.eye_lag);
        Ok(())
    }

    /// Gets up whatever is overhead, as a respawn or the controller's end requires.
    pub fn reset(&mut self, world: &mut World, object: Entity) -> Result {
        let standing = self.standing;
        *self = Self::new(self.height, self.speed);
        match standing.zip(world.try_get::<Character>(object).copied()) {
            Some((height, body)) => resize(world, object, &body, height),
            None => Ok(()),
        }
    }
}

/// Changes the capsule's height, and keeps its feet where they are.
fn resize(world: &mut World, object: Entity, body: &Character, height: f32) -> Result {
    let center = travel::position(world, object)? + UP * ((height - body.height) / 2.0);
    travel::place(world, object, center)?;
    world.get_mut::<Character>(object)?.height = height;
    let capsule = |height| ColliderShape::capsule(body.radius, height);
    if let Some(own) = world.try_get_mut::<Collider>(object)
        && own.shape == capsule(body.height)
    {
        own.shape = capsule(height);
    }
    Ok(())
}

fn has_room(world: &World, object: Entity, body: &Character, height: f32) -> Result<bool> {
    let is_obstacle = |it: ColliderRef<Entity>| {
        !world.is_passing(object, it.owner) && !lineage(world, it.collider).any(|it| it == object)
    };
    let mut filter = CollisionFilter::new().solid_only().matching(is_obstacle);
    if let Some(own) = world.try_get::<Collider>(object) {
        filter = filter.on_channel(own.channel().to_owned());
    }
    let head = travel::position(world, object)? + UP * (body.height / 2.0);
    let rise = height - body.height + HEADROOM;
    Ok(world.cast_shape(&ColliderShape::sphere(body.radius), head, UP, rise, &filter).is_none())
}
