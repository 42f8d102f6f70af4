//! Widgets that are pressed.

use playhouse_math::vec2;

use crate::phrase::plain_text;
use crate::state::Action;
use crate::{Align, Phrase, Role, Ui, Widget};

/// A gamepad has no button that cancels the wait, since any may be the one to bind.
const CAPTURE_SECONDS: f32 = 5.0;

/// Buttons.
impl Ui {
    /// A button. Ask whether it was [`clicked`](Widget::clicked).
    pub fn button(&mut self, label: impl Into<Phrase>) -> Widget<'_> {
        self.captioned(Role::Button, &label.into()).skin("button")
    }

    /// A switch that turns `on` on and off.
    pub fn toggle(&mut self, label: impl Into<Phrase>, on: &mut bool) -> Widget<'_> {
        let mut row = self.setting(Role::Toggle, &label.into());
        let now = *on != row.clicked();
        row.assign(on, now);
        row.value(if now { "on" } else { "off" }).contents(|ui| {
            ui.part().size(44.0, 24.0).paint(move |canvas, look| {
                let (rect, colors) = (look.rect, &look.theme.colors);
                let (plate, knob, side) = match now {
                    true => (colors.accent, colors.on_accent, 10.0),
                    false => (colors.border, colors.muted, -10.0),
                };
                canvas.fill_rounded_rect(rect, 12.0, plate);
                canvas.fill_circle(rect.center() + vec2(side, 0.0), 8.0, knob);
            });
        })
    }

    /// Shows the name of a bound button. When it is clicked, the next [`Button`](crate::UiEvent::Button)
    /// within five seconds becomes `button`; Back on the keyboard cancels. Meanwhile it shows the text
    /// of `ui.press_a_button`.
    pub fn key_capture(&mut self, label: impl Into<Phrase>, button: &mut String) -> Widget<'_> {
        let width = self.theme.control_width;
        let prompt = self.built_in("ui.press_a_button", "Press a button…");
        let mut row = self.setting(Role::KeyCapture, &label.into());
        let id = row.node().id;
        if row.clicked() {
            row.ui.state.capturing = Some((id, CAPTURE_SECONDS));
        }
        if let Some(name) =
            row.latest(|it| if let Action::Captured(name) = it { Some(name.clone()) } else { None })
        {
            row.assign(button, name);
        }
        let waits = row.ui.state.capturing.is_some_and(|(waiting, _)| waiting == id);
        let shown = row.ui.spans(if waits { prompt } else { Phrase::literal(&*button) });
        row.value(plain_text(&shown)).contents(|ui| {
            ui.field().width(width).selected(waits).justify(Align::Center).contents(|ui| {
                ui.text(shown);
            });
        })
    }

    /// The strings' text for `key`, or else `english`.
    pub(super) fn built_in(&self, key: &str, english: &str) -> Phrase {
        if self.strings.contains_key(key) { Phrase::new(key) } else { Phrase::literal(english) }
    }

    /// A clickable plate with its label in the middle.
    pub(super) fn captioned(&mut self, role: Role, label: &Phrase) -> Widget<'_> {
        let (height, gap) = (self.theme.control_height, self.theme.spacing);
        let (mut plate, spans) = self.labelled(role, label);
        (plate.node().style.min_height, plate.node().senses.click) = (height, true);
        let plate =
            plate.horizontal().justify(Align::Center).gap(gap).padding(2.0 * gap, gap / 2.0);
        plate.contents(|ui| _ = ui.text(spans).align(Align::Center))
    }

    /// A row with a label on the left, and room for a control on the right.
    pub(super) fn setting(&mut self, role: Role, label: &Phrase) -> Widget<'_> {
        let (height, gap) = (self.theme.control_height, self.theme.spacing);
        let (mut row, spans) = self.labelled(role, label);
        row.node().style.min_height = height;
        let row = row.skin("row").horizontal().gap(1.5 * gap).padding(1.25 * gap, 3.0);
        row.contents(|ui| {
            if !spans.is_empty() {
                ui.text(spans).grow();
            }
        })
    }

    /// The sunken box that a value is shown in.
    pub(super) fn field(&mut self) -> Widget<'_> {
        let (height, gap) = (self.theme.control_height - 6.0, self.theme.spacing);
        let mut field = self.part().skin("field").horizontal().padding(gap, 0.0).gap(gap / 2.0);
        field.node().style.min_height = height;
        field
    }
}
