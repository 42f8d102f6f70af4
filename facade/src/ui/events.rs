//! What the player's input means to an interface, and what is left of it for the game.

use std::collections::BTreeSet;

use playhouse_kernel::{PadButton, PadEvent, PadId};
use playhouse_math::Vec2;
use playhouse_ui::{UiEvent, UiKey, UiState};
use serde::{Deserialize, Serialize};

use crate::{Button, InputEvent, Key, PointerButton};

/// A stick must lean this far to move the focus, and come back this far before it can again.
const PRESSED: f32 = 0.55;
const RELEASED: f32 = 0.3;
/// The seconds until a held direction first repeats, and between repeats.
const FIRST_REPEAT: f32 = 0.4;
const NEXT_REPEAT: f32 = 0.09;

/// What is held. The game's own input cannot tell, since it never sees what the interface takes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Devices {
    modifiers: BTreeSet<Key>,
    pad_buttons: BTreeSet<(PadId, PadButton)>,
    /// Those of them that went down for the interface.
    taken: BTreeSet<(PadId, PadButton)>,
    /// The direction that is held, and the seconds until it repeats.
    repeat: Option<(PadButton, f32)>,
    /// The finger that came down on a widget.
    finger: Option<u64>,
}

/// One frame's input, as the interface gets it.
#[derive(Debug, Default)]
pub(crate) struct Sorted {
    pub events: Vec<UiEvent>,
    /// The presses that the game did not get.
    pub withheld: Vec<Button>,
}

impl Sorted {
    /// Adds events, and says whether the interface takes the first.
    fn offer(&mut self, state: &UiState, events: impl IntoIterator<Item = UiEvent>) -> bool {
        let first = self.events.len();
        self.events.extend(events);
        first < self.events.len() && state.takes(&self.events)[first]
    }
}

impl Devices {
    /// Whether Ctrl or Cmd is held, for a shortcut. AltGr comes with Ctrl on Windows, and makes letters.
    pub fn commands(&self) -> bool {
        self.holds(&[Key::ControlLeft, Key::ControlRight, Key::SuperLeft, Key::SuperRight])
            && !self.holds(&[Key::AltRight])
    }

    pub fn holds_alt(&self) -> bool {
        self.holds(&[Key::AltLeft])
    }

    pub fn follow_modifiers(&mut self, event: &InputEvent) {
        match *event {
            InputEvent::Press(Button::Key(key)) if is_modifier(key) => {
                _ = self.modifiers.insert(key)
            }
            InputEvent::Release(Button::Key(key)) => _ = self.modifiers.remove(&key),
            InputEvent::FocusLost => self.modifiers.clear(),
            _ => {}
        }
    }

    /// The events that would let go of its keys and its finger.
    #[cfg(feature = "window")]
    pub fn releases(&self) -> impl Iterator<Item = InputEvent> {
        let keys = self.modifiers.iter().map(|&key| InputEvent::Release(key.into()));
        keys.chain(self.finger.map(InputEvent::TouchEnded))
    }

    fn holds(&self, keys: &[Key]) -> bool {
        keys.iter().any(|key| self.modifiers.contains(key))
    }

    /// Takes an interface's part out of a frame's input. A captured cursor points at no widget.
    pub fn sort(
        &mut self,
        state: &UiState,
        input: &mut Vec<InputEvent>,
        dt: f32,
        captured: bool,
    ) -> Sorted {
        let mut sorted = Sorted::default();
        if let Some((button, left)) = &mut self.repeat {
            *left -= dt;
            if *left <= 0.0 {
                *left = NEXT_REPEAT;
                sorted.events.extend(pad_meaning(*button).map(UiEvent::Pad));
            }
        }
        input.retain_mut(|event| !self.take(event, state, captured, &mut sorted));
        sorted
    }

    /// Whether the interface takes an event. A stick is put to rest instead.
    pub fn take(
        &mut self,
        event: &mut InputEvent,
        state: &UiState,
        captured: bool,
        sorted: &mut Sorted,
    ) -> bool {
        self.follow_modifiers(event);
        let named = |button: Button| serde_json::to_string(&button).ok().map(UiEvent::Button);
        match *event {
            InputEvent::Press(Button::Pad(button)) => {
                self.pad(PadId(0), &mut PadEvent::Button(button, 1.0), state, sorted)
            }
            InputEvent::Release(Button::Pad(button)) => {
                self.pad(PadId(0), &mut PadEvent::Button(button, 0.0), state, sorted)
            }
            InputEvent::Pad(pad, ref mut event) => self.pad(pad, event, state, sorted),
            InputEvent::Press(Button::Pointer(_)) | InputEvent::Wheel(_) if captured => false,
            InputEvent::Press(button) => {
                let meaning = match button {
                    Button::Key(key) => self.key_meaning(key),
                    Button::Pointer(PointerButton::Primary) => Some(UiEvent::PointerDown),
                    // A wheel that does not turn only asks whether the pointer is over a widget.
                    _ => Some(UiEvent::Wheel(0.0)),
                };
                let taken = sorted.offer(state, meaning.into_iter().chain(named(button)));
                sorted.withheld.extend(taken.then_some(button));
                taken
            }
            InputEvent::Repeat(Key::Enter | Key::NumpadEnter | Key::Space | Key::Escape) => false,
            InputEvent::Repeat(key) => sorted.offer(state, self.key_meaning(key)),
            InputEvent::Text(ref text) => sorted.offer(state, [UiEvent::Text(text.clone())]),
            InputEvent::Preedit(ref text, _) => {
                sorted.offer(state, [UiEvent::Composing(text.clone())])
            }
            InputEvent::Wheel(by) => sorted.offer(state, [UiEvent::Wheel(by.y)]),
            InputEvent::Touch(id, at) | InputEvent::Pen(id, at) if self.finger == Some(id) => {
                sorted.events.push(UiEvent::PointerMoved(at));
                true
            }
            InputEvent::Touch(id, at) | InputEvent::Pen(id, at) => {
                let taken = state.takes(&[UiEvent::FingerDown(at)])[0];
                if taken && self.finger.is_none() {
                    self.finger = Some(id);
                    sorted.events.push(UiEvent::FingerDown(at));
                }
                taken
            }
            // The game hears the rest too: it must know where the pointer is, and what was let go.
            _ => {
                self.overhear(event, captured, &mut sorted.events);
                false
            }
        }
    }

