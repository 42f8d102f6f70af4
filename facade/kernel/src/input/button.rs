//! The things that a player can press.

use serde::{Deserialize, Serialize};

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
