//! State machines, counted timers and leaving the screen.

use playhouse_components::Result;
use playhouse_kernel::{Plugin, Setup};

/// State machines, counted timers and leaving the screen.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct GameplayPlugin {}

impl Plugin for GameplayPlugin {
    fn install(self, _: &mut Setup<'_>) -> Result {
        Ok(())
    }
}
