//! Users' shaders: their WGSL, their bindings, and the passes of screen effects.

use rustc_hash::FxHashMap;
use wgpu::{BindingResource, BindingType, TextureUsages, TextureView};

use super::buffer::filled;
use super::descriptors::{bilinear, describe_pipeline, fragment_stage};
use super::device::Gpu;
use super::layouts::{COLOR, SAMPLER, TEXTURE, buffer};
use super::resources::Resources;
use crate::backend::Frame;
use crate::shader::fields::{FIELDS, MOST_TEXTURES, SCREEN, VARYING, words};
use crate::shader::{Bound, Program};
use crate::{AssetId, AssetWatch, PixelRect};

/// What tells one shader's pipelines from another's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct CodeKey {
    pub code: AssetId,
    /// Which textures are set. The others have no binding.
    textures: [bool; MOST_TEXTURES],
}

impl CodeKey {
    pub fn of(bound: &Bound) -> Self {
        Self { code: bound.code_id(), textures: bound.maps.map(|map| map.is_some()) }
    }

    pub fn texture_count(self) -> usize {
        self.textures.iter().filter(|&&is_set| is_set).count()
    }
}

/// The code that pipelines have been compiled for, so that they can be dropped with it.
#[derive(Debug, Default)]
pub(super) struct KnownCode(FxHashMap<AssetId, AssetWatch>);

impl KnownCode {
    /// Notes a shader's code. If it is new, forgets what nothing holds any more, and returns true.
    pub fn learn(&mut self, bound: &Bound) -> bool {
        let is_new = !self.0.contains_key(&bound.code_id());
        if is_new {
            self.0.retain(|_, watch| watch.is_alive());
            self.0.insert(bound.code_id(), bound.watch_code());
        }
        is_new
    }

    pub fn has(&self, key: Option<CodeKey>) -> bool {
        key.is_none_or(|key| self.0.contains_key(&key.code))
    }
}

/// A shader's bindings, in order: its words, and then each texture that is set, with its sampler.
pub(super) fn bindings(textures: usize) -> impl Iterator<Item = BindingType> {
    let maps = std::iter::repeat_n([TEXTURE, SAMPLER], textures).flatten();
    [buffer(wgpu::BufferBindingType::Uniform)].into_iter().chain(maps)
}

pub(super) fn words_buffer(gpu: &Gpu, frame: &Frame<'_>, bound: &Bound) -> Option<wgpu::Buffer> {
    filled(gpu, wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST, &bound.words(frame))
}

/// The WGSL of some of a shader's programs, as functions called `user_` and the name given. Its
/// bindings are those of `group` from `first` on.
pub(super) fn source(
    bound: &Bound,
    [group, first]: [usize; 2],
    programs: &[(&str, Option<&Program>)],
) -> String {
    let mut lines = vec!["struct Fields {".to_owned()];
    for field in FIELDS {
        let kind = if field.len == 1 { "f32".into() } else { format!("vec{}f", field.len) };
        let suffixes = if field.at < VARYING { &["", "_dx", "_dy"][..] } else { &[""] };
        lines.extend(suffixes.iter().map(|suffix| format!("{}{suffix}: {kind},", field.name)));
    }
    lines.push("}".into());
    let mut places = (first..).map(|binding| format!("@group({group}) @binding({binding})"));
    let mut declare = |what: String| format!("{} {what};", places.next().unwrap_or_default());
    lines.push(declare(format!(
        "var<uniform> custom_words: array<vec4u, {}>",
        bound.word_count() / 4
    )));
    for (at, map) in bound.maps.iter().enumerate() {
        let mut texel = "vec4(1.0)".to_owned();
        if map.is_some() {
            lines.push(declare(format!("var custom_texture_{at}: texture_2d<f32>")));
            lines.push(declare(format!("var custom_sampler_{at}: sampler")));
            texel =
                format!("textureSampleGrad(custom_texture_{at}, custom_sampler_{at}, uv, dx, dy)");
        }
        lines.push(format!(
            "fn custom_sample_{at}(uv: vec2f, dx: vec2f, dy: vec2f) -> vec4f {{ return {texel}; }}"
        ));
    }
    for (name, program) in programs {
        let body = program.map_or("", |program| &program.wgsl);
        lines.push(format!(
            "fn user_{name}(i: Fields) -> Fields {{\nvar o = i;\n{body}\nreturn o;\n}}"
        ));
    }
    lines.join("\n")
}

