//! Finding widgets as a person would, for tests.

use std::fmt::Write;

use playhouse_math::{Rect, Vec2};

use crate::input::focused;
use crate::layout::Places;
use crate::phrase::plain_text;
use crate::tree::{Content, lineage};
use crate::{Interface, Role, UiError, UiEvent};

/// A widget of the latest frame.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WidgetInfo {
    /// What kind it is.
    pub role: Role,
    /// Its label, as it is shown.
    pub label: String,
    /// Its value, as it is shown: `on`, `80%`, the text of a field.
    pub value: String,
    /// Where it is, in logical units.
    pub rect: Rect,
    /// Whether it and all around it are enabled.
    pub enabled: bool,
    /// Whether it is the open tab or the chosen option.
    pub selected: bool,
    /// Whether it has the focus.
    pub focused: bool,
}

/// For tests. These look at the latest frame. Of widgets with one label they take the first that can
/// be used; `"Panel > Label"` takes one inside another.
impl Interface {
    /// The widget with this label.
    ///
    /// # Errors
    /// If there is none. It lists the labels that there are.
    pub fn find(&self, label: &str) -> Result<WidgetInfo, UiError> {
        self.locate(label).map(|at| self.info(at))
    }

    /// The widget that has the focus.
    pub fn focused(&self) -> Option<WidgetInfo> {
        self.places.of.first().and_then(|_| focused(&self.ui, &self.places)).map(|at| self.info(at))
    }

    /// The events by which a mouse would click a widget, scrolling to it if need be. Give them to the
    /// next frame, and the widget hears of it in the one after.
    ///
    /// # Errors
    /// As [`find`](Self::find), or if it is disabled, covered, off the screen or not clickable.
    pub fn click(&self, label: &str) -> Result<Vec<UiEvent>, UiError> {
        let (nodes, at) = (&self.ui.nodes, self.locate(label)?);
        let refuse = |cause: String| UiError::Unusable { label: label.to_owned(), cause };
        let name = |at| lineage(nodes, at).map(|it| &nodes[it].label).find(|it| !it.is_empty());
        let covered =
            |by| refuse(name(by).map_or("it is covered".into(), |by| format!("{by:?} covers it")));
        if !self.places.of[at].enabled {
            return Err(refuse("it is disabled".into()));
        }
        if self.places.of[at].dialog != self.places.dialog {
            return Err(covered(self.places.dialog));
        }
        // A text field is clicked on its text, and a slider on its track.
        let part = (at..nodes[at].end).find(|&it| nodes[it].is_editable() || nodes[it].senses.drag);
        let part = part.filter(|_| matches!(nodes[at].role, Role::TextField | Role::Slider));
        let target =
            part.or_else(|| self.places.around(nodes, at).find(|&it| nodes[it].takes_presses()));
        let target = target.ok_or_else(|| refuse("nothing asks whether it was clicked".into()))?;

        let (mut events, places) = self.scroll_to(target);
        let shown = places.of[target].visible_part();
        let shown = shown.ok_or_else(|| refuse("it is off the screen".into()))?;
        let mut point = shown.center();
        if nodes[target].is_editable() {
            point.x = shown.max().x - 0.5;
        }
        let top = places.widget_at(nodes, point).unwrap_or(0);
        if !lineage(nodes, top).any(|it| it == target) {
            return Err(covered(top));
        }
        events.extend([
            UiEvent::PointerMoved(point * self.ui.scale),
            UiEvent::PointerDown,
            UiEvent::PointerUp,
        ]);
        Ok(events)
    }

    /// Each piece of text that shows, from back to front.
    pub fn visible_text(&self) -> Vec<String> {
        let shown =
            self.places.order.iter().filter(|&&at| self.places.of[at].visible_part().is_some());
        let texts = shown.filter_map(|&at| match &self.ui.nodes[at].content {
            Content::Text(spans, _) => Some(plain_text(spans)),
            Content::Editable(text, _) => Some(text.clone()),
            _ => None,
        });
        let tooltip =
            self.transitions.tooltip(&self.ui).map(|at| plain_text(&self.ui.nodes[at].tooltip));
        texts.chain(tooltip).filter(|text| !text.is_empty()).collect()
    }

