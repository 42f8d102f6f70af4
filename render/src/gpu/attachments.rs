//! The textures that a view needs only while it is drawn.

use wgpu::{LoadOp, StoreOp, TextureFormat, TextureUsages};

use super::descriptors::describe_texture;
use super::device::Gpu;
use super::layouts::DEPTH;

/// Frames for which one is kept unused, so that a mirror leaving the view and returning is cheap.
const PATIENCE: u32 = 8;

/// All that tells one of them from another.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Kind {
    label: &'static str,
    size: [u32; 2],
    format: TextureFormat,
    samples: u32,
    levels: u32,
    usage: TextureUsages,
}

/// What a pass starts from, and whether another goes on from it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stretch {
    /// The background, or `None` to keep the samples and depth that the last pass left.
    pub clear: Option<[f32; 4]>,
    pub continued: bool,
}

/// One of each kind in use, which views of that size share, and the frames for which it was idle.
#[derive(Debug, Default)]
pub(super) struct Attachments(Vec<(Kind, wgpu::TextureView, u32)>);

impl Attachments {
    /// Begins a pass that leaves its picture in `target`.
    pub fn begin<'e>(
        &mut self,
        gpu: &Gpu,
        encoder: &'e mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        samples: u32,
        Stretch { clear, continued }: Stretch,
    ) -> wgpu::RenderPass<'e> {
        let (texture, usage) = (target.texture(), TextureUsages::RENDER_ATTACHMENT);
        let size = [texture.width(), texture.height()];
        let mut get =
            |label, format| self.get(gpu, Kind { label, size, format, samples, levels: 1, usage });
        let (multisampled, depth) =
            ((samples > 1).then(|| get("samples", texture.format())), get("depth", DEPTH));
        let kept = if continued { StoreOp::Store } else { StoreOp::Discard };
        let (view, resolve_target, store) = match &multisampled {
            Some(multisampled) => (multisampled, Some(target), kept),
            None => (target, None, StoreOp::Store),
        };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("world"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target,
                ops: wgpu::Operations { load: load(clear), store },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth,
                depth_ops: Some(wgpu::Operations {
                    load: clear.map_or(LoadOp::Load, |_| LoadOp::Clear(0.0)),
                    store: kept,
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }

    /// A texture that one pass draws and another reads, with this many mip levels.
    pub fn readable(
        &mut self,
        gpu: &Gpu,
        label: &'static str,
        size: [u32; 2],
        format: TextureFormat,
        levels: u32,
    ) -> wgpu::TextureView {
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
        let levels = levels.min(size[0].max(size[1]).ilog2() + 1);
        self.get(gpu, Kind { label, size, format, samples: 1, levels, usage })
    }

    /// Frees those that have not been used for a while.
    pub fn end_frame(&mut self) {
        self.0.retain_mut(|(.., idle)| {
            *idle += 1;
            *idle <= PATIENCE
        });
    }

    fn get(&mut self, gpu: &Gpu, kind: Kind) -> wgpu::TextureView {
        let index = self.0.iter().position(|(held, ..)| *held == kind).unwrap_or_else(|| {
            let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
                sample_count: kind.samples,
                mip_level_count: kind.levels,
                ..describe_texture(kind.label, kind.size, kind.format, kind.usage)
            });
            self.0.push((kind, texture.create_view(&Default::default()), 0));
            self.0.len() - 1
        });
        self.0[index].2 = 0;
        self.0[index].1.clone()
    }
}

/// Clears to a colour, or keeps what is there.
pub(super) fn load(clear: Option<[f32; 4]>) -> LoadOp<wgpu::Color> {
    clear.map_or(LoadOp::Load, |color| {
        let [r, g, b, a] = color.map(f64::from);
        LoadOp::Clear(wgpu::Color { r, g, b, a })
    })
}
