//! Finds the samples of a tile that a triangle covers.

use super::lanes::{f, i, lane_numbers};
use super::{F, I};
use crate::cpu::binning::{PIXEL, SAMPLE_OFFSETS, SUBPIXEL_BITS, Triangle};
use crate::cpu::{LANES, TILE_HEIGHT, TILE_WIDTH};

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

/// Eight pixels of a row, of which the triangle covers at least one sample.
#[derive(Clone, Copy)]
pub(super) struct Span<const S: usize> {
    /// The first pixel, from the tile's corner. `x` is a multiple of eight.
    pub x: usize,
    pub y: usize,
    /// For each sample.
    pub covered: [I; S],
    pub depth: [F; S],
}

/// Calls `visit` for each span, with `S` samples in a pixel.
///
/// The edge functions are exact, and a sample on an edge belongs to the triangle that has it as a
/// top or left edge, so neighbours neither overlap nor leave gaps.
#[inline(always)]
pub(super) fn rasterize<const S: usize>(
    triangle: &Triangle,
    origin: [usize; 2],
    mut visit: impl FnMut(Span<S>),
) {
    let [left, top, right, bottom] = bounds_in_tile(triangle, origin);
    let start = left & !(LANES - 1);
    let offsets: [[i32; 2]; S] =
        std::array::from_fn(|s| if S == 1 { [PIXEL / 2; 2] } else { SAMPLE_OFFSETS[s] });
    let corner = [origin[0].wrapping_add(start), origin[1].wrapping_add(top)]
        .map(|pixel| (pixel as i32) << SUBPIXEL_BITS);

    // Each edge function at each sample of the first pixel, and its greatest, in whole pixels.
    let (mut at_sample, mut greatest) = ([[0; 3]; S], [i32::MIN; 3]);
    let (mut across, mut down, mut row) = ([i(0); 3], [i(0); 3], [i(0); 3]);
    for edge in 0..3 {
        let next = (edge + 1) % 3;
        let a = triangle.y[edge].wrapping_sub(triangle.y[next]);
        let b = triangle.x[next].wrapping_sub(triangle.x[edge]);
        let excluded = i64::from(a < 0 || (a == 0 && b < 0));
        let [x, y] =
            [corner[0].wrapping_sub(triangle.x[edge]), corner[1].wrapping_sub(triangle.y[edge])];
        for (values, offset) in at_sample.iter_mut().zip(offsets) {
            let along_x = i64::from(a) * i64::from(x.wrapping_add(offset[0]));
            let along_y = i64::from(b) * i64::from(y.wrapping_add(offset[1]));
            let value = along_x.wrapping_add(along_y).wrapping_sub(excluded) >> SUBPIXEL_BITS;
            values[edge] = value.clamp(-1 << 30, 1 << 30) as i32;
            greatest[edge] = greatest[edge].max(values[edge]);
        }
        let rise = |slope: i32, pixels: usize| slope.max(0).wrapping_mul(pixels as i32);
        let best =
            rise(a, right.wrapping_sub(start)).wrapping_add(rise(b, bottom.wrapping_sub(top)));
        if greatest[edge].wrapping_add(best) < 0 {
            return;
        }
        (across[edge], down[edge]) = (i(a << 3), i(b));
        row[edge] = i(a) * lane_numbers() + i(greatest[edge]);
    }

    let [depth, slope_x, slope_y] = triangle.depth;
    let pixels = |subpixels: i32| subpixels as f32 * (1.0 / PIXEL as f32);
    let sample_depth = offsets.map(|[x, y]| slope_x * pixels(x) + slope_y * pixels(y));
    // Measured from the tile, so that depth does not depend on the scissor.
    let tile_x = pixels(((origin[0] as i32) << SUBPIXEL_BITS).wrapping_sub(triangle.x[0]));
    let tile_y = pixels(((origin[1] as i32) << SUBPIXEL_BITS).wrapping_sub(triangle.y[0]));
    for y in top..bottom + 1 {
        let row_depth = depth + slope_y * (tile_y + y as i32 as f32);
        let (mut edges, mut x) = (row, start);
        while x <= right {
            if (edges[0] | edges[1] | edges[2]).signs() != 0xff {
                let columns = lane_numbers() + i(x as i32);
                let within = columns.gt(i((left as i32).wrapping_sub(1)))
                    & i((right as i32).wrapping_add(1)).gt(columns);
                let depth = f(row_depth) + f(slope_x) * (columns.to_floats() + f(tile_x));
                let mut span = Span { x, y, covered: [within; S], depth: [depth; S] };
                for s in 0..S {
                    let mut signs = i(0);
                    for edge in 0..3 {
                        signs = signs
                            | (edges[edge] + i(at_sample[s][edge].wrapping_sub(greatest[edge])));
                    }
                    span.covered[s] = within & signs.gt(i(-1));
                    span.depth[s] = depth + f(sample_depth[s]);
                }
                visit(span);
            }
            edges = [edges[0] + across[0], edges[1] + across[1], edges[2] + across[2]];
            x = x.wrapping_add(LANES);
        }
        row = [row[0] + down[0], row[1] + down[1], row[2] + down[2]];
    }
}
