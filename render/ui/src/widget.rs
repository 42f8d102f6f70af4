//! A widget that has just been added: its options, and what the player did to it.

use std::borrow::Cow;
use std::fmt::Display;
use std::sync::Arc;

use playhouse_math::Vec2;
use playhouse_render::{Canvas, Font};

use crate::layout::Flow;
use crate::state::Action;
use crate::tree::{Content, Float, Node, lineage};
use crate::{Align, Anchor, Dragged, Length, Look, Phrase, Ui, UiOutcome};

const LARGEST: f32 = 1e6;

/// A widget that has just been added.
///
/// Asking what the player did to it is also what lets them: any widget can be
/// [`clicked`](Self::clicked). So ask in every frame.
#[derive(Debug)]
pub struct Widget<'a> {
    pub(crate) ui: &'a mut Ui,
    pub(crate) at: usize,
}

/// Its size and place. A size that is negative or not finite counts as 0, with a warning.
impl Widget<'_> {
    /// Sets its width.
    pub fn width(mut self, width: impl Into<Length>) -> Self {
        self.node().style.width = self.length("width", width.into());
        self
    }

    /// Sets its height.
    pub fn height(mut self, height: impl Into<Length>) -> Self {
        self.node().style.height = self.length("height", height.into());
        self
    }

    /// Sets its width and height.
    pub fn size(self, width: impl Into<Length>, height: impl Into<Length>) -> Self {
        self.width(width).height(height)
    }

    /// Keeps it from being wider than this. Its text then wraps.
    pub fn max_width(mut self, width: f32) -> Self {
        self.node().style.max_width = Some(self.amount("max_width", width));
        self
    }

    /// Keeps it from being taller than this. A scroll area then scrolls.
    pub fn max_height(mut self, height: f32) -> Self {
        self.node().style.max_height = Some(self.amount("max_height", height));
        self
    }

    /// Gives it an equal share of the room that is left in its row or column.
    pub fn grow(mut self) -> Self {
        self.node().style.grows = true;
        self
    }

    /// Sets the room between its edge and its contents, at the sides and at the top and bottom.
    pub fn padding(mut self, x: f32, y: f32) -> Self {
        self.node().style.padding = [x, y].map(|side| self.amount("padding", side));
        self
    }

    /// Sets the room between its children.
    pub fn gap(mut self, gap: f32) -> Self {
        self.node().style.gap = self.amount("gap", gap);
        self
    }

    /// Lays its children out from left to right.
    pub fn horizontal(mut self) -> Self {
        self.node().style.flow = Flow::Row;
        self.align(Align::Center)
    }

    /// Starts another line of children when one is full.
    pub fn wrap(mut self) -> Self {
        self.node().style.wraps = true;
        self
    }

    /// Where its children go across their line: up and down in a row, sideways in a column. For a
    /// label, where its lines go.
    pub fn align(mut self, align: Align) -> Self {
        self.node().style.align = align;
        self
    }

    /// Where its children go along their line. `Stretch` spreads them out.
    pub fn justify(mut self, justify: Align) -> Self {
        self.node().style.justify = justify;
        self
    }

    /// Takes it out of its row or column, to an edge, a corner or the middle of the screen.
    pub fn anchor(mut self, anchor: Anchor) -> Self {
        self.node().float = Some(Float::Edge(anchor));
        self
    }

    /// Takes it out of its row or column, and puts its `anchor` on a point of the screen, such as
    /// where an object in the world is seen. The point is in logical units, whatever the scale.
    pub fn at(mut self, point: Vec2, anchor: Anchor) -> Self {
        let point = point.map(|along| self.amount("place", along.abs()).copysign(along));
        self.node().float = Some(Float::At(point / self.ui.scale, anchor));
        self
    }

    fn length(&mut self, name: &str, length: Length) -> Length {
        match length {
            Length::Auto => Length::Auto,
            Length::Units(units) => Length::Units(self.amount(name, units)),
            Length::Percent(percent) => Length::Percent(self.amount(name, percent)),
        }
    }

    pub(crate) fn amount(&mut self, name: &str, value: f32) -> f32 {
        if (0.0..=LARGEST).contains(&value) {
            return value;
        }
        self.warn(format_args!(
            "its {name} is out of range, so it counts as 0; use 0 to {LARGEST}"
        ));
        0.0
    }
}

/// What is in it, and how it looks.
impl Widget<'_> {
    /// Adds children to it.
    pub fn contents<R: UiOutcome>(self, add: impl FnOnce(&mut Ui) -> R) -> Self {
        self.ui.fill(self.at, add);
        self
    }

    /// Draws it with `paint`, over its skin and under its children. The closure lasts one frame.
    pub fn paint(
        mut self,
        paint: impl Fn(&mut Canvas<'_>, &Look<'_>) + Send + Sync + 'static,
    ) -> Self {
        self.node().content = Content::Painted(Arc::new(paint));
        self
    }

    /// Gives it one of the theme's skins, such as `primary`, `panel` or `muted`.
    pub fn skin(mut self, name: impl Into<Cow<'static, str>>) -> Self {
        let name = name.into();
        if !self.ui.skins.contains(&name) {
            self.warn(format_args!("the theme has no skin {name:?}; add it, or correct the name"));
        }
        self.node().skin = name;
        self
    }

    /// Sets the font of all the text in it.
    pub fn font(mut self, font: impl Into<Font>) -> Self {
        let mut font = font.into();
        font.size = self.amount("font size", font.size);
        for node in &mut self.ui.nodes[self.at..] {
            if let Content::Text(_, old) = &mut node.content {
                old.clone_from(&font);
            }
        }
        self
    }

    /// What to show after the pointer or the focus has rested on it.
    pub fn tooltip(mut self, text: impl Into<Phrase>) -> Self {
        self.node().tooltip = self.ui.spans(text);
        self
    }

    /// Shows it as the chosen one.
    pub fn selected(mut self, selected: bool) -> Self {
        self.node().selected = selected;
        self
    }

    /// What a test reads as its value.
    pub fn value(mut self, value: impl Display) -> Self {
        self.node().value = value.to_string();
        self
    }
}

