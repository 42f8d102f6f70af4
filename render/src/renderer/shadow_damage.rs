//! Finds the parts of a shadow map that casters have changed, and the casters that lie in them.

use playhouse_math::Mat4;
use wide::f32x8;

use super::frustum::Frustum;
use crate::backend::{Batch, Bounds, Patches, ShadowUpdate};
use crate::scene::Extent;

/// The parts of a map that any of these boxes can touch.
pub(super) fn damaged(matrix: &Mat4, damage: &[Extent], size: u32) -> Patches {
    let (frustum, mut patches) = (Frustum::new(matrix), Patches::none(size));
    for extent in damage.iter().filter(|extent| frustum.touches(extent.center, extent.half)) {
        patches.add(footprint(matrix, extent, size));
    }
    patches
}

/// Lists those of an update's casters that touch its patches.
pub(super) fn pick_patch_draws(
    ShadowUpdate { draws, patches, patch_draws, .. }: &mut ShadowUpdate,
    matrix: &Mat4,
    extents: &[Extent],
    size: u32,
) {
    let all = patches.is_all();
    let touches =
        |slot: &&u32| all || patches.touch(footprint(matrix, &extents[**slot as usize], size));
    patch_draws.order.clear();
    patch_draws.batches.clear();
    for batch in &draws.batches {
        let start = patch_draws.order.len() as u32;
        patch_draws.order.extend(draws.instances(batch).iter().filter(touches));
        let range = start..patch_draws.order.len() as u32;
        if !range.is_empty() {
            patch_draws.batches.push(Batch { range, ..batch.clone() });
        }
    }
}

/// The texels that a box can touch, with two to spare for lines and points and for rounding.
fn footprint(matrix: &Mat4, &Extent { center, half, .. }: &Extent, size: u32) -> Bounds {
    const SIDES: [[f32; 8]; 3] = [
        [-1.0, 1.0, -1.0, 1.0, -1.0, 1.0, -1.0, 1.0],
        [-1.0, -1.0, 1.0, 1.0, -1.0, -1.0, 1.0, 1.0],
        [-1.0, -1.0, -1.0, -1.0, 1.0, 1.0, 1.0, 1.0],
    ];
    let [x, y, z] = [0, 1, 2].map(|axis| f32x8::from(SIDES[axis]) * half[axis] + center[axis]);
    let [a, b, c, d] = &matrix.data.0;
    let clip = |row: usize| x * a[row] + y * b[row] + z * c[row] + d[row];
    let (w, last) = (clip(3), size - 1);
    if !w.simd_gt(f32x8::splat(1e-6)).all() {
        return [0, 0, last, last];
    }
    let texels = |clip: f32x8| {
        let [first, others @ ..] = ((clip / w + 1.0) * (size as f32 / 2.0)).to_array();
        let (min, max) =
            others.iter().fold((first, first), |(min, max), &at| (min.min(at), max.max(at)));
        (((min - 2.0) as u32).min(last), ((max + 2.0) as u32).min(last))
    };
    let ((left, right), (top, bottom)) = (texels(clip(0)), texels(-clip(1)));
    [left, top, right, bottom]
}
