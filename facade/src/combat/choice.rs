//! Which of the combat systems a game runs.

use playhouse_collision::Character;
use playhouse_components::{Result, World};
use playhouse_stats::Velocity;

/// One thing that the engine can do with the stats components.
///
/// None runs until the game asks, with [`combat`](crate::EngineBuilder::combat) or
/// [`combat_systems`](crate::EngineBuilder::combat_systems), so a game may replace any with its own.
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
pub(super) struct Chosen(Vec<CombatSystem>);

/// Runs these systems from now on, besides any chosen already.
pub(crate) fn turn_on(world: &mut World, systems: &[CombatSystem]) -> Result {
    if systems.contains(&CombatSystem::Velocity) {
        // Characters and bodies have velocities of their own, which this would fight.
        world.register::<Velocity>()?.conflicts::<Character>();
        #[cfg(feature = "dynamics")]
        world.register::<Velocity>()?.conflicts::<playhouse_collision::Body>();
    }
    world.resource_or_default::<Chosen>().0.extend(systems);
    Ok(())
}

pub(super) fn is_on(world: &World, system: CombatSystem) -> bool {
    world.try_resource::<Chosen>().is_some_and(|chosen| chosen.0.contains(&system))
}
