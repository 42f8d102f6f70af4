//! A shadow map, laid out so that texels which are read together lie together.

use rayon::prelude::*;
use wide::f32x4;

use super::pass::Pass;
use super::{Kernel, LANES, TILE_HEIGHT, TILE_WIDTH};
use crate::backend::Patches;

/// The length of a row of a strip.
pub(super) const STRIDE: usize = TILE_WIDTH + LANES;

/// How many of the next strip's columns each strip repeats: enough for the widest filter.
const REPEATED: usize = 4;

const TILE: usize = STRIDE * TILE_HEIGHT;

/// The side of a cell in texels, and how many cells a tile has across and down.
pub(super) const CELL: usize = 8;
const CELLS: [usize; 2] = [TILE_WIDTH / CELL, TILE_HEIGHT / CELL];

/// Depths in upright strips, each one tile wide. In whole rows, every row that a filter reads would
/// be on a page of its own, and would compete with the others for one set of the cache.
#[derive(Debug, Default)]
pub(super) struct ShadowTexels {
    /// The strips from the left, and then a spare row that a filter gives no weight.
    pub depths: Vec<f32>,
    /// For each cell, row by row, the least depth that a filter which starts in it can read. What is
    /// behind that is wholly in shadow, which can be told without reading the map.
    pub farthest: Vec<f32>,
    /// The least depth in each cell of each tile.
    cells: Vec<[[f32; CELLS[0]]; CELLS[1]]>,
}

impl ShadowTexels {
    pub fn resize(&mut self, size: usize) {
        self.depths.resize((size / TILE_WIDTH * size + 1) * STRIDE, 0.0);
        self.farthest.resize(size / CELL * (size / CELL), 0.0);
        self.cells.resize(self.depths.len() / TILE, Default::default());
    }

    /// Clears the patches, and draws a binned pass in the tiles that have any.
    pub fn draw(&mut self, kernel: Kernel, pass: &Pass<'_>, patches: &Patches) {
        let down = pass.size[1] / TILE_HEIGHT;
        let origin = |tile: usize| [tile / down * TILE_WIDTH, tile % down * TILE_HEIGHT];
        let bounds = |[x, y]: [usize; 2]| {
            [x, y, x + TILE_WIDTH - 1, y + TILE_HEIGHT - 1].map(|texel| texel as u32)
        };
        let tiles = self.depths.par_chunks_exact_mut(TILE).zip(&mut self.cells).enumerate();
        tiles.with_min_len(4).for_each(|(tile, (depths, cells))| {
            let [left, top] = origin(tile);
            let mut cleared = false;
            for run in patches.runs(bounds([left, top])) {
                let (x, y) = (run.x as usize - left, (run.y as usize).saturating_sub(top));
                for row in depths.chunks_mut(STRIDE).skip(y).take(run.height as usize) {
                    row[x..][..run.width as usize].fill(0.0);
                }
                cleared = true;
            }
            if cleared {
                (kernel.depth_tile)(pass, [left, top], depths, STRIDE);
                *cells = least_in_cells(depths);
            }
        });
        for tile in (0..self.cells.len()).filter(|&tile| patches.touch(bounds(origin(tile)))) {
            self.spread_cells(origin(tile), pass.size[0]);
            let rows = (tile * TILE..(tile + 1) * TILE).step_by(STRIDE);
            for row in rows.filter(|_| tile >= down) {
                self.depths.copy_within(row..row + REPEATED, row - down * TILE + TILE_WIDTH);
            }
        }
    }

    /// Brings `farthest` up to date for the filters that can reach into a tile.
    fn spread_cells(&mut self, [left, top]: [usize; 2], size: usize) {
        let (side, down) = (size / CELL, size / TILE_HEIGHT);
        let least = |x: usize, y: usize| {
            let (x, y) = (x.min(side - 1), y.min(side - 1));
            self.cells[x / CELLS[0] * down + y / CELLS[1]][y % CELLS[1]][x % CELLS[0]]
        };
        let (left, top) = (left / CELL, top / CELL);
        for y in top.saturating_sub(1)..top + CELLS[1] {
            let first = left.saturating_sub(1);
            let mut column = least(first, y).min(least(first, y + 1));
            for x in first..left + CELLS[0] {
                let next = least(x + 1, y).min(least(x + 1, y + 1));
                self.farthest[y * side + x] = std::mem::replace(&mut column, next).min(next);
            }
        }
    }
}

fn least_in_cells(tile: &[f32]) -> [[f32; CELLS[0]]; CELLS[1]] {
    let mut cells = [[0.0; CELLS[0]]; CELLS[1]];
    for (cells, rows) in cells.iter_mut().zip(tile.as_chunks::<STRIDE>().0.chunks(CELL)) {
        let mut columns = [f32x4::splat(f32::INFINITY); CELLS[0]];
        for row in rows {
            for (least, [left, right]) in
                columns.iter_mut().zip(row.as_chunks::<4>().0.as_chunks().0)
            {
                *least = least.fast_min(f32x4::from(*left).fast_min(f32x4::from(*right)));
            }
        }
        for (cells, &columns) in cells.as_chunks_mut().0.iter_mut().zip(columns.as_chunks().0) {
            let [a, b, c, d] = f32x4::transpose(columns);
            *cells = a.fast_min(b).fast_min(c.fast_min(d)).to_array();
        }
    }
    cells
}
