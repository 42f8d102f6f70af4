//! Draws shadow maps, and reads them.

use bytemuck::Zeroable;

use super::lanes::{V3, f, i};
use super::light::Packet;
use super::mask::Kept;
use super::raster::{Blocks, Row, rasterize};
use super::{F, I, outlined};
use crate::backend::{LightData, Lighting, ShadowMap, dither};
use crate::cpu::pass::{Illumination, Pass};
use crate::cpu::shadow_map::{CELL, STRIDE};
use crate::cpu::surface::Surface;
use crate::cpu::{LANES, TILE_HEIGHT, TILE_WIDTH};
use crate::shader::PACKETS;

/// The opacity above which a faint caster covers a texel, for eight of each row of the pattern.
const THRESHOLDS: [[f32; LANES]; 4] = {
    let (mut rows, mut at) = ([[0.0; LANES]; 4], 0);
    while at < 4 * LANES {
        rows[at / LANES][at % LANES] = (dither(at % LANES, at / LANES) as f32 + 0.5) / 16.0;
        at += 1;
    }
    rows
};

/// Draws the depth of the tile whose first pixel is `origin`, into rows of this length.
pub(super) fn depth_tile(pass: &Pass<'_>, origin: [usize; 2], depths: &mut [f32], stride: usize) {
    let index =
        origin[1] / TILE_HEIGHT * pass.size[0].div_ceil(TILE_WIDTH) + origin[0] / TILE_WIDTH;
    let mut surface = None;
    outlined(
        #[inline(always)]
        || {
            let place = |x: usize, y: usize| y.wrapping_mul(stride).wrapping_add(x);
            for triangle in pass.triangles(index) {
                let (draw, mut found) = (&pass.draws[triangle.source.draw as usize], None);
                let kept = if draw.discards() {
                    let surface = surface.get_or_insert_with(Surface::default);
                    surface.load(pass, draw, triangle, origin);
                    Some(&*found.insert(Kept::find::<1>(
                        (draw, surface),
                        (triangle, origin),
                        #[inline(always)]
                        |x, y| F::load(depths, place(x, y)),
                    )))
                } else {
                    None
                };
                let opacity = draw.state.dithered.then(|| {
                    let instance = &pass.frame.instances[triangle.source.slot as usize];
                    instance.color[3] * draw.material.shadow_opacity()
                });
                rasterize::<1>(
                    triangle,
                    origin,
                    Blocks::MAX,
                    #[inline(always)]
                    |mut row: Row| {
                        let spans =
                            &mut depths[place(row.x, row.y)..].as_chunks_mut().0[..row.spans];
                        if opacity.is_none() && kept.is_none() {
                            for old in spans {
                                let (covered, depth) = row.next_span();
                                *old = covered.keep(depth).max(F::new(*old)).to_array();
                            }
                            return;
                        }
                        let solid = F::new(THRESHOLDS[row.y % 4]).lt(f(opacity.unwrap_or(1.0)));
                        for (old, pixel) in
                            spans.iter_mut().zip((row.y * TILE_WIDTH + row.x..).step_by(LANES))
                        {
                            let (mut covered, depth) = row.next_span();
                            if let Some(kept) = kept {
                                covered = covered & kept.span::<1>(pixel);
                            }
                            *old = (covered & solid).keep(depth).max(F::new(*old)).to_array();
                        }
                    },
                );
            }
        },
    );
}

/// Where eight points are in a shadow map.
#[derive(Clone, Copy, Zeroable)]
struct Lookup {
    packet: usize,
    /// The points that the map holds.
    held: I,
    /// The first texel that the filter reads, and how far into their own texels the points are.
    first: I,
    right: F,
    down: F,
    depth: F,
}

