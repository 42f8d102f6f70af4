//! Turning calls into marks: snapping, culling, and finding or making their stamps.

use playhouse_math::{Rect, Vec2, VectorExt, vec2};

use super::figure::Figure;
use super::{Canvas, Paint, Stroke};
use crate::Color;
use crate::screen::blend;
use crate::screen::raster::{
    Affine, FARTHEST, Fingerprint, Mark, Placed, Region, Source, Stamp, apply, is_upright,
};

/// A figure's position within a device pixel is kept to this many steps.
const SUBPIXELS: f32 = 16.0;
/// A stamp of up to this many pixels is made whole even if it is partly off the field, so that it can
/// slide in without being made again.
const LARGEST_UNCROPPED: usize = 512 * 512;

/// The nearest pixel edge. Halves go one way even after a rounding error.
pub(super) fn nearest_edge(at: f32) -> f32 {
    (at.clamp(-FARTHEST, FARTHEST) + 0.502).floor()
}

/// An upright rectangle on whole device pixels.
pub(super) struct Snapped {
    /// At least a pixel each way.
    pub region: Region,
    /// Less than 1 where the rectangle is thinner than a pixel.
    pub coverage: f32,
}

impl Snapped {
    /// The pixels that are mostly inside.
    pub fn solid(&self) -> Region {
        if self.coverage >= 0.5 { self.region } else { Region::default() }
    }
}

/// Where a stamp goes: a whole pixel, and the rest of its transform.
pub(super) struct Site {
    pub x: i32,
    pub y: i32,
    pub affine: Affine,
    /// What to rasterise, relative to that pixel.
    pub window: Region,
}

impl Site {
    pub fn key(&self, content: Fingerprint) -> Fingerprint {
        content.affine(&self.affine).region(self.window)
    }

    pub fn place(&self, key: Fingerprint, stamp: std::sync::Arc<Stamp>) -> Placed {
        Placed { stamp, key, x: self.x, y: self.y }
    }
}

