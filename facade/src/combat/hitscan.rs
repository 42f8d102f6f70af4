//! Shots that arrive at once.

use playhouse_components::{Entity, Result, World};
use playhouse_kernel::Failures;
use playhouse_math::Vec3;
use playhouse_stats::{Impact, Projectile};

use super::attacker::Attacker;
use super::battlefield::{run_effects, victim};
use super::sweep::{Struck, sweep};

/// Emitted at the shooter for each ray of a hitscan shot, before its effects run: the place to draw
/// a tracer. With no shooter it is emitted on the world.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Traced {
    /// Where the ray starts.
    pub from: Vec3,
    /// Where it stops: at a wall, at a target that it does not pierce, or at the end of its range.
    pub to: Vec3,
    /// Who fired it.
    pub by: Option<Entity>,
    /// The name of the weapon.
    pub weapon: String,
}

/// Finds all that a hitscan `shot` hits, and then runs its effects on each in turn. `object` is the
/// shot itself, if the game spawned it.
pub(super) fn trace(
    world: &mut World,
    attacker: &Attacker,
    mut shot: Projectile,
    from: Vec3,
    object: Option<Entity>,
) -> Result {
    let (flight, heading) = (shot.update(0.0, from)?, shot.direction());
    let (spec, hitscan) = (shot.spec(), shot.spec().hitscan.unwrap_or_default());
    let (mut stops, mut pierced) = (Vec::new(), Vec::new());
    let to = loop {
        let hit = sweep(world, attacker, object, &pierced, (from, flight.to), flight.radius);
        let target = hit.and_then(|hit| victim(world, hit.collider));
        stops.push((hit, target));
        match target.filter(|_| pierced.len() < hitscan.pierce as usize) {
            Some(target) => pierced.push(target),
            None => break hit.map_or(flight.to, |hit| from + heading * hit.distance),
        }
    };

    let mut failures = Failures::default();
    let traced = Traced { from, to, by: attacker.object, weapon: attacker.weapon.clone() };
    failures.note(match attacker.object.filter(|&it| world.is_alive(it)) {
        Some(shooter) => world.emit_at(shooter, traced),
        None => world.emit(traced),
    });
    for (earlier, (hit, target)) in (0..).zip(stops) {
        let mut struck = Struck::new(hit, (to, heading), &spec.effects, attacker);
        let mut impact = Impact::new(struck.point, heading, target);
        impact.strength = spec.strength_at(hit.map_or(spec.range, |hit| hit.distance), earlier);
        struck.damage *= impact.strength;
        failures.note(world.emit(struck));
        failures
            .note(run_effects(world, attacker, None, |field| impact.apply(&spec.effects, field)));
    }
    failures.finish()
}
