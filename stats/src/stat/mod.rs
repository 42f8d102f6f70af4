//! A number with a base, bounds and modifiers.

mod modifier;
mod modifier_list;
mod value;

pub(crate) use modifier::{LIST_LIMIT, Stacks, stack};
pub use modifier::{Modifier, ModifierKind, Stacking};
pub use value::StatValue;
