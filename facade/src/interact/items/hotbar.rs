//! The chosen item of an inventory, and the note that is being read.

use playhouse_components::{Actor, Hooks, Restored, Result};
use playhouse_interactables::ItemStack;
use playhouse_kernel::PadButton;
use serde::{Deserialize, Serialize};

use crate::interact::inventory::Inventory;
use crate::{Bindings, Component, GameExt, Key};

/// The names of its input actions.
pub(in crate::interact) mod actions {
    pub const NEXT: &str = "next_item";
    pub const PREVIOUS: &str = "previous_item";
    pub const HOLD: &str = "hold_item";
    pub const READ: &str = "read_item";
}

/// Shows an [`Interactor`](crate::Interactor)'s [`Inventory`] as a row of icons, and lets the
/// player choose an item, read it, and with `Hands` hold it or drop it. It adds an `Inventory` if
/// there is none.
///
/// | name | unless the game binds it | does |
/// |---|---|---|
/// | `next_item`, `previous_item` | Tab or `]`, and `[`; the right bumper for the next | chooses |
/// | `hold_item` | F; the north button | takes one in hand, or puts the one in hand away |
/// | `read_item` | R; the left trigger | opens and closes the text of the item in hand, or else of the chosen one |
#[derive(Clone, Debug, Default, PartialEq, Component, Serialize, Deserialize)]
#[component(hooks, restored, save, name = "playhouse.Hotbar")]
#[serde(default)]
pub struct Hotbar {
    #[component(skip)]
    index: usize,
    #[component(skip)]
    pub(super) reading: Option<ItemStack>,
}

impl Hotbar {
    /// The place of the chosen stack among the inventory's, unless that is empty.
    pub fn selected(&self, inventory: &Inventory) -> Option<usize> {
        Some(self.index.min(inventory.stacks().len().checked_sub(1)?))
    }

    /// Chooses the stack at this place, or the last if there are fewer.
    pub fn select(&mut self, index: usize) {
        self.index = index;
    }

    /// The item whose text is open on the screen.
    pub fn reading(&self) -> Option<&ItemStack> {
        self.reading.as_ref()
    }

    /// Closes that text.
    pub fn stop_reading(&mut self) {
        self.reading = None;
    }
}

fn default_bindings() -> Bindings {
    Bindings::new()
        .action(actions::NEXT, [Key::Tab, Key::BracketRight])
        .action(actions::PREVIOUS, [Key::BracketLeft])
        .action(actions::HOLD, [Key::F])
        .action(actions::READ, [Key::R])
        .pad(actions::NEXT, [PadButton::RightBumper])
        .pad(actions::HOLD, [PadButton::North])
        .pad(actions::READ, [PadButton::LeftTrigger])
}

impl Hooks for Hotbar {
    fn begin(&mut self, me: &mut Actor) -> Result {
        me.input_mut().bind_defaults(default_bindings());
        if me.has::<Inventory>() { Ok(()) } else { me.insert(Inventory::default()) }
    }

    fn inspect(&self) -> Option<String> {
        let reading = self.reading.as_ref().map(|stack| format!(", reading {}", stack.item));
        Some(format!("slot {}{}", self.index, reading.unwrap_or_default()))
    }
}

impl Restored for Hotbar {
    fn restored(&mut self, me: &mut Actor) -> Result {
        me.input_mut().bind_defaults(default_bindings());
        Ok(())
    }
}
