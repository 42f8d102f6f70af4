//! Laying out each panel with taffy, and again only when it has changed.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use playhouse_math::{Rect, Vec2, vec2};
use playhouse_render::{Font, Fonts};
use taffy::prelude::{auto, evenly_sized_tracks, length, percent};
use taffy::{AlignItems, AvailableSpace, JustifyContent, NodeId, Size, TaffyTree};

use super::{Flow, Style, TextBlock};
use crate::id::Id;
use crate::phrase::Span;
use crate::tree::{Content, Node, children};
use crate::{Align, Length, Ui};

const MOST_WIDTHS: usize = 8;

/// All about one widget that its layout follows from.
struct Request {
    parent: usize,
    style: Style,
    text: Option<(Vec<Span>, Font)>,
    /// Its text at the widths that taffy has lately tried, since shaping is most of a layout.
    blocks: Mutex<Vec<(f32, Arc<TextBlock>)>>,
}

impl Request {
    fn text_of(node: &Node) -> Option<(&Vec<Span>, &Font)> {
        if let Content::Text(spans, font) = &node.content { Some((spans, font)) } else { None }
    }

    fn is_for(&self, node: &Node, parent: usize) -> bool {
        let text = self.text.as_ref().map(|(spans, font)| (spans, font));
        self.parent == parent && self.style == node.style && text == Self::text_of(node)
    }

    fn text_block(&self, fonts: &Fonts, width: f32) -> Option<Arc<TextBlock>> {
        let (spans, font) = self.text.as_ref()?;
        let mut blocks = self.blocks.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, block)) = blocks.iter().find(|known| known.0 == width) {
            return Some(block.clone());
        }
        let block = Arc::new(TextBlock::new(fonts, spans, font, width, self.style.align));
        blocks.truncate(MOST_WIDTHS - 1);
        blocks.insert(0, (width, block.clone()));
        Some(block)
    }
}

/// A widget's rectangle from the corner of its parent, and its text.
#[derive(Clone, Default)]
pub(crate) struct Laid {
    pub rect: Rect,
    pub text: Option<Arc<TextBlock>>,
}

struct Panel {
    room: Vec2,
    requests: Vec<Request>,
    laid: Vec<Laid>,
}

#[derive(Default)]
pub(crate) struct Boxes {
    /// For the screen's column and each widget that floats.
    panels: BTreeMap<Id, Panel>,
    /// For each widget of the latest frame.
    pub laid: Vec<Laid>,
    /// How many widgets the latest frame laid out anew.
    pub work: usize,
}

impl Boxes {
    pub fn forget(&mut self) {
        self.panels.clear();
    }

    pub fn update(&mut self, ui: &Ui) {
        let (nodes, mut old) = (&ui.nodes, std::mem::take(&mut self.panels));
        let room = ui.size.map(|side| (side - 2.0 * ui.theme.padding).max(0.0));
        self.laid.resize(nodes.len(), Laid::default());
        self.work = 0;
        for root in (0..nodes.len()).filter(|&at| at == 0 || nodes[at].float.is_some()) {
            // Each widget of the panel, with the place of its parent in this list.
            let (mut members, mut next) = (vec![(root, 0)], 0);
            while let Some(&(at, _)) = members.get(next) {
                members.extend(children(nodes, at).map(|child| (child, next)));
                next += 1;
            }
            let unchanged = |panel: &Panel| {
                let mut pairs = panel.requests.iter().zip(&members);
                (panel.room, panel.requests.len()) == (room, members.len())
                    && pairs.all(|(request, &(at, parent))| request.is_for(&nodes[at], parent))
            };
            let mut before = old.remove(&nodes[root].id);
            let panel = before.take_if(|panel| unchanged(panel)).unwrap_or_else(|| {
                self.work += members.len();
                let mut earlier = before.into_iter().flat_map(|panel| panel.requests);
                let request = |&(at, parent): &(usize, usize)| {
                    earlier.next().filter(|it| it.is_for(&nodes[at], parent)).unwrap_or_else(|| {
                        let text =
                            Request::text_of(&nodes[at]).map(|it| (it.0.clone(), it.1.clone()));
                        Request { parent, style: nodes[at].style, text, blocks: Mutex::default() }
                    })
                };
                let requests: Vec<_> = members.iter().map(request).collect();
                let laid = lay_out(&requests, room, &ui.fonts);
                Panel { room, laid: laid.expect("taffy is given only its own nodes"), requests }
            });
            for (&(at, _), laid) in members.iter().zip(&panel.laid) {
                self.laid[at].clone_from(laid);
            }
            self.panels.insert(nodes[root].id, panel);
        }
    }
}

