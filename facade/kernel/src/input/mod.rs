//! Keys, the pointer, gamepads, players, and named actions and axes.

mod binding;
mod bindings;
mod button;
mod controls;
mod device;
mod event;
mod pad;
mod player;
mod player_frame;
mod players;
mod shared;
mod signal;
mod state;
mod typing;

use playhouse_math::Vec2;

pub use bindings::Bindings;
pub(crate) use bindings::Layers;
pub use button::{Button, Key, PointerButton};
use controls::Controls;
pub use device::{Device, Finger, InputDeviceKind, PlayerEvent, PlayerId, PointerKind};
pub use event::InputEvent;
pub use pad::{PadButton, PadEvent, PadId, PadKind, Stick};
pub use player::PlayerInput;
pub use player_frame::{ControlState, PlayerFrame};
use signal::Reader;
pub(crate) use state::InputState;

use crate::warnings::Warnings;

/// What the player is doing, read with [`world.input()`](crate::KernelExt::input).
///
/// Each question takes a [`Key`], a [`PointerButton`], a [`PadButton`] or the name of an action or
/// axis, and answers for all devices together; [`player`](Self::player) answers for one player. A name
/// that is not bound reads as 0 and `false`, and is warned of once. Reading consumes nothing: every
/// tick of a frame sees the same presses, and in fixed ticks each press shows in exactly one step.
#[derive(Debug, Default)]
pub struct Input {
    bindings: Layers,
    pub(crate) state: InputState,
    reader: Reader,
    events: Vec<InputEvent>,
    text: String,
    /// The keys that the system repeated in this frame.
    repeats: Vec<Key>,
    warnings: Warnings,
}

/// What [`Input`] can be asked about: a [`Key`], a [`PointerButton`], a [`PadButton`], a [`Button`]
/// or a name.
pub trait Control: sealed::Sealed {}

impl<T: sealed::Sealed> Control for T {}

mod sealed {
    use super::{Button, Key, PadButton, PointerButton};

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

    buttons!(Key, PointerButton, PadButton, Button);
}

impl Input {
    /// The most events that [`events`](Self::events) lists for one frame. Later ones still count.
    pub const MAX_EVENTS: usize = 1024;

    pub(crate) fn new(bindings: Bindings, warnings: Warnings) -> Self {
        Self { bindings: Layers::new(bindings), warnings, ..Self::default() }
    }

    /// Whether it is held.
    pub fn down(&self, control: impl Control) -> bool {
        self.everyone().down(control)
    }

    /// Whether it went down since the last frame, or in a fixed tick since the last step.
    pub fn pressed(&self, control: impl Control) -> bool {
        self.everyone().pressed(control)
    }

    /// Whether it came up since the last frame, or in a fixed tick since the last step.
    pub fn released(&self, control: impl Control) -> bool {
        self.everyone().released(control)
    }

    /// Whether it was [`pressed`](Self::pressed), or the system repeated its key in this frame, as
    /// Backspace in a text field wants. Fixed ticks see no repeats.
    pub fn repeated(&self, control: impl Control) -> bool {
        self.everyone().repeated(control)
    }

    /// How hard it is held: 0 or 1 for buttons, -1 to 1 for an axis, or an analog control's value.
    pub fn value(&self, control: impl Control) -> f32 {
        self.everyone().value(control)
    }

    /// Two axes as one direction, no longer than 1, so that diagonals are no faster.
    pub fn vector(&self, x_axis: &str, y_axis: &str) -> Vec2 {
        self.everyone().vector(x_axis, y_axis)
    }

    /// A stick's tilt, no longer than 1, positive to the right and up.
    pub fn stick(&self, stick: Stick) -> Vec2 {
        self.everyone().stick(stick)
    }

    /// Every key and button that was [`pressed`](Self::pressed), for "press the button to bind".
    pub fn pressed_buttons(&self) -> impl Iterator<Item = Button> {
        self.everyone().pressed_buttons()
    }

    /// The gamepads that are plugged in, in the order of their numbers.
    pub fn pads(&self) -> impl Iterator<Item = (PadId, PadKind)> {
        self.everyone().pads()
    }

    /// The sort of device that was last pressed, tilted or looked with.
    pub fn last_device(&self) -> InputDeviceKind {
        self.everyone().last_device()
    }

    /// The first button of `action` on the device last used, or else on any other.
    pub fn button_for(&self, action: &str) -> Option<Button> {
        self.everyone().button_for(action)
    }

