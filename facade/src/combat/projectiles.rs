//! Projectiles in flight, and the zones that they leave.

use playhouse_components::{Entity, Result, World};
use playhouse_kernel::Failures;
use playhouse_math::{ORIGIN, UP, VectorExt, look_rotation};
use playhouse_stats::{EffectZone, Impact, Projectile};

use super::attacker::{Attacker, FiredBy};
use super::battlefield::{run_effects, victim};
use super::hitscan::trace;
use super::sweep::{Struck, sweep};
use crate::objects::{each, travel};

/// The longest step that weapons and zones take, in seconds. Only a scaled clock gives more.
pub(super) const LONGEST_STEP: f32 = 60.0;

pub(super) fn update(world: &mut World, dt: f32) -> Result {
    let mut failures = Failures::default();
    failures.note(each::<EffectZone>(world, |world, zone| pulse(world, zone, dt)));
    failures.note(each::<Projectile>(world, |world, projectile| fly(world, projectile, dt)));
    failures.finish()
}

pub(super) fn fly(world: &mut World, projectile: Entity, dt: f32) -> Result {
    let from = travel::position(world, projectile)?;
    let flying = world.get_mut::<Projectile>(projectile)?;
    if flying.spec().hitscan.is_some() {
        let (shot, attacker) = (flying.clone(), Attacker::of(world, projectile));
        return trace(world, &attacker, shot, from, Some(projectile))
            .and(world.destroy(projectile));
    }
    let (flight, heading) = (flying.update(dt, from)?, flying.velocity().normalize_or_zero());
    let attacker = Attacker::of(world, projectile);
    let hit = sweep(world, &attacker, Some(projectile), &[], (from, flight.to), flight.radius);
    let end = hit.map_or(flight.to, |hit| from + flight.direction() * hit.distance);
    travel::place(world, projectile, end)?;
    if heading != ORIGIN && travel::above(world, projectile).is_none() {
        world.transform_mut(projectile)?.rotation = look_rotation(heading, UP);
    }
    if hit.is_none() && !flight.spent {
        return Ok(());
    }

    let effects = world.get::<Projectile>(projectile)?.effects().to_vec();
    let struck = Struck::new(hit, (end, heading), &effects, &attacker);
    let impact =
        Impact::new(struck.point, heading, hit.and_then(|hit| victim(world, hit.collider)));
    let mut failures = Failures::default();
    failures.note(world.emit_at(projectile, struck));
    failures.note(run_effects(world, &attacker, None, |field| impact.apply(&effects, field)));
    failures.note(world.destroy(projectile));
    failures.finish()
}

fn pulse(world: &mut World, object: Entity, dt: f32) -> Result {
    let (mut zone, center) =
        (world.get::<EffectZone>(object)?.clone(), travel::position(world, object)?);
    let attacker = Attacker::of(world, object);
    let mut failures = Failures::default();
    failures.note(run_effects(world, &attacker, Some(object), |field| {
        zone.update(dt.min(LONGEST_STEP), center, field).map(drop)
    }));
    if !world.is_alive(object) {
        // A handler of its pulse has ended it.
    } else if !zone.is_finished() {
        if let Some(stored) = world.try_get_mut(object) {
            *stored = zone;
        }
    } else if world.has::<FiredBy>(object) {
        failures.note(world.destroy(object));
    } else {
        failures.note(world.remove::<EffectZone>(object).map(drop));
    }
    failures.finish()
}
