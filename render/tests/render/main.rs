//! Tests of the render crate through its public API.

mod models;
