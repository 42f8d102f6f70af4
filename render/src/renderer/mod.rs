//! Culls, sorts and batches a scene once, for whichever back end draws it.

mod batcher;
mod builder;
mod cameras;
mod features;
#[cfg_attr(not(feature = "gpu"), expect(dead_code, reason = "only pipelines need it"))]
mod foresight;
mod frustum;
mod lights;
mod looks;
mod plan;
mod probes;
mod shadow_damage;
mod shadow_fit;
mod shadows;
mod shot;
mod state;
mod views;

use std::fmt;

pub use builder::{Antialiasing, BackendChoice, RendererBuilder};
pub(crate) use foresight::Foresight;
#[cfg(feature = "gpu")]
pub(crate) use foresight::Outlook;
pub(crate) use lights::reach;
#[cfg(feature = "gpu")]
pub(crate) use {shadow_fit::MOST_CASCADES, shadows::MOST_MAPS_WITH_POINTS};

use crate::backend::Presenting;
use crate::warnings::warn;
use crate::{Backend, Image, RenderError, RenderFeature, Scene, ScreenLayer, Viewport};

/// What the last frame held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RenderStats {
    /// Instanced draws of the world, those of mirrors and texture cameras included.
    pub draw_calls: usize,
    /// Triangles in those draws.
    pub triangles: usize,
    /// Meshes in those draws: the ones that culling left.
    pub instances: usize,
    /// Instanced draws into shadow maps. It is 0 while nothing that casts a shadow changes.
    pub shadow_draw_calls: usize,
    /// Instances that the back end was told to take in again.
    pub uploaded_instances: usize,
    /// Lights that shine. All ambient lights count as one, as do all hemisphere lights and the sky.
    pub lights: usize,
    /// Distinct vertex buffers that the back end holds.
    pub meshes: usize,
    /// Distinct textures that the back end holds.
    pub textures: usize,
    /// Pipelines that were compiled for this frame, each of which holds it up. They are compiled for
    /// all that a scene holds as soon as it does, so this is 0 while a level is played.
    pub compiled_pipelines: usize,
}

/// Draws [`Scene`]s.
///
/// ```
/// use playhouse_math::ORIGIN;
/// use playhouse_render::{BackendChoice, Color, Mesh, Renderer, Scene};
///
/// let mut scene = Scene::new();
/// scene.add(&Mesh::sphere(2.0).color(Color::RED).unlit(), ORIGIN);
///
/// let mut renderer = Renderer::builder().size(64, 36).backend(BackendChoice::Cpu).build()?;
/// renderer.draw(&mut scene)?;
/// assert_eq!(renderer.screenshot()?.pixel(32, 18), Some(Color::RED));
/// assert_eq!(renderer.stats().draw_calls, 1);
/// # Ok::<(), playhouse_render::RenderError>(())
/// ```
pub struct Renderer {
    backend: Box<dyn Backend>,
    viewport: Viewport,
    antialiasing: Antialiasing,
    shadow_size: u32,
    render_scale: f32,
    presenting: Presenting,
    plan: plan::Plan,
    probes: probes::Probes,
    stats: RenderStats,
    /// The size of the picture that the back end holds.
    picture: Option<[u32; 2]>,
    missed: Vec<RenderFeature>,
}

impl fmt::Debug for Renderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Renderer")
            .field("backend", &self.backend.name())
            .field("viewport", &self.viewport)
            .field("stats", &self.stats)
            .finish_non_exhaustive()
    }
}

impl Renderer {
    /// The most pixels along either side of a picture.
    pub const MAX_SIZE: u32 = 16384;

    /// A renderer for pictures of this many pixels, with every other option at its default.
    ///
    /// # Errors
    /// When `PLAYHOUSE_BACKEND` names a back end that cannot start.
    pub fn new(width: u32, height: u32) -> Result<Self, RenderError> {
        Self::builder().size(width, height).build()
    }

    /// Starts a list of options.
    pub fn builder() -> RendererBuilder {
        RendererBuilder::default()
    }

    fn with_backend(backend: Box<dyn Backend>, viewport: Viewport) -> Self {
        let (antialiasing, shadow_size, plan, probes, stats, picture, missed) = Default::default();
        let (render_scale, presenting) = (1.0, Presenting::Vsync);
        Self {
            backend,
            viewport,
            antialiasing,
            shadow_size,
            render_scale,
            presenting,
            plan,
            probes,
            stats,
            picture,
            missed,
        }
    }

    /// Draws a scene. A picture of zero size draws nothing.
    ///
    /// # Errors
    /// When the picture is larger than [`MAX_SIZE`](Self::MAX_SIZE), or the back end fails.
    pub fn draw(&mut self, scene: &mut Scene) -> Result<(), RenderError> {
        self.draw_frame(scene, None)
    }

    /// Draws a scene with the screen pass on top. A layer made for another size is left out.
    ///
    /// # Errors
    /// As for [`draw`](Self::draw).
    pub fn draw_with_screen(
        &mut self,
        scene: &mut Scene,
        screen: &ScreenLayer,
    ) -> Result<(), RenderError> {
        let fits =
            (screen.width(), screen.height()) == (self.viewport.width(), self.viewport.height());
        self.draw_frame(scene, Some(screen).filter(|screen| fits && !screen.is_empty()))
    }

