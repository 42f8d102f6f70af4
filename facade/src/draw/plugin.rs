//! Drawing as a plugin.

use std::fmt;

use playhouse_components::Result;
use playhouse_kernel::{FrameStage, InPause, Moment, Plugin, Setup};
use playhouse_render::{Environment, Sampling};

use super::components;
use super::drawing::Drawing;
use super::output::{Output, OutputOptions};
use super::painter::Painter;
use super::screen::ScreenContent;
use crate::GameExt;
use crate::stages;

/// Draws the render components, and whatever a [`Painter`] adds.
pub struct DrawPlugin {
    /// The size of the field in logical units.
    pub(crate) size: (u32, u32),
    pub(crate) environment: Environment,
    pub(crate) output: OutputOptions,
    pub(crate) content: ScreenContent,
    pub(crate) sampling: Sampling,
}

/// What every level's environment starts as.
#[derive(Default)]
struct FirstEnvironment(Environment);

impl DrawPlugin {
    pub(crate) fn new(size: (u32, u32)) -> Self {
        let (environment, output, content, sampling) = Default::default();
        Self { size, environment, output, content, sampling }
    }
}

impl Plugin for DrawPlugin {
    fn install(self, setup: &mut Setup<'_>) -> Result {
        let output = Output::new(self.output, setup.is_headless())?;
        let drawing = Drawing::new(output, self.size, self.content, self.sampling);
        let world = setup.world_mut();
        world.insert_resource(drawing.fonts().clone());
        world.insert_resource(self.environment);
        world.save_resource::<Environment>("playhouse.Environment")?;
        components::register(world)?;
        setup.add_service(drawing);

        setup.add_stage(
            FrameStage::new(stages::ANIMATION, components::animate).in_pause(InPause::Run),
        );
        setup.on(Moment::SetupDone, |world| {
            world.insert_resource(FirstEnvironment(*world.environment()));
            Ok(())
        });
        setup.on(Moment::LevelClosed, |world| {
            *world.environment_mut() = world.resource_or_default::<FirstEnvironment>().0;
            Ok(())
        });
        setup.between_frames(|kernel| {
            kernel.with_service(|kernel, drawing: &mut Drawing| drawing.check(kernel.world()))
        });
        Ok(())
    }
}

impl fmt::Debug for DrawPlugin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DrawPlugin").field("size", &self.size).finish_non_exhaustive()
    }
}

/// What a plugin that requires [`DrawPlugin`] can add.
pub trait DrawSetupExt: sealed::Sealed {
    /// Calls `painter` for every picture, after those added before it.
    ///
    /// # Errors
    /// If the game has no [`DrawPlugin`], as on the kernel alone.
    fn add_painter(&mut self, painter: impl Painter) -> Result;
}

mod sealed {
    pub trait Sealed {}

    impl Sealed for super::Setup<'_> {}
}

impl DrawSetupExt for Setup<'_> {
    fn add_painter(&mut self, painter: impl Painter) -> Result {
        self.service_mut::<Drawing>()?.add_painter(painter);
        Ok(())
    }
}
