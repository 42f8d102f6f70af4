//! Menus and HUDs, used as a player uses them.
#![cfg(feature = "ui")]

mod history;
mod input;
mod inspector;
mod looks;
mod panels;
mod play;
mod standard;
mod state;
