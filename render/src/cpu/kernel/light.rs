//! How surfaces answer light. `docs/rendering.md` gives the formulas.

use std::f32::consts::FRAC_1_PI;

use bytemuck::Zeroable;

use super::lanes::{V3, each, f, i};
use super::shadow::cast_shadows;
use super::{F, I};
use crate::backend::{LightData, Lighting, SPECULAR_TABLE_SIZE};
use crate::cpu::pass::Illumination;
use crate::shader::PACKETS;

/// What a non-metal reflects head on.
pub(super) const DIELECTRIC: f32 = 0.04;

/// Eight points to light.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Points {
    pub position: V3,
    /// Before and after the normal map.
    pub smooth_normal: V3,
    pub normal: V3,
    pub albedo: V3,
    pub metalness: F,
    pub roughness: F,
    pub occlusion: F,
}

/// The lights that may reach some points.
#[derive(Clone, Copy)]
pub(super) struct Lights<'a> {
    pub lighting: &'a Lighting,
    pub illumination: &'a Illumination<'a>,
    /// Places in `lighting.local`.
    pub local: &'a [u32],
    pub shadowed: bool,
    /// The words of [`specular_table`](crate::backend::specular_table).
    pub specular_table: &'a [u32],
}

/// The terms of the GGX lobe that are the same for every light.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Lobe {
    pub to_eye: V3,
    pub n_v: F,
    /// Roughness to the fourth.
    alpha2: F,
    view_masking: F,
}

/// Light that has arrived, weighted for each of the three ways in which it leaves.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Sums {
    pub diffuse: V3,
    /// Times the lobe, and times the lobe and the Fresnel term.
    pub specular: V3,
    pub grazing: V3,
}

/// Eight fragments on their way to a colour.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Packet {
    pub color: V3,
    pub alpha: F,
    pub points: Points,
    pub lobe: Lobe,
    pub sums: Sums,
    /// Of the light that is being added: its direction, and how much of it arrives.
    pub to_light: V3,
    pub strength: F,
    /// What one step of the lighting leaves for the next.
    carried: [F; 4],
}

/// Sums the direct light on each packet's points. They have highlights if `STANDARD`.
///
/// A root or a division holds up all that needs its result, and the processor can keep only so much
/// waiting. So each step ends at one, and loops over all the packets before the next step starts.
#[inline(always)]
pub(super) fn gather<const STANDARD: bool>(lights: &Lights<'_>, packets: &mut [Packet]) {
    let (lighting, view) = (lights.lighting, lights.illumination.view);
    for Packet { points, lobe, sums, carried, .. } in &mut *packets {
        *sums = Sums::zeroed();
        if STANDARD {
            (lobe.to_eye, carried[0]) = match view.parallel {
                Some(direction) => (V3::splat(direction), f(1.0)),
                None => {
                    let offset = V3::splat(view.position) - points.position;
                    (offset, offset.inverse_length())
                }
            };
        }
    }
    if STANDARD {
        for Packet { points, lobe, carried, .. } in &mut *packets {
            let (alpha, to_eye) = (points.roughness * points.roughness, lobe.to_eye * carried[0]);
            let (n_v, alpha2) = (points.normal.dot(to_eye).saturate(), alpha * alpha);
            *lobe =
                Lobe { to_eye, n_v, alpha2, view_masking: alpha2.mix(f(1.0), n_v * n_v).sqrt() };
        }
    }
    let local = lights.local.iter().map(|&index| (&lighting.local[index as usize], true));
    for (light, is_local) in lighting.directional.iter().map(|light| (light, false)).chain(local) {
        if is_local {
            if !arrive(light, packets) {
                continue;
            }
        } else {
            for Packet { points, to_light, strength, .. } in &mut *packets {
                *to_light = V3::splat(-light.direction);
                *strength = points.normal.dot(*to_light).saturate();
            }
        }
        if lights.shadowed && !light.shadows.is_empty() {
            cast_shadows(lighting, lights.illumination, (light, is_local), packets);
        }
        add_light::<STANDARD>(V3::splat(light.color), packets);
    }
}

