//! The numbers behind ambient occlusion, which both back ends work out in the same steps.
//!
//! The opaque batches are drawn as depth, at half size. Each pixel then looks at a spiral of others
//! and counts those that rise above its plane. The spirals are turned by a pattern of four by four,
//! which a blur of that width evens out. Shading weighs the four nearest pixels by their depth.

use super::View;

/// How many pixels each looks at.
pub(crate) const TAPS: usize = 12;
/// The distance that stands for nothing, which half precision can store.
pub(crate) const NOTHING: f32 = 60_000.0;
/// The widest spiral, as a share of the picture's height.
pub(crate) const WIDEST: f32 = 0.14;
/// The sine below which a neighbour counts as level, so that facets do not darken each other.
pub(crate) const LEVEL: f32 = 0.15;
/// Makes a strength of 1 darken the crease between a floor and a wall by more than half.
pub(crate) const GAIN: f32 = 5.0;
/// Two depths are of one surface within the first of these times the depth, plus the second times
/// the radius.
pub(crate) const TOLERANCE: [f32; 2] = [0.04, 0.25];

/// What turns a depth buffer back into points in the camera's space.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Lens {
    /// The lower right two by two of the projection, in rows.
    pub depth: [f32; 4],
    /// Metres to a pixel across and down, where clip-space W is 1.
    pub pixel: [f32; 2],
}

impl Lens {
    pub fn of(view: &View) -> Self {
        let (matrix, [width, height]) = (&view.projection, view.occlusion_size());
        Self {
            depth: [matrix[(2, 2)], matrix[(2, 3)], matrix[(3, 2)], matrix[(3, 3)]],
            pixel: [2.0 / (matrix[(0, 0)] * width as f32), 2.0 / (matrix[(1, 1)] * height as f32)],
        }
    }

    /// How far in front of the camera a stored depth is.
    #[inline]
    pub fn distance(&self, depth: f32) -> f32 {
        let [a, b, c, d] = self.depth;
        if depth > 0.0 {
            ((b - depth * d) / (a - depth * c).max(1e-12)).min(NOTHING)
        } else {
            NOTHING
        }
    }
}
