//! Rectangles of whole device pixels that may lie off the target.

use playhouse_math::{Rect, VectorExt, vec2};

use super::{Affine, apply};
use crate::PixelRect;
use crate::screen::shape::bounds_of;

/// How far from the target, in device pixels, a figure may reach. An `f32` has no fractions beyond it.
pub(in crate::screen) const FARTHEST: f32 = 16_777_216.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::screen) struct Region {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Region {
    pub const fn new(left: i32, top: i32, right: i32, bottom: i32) -> Self {
        Self { left, top, right, bottom }
    }

    /// The pixels that `rect` may touch once transformed, unless it is too far out or not finite.
    pub fn around(rect: Rect, affine: &Affine) -> Option<Self> {
        let (min, max) = (rect.min(), rect.max());
        let corners = [min, vec2(max.x, min.y), max, vec2(min.x, max.y)].map(|c| apply(affine, c));
        if !corners.iter().all(|corner| corner.is_finite() && corner.amax() <= FARTHEST) {
            return None;
        }
        let bounds = bounds_of(corners.into_iter());
        let (min, max) = (bounds.min().map(f32::floor), bounds.max().map(f32::ceil));
        Some(Self::new(min.x as i32, min.y as i32, max.x as i32, max.y as i32))
    }

    pub fn width(self) -> usize {
        (self.right - self.left).max(0) as usize
    }

    pub fn height(self) -> usize {
        (self.bottom - self.top).max(0) as usize
    }

    pub fn area(self) -> usize {
        self.width().saturating_mul(self.height())
    }

    pub fn is_empty(self) -> bool {
        self.right <= self.left || self.bottom <= self.top
    }

    pub fn shifted(self, x: i32, y: i32) -> Self {
        Self::new(self.left + x, self.top + y, self.right + x, self.bottom + y)
    }

    pub fn expanded(self, margin: i32) -> Self {
        Self::new(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)
    }

    pub fn intersect(self, other: Self) -> Self {
        let (left, top) = (self.left.max(other.left), self.top.max(other.top));
        Self::new(left, top, self.right.min(other.right), self.bottom.min(other.bottom))
    }

    pub fn union(self, other: Self) -> Self {
        let (left, top) = (self.left.min(other.left), self.top.min(other.top));
        Self::new(left, top, self.right.max(other.right), self.bottom.max(other.bottom))
    }

    /// The indices of row `y` of `part`, in a buffer that holds this region row by row.
    pub fn row(self, part: Self, y: i32) -> std::ops::Range<usize> {
        let start = (y - self.top) as usize * self.width() + (part.left - self.left) as usize;
        start..start + part.width()
    }
}

impl From<PixelRect> for Region {
    fn from(rect: PixelRect) -> Self {
        let edges = [rect.x, rect.y, rect.x + rect.width, rect.y + rect.height].map(|e| e as i32);
        Self::new(edges[0], edges[1], edges[2], edges[3])
    }
}

impl From<Region> for PixelRect {
    fn from(region: Region) -> Self {
        let (width, height) = (region.width() as u32, region.height() as u32);
        Self::new(region.left as u32, region.top as u32, width, height)
    }
}
