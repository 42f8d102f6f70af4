//! The graph of frame times.

use playhouse_math::Rect;
use playhouse_render::{Canvas, Color};

/// The graph is at least this many milliseconds tall: two frames at 60 Hz.
const LEAST_MS: f32 = 33.3;

/// Draws a bar for each of the latest frames.
pub(crate) fn draw_graph(
    frames: impl DoubleEndedIterator<Item = f32> + Clone,
    area: Rect,
    canvas: &mut Canvas<'_>,
) {
    canvas.fill_rect(area, Color::BLACK.with_alpha(0.75));
    let tallest = frames.clone().fold(LEAST_MS, f32::max);
    for (age, ms) in frames.rev().take(area.width as usize).enumerate() {
        let height = (ms / tallest * area.height).ceil();
        let color = if ms <= LEAST_MS / 2.0 { Color::LIME_GREEN } else { Color::ORANGE };
        canvas.fill_rect(
            [area.max().x - 1.0 - age as f32, area.max().y - height, 1.0, height],
            color,
        );
    }
}
