//! Materials and textures with every number checked and made linear.

use std::sync::Arc;

use super::PhysicalData;
use crate::shader::{Bound, Stages};
use crate::{AlphaMode, Image, MaterialKind, Sampler, Side, TextureFilter, UvSet};

/// A material, less its base colour and opacity, which each instance has.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MaterialData {
    /// Linear emitted light.
    pub emissive: [f32; 3],
    /// From 0 to 1.
    pub metalness: f32,
    /// From 0 to 1.
    pub roughness: f32,
    /// Multiplies the X and Y of the normal map.
    pub normal_scale: f32,
    /// From 0 to 1.
    pub occlusion_strength: f32,
    /// The threshold of [`DrawState::alpha_test`](super::DrawState::alpha_test).
    pub alpha_cutoff: f32,
    /// Multiplies the base colour and alpha. A draw that blends or tests alpha weighs each texel's
    /// colour by its alpha when it filters, so that no hidden colour shows.
    pub map: Option<MapData>,
    /// Multiplies `emissive`.
    pub emissive_map: Option<MapData>,
    /// Green multiplies `roughness` and blue multiplies `metalness`.
    pub metalness_roughness_map: Option<MapData>,
    /// Tangent-space normals.
    pub normal_map: Option<MapData>,
    /// Red multiplies ambient and hemisphere light.
    pub occlusion_map: Option<MapData>,
    /// Whether fog applies.
    pub fog: bool,
    /// Whether exposure and tone mapping apply.
    pub tone_mapped: bool,
    /// As in [`Material`](crate::Material). Batches already take it into account.
    pub kind: MaterialKind,
    /// As in [`Material`](crate::Material). Batches already take it into account.
    pub alpha_mode: AlphaMode,
    /// As in [`Material`](crate::Material). Batches already take it into account.
    pub side: Side,
    /// As in [`Material`](crate::Material). Batches already take it into account.
    pub wireframe: bool,
    /// As in [`Material`](crate::Material). Batches already take it into account.
    pub flat_shading: bool,
    pub(crate) softness: f32,
    pub(crate) physical: Option<Box<PhysicalData>>,
    pub(crate) shader: Option<Arc<Bound>>,
}

impl MaterialData {
    /// The base, emissive, metalness-roughness, normal and occlusion maps, in that order.
    pub fn maps(&self) -> [Option<&MapData>; 5] {
        let Self { map, emissive_map, metalness_roughness_map, normal_map, occlusion_map, .. } =
            self;
        [map, emissive_map, metalness_roughness_map, normal_map, occlusion_map].map(Option::as_ref)
    }

    /// Those of its [`maps`](Self::maps) that it has, and then those of its physical part and its shader.
    pub(crate) fn all_maps(&self) -> impl Iterator<Item = &MapData> {
        let shader = self.shader.iter().flat_map(|shader| &shader.held);
        self.maps().into_iter().flatten().chain(self.physical_maps()).chain(shader)
    }

    pub(crate) fn stages(&self) -> Option<&Stages> {
        self.shader.as_deref().map(Bound::stages)
    }

    pub(crate) fn physical_maps(&self) -> impl Iterator<Item = &MapData> {
        self.physical.iter().flat_map(|physical| &physical.maps).flatten()
    }

    pub(crate) fn transmission(&self) -> f32 {
        self.physical.as_ref().map_or(0.0, |physical| physical.transmission)
    }

    /// What multiplies an instance's opacity in a shadow that fades.
    pub(crate) fn shadow_opacity(&self) -> f32 {
        1.0 - 0.75 * self.transmission()
    }

    /// Whether the emissive map is the base map again, and so has the same texels hidden.
    pub(crate) fn emits_base_map(&self) -> bool {
        let laid = |map: MapData| (map.image, map.uv_set, map.transform);
        self.map.is_some() && self.map.map(laid) == self.emissive_map.map(laid)
    }
}

/// One map of a material.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MapData {
    /// The slot of its image.
    pub image: u32,
    /// Wrapping and filtering.
    pub sampler: Sampler,
    /// The coordinates that it follows. A set that the mesh lacks reads as (0, 0).
    pub uv_set: UvSet,
    /// Two rows that turn (u, v, 1) into the coordinates to read.
    pub transform: [[f32; 3]; 2],
}

impl MapData {
    /// The most samples that it takes along a slant, when the scene allows `most`.
    pub(crate) fn anisotropy(&self, most: u8) -> u8 {
        let Sampler { mag_filter, min_filter, mip_filter, .. } = self.sampler;
        let smooth =
            [Some(mag_filter), Some(min_filter), mip_filter] == [Some(TextureFilter::Linear); 3];
        if smooth { most } else { 1 }
    }
}

/// What a texture is made from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum ImageData {
    /// A picture with straight alpha. Each mip level is half the last, rounded down, and the mean
    /// of it in linear light.
    #[non_exhaustive]
    Pixels {
        /// The full-size level. One with no pixels is drawn as white.
        image: Image,
        /// Whether red, green and blue are sRGB-encoded.
        srgb: bool,
    },
    /// What a [`View`](super::View) draws: sRGB-encoded, with one mip level.
    #[non_exhaustive]
    Target {
        /// In pixels; at least 1.
        width: u32,
        /// In pixels; at least 1.
        height: u32,
    },
}
