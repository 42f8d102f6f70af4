//! Typing a line of text, with or without a keyboard.

use playhouse_math::{Rect, vec2};

use crate::state::Action;
use crate::tree::Content;
use crate::{Align, Phrase, Role, Ui, UiEvent, UiKey, Widget};

const KEYS: &str = "1234567890\nqwertyuiop\nasdfghjkl'\nzxcvbnm,.-";
const DEFAULT_LENGTH: usize = 256;

/// Text fields.
impl Ui {
    /// A line of text to edit. A gamepad's Accept, or the icon at its end, opens a keyboard on the
    /// screen, whose rows are the lines of the text of `ui.keyboard`.
    pub fn text_field(&mut self, label: impl Into<Phrase>, text: &mut String) -> Widget<'_> {
        let (label, width) = (label.into(), self.theme.control_width);
        let mut row = self.setting(Role::TextField, &label);
        if let Some(now) =
            row.latest(|it| if let Action::Text(now) = it { Some(now.clone()) } else { None })
        {
            row.assign(text, now);
        }
        // Only a gamepad's Accept or a press beside the text is a click, and the latter only focuses.
        let by_pad = row.clicked() && !row.ui.state.pointer_used_last;
        let (mut open, focused, mut line) = (row.is_open() || by_pad, row.has_focus(), 0);
        let mut row = row.value(&*text).contents(|ui| {
            let field = ui.field().width(width).selected(focused).align(Align::Stretch);
            let field = if label.key().is_empty() { field.grow() } else { field };
            field.contents(|ui| {
                let mut part = ui.part().grow();
                part.node().content = Content::Editable(text.clone(), DEFAULT_LENGTH);
                line = part.at;
                open |= ui.keyboard_icon().clicked();
            });
            open = open && ui.keyboard(&label, text, line);
        });
        row.set_open(open);
        row
    }

    fn keyboard_icon(&mut self) -> Widget<'_> {
        self.part().width(20.0).pointer_only().paint(|canvas, look| {
            let (center, colors) = (look.rect.center(), &look.theme.colors);
            let color = if look.hovered { colors.text } else { colors.muted };
            canvas.stroke_rounded_rect(Rect::from_center(center, vec2(9.0, 6.0)), 2.0, 1.0, color);
            canvas.fill_rect(Rect::from_center(center + vec2(0.0, 2.5), vec2(4.0, 0.5)), color);
            for x in [-5.0, 0.0, 5.0] {
                canvas.fill_rect(Rect::from_center(center + vec2(x, -2.0), vec2(1.0, 1.0)), color);
            }
        })
    }

    /// A keyboard that types into `line`, and whether it stays open.
    fn keyboard(&mut self, title: &Phrase, text: &str, line: usize) -> bool {
        let rows = self.strings.get("ui.keyboard").map_or(KEYS, String::as_str).to_owned();
        let (side, field, mut done) = (self.theme.control_height, self.nodes[line].group, false);
        let mut dialog = self.dialog(title.clone(), |ui| {
            let spans = ui.spans(format!("{text}▏"));
            ui.field().contents(|ui| _ = ui.text(spans));
            let (mut typed, mut shifted) = (Vec::new(), false);
            ui.row(|ui| {
                let mut shift = ui.button(ui.built_in("ui.shift", "Shift"));
                shifted = shift.is_open() != shift.clicked();
                shift.set_open(shifted);
                shift.skin(if shifted { "primary" } else { "button" });
                if ui.button(ui.built_in("ui.space", "Space")).grow().clicked() {
                    typed.push(UiEvent::Text(" ".to_owned()));
                }
                if ui.button(ui.built_in("ui.erase", "Erase")).clicked() {
                    typed.push(UiEvent::Key(UiKey::Backspace));
                }
            });
            for row in rows.lines() {
                ui.row(|ui| {
                    for key in row.chars() {
                        let key =
                            if shifted { key.to_uppercase().collect() } else { key.to_string() };
                        if ui.button(&key).width(side).padding(0.0, 0.0).clicked() {
                            typed.push(UiEvent::Text(key));
                        }
                    }
                });
            }
            done = ui.button(ui.built_in("ui.done", "Done")).skin("primary").clicked();
            ui.typed.extend(typed.into_iter().map(|event| (line, event)));
        });
        if done {
            dialog.ui.state.actions.push((field, Action::Submit));
        }
        !dialog.dismissed() && !done
    }
}

/// For a text field.
impl Widget<'_> {
    /// Whether Enter was pressed in it, or Done on its on-screen keyboard.
    pub fn submitted(&self) -> bool {
        self.heard(&Action::Submit)
    }

    /// The most characters that the player can put in it, as a reader counts them. Default: 256.
    pub fn max_length(mut self, length: usize) -> Self {
        match self.ui.nodes[self.at..]
            .iter_mut()
            .find(|node| node.is_editable())
            .map(|node| &mut node.content)
        {
            Some(Content::Editable(_, most)) => *most = length,
            _ => self.warn("it is no text field, so `max_length` does nothing"),
        }
        self
    }
}
