//! Applies the stats crate to a world: health, movement, weapons and projectiles.

mod arsenal;
mod battlefield;
mod firing;
mod health;
mod inspect;
mod movement;
mod projectiles;
mod services;
mod systems;

use playhouse_components::{Result, World};

pub use battlefield::{Blast, CustomHit, Team};
pub use firing::{Equipped, Launched, WeaponEvent};
pub use health::{Died, Healed, Hurt, Revived};
pub use projectiles::{FiredBy, Struck};
pub use services::{ActorCombatExt, CombatExt};
pub use systems::CombatSystem;
pub(crate) use systems::{finish, update};

pub(crate) fn install(world: &mut World) -> Result {
    inspect::install(world)?;
    movement::install(world)
}

/// The longest step that weapons and zones take, in seconds. Only a scaled clock gives more.
const LONGEST_STEP: f32 = 60.0;
