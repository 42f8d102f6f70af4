//! The pixels of a triangle that its alpha test and its shader do not discard.

use super::interpolate::alpha_test;
use super::lanes::{f, i};
use super::raster::{Blocks, Row, rasterize};
use super::shaded::{mask_inputs, run_program};
use super::{F, I, outlined};
use crate::cpu::binning::Triangle;
use crate::cpu::pass::Draw;
use crate::cpu::scratch::TILE_PIXELS;
use crate::cpu::surface::Surface;
use crate::cpu::{LANES, TILE_WIDTH};
use crate::shader::fields::KEPT;
use crate::shader::{Machine, PACKETS};

/// A bit for each pixel of a tile. Those of eight neighbours, a run, are worked out together.
pub(super) struct Kept([u8; TILE_PIXELS / LANES]);

impl Kept {
    /// Tests the runs in which the triangle is not hidden by the depths that `behind` gives for
    /// the span at a column and row. `surface` must be the triangle's.
    #[inline(always)]
    pub fn find<const S: usize>(
        (draw, surface): (&Draw<'_>, &Surface),
        (triangle, origin): (&Triangle, [usize; 2]),
        behind: impl Fn(usize, usize) -> F,
    ) -> Self {
        let (mut runs, mut count) = ([0; TILE_PIXELS / LANES], 0);
        outlined(
            #[inline(always)]
            || {
                rasterize::<S>(
                    triangle,
                    origin,
                    Blocks::MAX,
                    #[inline(always)]
                    |mut row: Row| {
                        for x in (row.x..).step_by(LANES / S).take(row.spans) {
                            let ((covered, depth), y) = (row.next_span(), row.y);
                            let run = ((y * TILE_WIDTH + x) / LANES) as u8;
                            if (covered & behind(x, y).le(depth)).any()
                                && runs[..count].last() != Some(&run)
                            {
                                runs[count] = run;
                                count += 1;
                            }
                        }
                    },
                )
            },
        );
        Self::among(draw, surface, &runs[..count])
    }

    fn among(draw: &Draw<'_>, surface: &Surface, runs: &[u8]) -> Self {
        let mut kept = Self([u8::MAX; TILE_PIXELS / LANES]);
        outlined(
            #[inline(always)]
            || {
                if draw.state.alpha_test {
                    for &run in runs {
                        let pixel = usize::from(run) * LANES;
                        let solid =
                            alpha_test(draw, surface, pixel % TILE_WIDTH, pixel / TILE_WIDTH);
                        kept.0[run as usize] = solid.signs() as u8;
                    }
                }
                let Some((shaded, program)) = draw.shaded.as_ref().zip(draw.mask) else { return };
                let mut machine = Machine::new();
                for runs in runs.chunks(PACKETS) {
                    for (packet, &run) in runs.iter().enumerate() {
                        mask_inputs(
                            draw,
                            surface,
                            program.reads,
                            run.into(),
                            (&mut machine, packet),
                        );
                    }
                    run_program(program, shaded, &mut machine, runs.len());
                    for (&run, &values) in runs.iter().zip(&machine.outputs[KEPT.at]) {
                        kept.0[run as usize] &= f(0.0).lt(F::new(values)).signs() as u8;
                    }
                }
            },
        );
        kept
    }

    /// The mask of the span that starts at a pixel of the tile, with `S` samples in a pixel.
    #[inline(always)]
    pub fn span<const S: usize>(&self, pixel: usize) -> I {
        let bits = self.0[pixel % TILE_PIXELS / LANES] >> (pixel % LANES);
        let lanes = if S == 1 { [1, 2, 4, 8, 16, 32, 64, 128] } else { [1, 1, 1, 1, 2, 2, 2, 2] };
        (i(bits.into()) & I::new(lanes)).gt(i(0))
    }
}
