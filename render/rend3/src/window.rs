//! Shows pictures on a surface, through resizing and loss.

use std::sync::Arc;

use raw_window_handle::HasRawWindowHandle;
use rend3::types::{PresentMode, Surface, TextureFormat};
use rend3::util::bind_merge::BindGroupBuilder;
use rend3::{InstanceAdapterDevice, Renderer};
use wgpu::SurfaceError;

use crate::picture::{Picture, covering_pipeline};

pub(crate) struct Window {
    surface: Arc<Surface>,
    format: TextureFormat,
    /// The size that the surface is set up for, if it is.
    configured: Option<[u32; 2]>,
    pipeline: wgpu::RenderPipeline,
    /// The window under a surface that we made. Fields drop in order, so it outlives the surface.
    _window: Option<Arc<dyn Send + Sync>>,
}

impl Window {
    #[allow(unsafe_code, reason = "wgpu 0.12 has no safe way to make a surface")]
    pub fn new<W>(device: &InstanceAdapterDevice, window: Arc<W>) -> Result<Self, String>
    where
        W: HasRawWindowHandle + Send + Sync + 'static,
    {
        // SAFETY: `HasRawWindowHandle` promises a valid handle while the window lives. The window
        // is kept until the surface has dropped, and the surface is never handed out.
        let surface = unsafe { device.instance.create_surface(&*window) };
        let format = surface.get_preferred_format(&device.adapter).ok_or_else(|| {
            format!("{} cannot draw in this window; draw without one", device.info.name)
        })?;
        let borrowed = Self::borrowed(&device.device, Arc::new(surface), format);
        Ok(Self { _window: Some(window), ..borrowed })
    }

    /// For a surface that the application made.
    pub fn borrowed(device: &wgpu::Device, surface: Arc<Surface>, format: TextureFormat) -> Self {
        let linear = format.describe().srgb || format == TextureFormat::Rgba16Float;
        let pipeline = covering_pipeline(device, if linear { "decode" } else { "copy" }, format);
        Self { surface, format, configured: None, pipeline, _window: None }
    }

    /// Shows the picture, unless the window cannot show one just now.
    pub fn show(&mut self, renderer: &Renderer, picture: &Picture) -> Result<(), SurfaceError> {
        let device = &renderer.device;
        let Some(shown) = self.acquire(device, picture.size)? else { return Ok(()) };
        let view = shown.texture.create_view(&Default::default());
        let layout = self.pipeline.get_bind_group_layout(0);
        let group =
            BindGroupBuilder::new().append_texture_view(&picture.view).build(device, None, &layout);
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("show"),
            color_attachments: &[wgpu::RenderPassColorAttachment {
                view: &view,
                resolve_target: None,
                ops: Default::default(),
            }],
            depth_stencil_attachment: None,
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..3, 0..1);
        drop(pass);
        renderer.queue.submit([encoder.finish()]);
        shown.present();
        Ok(())
    }

    /// rend3 would acquire the texture itself, but panics when that fails.
    fn acquire(
        &mut self,
        device: &wgpu::Device,
        size: [u32; 2],
    ) -> Result<Option<wgpu::SurfaceTexture>, SurfaceError> {
        for _attempt in 0..2 {
            if self.configured.replace(size) != Some(size) {
                let (format, mode) = (self.format, PresentMode::Fifo);
                rend3::configure_surface(&self.surface, device, format, size.into(), mode);
            }
            match self.surface.get_current_texture() {
                Ok(texture) => return Ok(Some(texture)),
                Err(SurfaceError::Timeout) => break,
                Err(SurfaceError::Outdated | SurfaceError::Lost) => self.configured = None,
                Err(cause @ SurfaceError::OutOfMemory) => return Err(cause),
            }
        }
        Ok(None)
    }
}
