//! Applies the stats crate to a world: health, movement, weapons and projectiles.

mod arsenal;
mod attacker;
mod battlefield;
mod choice;
mod firing;
mod health;
mod hitscan;
mod inspect;
mod movement;
mod projectiles;
mod recent;
mod services;
mod sweep;
mod systems;

use playhouse_components::Result;
use playhouse_kernel::{FrameStage, Plugin, PluginId, Setup};

pub(crate) use arsenal::load_weapons;
pub use attacker::{FiredBy, Launched, Team};
pub use battlefield::{Blast, CustomHit};
pub use choice::CombatSystem;
pub use firing::{Equipped, WeaponEvent};
pub use health::{Died, Healed, Hurt, Revived};
pub use hitscan::Traced;
pub use playhouse_stats::Hitscan;
pub use services::{ActorCombatExt, CombatExt};
pub use sweep::Struck;
pub(crate) use systems::turn_on;

use crate::assets::AssetsPlugin;
use crate::motion::MotionPlugin;
use crate::stages;
use crate::topics::{CombatPlugin, PhysicsPlugin};

impl Plugin for CombatPlugin {
    fn requires(&self) -> Vec<PluginId> {
        vec![
            PluginId::of::<AssetsPlugin>(),
            PluginId::of::<PhysicsPlugin>(),
            PluginId::of::<MotionPlugin>(),
        ]
    }

    fn install(self, setup: &mut Setup<'_>) -> Result {
        inspect::install(setup.world_mut())?;
        movement::install(setup.world_mut())?;
        setup.add_stage(FrameStage::new(stages::COMBAT_MOVEMENT, systems::update));
        setup.add_stage(FrameStage::new(stages::WEAPONS, systems::finish));
        Ok(())
    }
}
