//! Draws a picture through its camera, or through several.

use playhouse_math::Transform;

use super::looks::Purpose;
use super::shot::Shot;
use super::{RenderStats, Renderer, features, plan};
use crate::backend::{Frame, LooksData, Portion, Presenting, View};
use crate::warnings::warn;
use crate::{Image, RenderError, RenderFeature, Scene, ScreenLayer, TextureCamera, Viewport};

impl Renderer {
    /// What a texture camera sees from `pose`, as an image for a [`Sprite`](crate::Sprite). It has
    /// the size of the camera's target, up to 4096 pixels a side, and takes the place of the last
    /// frame. The gpu back end is waited for.
    ///
    /// # Errors
    /// When the back end fails.
    pub fn photograph(
        &mut self,
        scene: &mut Scene,
        feed: &TextureCamera,
        pose: &Transform,
    ) -> Result<Image, RenderError> {
        let size = [feed.target.width(), feed.target.height()];
        let [width, height] = size.map(|side| side.clamp(1, super::views::LARGEST_TARGET));
        let usual =
            (self.viewport, self.presenting, scene.camera, std::mem::take(&mut scene.lines));
        (self.viewport, self.presenting) = (Viewport::unscaled(width, height), Presenting::Off);
        (self.picture, self.stats) = Default::default();
        scene.set_camera(feed.camera, pose);
        let drawn =
            self.draw_shot(scene, Shot { is_bare: true, ..Shot::whole(&self.viewport) }, None);
        (self.viewport, self.presenting, scene.camera, scene.lines) = usual;
        drawn?;
        self.picture = Some([width, height]);
        self.screenshot()
    }

    pub(super) fn draw_cameras(
        &mut self,
        scene: &mut Scene,
        overlay: Option<&ScreenLayer>,
    ) -> Result<(), RenderError> {
        let whole = Shot::whole(&self.world_viewport());
        let Some(&(first, camera, pose)) = scene.panes.first() else {
            return self.draw_shot(scene, whole, overlay);
        };
        let own = scene.camera;
        let drawn = if self.backend.draws_panes() {
            self.draw_panes(scene, whole).and_then(|()| self.finish_panes(scene, whole, overlay))
        } else {
            self.miss(RenderFeature::Panes);
            scene.camera = (camera, pose);
            self.draw_shot(scene, Shot { mask: first.mask, ..whole }, overlay)
        };
        scene.camera = own;
        drawn
    }

    fn draw_panes(&mut self, scene: &mut Scene, whole: Shot) -> Result<(), RenderError> {
        for at in 0..scene.panes.len() {
            let (pane, camera, pose) = scene.panes[at];
            let shot = whole.of_pane(&pane, at == 0);
            if at == 0 || !shot.field.is_empty() {
                scene.camera = (camera, pose);
                self.draw_shot(scene, shot, None)?;
            }
        }
        Ok(())
    }

    /// Adds what covers all the panes: screen effects, the fade and the screen pass.
    fn finish_panes(
        &mut self,
        scene: &Scene,
        whole: Shot,
        overlay: Option<&ScreenLayer>,
    ) -> Result<(), RenderError> {
        let [width, height] = whole.size;
        let views = &[View { width, height, viewport: whole.field, ..View::default() }];
        let looks =
            &LooksData { fade: scene.looks.fade.filter(|it| it.a > 0.0), ..LooksData::default() };
        let frame = self.plan.frame(scene, &self.viewport, 1, overlay, self.presenting);
        let effects = scene.effects();
        self.backend.draw(&Frame {
            portion: Portion::Last,
            views,
            looks,
            effects,
            lines: &[],
            ..frame
        })?;
        self.stats.compiled_pipelines += self.backend.compiled_pipelines();
        Ok(())
    }

    fn draw_shot(
        &mut self,
        scene: &mut Scene,
        shot: Shot,
        overlay: Option<&ScreenLayer>,
    ) -> Result<(), RenderError> {
        let probes = self.probes.update(scene);
        self.plan.prepare(scene, shot, self.shadow_size, Purpose::Picture, probes);
        let samples = self.antialiasing.samples();
        let frame = self.plan.frame(scene, &self.viewport, samples, overlay, self.presenting);
        let lacking =
            self.backend.unsupported().iter().copied().filter(|it| !self.missed.contains(it));
        let lacking: Vec<_> =
            lacking.filter(|&it| features::uses(&frame, &scene.instances, it)).collect();
        let result = self.backend.draw(&frame);
        if result.is_ok() {
            self.stats = added(self.stats, plan::count(&frame));
            self.stats.compiled_pipelines += self.backend.compiled_pipelines();
            self.plan.delivered(scene);
        }
        lacking.into_iter().for_each(|feature| self.miss(feature));
        scene.instances.next_frame();
        result
    }

    fn miss(&mut self, feature: RenderFeature) {
        if !self.missed.contains(&feature) {
            let name = self.backend.name();
            warn(format_args!("the scene uses {feature:?}, which the {name} back end cannot draw"));
            self.missed.push(feature);
        }
    }
}

/// The work of earlier panes and of one more, with what the back end holds after that one.
fn added(earlier: RenderStats, last: RenderStats) -> RenderStats {
    RenderStats {
        draw_calls: earlier.draw_calls + last.draw_calls,
        triangles: earlier.triangles + last.triangles,
        instances: earlier.instances + last.instances,
        shadow_draw_calls: earlier.shadow_draw_calls + last.shadow_draw_calls,
        uploaded_instances: earlier.uploaded_instances + last.uploaded_instances,
        compiled_pipelines: earlier.compiled_pipelines,
        ..last
    }
}
