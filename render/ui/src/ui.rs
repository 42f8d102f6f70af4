//! What widgets are made on.

use std::collections::{BTreeMap, BTreeSet};

use playhouse_math::Vec2;
use playhouse_render::Fonts;

use crate::id::Id;
use crate::phrase::{Span, plain_text};
use crate::skin::Skins;
use crate::state::Action;
use crate::tree::{Content, Node};
use crate::{Align, Phrase, Role, Theme, UiEvent, UiOutcome, UiState, Widget};

const MOST_WARNINGS: usize = 256;

/// Takes the widgets of one frame. Each call adds one, and returns a [`Widget`] that tells what the
/// player did to it.
///
/// What is not in a panel or anchored goes in one column, in the middle of the screen.
pub struct Ui {
    pub(crate) theme: Theme,
    pub(crate) skins: Skins,
    pub(crate) strings: BTreeMap<String, String>,
    pub(crate) fonts: Fonts,
    pub(crate) state: UiState,
    /// The screen's size, in the interface's own units.
    pub(crate) size: Vec2,
    pub(crate) scale: f32,
    pub(crate) nodes: Vec<Node>,
    /// What the player did in the last frame.
    pub(crate) actions: Vec<(Id, Action)>,
    /// What was pressed on an on-screen keyboard, with the text that it is for.
    pub(crate) typed: Vec<(usize, UiEvent)>,
    pub(crate) warnings: BTreeSet<String>,
    #[cfg(feature = "components")]
    pub(crate) failures: Vec<playhouse_components::Error>,
    pub(crate) parent: usize,
    group: Id,
    /// How many widgets so far have had each id, which tells apart those with one label.
    repeats: BTreeMap<Id, u32>,
}

impl Ui {
    pub(crate) fn new(fonts: Fonts) -> Self {
        let theme = Theme::default();
        let mut ui = Self {
            skins: Skins::of(&theme),
            theme,
            strings: BTreeMap::new(),
            fonts,
            state: UiState::default(),
            size: Vec2::zeros(),
            scale: 1.0,
            nodes: Vec::new(),
            actions: Vec::new(),
            typed: Vec::new(),
            warnings: BTreeSet::new(),
            #[cfg(feature = "components")]
            failures: Vec::new(),
            parent: 0,
            group: Id::SCREEN,
            repeats: BTreeMap::new(),
        };
        ui.clear();
        ui
    }

    /// Leaves only the screen.
    pub(crate) fn clear(&mut self) {
        let mut screen = Node::new(Id::SCREEN, Id::SCREEN, 0, Role::Group);
        (screen.end, screen.style.gap, screen.style.align) =
            (1, self.theme.spacing, Align::Stretch);
        self.nodes.clear();
        self.nodes.push(screen);
        self.repeats.clear();
        self.typed.clear();
        #[cfg(feature = "components")]
        self.failures.clear();
        (self.parent, self.group) = (0, Id::SCREEN);
    }

    /// The theme in force.
    pub fn theme(&self) -> &Theme {
        &self.theme
    }

    /// The room that widgets have: the screen's size, divided by the interface's scale.
    pub fn size(&self) -> Vec2 {
        self.size
    }

    /// The text that the strings have for `key`.
    pub fn translation(&self, key: &str) -> Option<&str> {
        self.strings.get(key).map(String::as_str)
    }

    /// A widget of the game's own. It is an empty column, which [`Widget::contents`] and
    /// [`Widget::paint`] fill. Tests find it by `label`, which it does not show.
    ///
    /// ```
    /// use playhouse_ui::{Role, Ui, render::Color};
    ///
    /// fn swatch(ui: &mut Ui, name: &str, color: Color) -> bool {
    ///     let patch = ui.widget(Role::Button, name).size(32.0, 32.0);
    ///     patch.paint(move |canvas, look| canvas.fill_rect(look.rect, color)).clicked()
    /// }
    /// ```
    pub fn widget(&mut self, role: Role, label: impl Into<Phrase>) -> Widget<'_> {
        self.labelled(role, &label.into()).0
    }

    /// Keeps the widgets that `add` makes apart from others with the same labels, as in the rows of a
    /// list that may be reordered. Without it they are told apart by their order.
    pub fn keyed<R: UiOutcome>(
        &mut self,
        key: impl std::fmt::Display,
        add: impl FnOnce(&mut Self) -> R,
    ) {
        let inner = self.group.with(key.to_string().as_bytes());
        let outer = std::mem::replace(&mut self.group, inner);
        add(self).report(self);
        self.group = outer;
    }

    /// A widget, and its label in the present language.
    pub(crate) fn labelled(&mut self, role: Role, label: &Phrase) -> (Widget<'_>, Vec<Span>) {
        let spans = label.spans(&self.strings);
        let mut widget = self.add(role, label.key());
        widget.node().label = plain_text(&spans);
        (widget, spans)
    }

    /// A part of a widget, which has no label.
    pub(crate) fn part(&mut self) -> Widget<'_> {
        self.add(Role::Group, "")
    }

    /// A part that shows text.
    pub(crate) fn text(&mut self, spans: Vec<Span>) -> Widget<'_> {
        let content = Content::Text(spans, self.theme.font.clone());
        let mut part = self.part();
        part.node().content = content;
        part
    }

    pub(crate) fn spans(&self, phrase: impl Into<Phrase>) -> Vec<Span> {
        phrase.into().spans(&self.strings)
    }

    fn add(&mut self, role: Role, key: &str) -> Widget<'_> {
        let named = self.group.with(&[role as u8]).with(key.as_bytes());
        let repeats = self.repeats.entry(named).or_default();
        let id = named.with(&repeats.to_le_bytes());
        *repeats += 1;
        let at = self.nodes.len();
        let parent = &self.nodes[self.parent];
        let panel = if parent.role == Role::Group { parent.panel } else { parent.id };
        self.nodes.push(Node {
            end: at + 1,
            panel,
            ..Node::new(id, self.group, self.parent, role)
        });
        self.nodes[0].end = at + 1;
        Widget { ui: self, at }
    }

    /// Makes what `add` adds the last children of `at`, which nothing has followed yet.
    pub(crate) fn fill<R: UiOutcome>(&mut self, at: usize, add: impl FnOnce(&mut Self) -> R) {
        let outer = (self.parent, self.group);
        self.parent = at;
        // A mere row does not count, so that one coming or going leaves the widgets in others alone.
        if self.nodes[at].role != Role::Group {
            self.group = self.nodes[at].id;
        }
        add(self).report(self);
        self.nodes[at].end = self.nodes.len();
        (self.parent, self.group) = outer;
    }

    pub(crate) fn warn(&mut self, warning: String) {
        if self.warnings.len() < MOST_WARNINGS {
            self.warnings.insert(warning);
        }
    }
}

impl std::fmt::Debug for Ui {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Ui").field("widgets", &(self.nodes.len() - 1)).finish_non_exhaustive()
    }
}
