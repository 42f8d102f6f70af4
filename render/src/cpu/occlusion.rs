//! Runs the passes of [ambient occlusion](crate::backend::occlusion).

use std::f32::consts::TAU;
use std::sync::LazyLock;

use rayon::prelude::*;

use super::binning::{self, Bins};
use super::pass::{self, Pass};
use super::texels::Texels;
use super::{Kernel, LANES, TILE_HEIGHT, TILE_WIDTH};
use crate::PixelRect;
use crate::backend::occlusion::{Lens, TAPS};
use crate::backend::{DrawList, Frame, View, dither};
use crate::looks::AmbientOcclusion;

/// X or Y of one tap in a spiral of radius 1, for eight pixels of a row.
pub(super) type Offsets = [f32; LANES];

/// By the row in the pattern, and then by tap.
pub(super) static SPIRALS: LazyLock<[[[Offsets; 2]; TAPS]; 4]> = LazyLock::new(|| {
    let offset = |x: usize, y: usize, tap: usize| {
        let turn = dither(x, y) as f32 / 16.0;
        let (sin, cos) = libm::sincosf(TAU * (0.381_966 * tap as f32 + turn));
        let reach = (tap as f32 + (dither(y, x) as f32 + 0.5) / 16.0) / TAPS as f32;
        [cos * reach, sin * reach]
    };
    std::array::from_fn(|y| {
        std::array::from_fn(|tap| {
            [0, 1].map(|axis| std::array::from_fn(|x| offset(x, y, tap)[axis]))
        })
    })
});

/// How open each pixel of a half-size picture is, from 0 to 1, and how far away.
#[derive(Debug, Default)]
pub(super) struct OcclusionMap {
    pub size: [usize; 2],
    /// The length of a row, which is a whole number of lanes.
    pub stride: usize,
    pub distances: Vec<f32>,
    pub open: Vec<f32>,
    pub lens: Lens,
    pub settings: AmbientOcclusion,
}

/// One of the steps that the kernel does a row at a time.
#[derive(Clone, Copy, Debug)]
pub(super) enum Step {
    Gather,
    /// Along X or Y.
    Blur([i32; 2]),
}

#[derive(Debug, Default)]
pub(super) struct Occlusion {
    pub map: OcclusionMap,
    next: Vec<f32>,
    occluders: DrawList,
}

impl Occlusion {
    pub fn update(
        &mut self,
        kernel: Kernel,
        (frame, view): (&Frame<'_>, &View),
        settings: AmbientOcclusion,
        sources: (&[Option<Texels>], &super::shaded::Moved),
        bins: &mut Vec<Bins>,
    ) {
        let Self { map, next, occluders } = self;
        let [width, height] = view.occlusion_size();
        let (stride, lens) = ((width as usize).next_multiple_of(LANES), Lens::of(view));
        (map.size, map.stride) = ([width as usize, height as usize], stride);
        (map.lens, map.settings) = (lens, settings);
        for buffer in [&mut map.distances, &mut map.open, next] {
            buffer.resize(stride * height as usize, 0.0);
        }
        occluders.order.clone_from(&view.draws.order);
        occluders.batches.clear();
        occluders.batches.extend(view.occluders());

        let viewport = PixelRect::new(0, 0, width, height);
        let mut pass = Pass {
            frame,
            draws: &pass::draws(frame, occluders, sources),
            to_clip: view.projection * view.view,
            billboard: view.billboard,
            size: [stride, height as usize],
            viewport,
            scissor: viewport,
            patches: None,
            samples: 1,
            bins: &[],
        };
        pass.bins = binning::bin(&pass, bins);
        let bands = map.distances.par_chunks_mut(stride * TILE_HEIGHT).with_max_len(1);
        bands.enumerate().for_each(|(band, rows)| {
            rows.fill(0.0);
            for left in (0..stride).step_by(TILE_WIDTH) {
                (kernel.depth_tile)(&pass, [left, band * TILE_HEIGHT], &mut rows[left..], stride);
            }
            rows.iter_mut().for_each(|depth| *depth = lens.distance(*depth));
        });
        for step in [Step::Gather, Step::Blur([1, 0]), Step::Blur([0, 1])] {
            let rows = next.par_chunks_mut(stride).enumerate().with_min_len(8);
            rows.for_each(|(y, row)| (kernel.occlusion_row)(map, step, y, row));
            std::mem::swap(&mut map.open, next);
        }
    }
}
