//! All that the interface remembers between frames.

use std::collections::{BTreeMap, BTreeSet};

use playhouse_math::Vec2;
use serde::{Deserialize, Serialize};

use crate::UiEvent;
use crate::claims::Claims;
use crate::id::Id;

/// The focus, scrolling, the caret, a drag, and what widgets have yet to hear of.
///
/// An [`Interface`](crate::Interface) that is given it back goes on exactly as it did, so it belongs
/// in a saved game. It holds no layout and no closure.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct UiState {
    /// What the player did in the last frame, for the widgets of the next.
    pub(crate) actions: Vec<(Id, Action)>,
    /// For the screen and each dialog, so that the focus comes back when a dialog closes.
    pub(crate) focus: BTreeMap<Id, Focus>,
    pub(crate) pointer: Option<Vec2>,
    pub(crate) pointer_used_last: bool,
    pub(crate) press: Option<Press>,
    pub(crate) held: Option<(Id, Dragged)>,
    pub(crate) scrolled: BTreeMap<Id, f32>,
    pub(crate) open: BTreeSet<Id>,
    pub(crate) caret: Option<Caret>,
    /// The widget that waits for a button, and the seconds that it has left.
    pub(crate) capturing: Option<(Id, f32)>,
    pub(crate) claims: Claims,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Action {
    Click,
    /// The pointer is this share of the way across and down the widget.
    Drag(Vec2),
    Nudge(i8),
    Tab(i8),
    Dismiss,
    Text(String),
    Submit,
    Captured(String),
    Drop(Dragged),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Focus {
    pub widget: Id,
    /// Its panel and its centre, to find its neighbour by if it goes away.
    pub panel: Id,
    pub center: Vec2,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Press {
    pub widget: Id,
    pub from: Vec2,
    pub by_finger: bool,
    pub gesture: Gesture,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Gesture {
    /// A click, unless the pointer goes far.
    Undecided,
    Dragging,
    Carrying,
    /// Scrolling the pressed area, from this offset and by this much for each unit moved down.
    Scrolling {
        start: f32,
        rate: f32,
    },
}

/// Places in a text field, as offsets in bytes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Caret {
    pub field: Id,
    pub at: usize,
    /// The other end of the selection.
    pub anchor: usize,
    pub composing: String,
    /// How far a long text has slid to the left.
    pub slide: f32,
}

/// What is being dragged: which thing, of which collection.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Dragged {
    /// The name of the collection.
    pub source: String,
    /// Its place there.
    pub index: usize,
}

impl Dragged {
    /// The thing at `index` of `source`.
    pub fn new(source: &str, index: usize) -> Self {
        Self { source: source.to_owned(), index }
    }
}

impl UiState {
    /// For each of the next frame's events, whether the interface will use it. Keep those from the game.
    pub fn takes(&self, events: &[UiEvent]) -> Vec<bool> {
        self.claims.takes(events)
    }

    /// Whether keys are being typed into a text field or waited for, and so are nobody's shortcut.
    pub fn is_typing(&self) -> bool {
        self.claims.typing || self.capturing.is_some()
    }

    /// Whether Escape would close or cancel something, and so is nobody's shortcut.
    pub fn can_go_back(&self) -> bool {
        self.claims.back
    }

    /// Whether its numbers are ones that a frame could have left.
    pub(crate) fn is_sound(&self) -> bool {
        let points = self.pointer.into_iter().chain(self.press.map(|press| press.from));
        let points = points.chain(self.focus.values().map(|focus| focus.center));
        let drags = self.actions.iter().filter_map(|(_, action)| match action {
            Action::Drag(share) => Some(*share),
            _ => None,
        });
        let scrolling = match self.press.map(|press| press.gesture) {
            Some(Gesture::Scrolling { start, rate }) => [start, rate],
            _ => [0.0; 2],
        };
        (points.chain(drags).flat_map(|point| [point.x, point.y]))
            .chain(scrolling)
            .chain(self.scrolled.values().copied())
            .chain(self.caret.as_ref().map(|caret| caret.slide))
            .chain(self.capturing.map(|(_, seconds)| seconds))
            .all(f32::is_finite)
    }
}
