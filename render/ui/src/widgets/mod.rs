//! The built-in widgets, as methods of [`Ui`](crate::Ui).

mod buttons;
mod choice;
mod containers;
mod display;
mod items;
mod slider;
mod text_field;

pub use items::{GridItem, ItemMove};
