//! What one frame takes from outside.

use serde::{Deserialize, Serialize};

use crate::InputEvent;

/// All that enters the game in one frame, for [`Kernel::simulate`](crate::Kernel::simulate).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct FrameInput {
    /// The frame's length by the clock, in seconds.
    pub seconds: f64,
    /// What the player did, in order.
    pub events: Vec<InputEvent>,
    /// The paths of the background loads that land in it. It waits for any that is not done.
    pub landed: Vec<String>,
}

impl FrameInput {
    /// A frame of `seconds` in which nothing arrives.
    pub fn new(seconds: f64) -> Self {
        Self { seconds, ..Self::default() }
    }

    /// Adds an event.
    #[must_use]
    pub fn event(mut self, event: InputEvent) -> Self {
        self.events.push(event);
        self
    }
}
