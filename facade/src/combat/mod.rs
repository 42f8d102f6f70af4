//! Applies the stats crate to a world: health, movement, weapons and projectiles.

mod arsenal;
mod attacker;
mod battlefield;
mod choice;
mod firing;
mod health;
mod inspect;
mod movement;
mod projectiles;
mod services;
mod systems;

use playhouse_components::{Result, World};

pub use attacker::{FiredBy, Launched, Team};
pub use battlefield::{Blast, CustomHit};
pub use choice::CombatSystem;
pub use firing::{Equipped, WeaponEvent};
pub use health::{Died, Healed, Hurt, Revived};
pub use projectiles::Struck;
pub use services::{ActorCombatExt, CombatExt};
pub(crate) use systems::{finish, update};

pub(crate) fn install(world: &mut World) -> Result {
    inspect::install(world)?;
    movement::install(world)
}
