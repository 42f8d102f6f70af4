//! Gives queued fragments their colours.

use playhouse_math::Vec3;

use super::finish::{encode, fog_amount, pack, tone_map};
use super::lanes::{V3, each, f};
use super::light::{Lights, Points, reflect};
use super::sample::sample;
use super::{F, outlined};
use crate::UvSet;
use crate::backend::{Blend, Frame, Lighting, Shading, specular_table};
use crate::cpu::LANES;
use crate::cpu::pass::{Draw, Illumination, Map};
use crate::cpu::scratch::{QUEUE_LENGTH, Queue};
use crate::renderer::reach;

/// The first `count` fragments of a queue, all of one draw. The lanes after them repeat fragments.
#[derive(Clone, Copy)]
pub(super) struct Fragments<'a> {
    pub frame: &'a Frame<'a>,
    pub illumination: &'a Illumination<'a>,
    pub draw: &'a Draw<'a>,
    pub queue: &'a Queue,
    pub count: usize,
}

/// Fills `colors` with premultiplied RGBA. `candidates` are the local lights that the tile may see.
#[inline(always)]
pub(super) fn shade(
    fragments: Fragments<'_>,
    candidates: &[u32],
    local: &mut Vec<u32>,
    colors: &mut [i32; QUEUE_LENGTH + LANES],
) {
    outlined(
        #[inline(always)]
        || {
            let Fragments { frame, illumination, draw, queue, count } = fragments;
            local.clear();
            if draw.is_lit() && !candidates.is_empty() {
                keep_in_reach(frame.lighting, queue, count, candidates, local);
            }
            let specular_table = bytemuck::cast_slice(specular_table().as_flattened());
            let lights = Lights {
                lighting: frame.lighting,
                illumination,
                local,
                shadowed: draw.state.receive_shadow,
                specular_table,
            };
            for packet in 0..count.div_ceil(LANES) {
                let (color, alpha) = color(&fragments, &lights, packet * LANES);
                pack(color, alpha).store(colors, packet * LANES);
            }
        },
    );
}

/// Keeps the lights that reach the box around the fragments.
#[inline(always)]
fn keep_in_reach(
    lighting: &Lighting,
    queue: &Queue,
    count: usize,
    candidates: &[u32],
    kept: &mut Vec<u32>,
) {
    let (mut min, mut max) = (V3::splat([f32::MAX; 3]), V3::splat([f32::MIN; 3]));
    for packet in 0..count.div_ceil(LANES) {
        let position = V3::load(&queue.position, packet * LANES);
        (min, max) = (
            each!(p = position, min = min => p.min(min)),
            each!(p = position, max = max => p.max(max)),
        );
    }
    let min = [min.0.to_array(), min.1.to_array(), min.2.to_array()]
        .map(|lanes| lanes.into_iter().fold(f32::MAX, f32::min));
    let max = [max.0.to_array(), max.1.to_array(), max.2.to_array()]
        .map(|lanes| lanes.into_iter().fold(f32::MIN, f32::max));
    kept.extend(candidates.iter().filter(|&&index| {
        let (center, radius) = reach(&lighting.local[index as usize]);
        (center.sup(&Vec3::from(min)).inf(&Vec3::from(max)) - center).norm_squared()
            <= radius * radius
    }));
}

#[inline(always)]
fn read(map: &Map<'_>, queue: &Queue, at: usize) -> (V3, F) {
    let [a, b, c, d, e, g] = &queue.uvs[usize::from(map.data.uv_set == UvSet::Second)];
    sample(
        map,
        &[
            F::load(a, at),
            F::load(b, at),
            F::load(c, at),
            F::load(d, at),
            F::load(e, at),
            F::load(g, at),
        ],
    )
}

/// The encoded colour and the alpha of eight fragments.
#[inline(always)]
fn color(fragments: &Fragments<'_>, lights: &Lights<'_>, at: usize) -> (V3, F) {
    let &Fragments { frame, illumination, draw, queue, .. } = fragments;
    match draw.state.shading {
        Shading::Normals => return (shading_normal(draw, queue, at) * f(0.5) + f(0.5), f(1.0)),
        Shading::White | Shading::Depth => return (V3::splat([1.0; 3]), f(1.0)),
        Shading::Standard | Shading::Lambert | Shading::Basic => {}
    }
    let (mut color, mut alpha) = (V3::load(&queue.color, at), F::load(&queue.alpha, at));
    if let Some(map) = &draw.base {
        let texel = read(map, queue, at);
        color = color * texel.0;
        if !draw.state.alpha_test {
            alpha = alpha * texel.1;
        }
    }
    if draw.is_lit() {
        color = lit(draw, lights, queue, at, color);
    }
    if draw.material.tone_mapped {
        color = tone_map(frame.tone_mapping, color * f(frame.exposure));
    }
    color = encode(color);
    if let Some(fog) = frame.fog.filter(|_| draw.material.fog) {
        let amount =
            fog_amount(fog, f(0.0) - V3::load(&queue.position, at).row(&illumination.view.view, 2));
        // Added light fades to nothing, and not to the fog's colour.
        let haze = if draw.state.blend == Blend::Add {
            [0.0; 3]
        } else {
            [fog.color().r, fog.color().g, fog.color().b]
        };
        color = each!(c = color, haze = V3::splat(haze) => c.mix(haze, amount));
    }
    (color, if draw.state.blend == Blend::Replace { f(1.0) } else { alpha })
}

#[inline(always)]
fn lit(draw: &Draw<'_>, lights: &Lights<'_>, queue: &Queue, at: usize, albedo: V3) -> V3 {
    let material = draw.material;
    let mut points = Points {
        position: V3::load(&queue.position, at),
        smooth_normal: V3::load(&queue.normal, at),
        normal: shading_normal(draw, queue, at),
        albedo,
        metalness: f(material.metalness),
        roughness: f(material.roughness),
        occlusion: f(1.0),
    };
    if let Some(map) = &draw.metalness_roughness {
        let texel = read(map, queue, at).0;
        (points.roughness, points.metalness) =
            (points.roughness * texel.1, points.metalness * texel.2);
    }
    if let Some(map) = &draw.occlusion {
        points.occlusion = f(1.0).mix(read(map, queue, at).0.0, f(material.occlusion_strength));
    }
    let mut emissive = V3::splat(material.emissive);
    if let Some(map) = &draw.emissive {
        emissive = emissive * read(map, queue, at).0;
    }
    if draw.state.shading == Shading::Standard {
        points.roughness =
            (points.roughness.max(f(0.045)) + F::load(&queue.curvature, at)).min(f(1.0));
        reflect::<true>(lights, &points) + emissive
    } else {
        reflect::<false>(lights, &points) + emissive
    }
}

#[inline(always)]
fn shading_normal(draw: &Draw<'_>, queue: &Queue, at: usize) -> V3 {
    let normal = V3::load(&queue.normal, at);
    let Some(map) = &draw.normal else { return normal };
    let tilt = read(map, queue, at).0 * f(2.0) - f(1.0);
    let mut sum = normal * tilt.2;
    for (columns, tilt) in [(&queue.tangent, tilt.0), (&queue.bitangent, tilt.1)] {
        let axis = V3::load(columns, at);
        sum = sum
            + (axis - normal * normal.dot(axis)).normalize()
                * (tilt * f(draw.material.normal_scale));
    }
    sum.normalize()
}
