//! Lights, where they reach, and their shadow maps.

use std::ops::Range;

use playhouse_math::{Mat4, Vec3};

use super::{DrawList, Patches};
use crate::PixelRect;

/// The lights of a frame. Colours are linear, and multiplied by intensity.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Lighting {
    /// The sum of the ambient lights.
    pub ambient: Vec3,
    /// The sum of the hemisphere lights on a surface that faces up.
    pub sky: Vec3,
    /// The sum of the hemisphere lights on a surface that faces down.
    pub ground: Vec3,
    /// The directional lights.
    pub directional: Vec<LightData>,
    /// The point and spot lights.
    pub local: Vec<LightData>,
    /// The side of every shadow map, in texels.
    pub shadow_size: u32,
    /// The shadow maps. A back end keeps their texels from frame to frame; when their number or
    /// size changes, all of them are updated whole.
    pub shadow_maps: Vec<ShadowMap>,
}

/// A directional, point or spot light.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LightData {
    /// Linear colour times intensity.
    pub color: Vec3,
    /// Where a point or spot light is.
    pub position: Vec3,
    /// The unit vector along which a directional or spot light shines.
    pub direction: Vec3,
    /// How far it reaches; 0 is no limit.
    pub distance: f32,
    /// The power of the distance by which it fades.
    pub decay: f32,
    /// For a spot light, the cosines between which it fades: at its edge, and a greater one.
    pub cone: Option<[f32; 2]>,
    /// Its run of [`Lighting::shadow_maps`], finest first. A point is looked up in the first that
    /// holds it, and is lit if none does. A point light's look along +X, -X, +Y, -Y, +Z and -Z.
    pub shadows: Range<u32>,
    /// The share of it that its shadows keep out, from 0 to 1.
    pub shadow_strength: f32,
}

/// Depth as a light sees it.
///
/// To look up point `p` on a surface whose unit normal, before any normal map, is `n`:
///
/// 1. With `w` the last element of `view_projection * p`, move `p` along `n` by
///    `normal_offset * w`, and towards the light by `light_offset * w`.
/// 2. Project it. The map holds it if `w > 0` and both X and Y are within `±(1 - 4 / size)`.
/// 3. Take the mean of four bilinear comparisons, half a texel away along each diagonal. A texel
///    is lit where the point's depth, raised to 0 if it is below, is at least the texel's.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ShadowMap {
    /// From the world to the map's clip space.
    pub view_projection: Mat4,
    /// In metres, at `w` = 1.
    pub normal_offset: f32,
    /// In metres, at `w` = 1.
    pub light_offset: f32,
    /// The part that must be drawn again, if any.
    pub update: Option<ShadowUpdate>,
}

/// Clear `region` of a shadow map to depth 0, and draw inside it alone.
///
/// Billboards take the rotation of the frame's last view. There is no depth bias.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ShadowUpdate {
    /// In texels from the top left.
    pub region: PixelRect,
    /// The casters that touch the region.
    pub draws: DrawList,
    /// All of the region that has changed. It is enough to clear these, and to draw `patch_draws`:
    /// elsewhere those leave the depths that they left before.
    pub(crate) patches: Patches,
    pub(crate) patch_draws: DrawList,
}

/// Which of [`Lighting::local`] can reach each part of a view.
///
/// The viewport is cut evenly into [`CELLS`](Self::CELLS) columns from the left and as many rows
/// from the top, and depth into as many slices. Each has a mask of `words` words, in which bit
/// `i % 32` of word `i / 32` stands for light `i`. A light can reach a pixel only if its bit is
/// set in the pixel's column, row and slice.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LightGrid {
    /// The length of one mask. It is 0 when there are no lights.
    pub words: usize,
    /// The masks of the columns, then of the rows, then of the slices.
    pub masks: Vec<u32>,
    /// See [`slice`](Self::slice).
    pub depth_scale: f32,
}

impl LightGrid {
    /// The number of columns, of rows and of slices.
    pub const CELLS: usize = 32;

    /// The slice at this view depth: the square root of `depth * depth_scale`, rounded down and
    /// kept in range.
    pub fn slice(&self, depth: f32) -> usize {
        (((depth * self.depth_scale).max(0.0)).sqrt() as usize).min(Self::CELLS - 1)
    }

    /// One word of the mask of the lights that can reach a cell.
    pub fn word(&self, [column, row, slice]: [usize; 3], word: usize) -> u32 {
        let mask = |index: usize| self.masks[index * self.words + word];
        mask(column) & mask(Self::CELLS + row) & mask(2 * Self::CELLS + slice)
    }
}
