//! The widgets of one frame, in the order that they were made.

use std::borrow::Cow;
use std::sync::Arc;

use playhouse_math::Vec2;
use playhouse_render::{Canvas, Font, Image};

use crate::id::Id;
use crate::layout::Style;
use crate::phrase::Span;
use crate::{Anchor, Dragged, Look};

/// What kind of thing a widget is, as a test's dump names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// A row, a column, a grid or a part of another widget.
    Group,
    /// A panel.
    Panel,
    /// A modal dialog, or an open list of choices.
    Dialog,
    /// An area that scrolls.
    ScrollArea,
    /// Text.
    Label,
    /// A picture.
    Image,
    /// A button.
    Button,
    /// A switch that is on or off.
    Toggle,
    /// A slider.
    Slider,
    /// One choice among several.
    Choice,
    /// One of a row of tabs.
    Tab,
    /// A progress bar.
    Progress,
    /// A line of text to edit.
    TextField,
    /// A binding that waits for a button.
    KeyCapture,
    /// A place in an item grid.
    Slot,
}

pub(crate) type Painter = Arc<dyn Fn(&mut Canvas<'_>, &Look<'_>) + Send + Sync>;

#[derive(Clone, Default)]
pub(crate) enum Content {
    #[default]
    None,
    Text(Vec<Span>, Font),
    Image(Image),
    /// The text that a text field edits, and the most clusters that it takes.
    Editable(String, usize),
    Painted(Painter),
}

/// What a widget has asked to hear of.
#[derive(Clone, Copy, Default)]
pub(crate) struct Senses {
    pub click: bool,
    pub drag: bool,
    pub nudge: bool,
    pub tab: bool,
    pub dismiss: bool,
    pub drop: bool,
}

/// Where a widget goes that is not laid out with its siblings.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Float {
    Edge(Anchor),
    /// Its own anchor point is put on this point.
    At(Vec2, Anchor),
    /// Under its parent, or over it if there is no room.
    Beside,
}

#[derive(Clone)]
pub(crate) struct Node {
    pub id: Id,
    /// The nearest labelled widget around it, which its id is made from.
    pub group: Id,
    /// The same, but for any key that it was given.
    pub panel: Id,
    pub parent: usize,
    /// One past its last descendant.
    pub end: usize,
    pub role: Role,
    pub label: String,
    pub value: String,
    pub style: Style,
    pub content: Content,
    pub skin: Cow<'static, str>,
    pub senses: Senses,
    pub float: Option<Float>,
    pub tooltip: Vec<Span>,
    pub dragged: Option<Dragged>,
    pub enabled: bool,
    pub selected: bool,
    pub changed: bool,
    pub pointer_only: bool,
    pub takes_focus_first: bool,
}

impl Node {
    pub fn new(id: Id, group: Id, parent: usize, role: Role) -> Self {
        Self {
            id,
            group,
            panel: group,
            parent,
            end: 0,
            role,
            label: String::new(),
            value: String::new(),
            style: Style::default(),
            content: Content::None,
            skin: Cow::Borrowed(""),
            senses: Senses::default(),
            float: None,
            tooltip: Vec::new(),
            dragged: None,
            enabled: true,
            selected: false,
            changed: false,
            pointer_only: false,
            takes_focus_first: false,
        }
    }

    pub fn is_editable(&self) -> bool {
        matches!(self.content, Content::Editable(..))
    }

    /// Whether it stops the pointer. Bare text and empty rows let that through.
    pub fn is_solid(&self) -> bool {
        let has_skin = !self.skin.is_empty() && self.role != Role::Label;
        has_skin || self.takes_presses() || self.style.scrolls || !self.tooltip.is_empty()
    }

    /// Whether a press on it does something.
    pub fn takes_presses(&self) -> bool {
        let Senses { click, drag, drop, .. } = self.senses;
        click || drag || drop || self.dragged.is_some() || self.is_editable()
    }

    /// Whether a key does something while it has the focus.
    pub fn takes_keys(&self) -> bool {
        let Senses { click, nudge, drop, .. } = self.senses;
        click || nudge || drop || self.dragged.is_some() || self.role == Role::TextField
    }
}

/// `at`, then each widget around it. The screen is 0, and comes last.
pub(crate) fn lineage(nodes: &[Node], at: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(at), |&below| (below != 0).then(|| nodes[below].parent))
}

/// The children of `at` that are laid out in it.
pub(crate) fn children(nodes: &[Node], at: usize) -> impl Iterator<Item = usize> {
    let inside = move |child: usize| (child < nodes[at].end).then_some(child);
    std::iter::successors(inside(at + 1), move |&child| inside(nodes[child].end))
        .filter(|&child| nodes[child].float.is_none())
}

pub(crate) fn position_of(nodes: &[Node], id: Id) -> Option<usize> {
    nodes.iter().position(|node| node.id == id)
}
