//! Finds the samples of a tile that a triangle covers.

use super::lanes::{f, i, lane_numbers};
use super::{F, I};
use crate::cpu::binning::{PIXEL, SUBPIXEL_BITS, Triangle};
use crate::cpu::{LANES, TILE_HEIGHT, TILE_WIDTH};

/// A triangle more spans wide than this has the ends of each row worked out.
const NARROW: usize = 3;

/// A bit for each block of eight by eight pixels in a tile, row by row.
pub(super) type Blocks = u32;

/// The spans of one row that a triangle may touch. A span is eight samples: those of eight pixels,
/// or with multisampling those of two.
pub(super) struct Row {
    /// The first pixel, from the tile's corner. `x` is a multiple of the pixels in a span.
    pub x: usize,
    pub y: usize,
    pub spans: usize,
    /// These are for the next span, and gain `steps` and `step` in each.
    edges: [I; 3],
    columns: F,
    steps: [I; 3],
    step: F,
    /// The terms of depth: that of the row, its slope and origin across, and that of each sample.
    depth: [F; 4],
}

impl Row {
    /// Which samples of the next span are covered, and their depths.
    #[inline(always)]
    pub fn next_span(&mut self) -> (I, F) {
        let ([a, b, c], [row, slope, origin, sample]) = (self.edges, self.depth);
        let depth = row + slope * (self.columns + origin) + sample;
        self.edges = [a + self.steps[0], b + self.steps[1], c + self.steps[2]];
        self.columns = self.columns + self.step;
        ((a | b | c).gt(i(-1)), depth)
    }
}

/// The first and last pixel of a tile that a triangle's bounds hold: left, top, right, bottom.
#[inline(always)]
pub(super) fn bounds_in_tile(triangle: &Triangle, [x, y]: [usize; 2]) -> [usize; 4] {
    let [left, top, right, bottom] = triangle.bounds;
    [
        usize::from(left).saturating_sub(x),
        usize::from(top).saturating_sub(y),
        usize::from(right).wrapping_sub(x).min(TILE_WIDTH - 1),
        usize::from(bottom).wrapping_sub(y).min(TILE_HEIGHT - 1),
    ]
}

/// The pixels from a triangle's first corner to a tile's. Depth is measured by way of that, so that
/// it does not depend on the scissor.
#[inline(always)]
pub(super) fn to_tile(triangle: &Triangle, [x, y]: [usize; 2]) -> [f32; 2] {
    let pixels = |tile: usize, corner: i32| {
        ((tile as i32) << SUBPIXEL_BITS).wrapping_sub(corner) as f32 * (1.0 / PIXEL as f32)
    };
    [pixels(x, triangle.x[0]), pixels(y, triangle.y[0])]
}

/// An edge's function, in whole pixels, which is not negative on the triangle's side.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    /// What it gains in a pixel across, and in one down.
    pub across: i32,
    pub down: i32,
    /// At the corner of the first pixel, rounded down, and the eighths that are left over.
    pub corner: i32,
    eighths: i32,
}

impl Edge {
    /// A triangle's edges, measured from a pixel.
    #[inline(always)]
    pub fn all(triangle: &Triangle, pixel: [usize; 2]) -> [Self; 3] {
        let corner = [(pixel[0] as i32) << SUBPIXEL_BITS, (pixel[1] as i32) << SUBPIXEL_BITS];
        let [a, b, c] = [[0, 1], [1, 2], [2, 0]];
        [
            Self::new(triangle, a, corner),
            Self::new(triangle, b, corner),
            Self::new(triangle, c, corner),
        ]
    }

    #[inline(always)]
    fn new(triangle: &Triangle, [from, to]: [usize; 2], [x, y]: [i32; 2]) -> Self {
        let across = triangle.y[from].wrapping_sub(triangle.y[to]);
        let down = triangle.x[to].wrapping_sub(triangle.x[from]);
        let excluded = i64::from((across < 0) | ((across == 0) & (down < 0)));
        let along_x = i64::from(across) * i64::from(x.wrapping_sub(triangle.x[from]));
        let along_y = i64::from(down) * i64::from(y.wrapping_sub(triangle.y[from]));
        let exact = along_x.wrapping_add(along_y).wrapping_sub(excluded);
        let corner = (exact >> SUBPIXEL_BITS).clamp(-1 << 30, 1 << 30) as i32;
        Self { across, down, corner, eighths: (exact >> (SUBPIXEL_BITS - 3)) as i32 & 7 }
    }

    /// At places that are these eighths of a pixel from the corner.
    #[inline(always)]
    fn at(&self, x: I, y: I) -> I {
        i(self.corner) + (i(self.eighths) + i(self.across) * x + i(self.down) * y).shr_signed::<3>()
    }

