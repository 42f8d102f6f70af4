//! Brings a world that was drawn at another size to the size of the picture.

use rayon::prelude::*;

/// Fills `target` from `source` with bilinear filtering. Each comes with its width and height.
pub(super) fn stretch(source: &[u32], from: [u32; 2], target: &mut [u32], to: [u32; 2]) {
    let (columns, rows) = (taps(from[0], to[0]), taps(from[1], to[1]));
    let row = |y: usize| &source[y * from[0] as usize..][..from[0] as usize];
    target.par_chunks_mut(to[0] as usize).zip(rows).for_each(|(pixels, ([above, below], down))| {
        let (above, below) = (row(above), row(below));
        for (pixel, &([left, right], across)) in pixels.iter_mut().zip(&columns) {
            let along = |row: &[u32]| mix(row[left], row[right], across);
            *pixel = mix(along(above), along(below), down);
        }
    });
}

/// For each of `to` pixels, its two neighbours among `from`, and the second's weight out of 256.
fn taps(from: u32, to: u32) -> Vec<([usize; 2], u32)> {
    let (from, to) = (u64::from(from), u64::from(to));
    let tap = |pixel: u64| {
        let at = ((2 * pixel + 1) * from * 128 / to).saturating_sub(128);
        ([at / 256, at / 256 + 1].map(|index| index.min(from - 1) as usize), (at % 256) as u32)
    };
    (0..to).map(tap).collect()
}

/// Blends four bytes, two at a time, each in a 16-bit lane.
fn mix(a: u32, b: u32, weight: u32) -> u32 {
    const LANES: u32 = 0x00ff_00ff;
    let pair = |a: u32, b: u32| {
        (((a & LANES) * (256 - weight) + (b & LANES) * weight + 0x0080_0080) >> 8) & LANES
    };
    pair(a, b) | (pair(a >> 8, b >> 8) << 8)
}
