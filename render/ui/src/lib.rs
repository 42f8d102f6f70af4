#![doc = include_str!("../README.md")]

mod claims;
mod draw;
mod error;
mod event;
mod id;
mod input;
mod interface;
mod layout;
mod lookup;
mod outcome;
mod phrase;
mod skin;
mod state;
mod theme;
mod tree;
mod ui;
mod widget;
mod widgets;

pub use draw::Look;
pub use error::UiError;
pub use event::{UiEvent, UiKey, UiOutput};
pub use interface::{Interface, UiStats};
pub use layout::{Align, Anchor, Length};
pub use lookup::WidgetInfo;
pub use outcome::UiOutcome;
pub use phrase::Phrase;
pub use playhouse_math as math;
pub use playhouse_render as render;
pub use skin::Skin;
pub use state::{Dragged, UiState};
pub use theme::{Palette, Theme, UiSound};
pub use tree::Role;
pub use ui::Ui;
pub use widget::Widget;
pub use widgets::{GridItem, ItemMove};
