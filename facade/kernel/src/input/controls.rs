//! What is held and what has moved, for everyone together or for one player.

use std::collections::{BTreeMap, BTreeSet};

use playhouse_math::Vec2;
use serde::{Deserialize, Serialize};

use super::signal::{Motion, Signal, is_default};
use super::{
    Bindings, Button, InputDeviceKind, InputEvent, PadButton, PadEvent, PadId, PlayerId,
    PointerButton, PointerKind,
};

const MAX_TOUCHES: usize = 32;

/// The bindings, as one set of controls sees them.
#[derive(Clone, Copy)]
pub(super) struct Rules<'a> {
    pub bindings: &'a Bindings,
    /// Whose controls they are; everyone's if `None`.
    pub player: Option<PlayerId>,
    /// Whether the common keys count, or only the player's own.
    pub has_keyboard: bool,
}

impl Rules<'_> {
    /// Whether any key of `name` that passes `test` pulls it down, and whether any pulls it up.
    fn pulls(&self, name: &str, test: impl Fn(&Button) -> bool) -> (bool, bool) {
        let own = self.bindings.get(name, self.player).is_some_and(|it| it.keys.is_some());
        let whose = if own || !self.has_keyboard { self.player } else { None };
        let counted =
            self.bindings.named(name).filter(|it| self.player.is_none() || it.player == whose);
        counted.filter_map(|binding| binding.keys.as_ref()).fold(
            (false, false),
            |(down, up), keys| {
                (down || keys.negative.iter().any(&test), up || keys.positive.iter().any(&test))
            },
        )
    }
}

