//! Which instances a view can see.

use playhouse_math::{Mat4, Vec3, Vec4};
use rayon::prelude::*;
use wide::f32x4;

use crate::scene::Extent;

/// How many instances one thread culls at a time.
const CHUNK: usize = 8192;

/// The six planes of a view, four to a vector, facing inwards.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frustum([[f32x4; 4]; 2]);

impl Frustum {
    pub fn new(view_projection: &Mat4) -> Self {
        Self::window(view_projection, [-1.0, -1.0], [1.0, 1.0])
    }

    /// The part of a view from `min` to `max` in clip space.
    pub fn window(view_projection: &Mat4, min: [f32; 2], max: [f32; 2]) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| view_projection.row(row).transpose());
        let sides = [x - w * min[0], w * max[0] - x, y - w * min[1], w * max[1] - y];
        let lanes = |planes: [Vec4; 4]| [0, 1, 2, 3].map(|at| f32x4::from(planes.map(|p| p[at])));
        Self([lanes(sides), lanes([z, w - z, z, z])])
    }

    #[inline]
    pub fn touches(&self, center: [f32; 3], half: [f32; 3]) -> bool {
        let (x, y, z) = (center[0], center[1], center[2]);
        let (hx, hy, hz) = (half[0], half[1], half[2]);
        let reach = |[a, b, c, d]: &[f32x4; 4]| {
            (*a * x + *b * y + *c * z + *d) + (a.abs() * hx + b.abs() * hy + c.abs() * hz)
        };
        (reach(&self.0[0]).simd_lt(f32x4::ZERO) | reach(&self.0[1]).simd_lt(f32x4::ZERO)).none()
    }

    pub fn touches_ball(&self, center: Vec3, radius: f32) -> bool {
        !radius.is_finite() || self.touches(center.into(), [radius; 3])
    }

    /// Finds the instances in view.
    pub fn cull(&self, extents: &[Extent], found: &mut Found) {
        let cull_chunk = |chunk: usize, entries: &mut [[u32; 2]], count: &mut usize| {
            let (first, mut kept) = (chunk * CHUNK, 0);
            for (slot, extent) in (first as u32..).zip(&extents[first..][..entries.len()]) {
                // Written whether or not it is kept, since no branch could predict which.
                entries[kept] = [extent.key, slot];
                kept += usize::from(
                    (extent.key != Extent::HIDDEN) & self.touches(extent.center, extent.half),
                );
            }
            *count = kept;
        };
        let Found { entries, counts } = found;
        entries.resize(extents.len(), [0; 2]);
        counts.resize(extents.len().div_ceil(CHUNK), 0);
        // Up to three chunks stay on this thread.
        let chunks = entries.par_chunks_mut(CHUNK).zip(counts).enumerate().with_min_len(2);
        chunks.for_each(|(chunk, (entries, count))| cull_chunk(chunk, entries, count));
    }
}

/// The instances that culling kept.
#[derive(Debug, Default)]
pub(super) struct Found {
    /// Each chunk starts with as many kept instances as its count says.
    entries: Vec<[u32; 2]>,
    counts: Vec<usize>,
}

impl Found {
    /// Keeps the instances whose slots `keep` accepts.
    pub fn retain(&mut self, keep: impl Fn(usize) -> bool) {
        for (chunk, count) in self.entries.chunks_mut(CHUNK).zip(&mut self.counts) {
            for at in 0..std::mem::take(count) {
                chunk[*count] = chunk[at];
                *count += usize::from(keep(chunk[at][1] as usize));
            }
        }
    }

    /// The [`Extent::key`] and the slot of each, in the order of their slots.
    pub fn iter(&self) -> impl Iterator<Item = &[u32; 2]> {
        self.entries.chunks(CHUNK).zip(&self.counts).flat_map(|(chunk, &count)| &chunk[..count])
    }
}
