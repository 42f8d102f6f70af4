//! Players, and the devices that they hold.

use playhouse_math::Vec2;
use serde::{Deserialize, Serialize};

use super::{PadId, PadKind};

/// A local player's number, from 0.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(transparent)]
pub struct PlayerId(pub u8);

impl From<u8> for PlayerId {
    fn from(number: u8) -> Self {
        Self(number)
    }
}

/// What a player can own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Device {
    /// The keyboard, with the mouse, the touch screen and [`Analog`](super::InputEvent::Analog)
    /// events.
    Keyboard,
    /// A gamepad, whether or not it is plugged in.
    Pad(PadId),
}

impl From<PadId> for Device {
    fn from(pad: PadId) -> Self {
        Self::Pad(pad)
    }
}

/// The sort of device that was last used, for prompts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum InputDeviceKind {
    /// The keyboard or the mouse.
    #[default]
    Keyboard,
    /// A finger or a pen.
    Touch,
    /// A gamepad.
    Pad(PadKind),
}

/// What moves the pointer, or touches the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PointerKind {
    /// A mouse or a trackpad.
    #[default]
    Mouse,
    /// A pen.
    Pen,
    /// A finger.
    Touch,
}

/// A finger or a pen on the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finger {
    /// The same for as long as it is down.
    pub id: u64,
    /// Where it is, in logical units.
    pub position: Vec2,
    /// Whether it is a finger or a pen.
    pub kind: PointerKind,
}

/// Emitted on the world at the start of a frame, in a pause too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PlayerEvent {
    /// Someone pressed the action given to [`allow_joining`](super::Input::allow_joining).
    Joined(PlayerId),
    /// A pad of this player was unplugged. It is still theirs.
    PadLost(PlayerId),
    /// A pad of this player was plugged in.
    PadFound(PlayerId),
    /// They have left an online match, and their place is free.
    Left(PlayerId),
}
