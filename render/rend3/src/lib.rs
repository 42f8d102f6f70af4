#![doc = include_str!("../README.md")]

mod backend;
mod bleed;
mod lights;
mod materials;
mod meshes;
mod objects;
mod picture;
mod routines;
mod shadow_range;
mod textures;
mod window;

pub use backend::Rend3Backend;
pub use {raw_window_handle, rend3};

#[cfg(doctest)]
#[doc = include_str!("../MANUAL.md")]
struct Manual;
