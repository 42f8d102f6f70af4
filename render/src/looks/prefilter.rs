//! Blurs surroundings once for each of six roughnesses, so that shading needs only look them up.

use std::f32::consts::{PI, TAU};
use std::fmt;
use std::sync::{Arc, LazyLock};

use playhouse_math::{Vec3, vec3};
use rayon::prelude::*;
use wide::f32x4;

use super::octahedral::{Octahedral, fold, unfold};

/// Surroundings as surfaces mirror them, in six [octahedral](super::octahedral) squares side by
/// side. Roughness `r` reads level `5 r (2 - r)`, and the last is also what a matte surface takes.
///
/// Level `k` starts at column `1024 - (1024 >> k)`, and its side is `side >> k` but at least 16.
pub(crate) struct Prefiltered {
    pub side: usize,
    /// [`WIDTH`](Self::WIDTH) by `side` packed texels.
    pub texels: Vec<u32>,
}

impl Prefiltered {
    pub const WIDTH: usize = 1024;
    pub const LEVELS: usize = 6;
    pub const LEAST_SIDE: usize = 16;
    /// The sides for a picture with fine detail, and for a smooth sky or a room.
    pub const FINE: usize = 512;
    pub const COARSE: usize = 128;

    /// Filters what `light` gives for directions of unit length, of which it is asked
    /// `detail` squared.
    pub fn new(side: usize, detail: usize, light: &(dyn Fn(Vec3) -> Vec3 + Sync)) -> Self {
        let source = Pyramid::new(detail, light);
        let mut texels = vec![0; Self::WIDTH * side];
        for level in 0..Self::LEVELS {
            let side = (side >> level).max(Self::LEAST_SIDE);
            let roughness = 1.0 - (1.0 - level as f32 / (Self::LEVELS - 1) as f32).sqrt();
            let square = source.blurred(side, roughness * roughness);
            let rows = texels.chunks_mut(Self::WIDTH).zip(square.texels.chunks(side));
            for (row, blurred) in rows {
                row[Self::WIDTH - (Self::WIDTH >> level)..][..side].copy_from_slice(blurred);
            }
        }
        Self { side, texels }
    }

    /// Surroundings that give no light.
    pub fn dark() -> Arc<Self> {
        static DARK: LazyLock<Arc<Prefiltered>> = LazyLock::new(|| {
            let side = Prefiltered::LEAST_SIDE;
            Arc::new(Prefiltered { side, texels: vec![0; Prefiltered::WIDTH * side] })
        });
        Arc::clone(&DARK)
    }
}

impl fmt::Debug for Prefiltered {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Prefiltered({})", self.side)
    }
}

/// The octahedral square cut into cells. Each holds the light that comes through it, and last
/// its solid angle, which are both summed when cells are joined.
struct Grid {
    side: usize,
    cells: Vec<f32x4>,
}

impl Grid {
    fn from_fn(side: usize, cell: impl Fn(usize, usize) -> f32x4 + Sync) -> Self {
        let cells = (0..side * side).into_par_iter().with_min_len(1024);
        Self { side, cells: cells.map(|at| cell(at % side, at / side)).collect() }
    }

    fn point(side: usize, x: usize, y: usize) -> Vec3 {
        unfold([x, y].map(|at| (2 * at + 1) as f32 / side as f32 - 1.0))
    }

    /// A cell, or the one that the square's edge folds it onto.
    #[inline]
    fn cell(&self, mut x: i32, mut y: i32) -> f32x4 {
        let last = self.side as i32 - 1;
        if x < 0 || x > last {
            (x, y) = (x.clamp(0, last), last - y);
        }
        if y < 0 || y > last {
            (x, y) = (last - x, y.clamp(0, last));
        }
        self.cells[y as usize * self.side + x as usize]
    }

    /// The light at a place in the square, and last 1.
    #[inline]
    fn read(&self, place: [f32; 2]) -> f32x4 {
        let [x, y] = place.map(|at| (at + 1.0) * 0.5 * self.side as f32 + 0.5);
        let (right, below) = (x as i32, y as i32);
        let (across, down) = (x - right as f32, y - below as f32);
        let row = |y: i32| self.cell(right - 1, y) * (1.0 - across) + self.cell(right, y) * across;
        let sum = row(below - 1) * (1.0 - down) + row(below) * down;
        sum * (1.0 / sum.to_array()[3])
    }
}

