//! Reads the sky and the probes.

use super::finish::{encode, pack, tone_map};
use super::lanes::{V3, each, f, i};
use super::{F, I, outlined};
use crate::backend::{BRIGHTEST, Frame, LooksData, ProbeData, SkyData};
use crate::looks::{Octahedral, Prefiltered};

/// Where directions of any length lie in the octahedral square, from 0 to 1.
#[inline(always)]
fn fold(direction: V3) -> [F; 2] {
    let V3(x, y, z) = each!(part = direction => part.abs());
    let shrink = f(0.5) / (x + y + z).max(f(1e-30));
    let below = direction.1.lt(f(0.0));
    let (u, v) = (below.select(x + y, x) * shrink, below.select(z + y, z) * shrink);
    let sign = i(i32::MIN);
    [
        ((u.bits() | (direction.0.bits() & sign)).as_floats() + f(0.5)).saturate(),
        ((v.bits() | (direction.2.bits() & sign)).as_floats() + f(0.5)).saturate(),
    ]
}

/// Reads a square of packed texels whose first is at `first`, and whose side is `last` + 1.
#[inline(always)]
fn bilinear(texels: &[u32], stride: i32, first: I, last: F, [u, v]: [F; 2]) -> V3 {
    let (x, y) = (u * last * f(0.999_99), v * last * f(0.999_99));
    let (column, row) = (x.truncate(), y.truncate());
    let (right, lower) = (x - column.to_floats(), y - row.to_floats());
    let (mut at, mut sum) = (first + row * i(stride) + column, V3::splat([0.0; 3]));
    for share in [f(1.0) - lower, lower] {
        let [first, second] = at.gather_two(texels);
        for (texel, share) in [(first, share - share * right), (second, share * right)] {
            let scale = (texel.shr::<27>() + i(103)).shl::<23>().as_floats() * share;
            let channels = V3(
                (texel & i(511)).to_floats(),
                (texel.shr::<9>() & i(511)).to_floats(),
                (texel.shr::<18>() & i(511)).to_floats(),
            );
            sum = sum + channels * scale;
        }
        at = at + i(stride);
    }
    sum
}

#[inline(always)]
fn blurred(map: &Prefiltered, direction: V3, roughness: F) -> V3 {
    const WIDTH: i32 = Prefiltered::WIDTH as i32;
    let place = fold(direction);
    let exact = roughness * (f(2.0) - roughness) * f((Prefiltered::LEVELS - 1) as f32);
    let (mut level, next) = exact.clamp(0.0, (Prefiltered::LEVELS - 1) as f32).split();
    let mut sum = V3::splat([0.0; 3]);
    for share in [f(1.0) - next, next] {
        if f(0.0).lt(share).any() {
            let shrink = (i(127) - level).shl::<23>().as_floats();
            let side = (shrink * f(map.side as f32)).max(f(Prefiltered::LEAST_SIDE as f32));
            let first = i(WIDTH) - (shrink * f(WIDTH as f32)).truncate();
            sum = sum + bilinear(&map.texels, WIDTH, first, side - f(1.0), place) * share;
        }
        level = level + i(1);
    }
    sum
}

#[inline(always)]
fn turned(sky: &SkyData, V3(x, y, z): V3) -> V3 {
    let (cos, sin) = (f(sky.turn[0]), f(sky.turn[1]));
    V3(cos * x - sin * z, y, sin * x + cos * z)
}

/// The direction, from a probe's centre, of where a ray meets its box. Blurred light has no place.
#[inline(always)]
fn through_box(probe: &ProbeData, offset: V3, direction: V3, roughness: F) -> V3 {
    let to_box = probe.to_box.transpose().data.0;
    let exits = each!(
        from = offset.transform(to_box), way = direction.transform(to_box), half = V3::splat(probe.half)
        => (half - way.lt(f(0.0)).select(f(0.0) - from, from)) / way.abs().max(f(1e-6))
    );
    let hit = (offset + direction * exits.0.min(exits.1).min(exits.2).max(f(0.0))).normalize();
    hit + (direction - hit) * roughness
}

/// The light that comes to some points from a unit direction, blurred for this roughness.
#[inline(always)]
pub(super) fn arriving(
    looks: &LooksData,
    [position, normal, direction]: [&V3; 3],
    roughness: F,
) -> V3 {
    outlined(
        #[inline(always)]
        move || {
            let (mut sum, mut left) = (V3::splat([0.0; 3]), f(1.0));
            for probe in &looks.probes {
                let offset = *position - V3::splat(probe.center);
                let local =
                    (offset + *normal * f(probe.fade)).transform(probe.to_box.transpose().data.0);
                let outside = (each!(part = local => part.abs()) - V3::splat(probe.half)).largest();
                let share = (f(1.0) - outside * f(1.0 / probe.fade)).saturate() * left;
                if f(0.0).lt(share).any() {
                    let direction = through_box(probe, offset, *direction, roughness);
                    sum = sum
                        + blurred(&probe.light, direction, roughness)
                            * (share * f(probe.intensity));
                    left = left - share;
                }
            }
            if let Some(sky) = looks.sky.as_ref().filter(
                #[inline(always)]
                |_| f(0.0).lt(left).any(),
            ) {
                let light = blurred(&sky.maps.light, turned(sky, *direction), roughness);
                sum = sum + light * (left * f(sky.intensity));
            }
            sum
        },
    )
}

/// The exposed light of the sky in directions of any length.
#[inline(always)]
pub(super) fn sky_light(
    frame: &Frame<'_>,
    sky: &SkyData,
    picture: &Octahedral,
    direction: V3,
) -> V3 {
    let (place, side) = (fold(turned(sky, direction)), picture.side);
    let mut light = bilinear(&picture.texels, side as i32, i(0), f(side as f32 - 1.0), place);
    if sky.disc.x > 0.0 {
        let direction = direction.normalize();
        let (apart, [inner, outer]) = (direction - V3::splat(sky.to_sun), SkyData::DISC_EDGE);
        let risen = (direction.1 * f(100.0) + f(1.0)).saturate();
        light = light + V3::splat(sky.disc) * (apart.dot(apart).smoothstep(outer, inner) * risen);
    }
    each!(light = light * f(sky.intensity * frame.exposure) => light.min(f(BRIGHTEST)))
}

/// The same, as the bytes of a picture.
#[inline(always)]
pub(super) fn sky_bytes(frame: &Frame<'_>, light: V3) -> I {
    pack(encode(tone_map(frame.tone_mapping, light)), f(1.0))
}
