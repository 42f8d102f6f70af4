//! The interface, used as a player uses it.

mod controls;
mod focus;
mod layout;
mod lookup;
mod play;
mod state;
mod text;
mod themes;
