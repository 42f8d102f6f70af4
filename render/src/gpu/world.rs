//! Records the world pass: the shadow maps, and then each view.

use super::attachments::Attachments;
use super::blit::Blitter;
use super::buffer::{Binding, Buffer, CachedBuffer};
use super::device::Gpu;
use super::effects::Effects;
use super::eraser::Eraser;
use super::instances::Instances;
use super::layouts::Layouts;
use super::lights::{Lamps, Lights};
use super::lines::Lines;
use super::pipelines::{PipelineKey, Pipelines};
use super::priming::{self, Hidden};
use super::resources::Resources;
use super::shaded::ScreenEffects;
use super::surroundings::Surroundings;
use super::uniforms::ViewUniform;
use super::variant::{Switch, Variant};
use super::views::Shot;
use crate::PixelRect;
use crate::backend::{Batch, DrawList, DrawState, Frame, Portion, Shading, View};
use crate::renderer::Outlook;

/// All that the world pass keeps on the device.
#[derive(Debug)]
pub(super) struct WorldPass {
    pub layouts: Layouts,
    pub resources: Resources,
    pub lights: Lights,
    pub surroundings: Surroundings,
    pub effects: Effects,
    pub screen_effects: ScreenEffects,
    pub lines: Lines,
    pub attachments: Attachments,
    /// Group 3 of the soft draws of the view that is being recorded.
    pub solid: Option<wgpu::BindGroup>,
    pub hidden: Hidden,
    eraser: Eraser,
    pipelines: Pipelines,
    /// What the pipelines of every mesh were last compiled for.
    foreseen: Option<(Outlook, Variant, u32)>,
    /// The lamps that there were then. Each mesh has a pipeline for those, and one for any.
    usual_lamps: Lamps,
    /// Whether any material has been soft, so that the depth of what is opaque may be needed.
    softens: bool,
    instances: Instances,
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
#[derive(Clone, Copy)]
pub(super) struct Pass<'a> {
    pub frame: &'a Frame<'a>,
    pub view_group: &'a wgpu::BindGroup,
    pub index: usize,
    pub batches: &'a [Batch],
    pub samples: u32,
    /// The image that is being drawn, and so cannot be read.
    pub target: Option<u32>,
}

impl Pass<'_> {
    pub fn bind_view(&self, raw: &mut wgpu::RenderPass<'_>) {
        raw.set_bind_group(0, self.view_group, &[(self.index * size_of::<ViewUniform>()) as u32]);
    }
}

impl WorldPass {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            layouts: Layouts::new(gpu),
            pipelines: Pipelines::default(),
            hidden: Hidden::on(gpu),
            eraser: Eraser::new(gpu),
            foreseen: None,
            usual_lamps: Lamps::None,
            softens: false,
            solid: None,
            surroundings: Surroundings::new(gpu),
            effects: Effects::new(gpu),
            screen_effects: ScreenEffects::default(),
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
        self.lights.update(gpu, frame.lighting, &self.plan.masks)?;
        self.eraser.update(gpu, frame.lighting)?;
        self.surroundings.update(gpu, frame.looks)?;
        self.effects.update(gpu, frame)?;
        if !matches!(frame.portion, Portion::Next { .. }) {
            self.foresee(gpu, frame);
        }
        let view_group = &self.update_views(gpu, frame)?;

        let maps = frame.lighting.shadow_maps.iter().enumerate();
        let updates = maps.filter_map(|(layer, map)| Some((layer, map.update.as_ref()?)));
        for (index, (layer, update)) in (frame.views.len()..).zip(updates) {
            let target = &self.lights.shadow_targets()[layer];
            let whole = update.patches.is_all();
            let load = if whole { wgpu::LoadOp::Clear(0.0) } else { wgpu::LoadOp::Load };
            let mut raw = begin_depth(encoder, target, load);
            if !whole {
                let PixelRect { x, y, width, height } = update.region;
                raw.set_scissor_rect(x, y, width, height);
                self.eraser.erase(gpu, &mut raw, layer);
            }
            let batches = &update.patch_draws.batches;
            let pass = Pass { frame, view_group, index, batches, samples: 1, target: None };
            self.draw(gpu, &mut raw, pass, None);
        }

