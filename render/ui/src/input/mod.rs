//! Matching the player's events with the widgets of the frame that has just been laid out.

mod editing;
mod focus;
mod keys;
mod pointer;

use playhouse_math::Rect;

use crate::claims::Claims;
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
        for (event, taken) in events.iter().zip(self.ui.state.takes(events)) {
            // What the game was given must not also work a widget that has appeared since.
            let is_shared =
                matches!(event, UiEvent::PointerMoved(_) | UiEvent::PointerUp | UiEvent::Cancel);
            if (taken || is_shared) && !self.capture(event) {
                self.route(event);
            }
        }
        self.keep_caret_in_view();
        self.ui.state.claims = self.claims();
        self.output.wants_cursor = self.places.dialog != 0 || self.ui.state.claims.keys;
        (self.places, self.output)
    }

    fn claims(&self) -> Claims {
        let (state, scale) = (&self.ui.state, self.ui.scale);
        let everything = self.places.dialog != 0 || state.capturing.is_some();
        let areas = self.places.solid_areas(&self.ui.nodes).into_iter();
        Claims {
            everything,
            keys: self.focused().is_some(),
            typing: self.edited().is_some(),
            back: state.held.is_some() || self.listener(|senses| senses.dismiss).is_some(),
            tabs: self.listener(|senses| senses.tab).is_some(),
            pointer: state.pointer.map(|pointer| pointer * scale),
            areas: areas.map(|it| Rect::from_corners(it.min() * scale, it.max() * scale)).collect(),
            pressed: state.press.is_some(),
        }
    }

    fn route(&mut self, event: &UiEvent) {
        let scale = self.ui.scale;
        match *event {
            UiEvent::PointerMoved(to) | UiEvent::FingerDown(to)
                if !to.iter().all(|it| it.abs() < 1e9) => {}
            UiEvent::PointerMoved(to) => self.move_pointer(to / scale),
            UiEvent::FingerDown(at) => {
                self.ui.state.pointer = Some(at / scale);
                self.press(true);
            }
            UiEvent::PointerDown => self.press(false),
            UiEvent::PointerUp => self.release(),
            UiEvent::Wheel(by) if by.is_finite() => self.wheel(by / scale),
            UiEvent::Cancel => (self.ui.state.press, self.ui.state.held) = (None, None),
            _ if self.edited().is_some_and(|text| self.edit(text, event)) => {}
            UiEvent::Key(key) | UiEvent::Select(key) | UiEvent::Pad(key) => self.key(key),
            UiEvent::Wheel(_) | UiEvent::Button(_) | UiEvent::Text(_) | UiEvent::Composing(_) => {}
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
            UiEvent::PointerMoved(_) => return false,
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
        if !self.output.sounds.contains(&moment) {
            self.output.sounds.push(moment);
        }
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
