//! How the inspector's panels are arranged.

use playhouse_kernel::Kernel;
use playhouse_render::Font;
use playhouse_ui::{Align, Anchor, Phrase, Theme, Ui, Widget};

use super::fields::{Fields, clipped};
use super::scrubber::{self, Travel};
use super::tree::Tree;
use crate::inspector::{self, Inspector};

const WIDTH: f32 = 300.0;

pub(super) fn theme() -> Theme {
    let mut theme = Theme::default();
    (theme.font, theme.heading_font) = (Font::sans(12.0), Font::sans(12.0).bold());
    (theme.spacing, theme.padding, theme.radius, theme.transition) = (4.0, 8.0, 3.0, 0.0);
    (theme.control_height, theme.control_width) = (22.0, 150.0);
    theme.colors.panel = theme.colors.panel.with_alpha(0.96);
    theme.skins.entry("panel".to_owned()).or_default().shadow = Some(0.0);
    theme
}

#[derive(Default)]
pub(super) struct Panels {
    /// Whether the last press was on a panel. Until then the keys stay the game's.
    pub is_engaged: bool,
    /// The lines about the frame and about the object under the pointer, as of the last picture.
    pub summary: Vec<String>,
    pub pointed_at: Vec<String>,
    pub tree: Tree,
    pub fields: Fields,
    /// What is to be done between frames.
    pub travel: Option<Travel>,
    tab: usize,
}

impl Panels {
    pub fn show(&mut self, ui: &mut Ui, kernel: &Kernel) {
        let world = kernel.world();
        let frames: Vec<f32> = kernel.frame_history().collect();
        let frame = ui.panel(Phrase::literal(""), |ui| {
            self.summary.iter().for_each(|line| _ = ui.label(clipped(line.clone())));
            ui.column(|_| {}).height(32.0).paint(move |canvas, look| {
                inspector::draw_graph(frames.iter().copied(), look.rect, canvas);
            });
            self.travel = scrubber::show(ui, kernel).or(self.travel);
        });
        self.place(frame.gap(1.0), Anchor::TopLeft);
        let tallest = (ui.size().y / 2.0 - 16.0).max(0.0);
        let objects = ui.panel("Objects", |ui| {
            if self.tree.show(ui, world) {
                (self.tab, self.fields.problem) = (0, None);
            }
        });
        self.place(objects.max_height(tallest), Anchor::BottomLeft);
        let details = ui.panel(Phrase::literal(""), |ui| self.details(ui, kernel));
        self.place(details, Anchor::TopRight);
    }

    fn place(&self, panel: Widget<'_>, anchor: Anchor) {
        let panel = panel.width(WIDTH).anchor(anchor);
        if !self.is_engaged {
            panel.pointer_only();
        }
    }

    fn details(&mut self, ui: &mut Ui, kernel: &Kernel) {
        let (world, panels) = (kernel.world(), Inspector::of(kernel).panels(kernel));
        ui.tabs(&mut self.tab, ["Object"].into_iter().chain(panels.iter().map(|it| it.0))).wrap();
        let chosen = self.tree.chosen.and_then(|object| object.get(world));
        let page =
            ui.scroll(|ui| match (self.tab.checked_sub(1).and_then(|at| panels.get(at)), chosen) {
                (Some((_, rows)), _) => {
                    for (name, value) in rows {
                        ui.row(|ui| {
                            ui.label(name).skin("muted").grow();
                            ui.label(clipped(value.clone())).align(Align::End);
                        });
                    }
                }
                (None, Some(object)) => {
                    ui.label(clipped(world.describe(object)));
                    if let Err(error) = self.fields.show(ui, world, object) {
                        ui.label(format!("error: {error}"));
                    }
                }
                (None, None) => {
                    _ = ui.label("Choose one in the tree, or Alt-click it.").skin("muted")
                }
            });
        page.gap(1.0);
        if let Some(problem) = &self.fields.problem {
            ui.label(problem).skin("accent");
        }
        if self.tab == 0 && !self.pointed_at.is_empty() {
            let lines = ui.column(|ui| {
                self.pointed_at.iter().for_each(|line| _ = ui.label(clipped(line.clone())))
            });
            lines.skin("field").padding(6.0, 4.0).gap(1.0);
        }
    }
}
