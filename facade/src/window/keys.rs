//! The window system's names for the keys.

use winit::keyboard::KeyCode;

use crate::Key;

/// Lists every key, with the window system's name after `=` if it differs.
macro_rules! keys {
    (@code $key:ident) => { KeyCode::$key };
    (@code $key:ident $code:ident) => { KeyCode::$code };
    ($($key:ident $(= $code:ident)?,)+) => {
        pub(super) fn key_at(code: KeyCode) -> Option<Key> {
            match code {
                $(keys!(@code $key $($code)?) => Some(Key::$key),)+
                _ => None,
            }
        }
    };
}

keys! {
    A = KeyA, B = KeyB, C = KeyC, D = KeyD, E = KeyE, F = KeyF, G = KeyG, H = KeyH, I = KeyI,
    J = KeyJ, K = KeyK, L = KeyL, M = KeyM, N = KeyN, O = KeyO, P = KeyP, Q = KeyQ, R = KeyR,
    S = KeyS, T = KeyT, U = KeyU, V = KeyV, W = KeyW, X = KeyX, Y = KeyY, Z = KeyZ, Digit0,
    Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9, F1, F2, F3, F4, F5,
    F6, F7, F8, F9, F10, F11, F12, Up = ArrowUp, Down = ArrowDown, Left = ArrowLeft,
    Right = ArrowRight, Space, Enter, Escape, Tab, Backspace, Delete, Insert, Home, End, PageUp,
    PageDown, ShiftLeft, ShiftRight, ControlLeft, ControlRight, AltLeft, AltRight, SuperLeft,
    SuperRight, CapsLock, ContextMenu, PrintScreen, ScrollLock, Pause, Backquote, Minus, Equal,
    BracketLeft, BracketRight, Backslash, Semicolon, Quote, Comma, Period, Slash, IntlBackslash,
    IntlRo, IntlYen, NumLock, Numpad0, Numpad1, Numpad2, Numpad3, Numpad4, Numpad5, Numpad6,
    Numpad7, Numpad8, Numpad9, NumpadAdd, NumpadSubtract, NumpadMultiply, NumpadDivide,
    NumpadDecimal, NumpadEnter,
}
