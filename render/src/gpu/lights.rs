//! Lights, their masks and their shadow maps on the device.

use wgpu::{BindingResource, BufferUsages, TextureUsages};

use super::buffer::{Binding, CachedBuffer};
use super::descriptors::{bilinear, describe_texture};
use super::device::Gpu;
use super::layouts::{DEPTH, Layouts};
use super::surroundings::Surroundings;
use super::uniforms::{LightUniform, ShadowUniform};
use crate::PixelRect;
use crate::backend::{LightData, Lighting, SPECULAR_TABLE_SIZE, specular_table};
use crate::renderer::{MOST_CASCADES, MOST_MAPS_WITH_POINTS};

/// So many lights fit the smallest uniform that a device may have, which is quicker to read than
/// storage.
pub(super) const FEW_LIGHTS: usize = 256;

const _: () = assert!(
    MOST_CASCADES == 5 && MOST_MAPS_WITH_POINTS == 56,
    "view.wgsl and shadows.wgsl must agree"
);

/// The point and spot lights that a shader has code for. Each kind includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Lamps {
    None,
    /// Point lights that cast no shadow.
    Plain,
    Any,
}

impl Lamps {
    fn of(light: &LightData) -> Self {
        if light.cone.is_none() && light.shadows.is_empty() { Self::Plain } else { Self::Any }
    }
}

/// A bit for each of the point and spot lights that is plain, if they are few.
pub(super) fn plain_lamps(lighting: &Lighting) -> [u32; FEW_LIGHTS / 32] {
    let mut words = [0; _];
    for (at, light) in lighting.local.iter().enumerate().filter(|_| are_few(lighting)) {
        words[at / 32] |= u32::from(Lamps::of(light) == Lamps::Plain) << (at % 32);
    }
    words
}

pub(super) fn are_few(lighting: &Lighting) -> bool {
    lighting.directional.len() + lighting.local.len() <= FEW_LIGHTS
}

#[derive(Debug)]
pub(super) struct Lights {
    /// What the frame's lights need.
    pub lamps: Lamps,
    few_lights: CachedBuffer,
    many_lights: CachedBuffer,
    masks: CachedBuffer,
    maps: CachedBuffer,
    depths: Depths,
    comparison: wgpu::Sampler,
    specular: wgpu::TextureView,
    bilinear: wgpu::Sampler,
    binding: Binding<([wgpu::Buffer; 5], [wgpu::TextureView; 3])>,
}

/// The shadow maps, as the layers of one texture.
#[derive(Debug)]
struct Depths {
    size: u32,
    all: wgpu::TextureView,
    layers: Vec<wgpu::TextureView>,
}

impl Depths {
    fn new(gpu: &Gpu, size: u32, count: u32) -> Self {
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT;
        let mut descriptor = describe_texture("shadow maps", [size; 2], DEPTH, usage);
        descriptor.size.depth_or_array_layers = count.max(1);
        let texture = gpu.device.create_texture(&descriptor);
        let view = |dimension, base_array_layer, array_layer_count| {
            texture.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(dimension),
                base_array_layer,
                array_layer_count,
                ..Default::default()
            })
        };
        Self {
            size,
            all: view(wgpu::TextureViewDimension::D2Array, 0, None),
            layers: (0..count).map(|i| view(wgpu::TextureViewDimension::D2, i, Some(1))).collect(),
        }
    }
}

