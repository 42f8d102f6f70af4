//! The point of view, and which camera it follows.

mod following;
mod point_of_view;

use playhouse_components::{Result, World};
use playhouse_kernel::{FrameStage, InPause, Moment, Plugin, Setup};
use playhouse_math::Vec2;

pub use following::DrawnTransform;
pub(crate) use following::followed;
pub use point_of_view::{View, ViewTarget};

/// The stage in which the [`View`] copies its camera.
pub const VIEW: &str = "view";

/// Keeps the [`View`].
#[derive(Debug)]
pub struct ViewPlugin {
    /// The size of the field in logical units.
    pub(crate) size: Vec2,
}

impl Plugin for ViewPlugin {
    fn install(self, setup: &mut Setup<'_>) -> Result {
        let Self { size } = self;
        setup.world_mut().insert_resource(View::new(size));
        setup.world_mut().save_resource::<View>("playhouse.View")?;
        setup.add_stage(FrameStage::new(VIEW, |world, _| follow(world)).in_pause(InPause::Run));
        setup.on(Moment::Started, follow);
        setup.on(Moment::LevelClosed, move |world| {
            world.insert_resource(View::new(size));
            Ok(())
        });
        // The field belongs to this build of the game, not to the one that saved.
        setup.on(Moment::Restoring, move |world| {
            world.resource_or_default::<View>().size = size;
            Ok(())
        });
        Ok(())
    }
}

fn follow(world: &mut World) -> Result {
    *world.resource_or_default() = followed(world);
    Ok(())
}
