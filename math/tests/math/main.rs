//! The math crate through its public API.

mod bounds;
mod random;
mod sorting;
mod transforms;