    /// Draws in the first and last pixel of some rows, in which it has `gained` so much, to where the
    /// edge may cross them. Rounding loses no sample, since none is within an eighth of a pixel's side.
    #[inline(always)]
    fn narrow(&self, gained: I, [first, last]: [F; 2]) -> [F; 2] {
        let greatest = i(self.corner.wrapping_add(self.down.max(0) + 1)) + gained;
        let crossing = greatest.to_floats() * f(-1.0 / self.across as f32);
        match self.across {
            0 => [first, last],
            1.. => [crossing.max(first), last],
            _ => [first, crossing.min(last)],
        }
    }
}

/// Calls `visit` for each row that the triangle may touch, with `S` samples in a pixel. A span can
/// reach beyond the sides of the scissor, and blocks that are not `open` may be left out.
///
/// The edge functions are exact, and a sample on an edge belongs to the triangle that has it as a
/// top or left edge, so neighbours neither overlap nor leave gaps.
#[inline(always)]
pub(super) fn rasterize<const S: usize>(
    triangle: &Triangle,
    origin: [usize; 2],
    open: Blocks,
    mut visit: impl FnMut(Row),
) {
    const { assert!(TILE_WIDTH == 8 * LANES && TILE_HEIGHT == 4 * LANES) };
    let (step, [left, top, right, bottom]) = (LANES / S, bounds_in_tile(triangle, origin));
    let left = left & !(step - 1);
    // Each lane's pixel in a span, and the eighths across and down that pixel of its sample.
    let (pixel, sample_x, sample_y) = match S {
        1 => (lane_numbers(), i(4), i(4)),
        _ => (
            lane_numbers().shr::<2>(),
            I::new([3, 7, 1, 5, 3, 7, 1, 5]),
            I::new([1, 3, 5, 7, 1, 3, 5, 7]),
        ),
    };
    let [a, b, c] = Edge::all(triangle, [origin[0] | left, origin[1] | top]);
    let x = pixel.shl::<3>() + sample_x;
    let first_span = [a.at(x, sample_y), b.at(x, sample_y), c.at(x, sample_y)];
    let shift = step.ilog2();
    let steps = [i(a.across << shift), i(b.across << shift), i(c.across << shift)];

    let ([depth, slope_x, slope_y], [tile_x, tile_y]) = (triangle.depth, to_tile(triangle, origin));
    let in_pixel = f(slope_x) * (sample_x.to_floats() * f(0.125))
        + f(slope_y) * (sample_y.to_floats() * f(0.125));

    // What differs from row to row is worked out for eight at a time.
    let width = right.wrapping_sub(left) as i32;
    let is_wide = width >= (NARROW * step) as i32;
    let mut start = if is_wide { top & !(LANES - 1) } else { top };
    while start <= bottom {
        let (ys, rows) =
            (lane_numbers() + i(start as i32), start.max(top)..(start + LANES).min(bottom + 1));
        let below = ys - i(top as i32);
        let mut gained = [below * i(a.down), below * i(b.down), below * i(c.down)];
        let (mut firsts, mut lasts) = (i(0), i(width));
        if is_wide {
            let open = (open >> start) as u8;
            let from = (open.trailing_zeros() * 8) as i32 - left as i32;
            let to = 63 - (open.leading_zeros() * 8) as i32 - left as i32;
            let ends = [f(from.max(0) as f32), f(to.min(width) as f32)];
            let [first, last] = c.narrow(gained[2], b.narrow(gained[1], a.narrow(gained[0], ends)));
            firsts = first.min(f(TILE_WIDTH as f32)).truncate() & i(-(step as i32));
            lasts = last.max(f(-1.0)).truncate();
            for (gained, edge) in gained.iter_mut().zip([a, b, c]) {
                *gained = *gained + firsts * i(edge.across);
            }
        }
        let gained = [gained[0].to_array(), gained[1].to_array(), gained[2].to_array()];
        let (xs, widths) = ((firsts + i(left as i32)).to_array(), (lasts - firsts).to_array());
        let depths = (f(depth) + f(slope_y) * (f(tile_y) + ys.to_floats())).to_array();
        for y in rows {
            let at = y.wrapping_sub(start) % LANES;
            if widths[at] >= 0 {
                visit(Row {
                    x: xs[at] as usize,
                    y,
                    spans: widths[at] as usize / step + 1,
                    edges: [
                        first_span[0] + i(gained[0][at]),
                        first_span[1] + i(gained[1][at]),
                        first_span[2] + i(gained[2][at]),
                    ],
                    columns: (pixel + i(xs[at])).to_floats(),
                    steps,
                    step: f(step as f32),
                    depth: [f(depths[at]), f(slope_x), f(tile_x), in_pixel],
                });
            }
        }
        start += LANES;
    }
}
