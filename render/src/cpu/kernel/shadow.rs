//! Draws shadow maps, and reads them.

use super::interpolate::alpha_test;
use super::lanes::{V3, f, i};
use super::raster::rasterize;
use super::shaded::Kept;
use super::{F, I, outlined};
use crate::backend::{LightData, Lighting, dither};
use crate::cpu::pass::{Illumination, Pass};
use crate::cpu::surface::Surface;
use crate::cpu::{LANES, TILE_HEIGHT, TILE_WIDTH};

/// The opacity above which a faint caster covers a texel, for eight of each row of the pattern.
const THRESHOLDS: [[f32; LANES]; 4] = {
    let (mut rows, mut at) = ([[0.0; LANES]; 4], 0);
    while at < 4 * LANES {
        rows[at / LANES][at % LANES] = (dither(at % LANES, at / LANES) as f32 + 0.5) / 16.0;
        at += 1;
    }
    rows
};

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
                    if masked || draw.mask.is_some() {
                        surface.load(pass, draw, triangle, origin);
                    }
                    let kept = draw
                        .mask
                        .map(|_| Kept::find::<1>((draw, &surface), (triangle, origin), |_| true));
                    let opacity = draw.state.dithered.then(|| {
                        let instance = &pass.frame.instances[triangle.source.slot as usize];
                        instance.color[3] * draw.material.shadow_opacity()
                    });
                    rasterize::<1>(
                        triangle,
                        origin,
                        #[inline(always)]
                        |span| {
                            let at = span.y.wrapping_mul(size).wrapping_add(origin[0] | span.x);
                            let old = F::load(rows, at);
                            let mut nearer = span.covered[0] & old.lt(span.depth[0]);
                            if let Some(opacity) = opacity {
                                nearer = nearer & F::new(THRESHOLDS[span.y % 4]).lt(f(opacity));
                            }
                            if let Some(kept) = &kept {
                                nearer = nearer & kept.span(span.x, span.y);
                            }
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
    illumination: &Illumination<'_>,
    (light, is_local): (&LightData, bool),
    [position, normal, to_light]: [&V3; 3],
    mut wanted: I,
) -> F {
    outlined(
        #[inline(always)]
        move || {
            let (size, mut lit) = (lighting.shadow_size as f32, f(1.0));
            let (texels, side) = (illumination.shadow_maps, lighting.shadow_size as i32);
            let faces = if is_local && light.cone.is_none() { Some(faces(to_light)) } else { None };
            for (face, index) in (0..).zip(light.shadows.start as usize..light.shadows.end as usize)
            {
                let mut held = wanted;
                if let Some(faces) = faces {
                    held = held & faces.eq(i(face));
                    if !held.any() {
                        continue;
                    }
                }
                let (map, texels) =
                    (&lighting.shadow_maps[index], bytemuck::cast_slice(&texels[index]));
                let matrix = &map.view_projection;
                let mut offset = *normal * f(map.normal_offset) + *to_light * f(map.light_offset);
                if is_local {
                    offset = offset * position.row(matrix, 3);
                }
                let point = *position + offset;
                let mut place =
                    V3(point.row(matrix, 0), point.row(matrix, 1), point.row(matrix, 2));
                if is_local {
                    let w = point.row(matrix, 3);
                    (place, held) = (place * (f(1.0) / w), held & f(0.0).lt(w));
                }
                let border = f(1.0 - 4.0 / size);
                held = held & place.0.abs().le(border) & place.1.abs().le(border);
                if held.any() {
                    let half = f(size / 2.0);
                    let (x, y) =
                        (held.keep(place.0) * half + half, half - held.keep(place.1) * half);
                    let depth = place.2.max(f(0.0));
                    let share = match illumination.soft_shadows {
                        true => wide_filter(texels, side, x, y, depth),
                        false => filter(texels, side, x, y, depth),
                    };
                    lit = held.select(share, lit);
                    wanted = held.choose(i(0), wanted);
                    if !wanted.any() {
                        break;
                    }
                }
            }
            lit * f(light.shadow_strength) + f(1.0 - light.shadow_strength)
        },
    )
}

/// Which of a point light's maps looks most nearly at each point.
#[inline(always)]
fn faces(&V3(x, y, z): &V3) -> I {
    let (along_x, along_y) = (y.abs().max(z.abs()).le(x.abs()), z.abs().le(y.abs()));
    let towards = along_x.select(x, along_y.select(y, z));
    along_x.choose(i(0), along_y.choose(i(2), i(4))) - f(0.0).lt(towards)
}

/// The lit share of a box four texels wide.
#[inline(always)]
fn wide_filter(texels: &[u32], size: i32, x: F, y: F, depth: F) -> F {
    let (column, row) = (x.truncate(), y.truncate());
    let (right, down, one) = (x - column.to_floats(), y - row.to_floats(), f(1.0));
    let (mut at, mut sum) = ((row - i(2)) * i(size) + column - i(2), f(0.0));
    for weight in [one - down, one, one, one, down] {
        let mut lit = (at + i(4)).gather(texels).as_floats().le(depth).keep(right);
        for (texel, share) in at.gather_four(texels).into_iter().zip([one - right, one, one, one]) {
            lit = lit + texel.as_floats().le(depth).keep(share);
        }
        (sum, at) = (sum + lit * weight, at + i(size));
    }
    sum * f(1.0 / 16.0)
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
