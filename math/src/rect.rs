//! Rectangles on the screen.

use serde::{Deserialize, Serialize};

use crate::{Vec2, vec2};

/// A rectangle from its top-left corner, with y growing downward.
///
/// It holds its left and top edges but not its right and bottom ones, so tiles never share a point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rect {
    /// The left edge.
    pub x: f32,
    /// The top edge.
    pub y: f32,
    /// The extent to the right.
    pub width: f32,
    /// The extent downward.
    pub height: f32,
}

impl Rect {
    /// The rectangle with its top-left corner at (`x`, `y`).
    pub const fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { x, y, width, height }
    }

    /// The rectangle between two opposite corners.
    pub fn from_corners(a: Vec2, b: Vec2) -> Self {
        let (min, size) = (a.inf(&b), (a - b).abs());
        Self::new(min.x, min.y, size.x, size.y)
    }

    /// The rectangle that reaches `half_size` from `center` along each axis.
    pub fn from_center(center: Vec2, half_size: Vec2) -> Self {
        Self::from_corners(center - half_size, center + half_size)
    }

    /// The top-left corner.
    pub fn min(&self) -> Vec2 {
        vec2(self.x, self.y)
    }

    /// The bottom-right corner.
    pub fn max(&self) -> Vec2 {
        self.min() + self.size()
    }

    /// The width and height.
    pub fn size(&self) -> Vec2 {
        vec2(self.width, self.height)
    }

    /// The middle.
    pub fn center(&self) -> Vec2 {
        self.min() + self.size() * 0.5
    }

    /// Whether it has no area.
    pub fn is_empty(&self) -> bool {
        !(self.width > 0.0 && self.height > 0.0)
    }

    /// Whether `point` is inside.
    pub fn contains(&self, point: Vec2) -> bool {
        let max = self.max();
        (self.x..max.x).contains(&point.x) && (self.y..max.y).contains(&point.y)
    }

    /// Whether the two share any area.
    pub fn intersects(&self, other: &Self) -> bool {
        self.intersection(other).is_some()
    }

    /// The area that the two share, if any.
    pub fn intersection(&self, other: &Self) -> Option<Self> {
        let min = self.min().sup(&other.min());
        let size = self.max().inf(&other.max()) - min;
        let shared = Self::new(min.x, min.y, size.x, size.y);
        (!shared.is_empty() && !self.is_empty() && !other.is_empty()).then_some(shared)
    }

    /// The smallest rectangle around both. An empty one adds nothing.
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (_, true) => *self,
            (true, false) => *other,
            _ => Self::from_corners(self.min().inf(&other.min()), self.max().sup(&other.max())),
        }
    }

    /// The rectangle with every edge moved out by `margin`.
    #[must_use]
    pub fn expanded(&self, margin: f32) -> Self {
        let both = 2.0 * margin;
        Self::new(self.x - margin, self.y - margin, self.width + both, self.height + both)
    }
}

/// From x, y, width and height.
impl From<[f32; 4]> for Rect {
    fn from([x, y, width, height]: [f32; 4]) -> Self {
        Self::new(x, y, width, height)
    }
}
