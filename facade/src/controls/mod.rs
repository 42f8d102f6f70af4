//! Ready-made ways to move a camera.

mod first_person;
mod orbit;

use playhouse_components::{Result, World};
use playhouse_kernel::{FrameStage, InPause, Moment, Plugin, PluginId, Setup};

pub use first_person::FirstPerson;
pub use orbit::Orbit;

use crate::physics::PhysicsPlugin;

/// The stage that places the cameras, after everything that they might watch has moved.
pub const CAMERAS: &str = "cameras";

/// Runs [`FirstPerson`] and [`Orbit`].
#[derive(Debug)]
#[non_exhaustive]
pub struct ControlsPlugin;

impl Plugin for ControlsPlugin {
    fn requires(&self) -> Vec<PluginId> {
        vec![PluginId::of::<PhysicsPlugin>()]
    }

    fn install(self, setup: &mut Setup<'_>) -> Result {
        setup.world_mut().register::<FirstPerson>()?;
        setup.world_mut().register::<Orbit>()?;
        setup.add_stage(FrameStage::new(CAMERAS, |world, _| update(world)).in_pause(InPause::Run));
        setup.on(Moment::Started, update);
        Ok(())
    }
}

fn update(world: &mut World) -> Result {
    first_person::halt_disabled(world);
    orbit::update(world);
    Ok(())
}
