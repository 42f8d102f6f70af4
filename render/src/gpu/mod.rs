//! The back end that draws with wgpu.

mod attachments;
mod blit;
mod buffer;
mod descriptors;
mod device;
mod effects;
mod eraser;
mod images;
mod instances;
mod layouts;
mod lights;
mod lines;
mod meshes;
mod picture;
mod pipelines;
mod priming;
mod resources;
mod screen;
mod shaded;
mod surroundings;
#[cfg(test)]
mod tests;
mod uniforms;
mod variant;
mod views;
mod window;
mod world;

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use crate::RenderError;
use crate::backend::{Backend, Frame, Portion, Presenting};
use blit::{Blit, Blitter};
use device::{Gpu, MAY_WAIT, guarded, wait_for};
use picture::Picture;
use window::Window;
use world::WorldPass;

const NAME: &str = "gpu";

/// Draws on a graphics adapter, through Vulkan, Metal, Direct3D 12 or WebGPU.
///
/// A [`Renderer`](crate::Renderer) starts one by itself where it can. `WGPU_BACKEND` picks the
/// graphics API, `WGPU_POWER_PREF=low` prefers an integrated adapter, and `WGPU_VALIDATION=1`
/// turns on the driver's own checks.
///
/// A frame that the device refuses is an error, never a panic. The frame after it uploads
/// everything again, to a new device if the old one was lost.
pub struct GpuBackend {
    /// What is on the device; absent before the first frame and after a failed one.
    loaded: Option<Loaded>,
    window: Option<Window>,
    gpu: Gpu,
    instance: wgpu::Instance,
    pixels: Vec<u8>,
}

struct Loaded {
    world: WorldPass,
    blitter: Blitter,
    picture: Picture,
    /// The world before it is stretched, if it is not drawn at the picture's size.
    unstretched: Option<Picture>,
    /// The two latest frames, older first. The device is never further behind than these.
    in_flight: [Option<wgpu::SubmissionIndex>; 2],
}

impl GpuBackend {
    /// Opens the fastest adapter, with no window.
    ///
    /// # Errors
    /// When there is no adapter, or it cannot be used.
    pub fn new() -> Result<Self, RenderError> {
        wait_for(Self::open(None)).map_err(error)
    }

    /// Opens an adapter that shows every frame in `window`, at the pace of the display.
    ///
    /// Any window with the traits of `raw-window-handle` 0.6 will do. Draw frames of its size. One
    /// that it cannot show, because it is hidden or is being resized, is still drawn and can be
    /// read back.
    ///
    /// # Errors
    /// When no adapter can draw in the window.
    pub fn for_window<W>(window: Arc<W>) -> Result<Self, RenderError>
    where
        W: HasWindowHandle + HasDisplayHandle + Send + Sync + 'static,
    {
        wait_for(Self::open(Some(window))).map_err(error)
    }

    /// Like [`for_window`](Self::for_window), without waiting. In a browser no other way opens one,
    /// its pictures cannot be read back, and one whose device is lost must be opened anew.
    ///
    /// # Errors
    /// When no adapter can draw in the window.
    pub async fn for_window_async<W>(window: Arc<W>) -> Result<Self, RenderError>
    where
        W: HasWindowHandle + HasDisplayHandle + Send + Sync + 'static,
    {
        Self::open(Some(window)).await.map_err(error)
    }

    /// Calls `notify` just before each picture goes to the window, and only when one does. That is
    /// the moment for winit's `pre_present_notify`.
    #[must_use]
    pub fn before_presenting(mut self, notify: impl Fn() + Send + Sync + 'static) -> Self {
        if let Some(window) = &mut self.window {
            window.before_presenting = Some(Box::new(notify));
        }
        self
    }

    /// What the driver calls the adapter.
    pub fn adapter_name(&self) -> String {
        self.gpu.adapter.get_info().name
    }

