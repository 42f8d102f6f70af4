//! Passes over a whole picture: ambient occlusion, bloom, tone mapping and fades.

use bytemuck::{Pod, Zeroable};
use rustc_hash::FxHashMap;
use wgpu::{BindingResource, TextureFormat, TextureView};

use super::attachments::{Attachments, load};
use super::buffer::CachedBuffer;
use super::descriptors::{bilinear, describe_pipeline, fragment_stage};
use super::device::Gpu;
use super::images::level;
use super::layouts::{self, COLOR, LIGHT, SAMPLER, TEXTURE};
use super::uniforms::premultiplied;
use super::variant::{Switch, Variant};
use crate::PixelRect;
use crate::backend::occlusion::{GAIN, LEVEL, Lens, NOTHING, TAPS, TOLERANCE, WIDEST};
use crate::backend::{Frame, View, halved};
use crate::looks::Bloom;

pub(super) const SOURCE: &str = concat!(
    include_str!("shaders/common.wgsl"),
    include_str!("shaders/output.wgsl"),
    include_str!("shaders/effects.wgsl"),
    include_str!("shaders/occlusion.wgsl"),
);

/// How open a pixel is, and how far away.
const OCCLUSION: TextureFormat = TextureFormat::Rg16Float;

/// One pass, which is an entry point of the shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Step {
    Copy,
    Halve,
    Threshold,
    Spread,
    Develop(Variant),
    Fade,
    Gather,
    BlurAcross,
    BlurDown,
}

impl Step {
    /// Its entry point, what it draws into, and whether it is blended over that.
    fn describe(self) -> (&'static str, TextureFormat, bool) {
        match self {
            Self::Copy => ("copy", LIGHT, false),
            Self::Halve => ("halve", LIGHT, false),
            Self::Threshold => ("threshold", LIGHT, false),
            Self::Spread => ("spread", LIGHT, true),
            Self::Develop(_) => ("develop", COLOR, false),
            Self::Fade => ("fade", COLOR, true),
            Self::Gather => ("gather", OCCLUSION, false),
            Self::BlurAcross => ("blur_across", OCCLUSION, false),
            Self::BlurDown => ("blur_down", OCCLUSION, false),
        }
    }

    /// The step that makes the bytes of the picture, or else of a texture.
    fn develop(frame: &Frame<'_>, of_picture: bool) -> Self {
        let variant = Variant::tone_mapping(frame)
            .with(Switch::BLOOM, of_picture && frame.looks.bloom.is_some())
            .with(Switch::GRADE, of_picture && frame.looks.grade.is_some());
        Self::Develop(variant)
    }
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Settings {
    viewport: [f32; 4],
    bloom: [f32; 4],
    balance: [f32; 3],
    most_excess: f32,
    shadows: [f32; 3],
    saturation: f32,
    highlights: [f32; 3],
    contrast: f32,
    vignette: [f32; 3],
    vignette_strength: f32,
    fade: [f32; 4],
    depth: [f32; 4],
    pixel: [f32; 2],
    radius: f32,
    darkness: f32,
    tolerance: [f32; 2],
    vignette_radius: [f32; 2],
}

impl Settings {
    fn new(frame: &Frame<'_>, view: &View) -> Self {
        let (looks, field, lens) = (frame.looks, view.viewport, Lens::of(view));
        let half = [field.width, field.height].map(|side| side as f32 / 2.0);
        let (bloom, grade) = (looks.bloom.unwrap_or_default(), looks.grade.unwrap_or_default());
        let occlusion = looks.occlusion.unwrap_or_default();
        Self {
            viewport: [field.x as f32 + half[0], field.y as f32 + half[1], half[0], half[1]],
            bloom: [bloom.intensity, bloom.threshold, bloom.spread, Bloom::KNEE],
            balance: grade.balance,
            most_excess: Bloom::MOST_EXCESS,
            shadows: grade.shadows,
            saturation: grade.saturation,
            highlights: grade.highlights,
            contrast: grade.contrast,
            vignette: grade.vignette_color,
            vignette_strength: grade.vignette_strength,
            fade: looks.fade.map_or([0.0; 4], premultiplied),
            depth: lens.depth,
            pixel: lens.pixel,
            radius: occlusion.radius,
            darkness: occlusion.strength * GAIN / TAPS as f32,
            tolerance: [TOLERANCE[0], TOLERANCE[1] * occlusion.radius],
            vignette_radius: [grade.vignette_radius, 0.0],
        }
    }
}

#[derive(Debug)]
pub(super) struct Effects {
    /// For a source that can be filtered, and for depth.
    layouts: [wgpu::BindGroupLayout; 2],
    bilinear: wgpu::Sampler,
    settings: CachedBuffer,
    shaders: FxHashMap<Variant, wgpu::ShaderModule>,
    pipelines: FxHashMap<Step, wgpu::RenderPipeline>,
}

/// The effects, with what they need to record passes.
pub(super) struct Recorder<'a> {
    pub effects: &'a mut Effects,
    pub gpu: &'a Gpu,
    pub encoder: &'a mut wgpu::CommandEncoder,
    pub attachments: &'a mut Attachments,
    /// Bound where a pass reads nothing.
    pub blank: &'a TextureView,
}

