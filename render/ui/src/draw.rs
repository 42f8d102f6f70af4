//! Drawing a frame's widgets. Nothing here reaches the state.

use std::collections::BTreeMap;

use playhouse_math::{Rect, Vec2, vec2};
use playhouse_render::{Canvas, Color, Text};

use crate::id::Id;
use crate::input::{focused, offset_of, selection};
use crate::layout::{Boxes, Places, TextBlock};
use crate::skin::States;
use crate::state::Gesture;
use crate::tree::{Content, Float, lineage, position_of};
use crate::{Align, Role, Skin, Theme, Ui};

const DISABLED_OPACITY: f32 = 0.4;
const TOOLTIP_WIDTH: f32 = 280.0;

/// What a widget's own [painter](crate::Widget::paint) is told.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Look<'a> {
    /// Where the widget is.
    pub rect: Rect,
    /// The theme in force.
    pub theme: &'a Theme,
    /// The colour that text in it has.
    pub text_color: Color,
    /// Whether the pointer is over it.
    pub hovered: bool,
    /// Whether it has the focus.
    pub focused: bool,
    /// Whether it is being pressed.
    pub pressed: bool,
}

/// What fades in and out, and how long the player has dwelt on a widget.
#[derive(Default)]
pub(crate) struct Transitions {
    /// From 0 to 1: how far each panel has appeared, and how lit each widget is.
    shown: BTreeMap<Id, f32>,
    lit: BTreeMap<Id, f32>,
    tooltip: Option<(Id, f32)>,
}

fn hovered(ui: &Ui, places: &Places) -> Vec<usize> {
    let top = ui.state.pointer.and_then(|pointer| places.widget_at(&ui.nodes, pointer));
    top.into_iter().flat_map(|at| places.around(&ui.nodes, at)).collect()
}

impl Transitions {
    pub fn advance(&mut self, ui: &Ui, places: &Places, dt: f32) {
        let (nodes, hovered) = (&ui.nodes, hovered(ui, places));
        let step = if ui.theme.transition > 0.0 { dt / ui.theme.transition } else { 1.0 };
        let panels = nodes.iter().filter(|node| node.skin == "panel" || node.role == Role::Dialog);
        let grown = |id| (id, (self.shown.get(&id).unwrap_or(&0.0) + step).min(1.0));
        self.shown = panels.map(|node| grown(node.id)).collect();
        for &at in &hovered {
            self.lit.entry(nodes[at].id).or_default();
        }
        self.lit.retain(|&id, lit| {
            let is_hovered = hovered.iter().any(|&at| nodes[at].id == id);
            *lit = (*lit + if is_hovered { step } else { -step }).min(1.0);
            is_hovered || *lit > 0.0
        });

        let by_keys = focused(ui, places).filter(|_| !ui.state.pointer_used_last);
        let told = hovered.into_iter().chain(by_keys).find(|&at| !nodes[at].tooltip.is_empty());
        let told = told.filter(|_| ui.state.press.is_none() && ui.state.held.is_none());
        self.tooltip = told
            .map(|at| nodes[at].id)
            .map(|id| (id, self.tooltip.filter(|old| old.0 == id).map_or(0.0, |old| old.1 + dt)));
    }

    /// The widget whose tooltip shows.
    pub fn tooltip(&self, ui: &Ui) -> Option<usize> {
        position_of(&ui.nodes, self.tooltip.filter(|it| it.1 >= ui.theme.tooltip_delay)?.0)
    }
}

pub(crate) struct Drawing<'a> {
    pub ui: &'a Ui,
    pub boxes: &'a Boxes,
    pub places: &'a Places,
    pub transitions: &'a Transitions,
}

