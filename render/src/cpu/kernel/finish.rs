//! From linear light to the bytes of a tile's samples, and from those to pixels.

use std::f32::consts::LOG2_E;

use wide::u32x4;

use super::lanes::{V3, each, f, i, lane_numbers};
use super::{F, I, outlined};
use crate::backend::Blend;
use crate::cpu::LANES;
use crate::cpu::scratch::TILE_PIXELS;
use crate::{Fog, ToneMapping};

/// As [`ToneMapping::apply`], but for the last clamp.
#[inline(always)]
pub(super) fn tone_map(mapping: ToneMapping, color: V3) -> V3 {
    if mapping == ToneMapping::None {
        return color;
    }
    let color = each!(c = color => c.clamp(0.0, 1e9));
    match mapping {
        ToneMapping::None => color,
        ToneMapping::Reinhard => each!(c = color => c / (f(1.0) + c)),
        ToneMapping::Aces => {
            let color = (color * f(1.0 / 0.6)).transform(ToneMapping::ACES_IN);
            each!(v = color => v.polynomial([-0.000_090_537, 0.024_578_6, 1.0]) / v.polynomial([0.238_081, 0.432_951, 0.983_729]))
                .transform(ToneMapping::ACES_OUT)
        }
        ToneMapping::Neutral => {
            let least = color.0.min(color.1).min(color.2).min(f(0.08));
            let color = color - (least - f(6.25) * least * least);
            let (scale, lift) = match color.largest() {
                peak if f(SHOULDER).lt(peak).any() => roll_off(peak.max(f(SHOULDER))),
                // The compiler works this out once, divisions and all.
                _ => roll_off(f(SHOULDER)),
            };
            color * scale + lift
        }
        ToneMapping::Agx => outlined(
            #[inline(always)]
            move || {
                let curved = each!(c = color.transform(ToneMapping::AGX_IN) => {
                    let stops = c.max(f(1e-10)).log2() + f(ToneMapping::AGX_DARKEST);
                    (stops * f(1.0 / 16.5)).saturate().polynomial(ToneMapping::AGX_CURVE)
                });
                let shown = curved.transform(ToneMapping::AGX_OUT);
                each!(c = shown => (c.max(f(1e-10)).log2() * f(2.2)).exp2())
                    .transform(ToneMapping::AGX_TO_SRGB)
            },
        ),
    }
}

/// The brightness from which neutral tone mapping compresses.
const SHOULDER: f32 = 0.76;

/// What neutral tone mapping multiplies a colour by, and then adds to it.
#[inline(always)]
fn roll_off(peak: F) -> (F, F) {
    let rolled = f(1.0) - f(0.24 * 0.24) / (peak - f(0.52));
    let keep = f(1.0) / (f(0.15) * (peak - rolled) + f(1.0));
    (rolled / peak * keep, rolled * (f(1.0) - keep))
}

/// The sRGB encoding to within 1e-4, as a polynomial in the fourth root.
#[inline(always)]
pub(super) fn encode(color: V3) -> V3 {
    each!(c = color => {
        let c = c.saturate();
        let curve = c.sqrt().sqrt().polynomial([-0.064_843_78, 0.198_040_8, 1.117_347, -0.329_371_9, 0.078_855_8]);
        c.le(f(0.003_130_8)).select(c * f(12.92), curve)
    })
}

/// As [`Fog::amount`].
#[inline(always)]
pub(super) fn fog_amount(fog: Fog, depth: F) -> F {
    match fog {
        Fog::Linear { near, far, .. } => depth.smoothstep(near, far),
        Fog::Exponential { density, .. } => {
            f(1.0) - (depth * depth * f(-density * density * LOG2_E)).exp2()
        }
    }
}

/// Premultiplied RGBA bytes, red lowest.
#[inline(always)]
pub(super) fn pack(color: V3, alpha: F) -> I {
    let alpha = alpha.saturate() * f(255.0);
    let V3(r, g, b) = each!(c = color => c.saturate() * alpha + f(0.5));
    r.truncate()
        | g.truncate().shl::<8>()
        | b.truncate().shl::<16>()
        | (alpha + f(0.5)).truncate().shl::<24>()
}

const EVEN_BYTES: u32 = 0x00ff_00ff;

/// The samples that each mask of four bits stands for.
const SAMPLE_MASKS: [[u32; 4]; 16] = {
    let (mut masks, mut at) = ([[0; 4]; 16], 0);
    while at < 64 {
        masks[at / 4][at % 4] = if (at / 4) >> (at % 4) & 1 == 1 { u32::MAX } else { 0 };
        at += 1;
    }
    masks
};

/// Writes or blends shaded fragments into the tile, in order.
#[inline(always)]
pub(super) fn write<const S: usize>(
    samples: &mut [u32; TILE_PIXELS * 4],
    codes: &[i32],
    colors: &[i32],
    blend: Blend,
) {
    for (&code, &color) in codes.iter().zip(colors) {
        let (pixel, color) = (code as usize % TILE_PIXELS, color as u32);
        if S == 1 {
            samples[pixel] = mix(u32x4::splat(samples[pixel]), color, blend).to_array()[0];
        } else {
            let samples = &mut samples.as_chunks_mut::<4>().0[pixel];
            let (old, mask) =
                (u32x4::from(*samples), u32x4::from(SAMPLE_MASKS[(code >> 16) as usize % 16]));
            *samples = mask.select(mix(old, color, blend), old).to_array();
        }
    }
}

#[inline(always)]
fn mix(old: u32x4, color: u32, blend: Blend) -> u32x4 {
    let kept = match blend {
        Blend::Replace => return u32x4::splat(color),
        Blend::Over => {
            let (share, even) = (u32x4::splat(255 - (color >> 24)), u32x4::splat(EVEN_BYTES));
            // Divides two bytes' products by 255, rounded.
            let scale = |bytes: u32x4| {
                let product = (bytes & even) * share + u32x4::splat(0x0080_0080);
                ((product + ((product >> 8) & even)) >> 8) & even
            };
            scale(old) | scale(old >> 8) << 8
        }
        Blend::Add => old,
    };
    let bytes = bytemuck::cast::<u32x4, wide::u8x16>;
    bytemuck::cast(bytes(kept).saturating_add(bytes(u32x4::splat(color))))
}

/// The means of the samples of eight pixels, from pixel `at` on.
#[inline(always)]
pub(super) fn resolve(samples: &[u32], at: usize) -> [u32; LANES] {
    let (mask, mut even, mut odd) = (i(EVEN_BYTES as i32), i(0x0002_0002), i(0x0002_0002));
    for sample in lane_numbers().shl::<2>().gather_four(&samples[at * 4..][..LANES * 4]) {
        (even, odd) = (even + (sample & mask), odd + (sample.shr::<8>() & mask));
    }
    bytemuck::cast(((even.shr::<2>() & mask) | (odd.shr::<2>() & mask).shl::<8>()).to_array())
}