impl Canvas<'_> {
    /// The corners of a rectangle on the device, least first, if it is finite and upright there.
    pub(super) fn upright(&self, a: Vec2, b: Vec2) -> Option<(Vec2, Vec2)> {
        let affine = &self.state.to_device;
        let (a, b) = (apply(affine, a), apply(affine, b));
        (is_upright(affine) && a.is_finite() && b.is_finite()).then(|| (a.inf(&b), a.sup(&b)))
    }

    pub(super) fn snap(&self, rect: Rect) -> Option<Snapped> {
        let (min, max) = self.upright(rect.min(), rect.max())?;
        let span = |low: f32, high: f32| match (nearest_edge(low), nearest_edge(high)) {
            (start, end) if high - low >= 1.0 => (start as i32, end as i32, 1.0),
            _ => {
                let start = nearest_edge(low.midpoint(high) - 0.5) as i32;
                (start, start + 1, high - low)
            }
        };
        let ((left, right, wide), (top, bottom, tall)) = (span(min.x, max.x), span(min.y, max.y));
        Some(Snapped { region: Region::new(left, top, right, bottom), coverage: wide * tall })
    }

    /// Places something with these `bounds`, unless it cannot be seen.
    pub(super) fn site(&self, bounds: Rect, affine: Affine) -> Option<Site> {
        let area = affine.sx * affine.sy - affine.kx * affine.ky;
        if !(area.is_normal() && affine.tx.abs() <= FARTHEST && affine.ty.abs() <= FARTHEST) {
            return None;
        }
        let [tx, ty] = [affine.tx, affine.ty].map(|at| (at * SUBPIXELS).round() / SUBPIXELS);
        let (x, y) = (tx.floor(), ty.floor());
        let affine = Affine { tx: tx - x, ty: ty - y, ..affine };
        let (x, y) = (x as i32, y as i32);
        let mut window = Region::around(bounds, &affine)?.expanded(1);
        if window.shifted(x, y).intersect(self.state.clip).is_empty() {
            return None;
        }
        if window.area() > LARGEST_UNCROPPED || window.width().max(window.height()) > 8192 {
            window = window.intersect(self.field.shifted(-x, -y));
        }
        Some(Site { x, y, affine, window })
    }

    fn figure_mask(
        &mut self,
        figure: &Figure<'_>,
        stroke: Option<&Stroke>,
        affine: Affine,
    ) -> Option<Placed> {
        let origin = figure.origin();
        let site = self.site(figure.bounds(stroke), affine.pre_translate(origin.x, origin.y))?;
        let key = site.key(figure.fingerprint(stroke));
        let make = || figure.mask(stroke, &site.affine, site.window);
        Some(site.place(key, self.recorder.stamps.get(key, make)?))
    }

    /// Fills or strokes a figure that `affine` maps to the device.
    pub(super) fn figure(
        &mut self,
        figure: &Figure<'_>,
        stroke: Option<&Stroke>,
        affine: Affine,
        paint: Paint<'_>,
    ) {
        if self.state.opacity > 0.0
            && stroke.is_none_or(|stroke| stroke.width > 0.0)
            && let Some(mask) = self.figure_mask(figure, stroke, affine)
        {
            self.paint(mask.region(), Some(mask), paint);
        }
    }

    pub(super) fn clip(&mut self, figure: &Figure<'_>) {
        let mask = self.figure_mask(figure, None, self.state.to_device);
        let mask = match (mask, self.state.mask.take()) {
            (Some(new), Some(old)) => {
                let key = new.fingerprint().and(old.fingerprint());
                let both = self.recorder.stamps.get(key, || Some(new.overlap(&old)));
                both.map(|stamp| Placed { stamp, key, x: 0, y: 0 })
            }
            (new, _) => new,
        };
        let region = mask.as_ref().map(Placed::region).unwrap_or_default();
        self.state.clip = self.state.clip.intersect(region);
        self.state.mask = mask;
    }

    /// Paints `region`, through a mask if there is one.
    pub(super) fn paint(&mut self, region: Region, mask: Option<Placed>, paint: Paint<'_>) {
        let gradient = match paint {
            Paint::Color(color) => return self.mark(region, mask, color),
            Paint::Gradient(gradient) => gradient,
        };
        let region = region.intersect(self.field);
        if region.intersect(self.state.clip).is_empty() {
            return;
        }
        let (x, y) = (region.left, region.top);
        let local = region.shifted(-x, -y);
        let affine = self.state.to_device.post_translate(-x as f32, -y as f32);
        let key = gradient.fingerprint().affine(&affine).region(local);
        let key = mask.as_ref().map_or(key, |mask| key.and(mask.key.pair(mask.x - x, mask.y - y)));
        let make = || {
            let (shader, inverse) = (gradient.shader()?, affine.invert()?);
            let shade = |x, y| shader(apply(&inverse, vec2(x as f32 + 0.5, y as f32 + 0.5)));
            Some(Stamp::from_fn(local, |column, row| {
                match mask.as_ref().map_or(255, |mask| mask.coverage(x + column, y + row)) {
                    0 => 0,
                    coverage => blend::scale(shade(column, row), coverage),
                }
            }))
        };
        if let Some(stamp) = self.recorder.stamps.get(key, make) {
            self.mark(region, Some(Placed { stamp, key, x, y }), Color::WHITE);
        }
    }

    pub(super) fn mark(&mut self, region: Region, stamp: Option<Placed>, color: Color) {
        self.mark_from(region, stamp.map_or(Source::Fill, Source::Stamp), color);
    }

    pub(super) fn mark_from(&mut self, region: Region, source: Source, color: Color) {
        let region = region.intersect(self.state.clip);
        let color = blend::pack(color, self.state.opacity);
        if !region.is_empty() && color != 0 {
            let (clip, blend, layer) = (self.state.mask.clone(), self.state.blend, self.layer);
            self.recorder.marks.push(Mark { region, source, color, clip, blend, layer });
        }
    }

    /// Draws with the opacity multiplied by `opacity`.
    pub(super) fn faded(&mut self, opacity: f32, draw: impl FnOnce(&mut Self)) {
        let before = self.state.opacity;
        self.fade(opacity);
        if self.state.opacity > 0.0 {
            draw(self);
        }
        self.state.opacity = before;
    }
}
