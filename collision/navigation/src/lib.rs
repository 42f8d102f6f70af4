#![doc = include_str!("../README.md")]

mod bake;
mod crowd;
mod error;
mod grid;
mod level;
mod mesh;
mod path;
mod query;
mod settings;
mod shapes;
mod tile;

pub use crowd::{Walker, avoid};
pub use error::NavError;
pub use mesh::{NavId, NavMesh};
pub use path::{Path, Step, Waypoint};
pub use playhouse_math as math;
pub use query::{NavQuery, Passage};
pub use settings::NavSettings;
pub use shapes::{Gate, Link, Solid};
