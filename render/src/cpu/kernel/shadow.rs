//! Draws shadow maps, and reads them.

use super::interpolate::alpha_test;
use super::lanes::{V3, f, i};
use super::raster::rasterize;
use super::{F, I, outlined};
use crate::backend::{LightData, Lighting};
use crate::cpu::pass::Pass;
use crate::cpu::surface::Surface;
use crate::cpu::{TILE_HEIGHT, TILE_WIDTH};

/// Clears and draws the part of a band that is in the pass's scissor.
pub(super) fn depth_band(pass: &Pass<'_>, band: usize, rows: &mut [f32]) {
    let (size, top, region) = (pass.size[0], band * TILE_HEIGHT, pass.scissor);
    let columns = region.x as usize..(region.x + region.width) as usize;
    for (y, row) in (top as u32..).zip(rows.chunks_mut(size)) {
        if (region.y..region.y + region.height).contains(&y) {
            row[columns.clone()].fill(0.0);
        }
    }
    let (mut surface, across) = (Surface::default(), size.div_ceil(TILE_WIDTH));
    outlined(
        #[inline(always)]
        || {
            for column in 0..across {
                let origin = [column * TILE_WIDTH, top];
                for triangle in pass.triangles(band * across + column) {
                    let draw = &pass.draws[triangle.source.draw as usize];
                    let masked = draw.state.alpha_test;
                    if masked {
                        surface.load(pass, draw, triangle, origin);
                    }
                    rasterize::<1>(
                        triangle,
                        origin,
                        #[inline(always)]
                        |span| {
                            let at = span.y.wrapping_mul(size).wrapping_add(origin[0] | span.x);
                            let old = F::load(rows, at);
                            let mut nearer = span.covered[0] & old.lt(span.depth[0]);
                            if masked && nearer.any() {
                                nearer = nearer & alpha_test(draw, &surface, span.x, span.y);
                            }
                            nearer.select(span.depth[0], old).store(rows, at);
                        },
                    );
                }
            }
        },
    );
}

/// How much of a light reaches some points, from 0 to 1. Only the lanes in `wanted` are right.
#[inline(always)]
pub(super) fn lit_share(
    lighting: &Lighting,
    texels: &[Vec<f32>],
    light: &LightData,
    [position, normal, to_light]: [&V3; 3],
    mut wanted: I,
) -> F {
    outlined(
        #[inline(always)]
        move || {
            let (size, mut lit) = (lighting.shadow_size as f32, f(1.0));
            for index in light.shadows.start as usize..light.shadows.end as usize {
                let (map, texels) =
                    (&lighting.shadow_maps[index], bytemuck::cast_slice(&texels[index]));
                let matrix = &map.view_projection;
                let mut offset = *normal * f(map.normal_offset) + *to_light * f(map.light_offset);
                if light.cone.is_some() {
                    offset = offset * position.row(matrix, 3);
                }
                let point = *position + offset;
                let (mut place, mut held) =
                    (V3(point.row(matrix, 0), point.row(matrix, 1), point.row(matrix, 2)), wanted);
                if light.cone.is_some() {
                    let w = point.row(matrix, 3);
                    (place, held) = (place * (f(1.0) / w), held & f(0.0).lt(w));
                }
                let border = f(1.0 - 4.0 / size);
                held = held & place.0.abs().le(border) & place.1.abs().le(border);
                if held.any() {
                    let half = f(size / 2.0);
                    let (x, y) =
                        (held.keep(place.0) * half + half, half - held.keep(place.1) * half);
                    lit = held.select(
                        filter(texels, lighting.shadow_size as i32, x, y, place.2.max(f(0.0))),
                        lit,
                    );
                    wanted = held.choose(i(0), wanted);
                    if !wanted.any() {
                        break;
                    }
                }
            }
            lit
        },
    )
}

/// Four bilinear comparisons half a texel away, which weigh the nearest three by three texels.
#[inline(always)]
fn filter(texels: &[u32], size: i32, x: F, y: F, depth: F) -> F {
    let (column, row) = (x.truncate(), y.truncate());
    let (right, down) = (x - column.to_floats(), y - row.to_floats());
    let (mut at, mut sum) = ((row - i(1)) * i(size) + column - i(1), f(0.0));
    for weight in [f(1.0) - down, f(1.0), down] {
        let [a, b, c, _] = at.gather_four(texels);
        let (a, b, c) = (a.as_floats().le(depth), b.as_floats().le(depth), c.as_floats().le(depth));
        sum = sum + (a.keep(f(1.0) - right) + c.keep(right) + b.keep(f(1.0))) * weight;
        at = at + i(size);
    }
    sum * f(0.25)
}