        for (index, view) in frame.views.iter().enumerate() {
            let Some((texture, viewport)) = target_of(&self.resources, view, picture) else {
                continue;
            };
            let (batches, samples) = (&view.draws.batches, frame.samples);
            let pass = Pass { frame, view_group, index, batches, samples, target: view.target };
            let target = &texture.create_view(&Default::default());
            self.record_view(gpu, encoder, &Shot { pass, view, target, viewport });
            if let Some(image) = view.target.and_then(|slot| self.resources.images.get(slot)) {
                image.copy_drawn(gpu, blitter, encoder);
            }
        }
        if !matches!(frame.portion, Portion::Next { .. }) {
            self.attachments.end_frame();
        }
        Ok(())
    }

    /// Compiles the pipelines of the meshes that are new, or of all if the settings are, so that
    /// none is compiled when a mesh comes into view or the first lamp is lit.
    fn foresee(&mut self, gpu: &Gpu, frame: &Frame<'_>) {
        let settings = Variant::of_frame(frame);
        let now = Some((frame.foresight.outlook, settings, frame.samples));
        let mut new = frame.materials.changed.iter().filter_map(|&it| frame.materials.get(it));
        let first_soft = !self.softens && new.any(|material| material.softness > 0.0);
        self.softens |= first_soft;
        let everything = std::mem::replace(&mut self.foreseen, now) != now || first_soft;
        let needs_depth = self.softens || frame.looks.occlusion.is_some();
        let primes = self.hidden.gains_by_priming(frame.samples);
        if everything {
            self.usual_lamps = self.lights.lamps;
            self.effects.foresee(gpu, frame);
        }
        for batch in frame.foresight.batches(everything) {
            let (Some(mesh), Some(material)) =
                (self.resources.meshes.get(batch.mesh), frame.materials.get(batch.material))
            else {
                continue;
            };
            let mut compile = |settings: Variant, state: &DrawState, target: (u32, bool)| {
                let key = PipelineKey::new(settings, state, mesh.attributes, material, target);
                self.pipelines.get(gpu, &self.layouts, key, material);
            };
            if batch.state.shading == Shading::Depth {
                self.eraser.pipeline(gpu);
                compile(settings, &batch.state, (1, false));
                continue;
            }
            for lamps in [self.usual_lamps, Lamps::Any] {
                compile(settings.with_lamps(lamps), &batch.state, (frame.samples, true));
            }
            if let Some(state) = priming::state(&batch.state, material).filter(|_| primes) {
                compile(settings, &state, (frame.samples, true));
            }
            if let Some(state) = batch.state.occluding().filter(|_| needs_depth) {
                compile(settings, &state, (1, false));
            }
        }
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
                plan.add(ViewUniform::shadow(frame, map), &update.patch_draws);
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

    /// `lighting` is group 2, which a pass of depth alone has none of.
    pub fn draw(
        &mut self,
        gpu: &Gpu,
        raw: &mut wgpu::RenderPass<'_>,
        pass: Pass<'_>,
        lighting: Option<&wgpu::BindGroup>,
    ) {
        let lamps =
            if self.lights.lamps <= self.usual_lamps { self.usual_lamps } else { Lamps::Any };
        let Self { layouts, pipelines, resources, instances, plan, solid, .. } = self;
        pass.bind_view(raw);
        raw.set_bind_group(2, lighting, &[]);
        raw.set_vertex_buffer(0, instances.ordered().slice(..));
        let (start, settings) =
            (plan.starts[pass.index], Variant::of_frame(pass.frame).with_lamps(lamps));
        let (mut last_key, mut last_mesh) = (None, None);
        for batch in pass.batches {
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
            if pass.target.is_some()
                && material.all_maps().any(|map| Some(map.image) == pass.target)
            {
                continue;
            }
            let key = PipelineKey::new(
                settings,
                state,
                mesh.attributes,
                material,
                (pass.samples, lighting.is_some()),
            );
            if last_key.replace(key) != Some(key) {
                raw.set_pipeline(pipelines.get(gpu, layouts, key, material));
            }
            if last_mesh.replace((batch.mesh, state.edges)) != Some((batch.mesh, state.edges)) {
                raw.set_vertex_buffer(1, mesh.vertices.slice(..));
                raw.set_index_buffer(indices.buffer.slice(..), wgpu::IndexFormat::Uint32);
            }
            raw.set_bind_group(1, &material_group.group, &[]);
            if key.variant.has(Switch::MORPH) {
                raw.set_bind_group(3, mesh.morphs.as_ref(), &[]);
            } else if state.soft {
                raw.set_bind_group(3, solid.as_ref(), &[]);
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

/// Begins a pass that has depth alone, and keeps it.
pub(super) fn begin_depth<'e>(
    encoder: &'e mut wgpu::CommandEncoder,
    view: &wgpu::TextureView,
    load: wgpu::LoadOp<f32>,
) -> wgpu::RenderPass<'e> {
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some("depth"),
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(wgpu::Operations { load, store: wgpu::StoreOp::Store }),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}