/// Adds to each packet's colour what its points send to the camera, once their light has been
/// [gathered](gather). This is for those that need nothing of [`physical`](super::physical).
#[inline(always)]
pub(super) fn leave<const STANDARD: bool>(lights: &Lights<'_>, packets: &mut [Packet]) {
    let lighting = lights.lighting;
    let level = V3::splat(lighting.ambient + (lighting.sky + lighting.ground) / 2.0);
    let tilt = V3::splat((lighting.sky - lighting.ground) / 2.0);
    let is_tilted = lighting.sky != lighting.ground;
    if STANDARD {
        for Packet { points, lobe, carried, .. } in &mut *packets {
            (carried[0], carried[1]) =
                lobe_albedo(lights.specular_table, points.roughness, lobe.n_v);
        }
        for Packet { points, lobe, carried, strength, .. } in &mut *packets {
            let [scale, bias, ..] = *carried;
            carried[2] = reflectance(f(DIELECTRIC), f(1.0), scale, bias);
            carried[3] = (f(1.0) - scale - bias) / (scale + bias);
            if is_tilted {
                *strength = mirrored_sky(points, lobe);
            }
        }
    }
    for Packet { color, points, sums, carried, strength, .. } in packets {
        let indirect = (level + tilt * points.normal.1) * points.occlusion;
        if !STANDARD {
            *color = *color + (sums.diffuse + indirect) * points.albedo * f(FRAC_1_PI);
            continue;
        }
        let [scale, bias, reflected, lost] = *carried;
        let diffuse =
            (sums.diffuse * f(1.0 - DIELECTRIC) + indirect * (f(1.0) - reflected)) * points.albedo;
        let surroundings = if is_tilted { level + tilt * *strength } else { level };
        let highlights = sums.specular - sums.grazing;
        let leaving = if f(0.0).lt(points.metalness.abs()).any() {
            let head_on =
                each!(albedo = points.albedo => f(DIELECTRIC).mix(albedo, points.metalness));
            let mirrored = each!(albedo = points.albedo => reflected.mix(reflectance(albedo, f(1.0), scale, bias), points.metalness));
            let specular = (sums.grazing + highlights * head_on) * (head_on * lost + f(1.0))
                + surroundings * mirrored * points.occlusion;
            diffuse * (f(1.0) - points.metalness) + specular
        } else {
            let specular = (sums.grazing + highlights * f(DIELECTRIC))
                * (f(DIELECTRIC) * lost + f(1.0))
                + surroundings * reflected * points.occlusion;
            diffuse + specular
        };
        *color = *color + leaving * f(FRAC_1_PI);
    }
}

/// The share of even surroundings that the lobe reflects, counting every bounce between facets.
#[inline(always)]
pub(super) fn reflectance(head_on: F, grazing: F, scale: F, bias: F) -> F {
    let mean_fresnel = head_on.min(f(1.0)).mix(f(1.0), f(1.0 / 21.0));
    (head_on * scale + grazing * bias) / (f(1.0) - (f(1.0) - scale - bias) * mean_fresnel)
}

/// The direction that the points mirror most, which is not of unit length.
#[inline(always)]
pub(super) fn mirror_direction(points: &Points, lobe: &Lobe) -> V3 {
    let bounced = points.normal * (f(2.0) * points.normal.dot(lobe.to_eye)) - lobe.to_eye;
    bounced + (points.normal - bounced) * lobe.alpha2
}

/// From -1 where the points mirror only ground to 1 where they mirror only sky. Roughness blurs
/// the horizon.
#[inline(always)]
pub(super) fn mirrored_sky(points: &Points, lobe: &Lobe) -> F {
    let direction = mirror_direction(points, lobe);
    let alpha = points.roughness * points.roughness;
    let (up, blur) = (direction.1, (alpha + alpha) / (f(1.0) + alpha));
    V3(direction.0 * blur, up, direction.2 * blur).inverse_length() * up
}

