//! The device's copies of a frame's meshes, images and materials, slot for slot.

use rustc_hash::FxHashMap;

use super::blit::Blitter;
use super::buffer::filled;
use super::device::Gpu;
use super::images::GpuImage;
use super::layouts::Layouts;
use super::meshes::GpuMesh;
use super::shaded::{CodeKey, words_buffer};
use super::uniforms::MaterialUniform;
use crate::backend::{Frame, MapData, MaterialData, Table};
use crate::shader::Bound;
use crate::{Sampler, TextureFilter, Wrap};

#[derive(Debug)]
pub(super) struct Resources {
    pub meshes: Slots<GpuMesh>,
    pub images: Slots<GpuImage>,
    pub materials: Slots<GpuMaterial>,
    samplers: FxHashMap<(Sampler, u8), wgpu::Sampler>,
    /// What the materials were bound with.
    anisotropy: u8,
    pub white: GpuImage,
}

#[derive(Debug)]
pub(super) struct GpuMaterial {
    pub group: wgpu::BindGroup,
    /// What its shader reads, if it has one.
    words: Option<wgpu::Buffer>,
}

impl Resources {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            meshes: Slots(None),
            images: Slots(None),
            materials: Slots(None),
            samplers: FxHashMap::default(),
            anisotropy: 1,
            white: GpuImage::white(gpu),
        }
    }

    pub fn update(
        &mut self,
        gpu: &Gpu,
        layouts: &Layouts,
        blitter: &mut Blitter,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame<'_>,
    ) -> Result<(), String> {
        let Self { meshes, images, materials, samplers, anisotropy, white } = self;
        if std::mem::replace(anisotropy, frame.looks.anisotropy) != *anisotropy {
            *materials = Slots(None);
        }
        meshes.update(frame.meshes, |mesh, _| Ok(GpuMesh::new(gpu, layouts, mesh)))?;
        images.update(frame.images, |image, old| {
            GpuImage::new(gpu, blitter, encoder, image, old).map(Some)
        })?;
        let copied = premultiply_maps(gpu, blitter, encoder, frame, images);
        let mut bind = |material: &MaterialData| {
            let maps = material.maps().into_iter().chain(material.physical_maps().map(Some));
            let maps =
                maps.chain(material.shader.iter().flat_map(|it| &it.maps).flatten().map(Some));
            let maps = maps.map(|map| {
                let image = map.and_then(|map| images.get(map.image)).unwrap_or(white);
                let rules = map.map_or((Sampler::default(), 1), |map| {
                    (map.sampler, map.anisotropy(*anisotropy))
                });
                (image, samplers.entry(rules).or_insert_with(|| sampler(gpu, rules)).clone())
            });
            bind_material(gpu, layouts, (frame, material), &maps.collect::<Vec<_>>())
        };
        materials.update(frame.materials, |material, _| Ok(bind(material)))?;
        if !copied.is_empty() {
            for (slot, material) in frame.materials.iter() {
                if material.map.is_some_and(|map| copied.contains(&map.image))
                    && let (Some(old), Some(new)) = (materials.get_mut(slot), bind(material))
                {
                    *old = new;
                }
            }
        }
        let now = Bound::frame_words(frame);
        for words in materials.0.iter().flatten().flatten().filter_map(|it| it.words.as_ref()) {
            gpu.queue.write_buffer(words, 0, bytemuck::cast_slice(&now));
        }
        Ok(())
    }

    /// The texture and the sampler of a map.
    pub fn laid(&mut self, gpu: &Gpu, map: &MapData) -> (wgpu::TextureView, wgpu::Sampler) {
        let rules = (map.sampler, map.anisotropy(self.anisotropy));
        let sampler = self.samplers.entry(rules).or_insert_with(|| sampler(gpu, rules));
        (self.images.get(map.image).unwrap_or(&self.white).view.clone(), sampler.clone())
    }
}