/// How it can be used.
impl Widget<'_> {
    /// With `false` it is dimmed, and neither it nor anything in it can be used.
    pub fn enabled(mut self, enabled: bool) -> Self {
        self.node().enabled = enabled;
        self
    }

    /// Keeps the focus off it and all in it, so that a HUD's buttons leave the keys to the game.
    pub fn pointer_only(mut self) -> Self {
        self.node().pointer_only = true;
        self
    }

    /// Gives it the focus when its panel appears, in place of the first widget.
    pub fn focus_first(mut self) -> Self {
        self.node().takes_focus_first = true;
        self
    }

    /// Lets it be dragged, or picked up with Accept, to a widget that asks what was
    /// [`dropped`](Self::dropped) on it.
    pub fn draggable(mut self, what: Dragged) -> Self {
        self.node().dragged = Some(what);
        self
    }

    /// Opens or closes it. The interface remembers that for as long as the widget is there.
    pub fn set_open(&mut self, open: bool) {
        let id = self.node().id;
        _ = if open { self.ui.state.open.insert(id) } else { self.ui.state.open.remove(&id) };
    }

    /// What [`set_open`](Self::set_open) last said.
    pub fn is_open(&self) -> bool {
        self.ui.state.open.contains(&self.ui.nodes[self.at].id)
    }
}

/// What the player did.
impl Widget<'_> {
    /// Whether it was clicked, tapped, or accepted while it had the focus.
    pub fn clicked(&mut self) -> bool {
        self.node().senses.click = true;
        self.heard(&Action::Click)
    }

    /// Whether the player changed the value that it was given.
    pub fn changed(&self) -> bool {
        self.ui.nodes[self.at].changed
    }

    /// Where it was pressed or dragged to, from 0 to 1 across it and down it.
    pub fn dragged(&mut self) -> Option<Vec2> {
        self.node().senses.drag = true;
        self.latest(|action| if let Action::Drag(share) = action { Some(*share) } else { None })
    }

    /// How many times Right was pressed while it had the focus, less Left.
    pub fn nudged(&mut self) -> i32 {
        self.node().senses.nudge = true;
        let step = |action: &Action| if let &Action::Nudge(by) = action { by.into() } else { 0 };
        self.actions().map(step).sum()
    }

    /// Whether Back was pressed. Of the widgets that ask, the innermost around the focus hears it.
    pub fn dismissed(&mut self) -> bool {
        self.node().senses.dismiss = true;
        self.heard(&Action::Dismiss)
    }

    /// What was dropped on it.
    pub fn dropped(&mut self) -> Option<Dragged> {
        self.node().senses.drop = true;
        self.latest(|action| if let Action::Drop(it) = action { Some(it.clone()) } else { None })
    }

    /// Whether it has the focus.
    pub fn has_focus(&self) -> bool {
        self.ui.state.focus.values().any(|focus| focus.widget == self.ui.nodes[self.at].id)
    }
}

impl Widget<'_> {
    pub(crate) fn node(&mut self) -> &mut Node {
        &mut self.ui.nodes[self.at]
    }

    pub(crate) fn actions(&self) -> impl Iterator<Item = &Action> {
        let node = &self.ui.nodes[self.at];
        self.ui.actions.iter().filter(|(id, _)| *id == node.id && node.enabled).map(|it| &it.1)
    }

    pub(crate) fn heard(&self, wanted: &Action) -> bool {
        self.actions().any(|action| action == wanted)
    }

    pub(crate) fn latest<T>(&self, pick: impl Fn(&Action) -> Option<T>) -> Option<T> {
        self.actions().filter_map(pick).last()
    }

    /// Gives `place` a value, and notes whether that changed it.
    pub(crate) fn assign<T: PartialEq>(&mut self, place: &mut T, value: T) {
        self.node().changed |= *place != value;
        *place = value;
    }

    pub(crate) fn warn(&mut self, problem: impl Display) {
        let nodes = &self.ui.nodes;
        let labelled = lineage(nodes, self.at).find(|&at| !nodes[at].label.is_empty());
        let who = match labelled.map(|at| (at == self.at, &nodes[at].label)) {
            Some((true, label)) => format!("the widget {label:?}"),
            Some((false, label)) => format!("a widget in {label:?}"),
            None => "a widget".to_owned(),
        };
        self.ui.warn(format!("{who}: {problem}"));
    }
}
