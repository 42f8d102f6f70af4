//! The order in which the combat systems run.

use playhouse_collision::Character;
use playhouse_components::{Result, World};
use playhouse_kernel::Failures;
use playhouse_kernel::PluginExt;
use playhouse_stats::{Health, Intent, Knockback, Mana, Projectile, Velocity, Weapon};

use super::choice::{Chosen, CombatSystem, Step, When, is_on, steps};
use super::recent::changed;
use super::{firing, health, movement, projectiles};

const STEPS: &[Step] = &[
    (When::Early, CombatSystem::Movement, movement::apply_intents),
    (When::Early, CombatSystem::Velocity, movement::apply_velocities),
    (When::Early, CombatSystem::Knockback, movement::apply_knockbacks),
    (When::Early, CombatSystem::Stats, health::run_clocks),
    (When::Late, CombatSystem::Knockback, movement::end_knockbacks),
    (When::Late, CombatSystem::Projectiles, projectiles::update),
    (When::Late, CombatSystem::Weapons, firing::update),
];

/// Runs these systems from now on, besides any chosen already.
pub(crate) fn turn_on(world: &mut World, systems: &[CombatSystem]) -> Result {
    if systems.contains(&CombatSystem::Velocity) {
        // Characters and bodies have velocities of their own, which this would fight.
        world.register::<Velocity>()?.conflicts::<Character>();
        #[cfg(feature = "dynamics")]
        world.register::<Velocity>()?.conflicts::<playhouse_collision::Body>();
    }
    let chosen = world.resource_or_default::<Chosen>();
    chosen.systems.extend(systems);
    chosen.steps = STEPS;
    Ok(())
}

fn run(world: &mut World, dt: f32, now: When) -> Failures {
    let mut failures = Failures::default();
    for &(when, system, step) in steps(world) {
        if when == now && is_on(world, system) {
            failures.note(step(world, dt));
        }
    }
    failures
}

pub(super) fn update(world: &mut World, dt: f32) -> Result {
    warn_if_idle(world);
    run(world, dt, When::Early).finish()
}

pub(super) fn finish(world: &mut World, dt: f32) -> Result {
    let mut failures = run(world, dt, When::Late);
    failures.note(health::announce_all(world));
    failures.finish()
}

/// Warns, once, a game that has spawned something which does nothing without a system.
fn warn_if_idle(world: &mut World) {
    if world.try_resource::<Chosen>().is_some() {
        return;
    }
    let has_clock = |health: &Health| {
        health.is_invulnerable() || health.regeneration() > 0.0 || !health.afflictions().is_empty()
    };
    let idle = [
        ("Intent", world.count::<Intent>() > 0),
        ("Velocity", world.count::<Velocity>() > 0),
        ("Knockback", world.count::<Knockback>() > 0),
        ("Weapon", world.count::<Weapon>() > 0),
        ("Projectile", world.count::<Projectile>() > 0),
        ("Mana", !changed::<Mana, Chosen>(world, |_, it| it.regeneration() > 0.0).is_empty()),
        ("Health", !changed::<Health, Chosen>(world, |_, it| has_clock(it)).is_empty()),
    ];
    if let Some((name, _)) = idle.iter().find(|(_, present)| *present) {
        world.warn_once(format_args!(
            "an object's {name} is not being updated; call `combat()` on the builder, or \
             `combat_systems(&[])` if the game does it itself"
        ));
        world.insert_resource(Chosen::default());
    }
}
