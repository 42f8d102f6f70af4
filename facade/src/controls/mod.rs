//! Ready-made players and cameras: `use playhouse::controls::*;`.

mod actions;
mod agility;
mod chase_camera;
mod crouch;
mod events;
mod first_person;
mod footsteps;
mod jump;
mod orbit;
mod pace;
mod respawn;
mod settings;
mod third_person;

use playhouse_components::{Result, World};
use playhouse_kernel::{Failures, FrameStage, InPause, Moment, Plugin, PluginId, Setup};

pub use chase_camera::ChaseCamera;
pub use events::{Foot, Footstep, Jumped, Landed};
pub use first_person::FirstPerson;
pub use orbit::Orbit;
pub use respawn::{RespawnExt, RespawnPoint, Respawned};
pub use third_person::{Gait, ThirdPerson};

use crate::objects::each;
use crate::stages;
use crate::topics::{ControlsPlugin, PhysicsPlugin};

impl Plugin for ControlsPlugin {
    fn requires(&self) -> Vec<PluginId> {
        vec![PluginId::of::<PhysicsPlugin>()]
    }

    fn install(self, setup: &mut Setup<'_>) -> Result {
        let world = setup.world_mut();
        world.register::<FirstPerson>()?;
        world.register::<Orbit>()?;
        world.register::<ThirdPerson>()?.conflicts::<FirstPerson>();
        world.register::<ChaseCamera>()?.conflicts::<Orbit>();
        world.register::<RespawnPoint>()?;
        for stage in [
            FrameStage::new(stages::CONTROLLERS, before_moving),
            FrameStage::new(stages::FOOTSTEPS, after_moving),
            FrameStage::new(stages::CAMERAS, place_cameras),
        ] {
            setup.add_stage(stage.in_pause(InPause::Run));
        }
        setup.on(Moment::Started, |world| place_cameras(world, 0.0));
        Ok(())
    }
}

/// Whether there is a controller or a camera that holds the cursor from its beginning to its end.
#[cfg(feature = "ui")]
pub(crate) fn hold_cursor(world: &World) -> bool {
    world.query_ref::<&FirstPerson>().into_iter().any(|it| it.sensitivity != 0.0)
        || world.query_ref::<&ChaseCamera>().into_iter().any(|it| it.sensitivity != 0.0)
}

fn before_moving(world: &mut World, dt: f32) -> Result {
    third_person::halt_disabled(world);
    let driven = each::<ThirdPerson>(world, |world, object| {
        let heading = chase_camera::heading(world, object);
        third_person::drive(world, object, heading, dt)
    });
    footsteps::note_starts(world);
    driven
}

fn after_moving(world: &mut World, dt: f32) -> Result {
    let mut failures = Failures::default();
    failures.note(footsteps::announce(world, dt));
    failures.note(each::<RespawnPoint>(world, respawn::catch_fall));
    failures.finish()
}

fn place_cameras(world: &mut World, dt: f32) -> Result {
    first_person::halt_disabled(world);
    orbit::update(world);
    chase_camera::update(world, dt)
}
