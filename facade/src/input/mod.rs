//! Gamepads, players and touch.

use playhouse_components::Result;
pub use playhouse_kernel::{
    Device, DeviceKind, Finger, PadButton, PadEvent, PadId, PadKind, PlayerEvent, PlayerId,
    PlayerInput, PointerKind, Stick,
};
use playhouse_kernel::{Plugin, Setup};

/// Gamepads, players and touch.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct InputPlugin {}

impl Plugin for InputPlugin {
    fn install(self, _: &mut Setup<'_>) -> Result {
        Ok(())
    }
}
