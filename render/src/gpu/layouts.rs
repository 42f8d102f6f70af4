//! The bind groups of the world pass, and the formats that it draws in.

use std::sync::OnceLock;

use wgpu::{BindingType, SamplerBindingType, ShaderStages, TextureSampleType};

use super::device::Gpu;
use super::shaded::{self, CodeKey};
use super::uniforms::ViewUniform;
use crate::shader::fields::MOST_TEXTURES;

/// Shaders write sRGB-encoded values, and they are blended as they are.
pub(super) const COLOR: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
/// What a linear view is drawn in.
pub(super) const LIGHT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;
pub(super) const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

pub(super) const TEXTURE: BindingType = BindingType::Texture {
    sample_type: TextureSampleType::Float { filterable: true },
    view_dimension: wgpu::TextureViewDimension::D2,
    multisampled: false,
};
pub(super) const SAMPLER: BindingType = BindingType::Sampler(SamplerBindingType::Filtering);
pub(super) const STORAGE: BindingType =
    buffer(wgpu::BufferBindingType::Storage { read_only: true });

pub(super) const fn buffer(ty: wgpu::BufferBindingType) -> BindingType {
    BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

/// Groups 0 to 3, in order.
///
/// The lavapipe of Mesa 22.3 crashes on a branch that depends only on a pipeline's fourth uniform
/// buffer or a later one. Materials have such branches, so they come before the lights, which have none.
#[derive(Debug)]
pub(super) struct Layouts {
    pub view: wgpu::BindGroupLayout,
    /// By the number of physical maps, and then of a shader's bindings over two, rounded up. Each is made when it is first needed.
    materials: [[OnceLock<wgpu::BindGroupLayout>; MOST_TEXTURES + 2]; 8],
    pub lighting: wgpu::BindGroupLayout,
    pub morphs: wgpu::BindGroupLayout,
    /// What a soft draw has in place of morphs: the depth of all that is opaque.
    pub solid: wgpu::BindGroupLayout,
}

impl Layouts {
    pub fn new(gpu: &Gpu) -> Self {
        let view = BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: true,
            min_binding_size: wgpu::BufferSize::new(size_of::<ViewUniform>() as u64),
        };
        let depths = |view_dimension| BindingType::Texture {
            sample_type: TextureSampleType::Depth,
            view_dimension,
            multisampled: false,
        };
        let shadows = depths(wgpu::TextureViewDimension::D2Array);
        let comparison = BindingType::Sampler(SamplerBindingType::Comparison);
        let uniform = buffer(wgpu::BufferBindingType::Uniform);
        let lights = [STORAGE, STORAGE, uniform, shadows, comparison, TEXTURE, SAMPLER];
        let lighting = lights.into_iter().chain([STORAGE, TEXTURE, TEXTURE, uniform]);
        Self {
            view: gpu
                .layout([(ShaderStages::VERTEX_FRAGMENT, view), (ShaderStages::VERTEX, STORAGE)]),
            lighting: gpu.layout(lighting.map(fragment)),
            materials: Default::default(),
            morphs: gpu.layout([(ShaderStages::VERTEX, STORAGE)]),
            solid: gpu.layout([fragment(depths(wgpu::TextureViewDimension::D2))]),
        }
    }

    /// Group 1, for a material with this many physical maps.
    pub fn material(
        &self,
        gpu: &Gpu,
        physical_maps: usize,
        shader: Option<CodeKey>,
    ) -> &wgpu::BindGroupLayout {
        let textures = shader.map(CodeKey::texture_count);
        self.materials[physical_maps][textures.map_or(0, |count| count + 1)].get_or_init(|| {
            let maps = |count| std::iter::repeat_n([TEXTURE, SAMPLER], count).flatten();
            let numbers = [buffer(wgpu::BufferBindingType::Uniform)].into_iter();
            let own =
                numbers.chain(maps(5)).chain([TEXTURE]).chain(maps(physical_maps)).map(fragment);
            let users = textures.into_iter().flat_map(shaded::bindings);
            gpu.layout(own.chain(users.map(|binding| (ShaderStages::VERTEX_FRAGMENT, binding))))
        })
    }
}

fn fragment(binding: BindingType) -> (ShaderStages, BindingType) {
    (ShaderStages::FRAGMENT, binding)
}
