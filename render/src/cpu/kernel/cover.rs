//! Finds, before a tile is drawn, the blocks in which its large triangles hide others.

use super::F;
use super::lanes::{f, i, lane_numbers};
use super::raster::{Blocks, Edge, bounds_in_tile, to_tile};
use crate::cpu::binning::Triangle;
use crate::cpu::{LANES, TILE_HEIGHT, TILE_WIDTH};

/// The side of a block, in pixels.
const BLOCK: usize = LANES;

/// A triangle whose bounds hold so many pixels of the tile is large.
const LARGE: usize = 400;

/// For each block, a depth that nothing behind can show through, in whatever order things are drawn.
#[derive(Default)]
pub(super) struct Cover([[f32; TILE_WIDTH / BLOCK]; TILE_HEIGHT / BLOCK]);

/// A triangle's depth over a tile.
struct Plane {
    corner: f32,
    slopes: [f32; 2],
    /// More than rounding can move any depth in the tile by.
    slack: f32,
}

impl Plane {
    #[inline(always)]
    fn new(triangle: &Triangle, origin: [usize; 2]) -> Self {
        let ([depth, across, down], [x, y]) = (triangle.depth, to_tile(triangle, origin));
        let terms = depth.abs()
            + across.abs() * (x.abs() + TILE_WIDTH as f32)
            + down.abs() * (y.abs() + TILE_HEIGHT as f32);
        Self { corner: depth + across * x + down * y, slopes: [across, down], slack: terms * 2e-6 }
    }

    /// At the middle of each block in a row.
    #[inline(always)]
    fn middles(&self, row: usize) -> F {
        let x = (lane_numbers().to_floats() + f(0.5)) * f(BLOCK as f32);
        f(self.corner + self.slopes[1] * ((row * BLOCK + BLOCK / 2) as f32)) + x * f(self.slopes[0])
    }

    /// How far it can stray within a rectangle of this size from what it is in the middle.
    #[inline(always)]
    fn spread(&self, width: usize, height: usize) -> f32 {
        (self.slopes[0].abs() * width as f32 + self.slopes[1].abs() * height as f32) / 2.0
            + self.slack
    }
}

#[inline(always)]
pub(super) fn is_large(triangle: &Triangle, origin: [usize; 2]) -> bool {
    let [left, top, right, bottom] = bounds_in_tile(triangle, origin);
    (right + 1 - left) * (bottom + 1 - top) >= LARGE
}

impl Cover {
    /// Takes in an opaque triangle that discards nothing.
    #[inline(always)]
    pub fn add(&mut self, triangle: &Triangle, origin: [usize; 2]) {
        let (plane, side) = (Plane::new(triangle, origin), BLOCK as i32);
        let (mut least, mut down) = ([i(0); 3], [i(0); 3]);
        for ((least, down), edge) in
            least.iter_mut().zip(&mut down).zip(Edge::all(triangle, origin))
        {
            let first = edge.corner + (edge.across.min(0) + edge.down.min(0)) * side;
            (*least, *down) =
                (i(first) + lane_numbers() * i(edge.across * side), i(edge.down * side));
        }
        for (row, depths) in self.0.iter_mut().enumerate() {
            let [a, b, c] = least;
            let farthest = plane.middles(row) - f(plane.spread(BLOCK, BLOCK));
            *depths = (a | b | c).gt(i(-1)).keep(farthest).max(F::new(*depths)).to_array();
            least = [a + down[0], b + down[1], c + down[2]];
        }
    }

    /// The blocks in which a triangle may show. There are none if it is certainly hidden.
    #[inline(always)]
    pub fn open(&self, triangle: &Triangle, origin: [usize; 2]) -> Blocks {
        let [left, top, right, bottom] = bounds_in_tile(triangle, origin);
        // Most small triangles are in front of the cover, which one corner is enough to suggest.
        if triangle.depth[0] >= self.0[bottom / BLOCK][right / BLOCK] && !is_large(triangle, origin)
        {
            return Blocks::MAX;
        }
        let (plane, [width, height]) =
            (Plane::new(triangle, origin), [right + 1 - left, bottom + 1 - top]);
        let middle = plane.corner
            + plane.slopes[0] * ((2 * left + width) as f32 / 2.0)
            + plane.slopes[1] * ((2 * top + height) as f32 / 2.0);
        let nearest = f(middle + plane.spread(width, height));
        let columns = (2 << (right / BLOCK)) - (1 << (left / BLOCK));
        let mut open = 0;
        for row in top / BLOCK..bottom / BLOCK + 1 {
            let nearest = (plane.middles(row) + f(plane.spread(BLOCK, BLOCK))).min(nearest);
            open |= (!nearest.lt(F::new(self.0[row])).signs() & columns) << (row * BLOCK);
        }
        open
    }
}
