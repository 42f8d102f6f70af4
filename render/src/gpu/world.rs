//! Records the world pass: the shadow maps, and then each view.

use super::attachments::Attachments;
use super::blit::Blitter;
use super::buffer::{Binding, Buffer, CachedBuffer};
use super::device::Gpu;
use super::instances::Instances;
use super::layouts::Layouts;
use super::lights::Lights;
use super::lines::Lines;
use super::pipelines::{PipelineKey, Pipelines};
use super::resources::Resources;
use super::uniforms::{ViewUniform, premultiplied};
use super::variant::{Switch, Variant};
use crate::PixelRect;
use crate::backend::{DrawList, Frame, ShadowUpdate, View};

/// All that the world pass keeps on the device.
#[derive(Debug)]
pub(super) struct WorldPass {
    layouts: Layouts,
    pipelines: Pipelines,
    resources: Resources,
    instances: Instances,
    lights: Lights,
    lines: Lines,
    attachments: Attachments,
    views: CachedBuffer,
    poses: Buffer,
    poses_filled: bool,
    view_binding: Binding<[wgpu::Buffer; 2]>,
    plan: Plan,
}

/// What the passes of one frame read, end to end: the views' first, then the shadow updates'.
#[derive(Debug, Default)]
struct Plan {
    uniforms: Vec<ViewUniform>,
    order: Vec<u32>,
    /// Where each pass starts in `order`.
    starts: Vec<u32>,
    masks: Vec<u32>,
}

impl Plan {
    fn add(&mut self, uniform: ViewUniform, draws: &DrawList) {
        self.uniforms.push(uniform);
        self.starts.push(self.order.len() as u32);
        self.order.extend_from_slice(&draws.order);
    }
}

/// One pass's share of the plan.
struct Pass<'a> {
    frame: &'a Frame<'a>,
    view_group: &'a wgpu::BindGroup,
    index: usize,
    draws: &'a DrawList,
    samples: u32,
    /// The image that is being drawn, and so cannot be read.
    target: Option<u32>,
}

