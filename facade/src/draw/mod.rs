//! Drawing the world. Nothing here but `animate` changes it.

mod blank;
mod components;
mod output;
mod screen;
mod sync;

use playhouse_components::{Result, World};
use playhouse_math::{Vec2, vec2};
use playhouse_render::{Image, RenderStats, Renderer, Sampling, Scene, ScreenPass, Viewport};

pub(crate) use components::{animate, install};
pub use screen::Draw;

use crate::engine::Pace;
use crate::error::Failures;
use crate::time::now;
use crate::{Engine, GameExt, View, inspector};
use blank::BlankCheck;
use output::{Output, OutputOptions};
use screen::ScreenContent;
use sync::SceneSync;

/// The builder's say on drawing.
#[derive(Default)]
pub(crate) struct DrawOptions {
    pub output: OutputOptions,
    pub content: ScreenContent,
    pub sampling: Sampling,
}

/// Everything that drawing keeps between frames.
pub(crate) struct Painter {
    pub output: Output,
    viewport: Viewport,
    scene: Scene,
    sync: SceneSync,
    scenery: crate::interact::Scenery,
    content: ScreenContent,
    screen: ScreenPass,
    /// A pass with no pixels, for running the draw hooks of frames that nobody looks at.
    rehearsal: ScreenPass,
    blank: BlankCheck,
}

impl Painter {
    /// Also gives `world` the fonts that text is drawn with.
    pub fn new(
        options: DrawOptions,
        (width, height): (u32, u32),
        pace: Pace,
        world: &mut World,
    ) -> Result<Self> {
        let (mut screen, mut rehearsal) = (ScreenPass::new(), ScreenPass::new());
        screen.set_sampling(options.sampling);
        rehearsal.set_fonts(screen.fonts().clone());
        world.insert_resource(screen.fonts().clone());
        Ok(Self {
            output: Output::new(options.output, pace)?,
            viewport: Viewport::new(vec2(width as f32, height as f32), width, height),
            scene: Scene::new(),
            sync: SceneSync::new(),
            scenery: crate::interact::Scenery::new(),
            content: options.content,
            screen,
            rehearsal,
            blank: BlankCheck::default(),
        })
    }

    fn field(&self) -> Vec2 {
        self.viewport.logical_size()
    }

    pub fn resize(&mut self, width: u32, height: u32, pixel_ratio: f32) {
        self.viewport = Viewport::new(self.field(), width, height).with_pixel_ratio(pixel_ratio);
    }

    /// Runs the draw hooks for their errors alone.
    pub fn rehearse(&mut self, world: &World) -> Result {
        if !self.content.has_hooks() {
            return Ok(());
        }
        let nowhere = Viewport::new(self.field(), 0, 0);
        self.content
            .draw_hooks(world, &mut self.rehearsal.begin(&nowhere, world.environment().mode))
    }
}

impl Engine {
    /// Draws the game as it is now. It changes nothing in the game.
    ///
    /// # Errors
    /// If a draw hook fails or panics, in which case the rest is still drawn, or the back end fails.
    pub fn draw(&mut self) -> Result {
        let start = now();
        let stats = self.render_stats();
        let Self { world, painter, inspector, notices, .. } = self;
        let Painter { output, viewport, scene, sync, scenery, content, screen, blank, .. } =
            painter;
        let mut failures = Failures::default();

        let view = View::followed(world);
        scene.set_camera(view.camera, &view.transform);
        scene.environment = *world.environment();
        scene.environment.mode = inspector.mode.unwrap_or(scene.environment.mode);
        failures.note(sync.update(world, scene));
        failures.note(scenery.update(world, view.transform.position, scene));
        scene.clear_lines();
        if inspector.colliders {
            crate::physics::draw_overlay(world, scene);
        }

        let mut frame = screen.begin(viewport, scene.environment.mode);
        crate::interact::draw_hud(world, &mut frame);
        failures.note(content.draw_all(world, &mut frame));
        inspector.draw(world, &view, stats, scene, &mut frame.device_canvas());
        let broken = world.assets().errors();
        inspector::draw_errors(
            broken.iter().map(String::as_str).chain(notices.showing()),
            &mut frame.device_canvas(),
        );

        let renderer = output.renderer()?;
        renderer.set_viewport(*viewport);
        renderer.draw_with_screen(scene, frame.finish())?;
        if !viewport.is_empty() {
            blank.check(world, &view, &renderer.stats());
        }
        inspector.timings.add_work(now() - start);
        failures.finish()
    }

    /// Draws the game as it is now, and returns the picture.
    ///
    /// # Errors
    /// As [`draw`](Self::draw), or if the picture has no pixels.
    pub fn screenshot(&mut self) -> Result<Image> {
        self.draw()?;
        Ok(self.renderer()?.screenshot()?)
    }

    /// Sets the size of the next pictures in pixels, as a window does. The field keeps its logical
    /// size, and is scaled to fit between bars.
    pub fn resize(&mut self, width: u32, height: u32) {
        self.painter.resize(width, height, 1.0);
    }

    /// How the field fits the picture.
    pub fn viewport(&self) -> Viewport {
        self.painter.viewport
    }

    /// What the latest picture held.
    pub fn render_stats(&self) -> RenderStats {
        self.painter.output.started().map(Renderer::stats).unwrap_or_default()
    }

    /// The renderer, for the back end's name or the pixels of the latest picture.
    ///
    /// # Errors
    /// If it has to be started, and cannot be.
    pub fn renderer(&mut self) -> Result<&mut Renderer> {
        self.painter.output.renderer()
    }
}
