//! Prompts, carrying, items, and the engine's side of version 2 packs.
#![cfg(feature = "dynamics")]

mod carrying;
mod hotbar;
mod players;
mod room;
mod usable;
mod users;
