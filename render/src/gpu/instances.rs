//! Instances on the device.
//!
//! Each stays in its slot, and is uploaded only when it changes. A compute pass copies them into
//! drawing order, so that vertex shaders read them as plain attributes, and a moving camera costs
//! four bytes an instance. When most of them have changed, they are uploaded in drawing order instead.

use std::ops::Range;

use wgpu::BufferUsages;

use super::buffer::{Binding, Buffer, CachedBuffer};
use super::device::Gpu;
use super::layouts::{self, STORAGE};
use crate::backend::{Frame, InstanceData};

/// The workgroup size of gather.wgsl.
const GROUP: usize = 256;

/// Changed runs this close together go up as one, which costs less than a second upload.
const GAP: u32 = 32;

const _: () = assert!(size_of::<InstanceData>() == 80, "gather.wgsl and LAYOUT must agree");

pub(super) const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
    array_stride: size_of::<InstanceData>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &[
        attribute(0, wgpu::VertexFormat::Float32x4, 0),
        attribute(1, wgpu::VertexFormat::Float32x4, 16),
        attribute(2, wgpu::VertexFormat::Float32x4, 32),
        attribute(3, wgpu::VertexFormat::Float32x4, std::mem::offset_of!(InstanceData, color)),
        attribute(4, wgpu::VertexFormat::Uint32, std::mem::offset_of!(InstanceData, pose)),
    ],
};

const fn attribute(location: u32, format: wgpu::VertexFormat, at: usize) -> wgpu::VertexAttribute {
    wgpu::VertexAttribute { format, offset: at as u64, shader_location: location }
}

#[derive(Debug)]
pub(super) struct Instances {
    slots: Buffer,
    /// Whether `slots` held every instance of the last frame.
    filled: bool,
    order: CachedBuffer,
    ordered: Buffer,
    /// Scratch space for what is uploaded to `ordered`.
    gathered: Vec<InstanceData>,
    layout: wgpu::BindGroupLayout,
    gather: wgpu::ComputePipeline,
    binding: Binding<[wgpu::Buffer; 3]>,
}

impl Instances {
    pub fn new(gpu: &Gpu) -> Self {
        let output = layouts::buffer(wgpu::BufferBindingType::Storage { read_only: false });
        let bindings = [STORAGE, STORAGE, output];
        let layout = gpu.layout(bindings.map(|ty| (wgpu::ShaderStages::COMPUTE, ty)));
        let gather = gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some("gather"),
            layout: Some(&gpu.pipeline_layout(&[Some(&layout)])),
            module: &gpu.shader("gather", include_str!("shaders/gather.wgsl")),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        Self {
            slots: Buffer::new(gpu, "instances", BufferUsages::STORAGE),
            filled: false,
            order: CachedBuffer::new(gpu, "draw lists", BufferUsages::STORAGE),
            ordered: Buffer::new(gpu, "draws", BufferUsages::STORAGE | BufferUsages::VERTEX),
            gathered: Vec::new(),
            layout,
            gather,
            binding: Binding::new(),
        }
    }

    /// The instances named by the last `order`, one after another.
    pub fn ordered(&self) -> &wgpu::Buffer {
        self.ordered.raw()
    }

    pub fn update(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame<'_>,
        order: &[u32],
    ) -> Result<(), String> {
        let all = frame.instances;
        self.ordered.fit(gpu, order.len() * size_of::<InstanceData>())?;
        let changed: usize = frame.changed_instances.iter().map(Range::len).sum();
        if 2 * changed > all.len().max(order.len()) {
            self.gathered.clear();
            self.gathered.extend(order.iter().map(|&slot| all[slot as usize]));
            self.ordered.write(gpu, 0, &self.gathered);
            self.filled = false;
            return Ok(());
        }
        let whole = self.slots.fit(gpu, size_of_val(all))? || !self.filled;
        self.filled = true;
        if whole {
            self.slots.write(gpu, 0, all);
        } else {
            for run in bridged(frame.changed_instances) {
                let run = run.start as usize..all.len().min(run.end as usize);
                self.slots.write(gpu, run.start, all.get(run).unwrap_or_default());
            }
        }
        let reordered = self.order.set(gpu, order)?;
        if order.is_empty() || !(whole || reordered || !frame.changed_instances.is_empty()) {
            return Ok(());
        }
        let buffers = [self.slots.raw(), self.order.raw(), self.ordered.raw()].map(Clone::clone);
        let group = self.binding.get(buffers, |buffers| {
            gpu.bind(&self.layout, buffers.iter().map(wgpu::Buffer::as_entire_binding))
        });
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.gather);
        pass.set_bind_group(0, group, &[]);
        pass.dispatch_workgroups(order.len().div_ceil(GROUP) as u32, 1, 1);
        Ok(())
    }
}

/// Joins ascending runs that are at most [`GAP`] apart.
fn bridged(runs: &[Range<u32>]) -> impl Iterator<Item = Range<u32>> {
    runs.chunk_by(|run, next| next.start.saturating_sub(run.end) <= GAP)
        .map(|close| close[0].start..close[close.len() - 1].end)
}

#[cfg(test)]
mod tests {
    #[test]
    fn close_runs_upload_together_and_far_ones_apart() {
        let runs: Vec<_> = super::bridged(&[0..1, 3..5, 20..21, 900..910]).collect();
        assert_eq!(runs, [0..21, 900..910]);
    }
}
