//! The pipelines of the world pass, each compiled when it is first foreseen or needed.

use rustc_hash::FxHashMap;

use super::descriptors::{depth_state, describe_pipeline, fragment_stage};
use super::device::Gpu;
use super::instances;
use super::layouts::Layouts;
use super::meshes::Attributes;
use super::shaded::{self, CodeKey, KnownCode};
use super::variant::{FIRST_PHYSICAL_BINDING, Switch, Variant};
use crate::Topology;
use crate::backend::{Blend, Cull, DrawState, MaterialData};

/// All that tells one pipeline from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct PipelineKey {
    pub variant: Variant,
    attributes: Attributes,
    primitive: wgpu::PrimitiveState,
    blend: Blend,
    depth_write: bool,
    samples: u32,
    /// The colour target, which a depth pre-pass shares with its view and leaves alone.
    format: Option<wgpu::TextureFormat>,
    physical_maps: usize,
    shader: Option<CodeKey>,
}

impl PipelineKey {
    /// `frame` is from [`Variant::of_frame`], and the last says what the pass draws into.
    pub fn new(
        frame: Variant,
        state: &DrawState,
        attributes: Attributes,
        material: &MaterialData,
        (samples, has_color): (u32, bool),
    ) -> Self {
        let variant = Variant::new(frame, state, attributes, material);
        let topology = match state.topology {
            _ if state.edges => wgpu::PrimitiveTopology::LineList,
            Topology::Triangles => wgpu::PrimitiveTopology::TriangleList,
            Topology::Lines => wgpu::PrimitiveTopology::LineList,
            Topology::Points => wgpu::PrimitiveTopology::PointList,
        };
        let primitive = wgpu::PrimitiveState {
            topology,
            front_face: if state.clockwise { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
            cull_mode: match state.cull {
                Cull::None => None,
                Cull::Front => Some(wgpu::Face::Front),
                Cull::Back => Some(wgpu::Face::Back),
            },
            ..Default::default()
        };
        let (blend, depth_write) = (state.blend, state.depth_write);
        let physical_maps = material.physical_maps().count();
        Self {
            variant,
            attributes,
            primitive,
            blend,
            depth_write,
            samples,
            format: has_color.then(|| frame.format()),
            physical_maps,
            shader: material.shader.as_deref().map(CodeKey::of),
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Pipelines {
    known: KnownCode,
    /// A user's shader has its bindings after the physical maps.
    shaders: FxHashMap<(Variant, Option<(CodeKey, usize)>), wgpu::ShaderModule>,
    pipelines: FxHashMap<PipelineKey, wgpu::RenderPipeline>,
}

impl Pipelines {
    pub fn get(
        &mut self,
        gpu: &Gpu,
        layouts: &Layouts,
        key: PipelineKey,
        material: &MaterialData,
    ) -> &wgpu::RenderPipeline {
        if material.shader.as_ref().is_some_and(|bound| self.known.learn(bound)) {
            self.shaders.retain(|key, _| self.known.has(key.1.map(|it| it.0)));
            self.pipelines.retain(|key, _| self.known.has(key.shader));
        }
        self.pipelines.entry(key).or_insert_with(|| {
            let shader =
                self.shaders.entry((key.variant, key.shader.map(|it| (it, key.physical_maps))));
            let shader = shader.or_insert_with(|| gpu.shader("world", &source(key, material)));
            compile(gpu, layouts, shader, key)
        })
    }
}

fn source(key: PipelineKey, material: &MaterialData) -> String {
    let Some(bound) = material.shader.as_deref() else { return key.variant.source() };
    let (stages, first) = (bound.stages(), FIRST_PHYSICAL_BINDING as usize + 2 * key.physical_maps);
    let programs = [
        (Switch::USER_VERTEX, ("vertex", stages.vertex.as_ref())),
        (Switch::USER_MASK, ("mask", stages.mask.as_ref())),
        (Switch::USER_SURFACE, ("surface", stages.surface.as_ref())),
        (Switch::USER_SURFACE, ("finish", stages.finish.as_ref())),
    ];
    let used =
        programs.into_iter().filter_map(|(switch, it)| key.variant.has(switch).then_some(it));
    key.variant.source() + &shaded::source(bound, [1, first], &used.collect::<Vec<_>>())
}

fn compile(
    gpu: &Gpu,
    layouts: &Layouts,
    shader: &wgpu::ShaderModule,
    key: PipelineKey,
) -> wgpu::RenderPipeline {
    let depth_only = key.variant.has(Switch::DEPTH);
    let layout = gpu.pipeline_layout(&[
        Some(&layouts.view),
        Some(layouts.material(gpu, key.physical_maps, key.shader)),
        (!depth_only).then_some(&layouts.lighting),
        (key.variant.has(Switch::MORPH).then_some(&layouts.morphs))
            .or(key.variant.has(Switch::SOFT).then_some(&layouts.solid)),
    ]);
    let (array_stride, attributes) = key.attributes.layout();
    let step_mode = wgpu::VertexStepMode::Vertex;
    let buffers = [
        Some(instances::LAYOUT),
        Some(wgpu::VertexBufferLayout { array_stride, step_mode, attributes: &attributes }),
    ];
    let write_mask = if depth_only { wgpu::ColorWrites::empty() } else { wgpu::ColorWrites::ALL };
    let color =
        [key.format.map(|format| wgpu::ColorTargetState { format, blend: blend(key), write_mask })];
    let targets = if key.format.is_some() { &color[..] } else { &[] };
    let shaded = key.format.is_some()
        || [Switch::ALPHA_TEST, Switch::DITHERED, Switch::USER_MASK]
            .into_iter()
            .any(|it| key.variant.has(it));
    gpu.pipeline(&wgpu::RenderPipelineDescriptor {
        layout: Some(&layout),
        primitive: key.primitive,
        depth_stencil: Some(depth_state(wgpu::CompareFunction::GreaterEqual, key.depth_write)),
        multisample: wgpu::MultisampleState { count: key.samples, ..Default::default() },
        fragment: shaded.then(|| fragment_stage(shader, "fragment", targets)),
        ..describe_pipeline(shader, "vertex", &buffers)
    })
}

fn blend(PipelineKey { variant, blend, .. }: PipelineKey) -> Option<wgpu::BlendState> {
    let dst_factor = match blend {
        Blend::Replace => return None,
        Blend::Over => wgpu::BlendFactor::OneMinusSrcAlpha,
        Blend::Add => wgpu::BlendFactor::One,
    };
    let color = wgpu::BlendComponent { dst_factor, ..wgpu::BlendComponent::REPLACE };
    // In a linear view, alpha is the share to tone map, which only such a surface adds to.
    let counts =
        !variant.has(Switch::LINEAR) || (blend == Blend::Over && variant.has(Switch::EXPOSED));
    let src_factor = if counts { wgpu::BlendFactor::One } else { wgpu::BlendFactor::Zero };
    Some(wgpu::BlendState { color, alpha: wgpu::BlendComponent { src_factor, ..color } })
}
