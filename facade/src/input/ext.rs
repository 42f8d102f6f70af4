//! What a game asks of gamepads and touch controls.

use playhouse_components::{Result, World};
use playhouse_kernel::{EngineError, InWorld, KernelExt, PluginExt};
use serde::{Deserialize, Serialize};

use super::dead_zones::DeadZones;
use super::rumble::Rumble;
use super::touch::TouchLayout;

/// The player's settings and the builder's layout. They are not saved, and the simulation can only
/// write them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Preferences {
    pub dead_zones: DeadZones,
    pub rumble_strength: f32,
    pub first_layout: Option<TouchLayout>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self { dead_zones: DeadZones::default(), rumble_strength: 1.0, first_layout: None }
    }
}

impl Preferences {
    pub fn of(world: &World) -> Self {
        world.try_resource().copied().unwrap_or_default()
    }
}

/// The layout that the running game chose, in place of the builder's.
#[derive(Serialize, Deserialize)]
pub(super) struct ChosenLayout(Option<TouchLayout>);

/// Rumble, dead zones and touch controls, on a [`World`] and on an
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

    /// Scales every rumble, as the player's setting: from 0, which is off, to 1, the default.
    ///
    /// # Errors
    /// If it is out of that range.
    fn set_rumble_strength(&mut self, strength: f32) -> Result {
        if !(0.0..=1.0).contains(&strength) {
            let problem = format_args!("is {strength}; use 0 to 1");
            return Err(EngineError::setting("the rumble strength", problem).into());
        }
        self.game_mut().resource_or_default::<Preferences>().rumble_strength = strength;
        Ok(())
    }

    /// Changes the dead zones, as the player's setting. Replays hold what is left after them.
    ///
    /// # Errors
    /// If a zone is negative, or leaves no travel.
    fn set_dead_zones(&mut self, zones: DeadZones) -> Result {
        zones.check()?;
        self.game_mut().resource_or_default::<Preferences>().dead_zones = zones;
        Ok(())
    }

    /// The controls on the screen, if there are any.
    fn touch_layout(&self) -> Option<TouchLayout> {
        let chosen = self.game().try_resource::<ChosenLayout>();
        chosen.map_or_else(|| Preferences::of(self.game()).first_layout, |chosen| chosen.0)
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
