//! Which of the combat systems a game runs, and in what order.

use playhouse_collision::Character;
use playhouse_components::{Result, World};
use playhouse_stats::{Health, Intent, Knockback, Mana, Projectile, Velocity, Weapon};

use super::{firing, health, movement, projectiles};
use crate::EngineBuilder;
use crate::error::Failures;
use crate::logging::report;

/// One thing that the engine can do with the stats components.
///
/// None runs until the game asks, with [`combat`](EngineBuilder::combat) or
/// [`combat_systems`](EngineBuilder::combat_systems), so a game may replace any with its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CombatSystem {
    /// Moves objects by their `Intent` and `MoveSpeed`.
    Movement,
    /// Moves and turns objects by their `Velocity`.
    Velocity,
    /// Moves objects by their `Knockback`, and removes it when it is finished.
    Knockback,
    /// Runs the clocks of `Health`, `Mana` and `MoveSpeed`: regeneration, damage over time,
    /// invulnerability and the expiry of modifiers.
    Stats,
    /// Swaps, reloads and fires weapons.
    Weapons,
    /// Sweeps projectiles through the colliders, and pulses the zones that they leave.
    Projectiles,
}

impl CombatSystem {
    /// Every system.
    pub const ALL: &[Self] = &[
        Self::Movement,
        Self::Velocity,
        Self::Knockback,
        Self::Stats,
        Self::Weapons,
        Self::Projectiles,
    ];
}

/// The systems that run. A game that has made no choice has no such resource.
#[derive(Default)]
struct Chosen(Vec<CombatSystem>);

impl EngineBuilder {
    /// Runs every [`CombatSystem`].
    pub fn combat(self) -> Self {
        self.combat_systems(CombatSystem::ALL)
    }

    /// Runs these systems, besides any chosen already. An empty list says that the game has its own.
    pub fn combat_systems(self, systems: &[CombatSystem]) -> Self {
        let systems = systems.to_vec();
        self.setup(move |world| {
            if systems.contains(&CombatSystem::Velocity) {
                // Both have velocities of their own.
                world.register::<Velocity>()?.conflicts::<Character>();
                #[cfg(feature = "dynamics")]
                world.register::<Velocity>()?.conflicts::<playhouse_collision::Body>();
            }
            world.resource_or_default::<Chosen>().0.extend(systems);
            Ok(())
        })
    }
}

fn is_on(world: &World, system: CombatSystem) -> bool {
    world.try_resource::<Chosen>().is_some_and(|chosen| chosen.0.contains(&system))
}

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

/// What comes before characters move and contacts are found.
pub(crate) fn update(world: &mut World, dt: f32) -> Result {
    remind(world);
    let steps: &[Step] = &[
        (CombatSystem::Movement, movement::walk),
        (CombatSystem::Velocity, movement::drift),
        (CombatSystem::Knockback, movement::shove),
        (CombatSystem::Stats, health::run_clocks),
    ];
    run(world, dt, steps).finish()
}

/// What comes after, so that shots start from, and meet, where things are drawn.
pub(crate) fn finish(world: &mut World, dt: f32) -> Result {
    let steps: &[Step] = &[
        (CombatSystem::Knockback, movement::end_shoves),
        (CombatSystem::Projectiles, projectiles::update),
        (CombatSystem::Weapons, firing::update),
    ];
    let mut failures = run(world, dt, steps);
    failures.note(health::announce_all(world));
    failures.finish()
}

pub(super) fn projectiles_fly(world: &World) -> bool {
    is_on(world, CombatSystem::Projectiles)
}

/// Warns, once, a game that has spawned something which does nothing without a system.
fn remind(world: &mut World) {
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
        ("Mana", world.query_ref::<&Mana>().into_iter().any(|mana| mana.regeneration() > 0.0)),
        ("Health", world.query_ref::<&Health>().into_iter().any(has_clock)),
    ];
    if let Some((name, _)) = idle.iter().find(|(_, present)| *present) {
        report!(
            Warn,
            "an object's {name} is not being updated; call `combat()` on the builder, or \
             `combat_systems(&[])` if the game does it itself"
        );
        world.insert_resource(Chosen::default());
    }
}
