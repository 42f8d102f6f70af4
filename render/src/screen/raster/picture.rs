//! Scaling and turning images. All filtering is on premultiplied colour, so transparent pixels lend
//! no dark fringe, and within one cell of a sheet, so its neighbours do not bleed in.

use playhouse_math::{Rect, Vec2, vec2};

use super::stamp::StampPixels;
use super::{Affine, Fingerprint, Region, Stamp, apply};
use crate::screen::blend;
use crate::{Pixels, Sampling};

/// The part of an image that is drawn, reduced to less than twice the size that it is drawn at.
#[derive(Clone, Copy)]
pub(in crate::screen) struct Texels {
    source: Rect,
    cell: Region,
    size: (usize, usize),
}

impl Texels {
    /// `unit` maps the unit square, which `source` fills, to the device.
    pub fn new(source: Rect, unit: &Affine, sampling: Sampling) -> Option<Self> {
        let cell = Region::around(source, &Affine::identity())?;
        let reduced = |texels: usize, drawn: f32| {
            let ratio = if sampling == Sampling::Smooth { texels as f32 / drawn } else { 1.0 };
            texels.div_ceil(1 << (ratio as usize).clamp(1, 1 << 16).ilog2())
        };
        let width = reduced(cell.width(), libm::hypotf(unit.sx, unit.ky));
        let height = reduced(cell.height(), libm::hypotf(unit.kx, unit.sy));
        (!cell.is_empty()).then_some(Self { source, cell, size: (width, height) })
    }

    pub fn fingerprint(&self, image: Fingerprint) -> Fingerprint {
        image.region(self.cell).pair(self.size.0 as i32, self.size.1 as i32)
    }

    /// Premultiplies and averages the image's pixels.
    pub fn read(&self, pixels: &Pixels) -> Stamp {
        let whole = Region::new(0, 0, pixels.width() as i32, pixels.height() as i32);
        let (cell, (width, height), rgba) = (self.cell, self.size, pixels.rgba());
        let region = Region::new(0, 0, width as i32, height as i32);
        if self.size == (cell.width(), cell.height()) {
            let rows = (cell.top..cell.bottom).flat_map(|y| &rgba[whole.row(cell, y)]);
            return Stamp::color(region, rows.map(|&pixel| blend::premultiply(pixel)).collect());
        }
        let edge = |at: i32, new: usize, old: usize| (at as u64 * old as u64 / new as u64) as i32;
        Stamp::from_fn(region, |x, y| {
            let [left, right] = [x, x + 1].map(|x| edge(x, width, cell.width()));
            let [top, bottom] = [y, y + 1].map(|y| edge(y, height, cell.height()));
            let block = Region::new(left, top, right, bottom).shifted(cell.left, cell.top);
            let mut sum = [0u64; 4];
            for &pixel in (block.top..block.bottom).flat_map(|y| &rgba[whole.row(block, y)]) {
                let pixel = blend::premultiply(pixel).to_ne_bytes();
                (0..4).for_each(|c| sum[c] += u64::from(pixel[c]));
            }
            let count = block.area() as u64;
            u32::from_ne_bytes(sum.map(|channel| ((channel + count / 2) / count) as u8))
        })
    }
}

/// Draws what `texels` has `read` over the unit square that `unit` places, within `window`.
pub(in crate::screen) fn resample(
    texels: &Texels,
    read: &Stamp,
    unit: &Affine,
    sampling: Sampling,
    window: Region,
) -> Option<Stamp> {
    let StampPixels::Color(data) = &read.pixels else { return None };
    let region = Region::around(Rect::new(0.0, 0.0, 1.0, 1.0), unit)?.intersect(window);
    let inverse = unit.invert()?;
    let Texels { source, cell, size: (width, height) } = *texels;
    let density = vec2(width as f32 / cell.width() as f32, height as f32 / cell.height() as f32);
    let start = (source.min() - vec2(cell.left as f32, cell.top as f32)).component_mul(&density);
    let extent = source.size().component_mul(&density);
    // Device pixels between opposite edges.
    let across = vec2(libm::hypotf(inverse.sx, inverse.kx), libm::hypotf(inverse.ky, inverse.sy))
        .map(f32::recip);
    let inside = |at: f32, across: f32| {
        ((at * across + 0.5).min(1.0) + ((1.0 - at) * across + 0.5).min(1.0) - 1.0).max(0.0)
    };
    let texel = |x: i32, y: i32| {
        data[y.clamp(0, height as i32 - 1) as usize * width + x.clamp(0, width as i32 - 1) as usize]
    };
    let sample = |at: Vec2| match sampling {
        // The nudge keeps a pixel whose centre is on a texel's edge from flickering between the two.
        Sampling::Nearest => texel((at.x + 1e-3) as i32, (at.y + 1e-3) as i32),
        Sampling::Smooth => {
            let [x, y] = [at.x, at.y].map(|at| (at * 256.0 + 128.5) as i32 - 256);
            let row = |y: i32| mix(texel(x >> 8, y), texel((x >> 8) + 1, y), x as u8);
            mix(row(y >> 8), row((y >> 8) + 1), y as u8)
        }
    };
    Some(Stamp::from_fn(region, |x, y| {
        let at = apply(&inverse, vec2(x as f32 + 0.5, y as f32 + 0.5));
        match (inside(at.x, across.x) * inside(at.y, across.y) * 255.0 + 0.5) as u8 {
            0 => 0,
            255 => sample(start + at.component_mul(&extent)),
            coverage => blend::scale(sample(start + at.component_mul(&extent)), coverage),
        }
    }))
}

/// `share / 256` of the way from `a` to `b`, two channels at a time.
#[inline]
fn mix(a: u32, b: u32, share: u8) -> u32 {
    const EVEN_BYTES: u32 = 0x00ff_00ff;
    let share = u32::from(share);
    let pair = |a: u32, b: u32| {
        ((a & EVEN_BYTES) * (256 - share) + (b & EVEN_BYTES) * share + 0x0080_0080) >> 8
            & EVEN_BYTES
    };
    pair(a, b) | pair(a >> 8, b >> 8) << 8
}
