//! Items outside containers: in the world, in hand and on the hotbar.

mod controls;
mod hotbar;
mod loose;
pub(super) mod moving;

pub(super) use controls::read_input;
pub use hotbar::Hotbar;
pub(super) use hotbar::actions;
pub use loose::{Collected, LooseItem};
pub(super) use loose::{any_loose, has_own_look, in_hand, spec_of};
pub(super) use moving::{can_collect, collect, confiscate, put_held, receive};