impl Effects {
    pub fn new(gpu: &Gpu) -> Self {
        let depth = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: false },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let layouts = [TEXTURE, depth].map(|source| {
            let bindings =
                [layouts::buffer(wgpu::BufferBindingType::Uniform), source, TEXTURE, SAMPLER];
            gpu.layout(bindings.map(|ty| (wgpu::ShaderStages::FRAGMENT, ty)))
        });
        Self {
            layouts,
            bilinear: gpu.device.create_sampler(&bilinear()),
            settings: CachedBuffer::new(gpu, "effects", wgpu::BufferUsages::UNIFORM),
            shaders: FxHashMap::default(),
            pipelines: FxHashMap::default(),
        }
    }

    pub fn update(&mut self, gpu: &Gpu, frame: &Frame<'_>) -> Result<(), String> {
        let looks = frame.looks;
        let used = looks.linear || looks.occlusion.is_some() || looks.fade.is_some();
        match frame.views.last().filter(|_| used) {
            Some(view) => self.settings.set(gpu, &[Settings::new(frame, view)]).map(drop),
            None => Ok(()),
        }
    }

    /// Compiles the steps that a linear picture needs only now and then.
    pub fn foresee(&mut self, gpu: &Gpu, frame: &Frame<'_>) {
        if frame.looks.linear {
            for step in [Step::Copy, Step::Halve, Step::Fade, Step::develop(frame, false)] {
                self.pipeline(gpu, step);
            }
        }
    }

    fn pipeline(&mut self, gpu: &Gpu, step: Step) -> &wgpu::RenderPipeline {
        self.pipelines.entry(step).or_insert_with(|| {
            let variant =
                if let Step::Develop(variant) = step { variant } else { Variant::default() };
            let shader = self.shaders.entry(variant).or_insert_with(|| {
                let constants = format!(
                    "const TAPS = {TAPS}.0; const NOTHING = {NOTHING:?}; \
                     const WIDEST = {WIDEST:?}; const LEVEL = {LEVEL:?};\n"
                );
                gpu.shader("effects", &(constants + &variant.expand(SOURCE)))
            });
            let (entry_point, format, blended) = step.describe();
            let blend = blended.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
            let targets = [Some(wgpu::ColorTargetState { blend, ..format.into() })];
            let layout = &self.layouts[usize::from(step == Step::Gather)];
            gpu.pipeline(&wgpu::RenderPipelineDescriptor {
                layout: Some(&gpu.pipeline_layout(&[Some(layout)])),
                fragment: Some(fragment_stage(shader, entry_point, &targets)),
                ..describe_pipeline(shader, "cover", &[])
            })
        })
    }
}

