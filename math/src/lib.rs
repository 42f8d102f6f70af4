#![doc = include_str!("../README.md")]

mod aabb;
pub mod float;
mod ray;
mod rect;
mod rng;
mod rotation;
mod sort;
mod transform;
mod vector;

pub use aabb::Aabb;
pub use nalgebra;
pub use ray::Ray;
pub use rect::Rect;
pub use rng::{Rng, RngRange};
pub use rotation::{Euler, axis_angle, look_rotation, slerp};
pub use transform::{Transform, pos};
pub use vector::{
    BACK, DOWN, FORWARD, LEFT, Mat3, Mat4, MatrixExt, ORIGIN, Quat, RIGHT, UP, Vec2, Vec3, Vec4,
    VectorExt, vec2, vec3, vec4,
};

/// What the engine's other crates sort with. Not part of the API.
#[doc(hidden)]
pub mod __sort {
    pub use crate::sort::CompactSort;
}
