//! The inspector as plates of text, for a build with no widgets. Everything is in points of the window.

use playhouse_math::{Rect, Vec2, vec2};
use playhouse_render::{Canvas, Color, Text};

use super::graph::draw_graph;
use super::lines::{describe, summary};
use super::state::Inspector;
use crate::draw::Picture;

const MARGIN: f32 = 8.0;
const LONGEST_LINE: usize = 110;
const GRAPH: Vec2 = vec2(120.0, 48.0);

pub(super) fn draw(picture: &Picture<'_>, canvas: &mut Canvas<'_>) {
    let (kernel, inspector) = (picture.kernel(), Inspector::of(picture.kernel()));
    if !inspector.open {
        return;
    }
    let mut corner = vec2(in_points(canvas).x, 0.0);
    for (title, rows) in inspector.panels(kernel) {
        let width = rows.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
        let rows = rows.iter().map(|(name, value)| format!("  {name:width$}  {value}"));
        let lines: Vec<_> = std::iter::once(title.to_owned()).chain(rows).collect();
        corner.y = draw_lines(&lines, Corner::Right(corner), canvas).max().y;
    }
    let plate = draw_lines(&summary(inspector, picture), Corner::Left(vec2(0.0, 0.0)), canvas);
    draw_graph(
        kernel.frame_history(),
        Rect::new(plate.max().x + MARGIN, plate.y, GRAPH.x, GRAPH.y),
        canvas,
    );
    if let Some(picked) = inspector.picked(kernel, picture.view()) {
        let below = Corner::Left(vec2(0.0, plate.max().y));
        draw_lines(&describe(picture.world(), picked.entity), below, canvas);
    }
}

/// Makes the canvas count in points, and returns its size in them.
fn in_points(canvas: &mut Canvas<'_>) -> Vec2 {
    let ratio = canvas.viewport().pixel_ratio();
    canvas.scale(ratio, ratio);
    canvas.size() / ratio
}

fn lettering(line: &str) -> Text {
    Text::new(line).family("monospace, sans-serif").size(12.0).top_left()
}

/// Which of a plate's top corners is given.
#[derive(Clone, Copy, Debug)]
enum Corner {
    Left(Vec2),
    Right(Vec2),
}

/// Draws lines on a dark plate, a margin in from `corner`, and returns the plate.
fn draw_lines(lines: &[String], corner: Corner, canvas: &mut Canvas<'_>) -> Rect {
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
