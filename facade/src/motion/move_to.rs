//! Going straight to a point.

use playhouse_collision::Character;
use playhouse_components::{Entity, Result, World};
use playhouse_math::{ORIGIN, Vec3};
use playhouse_stats::Knockback;
use serde::{Deserialize, Serialize};

use super::check::{check_amount, check_vector};
use crate::objects::travel;
use crate::{Component, GameExt};

/// How near a character or body must come, in metres.
const NEAR: f32 = 0.05;

/// Takes its object straight to a point of the world, then removes itself and emits [`Arrived`].
///
/// A `Character` or a dynamic `Body` walks there: walls stop it, and the point's height is ignored.
///
/// ```
/// use playhouse::prelude::*;
///
/// let mut engine = Engine::builder().level("shaft", |_| Ok(())).headless()?;
/// let lift = engine.world_mut().spawn(MoveTo::new(UP * 3.0, 2.0))?.id();
/// engine.advance(120)?;
/// assert_eq!(engine.world().transform(lift)?.position, UP * 3.0);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Component, Serialize, Deserialize)]
#[component(save, name = "playhouse.MoveTo", check = Self::validate)]
#[serde(default)]
#[non_exhaustive]
pub struct MoveTo {
    /// Where it is going, in world space.
    pub destination: Vec3,
    /// Metres per second.
    pub speed: f32,
}

/// Emitted at an object when its [`MoveTo`] is done. A handler may give it the next one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Arrived {
    /// Where it was going.
    pub destination: Vec3,
}

impl MoveTo {
    /// Goes to `destination` at `speed` metres per second.
    pub fn new(destination: Vec3, speed: f32) -> Self {
        Self { destination, speed }
    }

    fn validate(&self) -> Result {
        check_vector("the destination", self.destination)?;
        Ok(check_amount("the speed", self.speed)?)
    }

    pub(super) fn summary(&self) -> String {
        let Self { destination: to, speed } = self;
        format!("({:.2}, {:.2}, {:.2}) at {speed} m/s", to.x, to.y, to.z)
    }

    fn offset_left(&self, world: &World, object: Entity) -> Result<Vec3> {
        let mut offset = self.destination - travel::position(world, object)?;
        if travel::walks(world, object) {
            offset.y = 0.0;
        }
        Ok(offset)
    }
}

pub(super) fn update(world: &mut World, object: Entity, dt: f32) -> Result {
    let order = world.get::<MoveTo>(object)?.clone();
    order.validate()?;
    if world.has::<Knockback>(object) {
        return Ok(());
    }
    // A body keeps the velocity that it is given for a whole fixed step.
    let is_body = travel::walks(world, object) && !world.has::<Character>(object);
    let dt = if is_body && dt > 0.0 { dt.max(world.time().fixed_dt()) } else { dt };
    let (offset, reach) = (order.offset_left(world, object)?, order.speed * dt);
    if offset.norm() <= reach && !travel::walks(world, object) {
        travel::place(world, object, order.destination)?;
        return finish(world, object, &order);
    }
    travel::go(world, object, if reach > 0.0 { offset.cap_magnitude(reach) } else { ORIGIN }, dt)
}

/// Ends the walk of a character or body that has come near enough.
pub(super) fn arrive(world: &mut World, object: Entity) -> Result {
    let order = world.get::<MoveTo>(object)?.clone();
    let there = travel::walks(world, object) && order.offset_left(world, object)?.norm() <= NEAR;
    if there { finish(world, object, &order) } else { Ok(()) }
}

fn finish(world: &mut World, object: Entity, order: &MoveTo) -> Result {
    world.remove::<MoveTo>(object)?;
    world.emit_at(object, Arrived { destination: order.destination })
}
