//! Reads textures.

use super::lanes::{V3, f, i};
use super::{F, I, outlined};
use crate::cpu::pass::Map;
use crate::cpu::texels::{CHANNEL_MAX, Level};
use crate::{TextureFilter, Wrap};

/// U and V, their slopes in X, and their slopes in Y.
pub(super) type Coordinates = [F; 6];

/// Linear colour and alpha.
#[inline(always)]
pub(super) fn sample(map: &Map<'_>, coordinates: &Coordinates) -> (V3, F) {
    if map.anisotropy > 1 { slanted(map, coordinates) } else { square(map, coordinates) }
}

/// The mean of several samples along the longer side of the pixel's footprint.
#[inline(always)]
fn slanted(map: &Map<'_>, coordinates: &Coordinates) -> (V3, F) {
    outlined(
        #[inline(always)]
        || {
            let &[u, v, ux, vx, uy, vy] = coordinates;
            let (across, down) = (squared_texels(map, ux, vx), squared_texels(map, uy, vy));
            let ratio = (across.max(down) / across.min(down).max(f(1.0))).sqrt();
            let count =
                (ratio + f(0.99)).clamp(1.0, f32::from(map.anisotropy)).truncate().to_floats();
            let (wide, each) = (down.lt(across), f(1.0) / count);
            let long = [wide.select(ux, uy) * each, wide.select(vx, vy) * each];
            let short = [wide.select(uy, ux), wide.select(vy, vx)];
            let (mut color, mut alpha, mut weights) = (V3::splat([0.0; 3]), f(0.0), f(0.0));
            for tap in 0..map.anisotropy {
                let wanted = f(f32::from(tap)).lt(count);
                if !wanted.any() {
                    break;
                }
                let step = f(f32::from(tap) + 0.5) - count * f(0.5);
                let place = [u + long[0] * step, v + long[1] * step];
                let texel =
                    square(map, &[place[0], place[1], long[0], long[1], short[0], short[1]]);
                let weight = wanted.keep(if map.weighted { texel.1 } else { f(1.0) });
                (color, weights) = (color + texel.0 * weight, weights + weight);
                alpha = alpha + wanted.keep(texel.1);
            }
            (color * (f(1.0) / weights.max(f(1e-20))), alpha / count)
        },
    )
}

/// The squared length, in texels of the first level, of a step in the mesh's coordinates.
#[inline(always)]
fn squared_texels(map: &Map<'_>, u: F, v: F) -> F {
    let [[ua, ub, _], [va, vb, _]] = map.data.transform;
    let (width, height) = (map.levels[0].width as f32, map.levels[0].height as f32);
    let across = u * f(ua * width) + v * f(ub * width);
    let down = u * f(va * height) + v * f(vb * height);
    across * across + down * down
}

/// One sample, from the levels in which the pixel's longer side is about a texel.
#[inline(always)]
fn square(map: &Map<'_>, coordinates: &Coordinates) -> (V3, F) {
    let footprint = outlined(
        #[inline(always)]
        || Footprint::new(map, coordinates),
    );
    filtered(map, &footprint)
}

/// Where a sample that is not [`slanted`] is read.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(super) struct Footprint {
    place: [F; 2],
    level: F,
    /// Where the nearest texel is taken alone.
    nearest: I,
}

impl Footprint {
    #[inline(always)]
    pub fn new(map: &Map<'_>, &[u, v, ux, vx, uy, vy]: &Coordinates) -> Self {
        let (sampler, [[ua, ub, uc], [va, vb, vc]]) = (map.data.sampler, map.data.transform);
        let place = [
            wrap(u * f(ua) + v * f(ub) + f(uc), sampler.wrap_u),
            wrap(u * f(va) + v * f(vb) + f(vc), sampler.wrap_v),
        ];
        let texels = squared_texels(map, uy, vy).max(squared_texels(map, ux, vx).max(f(1.0)));
        let magnified = i(-i32::from(sampler.mag_filter == TextureFilter::Nearest));
        let minified = i(-i32::from(sampler.min_filter == TextureFilter::Nearest));
        let exact = (texels.log2() * f(0.5)).clamp(0.0, (map.levels.len() - 1) as f32);
        let level = match sampler.mip_filter {
            None => f(0.0),
            Some(TextureFilter::Nearest) => (exact + f(0.5)).truncate().to_floats(),
            Some(TextureFilter::Linear) => exact,
        };
        Self { place, level, nearest: f(1.0).lt(texels).choose(minified, magnified) }
    }

