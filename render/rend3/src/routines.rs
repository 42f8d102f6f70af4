//! Runs rend3's stock render graph, between our background and our screen layer.

use std::sync::Arc;

use glam::UVec2;
use playhouse_render::backend::Frame;
use playhouse_render::{Color, PixelRect};
use rend3::Renderer;
use rend3::graph::{RenderGraph, RenderPassTarget, RenderPassTargets};
use rend3::types::{DeviceType, SampleCount};
use rend3::util::output::OutputFrame;
use rend3_routine::base::{BaseRenderGraph, BaseRenderGraphIntermediateState};
use rend3_routine::pbr::PbrRoutine;

use crate::picture::{Compositor, Picture};
use crate::{lights, shadow_range};

pub(crate) struct Routines {
    base: BaseRenderGraph,
    pbr: PbrRoutine,
}

impl Routines {
    pub fn new(renderer: &Renderer) -> Self {
        let mut base = BaseRenderGraph::new(renderer);
        // rend3 asks for anisotropic filtering everywhere, which software drivers do very slowly
        // or not at all.
        if renderer.adapter_info.device_type == DeviceType::Cpu {
            base.samplers.linear = trilinear(renderer, None);
            base.samplers.shadow = trilinear(renderer, Some(wgpu::CompareFunction::GreaterEqual));
        }
        let mut pbr = PbrRoutine::new(renderer, &mut renderer.data_core.lock(), &base.interfaces);
        shadow_range::mend(renderer, &base, &mut pbr);
        Self { base, pbr }
    }

    /// Carries out all that the renderer has been told, and draws `picture`.
    pub fn draw(
        &self,
        renderer: &Arc<Renderer>,
        frame: &Frame<'_>,
        viewport: PixelRect,
        compositor: &Compositor,
        picture: &Picture,
    ) {
        let Self { base, pbr } = self;
        let (commands, ready) = renderer.ready();
        let samples = if frame.samples > 1 { SampleCount::Four } else { SampleCount::One };
        let size = UVec2::new(viewport.width, viewport.height).max(UVec2::ONE);
        let mut graph = RenderGraph::new();
        let state = BaseRenderGraphIntermediateState::new(&mut graph, &ready, size, samples);

        state.pre_skinning(&mut graph);
        state.pbr_pre_culling(&mut graph);
        state.create_frame_uniforms(&mut graph, base, lights::ambient(frame).extend(0.0));
        state.skinning(&mut graph, base);
        state.pbr_culling(&mut graph, base, pbr);
        if lights::any_casts_shadows(renderer) {
            state.pbr_shadow_culling(&mut graph, base, pbr);
            state.pbr_shadow_rendering(&mut graph, pbr);
        }
        clear(&mut graph, &state, frame.background);
        state.pbr_prepass_rendering(&mut graph, pbr, samples);
        state.pbr_forward_rendering(&mut graph, pbr, samples);
        compositor.add_to_graph(&mut graph, state.resolve.unwrap_or(state.color), picture);
        graph.execute(renderer, OutputFrame::View(Arc::clone(&picture.view)), commands, &ready);
    }
}

/// The first node to draw into a target chooses what it is cleared to; rend3's would choose black.
fn clear(graph: &mut RenderGraph<'_>, state: &BaseRenderGraphIntermediateState, color: Color) {
    let [r, g, b, a] = color.to_linear().map(|channel| f64::from(channel.min(1.0)));
    let mut node = graph.add_node("Background");
    let target = RenderPassTarget {
        color: node.add_render_target_output(state.color),
        clear: wgpu::Color { r: r * a, g: g * a, b: b * a, a },
        resolve: None,
    };
    node.add_renderpass(RenderPassTargets { targets: vec![target], depth_stencil: None });
    node.build(|_, _, _, _, _, _| {});
}

fn trilinear(renderer: &Renderer, compare: Option<wgpu::CompareFunction>) -> wgpu::Sampler {
    renderer.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: wgpu::AddressMode::Repeat,
        address_mode_v: wgpu::AddressMode::Repeat,
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::FilterMode::Linear,
        compare,
        ..Default::default()
    })
}
