//! Scaling and turning images. All filtering is on premultiplied colour, so transparent pixels lend
//! no dark fringe, and within one cell of a sheet, so its neighbours do not bleed in.

use std::sync::Arc;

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

/// An image in its place on the device. It is sampled as it is composited, so moving it costs no more
/// than drawing it.
#[derive(Clone)]
pub(crate) struct Picture {
    texels: Arc<Stamp>,
    #[cfg(feature = "gpu")]
    texels_id: u64,
    /// What it puts on each pixel.
    pub(in crate::screen) key: Fingerprint,
    /// The device pixel that `inverse` counts from.
    pub origin: [i32; 2],
    /// From device pixels to the unit square.
    pub inverse: Affine,
    /// The part of the texels that fills the unit square.
    pub start: Vec2,
    pub extent: Vec2,
    /// Device pixels between opposite edges.
    pub across: Vec2,
    pub sampling: Sampling,
}

/// Where one device column or row falls among the texels.
#[derive(Clone, Copy)]
struct Tap {
    first: u32,
    second: u32,
    /// How much of the second, in 256ths.
    share: u8,
}

impl Picture {
    /// What `texels` has `read`, over the unit square that `unit` places from the pixel `origin`.
    pub(in crate::screen) fn new(
        texels: &Texels,
        (texels_key, read): (Fingerprint, Arc<Stamp>),
        unit: &Affine,
        origin: [i32; 2],
        sampling: Sampling,
    ) -> Option<Self> {
        let inverse = unit.invert()?;
        let Texels { source, cell, size: (width, height) } = *texels;
        let density =
            vec2(width as f32 / cell.width() as f32, height as f32 / cell.height() as f32);
        let start =
            (source.min() - vec2(cell.left as f32, cell.top as f32)).component_mul(&density);
        let extent = source.size().component_mul(&density);
        let across =
            vec2(libm::hypotf(inverse.sx, inverse.kx), libm::hypotf(inverse.ky, inverse.sy))
                .map(f32::recip);
        let key = texels_key.floats(&[start.x, start.y, extent.x, extent.y]).word(sampling as u64);
        let key = key.affine(unit).pair(origin[0], origin[1]);
        Some(Self {
            texels: read,
            #[cfg(feature = "gpu")]
            texels_id: texels_key.number(),
            key,
            origin,
            inverse,
            start,
            extent,
            across,
            sampling,
        })
    }

    /// The premultiplied texels, row by row.
    pub fn texels(&self) -> &[u32] {
        match &self.texels.pixels {
            StampPixels::Color(pixels) => pixels,
            StampPixels::Mask(_) => &[],
        }
    }

    /// The width and height of the texels.
    pub fn size(&self) -> [u32; 2] {
        [self.texels.region.width() as u32, self.texels.region.height() as u32]
    }

    /// The same number for the same texels.
    #[cfg(feature = "gpu")]
    pub fn texels_id(&self) -> u64 {
        self.texels_id
    }

