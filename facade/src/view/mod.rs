//! The point of view, and which camera it follows.

mod following;
mod point_of_view;

use crate::stages;
use playhouse_components::{Result, World};
use playhouse_kernel::{FrameStage, InPause, Moment, Plugin, Setup};
use playhouse_math::Vec2;
use serde::{Deserialize, Serialize};

pub use following::DrawnTransform;
pub(crate) use following::{followed, followed_camera, pose_of};
pub use point_of_view::{View, ViewTarget};

/// The size that the field has grown to, if it fills the window. It is a fact of the kernel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct FilledField(pub Option<Vec2>);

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
        let usual = FilledField::default();
        setup.add_fact("playhouse.Field", usual, usual, |world, _| fill(world))?;
        setup.add_stage(
            FrameStage::new(stages::VIEW, |world, _| follow(world)).in_pause(InPause::Run),
        );
        setup.on(Moment::Started, follow);
        setup.on(Moment::LevelClosed, move |world| {
            world.insert_resource(View::new(size));
            fill(world)
        });
        // The field belongs to this build of the game, not to the one that saved.
        setup.on(Moment::Restoring, move |world| {
            world.resource_or_default::<View>().size = size;
            fill(world)
        });
        Ok(())
    }
}

fn fill(world: &mut World) -> Result {
    let filled = world.resource_or_default::<FilledField>().0;
    // A replay may have been edited.
    let is_sound = |size: &Vec2| size.iter().all(|side| (1.0..1e9).contains(side));
    world.resource_or_default::<View>().filled = filled.filter(is_sound);
    Ok(())
}

fn follow(world: &mut World) -> Result {
    *world.resource_or_default() = followed(world);
    fill(world)
}
