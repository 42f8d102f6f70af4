//! Functions that do bulk work over the world, in a fixed order.

mod access;
mod commands;
mod function;
mod history;
mod lifetime;
mod objects;
mod order;
mod param;
mod schedule;

pub use commands::Commands;
pub use function::{IntoSystem, System, SystemLabel, SystemOutput};
pub use objects::{Objects, WorldTransforms};
pub use param::{Dt, Removed, Res, ResMut, SystemParam};
pub(crate) use schedule::Schedule;
pub use schedule::{Stage, Threading};
