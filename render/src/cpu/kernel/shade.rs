//! Gives queued fragments their colours.

use bytemuck::Zeroable;
use playhouse_math::Vec3;

use super::finish::{encode, fog_amount, pack, tone_map};
use super::lanes::{V3, each, f};
use super::light::{Lights, Packet, Points, gather, leave};
use super::sample::{Coordinates, Footprint, filtered, sample};
use super::{F, linear, outlined, physical, shaded};
use crate::backend::{Blend, Lighting, Shading, specular_table};
use crate::cpu::LANES;
use crate::cpu::pass::{Draw, Illumination, Map, Pass};
use crate::cpu::scratch::{Column, QUEUE_LENGTH, Queue};
use crate::renderer::reach;
use crate::{Color, UvSet};

/// How many packets go through each step of shading together.
const GROUP: usize = crate::shader::PACKETS;

/// The first `count` fragments of a queue, all of one draw. The lanes after them repeat fragments.
#[derive(Clone, Copy)]
pub(super) struct Fragments<'a> {
    pub pass: &'a Pass<'a>,
    /// The first pixel of their tile.
    pub origin: [usize; 2],
    pub illumination: &'a Illumination<'a>,
    pub draw: &'a Draw<'a>,
    pub queue: &'a Queue,
    pub count: usize,
}

