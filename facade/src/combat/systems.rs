//! The order in which the combat systems run.

use playhouse_components::{Result, World};
use playhouse_kernel::Failures;
use playhouse_kernel::PluginExt;
use playhouse_stats::{Health, Intent, Knockback, Mana, Projectile, Velocity, Weapon};

use super::choice::{Chosen, CombatSystem, is_on};
use super::recent::changed;
use super::{firing, health, movement, projectiles};

type Step = (CombatSystem, fn(&mut World, f32) -> Result);

fn run(world: &mut World, dt: f32, steps: &[Step]) -> Failures {
    let mut failures = Failures::default();
    for &(system, step) in steps {
        if is_on(world, system) {
            failures.note(step(world, dt));
        }
    }
    failures
}

/// The systems that run before characters move and contacts are found.
pub(super) fn update(world: &mut World, dt: f32) -> Result {
    warn_if_idle(world);
    let steps: &[Step] = &[
        (CombatSystem::Movement, movement::apply_intents),
        (CombatSystem::Velocity, movement::apply_velocities),
        (CombatSystem::Knockback, movement::apply_knockbacks),
        (CombatSystem::Stats, health::run_clocks),
    ];
    run(world, dt, steps).finish()
}

/// The systems that run after everything has moved, so that shots start from and hit objects
/// where they are drawn.
pub(super) fn finish(world: &mut World, dt: f32) -> Result {
    let steps: &[Step] = &[
        (CombatSystem::Knockback, movement::end_knockbacks),
        (CombatSystem::Projectiles, projectiles::update),
        (CombatSystem::Weapons, firing::update),
    ];
    let mut failures = run(world, dt, steps);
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
