//! Prompts, carrying, items, and the engine's side of version 2 packs.
#![cfg(feature = "dynamics")]

mod carrying;
mod damage;
mod doors;
mod hotbar;
mod keypads;
mod packs;
mod players;
mod room;
mod rules;
mod usable;
mod users;
