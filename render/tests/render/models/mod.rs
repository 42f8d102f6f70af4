//! Loading, building, posing and drawing models.

mod animation;
pub(crate) mod authored;
mod blending;
mod builder;
mod drawing;
mod files;
mod fixture;
mod geometry;
mod mutation;
mod nodes;
#[cfg(all(feature = "packed-models", feature = "ktx2"))]
mod packed;
mod pieces;
mod refusals;
mod saving;
mod shared_images;
mod targets;
mod tree;
