//! Making a picture.

use std::any::type_name;

use playhouse_components::{Context, Error, Result, World};
use playhouse_kernel::{Clock, Failures, Kernel};
use playhouse_math::{Vec2, vec2};
use playhouse_render::{
    Fonts, Image, RenderStats, Renderer, Sampling, Scene, ScreenPass, Viewport, collect_warnings,
};

use super::blank::BlankCheck;
use super::cameras::{self, Visibilities};
use super::errors::draw_errors;
use super::mistakes::Mistakes;
use super::output::Output;
use super::painter::{Painter, Picture};
use super::screen::ScreenContent;
use super::sync::SceneSync;
use crate::view::FilledField;
use crate::{GameExt, looks, view};

/// Everything that drawing keeps between frames. It is a service of the kernel.
pub(crate) struct Drawing {
    pub output: Output,
    /// Whether a window draws every frame.
    pub in_window: bool,
    /// The size of the field that the game asked for, in logical units.
    field: Vec2,
    /// Whether the field grows to the shape of the picture.
    pub fill: bool,
    viewport: Viewport,
    scene: Scene,
    sync: SceneSync,
    visibilities: Visibilities,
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
        let (drawn, warnings) = collect_warnings(|| drawing.draw(kernel, Purpose::Show));
        drawing.mistakes.pass_on(kernel.world(), warnings);
        drawn
    });
    kernel.add_work(Clock::now() - start);
    drawn
}

/// A small picture of the game as it is now, for a save slot. The window does not show it.
pub(crate) fn thumbnail(kernel: &mut Kernel) -> Result<Image> {
    kernel.with_service(|kernel, drawing: &mut Drawing| {
        let (drawn, warnings) = collect_warnings(|| drawing.draw(kernel, Purpose::Thumbnail));
        drawing.mistakes.pass_on(kernel.world(), warnings);
        drawn?;
        Ok(drawing.output.readable()?.screenshot()?)
    })
}

/// Sets the size of the next pictures in pixels, and how many of those make a point.
pub(crate) fn resize(kernel: &mut Kernel, width: u32, height: u32, pixel_ratio: f32) {
    let drawing = Drawing::of_mut(kernel);
    let field = drawing.viewport.logical_size();
    drawing.viewport = Viewport::new(field, width, height).with_pixel_ratio(pixel_ratio);
    let fill = drawing.fill;
    set_fill(kernel, fill);
}

/// Says whether the field grows to the shape of the picture, and tells the simulation its size.
pub(crate) fn set_fill(kernel: &mut Kernel, fill: bool) {
    let drawing = Drawing::of_mut(kernel);
    drawing.fill = fill;
    let (field, pixels) = (drawing.field, [drawing.viewport.width(), drawing.viewport.height()]);
    // A minimised window has no shape, so the field keeps the one that it had.
    if fill && pixels.contains(&0) {
        return;
    }
    let pixels = Vec2::from(pixels.map(|side| side as f32));
    let grown = fill.then(|| (pixels / pixels.component_div(&field).min()).sup(&field));
    let filled = FilledField(grown.filter(|grown| (grown - field).amax() > 0.01));
    if kernel.fact() != Some(&filled) {
        kernel.set_fact(filled).expect("every engine has the view plugin");
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Show,
    Thumbnail,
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
        let field = vec2(width as f32, height as f32);
        Self {
            output,
            in_window: false,
            field,
            fill: false,
            viewport: Viewport::new(field, width, height),
            scene: Scene::new(),
            sync: SceneSync::new(),
            visibilities: Visibilities::default(),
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

    /// The size of the field that the game asked for, before it grows to fill a window.
    #[cfg(all(feature = "window", not(target_family = "wasm")))]
    pub fn field(&self) -> Vec2 {
        self.field
    }

    pub fn viewport(&self) -> Viewport {
        self.viewport
    }

    /// Takes on the size that the simulation believes the field to have.
    fn follow_field(&mut self, world: &World) {
        let (old, field) = (self.viewport, world.view().filled.unwrap_or(self.field));
        if old.logical_size() != field {
            self.viewport =
                Viewport::new(field, old.width(), old.height()).with_pixel_ratio(old.pixel_ratio());
        }
    }

    pub fn stats(&self) -> RenderStats {
        self.output.started().map(Renderer::stats).unwrap_or_default()
    }

    /// Finds what would go wrong in drawing a frame, without drawing it: it warns of mistakes, and
    /// runs the draw hooks for their errors.
    pub(super) fn check(&mut self, world: &World) -> Result {
        self.follow_field(world);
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

    fn draw(&mut self, kernel: &Kernel, purpose: Purpose) -> Result {
        let (world, last_stats) = (kernel.world(), self.stats());
        self.follow_field(world);
        let viewport = &match purpose {
            Purpose::Show => self.viewport,
            Purpose::Thumbnail => thumbnail_viewport(self.viewport.logical_size()),
        };
        let Self { output, scene, sync, painters, content, screen, .. } = self;
        let mut failures = Failures::default();
        let failed = |name| move || format!("the painter {name} failed");
        self.mistakes.look(world, content);

        let view = view::followed(world);
        scene.set_camera(view.camera, &view.transform);
        scene.environment = *world.environment();
        scene.environment.shadows &= output.quality().shadow_scale.is_some();
        scene.looks = looks::shown(world);
        scene.clear_lines();
        failures.note(sync.update(world, scene));
        failures.note(self.visibilities.update(world, sync, scene));
        cameras::set_panes(world, &view, scene);
        let (picture, before) = (Picture { kernel, view: &view, last_stats, sync }, scene.len());
        for (name, painter) in &mut *painters {
            failures
                .note(Error::catch(|| painter.scene(&picture, scene)).with_context(failed(*name)));
        }
        self.painted = (self.painted + scene.len()).saturating_sub(before);

        // A menu is usually open while a game is saved, and would hide the place from its picture.
        if purpose == Purpose::Thumbnail && !scene.is_empty() {
            return output.draw_unseen(scene, None, *viewport);
        }
        content.feeds = cameras::feeds(world, output.readable()?, scene)?;
        let renderer = if purpose == Purpose::Show { output.renderer() } else { output.readable() };
        screen.leave_images_to_backend(renderer?.draws_screen_images());
        let mut frame = screen.begin(viewport, scene.environment.mode);
        for (name, painter) in painters {
            let drawn = Error::catch(|| painter.screen(&picture, &mut frame));
            failures.note(drawn.with_context(failed(*name)));
        }
        failures.note(content.draw_all(world, &mut frame));
        if purpose == Purpose::Thumbnail {
            return output.draw_unseen(scene, Some(frame.finish()), *viewport);
        }
        let broken = world.assets().errors();
        let errors = broken.iter().map(String::as_str).chain(kernel.notices());
        draw_errors(errors, &mut frame.device_canvas());

        output.draw(scene, frame.finish(), *viewport)?;
        if !viewport.is_empty() {
            self.blank.check(world, &view, &output.renderer()?.stats(), self.painted);
        }
        failures.finish()
    }
}

fn thumbnail_viewport(field: Vec2) -> Viewport {
    const LONGER_SIDE: f32 = 256.0;
    let pixels = (field * (LONGER_SIDE / field.max())).map(|side| side.round().max(1.0));
    Viewport::new(field, pixels.x as u32, pixels.y as u32)
}
