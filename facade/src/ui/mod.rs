//! Menus and HUDs: `use playhouse::{prelude::*, ui::*};`.
//!
//! ```
//! use playhouse::{prelude::*, ui::*};
//!
//! fn hud(ui: &mut Ui, world: &mut World) -> Result {
//!     ui.label(format!("{} objects", world.len())).anchor(Anchor::TopLeft);
//!     if ui.button("Add one").clicked() {
//!         world.spawn(Mesh::cube(1.0))?;
//!     }
//!     Ok(())
//! }
//!
//! let game = Engine::builder().plugin(Menus::standard()).ui(hud);
//! let mut engine = game.level("yard", |_| Ok(())).headless()?;
//! engine.click("New game")?;
//! engine.click("Add one")?;
//! assert!(engine.shows("1 objects"));
//! # Ok::<(), Error>(())
//! ```

mod clipboard;
mod events;
mod frame;
mod menus;
#[cfg(feature = "net")]
mod own;
mod panels;
pub(crate) mod plugin;
mod services;
mod sounds;
mod strings;
mod texts;
mod theme;

pub(crate) use clipboard::Clipboard;
pub(crate) use events::{Devices, Sorted};
pub(crate) use frame::Shown;
#[cfg(feature = "window")]
pub(crate) use frame::releases;
pub use menus::{MenuEvent, MenuExt, MenuPage, Menus};
#[cfg(feature = "net")]
pub(crate) use own::{OwnInterface, begin_match, has_page};
pub use panels::{Reply, UiPanels};
pub use playhouse_ui::{
    Align, Anchor, Dragged, GridItem, Interface, ItemMove, Length, Look, Palette, Phrase, Role,
    Skin, Theme, Ui, UiError, UiOutcome, UiSound, Widget, WidgetInfo,
};
pub(crate) use plugin::UiPlugin;
pub use services::UiExt;
