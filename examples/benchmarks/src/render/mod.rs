//! The cases of the render crate.

mod crowd;
#[cfg(feature = "gpu")]
mod cubes;
#[cfg(feature = "gpu")]
mod gpu_cubes;
mod hud;

use crate::harness::Case;

pub const CASES: &[Case] = &[
    #[cfg(feature = "gpu")]
    ("gpu_cubes", gpu_cubes::run),
    ("crowd", crowd::run),
    ("hud", hud::run),
];
