//! Fills the tiles of a colour pass.

use std::ops::Range;

use super::finish::{resolve, write};
use super::interpolate::{alpha_test, interpolate};
use super::lanes::{i, lane_numbers};
use super::raster::{Span, bounds_in_tile, rasterize};
use super::shade::{Fragments, shade};
use super::shaded::Kept;
use super::sky::paint_sky;
use super::{F, I, linear, outlined, soft};
use crate::backend::{Blend, LightGrid, SkyData, View};
use crate::cpu::binning::Triangle;
use crate::cpu::pass::{Band, Illumination, Part, Pass};
use crate::cpu::scratch::{QUEUE_LENGTH, Samples, Scratch, TILE_PIXELS};
use crate::cpu::{LANES, TILE_HEIGHT, TILE_WIDTH};
use crate::looks::Octahedral;

pub(super) fn color_band(
    pass: &Pass<'_>,
    illumination: &Illumination<'_>,
    scratch: &mut Scratch,
    band: usize,
    mut rows: Band<'_>,
) {
    let (width, mut shown) = (pass.size[0], Vec::new());
    let across = width.div_ceil(TILE_WIDTH);
    let sky = pass.frame.looks.sky.as_ref().filter(|_| !pass.viewport.is_empty());
    let sky = sky.and_then(|sky| Some((sky, sky.maps.picture.as_deref()?)));
    scratch.surface.reset();
    if pass.frame.looks.linear {
        scratch.light.resize(TILE_PIXELS * 4, [0.0; 4]);
    }
    scratch.solid.resize(if soft::is_in(pass) { TILE_PIXELS } else { 0 }, 0.0);
    for column in 0..across {
        let (index, origin) = (band * across + column, [column * TILE_WIDTH, band * TILE_HEIGHT]);
        let columns = origin[0]..width.min(origin[0] + TILE_WIDTH);
        if let Part::From(first) = illumination.part
            && pass.triangles(index).last().is_none_or(|last| last.source.draw < first)
        {
            continue;
        }
        if sky.is_none() && pass.triangles(index).next().is_none() {
            match &mut rows {
                Band::Bytes(rows) => (rows.chunks_mut(width))
                    .for_each(|row| row[columns.clone()].fill(illumination.background)),
                Band::Linear(rows) => (rows.chunks_mut(width))
                    .for_each(|row| row[columns.clone()].fill(illumination.linear_background)),
            }
            continue;
        }
        lights_of_tile(illumination.view, origin, &mut scratch.tile_lights);
        let mut tile = Tile { pass, illumination, sky, scratch, origin, queued: 0, queued_draw: 0 };
        if pass.samples == 1 {
            tile.fill::<1>(index, &mut shown);
            tile.resolve::<1>(&mut rows, columns);
        } else {
            tile.fill::<4>(index, &mut shown);
            tile.resolve::<4>(&mut rows, columns);
        }
    }
}

/// The point and spot lights that the view's grid puts in a tile's columns and rows.
fn lights_of_tile(view: &View, origin: [usize; 2], lights: &mut Vec<u32>) {
    let (grid, field) = (&view.light_grid, view.viewport);
    let cells = |first: usize, length: usize, start: u32, size: u32| {
        let cell = |pixel: usize| {
            (pixel.saturating_sub(start as usize) * LightGrid::CELLS / size as usize)
                .min(LightGrid::CELLS - 1)
        };
        cell(first)..=cell(first + length)
    };
    let columns = cells(origin[0], TILE_WIDTH, field.x, field.width);
    let rows = cells(origin[1], TILE_HEIGHT, field.y, field.height);
    lights.clear();
    for word in 0..grid.words {
        let mask = |mask: usize| grid.masks[mask * grid.words + word];
        let in_columns = columns.clone().fold(0, |all, column| all | mask(column));
        let mut bits =
            in_columns & rows.clone().fold(0, |all, row| all | mask(LightGrid::CELLS + row));
        while bits != 0 {
            lights.push(word as u32 * 32 + bits.trailing_zeros());
            bits &= bits - 1;
        }
    }
}

struct Tile<'a, 's> {
    pass: &'a Pass<'a>,
    illumination: &'a Illumination<'a>,
    /// The sky, if it is the background.
    sky: Option<(&'a SkyData, &'a Octahedral)>,
    scratch: &'s mut Scratch,
    origin: [usize; 2],
    /// How many fragments wait in the queue, and whose they are.
    queued: usize,
    queued_draw: u32,
}

