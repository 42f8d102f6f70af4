//! Records the passes of one view.

use wgpu::TextureView;

use super::attachments::Stretch;
use super::device::Gpu;
use super::effects::Recorder;
use super::layouts::{DEPTH, LIGHT};
use super::priming;
use super::uniforms::premultiplied;
use super::world::{Pass, WorldPass, begin_depth};
use crate::PixelRect;
use crate::backend::{Batch, Frame, View};

/// A view, and where its picture goes.
pub(super) struct Shot<'a> {
    /// All of the view's batches.
    pub pass: Pass<'a>,
    pub view: &'a View,
    pub target: &'a TextureView,
    /// In the target's own pixels.
    pub viewport: PixelRect,
}

impl WorldPass {
    pub(super) fn record_view(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        shot: &Shot<'_>,
    ) {
        let &Shot { pass, view, target, viewport } = shot;
        let (frame, batches, is_picture) = (pass.frame, pass.batches, view.target.is_none());
        let (looks, background) = (frame.looks, premultiplied(frame.background));
        if viewport.is_empty() {
            let stretch = Stretch { clear: Some(background), continued: false };
            return drop(self.attachments.begin(gpu, encoder, target, 1, stretch));
        }
        let occlusion =
            (is_picture && looks.occlusion.is_some()).then(|| self.occlude(gpu, encoder, shot));
        let size = [target.texture().width(), target.texture().height()];
        let opaque = batches.iter().take_while(|batch| batch.state.is_opaque()).count();
        let softens = batches[opaque..].iter().any(|batch| batch.state.soft);
        self.solid = softens.then(|| self.solid_depth(gpu, encoder, shot, size));
        let light = looks.linear.then(|| self.attachments.readable(gpu, "light", size, LIGHT, 1));
        let drawn = light.as_ref().unwrap_or(target);

        let lines_come_last = looks.linear || !frame.effects.is_empty();
        let glass = batches.iter().position(|batch| batch.state.transmits);
        let (before, after) = batches.split_at(glass.unwrap_or(batches.len()));
        let clear = Some(if looks.linear { frame.linear_background() } else { background });
        let lighting = self.lighting(gpu, occlusion.as_ref());
        let stretch = Stretch { clear, continued: glass.is_some() };
        let mut raw = self.attachments.begin(gpu, encoder, drawn, pass.samples, stretch);
        aim(&mut raw, viewport);
        if self.hidden.gains_by_priming(pass.samples) {
            let batches = &priming::batches(frame, view);
            self.draw(gpu, &mut raw, Pass { batches, ..pass }, Some(&lighting));
        }
        self.draw(gpu, &mut raw, Pass { batches: &before[..opaque], ..pass }, Some(&lighting));
        self.surroundings.draw_sky(gpu, &self.layouts, &mut raw, frame);
        self.draw(gpu, &mut raw, Pass { batches: &before[opaque..], ..pass }, Some(&lighting));
        if is_picture && !lines_come_last {
            self.lines.draw(gpu, &self.layouts, &mut raw, pass.samples);
        }
        drop(raw);

        let resumed = Stretch { clear: None, continued: false };
        if glass.is_some() {
            let backdrop = self.recorder(gpu, encoder).backdrop(view, drawn);
            let lighting = self.lighting(gpu, Some(&backdrop));
            let mut raw = self.attachments.begin(gpu, encoder, drawn, pass.samples, resumed);
            aim(&mut raw, viewport);
            self.draw(gpu, &mut raw, Pass { batches: after, ..pass }, Some(&lighting));
        }
        if let Some(light) = &light {
            self.recorder(gpu, encoder).develop((frame, view), light, (target, viewport));
        }
        if is_picture && !frame.effects.is_empty() {
            self.screen_effects.record(
                (gpu, encoder),
                &mut self.resources,
                frame,
                (target, viewport),
            );
        }
        if is_picture && lines_come_last && !frame.lines.is_empty() {
            let mut raw = self.attachments.begin(gpu, encoder, target, 1, resumed);
            aim(&mut raw, viewport);
            pass.bind_view(&mut raw);
            self.lines.draw(gpu, &self.layouts, &mut raw, 1);
        }
        if is_picture && looks.fade.is_some() {
            self.recorder(gpu, encoder).fade(target, viewport);
        }
    }

    /// Records what covers every pane of a picture: screen effects, and the fade.
    pub(super) fn finish_panes(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame<'_>,
        target: &TextureView,
    ) -> Result<(), String> {
        let Some(field) = frame.views.last().map(|it| it.viewport).filter(|it| !it.is_empty())
        else {
            return Ok(());
        };
        self.effects.update(gpu, frame)?;
        self.screen_effects.record((gpu, encoder), &mut self.resources, frame, (target, field));
        if frame.looks.fade.is_some() {
            self.recorder(gpu, encoder).fade(target, field);
        }
        Ok(())
    }

    /// Draws the depth of what is opaque, and works out ambient occlusion from it.
    fn occlude(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        shot: &Shot<'_>,
    ) -> TextureView {
        let depth =
            self.attachments.readable(gpu, "occluders", shot.view.occlusion_size(), DEPTH, 1);
        let batches: &[Batch] = &shot.view.occluders().collect::<Vec<_>>();
        let mut raw = begin_depth(encoder, &depth, wgpu::LoadOp::Clear(0.0));
        self.draw(gpu, &mut raw, Pass { batches, samples: 1, ..shot.pass }, None);
        drop(raw);
        self.recorder(gpu, encoder).occlusion(&depth)
    }

    /// Draws the depth of what is opaque, for soft draws to read.
    fn solid_depth(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        shot: &Shot<'_>,
        size: [u32; 2],
    ) -> wgpu::BindGroup {
        let depth = self.attachments.readable(gpu, "solid", size, DEPTH, 1);
        let batches: &[Batch] = &shot.view.occluders().collect::<Vec<_>>();
        let mut raw = begin_depth(encoder, &depth, wgpu::LoadOp::Clear(0.0));
        aim(&mut raw, shot.viewport);
        self.draw(gpu, &mut raw, Pass { batches, samples: 1, ..shot.pass }, None);
        gpu.bind(&self.layouts.solid, [wgpu::BindingResource::TextureView(&depth)])
    }

    /// The group of the lights, with this as its picture of the screen.
    fn lighting(&mut self, gpu: &Gpu, screen: Option<&TextureView>) -> wgpu::BindGroup {
        let screen = screen.unwrap_or(&self.resources.white.view);
        self.lights.group(gpu, &self.layouts, &self.surroundings, screen)
    }

    fn recorder<'a>(
        &'a mut self,
        gpu: &'a Gpu,
        encoder: &'a mut wgpu::CommandEncoder,
    ) -> Recorder<'a> {
        let Self { effects, attachments, resources, .. } = self;
        Recorder { effects, gpu, encoder, attachments, blank: &resources.white.view }
    }
}

fn aim(raw: &mut wgpu::RenderPass<'_>, PixelRect { x, y, width, height }: PixelRect) {
    raw.set_viewport(x as f32, y as f32, width as f32, height as f32, 0.0, 1.0);
    raw.set_scissor_rect(x, y, width, height);
}
