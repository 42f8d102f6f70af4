//! Outlines made of lines and curves.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI, TAU};

use playhouse_math::{Rect, Vec2, VectorExt, float, vec2};

use crate::screen::raster::Fingerprint;
use crate::screen::shape::bounds_of;

/// Which parts of a path that crosses or encloses itself are inside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum FillRule {
    /// Those that it winds round, counting its direction.
    #[default]
    NonZero,
    /// Those that it winds round an odd number of times, so that any inner outline is a hole.
    EvenOdd,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u8)]
enum Verb {
    Move,
    Line,
    Quad,
    Cubic,
    Close,
}

/// One or more outlines, to fill, stroke or clip to. Angles are radians clockwise from the x axis.
///
/// ```
/// use std::f32::consts::{FRAC_PI_2, TAU};
/// use playhouse_render::{Color, Image, Path2d};
///
/// // A cool-down dial, a quarter full.
/// let center = [16.0, 16.0];
/// let pie = Path2d::new().move_to(center).arc(center, 14.0, -FRAC_PI_2, TAU * 0.25).close();
/// let dial = Image::paint(32, 32, |canvas| canvas.fill_path(&pie, Color::WHITE))?;
/// assert_eq!(dial.pixel(20, 10), Some(Color::WHITE));
/// assert_eq!(dial.pixel(10, 10), Some(Color::TRANSPARENT));
/// # Ok::<(), playhouse_render::RenderError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Path2d {
    verbs: Vec<Verb>,
    points: Vec<Vec2>,
    pub(super) rule: FillRule,
}

impl Path2d {
    /// An empty path.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets which parts are inside. Default: [`FillRule::NonZero`].
    pub fn fill_rule(self, rule: FillRule) -> Self {
        Self { rule, ..self }
    }

    /// Where no outline is open, a line or curve starts one at its first point.
    fn push(mut self, verb: Verb, points: &[Vec2]) -> Self {
        if verb != Verb::Move && matches!(self.verbs.last(), None | Some(Verb::Close)) {
            self = self.push(Verb::Move, &points[..1]);
            if verb == Verb::Line {
                return self;
            }
        }
        self.verbs.push(verb);
        self.points.extend(points);
        self
    }

    /// Starts a new outline.
    pub fn move_to(self, point: impl Into<Vec2>) -> Self {
        self.push(Verb::Move, &[point.into()])
    }

    /// Adds a straight line, or starts an outline there if none is open.
    pub fn line_to(self, point: impl Into<Vec2>) -> Self {
        self.push(Verb::Line, &[point.into()])
    }

    /// Adds a quadratic Bézier curve.
    pub fn quad_to(self, control: impl Into<Vec2>, end: impl Into<Vec2>) -> Self {
        self.push(Verb::Quad, &[control.into(), end.into()])
    }

    /// Adds a cubic Bézier curve.
    pub fn cubic_to(
        self,
        first: impl Into<Vec2>,
        second: impl Into<Vec2>,
        end: impl Into<Vec2>,
    ) -> Self {
        self.push(Verb::Cubic, &[first.into(), second.into(), end.into()])
    }

    /// Adds a line to the start of an arc of a circle, and the arc. A negative `sweep` goes
    /// anticlockwise.
    pub fn arc(self, center: impl Into<Vec2>, radius: f32, start: f32, sweep: f32) -> Self {
        self.elliptic_arc(center.into(), vec2(radius, radius), start, sweep)
    }

    fn elliptic_arc(mut self, center: Vec2, radii: Vec2, start: f32, sweep: f32) -> Self {
        let sweep = if sweep.is_finite() { sweep.clamp(-TAU, TAU) } else { f32::NAN };
        let pieces = (sweep.abs() / FRAC_PI_4 - 1e-3).ceil().max(1.0);
        let handle = 4.0 / 3.0 * float::tan(sweep / pieces / 4.0);
        let at = |piece: u8| {
            let (sin, cos) = float::sin_cos(start + sweep * f32::from(piece) / pieces);
            let tangent = vec2(-sin, cos).component_mul(&radii) * handle;
            (center + vec2(cos, sin).component_mul(&radii), tangent)
        };
        self = self.line_to(at(0).0);
        for piece in 0..pieces as u8 {
            let ((from, out), (to, back)) = (at(piece), at(piece + 1));
            self = self.cubic_to(from + out, to - back, to);
        }
        self
    }

