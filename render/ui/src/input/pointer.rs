//! The mouse and the finger.

use playhouse_math::Vec2;

use super::Router;
use crate::UiSound;
use crate::state::{Action, Gesture, Press};
use crate::tree::{Float, position_of};

/// How far a press may wander and still be a click.
const SLOP: f32 = 6.0;

impl Router<'_> {
    fn under_pointer(&self) -> Option<usize> {
        self.places.widget_at(&self.ui.nodes, self.ui.state.pointer?)
    }

    /// The widget that a press would go to.
    fn pressable(&self) -> Option<usize> {
        let nodes = &self.ui.nodes;
        self.places.around(nodes, self.under_pointer()?).find(|&at| nodes[at].takes_presses())
    }

    pub(super) fn move_pointer(&mut self, to: Vec2) {
        let before = self.pressable();
        self.ui.state.pointer = Some(to);
        let pressed = self.ui.state.press;
        let Some((press, at)) =
            pressed.and_then(|it| Some((it, position_of(&self.ui.nodes, it.widget)?)))
        else {
            if self.pressable().is_some_and(|at| Some(at) != before && self.places.of[at].enabled) {
                self.sound(UiSound::Move);
            }
            return;
        };
        let moved = to - press.from;
        match press.gesture {
            Gesture::Undecided if moved.norm() > SLOP => self.decide(press, at, moved),
            Gesture::Dragging => self.drag(at, false),
            Gesture::Scrolling { start, rate } => _ = self.scroll_to(at, start + moved.y * rate),
            Gesture::Undecided | Gesture::Carrying => {}
        }
    }

    /// Says what a press that has gone far is.
    fn decide(&mut self, press: Press, at: usize, moved: Vec2) {
        let node = &self.ui.nodes[at];
        let swipes = press.by_finger && moved.y.abs() > moved.x.abs();
        let area = self.places.scrolling(&self.ui.nodes, at).next().filter(|_| swipes);
        let (widget, gesture) = if let Some(area) = area {
            (area, Gesture::Scrolling { start: self.places.of[area].scrolled, rate: -1.0 })
        } else if let Some(dragged) = node.dragged.clone() {
            self.ui.state.held = Some((node.id, dragged));
            (at, Gesture::Carrying)
        } else if node.senses.drag || node.is_editable() {
            (at, Gesture::Dragging)
        } else {
            return;
        };
        self.ui.state.press = Some(Press { widget: self.ui.nodes[widget].id, gesture, ..press });
        self.move_pointer(press.from + moved);
    }

    fn drag(&mut self, at: usize, is_start: bool) {
        let (rect, Some(pointer)) = (self.places.of[at].rect, self.ui.state.pointer) else {
            return;
        };
        if self.ui.nodes[at].is_editable() {
            self.put_caret(at, pointer.x - rect.x, is_start);
        } else if self.ui.nodes[at].senses.drag {
            let share =
                (pointer - rect.min()).component_div(&rect.size().map(|side| side.max(1.0)));
            self.tell(at, Action::Drag(share.map(|part| part.clamp(0.0, 1.0))));
        }
    }

    pub(super) fn press(&mut self, by_finger: bool) {
        (self.ui.state.pointer_used_last, self.ui.state.held) = (true, None);
        let (Some(top), Some(from)) = (self.under_pointer(), self.ui.state.pointer) else {
            // A press beside an open list closes it.
            if self.ui.nodes[self.places.dialog].float == Some(Float::Beside) {
                self.back();
            }
            return;
        };
        let at = self.pressable().unwrap_or(top);
        let place = self.places.of[at];
        if !place.enabled {
            self.sound(UiSound::Refused);
            // A finger can still scroll a list by a disabled row.
            let area = self.places.scrolling(&self.ui.nodes, at).next();
            let widget = area.map(|area| self.ui.nodes[area].id);
            let gesture = Gesture::Undecided;
            self.ui.state.press = widget.map(|widget| Press { widget, from, by_finger, gesture });
            return;
        }
        let focus = self.places.around(&self.ui.nodes, at).find(|&it| self.can_focus(it));
        focus.into_iter().for_each(|it| self.set_focus(it));

        let mut gesture = Gesture::Undecided;
        if let Some(thumb) = place.thumb().filter(|thumb| from.x >= thumb.x) {
            let rate = place.scroll_range / (place.rect.height - thumb.height).max(1.0);
            if !thumb.contains(from) {
                self.scroll_to(at, place.scrolled + (from.y - thumb.center().y) * rate);
            }
            gesture = Gesture::Scrolling { start: self.places.of[at].scrolled, rate };
        } else if self.ui.nodes[at].is_editable() || self.ui.nodes[at].senses.drag && !by_finger {
            // A finger may be about to scroll, so it moves no slider yet.
            gesture = if by_finger { gesture } else { Gesture::Dragging };
            self.drag(at, true);
        }
        self.ui.state.press =
            Some(Press { widget: self.ui.nodes[at].id, from, by_finger, gesture });
    }

    pub(super) fn release(&mut self) {
        let Some(press) = self.ui.state.press.take() else { return };
        let over = self.pressable().filter(|&at| self.places.of[at].enabled);
        let held = self.ui.state.held.take();
        if let Some(at) = over {
            let (is_pressed_one, senses) =
                (self.ui.nodes[at].id == press.widget, self.ui.nodes[at].senses);
            match (press.gesture, held) {
                (Gesture::Carrying, Some((_, dragged))) if senses.drop && !is_pressed_one => {
                    self.tell(at, Action::Drop(dragged));
                    self.sound(UiSound::Accept);
                }
                (Gesture::Undecided, _) if is_pressed_one && senses.click => {
                    self.tell(at, Action::Click);
                    self.sound(UiSound::Accept);
                }
                (Gesture::Undecided, _) if is_pressed_one => self.drag(at, true),
                _ => {}
            }
        }
        if press.by_finger {
            self.ui.state.pointer = None;
        }
    }

    pub(super) fn wheel(&mut self, by: f32) {
        if let Some(at) = self.under_pointer() {
            self.scroll_around(at, |_| by);
        }
    }
}
