//! Gamepads: their buttons by position, and what each make prints on them.

use playhouse_math::__sort::CompactSort;
use playhouse_math::Vec2;
use serde::{Deserialize, Serialize};

/// A gamepad's number, from 0. A pad that is plugged in again gets its old number if that is free.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(transparent)]
pub struct PadId(pub u8);

impl PadId {
    /// The pad that a touch layout draws on the screen.
    pub const ON_SCREEN: Self = Self(u8::MAX);
}

impl From<u8> for PadId {
    fn from(number: u8) -> Self {
        Self(number)
    }
}

/// The make of a gamepad, which decides what its buttons are called.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PadKind {
    /// Any other pad. Its buttons have the Xbox names.
    #[default]
    Generic,
    /// An Xbox pad.
    Xbox,
    /// A DualShock or a DualSense.
    PlayStation,
    /// A Switch Pro Controller or a pair of Joy-Cons.
    Switch,
    /// The controls of a touch layout.
    OnScreen,
}

/// Declares [`PadButton`] from each one's Xbox, PlayStation and Switch names.
macro_rules! pad_buttons {
    ($($(#[$doc:meta])+ $button:ident = $names:expr,)+) => {
        /// A control of a gamepad, by its position: `South` is the lowest face button on every make.
        ///
        /// A trigger or a direction of a stick has a value from 0 to 1, and is down from 0.4 until
        /// it falls below 0.3.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum PadButton {
            $($(#[$doc])+ $button,)+
        }

        impl PadButton {
            /// Every one of them.
            pub const ALL: &[Self] = &[$(Self::$button,)+];

            fn names(self) -> [&'static str; 3] {
                match self {
                    $(Self::$button => $names,)+
                }
            }
        }
    };
}

pad_buttons! {
    /// The lower face button: A, Cross, or B on a Switch.
    South = ["A", "Cross", "B"],
    /// The right face button: B, Circle, or A on a Switch.
    East = ["B", "Circle", "A"],
    /// The left face button: X, Square, or Y on a Switch.
    West = ["X", "Square", "Y"],
    /// The upper face button: Y, Triangle, or X on a Switch.
    North = ["Y", "Triangle", "X"],
    /// The left shoulder button.
    LeftBumper = ["LB", "L1", "L"],
    /// The right shoulder button.
    RightBumper = ["RB", "R1", "R"],
    /// The left trigger.
    LeftTrigger = ["LT", "L2", "ZL"],
    /// The right trigger.
    RightTrigger = ["RT", "R2", "ZR"],
    /// The small button left of the middle.
    Select = ["View", "Share", "-"],
    /// The small button right of the middle.
    Start = ["Menu", "Options", "+"],
    /// The button with the maker's logo. The system often keeps it for itself.
    Guide = ["Xbox", "PS", "Home"],
    /// The left stick, pressed in.
    LeftStick = ["LS", "L3", "L Stick"],
    /// The right stick, pressed in.
    RightStick = ["RS", "R3", "R Stick"],
    /// Up on the direction pad.
    DpadUp = ["D-pad Up"; 3],
    /// Down on the direction pad.
    DpadDown = ["D-pad Down"; 3],
    /// Left on the direction pad.
    DpadLeft = ["D-pad Left"; 3],
    /// Right on the direction pad.
    DpadRight = ["D-pad Right"; 3],
    /// The left stick, tilted away from the player.
    LeftStickUp = ["Left Stick Up"; 3],
    /// The left stick, tilted towards the player.
    LeftStickDown = ["Left Stick Down"; 3],
    /// The left stick, tilted left.
    LeftStickLeft = ["Left Stick Left"; 3],
    /// The left stick, tilted right.
    LeftStickRight = ["Left Stick Right"; 3],
    /// The right stick, tilted away from the player.
    RightStickUp = ["Right Stick Up"; 3],
    /// The right stick, tilted towards the player.
    RightStickDown = ["Right Stick Down"; 3],
    /// The right stick, tilted left.
    RightStickLeft = ["Right Stick Left"; 3],
    /// The right stick, tilted right.
    RightStickRight = ["Right Stick Right"; 3],
    /// The extra button of newer pads.
    Misc = ["Share", "Mute", "Capture"],
    /// The touch pad, pressed in.
    Touchpad = ["Touchpad"; 3],
    /// The upper paddle under the right hand.
    Paddle1 = ["P1"; 3],
    /// The upper paddle under the left hand.
    Paddle2 = ["P3"; 3],
    /// The lower paddle under the right hand.
    Paddle3 = ["P2"; 3],
    /// The lower paddle under the left hand.
    Paddle4 = ["P4"; 3],
}

impl PadButton {
    /// What a pad of this kind calls it, to show to the player.
    pub fn name(self, kind: PadKind) -> &'static str {
        let [xbox, playstation, switch] = self.names();
        match (kind, self) {
            (PadKind::PlayStation, _) => playstation,
            (PadKind::Switch, _) => switch,
            (PadKind::OnScreen, Self::West) => "B",
            (PadKind::OnScreen, Self::East) => "Back",
            (PadKind::OnScreen, Self::Start) => "Pause",
            (PadKind::OnScreen, Self::Select) => "Mute",
            _ => xbox,
        }
    }
}

/// One of a gamepad's two sticks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Stick {
    /// The one under the left thumb.
    Left,
    /// The one under the right thumb.
    Right,
}

impl Stick {
    /// Its directions: left, right, down and up.
    pub fn directions(self) -> [PadButton; 4] {
        use PadButton::*;
        match self {
            Self::Left => [LeftStickLeft, LeftStickRight, LeftStickDown, LeftStickUp],
            Self::Right => [RightStickLeft, RightStickRight, RightStickDown, RightStickUp],
        }
    }
}

/// What happened to one gamepad. The values are what the game reads: dead zones come before.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PadEvent {
    /// It was plugged in. Any other event from an unknown pad plugs in a generic one.
    Connected(PadKind),
    /// It was unplugged, which releases all that it held.
    Disconnected,
    /// A button or a trigger moved to a value from 0 to 1.
    Button(PadButton, f32),
    /// A stick moved to a tilt no longer than 1, positive to the right and up.
    Stick(Stick, Vec2),
}

impl PadEvent {
    /// The buttons' values that it sets, those that are 0 first, so that a flick across the middle of a
    /// stick is a release and then a press.
    pub fn values(self) -> Vec<(PadButton, f32)> {
        let mut values = match self {
            Self::Connected(_) => Vec::new(),
            Self::Disconnected => PadButton::ALL.iter().map(|&button| (button, 0.0)).collect(),
            Self::Button(button, value) => vec![(button, value)],
            Self::Stick(stick, tilt) => {
                let tilt = tilt.cap_magnitude(1.0);
                stick.directions().into_iter().zip([-tilt.x, tilt.x, -tilt.y, tilt.y]).collect()
            }
        };
        for (_, value) in &mut values {
            *value = if *value > 0.0 { value.min(1.0) } else { 0.0 };
        }
        values.compact_sort_by_key(|&(_, value)| value > 0.0);
        values
    }
}
