//! Movement from intent, velocity and knockback.

use playhouse_components::{Entity, Result, World};
use playhouse_math::ORIGIN;
use playhouse_stats::{Health, Intent, Knockback, MoveSpeed, Velocity};

use crate::MoveTo;
use crate::motion::{each, travel};

pub(super) fn install(world: &mut World) -> Result {
    world.register::<Knockback>()?.end(travel::halt_when_removed);
    world.register::<Intent>()?.end(travel::halt_when_removed);
    world.register::<MoveSpeed>()?.end(travel::halt_when_removed);
    Ok(())
}

pub(super) fn is_dead(world: &World, object: Entity) -> bool {
    world.try_get::<Health>(object).is_some_and(Health::is_dead)
}

pub(super) fn walk(world: &mut World, dt: f32) -> Result {
    each::<Intent>(world, |world, object| {
        let led = world.has::<Knockback>(object) || world.has::<MoveTo>(object);
        let Some(speed) = world.try_get::<MoveSpeed>(object).filter(|_| !led) else {
            return Ok(());
        };
        let way = world.get::<Intent>(object)?.displacement(speed, dt);
        // A refused intent must not leave a character walking as it last did.
        let step = if is_dead(world, object) { ORIGIN } else { *way.as_ref().unwrap_or(&ORIGIN) };
        travel::go(world, object, step, dt)?;
        Ok(way.map(drop)?)
    })
}

pub(super) fn drift(world: &mut World, dt: f32) -> Result {
    each::<Velocity>(world, |world, object| {
        let velocity = *world.get::<Velocity>(object)?;
        if world.has::<Knockback>(object) || velocity == Velocity::default() {
            return Ok(());
        }
        Ok(velocity.apply(world.transform_mut(object)?, dt)?)
    })
}

pub(super) fn shove(world: &mut World, dt: f32) -> Result {
    each::<Knockback>(world, |world, object| {
        let way = world.get_mut::<Knockback>(object)?.update(dt)?;
        travel::go(world, object, way, dt)
    })
}

/// Runs once characters have made the last move of their knockback.
pub(super) fn end_shoves(world: &mut World, _: f32) -> Result {
    each::<Knockback>(world, |world, object| {
        if world.get::<Knockback>(object)?.is_finished() {
            world.remove::<Knockback>(object)?;
        }
        Ok(())
    })
}