impl Lights {
    pub fn new(gpu: &Gpu) -> Self {
        let side = SPECULAR_TABLE_SIZE as u32;
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
        let specular = gpu.texture("specular", [side; 2], wgpu::TextureFormat::Rg16Float, 1, usage);
        let table = specular_table().map(|pair| pair.map(half));
        gpu.write_pixels(&specular, bytemuck::cast_slice(&table), PixelRect::new(0, 0, side, side));
        let maps = MOST_MAPS_WITH_POINTS * size_of::<ShadowUniform>();
        Self {
            lamps: Lamps::None,
            few_lights: CachedBuffer::uniform(
                gpu,
                "lights",
                FEW_LIGHTS * size_of::<LightUniform>(),
            ),
            many_lights: CachedBuffer::new(gpu, "lights", BufferUsages::STORAGE),
            masks: CachedBuffer::new(gpu, "light masks", BufferUsages::STORAGE),
            maps: CachedBuffer::uniform(gpu, "shadow maps", maps),
            depths: Depths::new(gpu, 1, 0),
            comparison: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                compare: Some(wgpu::CompareFunction::GreaterEqual),
                ..bilinear()
            }),
            specular: specular.create_view(&Default::default()),
            bilinear: gpu.device.create_sampler(&bilinear()),
            binding: Binding::new(),
        }
    }

    /// Takes in the lights and the masks of every view.
    pub fn update(&mut self, gpu: &Gpu, lighting: &Lighting, masks: &[u32]) -> Result<(), String> {
        let lights = lighting.directional.iter().chain(&lighting.local);
        let lights: Vec<_> = lights.map(LightUniform::new).collect();
        let buffer = if are_few(lighting) { &mut self.few_lights } else { &mut self.many_lights };
        buffer.set(gpu, &lights)?;
        self.lamps = lighting.local.iter().map(Lamps::of).max().unwrap_or(Lamps::None);
        self.masks.set(gpu, masks)?;
        let maps: Vec<_> = lighting.shadow_maps.iter().map(ShadowUniform::new).collect();
        self.maps.set(gpu, &maps)?;

        let size = if maps.is_empty() { 1 } else { lighting.shadow_size };
        if (size, maps.len()) != (self.depths.size, self.depths.layers.len()) {
            let (side, layers) =
                (gpu.limits.max_texture_dimension_2d, gpu.limits.max_texture_array_layers);
            if size > side || maps.len() > layers as usize {
                return Err(format!(
                    "the lights need {} shadow maps of {size} texels a side, and this device \
                     allows {layers} of {side}; use fewer or smaller ones",
                    maps.len()
                ));
            }
            self.depths = Depths::new(gpu, size, maps.len() as u32);
        }
        Ok(())
    }

    /// Group 2, with `screen` as its ambient occlusion or its picture behind glass.
    pub fn group(
        &mut self,
        gpu: &Gpu,
        layouts: &Layouts,
        surroundings: &Surroundings,
        screen: &wgpu::TextureView,
    ) -> wgpu::BindGroup {
        use BindingResource::{Sampler, TextureView};
        let buffers =
            [&self.many_lights, &self.masks, &self.maps, &surroundings.probes, &self.few_lights];
        let textures = [&self.depths.all, &surroundings.atlas, screen];
        let key = (buffers.map(|buffer| buffer.raw().clone()), textures.map(Clone::clone));
        let group = self.binding.get(key, |(buffers, textures)| {
            let [many, masks, maps, probes, few] =
                buffers.each_ref().map(wgpu::Buffer::as_entire_binding);
            let [depths, atlas, screen] = textures.each_ref().map(TextureView);
            let (comparison, bilinear) = (Sampler(&self.comparison), Sampler(&self.bilinear));
            let specular = TextureView(&self.specular);
            let all = [
                many, masks, maps, depths, comparison, specular, bilinear, probes, atlas, screen,
                few,
            ];
            gpu.bind(&layouts.lighting, all)
        });
        group.clone()
    }

    /// What to draw each shadow map into.
    pub fn shadow_targets(&self) -> &[wgpu::TextureView] {
        &self.depths.layers
    }
}

/// The bits of the nearest half-precision number to one from 0 to 2.
fn half(value: f32) -> u16 {
    // Scaling by 2^-112 moves the exponent to where half precision keeps it.
    let scaled = value.clamp(0.0, 2.0) * f32::from_bits(15 << 23);
    ((scaled.to_bits() + (1 << 12)) >> 13) as u16
}

#[cfg(test)]
mod tests {
    #[test]
    fn half_precision_is_exact_where_it_can_be() {
        let values = [0.0, 1.0, 0.5, 0.75, 1.0 / 16_777_216.0, 1.0 / 3.0];
        assert_eq!(values.map(super::half), [0, 0x3c00, 0x3800, 0x3a00, 1, 0x3555]);
    }
}
