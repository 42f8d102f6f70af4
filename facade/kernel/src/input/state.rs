//! The part of the input that lasts between frames, and so is saved.

use std::collections::{BTreeMap, BTreeSet};

use playhouse_math::Vec2;
use serde::{Deserialize, Serialize};

use super::bindings::Binding;
use super::signal::{Motion, Signal};
use super::{Bindings, Button, InputEvent, PointerButton};

const MAX_TOUCHES: usize = 32;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct InputState {
    pub(super) buttons: BTreeMap<Button, Signal>,
    pub(super) actions: BTreeMap<String, Action>,
    pub(super) pointer: Vec2,
    /// Whether `pointer` is a real place; the way there from the initial (0, 0) is no motion.
    pointer_known: bool,
    pub(super) pointer_motion: Motion,
    pub(super) wheel: Motion,
    pub(super) look: Motion,
    pub(super) touches: Vec<(u64, Vec2)>,
    /// The finger that drives the pointer.
    primary_touch: Option<u64>,
    pub(super) captured: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Action {
    pub signal: Signal,
    /// Its buttons that went down since it was bound.
    held: BTreeSet<Button>,
    analog: f32,
}

impl Action {
    fn refresh(&mut self, binding: &Binding) {
        let pull = |buttons: &[Button]| f32::from(buttons.iter().any(|b| self.held.contains(b)));
        let digital = pull(&binding.buttons) - pull(&binding.negative);
        self.signal.set(if digital == 0.0 { self.analog } else { digital });
    }
}

impl InputState {
    pub(super) fn apply(&mut self, event: &InputEvent, bindings: &Bindings) {
        let finger = Button::Pointer(PointerButton::Primary);
        match *event {
            InputEvent::Press(button) => self.press(button, bindings),
            InputEvent::Release(button) => self.release(button, bindings),
            InputEvent::PointerMoved(place) => self.move_pointer(place),
            InputEvent::Touch(id, place) => {
                if let Some(touch) = self.touches.iter_mut().find(|touch| touch.0 == id) {
                    touch.1 = place;
                } else if self.touches.len() < MAX_TOUCHES {
                    self.touches.push((id, place));
                    if self.touches.len() == 1 {
                        (self.primary_touch, self.pointer_known) = (Some(id), false);
                        self.press(finger, bindings);
                    }
                }
                if self.primary_touch == Some(id) {
                    self.move_pointer(place);
                }
            }
            InputEvent::TouchEnded(id) => {
                self.touches.retain(|touch| touch.0 != id);
                if self.primary_touch.take_if(|primary| *primary == id).is_some() {
                    self.release(finger, bindings);
                }
            }
            InputEvent::Wheel(delta) => self.wheel.add(delta),
            InputEvent::Look(delta) => self.look.add(delta),
            InputEvent::Analog(ref name, value) => {
                if let Some(binding) = bindings.get(name) {
                    let action = self.actions.entry(name.clone()).or_default();
                    action.analog = value;
                    action.refresh(binding);
                }
            }
            InputEvent::FocusLost => {
                self.touches.clear();
                self.primary_touch = None;
                self.buttons.values_mut().for_each(|signal| signal.set(0.0));
                for action in self.actions.values_mut() {
                    action.held.clear();
                    action.analog = 0.0;
                    action.signal.set(0.0);
                }
            }
            InputEvent::Text(_) => {}
        }
    }

    fn move_pointer(&mut self, place: Vec2) {
        if self.pointer_known {
            self.pointer_motion.add(place - self.pointer);
        }
        (self.pointer, self.pointer_known) = (place, true);
    }

    fn press(&mut self, button: Button, bindings: &Bindings) {
        let signal = self.buttons.entry(button).or_default();
        if signal.value != 0.0 {
            return;
        }
        signal.set(1.0);
        for binding in &bindings.list {
            if binding.buttons.contains(&button) || binding.negative.contains(&button) {
                let action = self.actions.entry(binding.name.clone()).or_default();
                action.held.insert(button);
                action.refresh(binding);
            }
        }
    }

    fn release(&mut self, button: Button, bindings: &Bindings) {
        if let Some(signal) = self.buttons.get_mut(&button) {
            signal.set(0.0);
        }
        for (name, action) in &mut self.actions {
            if action.held.remove(&button) {
                match bindings.get(name) {
                    Some(binding) => action.refresh(binding),
                    None => action.signal.set(0.0),
                }
            }
        }
    }

    /// The events that would let go of every button, finger and analog control.
    pub(super) fn releases(&self) -> impl Iterator<Item = InputEvent> {
        let buttons = self.buttons.iter().filter(|(_, signal)| signal.value != 0.0);
        let analog = self.actions.iter().filter(|(_, action)| action.analog != 0.0);
        (buttons.map(|(button, _)| InputEvent::Release(*button)))
            .chain(self.touches.iter().map(|touch| InputEvent::TouchEnded(touch.0)))
            .chain(analog.map(|(name, _)| InputEvent::Analog(name.clone(), 0.0)))
    }

    fn signals(&mut self) -> impl Iterator<Item = &mut Signal> {
        self.buttons.values_mut().chain(self.actions.values_mut().map(|action| &mut action.signal))
    }

    fn motions(&mut self) -> [&mut Motion; 3] {
        [&mut self.pointer_motion, &mut self.wheel, &mut self.look]
    }

    pub(super) fn take_edges(&mut self, count: u8) {
        self.signals().for_each(|signal| signal.take_edges(count));
        self.motions().into_iter().for_each(|motion| motion.unseen = Vec2::zeros());
    }

    pub(super) fn close_frame(&mut self) {
        self.signals().for_each(Signal::close_frame);
        self.motions().into_iter().for_each(|motion| motion.this_frame = Vec2::zeros());
        self.buttons.retain(|_, signal| !signal.is_idle());
        self.actions.retain(|_, action| !action.signal.is_idle() || !action.held.is_empty());
    }
}
