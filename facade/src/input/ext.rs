//! What a game asks of gamepads and touch controls.

use playhouse_components::{Result, World};
use playhouse_kernel::{InWorld, KernelExt, PluginExt};
use serde::{Deserialize, Serialize};

use super::rumble::Rumble;
use super::touch::TouchLayout;

/// The builder's layout, which is not saved.
pub(super) struct FirstLayout(pub TouchLayout);

/// The layout that the running game chose, in place of the builder's.
#[derive(Serialize, Deserialize)]
pub(super) struct ChosenLayout(Option<TouchLayout>);

/// Rumble and touch controls, on a [`World`] and on an
/// [`Actor`](playhouse_components::Actor).
pub trait InputExt: InWorld {
    /// Shakes gamepads. It never changes the state, and is not repeated after a rewind.
    ///
    /// # Errors
    /// If a strength or the length is out of range.
    fn rumble(&mut self, rumble: Rumble) -> Result {
        rumble.check()?;
        self.game_mut().cue(rumble);
        Ok(())
    }

    /// The controls on the screen, if there are any.
    fn touch_layout(&self) -> Option<TouchLayout> {
        match self.game().try_resource::<ChosenLayout>() {
            Some(chosen) => chosen.0,
            None => self.game().try_resource::<FirstLayout>().map(|first| first.0),
        }
    }

    /// Changes the controls on the screen, or takes them away. The choice is saved with the game.
    fn set_touch_layout(&mut self, layout: Option<TouchLayout>) {
        self.game_mut().insert_resource(ChosenLayout(layout));
        bind_layout(self.game_mut());
    }
}

impl<T: InWorld> InputExt for T {}

pub(super) fn bind_layout(world: &mut World) {
    if let Some(layout) = world.touch_layout() {
        world.input_mut().bind_defaults(layout.bindings());
    }
}
