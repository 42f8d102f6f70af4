//! How the inspector looks. Everything is in points of the window.

use playhouse_math::{Rect, Vec2, vec2};
use playhouse_render::{Canvas, Color, Text};

const MARGIN: f32 = 8.0;
const LONGEST_LINE: usize = 110;
/// The graph is at least this many milliseconds tall: two frames at 60 Hz.
const GRAPH_MS: f32 = 33.3;
const GRAPH: Vec2 = vec2(120.0, 48.0);

/// Makes the canvas count in points, and returns its size in them.
pub(super) fn in_points(canvas: &mut Canvas<'_>) -> Vec2 {
    let ratio = canvas.viewport().pixel_ratio();
    canvas.scale(ratio, ratio);
    canvas.size() / ratio
}

fn lettering(line: &str) -> Text {
    Text::new(line).family("monospace").size(12.0).top_left()
}

/// Which of a plate's top corners is given.
#[derive(Clone, Copy, Debug)]
pub(super) enum Corner {
    Left(Vec2),
    Right(Vec2),
}

/// Draws lines on a dark plate, a margin in from `corner`, and returns the plate.
pub(super) fn draw_lines(lines: &[String], corner: Corner, canvas: &mut Canvas<'_>) -> Rect {
    const LINE: f32 = 15.0;
    let cut = |line: &String| match line.char_indices().nth(LONGEST_LINE) {
        Some((end, _)) => lettering(&format!("{}…", &line[..end])),
        None => lettering(line),
    };
    let texts: Vec<_> = lines.iter().map(cut).collect();
    let width = texts.iter().map(|text| canvas.measure_text(text).width).fold(0.0, f32::max);
    // In coarse steps, so that the plate does not shiver as the numbers change.
    let width = (width / 40.0).ceil() * 40.0;
    let at = match corner {
        Corner::Left(at) => at,
        Corner::Right(at) => at - vec2(width + 4.0 * MARGIN, 0.0),
    };
    let plate = Rect::new(
        at.x + MARGIN,
        at.y + MARGIN,
        width + 2.0 * MARGIN,
        texts.len() as f32 * LINE + 1.5 * MARGIN,
    );
    canvas.fill_rounded_rect(plate, 4.0, Color::BLACK.with_alpha(0.75));
    for (row, text) in texts.iter().enumerate() {
        canvas.text(text, plate.min() + vec2(MARGIN, MARGIN + row as f32 * LINE));
    }
    plate
}

/// Draws a bar for each of the latest frames, to the right of `beside`.
pub(super) fn draw_graph(
    frames: impl DoubleEndedIterator<Item = f32> + Clone,
    beside: Rect,
    canvas: &mut Canvas<'_>,
) {
    let area = Rect::new(beside.max().x + MARGIN, beside.y, GRAPH.x, GRAPH.y);
    canvas.fill_rect(area, Color::BLACK.with_alpha(0.75));
    let tallest = frames.clone().fold(GRAPH_MS, f32::max);
    for (age, ms) in frames.rev().take(GRAPH.x as usize).enumerate() {
        let height = (ms / tallest * GRAPH.y).ceil();
        let color = if ms <= GRAPH_MS / 2.0 { Color::LIME_GREEN } else { Color::ORANGE };
        canvas.fill_rect(
            [area.max().x - 1.0 - age as f32, area.max().y - height, 1.0, height],
            color,
        );
    }
}