/// Gives each packet the direction of a point or spot light, and as its strength the falloff times
/// the cosine. Returns whether the light may reach any point.
#[inline(always)]
fn arrive(light: &LightData, packets: &mut [Packet]) -> bool {
    let (position, mut reached) = (V3::splat(light.position), i(0));
    let per_square_metre =
        if light.distance > 0.0 { 1.0 / (light.distance * light.distance) } else { 0.0 };
    for Packet { points, to_light, strength, carried, .. } in &mut *packets {
        let offset = position - points.position;
        let (squared, facing) = (offset.dot(offset).max(f(1e-30)), points.normal.dot(offset));
        (*to_light, *strength) = (offset, f(1.0));
        if light.distance > 0.0 {
            let share = squared * f(per_square_metre);
            let window = (f(1.0) - share * share).saturate();
            *strength = window * window;
        }
        reached = reached | (f(0.0).lt(facing) & f(0.0).lt(*strength));
        (carried[0], carried[1], carried[2]) = (squared, facing, f(1.0) / squared.sqrt());
    }
    if !reached.any() {
        return false;
    }
    for Packet { to_light, strength, carried, .. } in packets {
        let ([squared, facing, inverse, _], mut share) = (*carried, *strength);
        *to_light = *to_light * inverse;
        if let Some([outer, inner]) = light.cone {
            share = share * to_light.dot(V3::splat(-light.direction)).smoothstep(outer, inner);
        }
        let falloff = match light.decay {
            2.0 => inverse * inverse,
            1.0 => inverse,
            0.0 => f(1.0),
            decay => (squared.log2() * f(-0.5 * decay)).exp2(),
        };
        *strength = share * falloff.min(f(100.0)) * (facing * inverse).saturate();
    }
    true
}

/// Adds a light of this colour, which has arrived, to the sums of the packets that have any of it.
#[inline(always)]
fn add_light<const STANDARD: bool>(color: V3, packets: &mut [Packet]) {
    let (mut lit, mut count) = ([0; PACKETS], 0);
    for (at, packet) in packets.iter().enumerate() {
        lit[count % PACKETS] = at;
        count += usize::from(f(0.0).lt(packet.strength).any());
    }
    let lit = &lit[..count];
    if !STANDARD {
        for &at in lit {
            let Packet { sums, strength, .. } = &mut packets[at];
            sums.diffuse = sums.diffuse + color * *strength;
        }
        return;
    }
    for &at in lit {
        let Packet { points, lobe, to_light, carried, .. } = &mut packets[at];
        let half = *to_light + lobe.to_eye;
        let length2 = half.dot(half).max(f(1e-12));
        let (n_l, n_h) =
            (points.normal.dot(*to_light).saturate(), points.normal.dot(half).max(f(0.0)));
        // The distribution's denominator times `length2`, which saves normalising `half`.
        let spread = (length2 - n_h * n_h).max(f(0.0)) + n_h * n_h * lobe.alpha2;
        *carried = [length2, spread, n_l, lobe.alpha2.mix(f(1.0), n_l * n_l).sqrt()];
    }
    for &at in lit {
        let Packet { lobe, strength, carried, .. } = &mut packets[at];
        let [length2, spread, n_l, light_masking] = *carried;
        let masking = n_l * lobe.view_masking + lobe.n_v * light_masking;
        carried[0] = length2.sqrt();
        carried[1] = *strength * (f(0.5) * lobe.alpha2 * length2 * length2)
            / (spread * spread * masking.max(f(1e-6))).max(f(1e-36));
    }
    for &at in lit {
        let Packet { sums, strength, carried: [length, specular, ..], .. } = &mut packets[at];
        let away = (f(1.0) - *length * f(0.5)).max(f(0.0));
        let fresnel = (away * away) * (away * away) * away;
        sums.diffuse = sums.diffuse + color * (*strength - *strength * fresnel);
        sums.specular = sums.specular + color * *specular;
        sums.grazing = sums.grazing + color * (*specular * fresnel);
    }
}

/// The scale and bias of the specular table, read bilinearly.
#[inline(always)]
pub(super) fn lobe_albedo(table: &[u32], roughness: F, n_v: F) -> (F, F) {
    let ((column, right), (row, down)) = (table_cell(roughness), table_cell(n_v));
    const { assert!(SPECULAR_TABLE_SIZE == 16) };
    let at = (row.shl::<4>() + column).shl::<1>();
    let [[a, b, c, d], [e, g, h, k]] = at.gather_rows::<2, 32>(table);
    (
        a.as_floats().mix(c.as_floats(), right).mix(e.as_floats().mix(h.as_floats(), right), down),
        b.as_floats().mix(d.as_floats(), right).mix(g.as_floats().mix(k.as_floats(), right), down),
    )
}

#[inline(always)]
fn table_cell(value: F) -> (I, F) {
    let size = SPECULAR_TABLE_SIZE as f32;
    let place = (value * f(size) - f(0.5)).clamp(0.0, size - 1.0001);
    (place.truncate(), place - place.truncate().to_floats())
}
