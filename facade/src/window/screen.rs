//! Getting a drawn frame onto the window.

use std::num::NonZeroU32;
use std::sync::Arc;

use playhouse_components::Result;
use softbuffer::{Context, SoftBufferError, Surface};
use winit::window::Window;

use crate::draw::Output;

pub(super) enum Screen {
    /// The back end shows its own frames.
    #[cfg(feature = "gpu")]
    Direct,
    /// The pixels are copied to the window.
    Copied(Surface<Arc<Window>, Arc<Window>>),
}

fn refused(cause: SoftBufferError) -> String {
    format!("the window does not take pictures: {cause}")
}

impl Screen {
    pub fn new(window: &Arc<Window>, output: &mut Output) -> Result<Self> {
        #[cfg(feature = "gpu")]
        if output.present_to(window.clone())? {
            return Ok(Self::Direct);
        }
        output.renderer()?;
        let context = Context::new(window.clone()).map_err(refused)?;
        Ok(Self::Copied(Surface::new(&context, window.clone()).map_err(refused)?))
    }

    pub fn present(&mut self, output: &mut Output) -> Result {
        match self {
            #[cfg(feature = "gpu")]
            Self::Direct => Ok(()),
            Self::Copied(surface) => copy(output, surface),
        }
    }

    #[cfg_attr(
        not(feature = "gpu"),
        expect(unused_variables, reason = "only the gpu holds the window")
    )]
    pub fn close(self, output: &mut Output) {
        #[cfg(feature = "gpu")]
        if matches!(self, Self::Direct) {
            output.stop_presenting();
        }
    }
}

fn copy(output: &mut Output, surface: &mut Surface<Arc<Window>, Arc<Window>>) -> Result {
    let renderer = output.renderer()?;
    let viewport = renderer.viewport();
    let (Some(width), Some(height)) =
        (NonZeroU32::new(viewport.width()), NonZeroU32::new(viewport.height()))
    else {
        return Ok(());
    };
    surface.resize(width, height).map_err(refused)?;
    let mut buffer = surface.buffer_mut().map_err(refused)?;
    // The pixels are premultiplied, so leaving out their alpha puts them over black.
    for (shown, &rgba) in buffer.iter_mut().zip(renderer.pixels()?.as_chunks().0) {
        *shown = u32::from_be_bytes(rgba) >> 8;
    }
    Ok(buffer.present().map_err(refused)?)
}
