//! Controls on the screen, which fingers work as a gamepad.

mod controls;
mod layout;
mod painter;

pub(super) use controls::TouchControls;
pub use layout::TouchLayout;
pub(super) use painter::TouchPainter;