impl<'a> Tile<'a, '_> {
    /// Draws the tile with `S` samples in a pixel. `shown` is scratch space.
    fn fill<const S: usize>(&mut self, index: usize, shown: &mut Vec<&'a Triangle>) {
        outlined(
            #[inline(always)]
            || {
                let (pass, Samples { depth, owner, color, .. }) =
                    (self.pass, &mut *self.scratch.samples);
                depth[..S].as_flattened_mut().fill(0.0);
                owner[..S].as_flattened_mut().fill(-1);
                if pass.frame.looks.linear {
                    self.scratch.light[..TILE_PIXELS * S].fill(self.illumination.linear_background);
                } else {
                    color[..TILE_PIXELS * S].fill(self.illumination.background);
                }

                let mut triangles = pass.triangles(index).peekable();
                let is_opaque = |triangle: &&Triangle| {
                    pass.draws[triangle.source.draw as usize].state.is_opaque()
                };
                shown.clear();
                while let Some(triangle) = triangles.next_if(is_opaque) {
                    if self.claim_samples::<S>(triangle, shown.len() as i32) {
                        shown.push(triangle);
                    }
                }
                soft::keep_depth(&self.scratch.samples.depth[..S], &mut self.scratch.solid);
                if let Some((sky, picture)) = self.sky {
                    paint_sky::<S>(
                        pass,
                        self.illumination,
                        (sky, picture),
                        self.origin,
                        self.scratch,
                    );
                }
                for (owner, triangle) in (0..).zip(&*shown) {
                    let count = self.owned_fragments::<S>(triangle, owner);
                    self.enqueue::<S>(triangle, count);
                }
                let end =
                    if let Part::Before(end) = self.illumination.part { end } else { u32::MAX };
                for triangle in triangles.take_while(|triangle| triangle.source.draw < end) {
                    let count = self.blended_fragments::<S>(triangle);
                    self.enqueue::<S>(triangle, count);
                }
                self.flush::<S>();
            },
        );
    }

    /// Copies the means of the tile's samples to its columns of the band.
    fn resolve<const S: usize>(&self, band: &mut Band<'_>, columns: Range<usize>) {
        let (width, Scratch { samples, light, .. }) = (self.pass.size[0], &*self.scratch);
        outlined(
            #[inline(always)]
            || match band {
                Band::Linear(rows) => {
                    for (row, samples) in rows.chunks_mut(width).zip(light.chunks(TILE_WIDTH * S)) {
                        linear::resolve::<S>(samples, &mut row[columns.clone()]);
                    }
                }
                Band::Bytes(rows) => {
                    for (y, row) in rows.chunks_mut(width).enumerate() {
                        let row = &mut row[columns.clone()];
                        if S == 1 {
                            row.copy_from_slice(&samples.color[y * TILE_WIDTH..][..row.len()]);
                            continue;
                        }
                        let mut means = [[0; LANES]; TILE_WIDTH / LANES];
                        for (span, means) in means.iter_mut().enumerate() {
                            *means = resolve(&samples.color, y * TILE_WIDTH + span * LANES);
                        }
                        row.copy_from_slice(&means.as_flattened()[..row.len()]);
                    }
                }
            },
        );
    }

    /// Calls `visit` with a place in the tile and, for each sample there, where the triangle
    /// passes the depth and alpha tests; writes depth if the draw does.
    #[inline(always)]
    fn test_depth<const S: usize>(
        &mut self,
        triangle: &Triangle,
        mut visit: impl FnMut(&mut Samples, usize, [I; S]),
    ) {
        let (draw, Scratch { samples, surface, .. }) =
            (&self.pass.draws[triangle.source.draw as usize], &mut *self.scratch);
        let (masked, writes, samples) =
            (draw.state.alpha_test, draw.state.depth_write, &mut **samples);
        if masked || draw.mask.is_some() {
            surface.load(self.pass, draw, triangle, self.origin);
        }
        let kept = draw.mask.map(|_| {
            Kept::find(
                (draw, surface),
                (triangle, self.origin),
                #[inline(always)]
                |span: &Span<S>| {
                    let (at, mut any) = (span_start(span.x, span.y), i(0));
                    for s in 0..S {
                        any = any
                            | (span.covered[s] & F::load(&samples.depth[s], at).le(span.depth[s]));
                    }
                    any.any()
                },
            )
        });
        rasterize(
            triangle,
            self.origin,
            #[inline(always)]
            |span: Span<S>| {
                let at = span_start(span.x, span.y);
                let (mut passed, mut any) = (span.covered, i(0));
                for (s, passed) in passed.iter_mut().enumerate() {
                    *passed = *passed & F::load(&samples.depth[s], at).le(span.depth[s]);
                    any = any | *passed;
                }
                if !any.any() {
                    return;
                }
                let mut solid =
                    if masked { alpha_test(draw, surface, span.x, span.y) } else { i(-1) };
                if let Some(kept) = &kept {
                    solid = solid & kept.span(span.x, span.y);
                }
                for (s, passed) in passed.iter_mut().enumerate() {
                    *passed = *passed & solid;
                    if writes {
                        passed
                            .select(span.depth[s], F::load(&samples.depth[s], at))
                            .store(&mut samples.depth[s], at);
                    }
                }
                visit(samples, at, passed);
            },
        );
    }

    /// Makes an opaque triangle the owner of the samples at which it is nearest so far, and
    /// returns whether there may be any.
    #[inline(always)]
    fn claim_samples<const S: usize>(&mut self, triangle: &Triangle, owner: i32) -> bool {
        let mut any = false;
        self.test_depth::<S>(
            triangle,
            #[inline(always)]
            |samples, at, passed| {
                any = true;
                for (plane, passed) in samples.owner.iter_mut().zip(&passed) {
                    passed.choose(i(owner), I::load(plane, at)).store(plane, at);
                }
            },
        );
        any
    }

    /// Lists the fragments that an opaque triangle still owns, and returns how many.
    #[inline(always)]
    fn owned_fragments<const S: usize>(&mut self, triangle: &Triangle, owner: i32) -> usize {
        let [left, top, right, bottom] = bounds_in_tile(triangle, self.origin);
        let (samples, mut count) = (&mut *self.scratch.samples, 0);
        for y in top..bottom + 1 {
            for span in left / LANES..right / LANES + 1 {
                let (at, mut owned) = (span_start(span * LANES, y), [i(0); S]);
                for (owned, plane) in owned.iter_mut().zip(&samples.owner) {
                    *owned = I::load(plane, at).eq(i(owner));
                }
                list_fragments(&mut samples.fragments, &mut count, at, owned);
            }
        }
        count
    }

    #[inline(always)]
    fn blended_fragments<const S: usize>(&mut self, triangle: &Triangle) -> usize {
        let mut count = 0;
        self.test_depth::<S>(
            triangle,
            #[inline(always)]
            |samples, at, passed| list_fragments(&mut samples.fragments, &mut count, at, passed),
        );
        count
    }

    /// Interpolates the listed fragments into the queue, shading it whenever it fills.
    #[inline(always)]
    fn enqueue<const S: usize>(&mut self, triangle: &Triangle, count: usize) {
        if count == 0 {
            return;
        }
        outlined(
            #[inline(always)]
            || {
                if self.queued_draw != triangle.source.draw {
                    self.flush::<S>();
                    self.queued_draw = triangle.source.draw;
                }
                let draw = &self.pass.draws[triangle.source.draw as usize];
                self.scratch.surface.load(self.pass, draw, triangle, self.origin);
                let mut done = 0;
                while done < count {
                    let Scratch { samples, queue, surface, .. } = &mut *self.scratch;
                    // Lanes past the end repeat the last fragment, so that they hold sane numbers.
                    let (taken, last) = ((count - done).min(LANES), samples.fragments[count - 1]);
                    let codes = i(taken as i32)
                        .gt(lane_numbers())
                        .choose(I::load(&samples.fragments, done), i(last));
                    interpolate::<S>(
                        draw,
                        self.illumination.view,
                        surface,
                        codes,
                        queue,
                        self.queued,
                    );
                    (done, self.queued) = (done + taken, self.queued + taken);
                    if self.queued > QUEUE_LENGTH - LANES {
                        self.flush::<S>();
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn flush<const S: usize>(&mut self) {
        if self.queued == 0 {
            return;
        }
        outlined(
            #[inline(always)]
            || {
                let (count, draw) =
                    (std::mem::take(&mut self.queued), &self.pass.draws[self.queued_draw as usize]);
                if draw.state.soft {
                    let Scratch { queue, solid, .. } = &mut *self.scratch;
                    let softness = draw.material.softness;
                    soft::soften(
                        (self.pass, self.illumination.view),
                        softness,
                        solid,
                        queue,
                        count,
                    );
                }
                let Scratch { samples, queue, light, shaded, tile_lights, queue_lights, .. } =
                    &mut *self.scratch;
                let fragments = Fragments {
                    pass: self.pass,
                    origin: self.origin,
                    illumination: self.illumination,
                    draw,
                    queue,
                    count,
                };
                let mut colors = [0; QUEUE_LENGTH + LANES];
                shade(fragments, tile_lights, queue_lights, (&mut colors, shaded));
                if self.pass.frame.looks.linear {
                    let how = (draw.state.blend, draw.material.tone_mapped);
                    return linear::write::<S>(light, &queue.codes[..count], shaded, how);
                }
                match draw.state.blend {
                    Blend::Replace => write::<S>(
                        &mut samples.color,
                        &queue.codes[..count],
                        &colors,
                        Blend::Replace,
                    ),
                    blend => write::<S>(&mut samples.color, &queue.codes[..count], &colors, blend),
                }
            },
        );
    }
}

/// A span's place in the tile, in a form that the compiler can see is in bounds.
#[inline(always)]
fn span_start(x: usize, y: usize) -> usize {
    (y.wrapping_mul(TILE_WIDTH) | x) & (TILE_PIXELS - LANES)
}

/// Appends the pixels of the span at `at` that have any sample in `masks`.
#[inline(always)]
fn list_fragments<const S: usize>(list: &mut [i32], count: &mut usize, at: usize, masks: [I; S]) {
    let (mut codes, mut any) = (lane_numbers() + i(at as i32), i(0));
    for (s, &mask) in masks.iter().enumerate() {
        (codes, any) = (codes | (mask & i(0x1_0000 << s)), any | mask);
    }
    let mut lanes = any.signs();
    if lanes == 0xff {
        codes.store(list, *count);
        *count = count.wrapping_add(LANES);
    } else if lanes != 0 {
        let codes = codes.to_array();
        while lanes != 0 {
            list[*count] = codes[lanes.trailing_zeros() as usize % LANES];
            (*count, lanes) = (count.wrapping_add(1), lanes & lanes.wrapping_sub(1));
        }
    }
}
