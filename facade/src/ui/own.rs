//! During an online match each machine has an interface of its own, outside the shared frames.

use playhouse_components::{Result, World};
use playhouse_kernel::Kernel;

use super::frame::{self, Remembered};
use super::menus::{MenuExt, MenuPage, MenuState, Outline};
use super::plugin::Registry;

/// The interface's state, which is carried past the rewinds of a match.
pub(crate) struct OwnInterface(Option<Remembered>, Option<MenuState>);

impl OwnInterface {
    pub fn take(world: &mut World) -> Self {
        Self(world.remove_resource(), world.remove_resource())
    }

    pub fn put(self, world: &mut World) {
        self.0.map(|state| world.insert_resource(state));
        self.1.map(|state| world.insert_resource(state));
    }

    pub fn list(kernel: &mut Kernel) -> Result {
        let shows = kernel.service::<Registry>()?.shows.clone();
        frame::list_widgets(kernel.world_mut(), &shows.borrow())
    }
}

/// Leaves the title for a new game, if there are menus.
pub(crate) fn begin_match(world: &mut World) -> Result {
    if world.try_resource::<Outline>().is_some() { world.new_game() } else { Ok(()) }
}

pub(crate) fn has_page(world: &World, page: &MenuPage) -> bool {
    world.try_resource::<Outline>().is_some_and(|outline| outline.pages.contains(page))
}