/// Makes the premultiplied copies that this frame is the first to need, and lists their slots.
fn premultiply_maps(
    gpu: &Gpu,
    blitter: &mut Blitter,
    encoder: &mut wgpu::CommandEncoder,
    frame: &Frame<'_>,
    images: &mut Slots<GpuImage>,
) -> Vec<u32> {
    let batches = frame.views.iter().flat_map(|view| &view.draws.batches);
    let copied = batches.filter(|batch| batch.state.hides_clear_texels()).filter_map(|batch| {
        let slot = frame.materials.get(batch.material)?.map?.image;
        let (image, data) = (images.get_mut(slot)?, frame.images.get(slot)?);
        image.premultiply(gpu, blitter, encoder, data).then_some(slot)
    });
    copied.collect()
}

/// `maps` are the five that every material has a place for, then its physical ones, and then its shader's.
fn bind_material(
    gpu: &Gpu,
    layouts: &Layouts,
    (frame, material): (&Frame<'_>, &MaterialData),
    maps: &[(&GpuImage, wgpu::Sampler)],
) -> Option<GpuMaterial> {
    use wgpu::BindingResource::{Sampler, TextureView};
    let base = maps[0].0;
    let (physical_maps, shader) = (material.physical_maps().count(), material.shader.as_deref());
    let words = shader.map_or(Some(None), |shader| words_buffer(gpu, frame, shader).map(Some))?;
    let numbers = MaterialUniform::new(material, base.premultiplied().is_some());
    let numbers = filled(gpu, wgpu::BufferUsages::UNIFORM, &[numbers])?;
    let mut bound =
        maps.iter().flat_map(|(image, sampler)| [TextureView(&image.view), Sampler(sampler)]);
    let mut resources = vec![numbers.as_entire_binding()];
    resources.extend(bound.by_ref().take(10));
    resources.push(TextureView(base.premultiplied().unwrap_or(&base.view)));
    resources.extend(bound.by_ref().take(2 * physical_maps));
    resources.extend(words.iter().map(wgpu::Buffer::as_entire_binding).chain(bound));
    let group = gpu.bind(layouts.material(gpu, physical_maps, shader.map(CodeKey::of)), resources);
    Some(GpuMaterial { group, words })
}

fn sampler(gpu: &Gpu, (rules, anisotropy): (Sampler, u8)) -> wgpu::Sampler {
    let wrap = |wrap| match wrap {
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
    };
    let filter = |filter| match filter {
        TextureFilter::Nearest => wgpu::FilterMode::Nearest,
        TextureFilter::Linear => wgpu::FilterMode::Linear,
    };
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: wrap(rules.wrap_u),
        address_mode_v: wrap(rules.wrap_v),
        mag_filter: filter(rules.mag_filter),
        min_filter: filter(rules.min_filter),
        mipmap_filter: match rules.mip_filter {
            Some(TextureFilter::Linear) => wgpu::MipmapFilterMode::Linear,
            Some(TextureFilter::Nearest) | None => wgpu::MipmapFilterMode::Nearest,
        },
        // Just above 0 stays on the first level, and still tells shrinking from enlarging.
        lod_max_clamp: if rules.mip_filter.is_some() { 32.0 } else { 0.25 },
        anisotropy_clamp: anisotropy.into(),
        ..Default::default()
    })
}

/// One value for each full slot of a [`Table`]; nothing at all before the first update.
#[derive(Debug)]
pub(super) struct Slots<T>(Option<Vec<Option<T>>>);

impl<T> Slots<T> {
    pub fn get(&self, slot: u32) -> Option<&T> {
        self.0.as_ref()?.get(slot as usize)?.as_ref()
    }

    fn get_mut(&mut self, slot: u32) -> Option<&mut T> {
        self.0.as_mut()?.get_mut(slot as usize)?.as_mut()
    }

    /// Makes a value for each slot that is new or changed, given the one that it replaces.
    fn update<S>(
        &mut self,
        table: Table<'_, S>,
        mut make: impl FnMut(&S, Option<T>) -> Result<Option<T>, String>,
    ) -> Result<(), String> {
        let first = self.0.is_none();
        let values = self.0.get_or_insert_default();
        let mut set = |slot: u32, source: Option<&S>| {
            let slot = slot as usize;
            values.resize_with(values.len().max(slot + 1), || None);
            let old = values[slot].take();
            if let Some(source) = source {
                values[slot] = make(source, old)?;
            }
            Ok(())
        };
        if first {
            table.iter().try_for_each(|(slot, source)| set(slot, Some(source)))
        } else {
            table.changes().try_for_each(|(slot, source)| set(slot, source))
        }
    }
}
