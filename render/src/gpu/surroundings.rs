//! The sky and the probes on the device.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use rustc_hash::FxHashMap;
use wgpu::{BindingResource, TextureUsages, TextureView};

use super::buffer::CachedBuffer;
use super::descriptors::{bilinear, depth_state, describe_pipeline, fragment_stage};
use super::device::Gpu;
use super::layouts::{Layouts, SAMPLER, TEXTURE};
use super::uniforms::columns;
use super::variant::Variant;
use crate::backend::{Frame, LooksData};
use crate::looks::{Octahedral, Prefiltered};

pub(super) const SOURCE: &str = concat!(
    include_str!("shaders/common.wgsl"),
    include_str!("shaders/view.wgsl"),
    include_str!("shaders/output.wgsl"),
    include_str!("shaders/sky.wgsl"),
);

const _: () = assert!(
    Prefiltered::WIDTH == 1024 && Prefiltered::LEVELS == 6 && Prefiltered::LEAST_SIDE == 16,
    "surroundings.wgsl must agree"
);

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct ProbeUniform {
    to_box: [[f32; 4]; 3],
    center: [f32; 4],
    half: [f32; 4],
    rows: [f32; 4],
}

#[derive(Debug)]
pub(super) struct Surroundings {
    /// The prefiltered sky and then each probe, one below another.
    pub atlas: TextureView,
    pub probes: CachedBuffer,
    /// What the atlas holds, each with its first row.
    held: Vec<(u32, Arc<Prefiltered>)>,
    picture: Option<(Arc<Octahedral>, wgpu::BindGroup)>,
    layout: wgpu::BindGroupLayout,
    pipelines: FxHashMap<(Variant, u32), wgpu::RenderPipeline>,
}

impl Surroundings {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            atlas: texture(gpu, [1, 1]),
            probes: CachedBuffer::new(gpu, "probes", wgpu::BufferUsages::STORAGE),
            held: Vec::new(),
            picture: None,
            layout: gpu.layout([TEXTURE, SAMPLER].map(|ty| (wgpu::ShaderStages::FRAGMENT, ty))),
            pipelines: FxHashMap::default(),
        }
    }

    /// Uploads what is new.
    pub fn update(&mut self, gpu: &Gpu, looks: &LooksData) -> Result<(), String> {
        let sky = looks.sky.as_ref().map(|sky| &sky.maps);
        let (maps, mut height) = (looks.probes.iter().map(|probe| &probe.light), 0);
        let wanted = sky.map(|sky| &sky.light).into_iter().chain(maps).map(|map| {
            height += map.side as u32;
            (height - map.side as u32, Arc::clone(map))
        });
        let wanted: Vec<_> = wanted.collect();
        if self.atlas.texture().height() != height.max(1) {
            let width = if height == 0 { 1 } else { Prefiltered::WIDTH as u32 };
            self.atlas = texture(gpu, [width, height.max(1)]);
            self.held.clear();
        }
        for (top, map) in &wanted {
            if !self.held.iter().any(|(row, held)| row == top && Arc::ptr_eq(held, map)) {
                write_rows(gpu, self.atlas.texture(), *top, &map.texels);
            }
        }
        let rows = wanted.iter().skip(usize::from(sky.is_some()));
        let probes = looks.probes.iter().zip(rows).map(|(probe, (top, map))| ProbeUniform {
            to_box: columns(&probe.to_box),
            center: probe.center.push(probe.fade).into(),
            half: probe.half.push(probe.intensity).into(),
            rows: [*top as f32, map.side as f32, 0.0, 0.0],
        });
        self.probes.set(gpu, &probes.collect::<Vec<_>>())?;
        self.held = wanted;

        let picture = sky.and_then(|sky| sky.picture.as_ref());
        self.picture
            .take_if(|(held, _)| !picture.is_some_and(|picture| Arc::ptr_eq(held, picture)));
        if let Some(picture) = picture.filter(|_| self.picture.is_none()) {
            let view = texture(gpu, [picture.side as u32; 2]);
            write_rows(gpu, view.texture(), 0, &picture.texels);
            let sampler = gpu.device.create_sampler(&bilinear());
            let resources =
                [BindingResource::TextureView(&view), BindingResource::Sampler(&sampler)];
            self.picture = Some((Arc::clone(picture), gpu.bind(&self.layout, resources)));
        }
        Ok(())
    }

    /// Draws the sky, if it shows, into a pass whose view is bound. It leaves group 1 changed.
    pub fn draw_sky(
        &mut self,
        gpu: &Gpu,
        layouts: &Layouts,
        pass: &mut wgpu::RenderPass<'_>,
        frame: &Frame<'_>,
    ) {
        let Some((_, group)) = &self.picture else { return };
        let variant = Variant::output(frame);
        pass.set_pipeline(self.pipelines.entry((variant, frame.samples)).or_insert_with(|| {
            let (shader, targets) =
                (gpu.shader("sky", &variant.expand(SOURCE)), [Some(variant.format().into())]);
            gpu.pipeline(&wgpu::RenderPipelineDescriptor {
                layout: Some(&gpu.pipeline_layout(&[Some(&layouts.view), Some(&self.layout)])),
                depth_stencil: Some(depth_state(wgpu::CompareFunction::GreaterEqual, false)),
                multisample: wgpu::MultisampleState { count: frame.samples, ..Default::default() },
                fragment: Some(fragment_stage(&shader, "fragment", &targets)),
                ..describe_pipeline(&shader, "vertex", &[])
            })
        }));
        pass.set_bind_group(1, group, &[]);
        pass.draw(0..3, 0..1);
    }
}

fn texture(gpu: &Gpu, size: [u32; 2]) -> TextureView {
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
    gpu.texture("surroundings", size, wgpu::TextureFormat::Rgb9e5Ufloat, 1, usage)
        .create_view(&Default::default())
}

/// Fills whole rows of a texture, from row `y` down.
fn write_rows(gpu: &Gpu, texture: &wgpu::Texture, y: u32, texels: &[u32]) {
    let width = texture.width();
    gpu.queue.write_texture(
        wgpu::TexelCopyTextureInfo {
            origin: wgpu::Origin3d { x: 0, y, z: 0 },
            ..texture.as_image_copy()
        },
        bytemuck::cast_slice(texels),
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(width * 4), ..Default::default() },
        wgpu::Extent3d { width, height: texels.len() as u32 / width, depth_or_array_layers: 1 },
    );
}