type PadValues = BTreeMap<(PadId, PadButton), f32>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Controls {
    pub buttons: BTreeMap<Button, Signal>,
    pub actions: BTreeMap<String, Action>,
    pub pointer: Vec2,
    /// Whether `pointer` is a real place; the way there from the initial (0, 0) is no motion.
    pointer_known: bool,
    pub pointer_motion: Motion,
    pub wheel: Motion,
    pub look: Motion,
    pub touches: Vec<(u64, Vec2)>,
    /// The finger that drives the pointer.
    primary_touch: Option<u64>,
    /// Those of `touches` that are pens.
    #[serde(skip_serializing_if = "is_default")]
    pub pens: BTreeSet<u64>,
    #[serde(skip_serializing_if = "is_default")]
    pub pointer_kind: PointerKind,
    #[serde(skip_serializing_if = "is_default")]
    pub last_device: InputDeviceKind,
    /// What is not at rest on each pad.
    #[serde(skip_serializing_if = "is_default")]
    pad_values: PadValues,
    /// The actions and buttons of an online match, by their ids.
    #[serde(skip_serializing_if = "is_default")]
    pub told: BTreeMap<u32, Signal>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Action {
    pub signal: Signal,
    /// Its buttons that went down since it was bound.
    pub held: BTreeSet<Button>,
    analog: f32,
    /// How hard each of its pad buttons pulls, and which way.
    #[serde(default, skip_serializing_if = "is_default")]
    pad_pulls: PadValues,
}

impl Action {
    fn refresh(&mut self, name: &str, rules: Rules<'_>) {
        let (down, up) = rules.pulls(name, |button| self.held.contains(button));
        let digital = f32::from(up) - f32::from(down);
        let pulls = || self.pad_pulls.values().copied();
        let pad = pulls().fold(0.0, f32::max) + pulls().fold(0.0, f32::min);
        if digital != 0.0 {
            self.signal.set(digital);
        } else if pad.abs() > self.analog.abs() {
            self.signal.set_from_pad(pad);
        } else {
            self.signal.set(self.analog);
        }
    }

    fn is_idle(&self) -> bool {
        self.signal.is_idle() && self.held.is_empty() && self.pad_pulls.is_empty()
    }
}

impl Controls {
    /// Takes an event of the keyboard, the pointer or the screen.
    pub fn apply(&mut self, event: &InputEvent, rules: Rules<'_>) {
        match *event {
            InputEvent::Press(button) => {
                if matches!(button, Button::Pointer(_)) {
                    self.pointer_kind = PointerKind::Mouse;
                }
                self.last_device = InputDeviceKind::Keyboard;
                self.press(button, rules);
            }
            InputEvent::Release(button) => self.release(button, rules),
            InputEvent::PointerMoved(place) => {
                self.pointer_kind = PointerKind::Mouse;
                self.move_pointer(place);
            }
            InputEvent::Touch(id, place) => self.touch(id, place, PointerKind::Touch, rules),
            InputEvent::Pen(id, place) => self.touch(id, place, PointerKind::Pen, rules),
            InputEvent::TouchEnded(id) => {
                self.touches.retain(|touch| touch.0 != id);
                self.pens.remove(&id);
                if self.primary_touch.take_if(|primary| *primary == id).is_some() {
                    self.release(PointerButton::Primary.into(), rules);
                }
            }
            InputEvent::Wheel(delta) => {
                self.last_device = InputDeviceKind::Keyboard;
                self.wheel.add(delta);
            }
            InputEvent::Look(delta) => {
                self.last_device = InputDeviceKind::Keyboard;
                self.look.add(delta);
            }
            InputEvent::Analog(ref name, value) if rules.bindings.contains(name) => {
                let action = self.actions.entry(name.clone()).or_default();
                action.analog = value;
                action.refresh(name, rules);
            }
            _ => {}
        }
    }

    fn touch(&mut self, id: u64, place: Vec2, kind: PointerKind, rules: Rules<'_>) {
        if let Some(touch) = self.touches.iter_mut().find(|touch| touch.0 == id) {
            touch.1 = place;
        } else if self.touches.len() < MAX_TOUCHES {
            self.touches.push((id, place));
            self.pens.extend((kind == PointerKind::Pen).then_some(id));
            self.last_device = InputDeviceKind::Touch;
            if self.touches.len() == 1 {
                (self.primary_touch, self.pointer_known) = (Some(id), false);
                self.press(PointerButton::Primary.into(), rules);
            }
        }
        if self.primary_touch == Some(id) {
            self.pointer_kind = kind;
            self.move_pointer(place);
        }
    }

    pub fn move_pointer(&mut self, place: Vec2) {
        if self.pointer_known {
            self.pointer_motion.add(place - self.pointer);
        }
        (self.pointer, self.pointer_known) = (place, true);
    }

    fn press(&mut self, button: Button, rules: Rules<'_>) {
        let signal = self.buttons.entry(button).or_default();
        if signal.value != 0.0 {
            return;
        }
        signal.set(1.0);
        for binding in &rules.bindings.list {
            if binding.keys.as_ref().is_some_and(|keys| keys.contains(&button))
                && rules.pulls(&binding.name, |key| *key == button) != (false, false)
            {
                let action = self.actions.entry(binding.name.clone()).or_default();
                action.held.insert(button);
                action.refresh(&binding.name, rules);
            }
        }
    }

    fn release(&mut self, button: Button, rules: Rules<'_>) {
        if let Some(signal) = self.buttons.get_mut(&button) {
            signal.set(0.0);
        }
        for (name, action) in &mut self.actions {
            if action.held.remove(&button) {
                action.refresh(name, rules);
            }
        }
    }

    /// Takes an event of a pad, whose buttons mean what they do to its `owner`. Says whether
    /// anything on it went down.
    pub fn apply_pad(
        &mut self,
        pad: PadId,
        event: PadEvent,
        owner: Option<PlayerId>,
        rules: Rules<'_>,
    ) -> bool {
        let mut used = false;
        for (button, value) in event.values() {
            let old = self.pad_value(pad, button);
            if old == value {
                continue;
            }
            used |= value >= Signal::PRESS && value > old;
            set_value(&mut self.pad_values, (pad, button), value);
            let on_any_pad = self.pad_values.iter().filter(|(key, _)| key.1 == button);
            let strongest = on_any_pad.map(|(_, value)| *value).fold(0.0, f32::max);
            self.buttons.entry(button.into()).or_default().set_from_pad(strongest);

            for binding in &rules.bindings.list {
                if binding.pad.as_ref().is_some_and(|sides| sides.contains(&button)) {
                    self.actions.entry(binding.name.clone()).or_default();
                }
            }
            for (name, action) in &mut self.actions {
                let sign = rules.bindings.pad_of(name, owner).map_or(0.0, |it| it.sign(&button));
                if set_value(&mut action.pad_pulls, (pad, button), sign * value) {
                    action.refresh(name, rules);
                }
            }
        }
        used
    }

    pub fn pad_value(&self, pad: PadId, button: PadButton) -> f32 {
        self.pad_values.get(&(pad, button)).copied().unwrap_or(0.0)
    }

    pub fn release_all(&mut self) {
        self.touches.clear();
        self.pens.clear();
        self.pad_values.clear();
        self.primary_touch = None;
        self.buttons.values_mut().for_each(|signal| signal.set(0.0));
        for action in self.actions.values_mut() {
            *action = Action { signal: action.signal, ..Action::default() };
            action.signal.set(0.0);
        }
    }

    /// The events that would let go of every button, finger and analog control.
    pub fn releases(&self) -> impl Iterator<Item = InputEvent> {
        let is_held =
            |(button, signal): &(&Button, &Signal)| signal.value != 0.0 && button.pad().is_none();
        let analog = self.actions.iter().filter(|(_, action)| action.analog != 0.0);
        let at_rest = |&(pad, button)| InputEvent::Pad(pad, PadEvent::Button(button, 0.0));
        (self.buttons.iter().filter(is_held).map(|(button, _)| InputEvent::Release(*button)))
            .chain(self.touches.iter().map(|touch| InputEvent::TouchEnded(touch.0)))
            .chain(analog.map(|(name, _)| InputEvent::Analog(name.clone(), 0.0)))
            .chain(self.pad_values.keys().map(at_rest))
    }

    fn signals(&mut self) -> impl Iterator<Item = &mut Signal> {
        let actions = self.actions.values_mut().map(|action| &mut action.signal);
        self.buttons.values_mut().chain(actions).chain(self.told.values_mut())
    }

    fn motions(&mut self) -> [&mut Motion; 3] {
        [&mut self.pointer_motion, &mut self.wheel, &mut self.look]
    }

    pub fn take_edges(&mut self, count: u8) {
        self.signals().for_each(|signal| signal.take_edges(count));
        self.motions().into_iter().for_each(|motion| motion.unseen = Vec2::zeros());
    }

    pub fn close_frame(&mut self) {
        self.signals().for_each(Signal::close_frame);
        self.motions().into_iter().for_each(|motion| motion.this_frame = Vec2::zeros());
        self.buttons.retain(|_, signal| !signal.is_idle());
        self.actions.retain(|_, action| !action.is_idle());
        self.told.retain(|_, signal| !signal.is_idle());
    }
}

/// Keeps only values that are not 0, and says whether this one changed.
fn set_value(values: &mut PadValues, key: (PadId, PadButton), value: f32) -> bool {
    let old = if value == 0.0 { values.remove(&key) } else { values.insert(key, value) };
    old.unwrap_or(0.0) != value
}
