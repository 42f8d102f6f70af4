//! Movement from intent, velocity and knockback.

use playhouse_components::{Result, World};
use playhouse_math::ORIGIN;
use playhouse_stats::{Intent, Knockback, MoveSpeed, Velocity};

use super::health::is_dead;
use crate::MoveTo;
use crate::objects::{each, travel};

pub(super) fn install(world: &mut World) -> Result {
    world.register::<Knockback>()?.end(travel::halt_when_removed);
    world.register::<Intent>()?.end(travel::halt_when_removed);
    world.register::<MoveSpeed>()?.end(travel::halt_when_removed);
    Ok(())
}

pub(super) fn apply_intents(world: &mut World, dt: f32) -> Result {
    each::<Intent>(world, |world, object| {
        let is_overridden = world.has::<Knockback>(object) || world.has::<MoveTo>(object);
        let Some(speed) = world.try_get::<MoveSpeed>(object).filter(|_| !is_overridden) else {
            return Ok(());
        };
        let displacement = world.get::<Intent>(object)?.displacement(speed, dt);
        // A refused intent must not leave a character walking as it last did.
        let step =
            if is_dead(world, object) { ORIGIN } else { *displacement.as_ref().unwrap_or(&ORIGIN) };
        travel::go(world, object, step, dt)?;
        Ok(displacement.map(drop)?)
    })
}

pub(super) fn apply_velocities(world: &mut World, dt: f32) -> Result {
    each::<Velocity>(world, |world, object| {
        let velocity = *world.get::<Velocity>(object)?;
        if world.has::<Knockback>(object) || velocity == Velocity::default() {
            return Ok(());
        }
        Ok(velocity.apply(world.transform_mut(object)?, dt)?)
    })
}

pub(super) fn apply_knockbacks(world: &mut World, dt: f32) -> Result {
    each::<Knockback>(world, |world, object| {
        let displacement = world.get_mut::<Knockback>(object)?.update(dt)?;
        travel::go(world, object, displacement, dt)
    })
}

/// Runs once characters have made the last move of their knockback.
pub(super) fn end_knockbacks(world: &mut World, _: f32) -> Result {
    each::<Knockback>(world, |world, object| {
        if world.get::<Knockback>(object)?.is_finished() {
            world.remove::<Knockback>(object)?;
        }
        Ok(())
    })
}