// screen_effect.wgsl spells these out.
const _: () = assert!(SCREEN == 4 && words::FIELD == 4);

/// What screen effects keep on the device. It is nothing until there is one.
#[derive(Debug, Default)]
pub(super) struct ScreenEffects {
    known: KnownCode,
    pipelines: FxHashMap<CodeKey, (wgpu::BindGroupLayout, wgpu::RenderPipeline)>,
    /// A copy of the camera's field, which each effect reads while it draws over the picture.
    copy: Option<(TextureView, wgpu::Sampler)>,
}

impl ScreenEffects {
    pub fn record(
        &mut self,
        (gpu, encoder): (&Gpu, &mut wgpu::CommandEncoder),
        resources: &mut Resources,
        frame: &Frame<'_>,
        (target, field): (&TextureView, PixelRect),
    ) -> Option<()> {
        let PixelRect { x, y, width, height } = field;
        self.copy.take_if(|(copy, _)| {
            [copy.texture().width(), copy.texture().height()] != [width, height]
        });
        for bound in frame.effects.iter().filter(|bound| bound.stages().effect.is_some()) {
            if self.known.learn(bound) {
                self.pipelines.retain(|&key, _| self.known.has(Some(key)));
            }
            let (layout, pipeline) =
                self.pipelines.entry(CodeKey::of(bound)).or_insert_with(|| compile(gpu, bound));
            let (copy, smooth) = self.copy.get_or_insert_with(|| {
                let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
                let copy = gpu.texture("picture under an effect", [width, height], COLOR, 1, usage);
                (copy.create_view(&Default::default()), gpu.device.create_sampler(&bilinear()))
            });
            let origin = wgpu::Origin3d { x, y, z: 0 };
            let from = wgpu::TexelCopyTextureInfo { origin, ..target.texture().as_image_copy() };
            encoder.copy_texture_to_texture(
                from,
                copy.texture().as_image_copy(),
                copy.texture().size(),
            );

            let words = words_buffer(gpu, frame, bound)?;
            let maps: Vec<_> =
                bound.maps.iter().flatten().map(|map| resources.laid(gpu, map)).collect();
            let maps = maps.iter().flat_map(|(view, sampler)| {
                [BindingResource::TextureView(view), BindingResource::Sampler(sampler)]
            });
            let own = [
                BindingResource::TextureView(copy),
                BindingResource::Sampler(smooth),
                words.as_entire_binding(),
            ];
            let group = gpu.bind(layout, own.into_iter().chain(maps));
            let mut raw = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                label: Some("screen effect"),
                color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                    view: target,
                    depth_slice: None,
                    resolve_target: None,
                    ops: wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store },
                })],
                ..Default::default()
            });
            raw.set_scissor_rect(x, y, width, height);
            raw.set_pipeline(pipeline);
            raw.set_bind_group(0, &group, &[]);
            raw.draw(0..3, 0..1);
        }
        Some(())
    }
}

fn compile(gpu: &Gpu, bound: &Bound) -> (wgpu::BindGroupLayout, wgpu::RenderPipeline) {
    let own = source(bound, [0, 2], &[("effect", bound.stages().effect.as_ref())]);
    let shader =
        gpu.shader("screen effect", &[include_str!("shaders/screen_effect.wgsl"), &own].concat());
    let all = [TEXTURE, SAMPLER].into_iter().chain(bindings(CodeKey::of(bound).texture_count()));
    let layout = gpu.layout(all.map(|binding| (wgpu::ShaderStages::FRAGMENT, binding)));
    let pipeline = gpu.pipeline(&wgpu::RenderPipelineDescriptor {
        layout: Some(&gpu.pipeline_layout(&[Some(&layout)])),
        fragment: Some(fragment_stage(&shader, "fragment", &[Some(COLOR.into())])),
        ..describe_pipeline(&shader, "cover", &[])
    });
    (layout, pipeline)
}
