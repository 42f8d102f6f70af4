//! The depth and multisampled textures that a view needs only while it is drawn.

use super::device::Gpu;
use super::layouts::{COLOR, DEPTH};

/// Frames for which a set is kept unused, so that a mirror leaving the view and returning is cheap.
const PATIENCE: u32 = 8;

#[derive(Debug)]
struct Set {
    size: [u32; 2],
    samples: u32,
    multisampled: Option<wgpu::TextureView>,
    depth: wgpu::TextureView,
    idle: u32,
}

/// One set for each size in use, which views of that size share.
#[derive(Debug, Default)]
pub(super) struct Attachments(Vec<Set>);

impl Attachments {
    /// Begins a pass that clears `target` and leaves its picture there.
    pub fn begin<'e>(
        &mut self,
        gpu: &Gpu,
        encoder: &'e mut wgpu::CommandEncoder,
        target: &wgpu::Texture,
        samples: u32,
        background: [f32; 4],
    ) -> wgpu::RenderPass<'e> {
        let set = self.set(gpu, [target.width(), target.height()], samples);
        let target = target.create_view(&Default::default());
        let (view, resolve_target, store) = match &set.multisampled {
            Some(multisampled) => (multisampled, Some(&target), wgpu::StoreOp::Discard),
            None => (&target, None, wgpu::StoreOp::Store),
        };
        let [r, g, b, a] = background.map(f64::from);
        let load = wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a });
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("world"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target,
                ops: wgpu::Operations { load, store },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &set.depth,
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(0.0),
                    store: wgpu::StoreOp::Discard,
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }

    /// Frees the sets that have not been used for a while.
    pub fn end_frame(&mut self) {
        self.0.retain_mut(|set| {
            set.idle += 1;
            set.idle <= PATIENCE
        });
    }

    fn set(&mut self, gpu: &Gpu, size: [u32; 2], samples: u32) -> &Set {
        let found = self.0.iter().position(|set| (set.size, set.samples) == (size, samples));
        let index = found.unwrap_or_else(|| {
            let make = |label, format| {
                gpu.texture(label, size, format, samples, wgpu::TextureUsages::RENDER_ATTACHMENT)
                    .create_view(&Default::default())
            };
            let multisampled = (samples > 1).then(|| make("samples", COLOR));
            self.0.push(Set { size, samples, multisampled, depth: make("depth", DEPTH), idle: 0 });
            self.0.len() - 1
        });
        self.0[index].idle = 0;
        &self.0[index]
    }
}