    /// Calls `paint` with each row of `part` and its pixels.
    pub(in crate::screen) fn rows(&self, part: Region, mut paint: impl FnMut(i32, &[u32])) {
        if part.is_empty() {
            return;
        }
        let xs = part.left..part.right;
        let mut row = Vec::with_capacity(part.width());
        if (self.inverse.kx, self.inverse.ky) != (0.0, 0.0) {
            for y in part.top..part.bottom {
                row.clear();
                row.extend(xs.clone().map(|x| self.pixel(x, y)));
                paint(y, &row);
            }
            return;
        }

        // An upright picture has the same columns in every row, and most rows of texels serve twice.
        let columns: Vec<_> = xs.clone().map(|x| self.tap(self.place(x, part.top), 0)).collect();
        let cover = xs.map(|x| self.inside(self.place(x, part.top), 0));
        let cover: Vec<_> = cover.collect();
        let is_whole = cover.iter().all(|&cover| cover == 1.0);
        let first = columns[0].first;
        let is_unscaled =
            (first..).zip(&columns).all(|(at, tap)| (tap.first, tap.share) == (at, 0));
        let stretch = |at: u32, (held, line): &mut (Option<u32>, Vec<u32>)| {
            if held.replace(at) == Some(at) {
                return;
            }
            let from = self.line(at);
            line.clear();
            if is_unscaled {
                return line.extend_from_slice(&from[first as usize..][..columns.len()]);
            }
            let between =
                |it: &Tap| mix(from[it.first as usize], from[it.second as usize], it.share);
            line.extend(columns.iter().map(between));
        };
        let (mut upper, mut lower) = ((None, Vec::new()), (None, Vec::new()));
        for y in part.top..part.bottom {
            let place = self.place(part.left, y);
            let (tap, inside) = (self.tap(place, 1), self.inside(place, 1));
            if lower.0 == Some(tap.first) {
                std::mem::swap(&mut upper, &mut lower);
            }
            stretch(tap.first, &mut upper);
            if tap.share == 0 && is_whole && inside == 1.0 {
                paint(y, &upper.1);
                continue;
            }
            stretch(tap.second, &mut lower);
            row.clear();
            row.extend(upper.1.iter().zip(&lower.1).map(|(&a, &b)| mix(a, b, tap.share)));
            if !(is_whole && inside == 1.0) {
                row.iter_mut()
                    .zip(&cover)
                    .for_each(|(it, cover)| *it = covered(*it, cover * inside));
            }
            paint(y, &row);
        }
    }

    fn pixel(&self, x: i32, y: i32) -> u32 {
        let place = self.place(x, y);
        let cover = self.inside(place, 0) * self.inside(place, 1);
        if cover == 0.0 {
            return 0;
        }
        let (x, y) = (self.tap(place, 0), self.tap(place, 1));
        let along = |line: &[u32]| mix(line[x.first as usize], line[x.second as usize], x.share);
        covered(mix(along(self.line(y.first)), along(self.line(y.second)), y.share), cover)
    }

    fn line(&self, y: u32) -> &[u32] {
        let width = self.texels.region.width();
        &self.texels()[y as usize * width..][..width]
    }

    /// Where a device pixel's centre is in the unit square.
    fn place(&self, x: i32, y: i32) -> Vec2 {
        apply(
            &self.inverse,
            vec2((x - self.origin[0]) as f32 + 0.5, (y - self.origin[1]) as f32 + 0.5),
        )
    }

    /// How much of a pixel lies between the two edges that cross `axis`.
    fn inside(&self, place: Vec2, axis: usize) -> f32 {
        let (at, across) = (place[axis], self.across[axis]);
        ((at * across + 0.5).min(1.0) + ((1.0 - at) * across + 0.5).min(1.0) - 1.0).max(0.0)
    }

    fn tap(&self, place: Vec2, axis: usize) -> Tap {
        let at = self.start[axis] + place[axis] * self.extent[axis];
        let (first, share) = match self.sampling {
            // The nudge keeps a pixel whose centre is on a texel's edge from flickering between the two.
            Sampling::Nearest => ((at + 1e-3) as i32, 0),
            Sampling::Smooth => {
                let fixed = ((at * 256.0 + 128.5) as i32).saturating_sub(256);
                (fixed >> 8, fixed as u8)
            }
        };
        let last = self.size()[axis] as i32 - 1;
        let [first, second] = [first, first.saturating_add(1)].map(|it| it.clamp(0, last) as u32);
        Tap { first, second, share }
    }
}

fn covered(pixel: u32, cover: f32) -> u32 {
    blend::scale(pixel, (cover * 255.0 + 0.5) as u8)
}

/// `share / 256` of the way from `a` to `b`, two channels at a time.
#[inline]
fn mix(a: u32, b: u32, share: u8) -> u32 {
    const EVEN_BYTES: u32 = 0x00ff_00ff;
    let share = u32::from(share);
    let pair = |a: u32, b: u32| {
        let sum = (a & EVEN_BYTES)
            .wrapping_mul(256 - share)
            .wrapping_add((b & EVEN_BYTES).wrapping_mul(share));
        sum.wrapping_add(0x0080_0080) >> 8 & EVEN_BYTES
    };
    pair(a, b) | pair(a >> 8, b >> 8) << 8
}
