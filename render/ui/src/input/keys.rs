//! The keyboard and the gamepad, outside a text field.

use playhouse_math::vec2;

use super::Router;
use crate::state::Action;
use crate::tree::Senses;
use crate::{UiKey, UiSound};

/// How far an arrow scrolls, as a share of the area's height.
const LINE: f32 = 0.2;
const PAGE: f32 = 0.9;

impl Router<'_> {
    pub(super) fn key(&mut self, key: UiKey) {
        let used = match (key, self.focused()) {
            (UiKey::Back, _) => self.back(),
            (_, Some(at)) => self.key_at(at, key),
            (_, None) => false,
        };
        self.ui.state.pointer_used_last &= !used;
    }

    fn key_at(&mut self, at: usize, key: UiKey) -> bool {
        let step = match key {
            UiKey::Up | UiKey::Left | UiKey::Previous | UiKey::PreviousTab | UiKey::PageUp => -1,
            _ => 1_i8,
        };
        let sign = f32::from(step);
        let next = match key {
            UiKey::Left | UiKey::Right if self.ui.nodes[at].senses.nudge => {
                self.tell(at, Action::Nudge(step));
                self.sound(UiSound::Change);
                None
            }
            UiKey::Left | UiKey::Right => self.neighbour(at, vec2(sign, 0.0)),
            UiKey::Up | UiKey::Down => self.up_or_down(at, sign),
            UiKey::Next => self.focusable().find(|&it| it > at).or(self.focusable().next()),
            UiKey::Previous => {
                self.focusable().rfind(|&it| it < at).or(self.focusable().next_back())
            }
            UiKey::Home => self.focusable().next(),
            UiKey::End => self.focusable().next_back(),
            UiKey::PageUp | UiKey::PageDown => self.page(at, sign),
            UiKey::NextTab | UiKey::PreviousTab => {
                let Some(tabs) = self.listener(|senses| senses.tab) else { return false };
                self.tell(tabs, Action::Tab(step));
                self.sound(UiSound::Change);
                None
            }
            UiKey::Accept | UiKey::Space => {
                self.accept(at);
                None
            }
            _ => return false,
        };
        if let Some(next) = next {
            self.go_to(next);
        }
        true
    }

    fn up_or_down(&mut self, at: usize, sign: f32) -> Option<usize> {
        let next = self.neighbour(at, vec2(0.0, sign));
        let nodes = &self.ui.nodes;
        // Text past the last widget of an area is scrolled to before the focus leaves.
        let area = self.places.scrolling(nodes, at).next();
        if let Some(area) = area
            && !next.is_some_and(|next| (area..nodes[area].end).contains(&next))
        {
            let place = self.places.of[area];
            if self.scroll_to(area, place.scrolled + sign * LINE * place.rect.height) {
                return None;
            }
        }
        next.or_else(|| {
            // From the end of a menu it goes round to the other end.
            let farthest =
                std::iter::successors(Some(at), |&it| self.neighbour(it, vec2(0.0, -sign)));
            farthest.take(self.ui.nodes.len()).last()
        })
    }

    /// Scrolls by a page, and gives the widget that has come to where the focus was.
    fn page(&mut self, at: usize, sign: f32) -> Option<usize> {
        let was = self.places.of[at].rect.center();
        let area = self.places.scrolling(&self.ui.nodes, at).next()?;
        self.scroll_around(at, |height| sign * PAGE * height);
        let distance = |it: usize| self.places.of[it].rect.center().metric_distance(&was);
        let inside = self.focusable().filter(|it| (area..self.ui.nodes[area].end).contains(it));
        let shown = inside.filter(|&it| self.places.of[it].visible_part().is_some());
        shown.min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
    }

    fn accept(&mut self, at: usize) {
        let node = &self.ui.nodes[at];
        if node.senses.drop
            && let Some((source, dragged)) = self.ui.state.held.take()
        {
            // Put back where it was picked up, it counts as used.
            self.tell(at, if source == node.id { Action::Click } else { Action::Drop(dragged) });
        } else if let Some(dragged) = node.dragged.clone() {
            self.ui.state.held = Some((node.id, dragged));
        } else if node.senses.click {
            self.tell(at, Action::Click);
        } else {
            return;
        }
        self.sound(UiSound::Accept);
    }

    pub(super) fn back(&mut self) -> bool {
        if self.ui.state.held.take().is_some() {
            self.ui.state.press = None;
        } else {
            let Some(at) = self.listener(|senses| senses.dismiss) else { return false };
            self.tell(at, Action::Dismiss);
        }
        self.sound(UiSound::Back);
        true
    }

    /// The innermost widget around the focus that listens for something, or else the last of any.
    pub(super) fn listener(&self, listens: impl Fn(Senses) -> bool) -> Option<usize> {
        let (nodes, places) = (&self.ui.nodes, &self.places);
        let around = self.focused().into_iter().flat_map(|at| places.around(nodes, at));
        around.chain((0..nodes.len()).rev()).find(|&at| {
            listens(nodes[at].senses)
                && places.of[at].enabled
                && places.of[at].dialog == places.dialog
        })
    }
}
