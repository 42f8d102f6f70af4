//! A scene's [`Looks`](crate::looks::Looks) with every number checked, as the built-in back ends
//! draw them. `docs/looks.md` describes the passes.

use std::sync::Arc;

use playhouse_math::{Mat3, Vec3};

use super::{Batch, Frame, MapData, View};
use crate::Color;
use crate::looks::{AmbientOcclusion, Bloom, Prefiltered, SkyMaps};

/// The most light that a linear picture holds in a channel, which half precision can store.
pub(crate) const BRIGHTEST: f32 = 30_000.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct LooksData {
    /// Whether views are drawn in exposed, linear light and finished afterwards. Alpha then holds
    /// the share of each pixel that is to be tone mapped, which a background is only behind fog.
    pub linear: bool,
    pub sky: Option<SkyData>,
    /// Smallest first.
    pub probes: Vec<ProbeData>,
    /// These four are for the last view alone.
    pub bloom: Option<Bloom>,
    pub occlusion: Option<AmbientOcclusion>,
    pub grade: Option<GradeData>,
    pub fade: Option<Color>,
    /// Whether shadow maps are read through a box four texels wide, which evens out the
    /// [dither](dither) of faint casters.
    pub soft_shadows: bool,
    /// Whether any point light may have shadow maps.
    pub point_shadows: bool,
    /// From 1 to 16.
    pub anisotropy: u8,
}

impl LooksData {
    /// Whether there is a sky or a probe to light things.
    pub fn has_surroundings(&self) -> bool {
        self.sky.is_some() || !self.probes.is_empty()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct SkyData {
    pub maps: SkyMaps,
    pub intensity: f32,
    /// The cosine and sine of its rotation.
    pub turn: [f32; 2],
    /// The direction of the sun's disc, and its colour, which is black if there is none.
    pub to_sun: Vec3,
    pub disc: Vec3,
}

impl SkyData {
    /// The squared distances from `to_sun` between which the disc fades out.
    pub const DISC_EDGE: [f32; 2] = [1.2e-4, 3.2e-4];
}

#[derive(Clone, Debug)]
pub(crate) struct ProbeData {
    pub light: Arc<Prefiltered>,
    pub center: Vec3,
    /// Turns directions in the world into the axes of the box.
    pub to_box: Mat3,
    pub half: Vec3,
    pub fade: f32,
    pub intensity: f32,
}

/// The colour grade and the vignette. All but `balance` work on sRGB-encoded colour.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct GradeData {
    pub balance: [f32; 3],
    pub saturation: f32,
    pub contrast: f32,
    pub shadows: [f32; 3],
    pub highlights: [f32; 3],
    pub vignette_color: [f32; 3],
    pub vignette_strength: f32,
    pub vignette_radius: f32,
}

/// A [`Physical`](crate::Physical), checked and made linear.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PhysicalData {
    /// What a non-metal reflects head on, before `specular`.
    pub head_on: [f32; 3],
    pub specular: f32,
    pub clearcoat: f32,
    pub clearcoat_roughness: f32,
    pub clearcoat_normal_scale: f32,
    pub transmission: f32,
    pub thickness: f32,
    pub ior: f32,
    /// The base-2 logarithm of what a metre inside lets through.
    pub absorption: [f32; 3],
    /// Indexed by the constants of this type.
    pub maps: [Option<MapData>; 7],
}

impl PhysicalData {
    pub const SPECULAR: usize = 0;
    pub const SPECULAR_COLOR: usize = 1;
    pub const CLEARCOAT: usize = 2;
    pub const CLEARCOAT_ROUGHNESS: usize = 3;
    pub const CLEARCOAT_NORMAL: usize = 4;
    pub const TRANSMISSION: usize = 5;
    pub const THICKNESS: usize = 6;
}

/// The place of a pixel or texel in an ordered pattern of four by four, from 0 to 15.
pub(crate) const fn dither(x: usize, y: usize) -> usize {
    ((x ^ y) & 1) << 3 | (y & 1) << 2 | (x ^ y) & 2 | (y & 2) >> 1
}

/// The size of the next level of a picture that is halved again and again.
pub(crate) fn halved(size: [u32; 2]) -> [u32; 2] {
    size.map(|side| (side / 2).max(1))
}

impl View {
    /// How many times bloom halves the picture.
    pub(crate) fn bloom_levels(&self) -> u32 {
        self.width.min(self.height).max(16).ilog2() - 2
    }

    /// How many levels, the full-size one included, the picture behind glass has.
    pub(crate) fn backdrop_levels(&self) -> u32 {
        self.width.min(self.height).max(1).ilog2() + 1
    }

    /// The level of that picture which fully rough glass would read.
    pub(crate) fn blur_stops(&self) -> f32 {
        libm::log2f(self.viewport.width.max(1) as f32)
    }

    /// The size at which ambient occlusion is worked out. It covers the viewport.
    pub(crate) fn occlusion_size(&self) -> [u32; 2] {
        [self.viewport.width, self.viewport.height].map(|side| side.div_ceil(2).max(1))
    }

    /// The batches that draw the depth for ambient occlusion.
    pub(crate) fn occluders(&self) -> impl Iterator<Item = Batch> {
        let batches = self.draws.batches.iter();
        batches.filter_map(|batch| Some(Batch { state: batch.state.occluding()?, ..batch.clone() }))
    }
}

impl Frame<'_> {
    /// What a linear view is cleared to.
    pub(crate) fn linear_background(&self) -> [f32; 4] {
        let [r, g, b, a] = self.background.to_rgba8().map(|byte| f32::from(byte) / 255.0);
        let [r, g, b, _] = Color::rgb(r * a, g * a, b * a).to_linear();
        [r, g, b, f32::from(self.fog.is_some())]
    }

    /// The fog's colour in a linear view.
    pub(crate) fn linear_haze(&self) -> [f32; 3] {
        let [r, g, b, _] = self.fog.map_or([0.0; 4], |fog| fog.color().to_linear());
        [r, g, b].map(|channel| channel.min(BRIGHTEST))
    }
}
