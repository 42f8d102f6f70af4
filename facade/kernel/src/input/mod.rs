//! Keys, the pointer, and named actions and axes.

mod bindings;
mod button;
mod event;
mod signal;
mod state;

use playhouse_math::{Vec2, vec2};

pub use bindings::Bindings;
pub use button::{Button, Key, PointerButton};
pub use event::InputEvent;
use signal::{Reader, Signal};
pub(crate) use state::InputState;

use crate::warnings::Warnings;

/// What the player is doing, read with [`world.input()`](crate::KernelExt::input).
///
/// Each question takes a [`Key`], a [`PointerButton`] or the name of an action or axis. A name
/// that is not bound reads as 0 and `false`, and is warned of once. Reading consumes nothing: every
/// tick of a frame sees the same presses, and in fixed ticks each press shows in exactly one step.
#[derive(Debug, Default)]
pub struct Input {
    bindings: Bindings,
    pub(crate) state: InputState,
    reader: Reader,
    events: Vec<InputEvent>,
    text: String,
    warnings: Warnings,
}

/// What [`Input`] can be asked about: a [`Key`], a [`PointerButton`], a [`Button`] or a name.
pub trait Control: sealed::Sealed {}

impl<T: sealed::Sealed> Control for T {}

mod sealed {
    use super::{Button, Key, PointerButton};

    #[derive(Debug)]
    pub enum Source<'a> {
        Button(Button),
        Name(&'a str),
    }

    pub trait Sealed {
        fn source(&self) -> Source<'_>;
    }

    impl<T: AsRef<str> + ?Sized> Sealed for &T {
        fn source(&self) -> Source<'_> {
            Source::Name((*self).as_ref())
        }
    }

    macro_rules! buttons {
        ($($button:ty),+) => {$(
            impl Sealed for $button {
                fn source(&self) -> Source<'_> {
                    Source::Button((*self).into())
                }
            }
        )+};
    }

    buttons!(Key, PointerButton, Button);
}

impl Input {
    /// The most events that [`events`](Self::events) lists for one frame. Later ones still count.
    pub const MAX_EVENTS: usize = 1024;

    pub(crate) fn new(bindings: Bindings, warnings: Warnings) -> Self {
        Self { bindings, warnings, ..Self::default() }
    }

    /// Whether it is held.
    pub fn down(&self, control: impl Control) -> bool {
        self.value(control) != 0.0
    }

    /// Whether it went down since the last frame, or in a fixed tick since the last step.
    pub fn pressed(&self, control: impl Control) -> bool {
        self.signal(&control).press.is_armed(self.reader)
    }

    /// Whether it came up since the last frame, or in a fixed tick since the last step.
    pub fn released(&self, control: impl Control) -> bool {
        self.signal(&control).release.is_armed(self.reader)
    }

    /// How hard it is held: 0 or 1 for buttons, -1 to 1 for an axis, or an analog control's value.
    pub fn value(&self, control: impl Control) -> f32 {
        self.signal(&control).value
    }

    /// Two axes as one direction, no longer than 1, so that diagonals are no faster.
    pub fn vector(&self, x_axis: &str, y_axis: &str) -> Vec2 {
        vec2(self.value(x_axis), self.value(y_axis)).cap_magnitude(1.0)
    }

    /// Where the pointer is, in logical units from the top-left of the field.
    pub fn pointer(&self) -> Vec2 {
        self.state.pointer
    }

    /// How far the pointer moved, in logical units.
    pub fn pointer_motion(&self) -> Vec2 {
        self.state.pointer_motion.read(self.reader)
    }

    /// The fingers on the screen with their ids, in the order that they came down.
    pub fn touches(&self) -> impl Iterator<Item = (u64, Vec2)> {
        self.state.touches.iter().copied()
    }

    /// How far the wheel turned, in logical units, positive to the right and down.
    pub fn wheel(&self) -> Vec2 {
        self.state.wheel.read(self.reader)
    }

