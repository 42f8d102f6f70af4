//! Which of the combat systems a game runs.

use playhouse_components::{Result, World};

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

#[derive(Clone, Copy, PartialEq)]
pub(super) enum When {
    /// Before characters move and contacts are found.
    Early,
    /// After everything has moved, so that shots start from and hit objects where they are drawn.
    Late,
}

pub(super) type Step = (When, CombatSystem, fn(&mut World, f32) -> Result);

/// The systems that run. A game that has made no choice has no such resource.
#[derive(Default)]
pub(super) struct Chosen {
    pub systems: Vec<CombatSystem>,
    /// Only a choice names them, so a game that makes none does not link their code.
    pub steps: &'static [Step],
}

pub(super) fn is_on(world: &World, system: CombatSystem) -> bool {
    world.try_resource::<Chosen>().is_some_and(|chosen| chosen.systems.contains(&system))
}

pub(super) fn steps(world: &World) -> &'static [Step] {
    world.try_resource::<Chosen>().map_or(&[], |chosen| chosen.steps)
}
