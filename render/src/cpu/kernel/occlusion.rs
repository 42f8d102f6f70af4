//! Works out [ambient occlusion](crate::backend::occlusion), and reads it.

use std::f32::consts::LOG2_E;

use super::lanes::{V3, f, i, lane_numbers};
use super::{F, I, outlined};
use crate::PixelRect;
use crate::backend::occlusion::{GAIN, LEVEL, NOTHING, TAPS, TOLERANCE, WIDEST};
use crate::cpu::LANES;
use crate::cpu::occlusion::{OcclusionMap, SPIRALS, Step};

pub(super) fn occlusion_row(map: &OcclusionMap, step: Step, y: usize, row: &mut [f32]) {
    outlined(
        #[inline(always)]
        || {
            for start in (0..row.len()).step_by(LANES) {
                let x = (lane_numbers() + i(start as i32)).at_most(map.size[0] as i32 - 1);
                let open = match step {
                    Step::Gather => gather(map, x, y),
                    Step::Blur(along) => blur(map, x, i(y as i32), along),
                };
                open.store(row, start);
            }
        },
    );
}

/// The place of the nearest pixel that there is.
#[inline(always)]
fn place(map: &OcclusionMap, x: I, y: I) -> I {
    let [width, height] = map.size;
    y.within(height as i32 - 1) * i(map.stride as i32) + x.within(width as i32 - 1)
}

#[inline(always)]
fn read(values: &[f32], at: I) -> F {
    at.gather(bytemuck::cast_slice(values)).as_floats()
}

#[inline(always)]
fn clip_w(map: &OcclusionMap, distance: F) -> F {
    f(map.lens.depth[3]) - distance * f(map.lens.depth[2])
}

/// What some pixels show, with X to the right, Y down and Z away from the camera.
#[inline(always)]
fn point(map: &OcclusionMap, x: I, y: I) -> V3 {
    let distance = read(&map.distances, place(map, x, y));
    let w = clip_w(map, distance);
    V3(
        (x.to_floats() + f(0.5 - map.size[0] as f32 / 2.0)) * f(map.lens.pixel[0]) * w,
        (y.to_floats() + f(0.5 - map.size[1] as f32 / 2.0)) * f(map.lens.pixel[1]) * w,
        distance,
    )
}

#[inline(always)]
fn inside(at: I, size: usize) -> I {
    at.gt(i(-1)) & i(size as i32).gt(at)
}

/// The step to the next pixel on whichever side is more surely of the same surface.
#[inline(always)]
fn slope(here: V3, [before, after]: [V3; 2], at: I, size: usize) -> V3 {
    let (back, on) = (here - before, after - here);
    let backwards = (back.2.abs().lt(on.2.abs()) & at.gt(i(0))) | at.eq(i(size as i32 - 1));
    V3(
        backwards.select(back.0, on.0),
        backwards.select(back.1, on.1),
        backwards.select(back.2, on.2),
    )
}

#[inline(always)]
fn gather(map: &OcclusionMap, x: I, row: usize) -> F {
    let (y, one, [width, height]) = (i(row as i32), i(1), map.size);
    let here = point(map, x, y);
    let solid = here.2.lt(f(NOTHING));
    if !solid.any() {
        return f(1.0);
    }
    let across = slope(here, [point(map, x - one, y), point(map, x + one, y)], x, width);
    let down = slope(here, [point(map, x, y - one), point(map, x, y + one)], y, height);
    let normal = down.normalize().cross(across.normalize()).normalize();
    let radius = map.settings.radius;
    let pixels =
        (f(radius / map.lens.pixel[1]) / clip_w(map, here.2)).clamp(0.0, WIDEST * height as f32);
    let mut sum = f(0.0);
    for [aside, below] in &SPIRALS[row % 4] {
        let x = x + (F::new(*aside) * pixels + f(0.5)).split().0;
        let y = y + (F::new(*below) * pixels + f(0.5)).split().0;
        let span = point(map, x, y) - here;
        let rise = (span.dot(normal) * span.inverse_length() - f(LEVEL)).max(f(0.0));
        let near = (f(1.0) - span.dot(span) * f(1.0 / (radius * radius))).max(f(0.0));
        sum = sum + (inside(x, width) & inside(y, height)).keep(rise * near);
    }
    (f(0.0) - solid.keep(sum) * f(map.settings.strength * GAIN * LOG2_E / TAPS as f32)).exp2()
}

/// From 1 where two distances are equal to 0 where they are of different surfaces.
#[inline(always)]
fn likeness(other: F, distance: F, per_metre: F) -> F {
    (f(1.0) - (other - distance).abs() * per_metre).max(f(0.0))
}

#[inline(always)]
fn strictness(map: &OcclusionMap, distance: F) -> F {
    f(1.0) / (distance.abs() * f(TOLERANCE[0]) + f(map.settings.radius * TOLERANCE[1]))
}

#[inline(always)]
fn blur(map: &OcclusionMap, x: I, y: I, [right, down]: [i32; 2]) -> F {
    let distance = read(&map.distances, place(map, x, y));
    let (per_metre, mut sum, mut weights) = (strictness(map, distance), f(0.0), f(0.0));
    for (step, share) in [(-2, 0.5), (-1, 1.0), (0, 1.0), (1, 1.0), (2, 0.5)] {
        let at = place(map, x + i(step * right), y + i(step * down));
        let weight = likeness(read(&map.distances, at), distance, per_metre) * f(share);
        (sum, weights) = (sum + read(&map.open, at) * weight, weights + weight);
    }
    sum / weights
}

/// How open the surface is that lies `distance` in front of the camera at these pixels' centres.
#[inline(always)]
pub(super) fn openness(map: &OcclusionMap, viewport: PixelRect, [x, y]: [F; 2], distance: F) -> F {
    let (across, down) =
        (map.size[0] as f32 / viewport.width as f32, map.size[1] as f32 / viewport.height as f32);
    let (left, right) = ((x - f(viewport.x as f32)) * f(across) - f(0.5)).split();
    let (top, lower) = ((y - f(viewport.y as f32)) * f(down) - f(0.5)).split();
    // Where no pixel is of this surface, it counts as open.
    let (per_metre, mut sum, mut weights) = (strictness(map, distance), f(1e-3), f(1e-3));
    for (y, share) in [(top, f(1.0) - lower), (top + i(1), lower)] {
        for (x, share) in [(left, share - share * right), (left + i(1), share * right)] {
            let at = place(map, x, y);
            let weight = likeness(read(&map.distances, at), distance, per_metre) * share;
            (sum, weights) = (sum + read(&map.open, at) * weight, weights + weight);
        }
    }
    sum / weights
}