    /// The tree of widgets, a line for each with its role, label, value and states.
    pub fn dump(&self) -> String {
        let (nodes, mut lines) = (&self.ui.nodes, String::new());
        let is_listed = |&at: &usize| nodes[at].role != Role::Group;
        for at in (0..self.places.of.len()).filter(is_listed) {
            let (it, depth) = (self.info(at), lineage(nodes, at).filter(is_listed).count() - 1);
            _ = write!(lines, "{:1$}{2:?}", "", 2 * depth, it.role);
            for (sign, text) in
                [("", it.label), ("= ", it.value)].iter().filter(|it| !it.1.is_empty())
            {
                _ = write!(lines, " {sign}{text:?}");
            }
            let states =
                [(!it.enabled, " disabled"), (it.selected, " selected"), (it.focused, " focused")];
            lines.extend(states.iter().filter(|state| state.0).map(|state| state.1));
            lines.push('\n');
        }
        lines
    }

    fn locate(&self, path: &str) -> Result<usize, UiError> {
        let (nodes, places) = (&self.ui.nodes, &self.places);
        let matches = |&at: &usize| {
            let mut outer = lineage(nodes, at).skip(1);
            let mut labels = path.rsplit(" > ");
            nodes[at].label == path
                || labels.next() == Some(&nodes[at].label)
                    && labels.all(|label| outer.any(|it| nodes[it].label == label))
        };
        let all = (0..places.of.len()).filter(|&at| !nodes[at].label.is_empty());
        let found = all.clone().filter(matches).min_by_key(|&at| {
            let is_inert = !nodes[at].takes_presses() && !nodes[at].takes_keys();
            (places.of[at].dialog != places.dialog, is_inert, !places.of[at].enabled)
        });
        found.ok_or_else(|| UiError::NotFound {
            label: path.to_owned(),
            present: all.map(|at| nodes[at].label.clone()).collect(),
        })
    }

    fn info(&self, at: usize) -> WidgetInfo {
        let (node, place, scale) = (&self.ui.nodes[at], &self.places.of[at], self.ui.scale);
        WidgetInfo {
            role: node.role,
            label: node.label.clone(),
            value: node.value.clone(),
            rect: Rect::from_corners(place.rect.min() * scale, place.rect.max() * scale),
            enabled: place.enabled,
            selected: node.selected,
            focused: focused(&self.ui, &self.places) == Some(at),
        }
    }

    /// The turns of the wheel that bring a widget into view, and where everything then is.
    fn scroll_to(&self, target: usize) -> (Vec<UiEvent>, Places) {
        let (ui, mut places, mut events) = (&self.ui, self.places.clone(), Vec::new());
        let mut offsets = ui.state.scrolled.clone();
        let areas: Vec<_> = places.scrolling(&ui.nodes, target).collect();
        // Each area brings the next one in into view, and the innermost brings the widget.
        for (index, &area) in areas.iter().enumerate().rev() {
            let (view, wanted) =
                (places.of[area], index.checked_sub(1).map_or(target, |it| areas[it]));
            let (wanted, Some(shown)) = (places.of[wanted].rect, view.visible_part()) else {
                break;
            };
            if wanted.y >= shown.y && wanted.max().y <= shown.max().y {
                continue;
            }
            let offset = (view.scrolled + wanted.center().y - shown.center().y)
                .clamp(0.0, view.scroll_range);
            // The edge of an area is its own, whatever else scrolls inside it.
            let edge = Vec2::new(shown.x + 1.0, shown.center().y);
            events.extend([
                UiEvent::PointerMoved(edge * ui.scale),
                UiEvent::Wheel((offset - view.scrolled) * ui.scale),
            ]);
            offsets.insert(ui.nodes[area].id, offset);
            places =
                Places::new(ui, &self.boxes, |node| offsets.get(&node.id).copied().unwrap_or(0.0));
        }
        (events, places)
    }
}