impl WorldPass {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            layouts: Layouts::new(gpu),
            pipelines: Pipelines::default(),
            resources: Resources::new(gpu),
            instances: Instances::new(gpu),
            lights: Lights::new(gpu),
            lines: Lines::new(gpu),
            attachments: Attachments::default(),
            views: CachedBuffer::new(gpu, "views", wgpu::BufferUsages::UNIFORM),
            poses: Buffer::new(gpu, "poses", wgpu::BufferUsages::STORAGE),
            poses_filled: false,
            view_binding: Binding::new(),
            plan: Plan::default(),
        }
    }

    pub fn record(
        &mut self,
        gpu: &Gpu,
        blitter: &mut Blitter,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame<'_>,
        picture: &wgpu::Texture,
    ) -> Result<(), String> {
        self.resources.update(gpu, &self.layouts, blitter, encoder, frame)?;
        self.make_plan(frame, picture);
        self.instances.update(gpu, encoder, frame, &self.plan.order)?;
        self.lines.update(gpu, frame.lines)?;
        let lighting = self.lights.update(gpu, &self.layouts, frame.lighting, &self.plan.masks)?;
        let view_group = &self.update_views(gpu, frame)?;

        let maps = frame.lighting.shadow_maps.iter().enumerate();
        let updates = maps.filter_map(|(layer, map)| Some((layer, map.update.as_ref()?)));
        for (index, (layer, update)) in (frame.views.len()..).zip(updates) {
            let target = &self.lights.shadow_targets()[layer];
            let Some(mut raw) = begin_shadow(gpu, blitter, encoder, target, update) else {
                continue;
            };
            let draws = &update.draws;
            let pass = Pass { frame, view_group, index, draws, samples: 1, target: None };
            self.draw(gpu, &mut raw, &pass);
        }

        let (samples, background) = (frame.samples, premultiplied(frame.background));
        for (index, view) in frame.views.iter().enumerate() {
            let Some((texture, viewport)) = target_of(&self.resources, view, picture) else {
                continue;
            };
            let mut raw = self.attachments.begin(gpu, encoder, texture, samples, background);
            let (draws, target) = (&view.draws, view.target);
            if !viewport.is_empty() {
                let PixelRect { x, y, width, height } = viewport;
                raw.set_viewport(x as f32, y as f32, width as f32, height as f32, 0.0, 1.0);
                raw.set_scissor_rect(x, y, width, height);
                raw.set_bind_group(1, &lighting, &[]);
                let pass = Pass { frame, view_group, index, draws, samples, target };
                self.draw(gpu, &mut raw, &pass);
                if target.is_none() {
                    self.lines.draw(gpu, &self.layouts, &mut raw, samples);
                }
            }
            drop(raw);
            if let Some(image) = target.and_then(|slot| self.resources.images.get(slot)) {
                image.copy_drawn(gpu, blitter, encoder);
            }
        }
        self.attachments.end_frame();
        Ok(())
    }

    fn make_plan(&mut self, frame: &Frame<'_>, picture: &wgpu::Texture) {
        let plan = &mut self.plan;
        plan.uniforms.clear();
        plan.order.clear();
        plan.starts.clear();
        plan.masks.clear();
        for view in frame.views {
            let target = target_of(&self.resources, view, picture);
            let viewport = target.map_or(view.viewport, |(_, viewport)| viewport);
            plan.add(ViewUniform::camera(frame, view, viewport, plan.masks.len()), &view.draws);
            plan.masks.extend_from_slice(&view.light_grid.masks);
        }
        for map in &frame.lighting.shadow_maps {
            if let Some(update) = &map.update {
                plan.add(ViewUniform::shadow(frame, map), &update.draws);
            }
        }
    }

    fn update_views(&mut self, gpu: &Gpu, frame: &Frame<'_>) -> Result<wgpu::BindGroup, String> {
        self.views.set(gpu, &self.plan.uniforms)?;
        let emptied = self.poses.fit(gpu, size_of_val(frame.poses))?;
        if emptied || frame.poses_changed || !self.poses_filled {
            self.poses.write(gpu, 0, frame.poses);
            self.poses_filled = true;
        }
        let buffers = [self.views.raw().clone(), self.poses.raw().clone()];
        let group = self.view_binding.get(buffers, |[views, poses]| {
            let size = wgpu::BufferSize::new(size_of::<ViewUniform>() as u64);
            let view = wgpu::BufferBinding { buffer: views, offset: 0, size };
            let resources = [wgpu::BindingResource::Buffer(view), poses.as_entire_binding()];
            gpu.bind(&self.layouts.view, resources)
        });
        Ok(group.clone())
    }

    fn draw(&mut self, gpu: &Gpu, raw: &mut wgpu::RenderPass<'_>, pass: &Pass<'_>) {
        let Self { layouts, pipelines, resources, instances, plan, .. } = self;
        raw.set_bind_group(0, pass.view_group, &[(pass.index * size_of::<ViewUniform>()) as u32]);
        raw.set_vertex_buffer(0, instances.ordered().slice(..));
        let start = plan.starts[pass.index];
        let (mut last_key, mut last_mesh) = (None, None);
        for batch in &pass.draws.batches {
            let (Some(mesh), Some(material), Some(material_group)) = (
                resources.meshes.get(batch.mesh),
                pass.frame.materials.get(batch.material),
                resources.materials.get(batch.material),
            ) else {
                continue;
            };
            let state = &batch.state;
            let indices = if state.edges { mesh.edges(gpu) } else { Some(mesh.indices()) };
            let Some(indices) = indices.filter(|indices| indices.count > 0) else { continue };
            if material.maps().into_iter().flatten().any(|map| Some(map.image) == pass.target) {
                continue;
            }
            let variant = Variant::new(pass.frame, state, mesh.attributes, material);
            let key = PipelineKey::new(variant, mesh.attributes, state, pass.samples);
            if last_key.replace(key) != Some(key) {
                raw.set_pipeline(pipelines.get(gpu, layouts, key));
            }
            if last_mesh.replace((batch.mesh, state.edges)) != Some((batch.mesh, state.edges)) {
                raw.set_vertex_buffer(1, mesh.vertices.slice(..));
                raw.set_index_buffer(indices.buffer.slice(..), wgpu::IndexFormat::Uint32);
            }
            raw.set_bind_group(2, material_group, &[]);
            if variant.has(Switch::MORPH) {
                raw.set_bind_group(3, mesh.morphs.as_ref(), &[]);
            }
            raw.draw_indexed(
                0..indices.count,
                0,
                start + batch.range.start..start + batch.range.end,
            );
        }
    }
}

/// What a view draws into, and its viewport there: a texture may have been scaled down.
fn target_of<'a>(
    resources: &'a Resources,
    view: &View,
    picture: &'a wgpu::Texture,
) -> Option<(&'a wgpu::Texture, PixelRect)> {
    let texture = match view.target {
        Some(slot) => &resources.images.get(slot)?.texture,
        None => picture,
    };
    let span = |start: u32, length: u32, asked: u32, given: u32| {
        let scale = |at: u32| u64::from(at.min(asked)) * u64::from(given) / u64::from(asked.max(1));
        (scale(start) as u32, (scale(start.saturating_add(length)) - scale(start)) as u32)
    };
    let (x, width) = span(view.viewport.x, view.viewport.width, view.width, texture.width());
    let (y, height) = span(view.viewport.y, view.viewport.height, view.height, texture.height());
    Some((texture, PixelRect { x, y, width, height }))
}

/// Begins a pass on a shadow map with the update's region cleared, unless that is empty.
fn begin_shadow<'e>(
    gpu: &Gpu,
    blitter: &mut Blitter,
    encoder: &'e mut wgpu::CommandEncoder,
    view: &wgpu::TextureView,
    update: &ShadowUpdate,
) -> Option<wgpu::RenderPass<'e>> {
    if update.region.is_empty() {
        return None;
    }
    let PixelRect { x, y, width, height } = update.region;
    let whole = width.min(height) == view.texture().width();
    let load = if whole { wgpu::LoadOp::Clear(0.0) } else { wgpu::LoadOp::Load };
    let mut raw = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some("shadow"),
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(wgpu::Operations { load, store: wgpu::StoreOp::Store }),
            stencil_ops: None,
        }),
        ..Default::default()
    });
    if !whole {
        raw.set_scissor_rect(x, y, width, height);
        blitter.erase_depth(gpu, &mut raw);
    }
    Some(raw)
}
