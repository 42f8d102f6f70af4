//! One player's input in a frame, as data.

use serde::{Deserialize, Serialize};

/// All that one player does in a frame of an online match, with their own bindings applied.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct PlayerFrame {
    #[doc(hidden)]
    pub has_left: bool,
    #[doc(hidden)]
    pub controls: Vec<ControlState>,
    /// The pointer's place, the mouse's motion and the wheel's.
    #[doc(hidden)]
    pub motion: [[i16; 2]; 3],
}

/// An action or a button that is not at rest.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ControlState {
    pub id: u32,
    pub value: i16,
    pub is_down: bool,
    /// Whether it went down since the last frame, even if it has come up again.
    pub was_pressed: bool,
}

#[doc(hidden)]
impl PlayerFrame {
    /// Actions go before buttons, if more than this are held.
    pub const MOST_CONTROLS: usize = 24;

    /// The frame after this one, if the player changes nothing.
    #[must_use]
    pub fn continued(&self) -> Self {
        let held = self.controls.iter().filter(|it| it.is_down || it.value != 0);
        let controls = held.map(|it| ControlState { was_pressed: false, ..*it }).collect();
        Self { has_left: self.has_left, controls, motion: [self.motion[0], [0; 2], [0; 2]] }
    }
}
