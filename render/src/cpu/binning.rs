//! The first stage of a pass: from draws to screen-space triangles, listed by tile.

use std::ops::Range;

use rayon::prelude::*;
use wide::{f32x4, i32x4};

use super::clip::{self, ClipPoint};
use super::pass::{Draw, Pass};
use super::vertex::{Columns, PosedMesh};
use super::{TILE_HEIGHT, TILE_WIDTH};
use crate::Topology;
use crate::backend::Cull;

/// Corners are rounded to this many bits after the point.
pub(super) const SUBPIXEL_BITS: u32 = 8;
pub(super) const PIXEL: i32 = 1 << SUBPIXEL_BITS;

/// Triangles are clipped this many pixels from the viewport's centre, which keeps the edge
/// functions of a tile within 32 bits.
const GUARD_PIXELS: f32 = 16000.0;

/// The fewest indices that are worth a job of their own.
const SMALLEST_JOB: usize = 3000;

/// A triangle on the screen, wound so that its area is positive with Y down.
#[derive(Clone, Copy, Debug)]
pub(super) struct Triangle {
    pub x: [i32; 3],
    pub y: [i32; 3],
    /// Depth at the first corner, and its slopes for a pixel in X and in Y.
    pub depth: [f32; 3],
    /// The first and last pixel in which it can cover a sample: left, top, right, bottom.
    pub bounds: [u16; 4],
    pub source: Source,
    pub back_facing: bool,
}

/// The primitive that a triangle is, or is part of.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Source {
    pub draw: u32,
    pub slot: u32,
    /// Where its corners are in the draw's indices.
    pub first_index: u32,
}

/// Some instances of a draw, or some of the primitives of one.
#[derive(Clone, Debug)]
struct Piece {
    draw: usize,
    instances: Range<usize>,
    indices: Range<usize>,
}

/// A projected vertex.
#[derive(Clone, Copy, Debug, Default)]
struct Corner {
    x: i32,
    y: i32,
    depth: f32,
    /// Which of the view's planes it is outside, and [`MUST_CLIP`].
    outside: u32,
}

const MUST_CLIP: u32 = 0xff00;

/// One job's pieces and what became of them. The buffers are kept between frames.
#[derive(Debug, Default)]
pub(super) struct Bins {
    pieces: Vec<Piece>,
    triangles: Vec<Triangle>,
    tiles: Vec<Vec<u32>>,
    corners: Vec<Corner>,
}

impl Bins {
    pub fn triangles(&self, tile: usize) -> impl Iterator<Item = &Triangle> {
        self.tiles[tile].iter().map(|&at| &self.triangles[at as usize])
    }
}

/// Bins a pass's draws, and returns the jobs that were used.
pub(super) fn bin<'b>(pass: &Pass<'_>, jobs: &'b mut Vec<Bins>) -> &'b [Bins] {
    let count = share_out(pass.draws, jobs);
    let jobs = &mut jobs[..count];
    let tiles = pass.size[0].div_ceil(TILE_WIDTH) * pass.size[1].div_ceil(TILE_HEIGHT);
    jobs.par_iter_mut().with_max_len(1).for_each(
        |Bins { pieces, triangles, tiles: lists, corners }| {
            triangles.clear();
            lists.iter_mut().for_each(Vec::clear);
            lists.resize_with(tiles.max(lists.len()), Vec::new);
            let mut binner = Binner::new(pass, triangles, lists);
            pieces.iter().for_each(|piece| binner.piece(piece, corners));
        },
    );
    jobs
}

