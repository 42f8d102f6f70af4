//! The screen layer on the device: copies of its planes, and its images as quads.

use bytemuck::{Pod, Zeroable};
use rustc_hash::FxHashMap;
use wgpu::util::DeviceExt;

use super::blit::{Blit, Blitter};
use super::descriptors::{describe_pipeline, fragment_stage};
use super::device::Gpu;
use super::layouts::{COLOR, TEXTURE};
use crate::screen::{LooseImage, Plane};
use crate::{PixelRect, Sampling, ScreenLayer};

/// How many frames the texels of an image that is not drawn are kept, as for a sheet's other cells.
const LIFETIME: u64 = 128;
/// The most bytes of those.
const MOST_IDLE: usize = 64 << 20;

#[derive(Debug, Default)]
pub(super) struct Screen {
    /// For each plane from the top, its copy and that one's version. Made when it first shows something.
    planes: Vec<Option<(wgpu::TextureView, u64)>>,
    texels: FxHashMap<u64, Texels>,
    pipeline: Option<(wgpu::BindGroupLayout, wgpu::RenderPipeline)>,
    frame: u64,
}

#[derive(Debug)]
struct Texels {
    group: wgpu::BindGroup,
    bytes: usize,
    used: u64,
}

/// `Quad` in `screen.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Quad {
    corners: [f32; 4],
    inverse: [f32; 4],
    shift_and_origin: [f32; 4],
    start_and_extent: [f32; 4],
    across_and_nearest: [f32; 3],
    tint: u32,
}

impl Quad {
    const ATTRIBUTES: [wgpu::VertexAttribute; 6] = wgpu::vertex_attr_array![
        0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32x4, 4 => Float32x3, 5 => Unorm8x4,
    ];

    fn new(LooseImage { picture, region, tint }: &LooseImage, target: &wgpu::Texture) -> Self {
        let x = |at: u32| 2.0 * at as f32 / target.width() as f32 - 1.0;
        let y = |at: u32| 1.0 - 2.0 * at as f32 / target.height() as f32;
        let (inverse, start, extent, across) =
            (picture.inverse, picture.start, picture.extent, picture.across);
        Self {
            corners: [
                x(region.x),
                y(region.y),
                x(region.x + region.width),
                y(region.y + region.height),
            ],
            inverse: [inverse.sx, inverse.ky, inverse.kx, inverse.sy],
            shift_and_origin: [
                inverse.tx,
                inverse.ty,
                picture.origin[0] as f32,
                picture.origin[1] as f32,
            ],
            start_and_extent: [start.x, start.y, extent.x, extent.y],
            across_and_nearest: [
                across.x,
                across.y,
                f32::from(picture.sampling == Sampling::Nearest),
            ],
            tint: *tint,
        }
    }
}

impl Screen {
    /// Uploads what has changed, and lays the layer over `target`.
    pub fn draw(
        &mut self,
        gpu: &Gpu,
        blitter: &mut Blitter,
        encoder: &mut wgpu::CommandEncoder,
        layer: &ScreenLayer,
        target: &wgpu::TextureView,
    ) {
        self.frame += 1;
        self.planes.resize(layer.below.len() + 1, None);
        let below = layer.below.iter().map(|storey| (&storey.plane, &storey.images[..]));
        for (depth, (plane, images)) in
            (0..self.planes.len()).rev().zip(below.chain([(&layer.top, &[][..])]))
        {
            if !plane.covered.is_empty() {
                let copy = self.copy_of(gpu, depth, plane);
                blitter.blit(gpu, encoder, Blit::Over, [copy, target], Some(&plane.covered));
            }
            if !images.is_empty() {
                self.draw_images(gpu, encoder, images, target);
            }
        }
        let idle = self.texels.values().filter(|it| it.used != self.frame).map(|it| it.bytes);
        let lifetime = if idle.sum::<usize>() > MOST_IDLE { 1 } else { LIFETIME };
        self.texels.retain(|_, texels| self.frame - texels.used < lifetime);
    }

    fn copy_of(&mut self, gpu: &Gpu, depth: usize, plane: &Plane) -> &wgpu::TextureView {
        let size = [plane.whole.width, plane.whole.height];
        let (copy, version) = self.planes[depth].get_or_insert_with(|| (texture(gpu, size), 0));
        for &region in plane.changed_since(*version) {
            gpu.write_pixels(copy.texture(), bytemuck::cast_slice(&plane.pixels), region);
        }
        *version = plane.version;
        copy
    }

    fn draw_images(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        images: &[LooseImage],
        target: &wgpu::TextureView,
    ) {
        let (layout, pipeline) = &*self.pipeline.get_or_insert_with(|| pipeline(gpu));
        let quads: Vec<_> = images.iter().map(|image| Quad::new(image, target.texture())).collect();
        let quads = gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("screen images"),
            contents: bytemuck::cast_slice(&quads),
            usage: wgpu::BufferUsages::VERTEX,
        });
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("screen images"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: target,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store },
            })],
            ..Default::default()
        });
        pass.set_pipeline(pipeline);
        pass.set_vertex_buffer(0, quads.slice(..));
        let mut first = 0;
        for alike in images.chunk_by(|a, b| a.picture.texels_id() == b.picture.texels_id()) {
            let picture = &alike[0].picture;
            let texels = self.texels.entry(picture.texels_id()).or_insert_with(|| {
                let ([width, height], bytes) =
                    (picture.size(), bytemuck::cast_slice(picture.texels()));
                let view = texture(gpu, [width, height]);
                gpu.write_pixels(view.texture(), bytes, PixelRect::new(0, 0, width, height));
                let group = gpu.bind(layout, [wgpu::BindingResource::TextureView(&view)]);
                Texels { group, bytes: bytes.len(), used: 0 }
            });
            texels.used = self.frame;
            pass.set_bind_group(0, &texels.group, &[]);
            pass.draw(0..4, first..first + alike.len() as u32);
            first += alike.len() as u32;
        }
    }
}

fn texture(gpu: &Gpu, size: [u32; 2]) -> wgpu::TextureView {
    let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
    gpu.texture("screen layer", size, COLOR, 1, usage).create_view(&Default::default())
}

fn pipeline(gpu: &Gpu) -> (wgpu::BindGroupLayout, wgpu::RenderPipeline) {
    let shader = gpu.shader("screen images", include_str!("shaders/screen.wgsl"));
    let layout = gpu.layout([(wgpu::ShaderStages::FRAGMENT, TEXTURE)]);
    let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    let targets = [Some(wgpu::ColorTargetState { blend, ..COLOR.into() })];
    let buffers = [Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Quad>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &Quad::ATTRIBUTES,
    })];
    let topology = wgpu::PrimitiveTopology::TriangleStrip;
    let pipeline = gpu.pipeline(&wgpu::RenderPipelineDescriptor {
        layout: Some(&gpu.pipeline_layout(&[Some(&layout)])),
        fragment: Some(fragment_stage(&shader, "paint", &targets)),
        primitive: wgpu::PrimitiveState { topology, ..Default::default() },
        ..describe_pipeline(&shader, "place", &buffers)
    });
    (layout, pipeline)
}
