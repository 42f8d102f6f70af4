//! How a plugin draws.

use std::fmt;

use playhouse_components::{Entity, Result, World};
use playhouse_kernel::Kernel;
use playhouse_math::Mat4;
use playhouse_render::{RenderStats, Scene, SceneHandle, ScreenFrame};

use super::sync::SceneSync;
use crate::View;

/// Puts things in the scene and on the screen, for each picture. Add one with
/// [`add_painter`](crate::plugin::DrawSetupExt::add_painter).
///
/// It can only read the game. Whatever it keeps is presentation: not saved, and not there at all in
/// a run that draws nothing.
pub trait Painter: 'static {
    /// Brings its part of the scene up to date, after the world's own components are in it.
    ///
    /// The scene is kept between pictures: keep the handles of what you add, and move or remove
    /// them. Lines last for one picture.
    ///
    /// # Errors
    /// Any. The rest of the picture is still drawn.
    fn scene(&mut self, _picture: &Picture<'_>, _scene: &mut Scene) -> Result {
        Ok(())
    }

    /// Draws over the scene. Within a layer it goes under the game's own sprites and text.
    ///
    /// # Errors
    /// Any. The rest of the picture is still drawn.
    fn screen(&mut self, _picture: &Picture<'_>, _screen: &mut ScreenFrame<'_>) -> Result {
        Ok(())
    }
}

/// What a [`Painter`] can know of the picture that is being drawn.
pub struct Picture<'a> {
    pub(super) kernel: &'a Kernel,
    pub(super) view: &'a View,
    pub(super) last_stats: RenderStats,
    pub(super) sync: &'a SceneSync,
}

impl Picture<'_> {
    /// The world.
    pub fn world(&self) -> &World {
        self.kernel.world()
    }

    /// The whole game, for its [cues](Kernel::cues) and [services](Kernel::service).
    pub fn kernel(&self) -> &Kernel {
        self.kernel
    }

    /// The point of view.
    pub fn view(&self) -> &View {
        self.view
    }

    /// What the picture before this one held.
    pub fn last_stats(&self) -> RenderStats {
        self.last_stats
    }

    /// The scene's copies of a living entity's components.
    pub(crate) fn handles_of(&self, entity: Entity) -> impl Iterator<Item = SceneHandle> {
        self.sync.handles(entity)
    }

    /// Draws an object's own components at its world matrix times `offset`, until the object next
    /// moves; `None` puts them back. The object itself stays where it is.
    ///
    /// # Errors
    /// If the scene's copies of those components have been removed.
    pub fn displace(&self, scene: &mut Scene, object: Entity, offset: Option<Mat4>) -> Result {
        if !self.world().is_alive(object) {
            return Ok(());
        }
        self.sync.displace(object, offset, scene)
    }
}

impl fmt::Debug for Picture<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Picture").field("view", self.view).finish_non_exhaustive()
    }
}
