//! The cases of the render crate.

#[cfg(feature = "gpu")]
mod cpu_cubes;
mod crowd;
#[cfg(feature = "gpu")]
mod cubes;
#[cfg(feature = "gpu")]
mod gpu_cubes;
mod hud;
mod prepare;
mod room_tmp;

use crate::harness::Case;

pub const CASES: &[Case] = &[
    #[cfg(feature = "gpu")]
    ("gpu_cubes", gpu_cubes::run),
    #[cfg(feature = "gpu")]
    ("cpu_cubes", cpu_cubes::run),
    ("prepare", prepare::run),
    ("room", room_tmp::run),
    ("crowd", crowd::run),
    ("hud", hud::run),
];