/// Cuts the draws into jobs of about equal size, in order, and returns how many.
fn share_out(draws: &[Draw<'_>], jobs: &mut Vec<Bins>) -> usize {
    let total: usize = draws.iter().map(|draw| draw.slots.len() * draw.indices.len()).sum();
    // A multiple of six holds whole triangles and whole lines.
    let size = (total / (rayon::current_num_threads() * 4)).max(SMALLEST_JOB).next_multiple_of(6);
    let (mut count, mut filled) = (0, size);
    let mut add = |piece: Piece| {
        if filled >= size {
            (count, filled) = (count + 1, 0);
            jobs.resize_with(count.max(jobs.len()), Bins::default);
            jobs[count - 1].pieces.clear();
        }
        filled += piece.instances.len() * piece.indices.len();
        jobs[count - 1].pieces.push(piece);
    };
    for (at, draw) in draws.iter().enumerate().filter(|(_, draw)| !draw.indices.is_empty()) {
        let (instances, indices) = (draw.slots.len(), draw.indices.len());
        let step = (size / indices).max(1);
        for first in (0..instances).step_by(step) {
            for start in (0..indices).step_by(size) {
                let (instances, indices) =
                    (first..instances.min(first + step), start..indices.min(start + size));
                add(Piece { draw: at, instances, indices });
            }
        }
    }
    count
}

struct Binner<'a> {
    pass: &'a Pass<'a>,
    triangles: &'a mut Vec<Triangle>,
    tiles: &'a mut [Vec<u32>],
    tiles_across: usize,
    /// From clip space, divided by W, to subpixels.
    scale: f32x4,
    offset: f32x4,
    guard: [f32; 2],
    /// Added to a triangle's least and greatest coordinates to find the pixels that it can cover.
    reach: [i32; 2],
    /// The first and last pixel of the scissor: left, top, right, bottom.
    scissor: [i32; 4],
}

impl<'a> Binner<'a> {
    fn new(
        pass: &'a Pass<'a>,
        triangles: &'a mut Vec<Triangle>,
        tiles: &'a mut [Vec<u32>],
    ) -> Self {
        let ((scale, offset), scissor) = (pass.pixel_mapping(), pass.scissor);
        let subpixels = |[x, y]: [f32; 2]| f32x4::from([x, y, 0.0, 0.0]) * PIXEL as f32;
        let [first, last] = if pass.samples == 1 { [PIXEL / 2; 2] } else { [32, 224] };
        Self {
            pass,
            triangles,
            tiles,
            tiles_across: pass.size[0].div_ceil(TILE_WIDTH),
            scale: subpixels(scale),
            offset: subpixels(offset),
            guard: scale.map(|half| GUARD_PIXELS / half.abs()),
            reach: [PIXEL - 1 - last, -first],
            scissor: [
                scissor.x,
                scissor.y,
                scissor.x + scissor.width - 1,
                scissor.y + scissor.height - 1,
            ]
            .map(|v| v as i32),
        }
    }

    fn piece(&mut self, piece: &Piece, corners: &mut Vec<Corner>) {
        let (pass, draw) = (self.pass, &self.pass.draws[piece.draw]);
        let indices = &draw.indices[piece.indices.clone()];
        let (first, last) =
            indices.iter().fold((u32::MAX, 0), |(min, max), &i| (min.min(i), max.max(i)));
        // Projecting each vertex once pays unless the piece uses few of those in its range.
        let shared = (last - first) as usize <= indices.len();
        let to_clip = Columns::new(&pass.to_clip);
        for &slot in &draw.slots[piece.instances.clone()] {
            let instance = &pass.frame.instances[slot as usize];
            let matrix = to_clip.times(&Columns::of_instance(instance, &pass.billboard));
            let (posed, moved) =
                (PosedMesh::new(pass.frame, draw.mesh, instance), draw.moved(slot));
            let clip = |vertex: u32| {
                matrix.point(match moved {
                    Some(moved) => moved[vertex as usize].position,
                    None => posed.position(vertex as usize),
                })
            };
            let wide = |vertex: u32| ClipPoint::from(clip(vertex).to_array().map(f64::from));
            let source = |at: usize| Source {
                draw: piece.draw as u32,
                slot,
                first_index: (piece.indices.start + at) as u32,
            };
            match draw.state.topology {
                Topology::Triangles => {
                    corners.clear();
                    if shared && posed.is_at_rest() && moved.is_none() {
                        let positions = &draw.mesh.positions[first as usize..=last as usize];
                        corners.extend(
                            positions.iter().map(|&position| self.project(matrix.point(position))),
                        );
                    } else if shared {
                        corners.extend((first..last + 1).map(|vertex| self.project(clip(vertex))));
                    } else {
                        corners.extend(indices.iter().map(|&vertex| self.project(clip(vertex))));
                    }
                    for (at, vertices) in indices.as_chunks::<3>().0.iter().enumerate() {
                        let corner = |c: usize| {
                            &corners
                                [if shared { (vertices[c] - first) as usize } else { at * 3 + c }]
                        };
                        let (a, b, c) = (corner(0), corner(1), corner(2));
                        if (a.outside & b.outside & c.outside) & !MUST_CLIP != 0 {
                            continue;
                        }
                        if (a.outside | b.outside | c.outside) & MUST_CLIP == 0 {
                            self.face([a, b, c], draw, source(at * 3));
                        } else {
                            self.clipped_face(vertices.map(wide), draw, source(at * 3));
                        }
                    }
                }
                Topology::Lines => {
                    for (at, ends) in indices.as_chunks::<2>().0.iter().enumerate() {
                        self.line(ends.map(wide), source(at * 2));
                    }
                }
                Topology::Points => {
                    for (at, &vertex) in indices.iter().enumerate() {
                        self.point(self.project(clip(vertex)), source(at));
                    }
                }
            }
        }
    }

