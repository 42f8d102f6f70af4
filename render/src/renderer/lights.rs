//! Gathers a scene's lights, and finds the parts of a view that each can reach.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2, FRAC_PI_3};

use playhouse_math::__sort::CompactSort;
use playhouse_math::{Mat4, Vec3, Vec4};

use crate::backend::{LightData, LightGrid, Lighting, View};
use crate::scene::{Content, within};
use crate::{Color, Light, LightKind, Scene};

/// Marks a light that asks for shadows, until it is given its maps.
pub(super) const WANTS_SHADOWS: std::ops::Range<u32> = u32::MAX..u32::MAX;

/// Fills in all of `lighting` but its shadow maps.
pub(super) fn gather(scene: &Scene, lighting: &mut Lighting) {
    let Lighting { ambient, sky, ground, directional, local, .. } = lighting;
    // Sums in `f64` hardly depend on the order in which the lights were added.
    let mut sums = [Vec3::zeros().cast::<f64>(); 3];
    directional.clear();
    local.clear();
    for (content, matrix) in scene.fixtures() {
        let Content::Light(light @ Light { visible: true, .. }) = content else { continue };
        let intensity = within(light.intensity, 0.0, 1e12, 0.0);
        let linear =
            |color: Color| Vec4::from(color.to_linear()).xyz().map(|c| c.min(1e6) * intensity);
        let color = linear(light.color);
        match light.kind {
            LightKind::Ambient => sums[0] += color.cast(),
            LightKind::Hemisphere => {
                sums[1] += color.cast();
                sums[2] += linear(light.ground).cast();
            }
            LightKind::Directional => directional.extend(place(light, color, &matrix)),
            LightKind::Point | LightKind::Spot => local.extend(place(light, color, &matrix)),
        }
    }
    [*ambient, *sky, *ground] = sums.map(|sum| sum.cast());
    if !scene.looks.point_shadows {
        local
            .iter_mut()
            .filter(|light| light.cone.is_none())
            .for_each(|light| light.shadows = 0..0);
    }
    // One order however the scene was built, so that rounding is the same after a save is loaded.
    for lights in [directional, local] {
        lights.compact_sort_by_key(|l| {
            [l.position, l.direction, l.color].map(|v| [v.x, v.y, v.z].map(f32::to_bits))
        });
    }
}

/// `None` for a light that is dark, or has no place or direction.
fn place(light: &Light, color: Vec3, matrix: &Mat4) -> Option<LightData> {
    if color == Vec3::zeros() || !matrix.iter().all(|value| value.abs() < 1e18) {
        return None;
    }
    let direction = match light.kind {
        LightKind::Point => -Vec3::z(),
        _ => (-matrix.column(2).xyz()).try_normalize(0.0)?,
    };
    let cone = (light.kind == LightKind::Spot).then(|| {
        let angle = within(light.angle, 0.0, FRAC_PI_2, FRAC_PI_3);
        let inner = libm::cosf(angle * (1.0 - within(light.penumbra, 0.0, 1.0, 0.0)));
        [libm::cosf(angle), inner.max(libm::cosf(angle) + 1e-6)]
    });
    let distance = within(light.distance, 0.0, f32::INFINITY, 0.0);
    let shadow_strength = within(light.shadow_strength, 0.0, 1.0, 1.0);
    Some(LightData {
        color,
        position: matrix.column(3).xyz(),
        direction,
        distance: if distance > 1e9 { 0.0 } else { distance },
        decay: within(light.decay, 0.0, 16.0, 2.0),
        cone,
        shadows: if light.cast_shadow && shadow_strength > 0.0 { WANTS_SHADOWS } else { 0..0 },
        shadow_strength,
    })
}

/// The centre and radius of a ball around all that a point or spot light reaches.
pub(crate) fn reach(light: &LightData) -> (Vec3, f32) {
    let along = |metres: f32| light.position + light.direction * metres;
    match light.cone {
        _ if light.distance == 0.0 => (light.position, f32::INFINITY),
        Some([cos, _]) if cos > FRAC_1_SQRT_2 => {
            let radius = light.distance / (2.0 * cos);
            (along(radius), radius)
        }
        Some([cos, _]) => (along(light.distance * cos), light.distance * (1.0 - cos * cos).sqrt()),
        None => (light.position, light.distance),
    }
}

/// Fills in a view's light grid.
pub(super) fn bin(lights: &[LightData], view: &mut View) {
    const CELLS: usize = LightGrid::CELLS;
    let (grid, to_clip) = (&mut view.light_grid, view.projection * view.view);
    grid.words = lights.len().div_ceil(32);
    grid.masks.clear();
    grid.masks.resize(3 * CELLS * grid.words, 0);
    if lights.is_empty() {
        return;
    }
    let depth = |point: Vec3| -view.view.row(2).transpose().dot(&point.push(1.0));
    let bounded = lights.iter().map(reach).filter(|(_, radius)| radius.is_finite());
    let farthest = bounded.fold(1e-3_f32, |far, (center, radius)| far.max(depth(center) + radius));
    // The last slice, which is endless, starts just beyond every bounded light.
    grid.depth_scale = ((CELLS - 1) * (CELLS - 1)) as f32 / (farthest * 1.001);
    // The planes between the columns and between the rows, each facing the later one.
    let fences = [(0, 1.0), (1, -1.0)].map(|(axis, sign): (usize, f32)| {
        std::array::from_fn::<_, { CELLS + 1 }, _>(|fence| {
            let at = 2.0 * fence as f32 / CELLS as f32 - 1.0;
            let plane = (to_clip.row(axis) * sign - to_clip.row(3) * at).transpose();
            plane / plane.xyz().norm()
        })
    });
    for (index, (center, radius)) in lights.iter().map(reach).enumerate() {
        let (near, far) = (depth(center) - radius, depth(center) + radius);
        if far < 0.0 && view.parallel.is_none() {
            continue;
        }
        let slices = grid.slice(near)..=grid.slice(far);
        let mut set = |mask: usize| grid.masks[mask * grid.words + index / 32] |= 1 << (index % 32);
        slices.for_each(|slice| set(2 * CELLS + slice));
        for (axis, fences) in fences.iter().enumerate() {
            let sides = fences.map(|plane| plane.dot(&center.push(1.0)));
            let touched = |&cell: &usize| sides[cell] >= -radius && sides[cell + 1] <= radius;
            (0..CELLS).filter(touched).for_each(|cell| set(axis * CELLS + cell));
        }
    }
}
