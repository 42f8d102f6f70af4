//! Copies one texture over another: for mip levels, the screen layer and the window.

use rustc_hash::FxHashMap;

use super::descriptors::{bilinear, describe_pipeline, fragment_stage};
use super::device::Gpu;
use super::layouts::{SAMPLER, TEXTURE};
use crate::PixelRect;

/// What happens to each pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Blit {
    /// sRGB-encoded pixels are shown in the target, whatever its format.
    Show,
    /// Premultiplied pixels are laid over the target.
    Over,
    /// The target has another size, as the next mip level has.
    Resize,
    /// The whole source goes into each region, in place of what is there or over it.
    Place { see_through: bool },
    /// Linear colours are multiplied by their alpha.
    Premultiply,
    /// The same for what a view drew, whose sRGB-encoded colours already are.
    PremultiplyDrawn,
}

#[derive(Debug)]
pub(super) struct Blitter {
    shader: wgpu::ShaderModule,
    layout: wgpu::BindGroupLayout,
    bilinear: wgpu::Sampler,
    pipelines: FxHashMap<(Blit, wgpu::TextureFormat), wgpu::RenderPipeline>,
}

impl Blitter {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            shader: gpu.shader("blit", include_str!("shaders/blit.wgsl")),
            layout: gpu.layout([TEXTURE, SAMPLER].map(|ty| (wgpu::ShaderStages::FRAGMENT, ty))),
            bilinear: gpu.device.create_sampler(&bilinear()),
            pipelines: FxHashMap::default(),
        }
    }

    /// Draws `source` into `regions` of `target`, or into all of it.
    pub fn blit(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        blit: Blit,
        [source, target]: [&wgpu::TextureView; 2],
        regions: Option<&[PixelRect]>,
    ) {
        let format = target.texture().format();
        let pipeline = self.pipelines.entry((blit, format)).or_insert_with(|| {
            use wgpu::TextureFormat::{Bgra8UnormSrgb, Rgba8UnormSrgb, Rgba16Float};
            let entry_point = match (blit, format) {
                (Blit::Resize | Blit::Place { .. }, _) => "resize",
                (Blit::Premultiply, _) => "premultiply",
                (Blit::PremultiplyDrawn, _) => "premultiply_drawn",
                (Blit::Show, Bgra8UnormSrgb | Rgba8UnormSrgb | Rgba16Float) => "decode",
                _ => "copy",
            };
            let blend = matches!(blit, Blit::Over | Blit::Place { see_through: true })
                .then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
            let targets = [Some(wgpu::ColorTargetState { blend, ..format.into() })];
            let layout = gpu.pipeline_layout(&[Some(&self.layout)]);
            gpu.pipeline(&wgpu::RenderPipelineDescriptor {
                layout: Some(&layout),
                fragment: Some(fragment_stage(&self.shader, entry_point, &targets)),
                ..describe_pipeline(&self.shader, "cover", &[])
            })
        });
        let source = wgpu::BindingResource::TextureView(source);
        let group =
            gpu.bind(&self.layout, [source, wgpu::BindingResource::Sampler(&self.bilinear)]);
        let load = match blit {
            Blit::Over | Blit::Place { .. } => wgpu::LoadOp::Load,
            _ => wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT),
        };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("blit"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: target,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
            })],
            ..Default::default()
        });
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &group, &[]);
        let Some(regions) = regions else { return pass.draw(0..3, 0..1) };
        for &PixelRect { x, y, width, height } in regions {
            if let Blit::Place { .. } = blit {
                pass.set_viewport(x as f32, y as f32, width as f32, height as f32, 0.0, 1.0);
            }
            pass.set_scissor_rect(x, y, width, height);
            pass.draw(0..3, 0..1);
        }
    }
}
