//! Gamepads, players and touch.

use playhouse_components::Result;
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
