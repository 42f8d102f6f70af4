//! Getting a drawn frame onto the window.

use std::num::NonZeroU32;
use std::sync::Arc;

use playhouse_components::Result;
use softbuffer::{Context, SoftBufferError, Surface};
use winit::window::Window;

use crate::draw::Output;

type WindowSurface = Surface<Arc<Window>, Arc<Window>>;

pub(super) enum Screen {
    /// The back end shows its own frames.
    Direct,
    /// The pixels are copied to the window.
    Copied(Box<WindowSurface>, Box<dyn Fn()>),
}

fn refused(cause: SoftBufferError) -> String {
    format!("the window does not take pictures: {cause}")
}

impl Screen {
    /// `before_presenting` is called just before each picture goes to the window.
    pub fn new(
        window: &Arc<Window>,
        output: &mut Output,
        before_presenting: impl Fn() + Clone + Send + Sync + 'static,
    ) -> Result<Self> {
        #[cfg(feature = "gpu")]
        if output.make_way_for_gpu() {
            let opened = playhouse_render::GpuBackend::for_window(window.clone());
            output.adopt(opened.map(|it| it.before_presenting(before_presenting.clone())))?;
        }
        if output.presents() {
            return Ok(Self::Direct);
        }
        output.renderer()?;
        let context = Context::new(window.clone()).map_err(refused)?;
        let surface = Surface::new(&context, window.clone()).map_err(refused)?;
        Ok(Self::Copied(Box::new(surface), Box::new(before_presenting)))
    }

    pub fn present(&mut self, output: &mut Output) -> Result {
        match self {
            Self::Direct => Ok(()),
            Self::Copied(surface, before_presenting) => copy(output, surface, before_presenting),
        }
    }

    /// Whether the back end that showed its own frames has been given up.
    pub fn is_abandoned(&self, output: &Output) -> bool {
        matches!(self, Self::Direct) && !output.presents()
    }
}

fn copy(output: &mut Output, surface: &mut WindowSurface, before_presenting: &dyn Fn()) -> Result {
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
    before_presenting();
    Ok(buffer.present().map_err(refused)?)
}