    /// How far the captured mouse moved, in device counts, positive to the right and down.
    pub fn look(&self) -> Vec2 {
        self.state.look.read(self.reader)
    }

    /// What was typed this frame, in the player's own layout and with key repeat.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// This frame's events in order, for drawing strokes or for "press the key to bind".
    pub fn events(&self) -> &[InputEvent] {
        &self.events
    }

    /// Hides the cursor and keeps it in the window, so that the mouse drives [`look`](Self::look).
    ///
    /// The window lets go while it has no focus, and takes hold again when it has.
    pub fn capture_cursor(&mut self) {
        self.state.captured = true;
    }

    /// Undoes [`capture_cursor`](Self::capture_cursor).
    pub fn release_cursor(&mut self) {
        self.state.captured = false;
    }

    /// Whether the game has asked to capture the cursor.
    pub fn is_cursor_captured(&self) -> bool {
        self.state.captured
    }

    /// The events that would let go of every button, finger and analog control.
    ///
    /// A loaded game holds what was held when it was saved. Whatever feeds it input sends those of
    /// these that the player is not really holding.
    pub fn releases(&self) -> impl Iterator<Item = InputEvent> {
        self.state.releases()
    }

    /// The bindings in force.
    pub fn bindings(&self) -> &Bindings {
        &self.bindings
    }

    /// Adds `bindings`, replacing those of the same names, whose values go back to 0.
    pub fn rebind(&mut self, bindings: Bindings) {
        for binding in bindings.list {
            self.state.actions.remove(&binding.name);
            self.bindings.set(binding);
        }
    }

    /// Adds those of `bindings` whose names are not bound yet.
    pub fn bind_defaults(&mut self, mut bindings: Bindings) {
        bindings.list.retain(|binding| self.bindings.get(&binding.name).is_none());
        bindings.list.into_iter().for_each(|binding| self.bindings.set(binding));
    }

    fn signal(&self, control: &impl Control) -> Signal {
        match control.source() {
            sealed::Source::Button(button) => self.state.buttons.get(&button).copied(),
            sealed::Source::Name(name) => {
                self.check_bound(name);
                self.state.actions.get(name).map(|action| action.signal)
            }
        }
        .unwrap_or_default()
    }

    fn check_bound(&self, name: &str) {
        if !self.bindings.contains(name) {
            let bound: Vec<_> = self.bindings.names().collect();
            let bound = if bound.is_empty() { "none".to_owned() } else { bound.join(", ") };
            self.warnings.give(format!(
                "no action or axis is named {name:?}, so it is never pressed; add it to the \
                 builder's `bindings`, or correct the name (bound: {bound})"
            ));
        }
    }

    /// Swaps the bindings and leaves the state alone, as a replay needs.
    pub(crate) fn replace_bindings(&mut self, bindings: Bindings) -> Bindings {
        std::mem::replace(&mut self.bindings, bindings)
    }

    pub(crate) fn apply(&mut self, event: &InputEvent) {
        if !event.is_valid() {
            return;
        }
        self.state.apply(event, &self.bindings);
        match event {
            InputEvent::Text(text) => self.text.push_str(text),
            InputEvent::Analog(name, _) => self.check_bound(name),
            _ => {}
        }
        if self.events.len() < Self::MAX_EVENTS {
            self.events.push(event.clone());
        }
    }

    pub(crate) fn open_fixed_step(&mut self) {
        self.reader = Reader::FixedStep;
    }

    pub(crate) fn close_fixed_step(&mut self) {
        self.reader = Reader::Frame;
        self.state.take_edges(1);
    }

    /// Keeps what was pressed in a pause menu from reaching the first fixed step after it.
    pub(crate) fn skip_fixed_steps(&mut self) {
        self.state.take_edges(u8::MAX);
    }

    pub(crate) fn close_frame(&mut self) {
        self.events.clear();
        self.text.clear();
        self.state.close_frame();
    }
}
