//! The finished picture: rend3's world in its field, the bars around it and the screen layer on top.

use std::num::NonZeroU32;
use std::sync::Arc;

use playhouse_render::backend::Frame;
use playhouse_render::{PixelRect, ScreenLayer};
use rend3::Renderer;
use rend3::graph::{RenderGraph, RenderPassTarget, RenderPassTargets, RenderTargetHandle};
use rend3::util::bind_merge::BindGroupBuilder;
use wgpu::{BufferUsages, TextureUsages};

/// sRGB-encoded bytes with premultiplied alpha.
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// `Layout` in picture.wgsl.
type Layout = [[f32; 4]; 3];

pub(crate) struct Picture {
    pub size: [u32; 2],
    pub view: Arc<wgpu::TextureView>,
    texture: wgpu::Texture,
    screen: wgpu::Texture,
    screen_view: wgpu::TextureView,
    screen_version: u64,
    layout: wgpu::Buffer,
    /// Made when the picture is first read.
    readable: Option<wgpu::Buffer>,
}

impl Picture {
    pub fn new(device: &wgpu::Device, size: [u32; 2]) -> Self {
        let texture = |usage| {
            device.create_texture(&wgpu::TextureDescriptor {
                label: Some("playhouse picture"),
                size: extent(size),
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format: FORMAT,
                usage: TextureUsages::TEXTURE_BINDING | usage,
            })
        };
        let screen = texture(TextureUsages::COPY_DST);
        let texture = texture(TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC);
        Self {
            size,
            view: Arc::new(texture.create_view(&Default::default())),
            texture,
            screen_view: screen.create_view(&Default::default()),
            screen,
            screen_version: 0,
            layout: buffer(device, size_of::<Layout>() as u64, BufferUsages::UNIFORM),
            readable: None,
        }
    }

    /// Uploads the background, the field and what changed in the screen layer.
    pub fn prepare(&mut self, renderer: &Renderer, frame: &Frame<'_>, field: PixelRect) {
        let [r, g, b, a] = frame.background.to_rgba8().map(|channel| f32::from(channel) / 255.0);
        let layout: Layout = [
            [r * a, g * a, b * a, a],
            [field.x, field.y, field.x + field.width, field.y + field.height].map(|at| at as f32),
            [f32::from(frame.overlay.is_some()); 4],
        ];
        renderer.queue.write_buffer(&self.layout, 0, bytemuck::bytes_of(&layout));
        if let Some(layer) = frame.overlay {
            for &region in layer.changed_since(self.screen_version) {
                self.upload(&renderer.queue, layer, region);
            }
            self.screen_version = layer.version();
        }
    }

    fn upload(&self, queue: &wgpu::Queue, layer: &ScreenLayer, region: PixelRect) {
        let PixelRect { x, y, width, height } = region;
        let stride = layer.width() * 4;
        queue.write_texture(
            wgpu::ImageCopyTexture {
                origin: wgpu::Origin3d { x, y, z: 0 },
                ..self.screen.as_image_copy()
            },
            &layer.pixels()[y as usize * stride as usize + x as usize * 4..],
            rows(stride),
            extent([width, height]),
        );
    }

    /// Waits for the picture, and puts its bytes in `pixels`.
    pub fn read(&mut self, renderer: &Renderer, pixels: &mut Vec<u8>) -> Result<(), &'static str> {
        let (device, [width, height]) = (&renderer.device, self.size);
        let stride = (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let bytes = u64::from(stride) * u64::from(height);
        let buffer =
            self.readable.get_or_insert_with(|| buffer(device, bytes, BufferUsages::MAP_READ));
        let mut encoder = device.create_command_encoder(&Default::default());
        let destination = wgpu::ImageCopyBuffer { buffer, layout: rows(stride) };
        encoder.copy_texture_to_buffer(
            self.texture.as_image_copy(),
            destination,
            extent(self.size),
        );
        renderer.queue.submit([encoder.finish()]);

        let mapped = buffer.slice(..).map_async(wgpu::MapMode::Read);
        device.poll(wgpu::Maintain::Wait);
        pollster::block_on(mapped).map_err(|_| "the device would not hand the picture back")?;
        pixels.clear();
        for row in buffer.slice(..).get_mapped_range().chunks_exact(stride as usize) {
            pixels.extend_from_slice(&row[..width as usize * 4]);
        }
        buffer.unmap();
        Ok(())
    }
}

/// The last node of the graph, in place of rend3's tone mapping.
pub(crate) struct Compositor {
    pipeline: wgpu::RenderPipeline,
    layout: wgpu::BindGroupLayout,
}

impl Compositor {
    pub fn new(device: &wgpu::Device) -> Self {
        let pipeline = covering_pipeline(device, "compose", FORMAT);
        Self { layout: pipeline.get_bind_group_layout(0), pipeline }
    }

    pub fn add_to_graph<'node>(
        &'node self,
        graph: &mut RenderGraph<'node>,
        world: RenderTargetHandle,
        picture: &'node Picture,
    ) {
        let output = graph.add_surface_texture();
        let mut node = graph.add_node("Compose");
        let world = node.add_render_target_input(world);
        let color = node.add_render_target_output(output);
        let pass = node.add_renderpass(RenderPassTargets {
            targets: vec![RenderPassTarget { color, clear: wgpu::Color::BLACK, resolve: None }],
            depth_stencil: None,
        });
        let this = node.passthrough_ref(self);
        node.build(move |passthrough, renderer, encoder_or_pass, temporaries, _, data| {
            let (this, pass) = (passthrough.get(this), encoder_or_pass.get_rpass(pass));
            let group = BindGroupBuilder::new()
                .append_texture_view(data.get_render_target(world))
                .append_texture_view(&picture.screen_view)
                .append_buffer(&picture.layout)
                .build(&renderer.device, None, &this.layout);
            pass.set_pipeline(&this.pipeline);
            pass.set_bind_group(0, temporaries.add(group), &[]);
            pass.draw(0..3, 0..1);
        });
    }
}

/// A pipeline that runs one fragment function of picture.wgsl over its whole target.
pub(crate) fn covering_pipeline(
    device: &wgpu::Device,
    entry_point: &str,
    format: wgpu::TextureFormat,
) -> wgpu::RenderPipeline {
    let module = &device.create_shader_module(&wgpu::include_wgsl!("picture.wgsl"));
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(entry_point),
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: "cover", buffers: &[] },
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState { module, entry_point, targets: &[format.into()] }),
        multiview: None,
    })
}

fn buffer(device: &wgpu::Device, size: u64, usage: BufferUsages) -> wgpu::Buffer {
    let usage = usage | BufferUsages::COPY_DST;
    device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size,
        usage,
        mapped_at_creation: false,
    })
}

fn extent([width, height]: [u32; 2]) -> wgpu::Extent3d {
    wgpu::Extent3d { width, height, depth_or_array_layers: 1 }
}

fn rows(stride: u32) -> wgpu::ImageDataLayout {
    wgpu::ImageDataLayout {
        offset: 0,
        bytes_per_row: NonZeroU32::new(stride),
        rows_per_image: None,
    }
}
