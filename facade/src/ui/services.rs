//! What a function that lists widgets can ask of the world.

use playhouse_kernel::InWorld;

use super::frame::{Remembered, Taken};
use crate::{Button, GameExt};

/// The interface's services, on a [`World`](playhouse_components::World) and on an
/// [`Actor`](playhouse_components::Actor).
pub trait UiExt: InWorld {
    /// Whether an action was pressed in this frame, even if a dialog kept it from the game: the key
    /// that opens an inventory can close it too. Letters that are typed into a field do not count.
    fn hotkey(&self, action: &str) -> bool {
        let world = self.game();
        let is_typing =
            world.try_resource::<Remembered>().is_some_and(|it| it.interface.is_typing());
        let bindings = world.input().bindings();
        let is_bound = |button: &Button| match button {
            Button::Pad(button) => bindings.pad_buttons(action).contains(button),
            _ => bindings.buttons(action).contains(button),
        };
        let withheld = world.try_resource::<Taken>().map_or(&[][..], |it| &it.sorted.withheld);
        world.input().pressed(action) || !is_typing && withheld.iter().any(is_bound)
    }
}

impl<T: InWorld> UiExt for T {}
