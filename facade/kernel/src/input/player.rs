//! Reading one player's input, or everyone's.

use std::sync::LazyLock;

use playhouse_math::{Vec2, vec2};

use super::controls::Controls;
use super::sealed::Source;
use super::shared::id_of;
use super::signal::{Reader, Signal};
use super::state::Seat;
use super::{
    Button, Control, Device, Finger, Input, InputDeviceKind, PadId, PadKind, PlayerId, PointerKind,
    Stick,
};

/// What one player is doing, from [`Input::player`]. It answers the same questions as [`Input`].
///
/// The pointer, the fingers and typed text belong to whoever owns [`Device::Keyboard`].
#[derive(Clone, Copy, Debug)]
pub struct PlayerInput<'a> {
    input: &'a Input,
    player: Option<PlayerId>,
    seat: Option<&'a Seat>,
    controls: &'a Controls,
}

impl<'a> PlayerInput<'a> {
    pub(super) fn new(input: &'a Input, player: Option<PlayerId>) -> Self {
        static NOBODY: LazyLock<Controls> = LazyLock::new(Controls::default);
        let seat = player.and_then(|player| input.state.seats.get(&player));
        let controls = match (player, seat) {
            (None, _) => &input.state.everyone,
            (_, Some(seat)) => &seat.controls,
            (_, None) => &NOBODY,
        };
        Self { input, player, seat, controls }
    }

    /// As [`Input::down`].
    pub fn down(self, control: impl Control) -> bool {
        self.signal(&control).is_down()
    }

    /// As [`Input::pressed`].
    pub fn pressed(self, control: impl Control) -> bool {
        self.signal(&control).press.is_armed(self.input.reader)
    }

    /// As [`Input::released`].
    pub fn released(self, control: impl Control) -> bool {
        self.signal(&control).release.is_armed(self.input.reader)
    }

    /// As [`Input::repeated`].
    pub fn repeated(self, control: impl Control) -> bool {
        let signal = self.signal(&control);
        let is_its = |key: Button| match control.source() {
            Source::Button(button) => button == key,
            Source::Name(name) => {
                self.controls.actions.get(name).is_some_and(|action| action.held.contains(&key))
            }
        };
        let repeats = self.input.reader == Reader::Frame
            && signal.is_down()
            && self.input.repeats.iter().any(|&key| is_its(key.into()));
        repeats || signal.press.is_armed(self.input.reader)
    }

    /// As [`Input::value`].
    pub fn value(self, control: impl Control) -> f32 {
        self.signal(&control).value
    }

    /// As [`Input::vector`].
    pub fn vector(self, x_axis: &str, y_axis: &str) -> Vec2 {
        vec2(self.value(x_axis), self.value(y_axis)).cap_magnitude(1.0)
    }

    /// As [`Input::stick`].
    pub fn stick(self, stick: Stick) -> Vec2 {
        let [left, right, down, up] = stick.directions().map(|direction| self.value(direction));
        vec2(right - left, up - down).cap_magnitude(1.0)
    }

    /// As [`Input::pressed_buttons`].
    pub fn pressed_buttons(self) -> impl Iterator<Item = Button> + use<'a> {
        let (buttons, reader) = (self.controls.buttons.iter(), self.input.reader);
        buttons.filter(move |(_, signal)| signal.press.is_armed(reader)).map(|(button, _)| *button)
    }

    /// As [`Input::pointer`].
    pub fn pointer(self) -> Vec2 {
        self.controls.pointer
    }

    /// As [`Input::pointer_kind`].
    pub fn pointer_kind(self) -> PointerKind {
        self.controls.pointer_kind
    }

    /// As [`Input::pointer_motion`].
    pub fn pointer_motion(self) -> Vec2 {
        self.controls.pointer_motion.read(self.input.reader)
    }

    /// As [`Input::fingers`].
    pub fn fingers(self) -> impl Iterator<Item = Finger> + use<'a> {
        self.controls.touches.iter().map(move |&(id, position)| {
            let is_pen = self.controls.pens.contains(&id);
            Finger {
                id,
                position,
                kind: if is_pen { PointerKind::Pen } else { PointerKind::Touch },
            }
        })
    }

    /// As [`Input::wheel`].
    pub fn wheel(self) -> Vec2 {
        self.controls.wheel.read(self.input.reader)
    }

    /// As [`Input::look`].
    pub fn look(self) -> Vec2 {
        self.controls.look.read(self.input.reader)
    }

    /// As [`Input::text`].
    pub fn text(self) -> &'a str {
        if self.owns(Device::Keyboard) { self.input.text() } else { "" }
    }

    /// As [`Input::last_device`].
    pub fn last_device(self) -> InputDeviceKind {
        self.controls.last_device
    }

    /// As [`Input::button_for`].
    pub fn button_for(self, action: &str) -> Option<Button> {
        self.input.check_bound(action);
        let bindings = self.input.bindings();
        let key = bindings.keys_of(action, self.player).and_then(|keys| keys.first().copied());
        let pad = bindings.pad_of(action, self.player).and_then(|pad| pad.first().copied());
        let pad = pad.map(Button::Pad);
        if matches!(self.last_device(), InputDeviceKind::Pad(_)) {
            pad.or(key)
        } else {
            key.or(pad)
        }
    }

    /// As [`Input::button_name`].
    pub fn button_name(self, action: &str) -> Option<&'static str> {
        let kind = match self.last_device() {
            InputDeviceKind::Pad(kind) => kind,
            _ => self.pads().next().map_or(PadKind::Generic, |pad| pad.1),
        };
        Some(self.button_for(action)?.name(kind))
    }

    /// Whether this player has joined or been given a device, and has not been removed.
    pub fn has_joined(self) -> bool {
        self.player.is_none() || self.seat.is_some_and(|seat| seat.joined)
    }

    /// Whether the device is this player's.
    pub fn owns(self, device: impl Into<Device>) -> bool {
        self.player.is_none() || self.seat.is_some_and(|it| it.devices.contains(&device.into()))
    }

    /// This player's pads that are plugged in, in the order of their numbers.
    pub fn pads(self) -> impl Iterator<Item = (PadId, PadKind)> + use<'a> {
        let all = self.input.state.pads.iter().map(|(pad, kind)| (*pad, *kind));
        all.filter(move |&(pad, _)| self.owns(pad))
    }

    fn signal(self, control: &impl Control) -> Signal {
        match control.source() {
            source if self.input.is_shared() => {
                if let Source::Name(name) = source {
                    self.input.check_bound(name);
                }
                self.controls.told.get(&id_of(&source)).copied()
            }
            Source::Button(button) => self.controls.buttons.get(&button).copied(),
            Source::Name(name) => {
                self.input.check_bound(name);
                self.controls.actions.get(name).map(|action| action.signal)
            }
        }
        .unwrap_or_default()
    }
}