    fn overhear(&mut self, event: &InputEvent, captured: bool, events: &mut Vec<UiEvent>) {
        match *event {
            InputEvent::PointerMoved(to) if !captured => events.push(UiEvent::PointerMoved(to)),
            InputEvent::Release(Button::Pointer(PointerButton::Primary)) => {
                events.push(UiEvent::PointerUp)
            }
            InputEvent::TouchEnded(id) if self.finger == Some(id) => {
                self.finger = None;
                events.push(UiEvent::PointerUp);
            }
            InputEvent::FocusLost => {
                *self = Self::default();
                events.push(UiEvent::Cancel);
            }
            _ => {}
        }
    }

    fn pad(
        &mut self,
        pad: PadId,
        event: &mut PadEvent,
        state: &UiState,
        sorted: &mut Sorted,
    ) -> bool {
        let mut taken = false;
        for (button, value) in event.values() {
            let key = (pad, button);
            if value < RELEASED {
                self.pad_buttons.remove(&key);
                self.taken.remove(&key);
                self.repeat.take_if(|(held, _)| *held == button);
            }
            let meaning = pad_meaning(button).map(UiEvent::Pad);
            let mut events =
                meaning.into_iter().chain(serde_json::to_string(&button).ok().map(UiEvent::Button));
            if value >= PRESSED && self.pad_buttons.insert(key) {
                if sorted.offer(state, events) {
                    self.taken.insert(key);
                    sorted.withheld.push(button.into());
                    self.repeat = is_direction(button).then_some((button, FIRST_REPEAT));
                }
            } else if value > 0.0 && !self.pad_buttons.contains(&key) {
                // On its way down, a trigger or a stick would count for the game first.
                taken |= events.next().is_some_and(|first| state.takes(&[first])[0]);
            }
            taken |= self.taken.contains(&key);
        }
        match event {
            PadEvent::Stick(_, tilt) if taken => *tilt = Vec2::zeros(),
            _ => return taken,
        }
        false
    }

    fn key_meaning(&self, key: Key) -> Option<UiEvent> {
        let (shift, commands) = (self.holds(&[Key::ShiftLeft, Key::ShiftRight]), self.commands());
        let by_words = commands || self.holds_alt();
        let meaning = match key {
            Key::Up => UiKey::Up,
            Key::Down => UiKey::Down,
            Key::Left if by_words => UiKey::WordLeft,
            Key::Right if by_words => UiKey::WordRight,
            Key::Left => UiKey::Left,
            Key::Right => UiKey::Right,
            Key::Enter | Key::NumpadEnter => UiKey::Accept,
            Key::Space => UiKey::Space,
            Key::Escape => UiKey::Back,
            Key::Tab => match (commands, shift) {
                (false, false) => UiKey::Next,
                (false, true) => UiKey::Previous,
                (true, false) => UiKey::NextTab,
                (true, true) => UiKey::PreviousTab,
            },
            Key::PageUp => UiKey::PageUp,
            Key::PageDown => UiKey::PageDown,
            Key::Home => UiKey::Home,
            Key::End => UiKey::End,
            Key::Backspace => UiKey::Backspace,
            Key::Delete => UiKey::Delete,
            Key::A if commands => UiKey::SelectAll,
            Key::C if commands => UiKey::Copy,
            Key::X if commands => UiKey::Cut,
            _ => return None,
        };
        let selects = shift && matches!(key, Key::Left | Key::Right | Key::Home | Key::End);
        Some(if selects { UiEvent::Select(meaning) } else { UiEvent::Key(meaning) })
    }
}

fn is_modifier(key: Key) -> bool {
    (Key::ShiftLeft..=Key::SuperRight).contains(&key)
}

fn is_direction(button: PadButton) -> bool {
    matches!(pad_meaning(button), Some(UiKey::Up | UiKey::Down | UiKey::Left | UiKey::Right))
}

fn pad_meaning(button: PadButton) -> Option<UiKey> {
    Some(match button {
        PadButton::DpadUp | PadButton::LeftStickUp => UiKey::Up,
        PadButton::DpadDown | PadButton::LeftStickDown => UiKey::Down,
        PadButton::DpadLeft | PadButton::LeftStickLeft => UiKey::Left,
        PadButton::DpadRight | PadButton::LeftStickRight => UiKey::Right,
        PadButton::South => UiKey::Accept,
        PadButton::East => UiKey::Back,
        PadButton::LeftBumper => UiKey::PreviousTab,
        PadButton::RightBumper => UiKey::NextTab,
        PadButton::LeftTrigger => UiKey::PageUp,
        PadButton::RightTrigger => UiKey::PageDown,
        _ => return None,
    })
}
