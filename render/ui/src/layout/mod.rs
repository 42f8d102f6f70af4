//! From widgets to rectangles.

mod boxes;
mod places;
mod style;
mod text;

pub(crate) use boxes::Boxes;
pub(crate) use places::{Places, SCROLL_BAR};
pub use style::{Align, Anchor, Length};
pub(crate) use style::{Flow, Style};
pub(crate) use text::TextBlock;
