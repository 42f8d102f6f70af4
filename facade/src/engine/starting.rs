//! Starting without waiting.

use playhouse_components::Result;

use super::game::Engine;

/// A game that is waiting for its files or its plugins, from
/// [`EngineBuilder::start`](crate::EngineBuilder::start).
#[derive(Debug)]
#[must_use]
pub struct Starting {
    pub(super) kernel: playhouse_kernel::Starting,
    pub(super) title: String,
}

impl Starting {
    /// Does what can be done without waiting, and returns the game once its first level is open.
    ///
    /// # Errors
    /// As [`build`](crate::EngineBuilder::build), or if it has already returned the game or an error.
    pub fn poll(&mut self) -> Result<Option<Engine>> {
        Ok(self.kernel.poll()?.map(|kernel| Engine { kernel, title: self.title.clone() }))
    }

    /// How much of the game's files had arrived at the last poll, from 0 to 1.
    pub fn progress(&self) -> f32 {
        self.kernel.progress()
    }
}