    /// Whether the adapter is a driver that draws on the processor, such as lavapipe or WARP. The
    /// cpu back end is several times faster than those.
    pub fn is_software(&self) -> bool {
        self.gpu.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    async fn open(handle: Option<Arc<dyn wgpu::DisplayAndWindowHandle>>) -> Result<Self, String> {
        let instance = device::instance()?;
        let connect = || handle.map(|handle| Window::new(&instance, handle)).transpose();
        let (gpu, window) = if cfg!(target_family = "wasm") {
            // A canvas that WebGPU has had takes no other pictures, so it is given only to a sure thing.
            (Gpu::open(&instance, None).await?, connect()?)
        } else {
            let window = connect()?;
            (Gpu::open(&instance, window.as_ref().and_then(Window::surface)).await?, window)
        };
        Ok(Self { loaded: None, window, gpu, instance, pixels: Vec::new() })
    }

    fn reopen(&mut self) -> Result<(), String> {
        if let Some(window) = &mut self.window {
            window.reconnect(&self.instance)?;
        }
        let surface = self.window.as_ref().and_then(Window::surface);
        self.gpu = wait_for(Gpu::open(&self.instance, surface))?;
        Ok(())
    }

    fn try_draw(&mut self, frame: &Frame<'_>) -> Result<(), String> {
        if MAY_WAIT && self.gpu.is_lost() && self.loaded.is_none() {
            self.reopen()?;
        }
        let gpu = &self.gpu;
        gpu.compiled.store(0, Ordering::Relaxed);
        gpu.check()?;
        let size @ [width, height] = [frame.width, frame.height];
        let most = gpu.limits.max_texture_dimension_2d;
        if width.max(height) > most {
            return Err(format!(
                "the picture is {width}x{height} and this device allows {most} a side; \
                 draw a smaller one"
            ));
        }
        let Loaded { world, blitter, picture, unstretched, in_flight } =
            self.loaded.get_or_insert_with(|| Loaded {
                world: WorldPass::new(gpu),
                blitter: Blitter::new(gpu),
                picture: Picture::new(gpu, size),
                unstretched: None,
                in_flight: [None, None],
            });
        if picture.size() != size {
            *picture = Picture::new(gpu, size);
        }
        let starts = matches!(frame.portion, Portion::Whole | Portion::First);
        if starts && unstretched.as_ref().map(Picture::size) != frame.scaled_size() {
            *unstretched = frame.scaled_size().map(|size| Picture::new(gpu, size));
        }
        if let Some(oldest) = in_flight[0].take().filter(|_| MAY_WAIT) {
            gpu.wait(Some(oldest))?;
        }

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let target = &unstretched.as_ref().unwrap_or(picture).view;
        match frame.portion {
            Portion::Whole | Portion::First => {
                world.record(gpu, blitter, &mut encoder, frame, target.texture())?
            }
            Portion::Next { place, see_through } => {
                let pane = world.attachments.readable(
                    gpu,
                    "pane",
                    [place.width, place.height],
                    layouts::COLOR,
                    1,
                );
                world.record(gpu, blitter, &mut encoder, frame, pane.texture())?;
                blitter.blit(
                    gpu,
                    &mut encoder,
                    Blit::Place { see_through },
                    [&pane, target],
                    Some(&[place]),
                );
            }
            Portion::Last => world.finish_panes(gpu, &mut encoder, frame, target)?,
        }
        if matches!(frame.portion, Portion::First | Portion::Next { .. }) {
            let commands = encoder.finish();
            gpu.check()?;
            gpu.queue.submit([commands]);
            return gpu.check();
        }
        if let Some(drawn) = unstretched {
            blitter.blit(gpu, &mut encoder, Blit::Resize, [&drawn.view, &picture.view], None);
        }
        if let Some(overlay) = frame.overlay {
            picture.cover(gpu, blitter, &mut encoder, overlay);
        }
        let mode = match frame.presenting {
            Presenting::Vsync => Some(wgpu::PresentMode::AutoVsync),
            Presenting::Immediate => Some(wgpu::PresentMode::AutoNoVsync),
            Presenting::Off => None,
        };
        let shown = match self.window.as_mut().zip(mode) {
            Some((window, mode)) => window.acquire(&self.instance, gpu, size, mode)?,
            None => None,
        };
        if let Some(shown) = &shown {
            let target = shown.texture.create_view(&Default::default());
            blitter.blit(gpu, &mut encoder, Blit::Show, [&picture.view, &target], None);
        }
        let commands = encoder.finish();
        gpu.check()?;
        *in_flight = [in_flight[1].take(), gpu.queue.submit([commands])];
        if let Some((window, shown)) = self.window.as_ref().zip(shown) {
            window.present(gpu, shown);
        }
        gpu.check()
    }
}

impl Backend for GpuBackend {
    fn name(&self) -> &str {
        NAME
    }

    fn draws_screen_images(&self) -> bool {
        true
    }

    fn draws_panes(&self) -> bool {
        true
    }

    fn can_scale(&self) -> bool {
        true
    }

    fn draw(&mut self, frame: &Frame<'_>) -> Result<(), RenderError> {
        guarded(|| self.try_draw(frame)).map_err(|cause| {
            self.loaded = None;
            self.gpu.forgive();
            error(cause)
        })
    }

    fn read_pixels(&mut self) -> Result<&[u8], RenderError> {
        let loaded = self.loaded.as_mut();
        let loaded = loaded.ok_or_else(|| error("there is no picture to read; draw one".into()))?;
        guarded(|| loaded.picture.read(&self.gpu, &mut self.pixels)).map_err(error)?;
        Ok(&self.pixels)
    }

    fn compiled_pipelines(&self) -> usize {
        self.gpu.compiled.load(Ordering::Relaxed)
    }

    fn finish(&mut self) -> Result<(), RenderError> {
        self.gpu.wait(None).map_err(error)
    }
}

impl fmt::Debug for GpuBackend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GpuBackend")
            .field("adapter", &self.adapter_name())
            .field("window", &self.window)
            .finish_non_exhaustive()
    }
}

fn error(cause: String) -> RenderError {
    RenderError::backend(NAME, cause)
}
