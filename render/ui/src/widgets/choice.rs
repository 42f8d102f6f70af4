//! Choosing from a list.

use playhouse_math::vec2;

use crate::phrase::plain_text;
use crate::tree::Float;
use crate::{Align, Phrase, Role, Ui, Widget};

/// How many options an open list shows before it scrolls.
const SHOWN: f32 = 6.5;

/// Choices.
impl Ui {
    /// Shows the option at `chosen`. A click opens the list; Left and Right step through it.
    pub fn choice(
        &mut self,
        label: impl Into<Phrase>,
        chosen: &mut usize,
        options: impl IntoIterator<Item: Into<Phrase>>,
    ) -> Widget<'_> {
        let options: Vec<Phrase> = options.into_iter().map(Into::into).collect();
        let width = self.theme.control_width;
        let mut row = self.setting(Role::Choice, &label.into());
        let steps = row.nudged();
        let mut now = row.step_among(*chosen, options.len(), steps);
        let mut open = (row.clicked() || row.is_open()) && !options.is_empty();
        let mut shown = Vec::new();
        let mut row = row.contents(|ui| {
            ui.field().width(width).selected(open).contents(|ui| {
                if open {
                    open = ui.options(&options, &mut now, width);
                }
                shown =
                    options.get(now).map(|option| option.spans(&ui.strings)).unwrap_or_default();
                ui.text(shown.clone()).grow();
                ui.part().size(14.0, 14.0).paint(|canvas, look| {
                    let corners = [vec2(-5.0, -2.5), vec2(5.0, -2.5), vec2(0.0, 3.5)];
                    canvas.fill_polygon(
                        corners.map(|it| look.rect.center() + it),
                        look.theme.colors.muted,
                    );
                });
            });
        });
        row.set_open(open);
        row.assign(chosen, now);
        row.value(plain_text(&shown))
    }

    /// The open list, and whether it stays open.
    fn options(&mut self, options: &[Phrase], chosen: &mut usize, width: f32) -> bool {
        let (tallest, before, mut picked) = (SHOWN * self.theme.control_height, *chosen, None);
        let list =
            self.widget(Role::Dialog, Phrase::literal("")).skin("popup").align(Align::Stretch);
        let mut list = list.contents(|ui| {
            let area = ui.scroll(|ui| {
                for (index, option) in options.iter().enumerate() {
                    let line = ui.captioned(Role::Button, option).skin("row").justify(Align::Start);
                    let mut line =
                        if index == before { line.selected(true).focus_first() } else { line };
                    picked = picked.or(line.clicked().then_some(index));
                }
            });
            area.gap(0.0).max_height(tallest).padding(4.0, 4.0);
        });
        (list.node().float, list.node().style.min_width) = (Some(Float::Beside), width);
        *chosen = picked.unwrap_or(before);
        !list.dismissed() && picked.is_none()
    }
}
