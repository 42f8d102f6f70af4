//! Failures, shown over the picture.

use playhouse_math::vec2;
use playhouse_render::{Canvas, Color, Text};

/// In points of the window.
const MARGIN: f32 = 8.0;

/// Stacks error messages up from the bottom of the picture.
pub(super) fn draw_errors<'a>(messages: impl Iterator<Item = &'a str>, canvas: &mut Canvas<'_>) {
    const LONGEST_MESSAGE: usize = 600;
    let ratio = canvas.viewport().pixel_ratio();
    canvas.scale(ratio, ratio);
    let size = canvas.size() / ratio;
    let mut bottom = size.y;
    for message in messages {
        let message: String = message.chars().take(LONGEST_MESSAGE).collect();
        let text = Text::new(message)
            .family("monospace, sans-serif")
            .size(12.0)
            .top_left()
            .wrap(size.x - 2.0 * MARGIN);
        let height = canvas.measure_text(&text).height + 2.0 * MARGIN;
        bottom -= height;
        canvas.fill_rect([0.0, bottom, size.x, height], Color::DARK_RED.with_alpha(0.9));
        canvas.text(&text, vec2(MARGIN, bottom + MARGIN));
    }
}