fn lay_out(requests: &[Request], room: Vec2, fonts: &Fonts) -> taffy::TaffyResult<Vec<Laid>> {
    let mut tree = TaffyTree::<&Request>::with_capacity(requests.len() + 1);
    // The canvas snaps to the device's pixels, which are not our units.
    tree.disable_rounding();
    let screen = Style { width: room.x.into(), height: room.y.into(), ..Style::default() };
    let screen = tree.new_leaf(taffy_style(&screen, Flow::Column))?;
    let mut ids = Vec::<NodeId>::with_capacity(requests.len());
    for request in requests {
        let around =
            if ids.is_empty() { Flow::Column } else { requests[request.parent].style.flow };
        let mut style = taffy_style(&request.style, around);
        if ids.is_empty() {
            style.max_size.width = length(request.style.max_width.unwrap_or(room.x).min(room.x));
        }
        let id = tree.new_leaf_with_context(style, request)?;
        tree.add_child(ids.get(request.parent).copied().unwrap_or(screen), id)?;
        ids.push(id);
    }
    let space = Size { width: room.x, height: room.y }.map(AvailableSpace::Definite);
    tree.compute_layout_with_measure(screen, space, |inputs, _, request, style| {
        let measure = |known: Size<Option<f32>>, space: Size<AvailableSpace>| {
            let Some(request) = request.as_ref() else { return Size::ZERO };
            let width = known.width.unwrap_or(match space.width {
                AvailableSpace::Definite(width) => width,
                // Text gives way in a tight row, but not to a letter a line.
                AvailableSpace::MinContent => {
                    request.text.as_ref().map_or(0.0, |it| 6.0 * it.1.size)
                }
                AvailableSpace::MaxContent => f32::INFINITY,
            });
            let size = request.text_block(fonts, width).map_or(Vec2::zeros(), |it| it.size);
            Size { width: size.x, height: size.y }
        };
        taffy::compute_leaf_layout(inputs, style, |_, _| 0.0, measure)
    })?;
    let laid = |(&id, request): (&NodeId, &Request)| {
        let taffy::Layout { location, size, .. } = *tree.layout(id)?;
        let inner = vec2(size.width, size.height) - 2.0 * Vec2::from(request.style.padding);
        let rect = Rect::new(location.x, location.y, size.width, size.height);
        Ok(Laid { rect, text: request.text_block(fonts, inner.x) })
    };
    ids.iter().zip(requests).map(laid).collect()
}

fn taffy_style(style: &Style, around: Flow) -> taffy::Style {
    let dimension = |side| match side {
        Length::Auto => auto(),
        Length::Units(units) => length(units),
        Length::Percent(part) => percent(part / 100.0),
    };
    let least = |side: f32| if side > 0.0 { length(side) } else { auto() };
    let [x, y] = style.padding.map(length);
    let mut out = taffy::Style {
        size: Size { width: dimension(style.width), height: dimension(style.height) },
        min_size: Size { width: least(style.min_width), height: least(style.min_height) },
        max_size: Size { width: style.max_width, height: style.max_height }
            .map(|side| side.map_or(auto(), length)),
        padding: taffy::Rect { left: x, right: x, top: y, bottom: y },
        gap: length(style.gap),
        flex_grow: f32::from(style.grows),
        flex_wrap: if style.wraps { taffy::FlexWrap::Wrap } else { taffy::FlexWrap::NoWrap },
        align_items: match style.align {
            Align::Start => AlignItems::FLEX_START,
            Align::Center => AlignItems::CENTER,
            Align::End => AlignItems::FLEX_END,
            Align::Stretch => AlignItems::STRETCH,
        },
        justify_content: match style.justify {
            Align::Start => JustifyContent::FLEX_START,
            Align::Center => JustifyContent::CENTER,
            Align::End => JustifyContent::FLEX_END,
            Align::Stretch => JustifyContent::SPACE_BETWEEN,
        },
        ..taffy::Style::default()
    };
    let may_shrink = match around {
        Flow::Row => style.width == Length::Auto,
        _ => style.gives_way,
    };
    out.flex_shrink = f32::from(may_shrink);
    if style.gives_way {
        out.min_size.height = length(style.min_height);
    }
    match style.flow {
        Flow::Row => out.flex_direction = taffy::FlexDirection::Row,
        Flow::Column => out.flex_direction = taffy::FlexDirection::Column,
        Flow::Grid(columns) => {
            out.display = taffy::Display::Grid;
            out.grid_template_columns = evenly_sized_tracks(columns);
        }
    }
    out
}
