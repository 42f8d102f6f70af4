//! The back end that needs no driver: a tiled, threaded, SIMD rasteriser.
//!
//! A pass runs in two parallel stages. [`binning`] transforms and clips triangles, and lists them
//! by tile in drawing order. Then the `kernel` fills each tile: it first finds which triangle is
//! nearest at every sample, shades only those, and lastly blends the transparent ones in order.
//!
//! The kernel is compiled once for each instruction set. It uses only exactly rounded operations,
//! and no pixel depends on how the work was divided, so the bytes never differ.

/// Implements a binary operator of a lane type.
macro_rules! lane_operator {
    ($kind:ident: $operator:ident, $method:ident, |$a:ident, $b:ident| $body:expr) => {
        impl std::ops::$operator for $kind {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                let ($a, $b) = (self.0, other.0);
                Self($body)
            }
        }
    };
}

#[cfg(target_arch = "x86_64")]
mod avx2;
mod backend;
mod binning;
mod clip;
mod develop;
mod linear;
mod occlusion;
mod overlay_lines;
mod pass;
mod portable;
mod scratch;
mod shaded;
mod shadow_map;
mod stretch;
mod surface;
mod texels;
mod vertex;

pub use backend::CpuBackend;

use crate::backend::{Frame, View};
use crate::shader::{Machine, Program};

/// The size of a tile in pixels. One row of tiles, a band, is one thread's unit of work.
const TILE_WIDTH: usize = 64;
const TILE_HEIGHT: usize = 32;

/// How many pixels the kernel works on at once.
const LANES: usize = 8;

/// The kernel's entry points, for one instruction set. Most take the number of a band or a row,
/// and its pixels.
#[derive(Clone, Copy, Debug)]
struct Kernel {
    color_band:
        fn(&pass::Pass<'_>, &pass::Illumination<'_>, &mut scratch::Scratch, usize, pass::Band<'_>),
    /// Takes a tile's first pixel, the depths from there on, and the length of their rows.
    depth_tile: fn(&pass::Pass<'_>, [usize; 2], &mut [f32], usize),
    /// Runs a user's shader on this many packets.
    run_program: fn(&Program, &shaded::Shaded<'_>, &mut Machine, usize),
    occlusion_row: fn(&occlusion::OcclusionMap, occlusion::Step, usize, &mut [f32]),
    develop_row: fn(&Frame<'_>, &View, usize, &[linear::Light], &mut [u32]),
}

impl Kernel {
    fn fastest() -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(kernel) = avx2::kernel() {
            return kernel;
        }
        portable::KERNEL
    }
}