    /// Has the texels of its finer level start on their way from memory.
    #[inline(always)]
    pub fn prefetch(&self, map: &Map<'_>) {
        if let Some(level) = map.levels.get(self.level.truncate().to_array()[0] as usize) {
            let [width, height] = [level.width as i32, level.height as i32];
            let row = (self.place[1] * f(height as f32) - f(0.5)).truncate();
            let first = row * i(width) + (self.place[0] * f(width as f32)).truncate();
            first.prefetch_rows::<2>(&level.colors, level.width);
        }
    }
}

/// Linear colour and alpha.
#[inline(always)]
pub(super) fn filtered(map: &Map<'_>, footprint: &Footprint) -> (V3, F) {
    outlined(
        #[inline(always)]
        || {
            let (sampler, levels, &Footprint { place, level, nearest }) =
                (map.data.sampler, map.levels, footprint);
            // Neighbouring pixels use few levels between them, so each is read for all the lanes.
            let mut sums = Sums { color: V3::splat([0.0; 3]), alpha: f(0.0), shares: f(0.0) };
            let first = level.truncate().to_array().into_iter().min().unwrap_or(0);
            for (number, texels) in levels.iter().enumerate().skip(first as usize) {
                let share = (f(1.0) - (level - f(number as f32)).abs()).max(f(0.0));
                if f(0.0).lt(share).any() {
                    let columns = taps(place[0], texels.width, sampler.wrap_u, nearest);
                    let rows = taps(place[1], texels.height, sampler.wrap_v, nearest);
                    add_level(texels, columns, rows, share, map.weighted, &mut sums);
                }
                if !f(number as f32).lt(level).any() {
                    break;
                }
            }
            let Sums { mut color, alpha, shares } = sums;
            if map.weighted {
                // Among opaque texels this is exactly 1, though the shares do not quite add up to 1.
                color = color * (shares / alpha.max(f(1e-20)));
            }
            (
                color * f(1.0 / (CHANNEL_MAX * CHANNEL_MAX)),
                if levels[0].alphas.is_empty() { f(1.0) } else { alpha },
            )
        },
    )
}

/// Brings a coordinate into `0..=1`.
#[inline(always)]
fn wrap(value: F, mode: Wrap) -> F {
    match mode {
        Wrap::Clamp => value.saturate(),
        Wrap::Repeat => value.clamp(-1e9, 1e9).split().1,
        Wrap::Mirror => {
            f(1.0) - ((value * f(0.5)).clamp(-1e9, 1e9).split().1 * f(2.0) - f(1.0)).abs()
        }
    }
}

/// The two texels around a coordinate, and the share of the second.
#[inline(always)]
fn taps(value: F, size: usize, mode: Wrap, nearest: I) -> (I, I, F) {
    let last = i(size as i32 - 1);
    let place = value * f(size as f32) + f(0.5);
    let second = place.truncate();
    let (first, share) = (second - i(1), place - second.to_floats());
    let (before, after) = if mode == Wrap::Repeat { (last, i(0)) } else { (i(0), last) };
    (
        i(0).gt(first).choose(before, first),
        second.gt(last).choose(after, second),
        nearest.select(f(0.5).le(share).keep(f(1.0)), share),
    )
}

/// What the texels that have been read add up to.
struct Sums {
    color: V3,
    alpha: F,
    shares: F,
}

/// Texels are read two at a time, but for where the image wraps or ends between them.
#[inline(always)]
fn read_pair(words: &[u32], [left, right]: [I; 2], adjacent: bool) -> [I; 2] {
    if adjacent { left.gather_two(words) } else { [left.gather(words), right.gather(words)] }
}

#[inline(always)]
fn add_level(
    level: &Level,
    (left, right, across): (I, I, F),
    (top, bottom, down): (I, I, F),
    share: F,
    weighted: bool,
    sums: &mut Sums,
) {
    let (lower, adjacent) = (share * down, (left + i(1)).eq(right).signs() == 0xff);
    for (row, share) in [(top, share - lower), (bottom, lower)] {
        let (row, second) = (row * i(level.width as i32), share * across);
        let places = [row + left, row + right];
        let colors = read_pair(&level.colors, places, adjacent);
        let alphas = if level.alphas.is_empty() {
            colors
        } else {
            read_pair(&level.alphas, places, adjacent)
        };
        for (texel, alpha, share) in
            [(colors[0], alphas[0], share - second), (colors[1], alphas[1], second)]
        {
            let roots = V3(
                (texel & i(1023)).to_floats(),
                (texel.shr::<10>() & i(1023)).to_floats(),
                texel.shr::<20>().to_floats(),
            );
            let mut weight = share;
            if !level.alphas.is_empty() {
                let alpha = alpha.as_floats() * share;
                (sums.alpha, sums.shares) = (sums.alpha + alpha, sums.shares + share);
                if weighted {
                    weight = alpha;
                }
            }
            sums.color = sums.color + roots * roots * weight;
        }
    }
}
