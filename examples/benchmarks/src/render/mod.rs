//! The cases of the render crate.

#[cfg(feature = "bevy")]
mod bevy;
#[cfg(feature = "gpu")]
mod cpu_house;
mod crowd;
#[cfg(feature = "gpu")]
mod cubes;
#[cfg(feature = "gpu")]
mod frames;
#[cfg(feature = "gpu")]
mod gpu_cubes;
mod hud;
#[cfg(feature = "gpu")]
mod looks;
mod menu;
mod particles;
mod prepare;
mod scroll;
#[cfg(feature = "gpu")]
mod shaders;
#[cfg(feature = "gpu")]
mod yard;

use crate::harness::Case;

pub const CASES: &[Case] = &[
    #[cfg(feature = "gpu")]
    ("gpu_cubes", gpu_cubes::run),
    #[cfg(feature = "gpu")]
    ("cpu_cubes", cubes::cpu),
    #[cfg(feature = "gpu")]
    ("cubes", cubes::gpu),
    #[cfg(feature = "gpu")]
    ("yard", yard::gpu),
    #[cfg(feature = "gpu")]
    ("cpu_yard_moving", yard::cpu_moving),
    #[cfg(feature = "gpu")]
    ("cpu_house", cpu_house::still),
    #[cfg(feature = "gpu")]
    ("cpu_house_moving", cpu_house::moving),
    #[cfg(feature = "gpu")]
    ("cpu_house_dusk", cpu_house::dusk),
    #[cfg(feature = "gpu")]
    ("looks", looks::run),
    ("prepare", prepare::run),
    ("crowd", crowd::run),
    ("particles", particles::run),
    ("hud", hud::run),
    ("menu", menu::run),
    ("scroll", scroll::run),
    #[cfg(feature = "gpu")]
    ("shaders", shaders::run),
];
