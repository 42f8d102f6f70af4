//! The linear path: samples that hold light, and the picture that is made from them at the end.

use wide::f32x4;

use super::finish::{encode, fog_amount, pack, tone_map};
use super::lanes::{V3, each, f, i, lane_numbers};
use super::light::Packet;
use super::shade::Fragments;
use super::{F, outlined};
use crate::backend::{BRIGHTEST, Blend, Frame, GradeData, Shading, View};
use crate::cpu::LANES;
use crate::cpu::linear::Light;
use crate::cpu::scratch::{Column, TILE_PIXELS};

/// Exposes and fogs a packet, and stores it premultiplied from place `at` on. The alpha of what
/// replaces is its share to tone map.
#[inline(always)]
pub(super) fn store(
    fragments: &Fragments<'_>,
    at: usize,
    packet: &Packet,
    columns: &mut [Column; 4],
) {
    let Fragments { pass, illumination, draw, queue, .. } = *fragments;
    debug_assert!(draw.is_lit() || draw.state.shading == Shading::Basic);
    let (frame, toned) = (pass.frame, draw.material.tone_mapped);
    let exposed = packet.color * f(if toned { frame.exposure } else { 1.0 });
    let (mut color, mut share) =
        (each!(c = exposed => c.clamp(0.0, BRIGHTEST)), f(f32::from(toned)));
    if let Some(fog) = frame.fog.filter(|_| draw.material.fog) {
        let haze = if draw.state.blend == Blend::Add { [0.0; 3] } else { illumination.haze };
        let depth = f(0.0) - V3::load(&queue.position, at).row(&illumination.view.view, 2);
        let amount = fog_amount(fog, depth);
        (color, share) = (color + (V3::splat(haze) - color) * amount, share.mix(f(1.0), amount));
    }
    if draw.state.blend != Blend::Replace {
        share = packet.alpha.saturate();
        color = color * share;
    }
    for (value, column) in [color.0, color.1, color.2, share].into_iter().zip(columns) {
        value.store(column, at);
    }
}

/// Writes or blends what was [stored](store) into the tile, in order.
#[inline(always)]
pub(super) fn write<const S: usize>(
    samples: &mut [Light],
    codes: &[i32],
    [r, g, b, a]: &[Column; 4],
    (blend, toned): (Blend, bool),
) {
    let keeps_alpha = f32::from(blend == Blend::Replace || (blend == Blend::Over && toned));
    for (at, &code) in codes.iter().enumerate() {
        let light = f32x4::from([r[at], g[at], b[at], a[at] * keeps_alpha]);
        let pixel = &mut samples[code as usize % TILE_PIXELS * S..][..S];
        for (s, sample) in pixel.iter_mut().enumerate() {
            if S == 1 || code >> (16 + s) & 1 == 1 {
                *sample = match blend {
                    Blend::Replace => light,
                    Blend::Over => light + f32x4::from(*sample) * (1.0 - a[at]),
                    Blend::Add => light + f32x4::from(*sample),
                }
                .to_array();
            }
        }
    }
}

/// Fills `row` with the means of `S` samples each.
#[inline(always)]
pub(super) fn resolve<const S: usize>(samples: &[Light], row: &mut [Light]) {
    for (pixel, samples) in row.iter_mut().zip(samples.as_chunks::<S>().0) {
        let sum = samples.iter().fold(f32x4::ZERO, |sum, &sample| sum + f32x4::from(sample));
        *pixel = (sum * (1.0 / S as f32)).to_array();
    }
}

/// Tone maps, grades and encodes the part of row `y` that is in the view's viewport. `light` goes on
/// for a whole number of lanes.
pub(super) fn develop_row(
    frame: &Frame<'_>,
    view: &View,
    y: usize,
    light: &[Light],
    row: &mut [u32],
) {
    let grade = frame.looks.grade.as_ref().filter(|_| view.target.is_none());
    let half = [view.viewport.width, view.viewport.height].map(|side| side as f32 / 2.0);
    let down = (y as f32 + 0.5 - view.viewport.y as f32) / half[1] - 1.0;
    outlined(
        #[inline(always)]
        || {
            for (span, (light, row)) in light.chunks(LANES).zip(row.chunks_mut(LANES)).enumerate() {
                let [r, g, b, share] =
                    lane_numbers().shl::<2>().gather_four(bytemuck::cast_slice(light));
                let mut color = V3(r.as_floats(), g.as_floats(), b.as_floats());
                if let Some(grade) = grade {
                    color = color * V3::splat(grade.balance);
                }
                let (toned, share) =
                    (tone_map(frame.tone_mapping, color), share.as_floats().saturate());
                color = encode(
                    each!(raw = color, toned = toned => raw.saturate().mix(toned.saturate(), share)),
                );
                if let Some(grade) = grade {
                    let x = (lane_numbers() + i((span * LANES) as i32)).to_floats() + f(0.5);
                    color = graded(grade, color, x * f(1.0 / half[0]) - f(1.0), down);
                }
                let bytes = pack(color, f(1.0)).to_array();
                row.iter_mut()
                    .zip(bytes)
                    .for_each(|(pixel, bytes)| *pixel = (bytes as u32).to_le());
            }
        },
    );
}

/// `across` and `down` go from -1 to 1 over the viewport.
#[inline(always)]
fn graded(grade: &GradeData, color: V3, across: F, down: f32) -> V3 {
    let grey = color.dot(V3::splat([0.2126, 0.7152, 0.0722]));
    let color = each!(c = color => {
        (f(0.5).mix(grey.mix(c, f(grade.saturation)), f(grade.contrast))).saturate()
    });
    let shadows = V3::splat(grade.shadows);
    let color = shadows + (V3::splat(grade.highlights) - shadows) * color;
    let out = ((across * across + f(down * down)) * f(0.5)).sqrt();
    let share = out.smoothstep(grade.vignette_radius, 1.0) * f(grade.vignette_strength);
    color + (V3::splat(grade.vignette_color) - color) * share
}