/// Fills `colors` with premultiplied RGBA, or in a linear view `light`. `candidates` are the local
/// lights that the tile may see.
#[inline(always)]
pub(super) fn shade(
    fragments: Fragments<'_>,
    candidates: &[u32],
    local: &mut Vec<u32>,
    (colors, light): (&mut [i32; QUEUE_LENGTH + LANES], &mut [Column; 4]),
) {
    outlined(
        #[inline(always)]
        || {
            let Fragments { pass: &Pass { frame, .. }, illumination, draw, queue, count, .. } =
                fragments;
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
            let mut packets = [Packet::zeroed(); GROUP];
            for start in (0..count).step_by(GROUP * LANES) {
                let packets = &mut packets[..(count - start).div_ceil(LANES).min(GROUP)];
                color(&fragments, &lights, start, packets);
                if draw.state.soft {
                    for (at, packet) in (start..).step_by(LANES).zip(&mut *packets) {
                        packet.alpha = packet.alpha.saturate() * F::load(&queue.softened, at);
                    }
                }
                for (at, packet) in (start..).step_by(LANES).zip(&*packets) {
                    if frame.looks.linear {
                        linear::store(&fragments, at, packet, light);
                        continue;
                    }
                    let alpha =
                        if draw.state.blend == Blend::Replace { f(1.0) } else { packet.alpha };
                    pack(packet.color, alpha).store(colors, at);
                }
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
fn coordinates(map: &Map<'_>, queue: &Queue, at: usize) -> Coordinates {
    let [a, b, c, d, e, g] = &queue.uvs[usize::from(map.data.uv_set == UvSet::Second)];
    [F::load(a, at), F::load(b, at), F::load(c, at), F::load(d, at), F::load(e, at), F::load(g, at)]
}

#[inline(always)]
pub(super) fn read(map: &Map<'_>, queue: &Queue, at: usize) -> (V3, F) {
    sample(map, &coordinates(map, queue, at))
}

/// Finds the colour and the alpha of the fragments from `start` on. Unless the view is linear, the
/// colour is tone mapped, encoded and fogged.
#[inline(always)]
fn color(fragments: &Fragments<'_>, lights: &Lights<'_>, start: usize, packets: &mut [Packet]) {
    let &Fragments { pass: &Pass { frame, .. }, illumination, draw, queue, .. } = fragments;
    let places = (start..).step_by(LANES);
    if !draw.is_lit() && draw.state.shading != Shading::Basic {
        for (at, packet) in places.zip(packets) {
            packet.color = match draw.state.shading {
                Shading::Normals => shading_normal(draw, queue, at) * f(0.5) + f(0.5),
                _ => V3::splat([1.0; 3]),
            };
        }
        return;
    }
    for (at, Packet { color, alpha, .. }) in places.clone().zip(&mut *packets) {
        (*color, *alpha) = (V3::load(&queue.color, at), F::load(&queue.alpha, at));
    }
    if let Some(map) = &draw.base {
        // Each footprint is one long chain of steps, so the processor is given them all at once.
        let mut footprints = [Footprint::zeroed(); GROUP];
        for (at, footprint) in places.clone().zip(&mut footprints[..packets.len()]) {
            *footprint = Footprint::new(map, &coordinates(map, queue, at));
        }
        for footprint in &footprints[..packets.len()] {
            footprint.prefetch(map);
        }
        for ((at, Packet { color, alpha, .. }), footprint) in
            places.clone().zip(&mut *packets).zip(&footprints)
        {
            let texel =
                if map.anisotropy > 1 { read(map, queue, at) } else { filtered(map, footprint) };
            *color = *color * texel.0;
            if !draw.state.alpha_test {
                *alpha = *alpha * texel.1;
            }
        }
    }
    if draw.is_lit() {
        for (at, packet) in places.clone().zip(&mut *packets) {
            read_material(draw, queue, at, packet);
        }
    }
    let painter = draw.painting.and(draw.shaded.as_ref());
    let machine = painter.map(|painter| shaded::paint((draw, painter), queue, start, packets));
    if draw.is_lit() {
        for (at, Packet { points, .. }) in places.clone().zip(&mut *packets) {
            points.roughness =
                (points.roughness.max(f(0.045)) + F::load(&queue.curvature, at)).min(f(1.0));
        }
        let standard = draw.state.shading == Shading::Standard;
        if standard {
            gather::<true>(lights, packets)
        } else {
            gather::<false>(lights, packets)
        }
        if frame.looks.has_surroundings()
            || illumination.occlusion.is_some()
            || draw.physical.is_some()
        {
            physical::leave(fragments, lights, start, packets);
        } else if standard {
            leave::<true>(lights, packets);
        } else {
            leave::<false>(lights, packets);
        }
    }
    if let Some((painter, machine)) = painter.zip(machine) {
        shaded::finish((draw, painter), machine, packets);
    }
    if frame.looks.linear {
        return;
    }
    if draw.material.tone_mapped {
        for packet in &mut *packets {
            packet.color = tone_map(frame.tone_mapping, packet.color * f(frame.exposure));
        }
    }
    for packet in &mut *packets {
        packet.color = encode(packet.color);
    }
    if let Some(fog) = frame.fog.filter(|_| draw.material.fog) {
        // Added light fades to nothing, and not to the fog's colour.
        let haze = if draw.state.blend == Blend::Add { Color::BLACK } else { fog.color() };
        let haze = V3::splat([haze.r, haze.g, haze.b]);
        for (at, packet) in places.zip(packets) {
            let depth = f(0.0) - V3::load(&queue.position, at).row(&illumination.view.view, 2);
            packet.color = packet.color + (haze - packet.color) * fog_amount(fog, depth);
        }
    }
}

/// Makes a packet's colour the albedo of its points, and starts the colour again as what they emit.
#[inline(always)]
fn read_material(draw: &Draw<'_>, queue: &Queue, at: usize, packet: &mut Packet) {
    let (material, Packet { points, color, .. }) = (draw.material, packet);
    *points = Points {
        position: V3::load(&queue.position, at),
        smooth_normal: V3::load(&queue.normal, at),
        normal: shading_normal(draw, queue, at),
        albedo: *color,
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
    *color = V3::splat(material.emissive);
    if let Some(map) = &draw.emissive {
        *color = *color * read(map, queue, at).0;
    }
}

#[inline(always)]
fn shading_normal(draw: &Draw<'_>, queue: &Queue, at: usize) -> V3 {
    match &draw.normal {
        Some(map) => bent_normal(map, draw.material.normal_scale, queue, at),
        None => V3::load(&queue.normal, at),
    }
}

/// The normal that a map gives, with its tilt multiplied by `scale`.
#[inline(always)]
pub(super) fn bent_normal(map: &Map<'_>, scale: f32, queue: &Queue, at: usize) -> V3 {
    let normal = V3::load(&queue.normal, at);
    let tilt = read(map, queue, at).0 * f(2.0) - f(1.0);
    let mut sum = normal * tilt.2;
    for (columns, tilt) in [(&queue.tangent, tilt.0), (&queue.bitangent, tilt.1)] {
        let axis = V3::load(columns, at);
        sum = sum + (axis - normal * normal.dot(axis)).normalize() * (tilt * f(scale));
    }
    sum.normalize()
}