    #[inline]
    fn project(&self, clip: f32x4) -> Corner {
        let [x, y, z, w] = clip.to_array();
        let (sides, all_w) = (f32x4::from([x, y, -x, -y]), f32x4::splat(w));
        let guard = f32x4::from([self.guard[0], self.guard[1], self.guard[0], self.guard[1]]);
        // Written so that NaN must be clipped, which drops it.
        let unguarded = !sides.simd_lt(guard * all_w).to_bitmask() & 0xf;
        let outside = sides.simd_gt(all_w).to_bitmask()
            | u32::from(z < 0.0) << 4
            | (u32::from(z > w) * 0x1020)
            | unguarded << 8;
        let ndc = clip / all_w;
        let rounded: i32x4 = (ndc * self.scale + self.offset).fast_round_int();
        let [x, y, ..] = rounded.to_array();
        Corner { x, y, depth: ndc.to_array()[2], outside }
    }

    /// Projects what clipping left.
    fn project_clipped(&self, point: &ClipPoint) -> Option<Corner> {
        let [x, y, z] = [point.x, point.y, point.z].map(|value| (value / point.w) as f32);
        let [x, y] =
            [x.clamp(-self.guard[0], self.guard[0]), y.clamp(-self.guard[1], self.guard[1])];
        (point.w > 0.0 && (x + y + z).is_finite())
            .then(|| self.project(f32x4::from([x, y, z, 1.0])))
    }

    #[cold]
    fn clipped_face(&mut self, corners: [ClipPoint; 3], draw: &Draw<'_>, source: Source) {
        let (polygon, count) = clip::triangle(corners, self.guard);
        for at in 2..count {
            if let [Some(a), Some(b), Some(c)] =
                [0, at - 1, at].map(|at| self.project_clipped(&polygon[at]))
            {
                self.face([&a, &b, &c], draw, source);
            }
        }
    }

    #[inline(always)]
    fn face(&mut self, corners: [&Corner; 3], draw: &Draw<'_>, source: Source) {
        let area = doubled_area(corners);
        // With Y down, an anticlockwise triangle has a negative area.
        let back_facing = (area > 0) != draw.state.clockwise;
        if draw.state.cull != if back_facing { Cull::Back } else { Cull::Front }
            && let Some(bounds) = self.bounds(corners)
            && self.pass.patches.is_none_or(|patches| patches.touch(bounds.map(u32::from)))
        {
            self.emit(corners, area, bounds, source, back_facing);
        }
    }