    /// What the player calls [that button](Self::button_for), for a prompt: `"E"`, `"X"`, `"Square"`.
    pub fn button_name(&self, action: &str) -> Option<&'static str> {
        self.everyone().button_name(action)
    }

    /// Where the pointer is, in logical units from the top-left of the field.
    pub fn pointer(&self) -> Vec2 {
        self.everyone().pointer()
    }

    /// What last moved or pressed the pointer. At first it is the mouse.
    pub fn pointer_kind(&self) -> PointerKind {
        self.everyone().pointer_kind()
    }

    /// How far the pointer moved, in logical units.
    pub fn pointer_motion(&self) -> Vec2 {
        self.everyone().pointer_motion()
    }

    /// The fingers on the screen with their ids, in the order that they came down.
    pub fn touches(&self) -> impl Iterator<Item = (u64, Vec2)> {
        self.state.everyone.touches.iter().copied()
    }

    /// The same as [`touches`](Self::touches), and whether each is a finger or a pen.
    pub fn fingers(&self) -> impl Iterator<Item = Finger> {
        self.everyone().fingers()
    }

    /// How far the wheel turned, in logical units, positive to the right and down.
    pub fn wheel(&self) -> Vec2 {
        self.everyone().wheel()
    }

    /// How far the captured mouse moved, in device counts, positive to the right and down.
    pub fn look(&self) -> Vec2 {
        self.everyone().look()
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

    /// Undoes [`capture_cursor`](Self::capture_cursor), except in a [shared](Self::is_shared)
    /// frame, where one player would let go for all.
    pub fn release_cursor(&mut self) {
        self.state.captured &= self.is_shared();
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
        self.state.everyone.releases()
    }

    /// The bindings in force.
    pub fn bindings(&self) -> &Bindings {
        &self.bindings.in_force
    }

    /// Adds `bindings` as the player's choice, replacing those of the same names, whose values go
    /// back to 0. Keys replace keys, and pad buttons replace pad buttons.
    pub fn rebind(&mut self, bindings: Bindings) {
        for binding in bindings.list {
            self.forget(&binding.name);
            self.bindings.rebind(binding);
        }
    }

    /// Adds those of `bindings` whose names are not bound yet, and gives their pad buttons to names
    /// that have only keys. A name that the game bound to nothing stays so.
    pub fn bind_defaults(&mut self, bindings: Bindings) {
        self.bindings.add_defaults(&bindings);
    }

    /// Only what [`rebind`](Self::rebind) has changed: the part to keep in a settings file, so that
    /// an update of the game can still change the rest. While a replay plays, it is the replay's.
    pub fn rebindings(&self) -> &Bindings {
        &self.bindings.rebound
    }

    /// Makes these the only [`rebindings`](Self::rebindings): any other name goes back to the game's
    /// own binding. With `Bindings::new()` it is "reset to defaults". What does not change stays held.
    pub fn set_rebindings(&mut self, bindings: &Bindings) {
        let mut new = Layers::new(self.bindings.defaults.clone());
        bindings.list.iter().for_each(|binding| new.rebind(binding.clone()));
        let old = self.replace_bindings(new).in_force;
        for name in old.names() {
            if !old.named(name).eq(self.bindings().named(name)) {
                self.forget(name);
            }
        }
    }

    fn forget(&mut self, name: &str) {
        self.state.all_controls().for_each(|controls| drop(controls.actions.remove(name)));
    }

    fn everyone(&self) -> PlayerInput<'_> {
        PlayerInput::new(self, None)
    }

    fn check_bound(&self, name: &str) {
        if !self.bindings().contains(name) {
            let bound: Vec<_> = self.bindings().names().collect();
            let bound = if bound.is_empty() { "none".to_owned() } else { bound.join(", ") };
            self.warnings.give(format!(
                "no action or axis is named {name:?}, so it is never pressed; add it to the \
                 builder's `bindings`, or correct the name (bound: {bound})"
            ));
        }
    }

    /// Swaps the bindings and leaves the state alone, as a replay needs.
    pub(crate) fn replace_bindings(&mut self, bindings: Layers) -> Layers {
        std::mem::replace(&mut self.bindings, bindings)
    }

    /// The bindings in their layers, if the player has changed any.
    pub(crate) fn changed_layers(&self) -> Option<Layers> {
        (!self.bindings.rebound.list.is_empty()).then(|| self.bindings.clone())
    }

    /// Puts the player's bindings back after a replay.
    pub(crate) fn restore_bindings(&mut self, own: Layers) {
        let recorded = self.replace_bindings(own);
        self.bindings.add_names_of(&recorded);
    }

    /// Takes one event, and says what it means for a player.
    pub(crate) fn apply(&mut self, event: &InputEvent) -> Option<PlayerEvent> {
        if !event.is_valid() || matches!(event, InputEvent::Outside(..)) {
            return None;
        }
        match event {
            InputEvent::Text(text) => self.text.push_str(text),
            InputEvent::Analog(name, _) => self.check_bound(name),
            InputEvent::Repeat(key) if !self.repeats.contains(key) => self.repeats.push(*key),
            _ => {}
        }
        if self.events.len() < Self::MAX_EVENTS {
            self.events.push(event.clone());
        }
        self.state.apply(event, &self.bindings.in_force)
    }

    pub(crate) fn open_fixed_step(&mut self) {
        self.reader = Reader::FixedStep;
    }

    pub(crate) fn close_fixed_step(&mut self) {
        self.reader = Reader::Frame;
        self.state.all_controls().for_each(|controls| controls.take_edges(1));
    }

    /// Keeps what was pressed in a pause menu from reaching the first fixed step after it.
    pub(crate) fn skip_fixed_steps(&mut self) {
        self.state.all_controls().for_each(|controls| controls.take_edges(u8::MAX));
    }

    pub(crate) fn close_frame(&mut self) {
        self.events.clear();
        self.text.clear();
        self.repeats.clear();
        self.state.all_controls().for_each(Controls::close_frame);
    }
}
