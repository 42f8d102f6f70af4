//! Making a picture.

use std::any::type_name;

use playhouse_components::{Context, Error, Result, World};
use playhouse_kernel::{Clock, Failures, Kernel};
use playhouse_math::vec2;
use playhouse_render::{
    Fonts, RenderStats, Renderer, Sampling, Scene, ScreenPass, Viewport, collect_warnings,
};

use super::blank::BlankCheck;
use super::errors::draw_errors;
use super::mistakes::Mistakes;
use super::output::Output;
use super::painter::{Painter, Picture};
use super::screen::ScreenContent;
use super::sync::SceneSync;
use crate::{GameExt, view};

/// Everything that drawing keeps between frames. It is a service of the kernel.
pub(crate) struct Drawing {
    pub output: Output,
    /// Whether a window draws every frame.
    pub in_window: bool,
    viewport: Viewport,
    scene: Scene,
    sync: SceneSync,
    /// Each with the name of its type.
    painters: Vec<(&'static str, Box<dyn Painter>)>,
    /// How many things the painters have in the scene.
    painted: usize,
    content: ScreenContent,
    screen: ScreenPass,
    /// A pass with no pixels, for running the draw hooks of frames that nobody looks at.
    dry_run: ScreenPass,
    blank: BlankCheck,
    mistakes: Mistakes,
}

/// Draws the game as it is now.
pub(crate) fn draw(kernel: &mut Kernel) -> Result {
    let start = Clock::now();
    let drawn = kernel.with_service(|kernel, drawing: &mut Drawing| {
        let (drawn, warnings) = collect_warnings(|| drawing.draw(kernel));
        drawing.mistakes.pass_on(kernel.world(), warnings);
        drawn
    });
    kernel.add_work(Clock::now() - start);
    drawn
}

impl Drawing {
    pub(super) fn new(
        output: Output,
        (width, height): (u32, u32),
        content: ScreenContent,
        sampling: Sampling,
    ) -> Self {
        let (mut screen, mut dry_run) = (ScreenPass::new(), ScreenPass::new());
        screen.set_sampling(sampling);
        dry_run.set_fonts(screen.fonts().clone());
        Self {
            output,
            in_window: false,
            viewport: Viewport::new(vec2(width as f32, height as f32), width, height),
            scene: Scene::new(),
            sync: SceneSync::new(),
            painters: Vec::new(),
            painted: 0,
            content,
            screen,
            dry_run,
            blank: BlankCheck::default(),
            mistakes: Mistakes::default(),
        }
    }

    /// An engine's drawing. The type is private, so nothing else can remove it or hold it lent.
    pub fn of(kernel: &Kernel) -> &Self {
        kernel.service().expect("every engine has the draw plugin")
    }

    pub fn of_mut(kernel: &mut Kernel) -> &mut Self {
        kernel.service_mut().expect("every engine has the draw plugin")
    }

    pub(super) fn fonts(&self) -> &Fonts {
        self.screen.fonts()
    }

    pub(super) fn add_painter<P: Painter>(&mut self, painter: P) {
        self.painters.push((type_name::<P>(), Box::new(painter)));
    }

    pub fn viewport(&self) -> Viewport {
        self.viewport
    }

    pub fn resize(&mut self, width: u32, height: u32, pixel_ratio: f32) {
        let field = self.viewport.logical_size();
        self.viewport = Viewport::new(field, width, height).with_pixel_ratio(pixel_ratio);
    }

    pub fn stats(&self) -> RenderStats {
        self.output.started().map(Renderer::stats).unwrap_or_default()
    }

    /// Finds what would go wrong in drawing a frame, without drawing it: it warns of mistakes, and
    /// runs the draw hooks for their errors.
    pub(super) fn check(&mut self, world: &World) -> Result {
        self.mistakes.look(world, &self.content);
        if self.in_window || !self.content.has_hooks() {
            return Ok(());
        }
        let nowhere = Viewport::new(self.viewport.logical_size(), 0, 0);
        let (drawn, warnings) = collect_warnings(|| {
            self.content
                .draw_hooks(world, &mut self.dry_run.begin(&nowhere, world.environment().mode))
        });
        self.mistakes.pass_on(world, warnings);
        drawn
    }

    fn draw(&mut self, kernel: &Kernel) -> Result {
        let (world, last_stats) = (kernel.world(), self.stats());
        let Self { output, viewport, scene, sync, painters, content, screen, .. } = self;
        let mut failures = Failures::default();
        let failed = |name| move || format!("the painter {name} failed");
        self.mistakes.look(world, content);

        let view = view::followed(world);
        scene.set_camera(view.camera, &view.transform);
        scene.environment = *world.environment();
        scene.clear_lines();
        failures.note(sync.update(world, scene));
        let (picture, before) = (Picture { kernel, view: &view, last_stats, sync }, scene.len());
        for (name, painter) in &mut *painters {
            failures
                .note(Error::catch(|| painter.scene(&picture, scene)).with_context(failed(*name)));
        }
        self.painted = (self.painted + scene.len()).saturating_sub(before);

        let mut frame = screen.begin(viewport, scene.environment.mode);
        for (name, painter) in painters {
            let drawn = Error::catch(|| painter.screen(&picture, &mut frame));
            failures.note(drawn.with_context(failed(*name)));
        }
        failures.note(content.draw_all(world, &mut frame));
        let broken = world.assets().errors();
        let errors = broken.iter().map(String::as_str).chain(kernel.notices());
        draw_errors(errors, &mut frame.device_canvas());

        let renderer = output.renderer()?;
        renderer.set_viewport(*viewport);
        renderer.draw_with_screen(scene, frame.finish())?;
        if !viewport.is_empty() {
            self.blank.check(world, &view, &renderer.stats(), self.painted);
        }
        failures.finish()
    }
}
