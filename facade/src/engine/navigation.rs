//! The calls of the builder and the engine that reach [`crate::navigation`].

use super::Engine;

impl Engine {
    /// How many tiles of the agents' maps have been baked in this level. A number that keeps
    /// rising means that something solid keeps moving: see [`NavIgnore`](crate::navigation::NavIgnore).
    pub fn navigation_tiles_baked(&self) -> u64 {
        crate::navigation::tiles_baked(self.world())
    }
}