    /// A parallelogram one pixel thick along the line's shorter axis.
    fn line(&mut self, ends: [ClipPoint; 2], source: Source) {
        let Some(ends) = clip::line(ends, self.guard) else { return };
        let [Some(a), Some(b)] = ends.map(|end| self.project_clipped(&end)) else { return };
        let [x, y] =
            if (b.x - a.x).abs() >= (b.y - a.y).abs() { [0, PIXEL / 2] } else { [PIXEL / 2, 0] };
        self.quad([a.moved(-x, -y), a.moved(x, y), b.moved(x, y), b.moved(-x, -y)], source);
    }

    fn point(&mut self, corner: Corner, source: Source) {
        const HALF: i32 = PIXEL / 2;
        if corner.outside == 0 {
            self.quad(
                [(-HALF, -HALF), (HALF, -HALF), (HALF, HALF), (-HALF, HALF)]
                    .map(|(x, y)| corner.moved(x, y)),
                source,
            );
        }
    }

    fn quad(&mut self, [a, b, c, d]: [Corner; 4], source: Source) {
        for corners in [[&a, &b, &c], [&a, &c, &d]] {
            if let Some(bounds) = self.bounds(corners) {
                self.emit(corners, doubled_area(corners), bounds, source, false);
            }
        }
    }

    /// `None` when the triangle's box holds no sample.
    #[inline(always)]
    fn bounds(&self, [a, b, c]: [&Corner; 3]) -> Option<[u16; 4]> {
        let first = |least: i32, limit: i32| {
            (least.wrapping_add(self.reach[0]) >> SUBPIXEL_BITS).max(limit)
        };
        let last =
            |most: i32, limit: i32| (most.wrapping_add(self.reach[1]) >> SUBPIXEL_BITS).min(limit);
        let (left, right) = (
            first(a.x.min(b.x).min(c.x), self.scissor[0]),
            last(a.x.max(b.x).max(c.x), self.scissor[2]),
        );
        let (top, bottom) = (
            first(a.y.min(b.y).min(c.y), self.scissor[1]),
            last(a.y.max(b.y).max(c.y), self.scissor[3]),
        );
        ((left <= right) & (top <= bottom)).then_some([
            left as u16,
            top as u16,
            right as u16,
            bottom as u16,
        ])
    }

    #[inline]
    fn emit(
        &mut self,
        [a, b, c]: [&Corner; 3],
        area: i64,
        bounds: [u16; 4],
        source: Source,
        back_facing: bool,
    ) {
        if area == 0 {
            return;
        }
        let (b, c) = if area > 0 { (b, c) } else { (c, b) };
        let [bx, by, cx, cy] = [b.x - a.x, b.y - a.y, c.x - a.x, c.y - a.y].map(f64::from);
        let [bz, cz] = [b.depth, c.depth].map(|depth| f64::from(depth) - f64::from(a.depth));
        let per_area = f64::from(PIXEL) / area.abs() as f64;
        let depth = [
            a.depth,
            ((bz * cy - cz * by) * per_area) as f32,
            ((cz * bx - bz * cx) * per_area) as f32,
        ];
        let index = self.triangles.len() as u32;
        self.triangles.push(Triangle {
            x: [a.x, b.x, c.x],
            y: [a.y, b.y, c.y],
            depth,
            bounds,
            source,
            back_facing,
        });
        let [left, top, right, bottom] = bounds.map(usize::from);
        for row in top / TILE_HEIGHT..bottom / TILE_HEIGHT + 1 {
            for column in left / TILE_WIDTH..right / TILE_WIDTH + 1 {
                self.tiles[row * self.tiles_across + column].push(index);
            }
        }
    }
}

impl Corner {
    fn moved(self, x: i32, y: i32) -> Self {
        Self { x: self.x + x, y: self.y + y, ..self }
    }
}

#[inline(always)]
fn doubled_area([a, b, c]: [&Corner; 3]) -> i64 {
    let side = |to: i32, from: i32| i64::from(to) - i64::from(from);
    side(b.x, a.x) * side(c.y, a.y) - side(c.x, a.x) * side(b.y, a.y)
}
