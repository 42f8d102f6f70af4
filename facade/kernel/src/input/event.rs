//! What the player did, as data.

use playhouse_math::{Vec2, VectorExt};
use serde::{Deserialize, Serialize};

use super::{Button, Key, PadEvent, PadId, PlayerFrame, PlayerId};

/// One thing that the player did.
///
/// The window, a test ([`Kernel::send`](crate::Kernel::send)) and a replay all speak these.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum InputEvent {
    /// A button went down. One that is down already, as in key repeat, is ignored. A pad's
    /// button sent this way is on pad 0.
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
    /// An analog control, such as a wheel or a pedal, set the named action's strength.
    Analog(String, f32),
    /// The window lost the keyboard. Everything is released.
    FocusLost,
    /// The window has the keyboard again, so gamepads count again too.
    FocusGained,
    /// Something happened to a gamepad.
    Pad(PadId, PadEvent),
    /// A pen came down or moved. It is a [`Touch`](Self::Touch) in all but its kind, and ends as one.
    Pen(u64, Vec2),
    /// The system repeated a key that is held.
    Repeat(Key),
    /// The input method is composing this text, with its cursor between these bytes. Empty text
    /// ends that.
    Preedit(String, Option<(usize, usize)>),
    /// A plugin's value from outside the game, such as the player's settings: the name that it was
    /// given in [`Setup`](crate::Setup), and the value as JSON. [`Input`](crate::Input) does not
    /// list it.
    Outside(String, String),
    /// What a player of an online match did in this frame.
    Player(PlayerId, Box<PlayerFrame>),
}

impl InputEvent {
    /// The pad that it comes from, and what happened to that.
    pub(super) fn of_pad(&self) -> Option<(PadId, PadEvent)> {
        match *self {
            Self::Pad(pad, event) => Some((pad, event)),
            Self::Press(Button::Pad(button)) => Some((PadId(0), PadEvent::Button(button, 1.0))),
            Self::Release(Button::Pad(button)) => Some((PadId(0), PadEvent::Button(button, 0.0))),
            _ => None,
        }
    }

    /// Whether its numbers are finite and small enough that a frame's sum is too.
    pub(crate) fn is_valid(&self) -> bool {
        const LARGEST: f32 = 1e9;
        match self {
            Self::PointerMoved(v)
            | Self::Touch(_, v)
            | Self::Wheel(v)
            | Self::Look(v)
            | Self::Pen(_, v)
            | Self::Pad(_, PadEvent::Stick(_, v)) => v.is_finite() && v.amax() <= LARGEST,
            Self::Analog(_, value) | Self::Pad(_, PadEvent::Button(_, value)) => {
                value.abs() <= LARGEST
            }
            _ => true,
        }
    }
}
