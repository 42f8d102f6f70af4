//! The inspector's panels as widgets, with a tree of the objects and fields to edit.
//!
//! They have an interface of their own, outside the game, which goes on while that is frozen.

mod edit;
mod fields;
mod panels;
mod plugin;
mod scrubber;
mod tree;

pub(crate) use plugin::{InspectorPanels, InspectorPanelsPlugin};
