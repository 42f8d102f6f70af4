//! The coverage of a path.

use playhouse_math::Rect;
use swash::zeno::{self, Command, Fill, Point};
use tiny_skia::{Path, PathSegment};

use super::{Affine, Region, Stamp};
use crate::FillRule;

/// The exact rasteriser slows down with the square of a path's intricacy.
const MOST_EXACT_POINTS: usize = 2000;
/// Its fixed-point arithmetic loses precision on lines longer than this many pixels.
const LARGEST_EXACT: u32 = 2048;

/// Fills a path, given in device pixels, as far as it lies in `window`.
pub(in crate::screen) fn path_mask(path: &Path, rule: FillRule, window: Region) -> Option<Stamp> {
    // A path's bounds overlook a NaN in its first points, and zeno never returns from one.
    if !path.points().iter().all(tiny_skia::Point::is_finite) {
        return None;
    }
    let bounds = path.bounds();
    let bounds = Rect::new(bounds.x(), bounds.y(), bounds.width(), bounds.height());
    let whole = Region::around(bounds, &Affine::identity())?;
    let region = whole.intersect(window);
    if region.is_empty() || bounds.size().min() < 1e-3 {
        return None;
    }
    let (width, height) = (region.width() as u32, region.height() as u32);
    let (x, y) = (-region.left as f32, -region.top as f32);
    // zeno gives the exact area of each pixel, but does not clip curves; tiny-skia clips and samples.
    if region == whole
        && path.points().len() <= MOST_EXACT_POINTS
        && width.max(height) <= LARGEST_EXACT
    {
        let point = |p: tiny_skia::Point| Point::new(p.x + x, p.y + y);
        let commands: Vec<Command> = path
            .segments()
            .map(|segment| match segment {
                PathSegment::MoveTo(a) => Command::MoveTo(point(a)),
                PathSegment::LineTo(a) => Command::LineTo(point(a)),
                PathSegment::QuadTo(a, b) => Command::QuadTo(point(a), point(b)),
                PathSegment::CubicTo(a, b, c) => Command::CurveTo(point(a), point(b), point(c)),
                PathSegment::Close => Command::Close,
            })
            .collect();
        let fill = if rule == FillRule::EvenOdd { Fill::EvenOdd } else { Fill::NonZero };
        let mut coverage = vec![0; region.area()];
        zeno::Mask::new(&commands).style(fill).size(width, height).render_into(&mut coverage, None);
        return Some(Stamp::mask(region, coverage));
    }
    let rule = match rule {
        FillRule::NonZero => tiny_skia::FillRule::Winding,
        FillRule::EvenOdd => tiny_skia::FillRule::EvenOdd,
    };
    let mut mask = tiny_skia::Mask::new(width, height)?;
    mask.fill_path(path, rule, true, Affine::from_translate(x, y));
    Some(Stamp::mask(region, mask.data().to_vec()))
}
