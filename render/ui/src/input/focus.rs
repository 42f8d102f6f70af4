//! Which widget the keys go to.

use playhouse_math::{Rect, Vec2};

use super::Router;
use crate::layout::Places;
use crate::state::Focus;
use crate::tree::position_of;
use crate::{Ui, UiSound};

/// The room that is kept around a widget that is scrolled into view.
const MARGIN: f32 = 6.0;
/// How much farther a widget seems for each unit that it lies to one side.
const ASIDE: f32 = 8.0;

pub(crate) fn focused(ui: &Ui, places: &Places) -> Option<usize> {
    position_of(&ui.nodes, ui.state.focus.get(&ui.nodes[places.dialog].id)?.widget)
}

impl Router<'_> {
    pub(super) fn focused(&self) -> Option<usize> {
        focused(self.ui, &self.places)
    }

    pub(super) fn can_focus(&self, at: usize) -> bool {
        let (nodes, place) = (&self.ui.nodes, &self.places.of[at]);
        // An area of mere text takes the focus itself, or keys could not scroll it.
        let is_reading =
            place.scroll_range > 0.0 && !(at..nodes[at].end).any(|it| nodes[it].takes_keys());
        (place.enabled && !place.pointer_only && place.dialog == self.places.dialog)
            && (nodes[at].takes_keys() || is_reading)
    }

    pub(super) fn focusable(&self) -> impl DoubleEndedIterator<Item = usize> + Clone {
        (0..self.ui.nodes.len()).filter(|&at| self.can_focus(at))
    }

    pub(super) fn set_focus(&mut self, at: usize) {
        let (node, center) = (&self.ui.nodes[at], self.places.of[at].rect.center());
        let focus = Focus { widget: node.id, panel: node.panel, center };
        self.ui.state.focus.insert(self.ui.nodes[self.places.dialog].id, focus);
    }

    /// Moves the focus as a key does.
    pub(super) fn go_to(&mut self, at: usize) {
        if self.focused() != Some(at) {
            self.sound(UiSound::Move);
        }
        self.scroll_into_view(at);
        self.set_focus(at);
    }

    fn scroll_into_view(&mut self, at: usize) {
        let areas: Vec<_> = self.places.scrolling(&self.ui.nodes, at).collect();
        for area in areas.into_iter().filter(|&area| area != at) {
            let (widget, view) = (self.places.of[at].rect.expanded(MARGIN), self.places.of[area]);
            let down = (widget.max().y - view.rect.max().y).max(0.0).min(widget.y - view.rect.y);
            self.scroll_to(area, view.scrolled + down);
        }
    }

    /// Finds the focus a widget, if its own has gone or been disabled.
    pub(super) fn restore_focus(&mut self) {
        if let Some(at) = self.focused().filter(|&at| self.can_focus(at)) {
            return self.set_focus(at);
        }
        let nodes = &self.ui.nodes;
        let old = self.ui.state.focus.remove(&nodes[self.places.dialog].id);
        let asks_for_it = self.focusable().find(|&at| nodes[at].takes_focus_first);
        let neighbour = old.and_then(|old| {
            let distance =
                |at: usize| self.places.of[at].rect.center().metric_distance(&old.center);
            let beside = self.focusable().filter(|&at| nodes[at].panel == old.panel);
            // Of two that are as near, the later one has taken its place.
            beside.rev().min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
        });
        if let Some(at) = asks_for_it.or(neighbour).or_else(|| self.focusable().next()) {
            self.scroll_into_view(at);
            self.set_focus(at);
        }
    }

    /// The nearest widget in a direction. One in the same scroll area comes before any other, so
    /// that what is scrolled out of sight is not passed over.
    pub(super) fn neighbour(&self, from: usize, direction: Vec2) -> Option<usize> {
        let (nodes, places) = (&self.ui.nodes, &self.places);
        let nearest_in = |outer: usize| {
            let inside = self.focusable().filter(|at| (outer..nodes[outer].end).contains(at));
            let costs = inside.filter_map(|at| {
                let place = &places.of[at];
                let is_beside = places.scrolling(nodes, at).next().is_none_or(|area| area <= outer);
                let rect = if is_beside { place.rect } else { place.visible_part()? };
                Some((cost(places.of[from].rect, rect, direction)?, at))
            });
            costs.min_by(|a, b| a.0.total_cmp(&b.0)).map(|nearest| nearest.1)
        };
        places.scrolling(nodes, from).chain([0]).find_map(nearest_in)
    }
}

/// How far `to` seems from `from` when going in `direction`, if it lies that way.
fn cost(from: Rect, to: Rect, direction: Vec2) -> Option<f32> {
    let (offset, along) = (to.center() - from.center(), direction.abs());
    let gaps = offset.abs() - (from.size() + to.size()) / 2.0;
    let (ahead, aside) = (gaps.dot(&along), gaps.dot(&along.yx()).max(0.0));
    let lies_that_way = offset.dot(&direction) > 0.0 && ahead > -1.0;
    // Among those that are straight ahead, the one that is most in line wins.
    lies_that_way.then(|| ahead + ASIDE * aside + 0.001 * offset.abs().dot(&along.yx()))
}