    /// Whether the back end draws a screen pass's images faster than the pass does. Give the answer
    /// to [`ScreenPass::leave_images_to_backend`](crate::ScreenPass::leave_images_to_backend).
    pub fn draws_screen_images(&self) -> bool {
        self.backend.draws_screen_images()
    }

    fn draw_frame(
        &mut self,
        scene: &mut Scene,
        overlay: Option<&ScreenLayer>,
    ) -> Result<(), RenderError> {
        let (width, height) = (self.viewport.width(), self.viewport.height());
        if width.max(height) > Self::MAX_SIZE {
            return Err(RenderError::PictureSize { width, height });
        }
        (self.picture, self.stats) = Default::default();
        if width.min(height) == 0 {
            return Ok(());
        }
        self.draw_cameras(scene, overlay).inspect_err(|_| self.stats = RenderStats::default())?;
        self.picture = Some([width, height]);
        Ok(())
    }

    /// The pixels that the world is drawn in.
    fn world_viewport(&self) -> Viewport {
        /// Every graphics adapter makes textures of this many pixels a side.
        const SAFE_SIDE: f32 = 8192.0;
        if self.render_scale == 1.0 {
            return self.viewport;
        }
        let size = [self.viewport.width(), self.viewport.height()].map(|side| side as f32);
        let scale = self.render_scale.min((SAFE_SIDE / size[0].max(size[1])).max(1.0));
        let [width, height] = size.map(|side| (side * scale).round().max(1.0) as u32);
        Viewport::new(self.viewport.logical_size(), width, height)
    }

    /// The last frame as sRGB RGBA bytes with premultiplied alpha, in rows from the top. There are
    /// none before the first frame, or after one of zero size. The cpu back end copies nothing.
    ///
    /// # Errors
    /// When the back end fails.
    pub fn pixels(&mut self) -> Result<&[u8], RenderError> {
        if self.picture.is_none() { Ok(&[]) } else { self.backend.read_pixels() }
    }

    /// The last frame as an image.
    ///
    /// # Errors
    /// When nothing has been drawn, or the back end fails.
    pub fn screenshot(&mut self) -> Result<Image, RenderError> {
        let Some([width, height]) = self.picture else {
            return Err(match (self.viewport.width(), self.viewport.height()) {
                (1.., 1..) => RenderError::NothingDrawn,
                (width, height) => RenderError::PictureSize { width, height },
            });
        };
        let mut rgba = self.backend.read_pixels()?.to_vec();
        for [r, g, b, a] in
            rgba.as_chunks_mut().0.iter_mut().filter(|pixel| (1..255).contains(&pixel[3]))
        {
            let alpha = u32::from(*a);
            for channel in [r, g, b] {
                *channel = ((u32::from(*channel) * 255 + alpha / 2) / alpha).min(255) as u8;
            }
        }
        Image::from_rgba(width, height, rgba)
    }

    /// Waits until the back end has finished the last frame, as a timing needs.
    ///
    /// # Errors
    /// When the back end fails.
    pub fn finish(&mut self) -> Result<(), RenderError> {
        self.backend.finish()
    }

    /// Sets the size of the next pictures in pixels, which are also their logical units.
    pub fn resize(&mut self, width: u32, height: u32) {
        self.viewport = Viewport::unscaled(width, height);
    }

    /// Sets the size of the next pictures, and the letterboxed field that the camera fills.
    pub fn set_viewport(&mut self, viewport: Viewport) {
        self.viewport = viewport;
    }

    /// The size of the next picture, and its field.
    pub fn viewport(&self) -> Viewport {
        self.viewport
    }

    /// Sets how edges are smoothed.
    pub fn set_antialiasing(&mut self, antialiasing: Antialiasing) {
        self.antialiasing = antialiasing;
    }

    /// How edges are smoothed.
    pub fn antialiasing(&self) -> Antialiasing {
        self.antialiasing
    }

    /// Sets the side of each shadow map in texels, rounded up to a power of two from 64 to 4096.
    /// Larger maps give crisper shadows, and take longer to draw.
    pub fn set_shadow_size(&mut self, texels: u32) {
        self.shadow_size = texels.clamp(64, 4096).next_power_of_two();
    }

    /// The side of each shadow map in texels.
    pub fn shadow_size(&self) -> u32 {
        self.shadow_size
    }

    /// Draws the world at this share of the picture's width and height, from 0.25 to 2, and stretches
    /// it to fit. The screen pass stays sharp. A back end that cannot is warned of, and keeps to 1.
    pub fn set_render_scale(&mut self, scale: f32) {
        if self.backend.can_scale() {
            self.render_scale = if scale.is_nan() { 1.0 } else { scale.clamp(0.25, 2.0) };
        } else if scale != 1.0 {
            warn(format_args!("the {} back end has no render scale", self.backend.name()));
        }
    }

    /// The share of the picture's width and height that the world is drawn at. Default: 1.
    pub fn render_scale(&self) -> f32 {
        self.render_scale
    }

    /// Sets how a back end that has a window shows the next pictures. Default: with vsync.
    pub fn set_presenting(&mut self, presenting: Presenting) {
        self.presenting = presenting;
    }

    /// What the last frame held.
    pub fn stats(&self) -> RenderStats {
        self.stats
    }

    /// `"gpu"`, `"cpu"`, or the name of a custom back end.
    pub fn backend_name(&self) -> &str {
        self.backend.name()
    }

    /// What scenes have used so far that the back end cannot draw. Each was logged once.
    pub fn missed_features(&self) -> &[RenderFeature] {
        &self.missed
    }
}
