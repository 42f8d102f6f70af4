//! Clears the parts of shadow maps that are out of date.

use std::ops::Range;

use super::buffer::CachedBuffer;
use super::descriptors::{depth_state, describe_pipeline};
use super::device::Gpu;
use crate::PixelRect;
use crate::backend::Lighting;

#[derive(Debug)]
pub(super) struct Eraser {
    /// Two opposite corners of each patch, in clip space.
    corners: Vec<[f32; 4]>,
    /// Each map's run of those. It is empty for a map that is cleared whole, or not at all.
    runs: Vec<Range<u32>>,
    buffer: CachedBuffer,
    pipeline: Option<wgpu::RenderPipeline>,
}

impl Eraser {
    pub fn new(gpu: &Gpu) -> Self {
        let buffer = CachedBuffer::new(gpu, "shadow patches", wgpu::BufferUsages::VERTEX);
        Self { corners: Vec::new(), runs: Vec::new(), buffer, pipeline: None }
    }

    pub fn update(&mut self, gpu: &Gpu, lighting: &Lighting) -> Result<(), String> {
        let size = lighting.shadow_size;
        let clip = |texel: u32| 2.0 * texel as f32 / size as f32 - 1.0;
        self.corners.clear();
        self.runs.clear();
        for map in &lighting.shadow_maps {
            let start = self.corners.len() as u32;
            if let Some(update) = map.update.as_ref().filter(|it| !it.patches.is_all()) {
                self.corners.extend(update.patches.runs([0, 0, size, size]).map(
                    |PixelRect { x, y, width, height }| {
                        [clip(x), -clip(y), clip(x + width), -clip(y + height)]
                    },
                ));
            }
            self.runs.push(start..self.corners.len() as u32);
        }
        self.buffer.set(gpu, &self.corners).map(drop)
    }

    /// Sets depth to 0 in the patches of a map, in a pass on that map.
    pub fn erase(&mut self, gpu: &Gpu, pass: &mut wgpu::RenderPass<'_>, map: usize) {
        pass.set_pipeline(self.pipeline(gpu));
        pass.set_vertex_buffer(0, self.buffer.raw().slice(..));
        pass.draw(0..4, self.runs[map].clone());
    }

    pub fn pipeline(&mut self, gpu: &Gpu) -> &wgpu::RenderPipeline {
        self.pipeline.get_or_insert_with(|| {
            let shader = gpu.shader("eraser", include_str!("shaders/eraser.wgsl"));
            let buffers = [Some(wgpu::VertexBufferLayout {
                array_stride: size_of::<[f32; 4]>() as u64,
                step_mode: wgpu::VertexStepMode::Instance,
                attributes: &wgpu::vertex_attr_array![0 => Float32x4],
            })];
            let topology = wgpu::PrimitiveTopology::TriangleStrip;
            gpu.pipeline(&wgpu::RenderPipelineDescriptor {
                primitive: wgpu::PrimitiveState { topology, ..Default::default() },
                depth_stencil: Some(depth_state(wgpu::CompareFunction::Always, true)),
                ..describe_pipeline(&shader, "vertex", &buffers)
            })
        })
    }
}
