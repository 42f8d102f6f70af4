//! Loading, building, posing and drawing models.

mod animation;
mod builder;
mod drawing;
mod files;
mod fixture;
mod geometry;
mod mutation;
mod nodes;
mod refusals;
mod saving;
mod shared_images;
mod tree;