impl Recorder<'_> {
    /// Works out ambient occlusion from a view's depth.
    pub fn occlusion(&mut self, depth: &TextureView) -> TextureView {
        let size = [depth.texture().width(), depth.texture().height()];
        let [open, other] = ["occlusion", "half-blurred occlusion"]
            .map(|label| self.attachments.readable(self.gpu, label, size, OCCLUSION, 1));
        self.whole(Step::Gather, depth, &open);
        self.whole(Step::BlurAcross, &open, &other);
        self.whole(Step::BlurDown, &other, &open);
        open
    }

    /// A copy of a linear picture, with mip levels, for glass to read.
    pub fn backdrop(&mut self, view: &View, light: &TextureView) -> TextureView {
        let size = [light.texture().width(), light.texture().height()];
        let all =
            self.attachments.readable(self.gpu, "backdrop", size, LIGHT, view.backdrop_levels());
        self.pyramid(Step::Copy, light, all.texture());
        all
    }

    /// Tone maps and grades a linear picture into a viewport of `target`, and clears the rest.
    pub fn develop(
        &mut self,
        (frame, view): (&Frame<'_>, &View),
        light: &TextureView,
        (target, viewport): (&TextureView, PixelRect),
    ) {
        let glow = frame.looks.bloom.filter(|_| view.target.is_none()).map(|_| {
            let size = halved([view.width, view.height]);
            let all = self.attachments.readable(self.gpu, "glow", size, LIGHT, view.bloom_levels());
            let levels = self.pyramid(Step::Threshold, light, all.texture());
            for pair in levels.windows(2).rev() {
                self.run(Step::Spread, [&pair[1], self.blank], &pair[0], None, None);
            }
            levels[0].clone()
        });
        let (step, bars) =
            (Step::develop(frame, view.target.is_none()), premultiplied(frame.background));
        self.run(
            step,
            [light, glow.as_ref().unwrap_or(self.blank)],
            target,
            Some(bars),
            Some(viewport),
        );
    }

    /// Lays the frame's fade over a viewport of `target`.
    pub fn fade(&mut self, target: &TextureView, viewport: PixelRect) {
        self.run(Step::Fade, [self.blank; 2], target, None, Some(viewport));
    }

    /// Fills a texture's first level by `first`, and each next one from the last.
    fn pyramid(
        &mut self,
        first: Step,
        source: &TextureView,
        texture: &wgpu::Texture,
    ) -> Vec<TextureView> {
        let levels: Vec<_> = (0..texture.mip_level_count()).map(|at| level(texture, at)).collect();
        self.whole(first, source, &levels[0]);
        levels.windows(2).for_each(|pair| self.whole(Step::Halve, &pair[0], &pair[1]));
        levels
    }

    fn whole(&mut self, step: Step, source: &TextureView, target: &TextureView) {
        self.run(step, [source, self.blank], target, Some([0.0; 4]), None);
    }

    fn run(
        &mut self,
        step: Step,
        sources: [&TextureView; 2],
        target: &TextureView,
        clear: Option<[f32; 4]>,
        region: Option<PixelRect>,
    ) {
        let Effects { layouts, bilinear, settings, .. } = &*self.effects;
        let [source, glow] = sources.map(BindingResource::TextureView);
        let resources =
            [settings.raw().as_entire_binding(), source, glow, BindingResource::Sampler(bilinear)];
        let group = self.gpu.bind(&layouts[usize::from(step == Step::Gather)], resources);
        let mut pass = self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(step.describe().0),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: target,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load: load(clear), store: wgpu::StoreOp::Store },
            })],
            ..Default::default()
        });
        if let Some(PixelRect { x, y, width, height }) = region {
            pass.set_scissor_rect(x, y, width, height);
        }
        pass.set_pipeline(self.effects.pipeline(self.gpu, step));
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..3, 0..1);
    }
}
