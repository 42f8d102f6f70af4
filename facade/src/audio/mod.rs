//! Sound and music.

use playhouse_components::Result;
use playhouse_kernel::{Plugin, Setup};

/// Sound and music.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct AudioPlugin {}

impl Plugin for AudioPlugin {
    fn install(self, _: &mut Setup<'_>) -> Result {
        Ok(())
    }
}
