//! Lines drawn over the world.

use rustc_hash::FxHashMap;

use super::buffer::CachedBuffer;
use super::descriptors::{depth_state, describe_pipeline, fragment_stage};
use super::device::Gpu;
use super::layouts::{COLOR, Layouts};
use super::uniforms::premultiplied;
use crate::OverlayLine;

const SOURCE: &str = concat!(include_str!("shaders/view.wgsl"), include_str!("shaders/lines.wgsl"));

#[derive(Debug)]
pub(super) struct Lines {
    /// A position and a colour for each end.
    ends: Vec<[f32; 7]>,
    buffer: CachedBuffer,
    by_samples: FxHashMap<u32, wgpu::RenderPipeline>,
}

impl Lines {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            ends: Vec::new(),
            buffer: CachedBuffer::new(gpu, "overlay lines", wgpu::BufferUsages::VERTEX),
            by_samples: FxHashMap::default(),
        }
    }

    pub fn update(&mut self, gpu: &Gpu, lines: &[OverlayLine]) -> Result<(), String> {
        self.ends.clear();
        for line in lines {
            let [r, g, b, a] = premultiplied(line.color);
            self.ends.extend([line.from, line.to].map(|end| [end.x, end.y, end.z, r, g, b, a]));
        }
        self.buffer.set(gpu, &self.ends).map(drop)
    }

    /// Draws into a pass whose view is already bound.
    pub fn draw(
        &mut self,
        gpu: &Gpu,
        layouts: &Layouts,
        pass: &mut wgpu::RenderPass<'_>,
        samples: u32,
    ) {
        if !self.ends.is_empty() {
            let pipeline = self.by_samples.entry(samples);
            pass.set_pipeline(pipeline.or_insert_with(|| compile(gpu, layouts, samples)));
            pass.set_vertex_buffer(0, self.buffer.raw().slice(..));
            pass.draw(0..self.ends.len() as u32, 0..1);
        }
    }
}

fn compile(gpu: &Gpu, layouts: &Layouts, samples: u32) -> wgpu::RenderPipeline {
    let shader = gpu.shader("lines", SOURCE);
    let buffers = [Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<[f32; 7]>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x4],
    })];
    let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    let targets = [Some(wgpu::ColorTargetState { blend, ..COLOR.into() })];
    let topology = wgpu::PrimitiveTopology::LineList;
    gpu.pipeline(&wgpu::RenderPipelineDescriptor {
        layout: Some(&gpu.pipeline_layout(&[Some(&layouts.view)])),
        primitive: wgpu::PrimitiveState { topology, ..Default::default() },
        depth_stencil: Some(depth_state(wgpu::CompareFunction::Always, false)),
        multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
        fragment: Some(fragment_stage(&shader, "fragment", &targets)),
        ..describe_pipeline(&shader, "vertex", &buffers)
    })
}
