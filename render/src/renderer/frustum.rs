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
        let [x, y, z] = center.map(f32x4::splat);
        let [hx, hy, hz] = half.map(f32x4::splat);
        let reach = |[a, b, c, d]: &[f32x4; 4]| {
            (*a * x + *b * y + *c * z + *d) + (a.abs() * hx + b.abs() * hy + c.abs() * hz)
        };
        (reach(&self.0[0]).simd_lt(f32x4::ZERO) | reach(&self.0[1]).simd_lt(f32x4::ZERO)).none()
    }

    pub fn touches_ball(&self, center: Vec3, radius: f32) -> bool {
        !radius.is_finite() || self.touches(center.into(), [radius; 3])
    }

    /// Finds the instances in view, in the order of their slots.
    pub fn cull(&self, extents: &[Extent], found: &mut Vec<Run>) {
        let cull_chunk = |first: usize, extents: &[Extent], found: &mut Vec<Run>| {
            let mut run = Run { key: Extent::HIDDEN, start: 0, end: 0 };
            for (slot, extent) in (first as u32..).zip(extents) {
                if extent.key == Extent::HIDDEN || !self.touches(extent.center, extent.half) {
                    continue;
                }
                if extent.key != run.key || slot != run.end {
                    found.extend((run.key != Extent::HIDDEN).then_some(run));
                    run = Run { key: extent.key, start: slot, end: slot };
                }
                run.end += 1;
            }
            found.extend((run.key != Extent::HIDDEN).then_some(run));
        };
        found.clear();
        if extents.len() <= 2 * CHUNK {
            return cull_chunk(0, extents, found);
        }
        let chunks: Vec<_> = (extents.par_chunks(CHUNK).enumerate())
            .map(|(chunk, extents)| {
                let mut found = Vec::new();
                cull_chunk(chunk * CHUNK, extents, &mut found);
                found
            })
            .collect();
        found.extend(chunks.iter().flatten());
    }
}

/// Neighbouring slots that are all in view and have one [`Extent::key`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    pub key: u32,
    pub start: u32,
    pub end: u32,
}
