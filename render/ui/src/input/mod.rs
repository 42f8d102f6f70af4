//! Matching the player's events with the widgets of the frame that has just been laid out.

mod editing;
mod focus;
mod keys;
mod pointer;

use crate::layout::{Boxes, Places};
use crate::state::Action;
use crate::tree::position_of;
use crate::{Ui, UiEvent, UiKey, UiOutput, UiSound};

pub(crate) use editing::{offset_of, selection};
pub(crate) use focus::focused;

pub(crate) struct Router<'a> {
    ui: &'a mut Ui,
    boxes: &'a Boxes,
    places: Places,
    output: UiOutput,
}

/// Where the widgets are, scrolled as the state says.
pub(crate) fn places(ui: &Ui, boxes: &Boxes) -> Places {
    Places::new(ui, boxes, |node| ui.state.scrolled.get(&node.id).copied().unwrap_or(0.0))
}

impl<'a> Router<'a> {
    pub fn new(ui: &'a mut Ui, boxes: &'a Boxes) -> Self {
        Self { places: places(ui, boxes), ui, boxes, output: UiOutput::default() }
    }

    pub fn run(mut self, events: &[UiEvent], dt: f32) -> (Places, UiOutput) {
        self.forget_what_has_gone(dt);
        self.restore_focus();
        for (text, event) in std::mem::take(&mut self.ui.typed) {
            self.edit(text, &event);
        }
        for event in events {
            let used = self.capture(event) || self.route(event);
            self.output.used.push(used || self.places.dialog != 0);
        }
        self.keep_caret_in_view();
        self.output.wants_cursor = self.places.dialog != 0 || self.focused().is_some();
        (self.places, self.output)
    }

    fn route(&mut self, event: &UiEvent) -> bool {
        let scale = self.ui.scale;
        match *event {
            UiEvent::PointerMoved(to) | UiEvent::FingerDown(to)
                if !to.iter().all(|it| it.abs() < 1e9) =>
            {
                false
            }
            UiEvent::PointerMoved(to) => self.move_pointer(to / scale),
            UiEvent::FingerDown(at) => {
                self.ui.state.pointer = Some(at / scale);
                self.press(true)
            }
            UiEvent::PointerDown => self.press(false),
            UiEvent::PointerUp => self.release(),
            UiEvent::Wheel(by) => by.is_finite() && self.wheel(by / scale),
            UiEvent::Cancel => {
                (self.ui.state.press, self.ui.state.held) = (None, None);
                false
            }
            // While a text field has the focus, a letter is not also the game's key.
            UiEvent::Button(_) => self.edited().is_some(),
            _ if self.edited().is_some_and(|text| self.edit(text, event)) => true,
            UiEvent::Text(ref text) => text == " " && self.key(UiKey::Accept),
            UiEvent::Key(key) | UiEvent::Select(key) | UiEvent::Pad(key) => self.key(key),
            UiEvent::Composing(_) => false,
        }
    }

    /// Gives the event to the widget that waits for a button, if one does.
    fn capture(&mut self, event: &UiEvent) -> bool {
        let Some((id, _)) = self.ui.state.capturing else { return false };
        match event {
            UiEvent::Button(name) => {
                self.ui.state.actions.push((id, Action::Captured(name.clone())));
                self.sound(UiSound::Accept);
            }
            UiEvent::Key(UiKey::Back) | UiEvent::FingerDown(_) | UiEvent::Cancel => {
                self.sound(UiSound::Back)
            }
            _ => return true,
        }
        self.ui.state.capturing = None;
        true
    }

    fn forget_what_has_gone(&mut self, dt: f32) {
        let (nodes, state, places) = (&self.ui.nodes, &mut self.ui.state, &self.places);
        let usable = |id| {
            position_of(nodes, id)
                .is_some_and(|at| places.of[at].enabled && places.of[at].dialog == places.dialog)
        };
        state.focus.retain(|&dialog, _| position_of(nodes, dialog).is_some());
        state.open.retain(|&id| position_of(nodes, id).is_some());
        state.scrolled.retain(|&id, by| {
            *by = position_of(nodes, id).map_or(0.0, |at| places.of[at].scrolled);
            *by > 0.0
        });
        state.press = state.press.filter(|press| usable(press.widget));
        state.held.take_if(|(id, _)| !usable(*id));
        state.caret.take_if(|caret| position_of(nodes, caret.field).is_none());
        let waited = state.capturing.map(|(id, seconds)| (id, seconds - dt));
        state.capturing = waited.filter(|&(id, seconds)| seconds > 0.0 && usable(id));
    }

    fn tell(&mut self, at: usize, action: Action) {
        self.ui.state.actions.push((self.ui.nodes[at].id, action));
    }

    fn sound(&mut self, moment: UiSound) {
        let sound = self.ui.theme.sounds.get(&moment);
        let sound = sound.filter(|sound| !self.output.sounds.contains(sound));
        self.output.sounds.extend(sound.cloned());
    }

    /// Scrolls an area, and says whether it moved.
    fn scroll_to(&mut self, area: usize, offset: f32) -> bool {
        let (place, id) = (self.places.of[area], self.ui.nodes[area].id);
        let offset = offset.clamp(0.0, place.scroll_range);
        if offset == place.scrolled {
            return false;
        }
        self.ui.state.scrolled.insert(id, offset);
        self.places = places(self.ui, self.boxes);
        true
    }

    /// Scrolls the innermost area around `at` that can go that way.
    fn scroll_around(&mut self, at: usize, by: impl Fn(f32) -> f32) -> bool {
        let areas: Vec<_> = self.places.scrolling(&self.ui.nodes, at).collect();
        areas.into_iter().any(|area| {
            let place = self.places.of[area];
            self.scroll_to(area, place.scrolled + by(place.rect.height))
        })
    }
}
