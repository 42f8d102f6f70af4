//! Rectangles, circles, lines and paths.

use playhouse_math::{Rect, Vec2, vec2};

use super::figure::Figure;
use super::marks::nearest_edge;
use super::{Canvas, LineCap, LineJoin, Paint, Path2d, Stroke};
use crate::screen::raster::{Affine, FARTHEST, Region, apply, is_upright};

/// # Shapes
impl Canvas<'_> {
    /// Fills everything inside the clip.
    pub fn fill<'p>(&mut self, paint: impl Into<Paint<'p>>) {
        self.paint(self.field, None, paint.into());
    }

    /// Fills a rectangle.
    pub fn fill_rect<'p>(&mut self, rect: impl Into<Rect>, paint: impl Into<Paint<'p>>) {
        self.fill_box(rect.into(), 0.0, paint.into());
    }

    /// Outlines a rectangle.
    pub fn stroke_rect<'p>(
        &mut self,
        rect: impl Into<Rect>,
        stroke: impl Into<Stroke>,
        paint: impl Into<Paint<'p>>,
    ) {
        self.stroke_box(rect.into(), 0.0, &stroke.into(), paint.into());
    }

    /// Fills a rectangle with round corners. A radius too large for it gives round ends.
    pub fn fill_rounded_rect<'p>(
        &mut self,
        rect: impl Into<Rect>,
        radius: f32,
        paint: impl Into<Paint<'p>>,
    ) {
        self.fill_box(rect.into(), radius, paint.into());
    }

    /// Outlines a rectangle with round corners.
    pub fn stroke_rounded_rect<'p>(
        &mut self,
        rect: impl Into<Rect>,
        radius: f32,
        stroke: impl Into<Stroke>,
        paint: impl Into<Paint<'p>>,
    ) {
        self.stroke_box(rect.into(), radius, &stroke.into(), paint.into());
    }

    /// Fills a circle.
    pub fn fill_circle<'p>(
        &mut self,
        center: impl Into<Vec2>,
        radius: f32,
        paint: impl Into<Paint<'p>>,
    ) {
        self.trace(&Figure::Circle { center: center.into(), radius }, None, paint.into());
    }

    /// Outlines a circle.
    pub fn stroke_circle<'p>(
        &mut self,
        center: impl Into<Vec2>,
        radius: f32,
        stroke: impl Into<Stroke>,
        paint: impl Into<Paint<'p>>,
    ) {
        let circle = Figure::Circle { center: center.into(), radius };
        self.trace(&circle, Some(&stroke.into()), paint.into());
    }

    /// Draws a straight line.
    pub fn line<'p>(
        &mut self,
        from: impl Into<Vec2>,
        to: impl Into<Vec2>,
        stroke: impl Into<Stroke>,
        paint: impl Into<Paint<'p>>,
    ) {
        self.segment(from.into(), to.into(), &stroke.into(), paint.into());
    }

    /// Fills the polygon through some points.
    pub fn fill_polygon<'p>(
        &mut self,
        points: impl IntoIterator<Item = impl Into<Vec2>>,
        paint: impl Into<Paint<'p>>,
    ) {
        self.fill_path(&Path2d::new().polygon(points), paint);
    }

    /// Fills a path, taking each open outline as closed.
    pub fn fill_path<'p>(&mut self, path: &Path2d, paint: impl Into<Paint<'p>>) {
        self.trace(&Figure::Path(path), None, paint.into());
    }

    /// Draws along a path.
    pub fn stroke_path<'p>(
        &mut self,
        path: &Path2d,
        stroke: impl Into<Stroke>,
        paint: impl Into<Paint<'p>>,
    ) {
        self.trace(&Figure::Path(path), Some(&stroke.into()), paint.into());
    }

    pub(super) fn trace(&mut self, figure: &Figure<'_>, stroke: Option<&Stroke>, paint: Paint<'_>) {
        self.figure(figure, stroke, self.state.to_device, paint);
    }

    /// Device pixels to a unit, if the canvas is upright and scaled equally both ways.
    fn even_scale(&self) -> Option<f32> {
        let affine = &self.state.to_device;
        let (x, y) = (affine.sx.abs(), affine.sy.abs());
        (is_upright(affine) && x > 0.0 && (x - y).abs() <= x * 1e-4).then_some(x)
    }

    fn fill_box(&mut self, rect: Rect, radius: f32, paint: Paint<'_>) {
        match (self.snap(rect), self.even_scale()) {
            _ if !radius.is_finite() => {}
            (Some(snapped), _) if radius <= 0.0 => {
                self.faded(snapped.coverage, |canvas| canvas.paint(snapped.region, None, paint));
            }
            (Some(snapped), Some(scale)) => {
                let Region { left, top, right, bottom } = snapped.region;
                let [min, max] =
                    [(left, top), (right, bottom)].map(|(x, y)| vec2(x as f32, y as f32));
                let figure = Figure::rounded(Rect::from_corners(min, max), radius * scale);
                self.faded(snapped.coverage, |canvas| {
                    canvas.figure(&figure, None, Affine::identity(), paint);
                });
            }
            _ => self.trace(&Figure::rounded(rect, radius), None, paint),
        }
    }

    /// The pen in device pixels, a whole number of them wide, where the canvas allows it.
    fn device_pen(&self, stroke: &Stroke) -> Option<(Stroke, f32)> {
        let scale = self.even_scale()?;
        let width =
            Some(stroke.width * scale).filter(|width| *width > 0.0 && *width <= FARTHEST)?;
        let pen = Stroke {
            width: width.round().max(1.0),
            dashes: stroke.dashes.iter().map(|dash| dash * scale).collect(),
            dash_offset: stroke.dash_offset * scale,
            ..*stroke
        };
        Some((pen, scale))
    }

    fn stroke_box(&mut self, rect: Rect, radius: f32, stroke: &Stroke, paint: Paint<'_>) {
        if !radius.is_finite() {
            return;
        }
        let (Some((pen, scale)), Some((min, max))) =
            (self.device_pen(stroke), self.upright(rect.min(), rect.max()))
        else {
            return self.trace(&Figure::rounded(rect, radius), Some(stroke), paint);
        };
        let half = pen.width / 2.0;
        let near = min.map(|at| nearest_edge(at - half));
        let far =
            near.add_scalar(pen.width).sup(&max.map(|at| nearest_edge(at - half) + pen.width));
        let square = radius <= 0.0 && pen.join == LineJoin::Miter && pen.miter_limit >= 1.5;
        if !(square && pen.dashes.is_empty()) {
            let middle = Rect::from_corners(near, far).expanded(-half);
            let figure = Figure::rounded(middle, radius * scale);
            return self.figure(&figure, Some(&pen), Affine::identity(), paint);
        }
        // Four bars need no mask, and leave the tiles between them alone.
        let outer = Region::new(near.x as i32, near.y as i32, far.x as i32, far.y as i32);
        let inner = outer.expanded(-(pen.width as i32));
        if inner.is_empty() {
            return self.paint(outer, None, paint);
        }
        for bar in [
            Region { bottom: inner.top, ..outer },
            Region { left: outer.left, right: inner.left, ..inner },
            Region { left: inner.right, right: outer.right, ..inner },
            Region { top: inner.bottom, ..outer },
        ] {
            self.paint(bar, None, paint);
        }
    }

    fn segment(&mut self, from: Vec2, to: Vec2, stroke: &Stroke, paint: Paint<'_>) {
        let level = from.y == to.y;
        let snaps = level != (from.x == to.x) && self.upright(from, to).is_some();
        let Some((pen, _)) = self.device_pen(stroke).filter(|_| snaps) else {
            return self.trace(&Figure::Line { from, along: to - from }, Some(stroke), paint);
        };
        let side = if level { vec2(0.0, pen.width / 2.0) } else { vec2(pen.width / 2.0, 0.0) };
        let [from, to] = [from, to]
            .map(|end| (apply(&self.state.to_device, end) - side).map(nearest_edge) + side);
        if pen.cap == LineCap::Butt && pen.dashes.is_empty() {
            let (min, max) = (from.inf(&to) - side, from.sup(&to) + side);
            let bar = Region::new(min.x as i32, min.y as i32, max.x as i32, max.y as i32);
            self.paint(bar, None, paint);
        } else {
            let line = Figure::Line { from, along: to - from };
            self.figure(&line, Some(&pen), Affine::identity(), paint);
        }
    }
}
