//! Agents that find their way: `use playhouse::navigation::*;`.
//!
//! Put a [`NavAgent`] beside a `Character`, and tell it where to go. The level's solid colliders
//! and doors are its map, with no setup. It needs the feature `navigation`.

mod agent;
mod crossing;
mod doors;
mod drawing;
mod events;
mod links;
mod place;
mod planning;
mod services;
mod standing;
mod status;
mod steering;
mod stuck;
mod survey;
mod traveller;
mod trip;
mod update;

use playhouse_components::Result;
use playhouse_kernel::{FrameStage, InPause, Moment, Plugin, PluginId, Setup};

pub use self::agent::NavAgent;
pub use self::events::{NavArrived, NavFailed, NavLiftCalled};
pub use self::links::{NavIgnore, NavLink};
pub use self::services::NavigationExt;
pub use self::status::{NavFailure, NavStatus};
pub(crate) use self::survey::tiles_baked;
use crate::Key;
use crate::inspector::InspectorSetupExt;
use crate::stages;
use crate::topics::{InteractPlugin, NavigationPlugin, PhysicsPlugin};

impl Plugin for NavigationPlugin {
    fn requires(&self) -> Vec<PluginId> {
        vec![PluginId::of::<PhysicsPlugin>(), PluginId::of::<InteractPlugin>()]
    }

    fn install(self, setup: &mut Setup<'_>) -> Result {
        let world = setup.world_mut();
        world.register::<NavAgent>()?.track_changes().inspect(NavAgent::summary).end(NavAgent::end);
        world.register::<NavLink>()?.track_changes().inspect(NavLink::summary);
        world.register::<NavIgnore>()?.track_changes();
        survey::reset(world)?;
        setup.on(Moment::LevelClosed, survey::reset);
        let stage = FrameStage::new(stages::NAVIGATION, update::update);
        setup.add_stage(stage.in_pause(InPause::MarkedObjects));
        setup.add_overlay("navigation", Key::F7, drawing::draw_overlay)
    }
}
