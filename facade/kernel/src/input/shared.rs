//! Players whose input comes from other machines, a frame at a time.

use std::collections::BTreeSet;

use playhouse_math::__sort::CompactSort;
use playhouse_math::{Vec2, vec2};

use super::controls::Controls;
use super::player_frame::{ControlState, PlayerFrame};
use super::sealed::Source;
use super::signal::{Reader, Signal};
use super::state::InputState;
use super::{Button, Device, Input, InputEvent, PlayerEvent, PlayerId};

/// The steps in a value of 1, and in a count of the mouse.
const VALUE_STEPS: f32 = 128.0;
const LOOK_STEPS: f32 = 8.0;

/// A number for a control that needs no list of names, since components add to that as they begin.
pub(super) fn id_of(source: &Source<'_>) -> u32 {
    match *source {
        Source::Name(name) => crc32fast::hash(name.as_bytes()) | 1 << 31,
        Source::Button(Button::Key(key)) => key as u32,
        Source::Button(Button::Pointer(button)) => 1 << 16 | button as u32,
        Source::Button(Button::Pad(button)) => 2 << 16 | button as u32,
    }
}

impl Controls {
    fn tell(&mut self, states: &[ControlState]) {
        let ids: BTreeSet<_> =
            self.told.keys().copied().chain(states.iter().map(|it| it.id)).collect();
        for id in ids {
            let state = states.iter().find(|it| it.id == id).copied().unwrap_or_default();
            let signal = self.told.entry(id).or_default();
            if state.was_pressed {
                signal.set(0.0);
                signal.set(1.0);
            }
            signal.change(f32::from(state.value) / VALUE_STEPS, state.is_down && state.value != 0);
        }
    }
}

impl InputState {
    pub(super) fn apply_player(
        &mut self,
        player: PlayerId,
        frame: &PlayerFrame,
    ) -> Option<PlayerEvent> {
        let seat = self.seats.entry(player).or_default();
        let was_online = std::mem::replace(&mut seat.is_online, !frame.has_left);
        let news = match (was_online, seat.is_online, seat.joined) {
            (false, true, false) => Some(PlayerEvent::Joined(player)),
            (true, false, true) => Some(PlayerEvent::Left(player)),
            _ => None,
        };
        seat.joined ^= news.is_some();
        seat.controls.tell(&frame.controls);
        let [pointer, look, wheel] = frame.motion.map(|[x, y]| vec2(x.into(), y.into()));
        let has_moved = seat.controls.pointer != pointer;
        for controls in [&mut seat.controls, &mut self.everyone] {
            if has_moved {
                controls.move_pointer(pointer);
            }
            controls.look.add(look / LOOK_STEPS);
            controls.wheel.add(wheel);
        }

        // Together, the strongest pull on each control counts.
        let mut all: Vec<ControlState> = Vec::new();
        for (&id, signal) in self.seats.values().flat_map(|seat| &seat.controls.told) {
            let was_pressed = frame.controls.iter().any(|it| it.id == id && it.was_pressed);
            all.push(ControlState { was_pressed, ..state_of(id, signal) });
        }
        all.compact_sort_by_key(|it| std::cmp::Reverse(it.value.unsigned_abs()));
        self.everyone.tell(&all);
        news
    }
}

fn state_of(id: u32, signal: &Signal) -> ControlState {
    let was_pressed = signal.press.is_armed(Reader::FixedStep);
    let value = (signal.value * VALUE_STEPS).round() as i16;
    ControlState { id, value, is_down: signal.is_down() && value != 0, was_pressed }
}

impl Input {
    /// Whether this is a frame of an online match, which every machine runs alike.
    pub fn is_shared(&self) -> bool {
        self.state.is_shared
    }

    /// What has been done at this machine since the last call, with the pointer moved by `shift`.
    #[doc(hidden)]
    pub fn take_player_frame(&mut self, shift: Vec2) -> PlayerFrame {
        let Controls { actions, buttons, pointer, look, wheel, .. } = &self.state.everyone;
        let actions =
            actions.iter().map(|(name, it)| state_of(id_of(&Source::Name(name)), &it.signal));
        let buttons =
            buttons.iter().map(|(&button, it)| state_of(id_of(&Source::Button(button)), it));
        let controls = actions.chain(buttons).filter(|it| it.value != 0 || it.was_pressed);
        let motion = [pointer + shift, look.unseen * LOOK_STEPS, wheel.unseen];
        let frame = PlayerFrame {
            has_left: false,
            controls: controls.take(PlayerFrame::MOST_CONTROLS).collect(),
            motion: motion.map(|it| [it.x.round() as i16, it.y.round() as i16]),
        };
        self.skip_fixed_steps();
        frame
    }

    /// Presses an action and lets it go, as a button on the screen does.
    #[doc(hidden)]
    pub fn tap_action(&mut self, action: &str) {
        for value in [1.0, 0.0] {
            self.apply(&InputEvent::Analog(action.to_owned(), value));
        }
    }

    /// Gives every device to one player, for their prompts and rumbles.
    #[doc(hidden)]
    pub fn assign_all(&mut self, player: PlayerId) {
        let pads: Vec<_> = self.state.pads.keys().map(|&pad| Device::Pad(pad)).collect();
        pads.into_iter().chain([Device::Keyboard]).for_each(|device| self.assign(player, device));
    }

    /// The input of this machine alone, to put back once shared frames have run.
    pub(crate) fn take_own(&mut self) -> Self {
        let (events, text) = (std::mem::take(&mut self.events), std::mem::take(&mut self.text));
        let repeats = std::mem::take(&mut self.repeats);
        Self { state: self.state.clone(), events, text, repeats, ..Self::default() }
    }

    /// The game still says whether the cursor is captured.
    pub(crate) fn put_own(&mut self, own: Self) {
        self.state = InputState { captured: self.state.captured, ..own.state };
        (self.events, self.text, self.repeats) = (own.events, own.text, own.repeats);
    }

    pub(crate) fn share(&mut self) {
        self.state.is_shared = true;
    }
}
