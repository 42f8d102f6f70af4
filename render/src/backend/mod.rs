//! The contract between a [`Renderer`](crate::Renderer) and whatever puts pixels in memory.
//!
//! Games need nothing here. A back end receives one [`Frame`] at a time, which describes the
//! picture twice over, so that either kind of renderer can draw it:
//!
//! - as *tables* of meshes, images, materials and instances in stable slots, with the slots that
//!   changed since the last frame, for a renderer that keeps a scene of its own;
//! - as *passes* of culled, sorted [`Batch`]es that point into those tables, for one that does not.
//!
//! Everywhere, clip-space Y points up, depth is 1 on the near plane and 0 on the far one, the
//! depth test passes on greater or equal, and pictures are stored from the top row down.
//! `docs/rendering.md` gives the shading formulas.

mod batch;
mod frame;
mod instance;
mod lighting;
mod looks;
pub(crate) mod occlusion;
mod patches;
mod resources;
mod specular;

use std::fmt;

pub use batch::{Batch, Blend, Cull, DrawList, DrawState, Shading};
pub(crate) use frame::Portion;
pub use frame::{Frame, Presenting, Table, View};
pub use instance::InstanceData;
pub use lighting::{LightData, LightGrid, Lighting, ShadowMap, ShadowUpdate};
pub(crate) use patches::{Bounds, Patches};
pub use resources::{ImageData, MapData, MaterialData};
pub use specular::{SPECULAR_TABLE_SIZE, specular_table};

pub(crate) use looks::{
    BRIGHTEST, GradeData, LooksData, PhysicalData, ProbeData, SkyData, dither, halved,
};

use crate::RenderError;

/// Draws frames. Implement it to put a Playhouse scene through another renderer.
///
/// Methods that later versions add will have defaults, and what a [`Frame`] gains can be ignored at
/// the cost of not drawing it.
pub trait Backend: Send {
    /// A short name for messages, such as `"cpu"`.
    fn name(&self) -> &str;

    /// What it cannot draw. The renderer warns once of each that a scene uses.
    fn unsupported(&self) -> &[RenderFeature] {
        &[]
    }

    /// Whether it stretches a last view of another size over the picture, as a
    /// [render scale](crate::Renderer::set_render_scale) needs. If not, it is never given one.
    fn can_scale(&self) -> bool {
        false
    }

    /// Whether it draws the images that a pass
    /// [leaves out](crate::ScreenPass::leave_images_to_backend) of its pixels. Only this crate's can.
    #[doc(hidden)]
    fn draws_screen_images(&self) -> bool {
        false
    }

    /// Whether it builds a picture of several [panes](crate::Pane). Only this crate's can; any other
    /// is given the first alone, over the whole field.
    #[doc(hidden)]
    fn draws_panes(&self) -> bool {
        false
    }

    /// Takes in the frame's changes and draws it. The frame is never of zero size.
    ///
    /// # Errors
    /// When the device fails. The next frame then lists every slot as changed.
    fn draw(&mut self, frame: &Frame<'_>) -> Result<(), RenderError>;

    /// The last frame as sRGB RGBA bytes with premultiplied alpha, without padding, once it is
    /// finished.
    ///
    /// # Errors
    /// When the device fails.
    fn read_pixels(&mut self) -> Result<&[u8], RenderError>;

    /// How many pipelines it compiled for the last frame, if it has such things.
    fn compiled_pipelines(&self) -> usize {
        0
    }

    /// Waits until the last frame is finished.
    ///
    /// # Errors
    /// When the device fails.
    fn finish(&mut self) -> Result<(), RenderError> {
        Ok(())
    }
}

impl<B: Backend + ?Sized> Backend for Box<B> {
    fn name(&self) -> &str {
        B::name(self)
    }

    fn unsupported(&self) -> &[RenderFeature] {
        B::unsupported(self)
    }

    fn can_scale(&self) -> bool {
        B::can_scale(self)
    }

    fn draws_screen_images(&self) -> bool {
        B::draws_screen_images(self)
    }

    fn draws_panes(&self) -> bool {
        B::draws_panes(self)
    }

    fn draw(&mut self, frame: &Frame<'_>) -> Result<(), RenderError> {
        B::draw(self, frame)
    }

    fn read_pixels(&mut self) -> Result<&[u8], RenderError> {
        B::read_pixels(self)
    }

    fn compiled_pipelines(&self) -> usize {
        B::compiled_pipelines(self)
    }

    fn finish(&mut self) -> Result<(), RenderError> {
        B::finish(self)
    }
}

impl fmt::Debug for dyn Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Backend").field(&self.name()).finish()
    }
}

/// Something that a scene can use and a [`Backend`] may lack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum RenderFeature {
    /// Point lights.
    PointLights,
    /// Spot lights.
    SpotLights,
    /// Hemisphere lights.
    HemisphereLights,
    /// Shadows of any kind.
    Shadows,
    /// Meshes that do not both cast and receive, while shadows are drawn.
    ShadowFlags,
    /// Wireframe materials.
    Wireframe,
    /// Meshes of lines or points.
    LinesAndPoints,
    /// Layers other than 0.
    Layers,
    /// Skinned meshes.
    Skinning,
    /// Morph targets.
    MorphTargets,
    /// [`AlphaMode::Add`](crate::AlphaMode::Add).
    AdditiveBlending,
    /// Fog.
    Fog,
    /// Tone mapping.
    ToneMapping,
    /// Render modes other than shaded.
    RenderModes,
    /// Lines drawn over the world.
    OverlayLines,
    /// Mirrors, and cameras that draw into a texture.
    TextureCameras,
    /// A [`Sky`](crate::looks::Sky) or a [`Probe`](crate::looks::Probe).
    Skies,
    /// The linear path, bloom, ambient occlusion, a grade, a vignette or a fade.
    PictureEffects,
    /// Materials with a [`Physical`](crate::Physical) part.
    PhysicalMaterials,
    /// Shadows that have a strength below 1, or fade with their casters.
    FaintShadows,
    /// Anisotropic filtering.
    Anisotropy,
    /// Materials and screen effects that run a [`Shader`](crate::Shader).
    Shaders,
    /// More than one camera in a picture.
    Panes,
    /// Materials and particles with a [`softness`](field@crate::Material::softness).
    SoftEdges,
}
