//! Figures described cheaply enough to look up in the cache without building their outlines.

use playhouse_math::{Rect, Vec2};
use tiny_skia::StrokeDash;

use crate::screen::raster::{Affine, Fingerprint, Region, Stamp, path_mask, stretch};
use crate::screen::shape::bounds_of;
use crate::{FillRule, LineCap, LineJoin, Path2d, Stroke};

/// A line with more dashes than this is drawn solid.
const MOST_DASHES: f32 = 20_000.0;

/// A rectangle and a circle are described from their own origin, so that a moved one is the same.
pub(super) enum Figure<'a> {
    Rounded { corner: Vec2, size: Vec2, radius: f32 },
    Circle { center: Vec2, radius: f32 },
    Line { from: Vec2, along: Vec2 },
    Polygon(&'a [Vec2]),
    Path(&'a Path2d),
}

impl Figure<'_> {
    pub fn rounded(rect: Rect, radius: f32) -> Self {
        Self::Rounded { corner: rect.min(), size: rect.size(), radius }
    }

    pub fn origin(&self) -> Vec2 {
        match *self {
            Self::Rounded { corner: at, .. }
            | Self::Circle { center: at, .. }
            | Self::Line { from: at, .. } => at,
            Self::Polygon(_) | Self::Path(_) => Vec2::zeros(),
        }
    }

    /// Relative to the origin, with room for a stroke.
    pub fn bounds(&self, stroke: Option<&Stroke>) -> Rect {
        let (bounds, pointed) = match *self {
            Self::Rounded { size: end, .. } | Self::Line { along: end, .. } => {
                (Rect::from_corners(Vec2::zeros(), end), false)
            }
            Self::Circle { radius, .. } => {
                (Rect::from_center(Vec2::zeros(), Vec2::repeat(radius)), false)
            }
            Self::Polygon(points) => (bounds_of(points.iter().copied()), true),
            Self::Path(path) => (path.bounds(), true),
        };
        bounds.expanded(stroke.map_or(0.0, |stroke| {
            let miter = pointed && stroke.join == LineJoin::Miter;
            stroke.width / 2.0 * if miter { miter_limit(stroke).max(1.5) } else { 1.5 }
        }))
    }

    pub fn fingerprint(&self, stroke: Option<&Stroke>) -> Fingerprint {
        let figure = match *self {
            Self::Rounded { size, radius, .. } => {
                Fingerprint::of(b'r').floats(&[size.x, size.y, radius])
            }
            Self::Circle { radius, .. } => Fingerprint::of(b'c').floats(&[radius]),
            Self::Line { along, .. } => Fingerprint::of(b'l').floats(along.as_slice()),
            Self::Polygon(points) => {
                let start = Fingerprint::of(b'y').word(points.len() as u64);
                points.iter().fold(start, |hash, point| hash.floats(point.as_slice()))
            }
            Self::Path(path) => path.fingerprint(),
        };
        stroke.map_or(figure, |stroke| {
            figure
                .pair((stroke.cap as i32) << 8 | stroke.join as i32, stroke.dashes.len() as i32)
                .floats(&[stroke.width, stroke.miter_limit, stroke.dash_offset])
                .floats(&stroke.dashes)
        })
    }

    pub fn mask(&self, stroke: Option<&Stroke>, affine: &Affine, window: Region) -> Option<Stamp> {
        let (origin, empty) = (Vec2::zeros(), Path2d::new());
        let built;
        let path = if let Self::Path(path) = *self {
            path
        } else {
            built = match *self {
                Self::Rounded { size, radius, .. } => {
                    empty.rounded_rect(Rect::from_corners(origin, size), radius)
                }
                Self::Circle { radius, .. } if radius > 0.0 => empty.circle(origin, radius),
                Self::Line { along, .. } => empty.polyline([origin, along]),
                Self::Polygon(points) => empty.polygon(points.iter().copied()),
                _ => empty,
            };
            &built
        };
        let (outline, rule) = match stroke {
            Some(stroke) => (widen(path.build()?, stroke, stretch(affine))?, FillRule::NonZero),
            None => (path.build()?, path.rule),
        };
        path_mask(&outline.transform(*affine)?, rule, window)
    }
}

fn miter_limit(stroke: &Stroke) -> f32 {
    if stroke.miter_limit > 1.0 { stroke.miter_limit.min(1000.0) } else { 1.0 }
}

/// The outline of what a pen leaves along `path`, for drawing at `scale` device pixels to a unit.
fn widen(mut path: tiny_skia::Path, stroke: &Stroke, scale: f32) -> Option<tiny_skia::Path> {
    // An odd list swaps dashes for gaps each time round, as in CSS.
    let dashes = stroke.dashes.repeat(1 + stroke.dashes.len() % 2);
    let length: f32 = path.points().windows(2).map(|pair| pair[0].distance(pair[1])).sum();
    if length / dashes.iter().sum::<f32>() * dashes.len() as f32 / 2.0 <= MOST_DASHES
        && let Some(pattern) = StrokeDash::new(dashes, stroke.dash_offset)
    {
        path = path.dash(&pattern, scale)?;
    }
    let pen = tiny_skia::Stroke {
        width: stroke.width,
        miter_limit: miter_limit(stroke),
        line_cap: match stroke.cap {
            LineCap::Butt => tiny_skia::LineCap::Butt,
            LineCap::Round => tiny_skia::LineCap::Round,
            LineCap::Square => tiny_skia::LineCap::Square,
        },
        line_join: match stroke.join {
            LineJoin::Miter => tiny_skia::LineJoin::Miter,
            LineJoin::Round => tiny_skia::LineJoin::Round,
            LineJoin::Bevel => tiny_skia::LineJoin::Bevel,
        },
        dash: None,
    };
    // Twice the resolution halves the error allowed in curves, to an eighth of a pixel.
    path.stroke(&pen, scale * 2.0)
}
