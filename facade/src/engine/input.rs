//! The calls of the builder and the engine that reach [`crate::input`].

use playhouse_math::Vec2;

use super::builder::EngineBuilder;
use super::game::Engine;
use crate::InputEvent;
use crate::input::{Hub, PadId, Rumbled, TestPad, TouchLayout};

/// Gamepads and touch.
impl EngineBuilder {
    /// Teaches the game more gamepads, with lines in the format of SDL's `gamecontrollerdb.txt`.
    ///
    /// Later lines win, and the player's `SDL_GAMECONTROLLERCONFIG` wins over all. A malformed line
    /// stops the game from starting, with an error that names it.
    pub fn pad_mappings(mut self, lines: &str) -> Self {
        self.built_in.input.mappings.push(lines.to_owned());
        self
    }

    /// Puts controls for fingers on the screen. Default: none.
    pub fn touch_layout(mut self, layout: TouchLayout) -> Self {
        self.built_in.input.layout = Some(layout);
        self
    }
}

/// Gamepads and touch, for tests.
impl Engine {
    /// An imaginary gamepad with this number, to press and tilt.
    pub fn pad(&mut self, pad: impl Into<PadId>) -> TestPad<'_> {
        TestPad::new(&mut self.kernel, pad.into())
    }

    /// Sends a finger down on a place in logical units, or moves it there.
    pub fn touch(&mut self, finger: u64, place: Vec2) {
        self.send(InputEvent::Touch(finger, place));
    }

    /// Sends a finger up.
    pub fn lift(&mut self, finger: u64) {
        self.send(InputEvent::TouchEnded(finger));
    }

    /// The rumbles that have reached a pad, real or injected, in order: the latest 4,096.
    pub fn rumbles(&self) -> Vec<Rumbled> {
        Hub::rumbles(&self.kernel)
    }
}
