//! Skies, glow, soft contact, colour grades and the rest of a modern picture.
//!
//! All of it is off until a scene's [`Looks`] turn it on, and both built-in back ends draw it.
//!
//! ```
//! use playhouse_render::Scene;
//! use playhouse_render::looks::{Bloom, Looks};
//!
//! let mut scene = Scene::new();
//! scene.looks = Looks::modern().bloom(Bloom::default().intensity(0.5));
//! ```

mod daylight;
mod effects;
mod octahedral;
mod panorama;
mod prefilter;
mod probe;
mod radiance;
mod sky;

use serde::{Deserialize, Serialize};

pub use effects::{AmbientOcclusion, Bloom, ColorGrade, Vignette};
pub use panorama::Panorama;
pub use probe::Probe;
pub use sky::{Sky, SkySource};

pub(crate) use daylight::Daylight;
pub(crate) use octahedral::{Octahedral, SkyMaps};
pub(crate) use prefilter::Prefiltered;

use crate::{Color, ToneMapping};

/// What a [`Scene`](crate::Scene) adds to the plain picture. The default adds nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Looks {
    /// What surrounds the scene and lights it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sky: Option<Sky>,
    /// Whether light stays linear and unbounded until the picture is whole, so that fog and
    /// blending work on real amounts of it. Bloom, a grade, a vignette and glass turn this on by
    /// themselves. Such a picture is opaque.
    pub hdr: bool,
    /// The tone mapping to use while the [`Environment`](crate::Environment) has none.
    pub tone_mapping: ToneMapping,
    /// A glow around what is brighter than white.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bloom: Option<Bloom>,
    /// Darkening in corners, and where things touch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ambient_occlusion: Option<AmbientOcclusion>,
    /// A change to every colour.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grade: Option<ColorGrade>,
    /// Darkening towards the corners of the picture.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vignette: Option<Vignette>,
    /// Laid over the world by its alpha, under the screen pass.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fade: Option<Color>,
    /// Whether point lights with `cast_shadow` cast shadows. Each takes six shadow maps.
    pub point_shadows: bool,
    /// Whether a shadow is as faint as its caster's opacity, and that of glass fainter still. It
    /// makes every shadow's edge twice as soft.
    pub fading_shadows: bool,
    /// The most samples that keep a slanted texture sharp: 2, 4, 8 or 16, or 0 for none. Textures
    /// with a nearest filter or no mip levels take none.
    pub anisotropy: u8,
}

/// Writes setters that have the names of their fields.
macro_rules! setters {
    ($($(#[$doc:meta])* $field:ident: $kind:ty;)*) => {$(
        $(#[$doc])*
        #[must_use]
        pub fn $field(mut self, $field: $kind) -> Self {
            self.$field = $field.into();
            self
        }
    )*};
}
use setters;

impl Looks {
    /// A tasteful set: daylight that follows the sun, a little of every effect, and the better
    /// shadows and filtering.
    pub fn modern() -> Self {
        Self {
            sky: Some(Sky::daylight()),
            hdr: true,
            tone_mapping: ToneMapping::Neutral,
            bloom: Some(Bloom::default()),
            ambient_occlusion: Some(AmbientOcclusion::default()),
            grade: None,
            vignette: Some(Vignette::default()),
            fade: None,
            point_shadows: true,
            fading_shadows: true,
            anisotropy: 4,
        }
    }

    setters! {
        /// Sets the sky.
        sky: Sky;
        /// Sets whether light stays linear until the picture is whole.
        hdr: bool;
        /// Sets the tone mapping to use while the environment has none.
        tone_mapping: ToneMapping;
        /// Sets the glow around bright things.
        bloom: Bloom;
        /// Sets the darkening in corners.
        ambient_occlusion: AmbientOcclusion;
        /// Sets the colour grade.
        grade: ColorGrade;
        /// Sets the vignette.
        vignette: Vignette;
        /// Sets the colour that is laid over the world.
        fade: Color;
        /// Sets whether point lights can cast shadows.
        point_shadows: bool;
        /// Sets whether shadows fade with their casters.
        fading_shadows: bool;
        /// Sets the most samples that keep a slanted texture sharp.
        anisotropy: u8;
    }
}
