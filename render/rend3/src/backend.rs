//! The back end itself.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use playhouse_render::backend::Frame;
use playhouse_render::{Backend, RenderError, RenderFeature};
use raw_window_handle::HasRawWindowHandle;
use rend3::types::{Camera, CameraProjection, Handedness, Surface, TextureFormat};
use rend3::{InstanceAdapterDevice, Renderer, RendererProfile};

use crate::lights::Lights;
use crate::objects::Objects;
use crate::picture::{Compositor, Picture};
use crate::routines::Routines;
use crate::window::Window;

const NAME: &str = "rend3";

const UNSUPPORTED: &[RenderFeature] = &[
    RenderFeature::PointLights,
    RenderFeature::SpotLights,
    RenderFeature::HemisphereLights,
    RenderFeature::ShadowFlags,
    RenderFeature::Wireframe,
    RenderFeature::LinesAndPoints,
    RenderFeature::Layers,
    RenderFeature::AdditiveBlending,
    RenderFeature::Fog,
    RenderFeature::ToneMapping,
    RenderFeature::RenderModes,
    RenderFeature::OverlayLines,
    RenderFeature::Shaders,
    RenderFeature::SoftEdges,
    RenderFeature::TextureCameras,
    RenderFeature::Skies,
    RenderFeature::PictureEffects,
    RenderFeature::PhysicalMaterials,
    RenderFeature::FaintShadows,
    RenderFeature::Anisotropy,
];

/// Draws Playhouse frames with rend3's stock routine.
///
/// Give it to `Engine::builder().custom_backend(..)`, or to the method of the same name on the
/// render crate's builder.
pub struct Rend3Backend {
    objects: Objects,
    lights: Lights,
    routines: Routines,
    compositor: Compositor,
    picture: Option<Picture>,
    window: Option<Window>,
    pixels: Vec<u8>,
    /// The first complaint of a device that we opened, since the last check.
    complaint: Arc<Mutex<Option<String>>>,
    renderer: Arc<Renderer>,
}

impl Rend3Backend {
    /// Makes a rend3 renderer of its own, with no window.
    ///
    /// # Errors
    /// When there is no adapter that rend3 can use.
    pub fn new() -> Result<Self, RenderError> {
        Self::on_device(open_device()?)
    }

    /// Makes a rend3 renderer of its own that shows every frame in `window`.
    ///
    /// Draw frames of the window's size. One that the window cannot show is still drawn, and can
    /// be read back.
    ///
    /// # Errors
    /// When there is no adapter that rend3 can use, or it cannot draw in the window.
    pub fn for_window<W>(window: Arc<W>) -> Result<Self, RenderError>
    where
        W: HasRawWindowHandle + Send + Sync + 'static,
    {
        let device = open_device()?;
        let window = Window::new(&device, window).map_err(error)?;
        Ok(Self { window: Some(window), ..Self::on_device(device)? })
    }

    /// Draws with the application's renderer, whose own objects and lights join the picture.
    ///
    /// Each frame sets that renderer's camera, and calls its `ready`. Device errors go to the
    /// application's handler.
    ///
    /// # Errors
    /// When the renderer is left-handed.
    pub fn with_renderer(renderer: Arc<Renderer>) -> Result<Self, RenderError> {
        if renderer.handedness != Handedness::Right {
            return Err(error(
                "the renderer is left-handed and Playhouse worlds are not; \
                 make it with `Handedness::Right`",
            ));
        }
        Ok(Self {
            objects: Objects::default(),
            lights: Lights::default(),
            routines: Routines::new(&renderer),
            compositor: Compositor::new(&renderer.device),
            picture: None,
            window: None,
            pixels: Vec::new(),
            complaint: Arc::default(),
            renderer,
        })
    }

    /// Shows every frame on the application's surface, which is set up in `format` at the frame's
    /// size.
    #[must_use]
    pub fn surface(mut self, surface: Arc<Surface>, format: TextureFormat) -> Self {
        self.window = Some(Window::borrowed(&self.renderer.device, surface, format));
        self
    }

