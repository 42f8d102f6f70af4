//! Bringing the layer up to date with a frame's marks, tile by tile.

use super::stamp::StampPixels;
use super::{Fingerprint, Placed, Region};
use crate::screen::blend;
use crate::{CanvasBlend, PixelRect, ScreenLayer};

const TILE: i32 = 32;

/// One thing to composite.
pub(in crate::screen) struct Mark {
    /// Not empty, and within the layer, the stamp and the clip.
    pub region: Region,
    /// Without one, the region is filled.
    pub stamp: Option<Placed>,
    /// Premultiplied. It multiplies the stamp.
    pub color: u32,
    pub clip: Option<Placed>,
    pub blend: CanvasBlend,
    pub layer: i64,
}

impl Mark {
    /// What it puts on each pixel, whatever its region.
    fn fingerprint(&self) -> Fingerprint {
        let look = self.stamp.as_ref().map_or_else(Fingerprint::default, Placed::fingerprint);
        let look = look.pair(self.color as i32, self.blend as i32 + 1);
        self.clip.as_ref().map_or(look, |clip| look.and(clip.fingerprint()))
    }
}

#[derive(Default)]
pub(in crate::screen) struct Compositor {
    pub layer: ScreenLayer,
    /// Of all the last frame's marks.
    frame: Fingerprint,
    /// Of the marks on each tile, or the default where there are none.
    tiles: Vec<Fingerprint>,
    old_tiles: Vec<Fingerprint>,
    /// For each row of tiles, the stretches to repaint.
    stale: Vec<Vec<Region>>,
    row: Vec<u32>,
}

impl Compositor {
    /// Repaints what differs from the last frame, and returns how many pixels that was.
    pub fn update(&mut self, width: u32, height: u32, marks: &[Mark]) -> usize {
        if (width, height) != (self.layer.width(), self.layer.height()) {
            *self = Self::default();
            self.layer.reset(width, height);
        }
        let add = |all: Fingerprint, mark: &Mark| all.and(mark.fingerprint()).region(mark.region);
        let frame = marks.iter().fold(Fingerprint::default(), add);
        if std::mem::replace(&mut self.frame, frame) == frame {
            return 0;
        }
        let whole = Region::from(PixelRect::new(0, 0, width, height));
        self.find_stale(whole, marks);
        let repainted = self.stale.iter().flatten().map(|run| run.area()).sum();
        if repainted > 0 {
            self.layer.advance();
            self.repaint(whole, marks);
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

    fn repaint(&mut self, whole: Region, marks: &[Mark]) {
        let Self { layer, tiles, stale, row, .. } = self;
        for &run in stale.iter().flatten() {
            (run.top..run.bottom).for_each(|y| layer.pixels[whole.row(run, y)].fill(0));
        }
        for mark in marks {
            let under = tiles_under(mark.region);
            for run in stale[under.top as usize..under.bottom as usize].iter().flatten() {
                let part = run.intersect(mark.region);
                for y in (part.top..part.bottom).take_while(|_| !part.is_empty()) {
                    paint_row(&mut layer.pixels[whole.row(part, y)], mark, part, y, row);
                }
            }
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

fn paint_row(target: &mut [u32], mark: &Mark, part: Region, y: i32, row: &mut Vec<u32>) {
    let color = mark.color;
    row.clear();
    match mark.stamp.as_ref().map(|placed| (&placed.stamp.pixels, placed.region().row(part, y))) {
        None => row.resize(target.len(), color),
        Some((StampPixels::Mask(mask), span)) if mask[span.clone()].iter().all(|&c| c == 0) => {
            return;
        }
        Some((StampPixels::Mask(mask), span)) => {
            row.extend(mask[span].iter().map(|&coverage| blend::scale(color, coverage)));
        }
        Some((StampPixels::Color(pixels), span)) if color == blend::WHITE => {
            row.extend_from_slice(&pixels[span]);
        }
        Some((StampPixels::Color(pixels), span)) => {
            row.extend(pixels[span].iter().map(|&pixel| blend::multiply(pixel, color)));
        }
    }
    if let Some(clip) = &mark.clip
        && let StampPixels::Mask(mask) = &clip.stamp.pixels
    {
        let pixels = row.iter_mut().zip(&mask[clip.region().row(part, y)]);
        pixels.for_each(|(pixel, &coverage)| *pixel = blend::scale(*pixel, coverage));
    }
    let pixels = target.iter_mut().zip(row.iter());
    match mark.blend {
        CanvasBlend::Normal => pixels.for_each(|(to, &from)| *to = blend::over(*to, from)),
        CanvasBlend::Add => pixels.for_each(|(to, &from)| *to = blend::add(*to, from)),
        CanvasBlend::Erase => pixels.for_each(|(to, &from)| *to = blend::erase(*to, from)),
    }
}
