//! A window's surface, kept usable through resizing, minimising and loss.

use std::fmt;
use std::sync::Arc;

use super::device::{Gpu, MAY_WAIT, one_line};

/// After this many frames in a row without a surface, the window counts as having failed.
const PATIENCE: u32 = 60;

/// A window, with the surface that shows pictures in it.
pub(super) struct Window {
    handle: Arc<dyn wgpu::DisplayAndWindowHandle>,
    /// Absent between losing one surface and making the next.
    surface: Option<wgpu::Surface<'static>>,
    /// The size and the pace that the surface is set up for, if it is.
    configured: Option<([u32; 2], wgpu::PresentMode)>,
    /// How many of the latest frames ended with the surface lost.
    losses: u32,
    pub before_presenting: Option<Box<dyn Fn() + Send + Sync>>,
}

impl Window {
    pub fn new(
        instance: &wgpu::Instance,
        handle: Arc<dyn wgpu::DisplayAndWindowHandle>,
    ) -> Result<Self, String> {
        let mut window =
            Self { handle, surface: None, configured: None, losses: 0, before_presenting: None };
        window.reconnect(instance)?;
        Ok(window)
    }

    pub fn surface(&self) -> Option<&wgpu::Surface<'static>> {
        self.surface.as_ref()
    }

    /// Replaces the surface with a new one on the same window.
    pub fn reconnect(&mut self, instance: &wgpu::Instance) -> Result<(), String> {
        // A window can have only one surface at a time.
        self.surface = None;
        self.configured = None;
        let surface = instance.create_surface(Arc::clone(&self.handle)).map_err(|cause| {
            format!("the window gives no surface to draw on: {}", one_line(&cause.to_string()))
        })?;
        self.surface = Some(surface);
        Ok(())
    }

    /// The texture for the next picture, or `None` while the window cannot show one.
    pub fn acquire(
        &mut self,
        instance: &wgpu::Instance,
        gpu: &Gpu,
        size: [u32; 2],
        mode: wgpu::PresentMode,
    ) -> Result<Option<wgpu::SurfaceTexture>, String> {
        let acquired = self.try_acquire(instance, gpu, size, mode)?;
        self.losses = if self.surface.is_none() { self.losses.saturating_add(1) } else { 0 };
        if self.losses >= PATIENCE {
            return Err("the window keeps refusing its pictures; use the cpu back end".to_owned());
        }
        Ok(acquired)
    }

    fn try_acquire(
        &mut self,
        instance: &wgpu::Instance,
        gpu: &Gpu,
        size: [u32; 2],
        mode: wgpu::PresentMode,
    ) -> Result<Option<wgpu::SurfaceTexture>, String> {
        use wgpu::CurrentSurfaceTexture as Acquired;
        for _attempt in 0..3 {
            if self.surface.is_none() {
                self.reconnect(instance)?;
            }
            let Some(surface) = &self.surface else { break };
            // The window may change size between our reading it and the driver's, which is no
            // fault of the game: whatever is refused here is tried again.
            let ready =
                self.configured == Some((size, mode)) || configure(surface, gpu, size, mode);
            let refusals = gpu.device.push_error_scope(wgpu::ErrorFilter::Validation);
            let acquired = if ready { surface.get_current_texture() } else { Acquired::Lost };
            drop(refusals);
            self.configured = None;
            match acquired {
                Acquired::Success(texture) => {
                    self.configured = Some((size, mode));
                    return Ok(Some(texture));
                }
                Acquired::Suboptimal(texture) => return Ok(Some(texture)),
                Acquired::Timeout | Acquired::Occluded => {
                    self.configured = Some((size, mode));
                    break;
                }
                Acquired::Outdated => {}
                Acquired::Lost | Acquired::Validation => self.surface = None,
            }
        }
        Ok(None)
    }

    /// Shows a picture. If the surface has gone since it was acquired, the next frame finds out.
    pub fn present(&self, gpu: &Gpu, texture: wgpu::SurfaceTexture) {
        if let Some(notify) = &self.before_presenting {
            notify();
        }
        let _refusals = gpu.device.push_error_scope(wgpu::ErrorFilter::Validation);
        gpu.queue.present(texture);
    }
}

/// Returns whether the surface could be set up. Asking for a texture from one that never was panics.
fn configure(
    surface: &wgpu::Surface<'_>,
    gpu: &Gpu,
    [width, height]: [u32; 2],
    present_mode: wgpu::PresentMode,
) -> bool {
    use wgpu::TextureFormat::{Bgra8Unorm, Rgba8Unorm};
    let offered = surface.get_capabilities(&gpu.adapter);
    // Pictures are already sRGB-encoded, so a plain format takes them as they are.
    let plain = offered.formats.iter().find(|format| matches!(format, Bgra8Unorm | Rgba8Unorm));
    let Some(&format) = plain.or(offered.formats.first()) else { return false };
    let configuration = wgpu::SurfaceConfiguration {
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        format,
        color_space: wgpu::SurfaceColorSpace::Auto,
        width,
        height,
        present_mode,
        desired_maximum_frame_latency: 2,
        alpha_mode: wgpu::CompositeAlphaMode::Auto,
        view_formats: Vec::new(),
    };
    let refusals = gpu.device.push_error_scope(wgpu::ErrorFilter::Validation);
    surface.configure(&gpu.device, &configuration);
    let is_refused = MAY_WAIT && pollster::block_on(refusals.pop()).is_some();
    !is_refused && !gpu.is_lost()
}

impl fmt::Debug for Window {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Window").field("configured", &self.configured).finish_non_exhaustive()
    }
}
