//! Materials and screen effects written in WGSL. `docs/shaders.md` is the manual.

#![cfg_attr(
    not(feature = "shaders"),
    allow(dead_code, reason = "only the compiler makes programs")
)]

mod bound;
mod code;
#[cfg(feature = "shaders")]
mod compile;
pub(crate) mod fields;
mod handle;
mod operation;
mod program;
mod transcendental;
mod value;

pub use handle::Shader;
pub use value::ShaderValue;

pub(crate) use bound::{Bound, ShaderKey};
pub(crate) use code::Stages;
pub(crate) use program::{Machine, PACKETS, Program};
