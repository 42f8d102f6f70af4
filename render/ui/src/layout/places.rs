//! Where each widget is on the screen, after anchors and scrolling.

use playhouse_math::__sort::CompactSort;
use playhouse_math::{Rect, Vec2, vec2};

use super::Boxes;
use crate::tree::{Float, Node, lineage};
use crate::{Anchor, Role, Ui};

/// The width that a scroll area keeps for its bar.
pub(crate) const SCROLL_BAR: f32 = 10.0;
const SHORTEST_THUMB: f32 = 24.0;

#[derive(Clone, Copy, Default)]
pub(crate) struct Place {
    pub rect: Rect,
    /// The part of the screen that it may show in.
    pub clip: Rect,
    /// The floating widget that it was laid out in, or 0.
    pub root: usize,
    /// The dialog that it is in, or 0.
    pub dialog: usize,
    pub enabled: bool,
    pub pointer_only: bool,
    /// For a scroll area: how far it is scrolled, and how far it can be.
    pub scrolled: f32,
    pub scroll_range: f32,
}

impl Place {
    pub fn visible_part(&self) -> Option<Rect> {
        self.rect.intersection(&self.clip).filter(|part| !part.is_empty())
    }

    /// The part of a scroll bar that moves.
    pub fn thumb(&self) -> Option<Rect> {
        let Rect { x, y, width, height } = self.rect;
        (self.scroll_range > 0.0).then(|| {
            let long = (height * height / (height + self.scroll_range)).max(SHORTEST_THUMB);
            let long = long.min(height);
            let top = y + (height - long) * self.scrolled / self.scroll_range;
            Rect::new(x + width - SCROLL_BAR, top, SCROLL_BAR, long)
        })
    }
}

#[derive(Clone, Default)]
pub(crate) struct Places {
    pub of: Vec<Place>,
    /// The widgets from back to front.
    pub order: Vec<usize>,
    /// The dialog in front, which alone can be used, or 0.
    pub dialog: usize,
}

impl Places {
    pub fn new(ui: &Ui, boxes: &Boxes, scrolled: impl Fn(&Node) -> f32) -> Self {
        let (nodes, screen) = (&ui.nodes, Rect::from_corners(Vec2::zeros(), ui.size));
        let mut bottoms = vec![0.0_f32; nodes.len()];
        for (at, node) in nodes.iter().enumerate().skip(1).filter(|it| it.1.float.is_none()) {
            bottoms[node.parent] = bottoms[node.parent].max(boxes.laid[at].rect.max().y);
        }
        let outside = Place { clip: screen, enabled: true, ..Place::default() };
        let mut of = Vec::<Place>::with_capacity(nodes.len());
        for (at, node) in nodes.iter().enumerate() {
            let (parent, laid) = (*of.get(node.parent).unwrap_or(&outside), boxes.laid[at].rect);
            let float = if at == 0 { Some(Float::Edge(Anchor::Center)) } else { node.float };
            let (corner, clip, root) = match float {
                Some(float) => (floating(float, laid.size(), parent.rect, ui), screen, at),
                None => {
                    let corner = parent.rect.min() + laid.min() - vec2(0.0, parent.scrolled);
                    let scrolls = nodes[node.parent].style.scrolls;
                    let clip = if scrolls { parent.visible_part() } else { Some(parent.clip) };
                    (corner, clip.unwrap_or_default(), parent.root)
                }
            };
            let excess = bottoms[at] + node.style.padding[1] - laid.height;
            let scroll_range = if node.style.scrolls && excess > 0.5 { excess } else { 0.0 };
            let is_dialog = node.role == Role::Dialog;
            of.push(Place {
                rect: Rect::from_corners(corner, corner + laid.size()),
                clip,
                root,
                dialog: if is_dialog { at } else { parent.dialog },
                enabled: node.enabled && parent.enabled,
                pointer_only: node.pointer_only || parent.pointer_only && !is_dialog,
                scrolled: scrolled(node).clamp(0.0, scroll_range),
                scroll_range,
            });
        }
        // What is anchored to the screen, as a HUD is, lies behind the menu in the middle.
        let mut order: Vec<_> = (0..nodes.len()).collect();
        order.compact_sort_by_key(|&at| {
            let Place { dialog, root, .. } = of[at];
            (dialog, root == 0 || root != dialog && nodes[root].parent != 0, root)
        });
        Self { dialog: of.iter().map(|place| place.dialog).max().unwrap_or(0), of, order }
    }

    /// The widget in front at a point.
    pub fn widget_at(&self, nodes: &[Node], point: Vec2) -> Option<usize> {
        let in_front = self.order.iter().rev().take_while(|&&at| self.of[at].dialog == self.dialog);
        in_front.copied().find(|&at| {
            nodes[at].is_solid()
                && self.of[at].visible_part().is_some_and(|part| part.contains(point))
        })
    }

    /// The outermost rectangles that the pointer does not pass through.
    pub fn solid_areas(&self, nodes: &[Node]) -> Vec<Rect> {
        let mut areas = Vec::<Rect>::new();
        let solid = nodes.iter().zip(&self.of).filter(|(node, _)| node.is_solid());
        for part in solid.filter_map(|(_, place)| place.visible_part()) {
            let holds = |last: &Rect| last.min() <= part.min() && part.max() <= last.max();
            if !areas.last().is_some_and(holds) {
                areas.push(part);
            }
        }
        areas
    }

    /// `at` and the widgets around it, as far as the edge of its dialog.
    pub fn around<'a>(&'a self, nodes: &'a [Node], at: usize) -> impl Iterator<Item = usize> {
        lineage(nodes, at).take_while(move |&outer| self.of[outer].dialog == self.of[at].dialog)
    }

    /// The scroll areas around `at` that have more than they show, innermost first.
    pub fn scrolling<'a>(&'a self, nodes: &'a [Node], at: usize) -> impl Iterator<Item = usize> {
        let laid_together = move |&outer: &usize| self.of[outer].root == self.of[at].root;
        lineage(nodes, at).take_while(laid_together).filter(|&it| self.of[it].scroll_range > 0.0)
    }
}

fn floating(float: Float, size: Vec2, parent: Rect, ui: &Ui) -> Vec2 {
    const GAP: f32 = 4.0;
    let margin = Vec2::repeat(ui.theme.padding);
    match float {
        // One that is too large keeps its top left corner on the screen.
        Float::Edge(anchor) => {
            let spare = (ui.size - 2.0 * margin - size).sup(&Vec2::zeros());
            margin + spare.component_mul(&anchor.share())
        }
        Float::At(point, anchor) => point - size.component_mul(&anchor.share()),
        Float::Beside => {
            let (below, above) = (parent.max().y + GAP, parent.y - GAP - size.y);
            let top = if below + size.y > ui.size.y && above >= 0.0 { above } else { below };
            vec2(parent.x, top).inf(&(ui.size - size)).sup(&Vec2::zeros())
        }
    }
}