/// Takes from the strength of a light in each packet what its shadows keep out.
///
/// The places in a map are found for all the packets before any is read, which gives the texels time
/// to come from memory.
#[inline(always)]
pub(super) fn cast_shadows(
    lighting: &Lighting,
    illumination: &Illumination<'_>,
    (light, is_local): (&LightData, bool),
    packets: &mut [Packet],
) {
    outlined(
        #[inline(always)]
        move || {
            let (size, side) = (lighting.shadow_size as f32, lighting.shadow_size as i32);
            let reach = i(if illumination.soft_shadows { 2 } else { 1 });
            // For each point, a bit for each of the light's maps that it is still to be looked for in.
            let (mut wanted, mut all) = ([i(0); PACKETS], i(0));
            for (wanted, packet) in wanted.iter_mut().zip(&*packets) {
                let maps = if is_local && light.cone.is_none() {
                    face(&packet.to_light)
                } else {
                    i(i32::MAX)
                };
                *wanted = f(0.0).lt(packet.strength) & maps;
                all = all | *wanted;
            }
            let (mut lit, mut lookups) = ([f(1.0); PACKETS], [Lookup::zeroed(); PACKETS]);
            for (number, index) in
                (0..).zip(light.shadows.start as usize..light.shadows.end as usize)
            {
                let bit = i(1 << number);
                if !(all & bit).gt(i(0)).any() {
                    continue;
                }
                let map = &lighting.shadow_maps[index];
                let texels = bytemuck::cast_slice(&illumination.shadow_maps[index].depths);
                let farthest = bytemuck::cast_slice(&illumination.shadow_maps[index].farthest);
                let mut count = 0;
                for (packet, (wanted, points)) in wanted.iter_mut().zip(&*packets).enumerate() {
                    let asked = (*wanted & bit).gt(i(0));
                    if !asked.any() {
                        continue;
                    }
                    let (place, in_front) = project(map, is_local, points);
                    let (border, half) = (f(1.0 - 4.0 / size), f(size / 2.0));
                    let held =
                        asked & in_front & place.0.abs().le(border) & place.1.abs().le(border);
                    *wanted = held.choose(i(0), *wanted);
                    let (x, y) =
                        (held.keep(place.0) * half + half, half - held.keep(place.1) * half);
                    let (column, row) = (x.truncate(), y.truncate());
                    let (left, top, depth) = (column - reach, row - reach, place.2.max(f(0.0)));
                    const { assert!(CELL == 8) };
                    let cell = top.shr::<3>() * i(side / CELL as i32) + left.shr::<3>();
                    let (right, down) = (x - column.to_floats(), y - row.to_floats());
                    lookups[count] = Lookup {
                        packet,
                        held,
                        first: texel_place(side, left, top),
                        right,
                        down,
                        depth,
                    };
                    lit[packet] = held.eq(i(0)).keep(lit[packet]);
                    count +=
                        usize::from((held & cell.gather(farthest).as_floats().le(depth)).any());
                }
                for lookup in &lookups[..count] {
                    lookup.first.prefetch_rows::<3>(texels, STRIDE);
                }
                for lookup in &lookups[..count] {
                    let share = match illumination.soft_shadows {
                        true => wide_filter(texels, lookup),
                        false => filter(texels, lookup),
                    };
                    lit[lookup.packet] = lit[lookup.packet] + lookup.held.keep(share);
                }
            }
            for (packet, &lit) in packets.iter_mut().zip(&lit) {
                packet.strength = packet.strength
                    * (lit * f(light.shadow_strength) + f(1.0 - light.shadow_strength));
            }
        },
    )
}

/// A packet's points in the clip space of a map, and which are in front of its light.
#[inline(always)]
fn project(map: &ShadowMap, is_local: bool, Packet { points, to_light, .. }: &Packet) -> (V3, I) {
    let matrix = &map.view_projection;
    let mut offset = points.smooth_normal * f(map.normal_offset) + *to_light * f(map.light_offset);
    if is_local {
        offset = offset * points.position.row(matrix, 3);
    }
    let point = points.position + offset;
    let place = V3(point.row(matrix, 0), point.row(matrix, 1), point.row(matrix, 2));
    if !is_local {
        return (place, i(-1));
    }
    let w = point.row(matrix, 3);
    (place * (f(1.0) / w), f(0.0).lt(w))
}

/// The bit of whichever of a point light's maps looks most nearly at each point.
#[inline(always)]
fn face(&V3(x, y, z): &V3) -> I {
    let (along_x, along_y) = (y.abs().max(z.abs()).le(x.abs()), z.abs().le(y.abs()));
    let towards = along_x.select(x, along_y.select(y, z));
    let first = along_x.choose(i(1), along_y.choose(i(4), i(16)));
    first + (f(0.0).lt(towards) & first)
}

/// Where a texel is in the strips of a map of this size.
#[inline(always)]
fn texel_place(size: i32, column: I, row: I) -> I {
    const { assert!(TILE_WIDTH == 64 && STRIDE == 64 + 8) };
    let row = column.shr::<6>() * i(size) + row;
    row.shl::<6>() + row.shl::<3>() + (column & i(63))
}

/// The lit share of a box four texels wide.
#[inline(always)]
fn wide_filter(texels: &[u32], &Lookup { first, right, down, depth, .. }: &Lookup) -> F {
    let (mut at, mut sum, one) = (first, f(0.0), f(1.0));
    for weight in [one - down, one, one, one, down] {
        let mut lit = (at + i(4)).gather(texels).as_floats().le(depth).keep(right);
        for (texel, share) in at.gather_four(texels).into_iter().zip([one - right, one, one, one]) {
            lit = lit + texel.as_floats().le(depth).keep(share);
        }
        (sum, at) = (sum + lit * weight, at + i(STRIDE as i32));
    }
    sum * f(1.0 / 16.0)
}

/// Four bilinear comparisons half a texel away, which weigh the nearest three by three texels.
#[inline(always)]
fn filter(texels: &[u32], &Lookup { first, right, down, depth, .. }: &Lookup) -> F {
    let (rows, mut sum) = (first.gather_rows::<3, STRIDE>(texels), f(0.0));
    for ([a, b, c, _], weight) in rows.into_iter().zip([f(1.0) - down, f(1.0), down]) {
        let (a, b, c) = (a.as_floats().le(depth), b.as_floats().le(depth), c.as_floats().le(depth));
        sum = sum + (a.keep(f(1.0) - right) + c.keep(right) + b.keep(f(1.0))) * weight;
    }
    sum * f(0.25)
}