    /// Joins the open outline back to its start.
    pub fn close(mut self) -> Self {
        if !matches!(self.verbs.last(), None | Some(Verb::Close)) {
            self.verbs.push(Verb::Close);
        }
        self
    }

    /// Adds a closed outline through some points.
    pub fn polygon(self, points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        self.polyline(points).close()
    }

    /// Adds an open outline through some points.
    pub fn polyline(self, points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        let add = |path: Self, (index, point)| match index {
            0 => path.move_to(point),
            _ => path.line_to(point),
        };
        points.into_iter().enumerate().fold(self, add)
    }

    /// Adds a rectangle as an outline of its own.
    pub fn rect(self, rect: impl Into<Rect>) -> Self {
        let rect = rect.into();
        let (min, max) = (rect.min(), rect.max());
        self.polygon([min, vec2(max.x, min.y), max, vec2(min.x, max.y)])
    }

    /// Adds a rectangle with round corners as an outline of its own.
    pub fn rounded_rect(self, rect: impl Into<Rect>, radius: f32) -> Self {
        let rect = rect.into();
        let rect = Rect::from_corners(rect.min(), rect.max());
        if radius <= 0.0 {
            return self.rect(rect);
        }
        let radius = radius.clamp(0.0, (rect.size().min() / 2.0).max(0.0));
        let inner = rect.expanded(-radius);
        let (min, max) = (inner.min(), inner.max());
        self.move_to([min.x, rect.y])
            .arc([max.x, min.y], radius, -FRAC_PI_2, FRAC_PI_2)
            .arc(max, radius, 0.0, FRAC_PI_2)
            .arc([min.x, max.y], radius, FRAC_PI_2, FRAC_PI_2)
            .arc(min, radius, PI, FRAC_PI_2)
            .close()
    }

    /// Adds a circle as an outline of its own.
    pub fn circle(self, center: impl Into<Vec2>, radius: f32) -> Self {
        self.ellipse(center, [radius, radius])
    }

    /// Adds an upright ellipse as an outline of its own.
    pub fn ellipse(self, center: impl Into<Vec2>, radii: impl Into<Vec2>) -> Self {
        let (center, radii) = (center.into(), radii.into());
        self.move_to(center + vec2(radii.x, 0.0)).elliptic_arc(center, radii, 0.0, TAU).close()
    }

    /// A rectangle round all its points, the control points of curves included.
    pub fn bounds(&self) -> Rect {
        bounds_of(self.points.iter().copied())
    }

    pub(super) fn fingerprint(&self) -> Fingerprint {
        let start = Fingerprint::of(b'p').pair(self.rule as i32, self.verbs.len() as i32);
        let pack = |verbs: &[Verb]| verbs.iter().fold(0, |word, &verb| word << 4 | verb as u64);
        let verbs = self.verbs.chunks(16).fold(start, |hash, verbs| hash.word(pack(verbs)));
        self.points.iter().fold(verbs, |hash, point| hash.floats(point.as_slice()))
    }

    pub(super) fn build(&self) -> Option<tiny_skia::Path> {
        if !self.points.iter().all(VectorExt::is_finite) {
            return None;
        }
        let mut path = tiny_skia::PathBuilder::with_capacity(self.verbs.len(), self.points.len());
        let mut rest = &self.points[..];
        for verb in &self.verbs {
            let count = match verb {
                Verb::Close => 0,
                Verb::Move | Verb::Line => 1,
                Verb::Quad => 2,
                Verb::Cubic => 3,
            };
            match (verb, rest.split_off(..count)?) {
                (Verb::Move, [a]) => path.move_to(a.x, a.y),
                (_, [a]) => path.line_to(a.x, a.y),
                (_, [a, b]) => path.quad_to(a.x, a.y, b.x, b.y),
                (_, [a, b, c]) => path.cubic_to(a.x, a.y, b.x, b.y, c.x, c.y),
                _ => path.close(),
            }
        }
        path.finish()
    }
}