impl Drawing<'_> {
    pub fn draw(&self, canvas: &mut Canvas<'_>) {
        let Self { ui, places, .. } = *self;
        let (hovered, focus) = (hovered(ui, places), focused(ui, places));
        let mut text_colors = vec![ui.theme.colors.text; ui.nodes.len()];
        canvas.scale(ui.scale, ui.scale);
        for &at in &places.order {
            let (node, place) = (&ui.nodes[at], &places.of[at]);
            let states = States {
                hover: place.enabled && hovered.contains(&at),
                selected: node.selected || ui.state.held.as_ref().is_some_and(|it| it.0 == node.id),
                focus: focus == Some(at) && !ui.state.pointer_used_last,
                pressed: hovered.contains(&at)
                    && ui.state.press.is_some_and(|it| it.widget == node.id),
                disabled: !place.enabled,
            };
            let skin = self.skin(at, states);
            let inherited =
                if node.float.is_some() { ui.theme.colors.text } else { text_colors[node.parent] };
            text_colors[at] = skin.text.unwrap_or(inherited);
            if !place.rect.expanded(4.0).intersects(&place.clip) {
                continue;
            }
            let look = Look {
                rect: place.rect,
                theme: &ui.theme,
                text_color: text_colors[at],
                hovered: states.hover,
                focused: focus == Some(at),
                pressed: states.pressed,
            };
            canvas.scoped(|canvas| {
                let shown = |it: usize| self.transitions.shown.get(&ui.nodes[it].id);
                canvas.fade(lineage(&ui.nodes, at).filter_map(shown).product());
                // A dialog with no skin paints its own backdrop.
                if node.role == Role::Dialog
                    && node.float != Some(Float::Beside)
                    && !node.skin.is_empty()
                {
                    canvas.fill(ui.theme.colors.dim);
                }
                canvas.clip_rect(place.clip);
                canvas.fade(if place.enabled { 1.0 } else { DISABLED_OPACITY });
                plate(canvas, place.rect, &skin);
                self.content(canvas, at, &look);
                if states.focus {
                    let radius = skin.radius.unwrap_or(ui.theme.radius) + 2.0;
                    canvas.stroke_rounded_rect(
                        place.rect.expanded(2.0),
                        radius,
                        2.0,
                        ui.theme.colors.accent,
                    );
                }
            });
        }
        self.held(canvas, focus);
        self.tooltip(canvas);
    }

    fn skin(&self, at: usize, states: States) -> Skin {
        let (node, skins) = (&self.ui.nodes[at], &self.ui.skins);
        let mut skin = skins.get(&node.skin, states);
        if let Some(&lit) = self.transitions.lit.get(&node.id).filter(|_| !states.disabled) {
            let [off, on] =
                [false, true].map(|hover| skins.get(&node.skin, States { hover, ..states }).fill);
            skin.fill = off.zip(on).map(|(off, on)| off.lerp(on, lit)).or(skin.fill);
        }
        skin
    }

    fn content(&self, canvas: &mut Canvas<'_>, at: usize, look: &Look<'_>) {
        let node = &self.ui.nodes[at];
        let padding = Vec2::from(node.style.padding);
        if let Some(block) = &self.boxes.laid[at].text {
            block.draw(canvas, look.rect.min() + padding, look.text_color);
        }
        match &node.content {
            Content::Image(image) => {
                let size = vec2(image.width() as f32, image.height() as f32);
                let scale = (look.rect.size() - 2.0 * padding).component_div(&size).min().max(0.0);
                canvas.image(image, Rect::from_center(look.rect.center(), size * scale / 2.0));
            }
            Content::Painted(paint) => canvas.scoped(|canvas| paint(canvas, look)),
            Content::Editable(text, _) => {
                canvas.scoped(|canvas| self.line(canvas, node.id, text, look.rect))
            }
            Content::None | Content::Text(..) => {}
        }
        if let Some(thumb) = self.places.of[at].thumb() {
            canvas.fill_rounded_rect(
                thumb.expanded(-2.5),
                2.5,
                look.theme.colors.muted.with_alpha(0.6),
            );
        }
    }

    /// The text of a field, with its selection, caret and what is being composed.
    fn line(&self, canvas: &mut Canvas<'_>, id: Id, text: &str, rect: Rect) {
        let (ui, theme) = (self.ui, &self.ui.theme);
        let caret = ui.state.caret.as_ref().filter(|caret| caret.field == id);
        let (left, size) = (rect.x - caret.map_or(0.0, |caret| caret.slide), theme.font.size);
        let top = rect.center().y - size / 2.0;
        let mut shown = text.to_owned();
        canvas.clip_rect(rect);
        if let Some(caret) = caret {
            let (at, selected) = (text.floor_char_boundary(caret.at), selection(caret, text));
            shown.insert_str(at, &caret.composing);
            let x = |at| left + offset_of(ui, &shown, at);
            let band = |from, to, y, height| Rect::new(x(from), y, x(to) - x(from), height);
            let end = at + caret.composing.len();
            if end == at {
                let selected = band(selected.start, selected.end, top - 2.0, size + 4.0);
                canvas.fill_rect(selected, theme.colors.accent.with_alpha(0.35));
            }
            canvas.fill_rect(band(at, end, top + size + 1.0, 1.0), theme.colors.text);
            canvas.fill_rect([x(end), top - 2.0, 1.5, size + 4.0], theme.colors.accent);
        }
        let shown = Text::new(shown).font(theme.font.clone()).top_left();
        canvas.fill_text(&shown, [left, top], theme.colors.text);
    }

    /// What is being dragged, under the pointer or over the focus.
    fn held(&self, canvas: &mut Canvas<'_>, focus: Option<usize>) {
        let (ui, places) = (self.ui, self.places);
        let Some(from) = ui.state.held.as_ref().and_then(|it| position_of(&ui.nodes, it.0)) else {
            return;
        };
        let carried = ui.state.press.is_some_and(|press| press.gesture == Gesture::Carrying);
        let over_focus = focus.map(|at| places.of[at].rect.center() + vec2(12.0, -12.0));
        let Some(to) = ui.state.pointer.filter(|_| carried).or(over_focus) else { return };
        canvas.scoped(|canvas| {
            canvas.translate(to - places.of[from].rect.center());
            canvas.fade(0.9);
            for at in
                (from..ui.nodes[from].end).filter(|&at| places.of[at].root == places.of[from].root)
            {
                let (rect, theme) = (places.of[at].rect, &ui.theme);
                let lifted = States { hover: true, selected: true, ..States::default() };
                plate(canvas, rect, &ui.skins.get(&ui.nodes[at].skin, lifted));
                let text_color = theme.colors.text;
                self.content(
                    canvas,
                    at,
                    &Look {
                        rect,
                        theme,
                        text_color,
                        hovered: false,
                        focused: false,
                        pressed: false,
                    },
                );
            }
        });
    }

    fn tooltip(&self, canvas: &mut Canvas<'_>) {
        let ui = self.ui;
        let Some(at) = self.transitions.tooltip(ui) else { return };
        let font = ui.theme.font.clone().size(ui.theme.font.size * 0.875);
        let block =
            TextBlock::new(&ui.fonts, &ui.nodes[at].tooltip, &font, TOOLTIP_WIDTH, Align::Start);
        let (owner, padding) = (self.places.of[at].rect, vec2(10.0, 6.0));
        let size = block.size + 2.0 * padding;
        let above = owner.y - size.y - 6.0;
        let corner = vec2(
            owner.center().x - size.x / 2.0,
            if above < 0.0 { owner.max().y + 6.0 } else { above },
        );
        let corner = corner.inf(&(ui.size - size)).sup(&Vec2::zeros());
        let skin = ui.skins.get("tooltip", States::default());
        plate(canvas, Rect::from_corners(corner, corner + size), &skin);
        block.draw(canvas, corner + padding, skin.text.unwrap_or(ui.theme.colors.text));
    }
}

fn plate(canvas: &mut Canvas<'_>, rect: Rect, skin: &Skin) {
    const SHADOW_LAYERS: u8 = 6;
    let radius = skin.radius.unwrap_or(0.0);
    if let Some(reach) = skin.shadow.filter(|&reach| reach > 0.0) {
        for layer in 1..=SHADOW_LAYERS {
            let spread = reach * f32::from(layer) / f32::from(SHADOW_LAYERS) * 0.7;
            let shade = Rect { y: rect.y + reach * 0.3, ..rect }.expanded(spread);
            canvas.fill_rounded_rect(shade, radius + spread, Color::BLACK.with_alpha(0.045));
        }
    }
    if let Some(image) = &skin.image {
        return canvas.nine_slice(image, skin.slice.unwrap_or(0.0), rect);
    }
    if let Some(fill) = skin.fill {
        canvas.fill_rounded_rect(rect, radius, fill);
    }
    if let Some(border) = skin.border {
        canvas.stroke_rounded_rect(rect.expanded(-0.5), (radius - 0.5).max(0.0), 1.0, border);
    }
}
