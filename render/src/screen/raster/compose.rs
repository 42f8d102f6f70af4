//! Bringing a plane up to date with a frame's marks, tile by tile.

use rayon::prelude::*;

use super::{Fingerprint, Mark, Region};
use crate::PixelRect;
use crate::screen::layer::{ONE_THREAD_PIXELS, Plane};

const TILE: i32 = 32;

#[derive(Default)]
pub(in crate::screen) struct Compositor {
    /// Of all the last frame's marks.
    frame: Fingerprint,
    /// Of the marks on each tile, or the default where there are none.
    tiles: Vec<Fingerprint>,
    old_tiles: Vec<Fingerprint>,
    /// For each row of tiles, the stretches to repaint.
    stale: Vec<Vec<Region>>,
}

impl Compositor {
    /// Repaints what differs from the last frame, and returns how many pixels that was.
    pub fn update(&mut self, plane: &mut Plane, marks: &[Mark]) -> usize {
        let add = |all: Fingerprint, mark: &Mark| all.and(mark.fingerprint()).region(mark.region);
        let frame = marks.iter().fold(Fingerprint::default(), add);
        if std::mem::replace(&mut self.frame, frame) == frame {
            return 0;
        }
        let whole = Region::from(plane.whole);
        self.find_stale(whole, marks);
        let repainted = self.stale.iter().flatten().map(|run| run.area()).sum();
        if repainted > 0 {
            plane.advance();
            self.repaint(plane, marks, repainted);
        }
        repainted
    }

    fn find_stale(&mut self, whole: Region, marks: &[Mark]) {
        let grid = tiles_under(whole);
        std::mem::swap(&mut self.tiles, &mut self.old_tiles);
        self.old_tiles.resize(grid.area(), Fingerprint::default());
        self.tiles.clear();
        self.tiles.resize(grid.area(), Fingerprint::default());
        for mark in marks {
            let (look, under) = (mark.fingerprint(), tiles_under(mark.region));
            for y in under.top..under.bottom {
                for (x, hash) in (under.left..).zip(&mut self.tiles[grid.row(under, y)]) {
                    *hash = hash.and(look.region(mark.region.intersect(tile(x, y))));
                }
            }
        }
        self.stale.resize(grid.height(), Vec::new());
        for (y, stale) in (0..).zip(&mut self.stale) {
            let (new, old) = (&self.tiles[grid.row(grid, y)], &self.old_tiles[grid.row(grid, y)]);
            stale.clear();
            stale.extend(runs(whole, y, |x| new[x] != old[x]));
        }
    }

    fn repaint(&self, layer: &mut Plane, marks: &[Mark], pixels: usize) {
        let (Self { tiles, stale, .. }, whole) = (self, Region::from(layer.whole));
        let band = |row: &mut Vec<u32>, (pixels, runs): (&mut [u32], &Vec<Region>)| {
            let Some(first) = runs.first() else { return };
            let area = Region::new(0, first.top, whole.right, first.bottom);
            for &run in runs {
                (run.top..run.bottom).for_each(|y| pixels[area.row(run, y)].fill(0));
            }
            for mark in marks.iter().filter(|mark| !mark.region.intersect(area).is_empty()) {
                let parts = runs.iter().map(|run| run.intersect(mark.region));
                parts
                    .filter(|part| !part.is_empty())
                    .for_each(|part| mark.paint(part, (area, pixels), row));
            }
        };
        let length = whole.width() * TILE as usize;
        if pixels > ONE_THREAD_PIXELS {
            layer.pixels.par_chunks_mut(length).zip(stale).for_each_init(Vec::new, band);
        } else {
            let row = &mut Vec::new();
            layer.pixels.chunks_mut(length).zip(stale).for_each(|it| band(row, it));
        }
        let grid = tiles_under(whole);
        let covered = (0..grid.bottom).flat_map(|y| {
            let tiles = &tiles[grid.row(grid, y)];
            runs(whole, y, |x| tiles[x] != Fingerprint::default())
        });
        stack(covered, &mut layer.covered);
        stack(stale.iter().flatten().copied(), &mut layer.changed);
    }
}

fn tile(x: i32, y: i32) -> Region {
    Region::new(x * TILE, y * TILE, (x + 1) * TILE, (y + 1) * TILE)
}

fn tiles_under(region: Region) -> Region {
    let after = |edge: i32| (edge + TILE - 1) / TILE;
    Region::new(region.left / TILE, region.top / TILE, after(region.right), after(region.bottom))
}

/// The pixels of each unbroken stretch of `wanted` tiles in row `y`.
fn runs(whole: Region, y: i32, wanted: impl Fn(usize) -> bool) -> impl Iterator<Item = Region> {
    let (mut x, columns) = (0, tiles_under(whole).width());
    std::iter::from_fn(move || {
        let start = (x..columns).find(|&x| wanted(x))?;
        x = (start..columns).find(|&x| !wanted(x)).unwrap_or(columns);
        Some(tile(start as i32, y).union(tile(x as i32 - 1, y)).intersect(whole))
    })
}

/// Lists the runs, joining each to the one before if that is exactly above it.
fn stack(runs: impl Iterator<Item = Region>, list: &mut Vec<PixelRect>) {
    list.clear();
    for run in runs.map(PixelRect::from) {
        match list.last_mut() {
            Some(last)
                if (last.x, last.width, last.y + last.height) == (run.x, run.width, run.y) =>
            {
                last.height += run.height;
            }
            _ => list.push(run),
        }
    }
}
