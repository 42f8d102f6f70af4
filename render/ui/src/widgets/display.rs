//! Widgets that only show something.

use playhouse_math::Rect;
use playhouse_render::{Canvas, Image};

use crate::tree::Content;
use crate::{Look, Phrase, Role, Ui, Widget};

/// Text and pictures.
impl Ui {
    /// Text, which wraps when it has too little room.
    pub fn label(&mut self, text: impl Into<Phrase>) -> Widget<'_> {
        let font = self.theme.font.clone();
        let (mut label, spans) = self.labelled(Role::Label, &text.into());
        label.node().content = Content::Text(spans, font);
        label
    }

    /// Text in the theme's heading font.
    pub fn heading(&mut self, text: impl Into<Phrase>) -> Widget<'_> {
        let font = self.theme.heading_font.clone();
        self.label(text).font(font)
    }

    /// A picture, a unit for each pixel. Given another size, it keeps its shape within that.
    pub fn image(&mut self, image: &Image) -> Widget<'_> {
        let widget = self.widget(Role::Image, Phrase::literal(""));
        let mut widget = widget.size(image.width() as f32, image.height() as f32);
        widget.node().content = Content::Image(image.clone());
        widget
    }

    /// A bar that is filled from 0 to 1. Tests find it by `label`, which it does not show.
    pub fn progress(&mut self, label: impl Into<Phrase>, filled: f32) -> Widget<'_> {
        let mut bar = self.widget(Role::Progress, label).height(10.0);
        bar.node().style.min_width = 40.0;
        if filled.is_nan() {
            bar.warn("its progress is NaN, so it is drawn empty; give 0 to 1");
        }
        let filled = if filled > 0.0 { filled.min(1.0) } else { 0.0 };
        let bar = bar.value(format_args!("{:.0}%", filled * 100.0));
        bar.paint(move |canvas, look| track(canvas, look, look.rect, filled))
    }
}

/// A groove that is filled from the left.
pub(super) fn track(canvas: &mut Canvas<'_>, look: &Look<'_>, rect: Rect, filled: f32) {
    let (colors, radius) = (&look.theme.colors, (rect.height / 2.0).min(look.theme.radius));
    canvas.fill_rounded_rect(rect, radius, colors.border);
    canvas.scoped(|canvas| {
        canvas.clip_rect(Rect { width: rect.width * filled, ..rect });
        canvas.fill_rounded_rect(rect, radius, colors.accent);
    });
}
