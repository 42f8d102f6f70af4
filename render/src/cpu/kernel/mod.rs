//! Everything that works on eight pixels at once.
//!
//! The parent module supplies the lane types `F` and `I`. Their operations become single
//! instructions only inside `outlined`, so every function here is either always inlined or has its
//! body in `outlined`, and so is every closure that touches a lane.

mod cover;
mod finish;
mod interpolate;
mod lanes;
mod light;
mod linear;
mod mask;
mod occlusion;
mod physical;
mod raster;
mod sample;
mod shade;
mod shaded;
mod shadow;
mod sky;
mod soft;
mod surroundings;
mod tile;
mod visibility;

use super::{F, I, outlined};
use crate::cpu::Kernel;

pub(super) const KERNEL: Kernel = Kernel {
    color_band: tile::color_band,
    depth_tile: shadow::depth_tile,
    run_program: shaded::run_program,
    occlusion_row: occlusion::occlusion_row,
    develop_row: linear::develop_row,
};
