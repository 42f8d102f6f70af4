//! Fills the tiles of a colour pass.

use std::ops::Range;

use super::cover::{Cover, is_large};
use super::finish::{resolve, write};
use super::interpolate::interpolate;
use super::lanes::{i, lane_numbers};
use super::shade::{Fragments, shade};
use super::sky::paint_sky;
use super::visibility::{self, Owner, claim, list_fragments};
use super::{I, linear, outlined, soft};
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
    let (width, mut triangles, mut shown) = (pass.size[0], Vec::<&Triangle>::new(), Vec::new());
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
        triangles.clear();
        pass.bins.iter().for_each(|bins| triangles.extend(bins.triangles(index)));
        if let Part::From(first) = illumination.part
            && triangles.last().is_none_or(|last| last.source.draw < first)
        {
            continue;
        }
        if sky.is_none() && triangles.is_empty() {
            match &mut rows {
                Band::Bytes(rows) => (rows.chunks_mut(width))
                    .for_each(|row| row[columns.clone()].fill(illumination.background)),
                Band::Linear(rows) => (rows.chunks_mut(width))
                    .for_each(|row| row[columns.clone()].fill(illumination.linear_background)),
            }
            continue;
        }
        lights_of_tile(illumination.view, origin, &mut scratch.tile_lights);
        let mut tile = Tile {
            pass,
            illumination,
            sky,
            scratch,
            origin,
            cover: Cover::default(),
            queued: 0,
            queued_draw: 0,
        };
        if pass.samples == 1 {
            tile.fill::<1>(&triangles, &mut shown);
            tile.resolve::<1>(&mut rows, columns);
        } else {
            tile.fill::<4>(&triangles, &mut shown);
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
    cover: Cover,
    /// How many fragments wait in the queue, and whose they are.
    queued: usize,
    queued_draw: u32,
}

impl<'a> Tile<'a, '_> {
    /// Draws the tile with `S` samples in a pixel. `shown` is scratch space, for the opaque triangles
    /// that claimed any spans, and where in the list of claims each one's end.
    fn fill<const S: usize>(
        &mut self,
        triangles: &[&'a Triangle],
        shown: &mut Vec<(&'a Triangle, usize)>,
    ) {
        outlined(
            #[inline(always)]
            || {
                let (pass, Samples { nearest, color, .. }) =
                    (self.pass, &mut *self.scratch.samples);
                visibility::clear::<S>(pass, self.origin[0], nearest);
                if pass.frame.looks.linear {
                    self.scratch.light[..TILE_PIXELS * S].fill(self.illumination.linear_background);
                } else {
                    color[..TILE_PIXELS * S].fill(self.illumination.background);
                }

                let draw = |triangle: &Triangle| &pass.draws[triangle.source.draw as usize];
                let (opaque, blended) =
                    triangles.split_at(triangles.partition_point(|it| draw(it).state.is_opaque()));
                for &triangle in opaque {
                    if is_large(triangle, self.origin) && !draw(triangle).discards() {
                        self.cover.add(triangle, self.origin);
                    }
                }
                shown.clear();
                let mut claimed = 0;
                for &triangle in opaque {
                    let end = self.claim::<S>(triangle, Owner::FIRST.after(shown.len()), claimed);
                    if std::mem::replace(&mut claimed, end) != end {
                        shown.push((triangle, end));
                    }
                }
                soft::keep_depth::<S>(&self.scratch.samples.nearest, &mut self.scratch.solid);
                if let Some((sky, picture)) = self.sky {
                    paint_sky::<S>(
                        pass,
                        self.illumination,
                        (sky, picture),
                        self.origin,
                        self.scratch,
                    );
                }
                let (mut owner, mut start) = (Owner::FIRST, 0);
                for &(triangle, end) in &*shown {
                    self.enqueue::<S>(triangle, owner, start..end);
                    (owner, start) = (owner.after(1), end);
                }
                let end =
                    if let Part::Before(end) = self.illumination.part { end } else { u32::MAX };
                for triangle in blended.iter().take_while(|triangle| triangle.source.draw < end) {
                    let claimed = self.claim::<S>(triangle, owner, 0);
                    self.enqueue::<S>(triangle, owner, 0..claimed);
                    owner = owner.after(1);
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

    /// See [`claim`].
    #[inline(always)]
    fn claim<const S: usize>(&mut self, triangle: &Triangle, owner: Owner, first: usize) -> usize {
        let open = self.cover.open(triangle, self.origin);
        if open == 0 {
            return first;
        }
        outlined(
            #[inline(always)]
            move || {
                claim::<S>(self.pass, (triangle, owner), (self.origin, open), self.scratch, first)
            },
        )
    }

    /// Interpolates the fragments that a triangle owns in some claimed spans into the queue,
    /// shading it whenever it fills.
    #[inline(always)]
    fn enqueue<const S: usize>(&mut self, triangle: &Triangle, owner: Owner, claims: Range<usize>) {
        let Scratch { samples, claimed, .. } = &mut *self.scratch;
        let Samples { nearest, fragments, .. } = &mut **samples;
        let count = list_fragments::<S>(nearest, (&claimed[claims], owner), fragments);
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