/// Grids that halve down to one cell.
struct Pyramid(Vec<Grid>);

impl Pyramid {
    fn new(side: usize, light: &(dyn Fn(Vec3) -> Vec3 + Sync)) -> Self {
        let mut grids = vec![Grid::from_fn(side, |x, y| {
            let point = Grid::point(side, x, y);
            let nearness = 1.0 / point.norm();
            f32x4::from(<[f32; 4]>::from(light(point * nearness).push(1.0)))
                * (nearness * nearness * nearness)
        })];
        while let Some(fine) = grids.last().filter(|grid| grid.side > 1) {
            grids.push(Grid::from_fn(fine.side / 2, |x, y| {
                let pair = |at: usize| fine.cells[at] + fine.cells[at + 1];
                let first = 2 * (y * fine.side + x);
                pair(first) + pair(first + fine.side)
            }));
        }
        Self(grids)
    }

    /// The finest grid that has at most this many cells a side.
    fn grid(&self, side: f32) -> &Grid {
        let finer = self.0.partition_point(|grid| grid.side as f32 > side);
        &self.0[finer.min(self.0.len() - 1)]
    }

    /// The light that a GGX lobe of width `alpha` gathers when it is seen head on.
    fn blurred(&self, side: usize, alpha: f32) -> Octahedral {
        let mean = |sum: f32x4| {
            let [r, g, b, weight] = sum.to_array();
            vec3(r, g, b) / weight
        };
        if alpha * (side as f32) < 1.0 {
            // The lobe is narrower than a texel.
            let grid = self.grid(side as f32);
            Octahedral::from_fn(side, &|normal| mean(grid.read(fold(normal))))
        } else if side <= 64 && alpha > 0.1 {
            let grid = self.grid((side as f32 * 2.0).min(64.0));
            let points = (0..grid.cells.len())
                .map(|at| Grid::point(grid.side, at % grid.side, at / grid.side).normalize());
            let points: Vec<_> = points.collect();
            Octahedral::from_fn(side, &|normal| mean(every_cell(grid, &points, normal, alpha)))
        } else {
            let taps = self.taps(alpha, if side > 128 { 48 } else { 128 });
            Octahedral::from_fn(side, &|normal| mean(some_cells(&taps, normal)))
        }
    }

    /// Directions about +Z in proportion to the lobe, each with a grid whose cells are large enough
    /// to fill the gaps between them.
    fn taps(&self, alpha: f32, count: u32) -> Vec<(Vec3, &Grid)> {
        let a2 = alpha * alpha;
        let taps = (0..count).map(|tap| {
            let share = (tap as f32 + 0.5) / count as f32;
            let spread = 1.0 - share + a2 * share;
            let z = (1.0 - share - a2 * share) / spread;
            let (sin, cos) = libm::sincosf(TAU * 0.618_034 * tap as f32);
            let aside = (1.0 - z * z).max(0.0).sqrt();
            let solid_angle = 4.0 * PI * a2 / (spread * spread * count as f32);
            (vec3(cos * aside, sin * aside, z), self.grid((4.0 * PI / solid_angle).sqrt() * 1.2))
        });
        taps.filter(|(direction, _)| direction.z > 0.0).collect()
    }
}

fn some_cells(taps: &[(Vec3, &Grid)], normal: Vec3) -> f32x4 {
    let hint = if normal.y.abs() < 0.999 { Vec3::y() } else { Vec3::x() };
    let right = hint.cross(&normal).normalize();
    let up = normal.cross(&right);
    taps.iter().fold(f32x4::ZERO, |sum, (tap, grid)| {
        sum + grid.read(fold(right * tap.x + up * tap.y + normal * tap.z)) * tap.z
    })
}

fn every_cell(grid: &Grid, directions: &[Vec3], normal: Vec3, alpha: f32) -> f32x4 {
    let a2 = alpha * alpha;
    grid.cells.iter().zip(directions).fold(f32x4::ZERO, |sum, (&cell, direction)| {
        let cos =
            (normal.x * direction.x + normal.y * direction.y + normal.z * direction.z).max(0.0);
        let spread = 1.0 + a2 + (a2 - 1.0) * cos;
        sum + cell * (cos / (spread * spread))
    })
}
