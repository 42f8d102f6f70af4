//! A whole engine frame of the cubes, beside the same draw and shader written directly on wgpu.

use playhouse_math::{Mat4, Transform, vec2};
use playhouse_render::backend::{SPECULAR_TABLE_SIZE, specular_table};
use playhouse_render::{BackendChoice, Camera, Geometry, Image, ImageTolerance};
use wgpu::util::DeviceExt;
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use super::cubes::{self, HEIGHT, WIDTH};
use super::frames::{Game, look_alike};
use crate::harness::{Outcome, Result, race, time};

pub fn run() -> Result {
    let (mut ours, mut peer) = (Game::new(cubes::game(), BackendChoice::Gpu)?, RawWgpu::new()?);
    let [ours_ms, peer_ms] = race(61, [&mut || ours.frame(), &mut || time(|| peer.frame())]);
    look_alike(&ours.finish()?.0, &peer.picture()?, ImageTolerance::default().outliers(0.001))?;
    Ok(Outcome::new(ours_ms).peer("wgpu", peer_ms).note(peer.adapter))
}

/// One pipeline, one buffer of matrices and one instanced call.
struct RawWgpu {
    adapter: String,
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipeline: wgpu::RenderPipeline,
    group: wgpu::BindGroup,
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    instances: wgpu::Buffer,
    color: wgpu::TextureView,
    depth: wgpu::TextureView,
    places: Vec<Transform>,
    rows: Vec<[[f32; 4]; 3]>,
}

impl RawWgpu {
    fn new() -> Result<Self> {
        let mut options = wgpu::InstanceDescriptor::new_without_display_handle();
        options.flags = wgpu::InstanceFlags::empty();
        let power_preference = wgpu::PowerPreference::HighPerformance;
        let wanted = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        let adapter = pollster::block_on(wgpu::Instance::new(options).request_adapter(&wanted))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;

        let buffer = |usage, contents: &[u8]| {
            let descriptor = wgpu::util::BufferInitDescriptor { label: None, contents, usage };
            device.create_buffer_init(&descriptor)
        };
        let target = |format| {
            let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
            let texture = device.create_texture(&describe([WIDTH, HEIGHT], format, usage));
            texture.create_view(&Default::default())
        };
        let cube = Geometry::cuboid(cubes::CUBE, cubes::CUBE, cubes::CUBE).to_mesh_data();
        let vertices: Vec<_> =
            cube.positions.iter().zip(&cube.normals).map(|(&p, &n)| [p, n]).collect();
        let places: Vec<_> = cubes::places().collect();
        let rows = vec![[[0.0; 4]; 3]; places.len()];

        let pipeline = pipeline(&device);
        let uniforms = buffer(BufferUsages::UNIFORM, bytemuck::cast_slice(&uniforms()));
        let table = specular_texture(&device, &queue).create_view(&Default::default());
        let bilinear = device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        });
        let entry = |binding, resource| wgpu::BindGroupEntry { binding, resource };
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[
                entry(0, uniforms.as_entire_binding()),
                entry(1, wgpu::BindingResource::TextureView(&table)),
                entry(2, wgpu::BindingResource::Sampler(&bilinear)),
            ],
        });
        let streamed = BufferUsages::VERTEX | BufferUsages::COPY_DST;
        Ok(Self {
            adapter: adapter.get_info().name,
            vertices: buffer(BufferUsages::VERTEX, bytemuck::cast_slice(&vertices)),
            indices: buffer(BufferUsages::INDEX, bytemuck::cast_slice(&cube.indices)),
            instances: buffer(streamed, bytemuck::cast_slice(&rows)),
            color: target(TextureFormat::Rgba8Unorm),
            depth: target(TextureFormat::Depth32Float),
            device,
            queue,
            pipeline,
            group,
            places,
            rows,
        })
    }

    fn frame(&mut self) {
        let spin = cubes::spin();
        for (place, rows) in self.places.iter_mut().zip(&mut self.rows) {
            place.rotate(spin);
            let [x, y, z, _] = place.matrix().transpose().into();
            *rows = [x, y, z];
        }
        self.queue.write_buffer(&self.instances, 0, bytemuck::cast_slice(&self.rows));
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.color,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(wgpu::Color::BLACK),
                    store: wgpu::StoreOp::Store,
                },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(1.0),
                    store: wgpu::StoreOp::Discard,
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.group, &[]);
        pass.set_vertex_buffer(0, self.instances.slice(..));
        pass.set_vertex_buffer(1, self.vertices.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..36, 0, 0..self.rows.len() as u32);
        drop(pass);
        self.queue.submit([encoder.finish()]);
        self.device.poll(wgpu::PollType::wait_indefinitely()).expect("the frame finishes");
    }

    fn picture(&self) -> Result<Image> {
        let buffer = &self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(WIDTH * HEIGHT * 4),
            usage: BufferUsages::COPY_DST | BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(WIDTH * 4), ..Default::default() };
        let (texture, copy) = (self.color.texture(), wgpu::TexelCopyBufferInfo { buffer, layout });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(texture.as_image_copy(), copy, texture.size());
        self.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(Image::from_rgba(WIDTH, HEIGHT, buffer.get_mapped_range(..)?.to_vec())?)
    }
}

/// `Uniforms` in the shader.
fn uniforms() -> [[f32; 4]; 8] {
    let view = Camera::default().view(&cubes::camera(), vec2(WIDTH as f32, HEIGHT as f32));
    let aspect = WIDTH as f32 / HEIGHT as f32;
    let lens = Mat4::new_perspective(aspect, 60_f32.to_radians(), 0.1, 1000.0);
    let [a, b, c, d] = (lens * view.view_matrix()).into();
    let eye = cubes::camera().position.push(0.0).into();
    let sun = (-cubes::sun().forward()).push(cubes::INTENSITY).into();
    [a, b, c, d, eye, sun, cubes::COLOR.to_linear(), [1.0, 0.0, 0.0, 0.0]]
}

fn specular_texture(device: &wgpu::Device, queue: &wgpu::Queue) -> wgpu::Texture {
    let half = |value: f32| ((value * f32::from_bits(15 << 23)).to_bits() >> 13) as u16;
    let texels = specular_table().map(|pair| pair.map(half));
    let size = [SPECULAR_TABLE_SIZE as u32; 2];
    let descriptor = describe(size, TextureFormat::Rg16Float, TextureUsages::TEXTURE_BINDING);
    let bytes = bytemuck::cast_slice(&texels);
    device.create_texture_with_data(queue, &descriptor, Default::default(), bytes)
}

fn describe(
    [width, height]: [u32; 2],
    format: TextureFormat,
    usage: TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

fn pipeline(device: &wgpu::Device) -> wgpu::RenderPipeline {
    let module = &device.create_shader_module(wgpu::include_wgsl!("gpu_cubes.wgsl"));
    let buffers = [
        Some(wgpu::VertexBufferLayout {
            array_stride: 48,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4],
        }),
        Some(wgpu::VertexBufferLayout {
            array_stride: 24,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![3 => Float32x3, 4 => Float32x3],
        }),
    ];
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &buffers,
        },
        primitive: wgpu::PrimitiveState { cull_mode: Some(wgpu::Face::Back), ..Default::default() },
        depth_stencil: Some(wgpu::DepthStencilState {
            format: TextureFormat::Depth32Float,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Less),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(TextureFormat::Rgba8Unorm.into())],
        }),
        multiview_mask: None,
        cache: None,
    })
}
