//! The world, through its public API.

mod checkpoints;
mod drops;
mod errors;
mod events;
mod from_data;
mod hashes;
mod hooks;
mod journal;
mod loops;
mod match_lists;
mod memory;
mod model;
mod objects;
mod readers;
mod refs;
mod rules;
mod schemas;
mod snapshots;
mod systems;
mod tree;
mod unloadable;
