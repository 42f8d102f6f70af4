//! The things that a player can press.

use serde::{Deserialize, Serialize};

use super::{PadButton, PadKind};

/// Declares [`Key`], with a line of documentation for each.
macro_rules! keys {
    ($($key:ident,)+) => {
        /// A key by its place on the keyboard, named for what a US layout prints there.
        ///
        /// `W`, `A`, `S` and `D` are the same four keys on every layout. For what the player typed,
        /// read [`Input::text`](crate::Input::text).
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum Key {
            $(#[doc = concat!("The `", stringify!($key), "` key.")] $key,)+
        }

        impl Key {
            fn identifier(self) -> &'static str {
                match self {
                    $(Self::$key => stringify!($key),)+
                }
            }
        }
    };
}

keys! {
    A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z, Digit0, Digit1,
    Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9, F1, F2, F3, F4, F5, F6, F7, F8,
    F9, F10, F11, F12, Up, Down, Left, Right, Space, Enter, Escape, Tab, Backspace, Delete, Insert,
    Home, End, PageUp, PageDown, ShiftLeft, ShiftRight, ControlLeft, ControlRight, AltLeft,
    AltRight, SuperLeft, SuperRight, CapsLock, ContextMenu, PrintScreen, ScrollLock, Pause,
    Backquote, Minus, Equal, BracketLeft, BracketRight, Backslash, Semicolon, Quote, Comma, Period,
    Slash, IntlBackslash, IntlRo, IntlYen, NumLock, Numpad0, Numpad1, Numpad2, Numpad3, Numpad4,
    Numpad5, Numpad6, Numpad7, Numpad8, Numpad9, NumpadAdd, NumpadSubtract, NumpadMultiply,
    NumpadDivide, NumpadDecimal, NumpadEnter,
}

impl Key {
    /// What a US keyboard prints on it, to show to the player: `"E"`, `"1"`, `"Left Shift"`.
    pub fn name(self) -> &'static str {
        match self {
            Self::ShiftLeft => "Left Shift",
            Self::ShiftRight => "Right Shift",
            Self::ControlLeft => "Left Ctrl",
            Self::ControlRight => "Right Ctrl",
            Self::AltLeft => "Left Alt",
            Self::AltRight => "Right Alt",
            Self::SuperLeft => "Left Super",
            Self::SuperRight => "Right Super",
            Self::Escape => "Esc",
            Self::Backquote => "`",
            Self::Minus => "-",
            Self::Equal => "=",
            Self::BracketLeft => "[",
            Self::BracketRight => "]",
            Self::Backslash => "\\",
            Self::Semicolon => ";",
            Self::Quote => "'",
            Self::Comma => ",",
            Self::Period => ".",
            Self::Slash => "/",
            _ => self.identifier().trim_start_matches("Digit"),
        }
    }
}

/// A button of the mouse. A finger or a pen presses `Primary`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PointerButton {
    /// Usually the left button.
    Primary,
    /// Usually the right button.
    Secondary,
    /// The wheel, pressed.
    Middle,
    /// The side button that goes back.
    Back,
    /// The side button that goes forward.
    Forward,
}

/// Anything that is pressed and released. It is stored by its plain name: `"Space"`, `"Primary"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(untagged, expecting = "a key or pointer button such as \"W\", \"Space\" or \"Primary\"")]
#[non_exhaustive]
pub enum Button {
    /// A key.
    Key(Key),
    /// A button of the pointer.
    Pointer(PointerButton),
    /// A button, a trigger or a direction of a stick, on any gamepad.
    Pad(PadButton),
}

impl Button {
    /// What to call it in a prompt or a list of controls, for a player who holds this kind of pad.
    pub fn name(self, pad: PadKind) -> &'static str {
        match self {
            Self::Key(key) => key.name(),
            Self::Pointer(PointerButton::Primary) => "Left Click",
            Self::Pointer(PointerButton::Secondary) => "Right Click",
            Self::Pointer(PointerButton::Middle) => "Middle Click",
            Self::Pointer(PointerButton::Back) => "Mouse Back",
            Self::Pointer(PointerButton::Forward) => "Mouse Forward",
            Self::Pad(button) => button.name(pad),
        }
    }

    pub(super) fn pad(self) -> Option<PadButton> {
        if let Self::Pad(button) = self { Some(button) } else { None }
    }
}

impl From<PadButton> for Button {
    fn from(button: PadButton) -> Self {
        Self::Pad(button)
    }
}

impl From<Key> for Button {
    fn from(key: Key) -> Self {
        Self::Key(key)
    }
}

impl From<PointerButton> for Button {
    fn from(button: PointerButton) -> Self {
        Self::Pointer(button)
    }
}
