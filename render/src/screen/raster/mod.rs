//! Making stamps, keeping them, and compositing them into the layer.

mod cache;
mod compose;
mod fingerprint;
mod glyphs;
mod mark;
mod mask;
mod picture;
mod region;
mod stamp;

pub(super) use cache::Cache;
pub(super) use compose::Compositor;
pub(super) use fingerprint::Fingerprint;
pub(super) use glyphs::{GlyphPainter, Ink};
pub(super) use mark::{Mark, Source};
pub(super) use mask::path_mask;
pub(crate) use picture::Picture;
pub(super) use picture::Texels;
pub(super) use region::{FARTHEST, Region};
pub(super) use stamp::{Placed, Stamp};

/// Maps a figure's own units to device pixels.
pub(crate) type Affine = tiny_skia::Transform;

pub(super) fn apply(affine: &Affine, point: playhouse_math::Vec2) -> playhouse_math::Vec2 {
    let Affine { sx, kx, ky, sy, tx, ty } = *affine;
    playhouse_math::vec2(sx * point.x + kx * point.y + tx, ky * point.x + sy * point.y + ty)
}

/// The most that `affine` stretches either axis.
pub(super) fn stretch(affine: &Affine) -> f32 {
    libm::hypotf(affine.sx, affine.ky).max(libm::hypotf(affine.kx, affine.sy))
}

/// Whether horizontal and vertical lines stay so.
pub(super) fn is_upright(affine: &Affine) -> bool {
    affine.kx.abs() <= affine.sy.abs() * 1e-6 && affine.ky.abs() <= affine.sx.abs() * 1e-6
}
