//! Pictures of linear light, and the smaller copies that bloom and rough glass are read from.

use rayon::prelude::*;
use wide::f32x4;

use crate::backend::{BRIGHTEST, halved};
use crate::looks::Bloom;

/// Red, green and blue, and the share that is to be tone mapped.
pub(super) type Light = [f32; 4];

#[derive(Clone, Debug, Default)]
pub(super) struct LinearPicture {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<Light>,
}

/// The weights of a texel's nearer neighbour, of itself and of its farther one, in a pixel of a
/// picture twice as large.
pub(super) const BILINEAR: [f32; 3] = [0.25, 0.75, 0.0];
const TENT: [f32; 3] = [0.375, 0.5, 0.125];

impl LinearPicture {
    pub fn resize(&mut self, width: usize, height: usize) {
        (self.width, self.height) = (width, height);
        self.pixels.resize(width * height, [0.0; 4]);
    }

    fn row(&self, y: usize) -> &[Light] {
        &self.pixels[y.min(self.height - 1) * self.width..][..self.width]
    }

    /// Calls `fill` with each row's number, its pixels, and scratch space.
    fn fill_rows(&mut self, fill: impl Fn(usize, &mut [Light], &mut Vec<f32x4>) + Sync) {
        let rows = self.pixels.par_chunks_mut(self.width).enumerate().with_min_len(16);
        rows.for_each_init(Vec::new, |scratch, (y, row)| fill(y, row, scratch));
    }

    /// Becomes `source` at half its size, with the weights 1, 3, 3, 1, and then through `change`.
    fn halve(&mut self, source: &Self, change: impl Fn(f32x4) -> f32x4 + Sync) {
        let [width, height] = halved([source.width as u32, source.height as u32]);
        self.resize(width as usize, height as usize);
        let weigh = |a: f32x4, b: f32x4, c: f32x4, d: f32x4| (a + d) * 0.125 + (b + c) * 0.375;
        self.fill_rows(|y, row, sums| {
            let [a, b, c, d] =
                [0, 1, 2, 3].map(|step| source.row((2 * y + step).saturating_sub(1)));
            let columns = a.iter().zip(b).zip(c).zip(d);
            sums.clear();
            sums.extend(
                columns.map(|(((&a, &b), &c), &d)| weigh(a.into(), b.into(), c.into(), d.into())),
            );
            let sum = |x: usize| sums[x.saturating_sub(1).min(source.width - 1)];
            for (x, pixel) in (0..).step_by(2).zip(row) {
                *pixel = change(weigh(sum(x), sum(x + 1), sum(x + 2), sum(x + 3))).to_array();
            }
        });
    }

    /// Hands `put` each pixel of `row`, which is row `y` of a picture twice as large, with what
    /// this picture shows there.
    #[inline]
    pub fn enlarge_row(
        &self,
        y: usize,
        [near, middle, far]: [f32; 3],
        sums: &mut Vec<f32x4>,
        row: &mut [Light],
        put: impl Fn(f32x4, f32x4) -> f32x4,
    ) {
        let around = |at: usize| {
            let (before, after) = ((at / 2).saturating_sub(1), at / 2 + 1);
            if at.is_multiple_of(2) { [before, at / 2, after] } else { [after, at / 2, before] }
        };
        let weigh = |[a, b, c]: [f32x4; 3]| a * near + b * middle + c * far;
        let [a, b, c] = around(y).map(|y| self.row(y));
        sums.clear();
        sums.extend(
            a.iter().zip(b).zip(c).map(|((&a, &b), &c)| weigh([a.into(), b.into(), c.into()])),
        );
        for (x, pixel) in row.iter_mut().enumerate() {
            let shown = weigh(around(x).map(|x| sums[x.min(self.width - 1)]));
            *pixel = put((*pixel).into(), shown).to_array();
        }
    }
}

/// Fills every level but the first from the one before it.
fn halve_down(levels: &mut [LinearPicture]) {
    for next in 1..levels.len() {
        let (larger, smaller) = levels.split_at_mut(next);
        smaller[0].halve(&larger[next - 1], |light| light);
    }
}

/// Makes `levels` a copy of the picture, and then ever smaller ones.
pub(super) fn backdrop(picture: &LinearPicture, count: u32, levels: &mut Vec<LinearPicture>) {
    levels.resize_with(count as usize, Default::default);
    levels[0].resize(picture.width, picture.height);
    levels[0].pixels.copy_from_slice(&picture.pixels);
    halve_down(levels);
}

/// Leaves the glow of the picture, at half its size, in the first of `levels`.
pub(super) fn glow(
    picture: &LinearPicture,
    bloom: Bloom,
    count: u32,
    levels: &mut Vec<LinearPicture>,
) {
    levels.resize_with(count as usize, Default::default);
    levels[0].halve(picture, |light| {
        let [r, g, b, _] = light.to_array();
        let peak = r.max(g).max(b).clamp(1e-6, BRIGHTEST);
        let excess = (peak - bloom.threshold).clamp(0.0, Bloom::MOST_EXCESS);
        light * (excess * excess / ((excess + Bloom::KNEE) * peak))
    });
    halve_down(levels);
    for next in (1..levels.len()).rev() {
        let (larger, smaller) = levels.split_at_mut(next);
        larger[next - 1].fill_rows(|y, row, sums| {
            let mix = |own: f32x4, wider: f32x4| own + (wider - own) * bloom.spread;
            smaller[0].enlarge_row(y, TENT, sums, row, mix);
        });
    }
}
