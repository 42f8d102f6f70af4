//! The names of the kernel's own stages, in the order that they run.

/// Emits an [`AssetEvent`](crate::AssetEvent) for each background load that landed. The frame's
/// time and input are in place before it.
pub const ASSET_EVENTS: &str = "asset events";
/// The fixed tick hooks. It runs once in each fixed step.
pub const FIXED_TICKS: &str = "fixed ticks";
/// The systems of `Stage::FIXED`. It runs once in each fixed step.
pub const FIXED_SYSTEMS: &str = "fixed systems";
/// The tick hooks and closures.
pub const TICKS: &str = "ticks";
/// The systems of `Stage::UPDATE`.
pub const SYSTEMS: &str = "systems";
/// Fires the timers that are due.
pub const TIMERS: &str = "timers";
/// Frees what was destroyed, and ends the world's frame.
pub const PURGE: &str = "purge";
/// Changes the level, if one was asked for.
pub const LEVEL_CHANGE: &str = "level change";

pub(crate) const ALL: [&str; 8] =
    [ASSET_EVENTS, FIXED_TICKS, FIXED_SYSTEMS, TICKS, SYSTEMS, TIMERS, PURGE, LEVEL_CHANGE];
