//! What the player did, as data.

use playhouse_math::{Vec2, VectorExt};
use serde::{Deserialize, Serialize};

use super::Button;

/// One thing that the player did.
///
/// The window, a test ([`Kernel::send`](crate::Kernel::send)) and a replay all speak these.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum InputEvent {
    /// A button went down. One that is down already, as in key repeat, is ignored.
    Press(Button),
    /// A button came up.
    Release(Button),
    /// The mouse moved to a place in logical units. In the letterbox bars it lies outside the field.
    PointerMoved(Vec2),
    /// A finger came down or moved, in logical units. The first finger down also drives the pointer.
    Touch(u64, Vec2),
    /// The finger with this id was lifted.
    TouchEnded(u64),
    /// The wheel turned, in logical units, positive to the right and down.
    Wheel(Vec2),
    /// The captured mouse moved, in device counts, positive to the right and down.
    Look(Vec2),
    /// The player typed this.
    Text(String),
    /// An analog control, such as an on-screen stick or a gamepad, set the named action's strength.
    Analog(String, f32),
    /// The window lost the keyboard. Everything is released.
    FocusLost,
}

impl InputEvent {
    /// Whether its numbers are finite and small enough that a frame's sum is too.
    pub(crate) fn is_valid(&self) -> bool {
        const LARGEST: f32 = 1e9;
        match self {
            Self::PointerMoved(v) | Self::Touch(_, v) | Self::Wheel(v) | Self::Look(v) => {
                v.is_finite() && v.amax() <= LARGEST
            }
            Self::Analog(_, value) => value.abs() <= LARGEST,
            _ => true,
        }
    }
}
