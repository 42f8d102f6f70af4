//! Agents that find their way.

use playhouse_components::Result;
use playhouse_kernel::{Plugin, Setup};

/// Agents that find their way.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct NavigationPlugin {}

impl Plugin for NavigationPlugin {
    fn install(self, _: &mut Setup<'_>) -> Result {
        Ok(())
    }
}