    /// Sets how far from the camera shadows reach, in metres. Nearer gives crisper shadows.
    /// Default: 30. It is kept from 0.1 to 10,000.
    #[must_use]
    pub fn shadow_distance(mut self, metres: f32) -> Self {
        if !metres.is_nan() {
            self.lights.shadow_distance = metres.clamp(0.1, 1e4);
        }
        self
    }

    /// The rend3 renderer. Keep a clone to add objects of your own to the picture.
    pub fn renderer(&self) -> &Arc<Renderer> {
        &self.renderer
    }

    fn on_device(device: InstanceAdapterDevice) -> Result<Self, RenderError> {
        let complaint = Arc::new(Mutex::new(None));
        let sink = Arc::clone(&complaint);
        device.device.on_uncaptured_error(move |cause| {
            let line = || cause.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
            sink.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert_with(line);
        });
        let renderer = Renderer::new(device, Handedness::Right, None).map_err(error)?;
        let backend = Self { complaint, ..Self::with_renderer(renderer)? };
        backend.check()?;
        Ok(backend)
    }

    fn check(&self) -> Result<(), RenderError> {
        let complaint = self.complaint.lock().unwrap_or_else(PoisonError::into_inner).take();
        complaint.map_or(Ok(()), |cause| Err(error(cause)))
    }
}

impl Backend for Rend3Backend {
    fn name(&self) -> &str {
        NAME
    }

    fn unsupported(&self) -> &[RenderFeature] {
        UNSUPPORTED
    }

    fn draw(&mut self, frame: &Frame<'_>) -> Result<(), RenderError> {
        let renderer = &self.renderer;
        let size @ [width, height] = [frame.width, frame.height];
        let most = renderer.limits.max_texture_dimension_2d;
        if width.max(height) > most {
            return Err(error(format!(
                "the picture is {width}x{height} and this device allows {most} a side; \
                 draw a smaller one"
            )));
        }
        let view = frame.views.last().ok_or_else(|| error("the frame has no view"))?;
        self.lights.update(renderer, frame).map_err(error)?;
        self.objects.update(renderer, frame, &view.billboard);
        if !view.viewport.is_empty() {
            renderer.set_camera_data(Camera {
                projection: CameraProjection::Raw(to_glam(&view.projection)),
                view: to_glam(&view.view),
            });
        }

        self.picture.take_if(|picture| picture.size != size);
        let picture = self.picture.get_or_insert_with(|| Picture::new(&renderer.device, size));
        picture.prepare(renderer, frame, view.viewport);
        if self.window.is_none() {
            // With no display to set the pace, frames would pile up.
            renderer.device.poll(wgpu::Maintain::Wait);
        }
        self.routines.draw(renderer, frame, view.viewport, &self.compositor, picture);
        if let Some(window) = &mut self.window {
            window.show(renderer, picture).map_err(error)?;
        }
        self.check()
    }

    fn read_pixels(&mut self) -> Result<&[u8], RenderError> {
        let picture = self.picture.as_mut();
        let picture = picture.ok_or_else(|| error("there is no picture to read; draw one"))?;
        picture.read(&self.renderer, &mut self.pixels).map_err(error)?;
        self.check()?;
        Ok(&self.pixels)
    }

    fn finish(&mut self) -> Result<(), RenderError> {
        self.renderer.device.poll(wgpu::Maintain::Wait);
        self.check()
    }
}

impl fmt::Debug for Rend3Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rend3Backend")
            .field("adapter", &self.renderer.adapter_info.name)
            .field("profile", &self.renderer.profile)
            .finish_non_exhaustive()
    }
}

/// rend3's portable profile, which needs no optional device feature.
fn open_device() -> Result<InstanceAdapterDevice, RenderError> {
    let request = rend3::create_iad(None, None, Some(RendererProfile::CpuDriven), None);
    pollster::block_on(request).map_err(|cause| {
        error(format!("{cause}; install a graphics driver, or use the cpu back end"))
    })
}

pub(crate) fn to_glam(matrix: &playhouse_math::Mat4) -> glam::Mat4 {
    glam::Mat4::from_cols_slice(matrix.as_slice())
}

fn error(cause: impl ToString) -> RenderError {
    RenderError::backend(NAME, cause.to_string())
}
