//! How surfaces answer light. `docs/rendering.md` gives the formulas.

use std::f32::consts::FRAC_1_PI;

use bytemuck::Zeroable;

use super::lanes::{V3, each, f, i};
use super::shadow::lit_share;
use super::{F, I};
use crate::backend::{LightData, Lighting, SPECULAR_TABLE_SIZE};
use crate::cpu::pass::Illumination;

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
    to_light: V3,
    strength: F,
}

/// Sums the direct light on each packet's points. They have highlights if `STANDARD`.
///
/// Each step is a chain of roots and divisions that wait on each other, so it loops over all the
/// packets before the next one starts: the processor then works on several at once.
#[inline(always)]
pub(super) fn gather<const STANDARD: bool>(lights: &Lights<'_>, packets: &mut [Packet]) {
    let (lighting, view) = (lights.lighting, lights.illumination.view);
    for Packet { points, lobe, sums, .. } in &mut *packets {
        *sums = Sums::zeroed();
        if STANDARD {
            lobe.to_eye = match view.parallel {
                Some(direction) => V3::splat(direction),
                None => (V3::splat(view.position) - points.position).normalize(),
            };
            let alpha = points.roughness * points.roughness;
            (lobe.n_v, lobe.alpha2) = (points.normal.dot(lobe.to_eye).saturate(), alpha * alpha);
            lobe.view_masking = lobe.alpha2.mix(f(1.0), lobe.n_v * lobe.n_v).sqrt();
        }
    }
    let local = lights.local.iter().map(|&index| (&lighting.local[index as usize], true));
    for (light, is_local) in lighting.directional.iter().map(|light| (light, false)).chain(local) {
        for Packet { points, to_light, strength, .. } in &mut *packets {
            if is_local {
                (*to_light, *strength) = arriving(light, points).unwrap_or((*to_light, f(0.0)));
            } else {
                *to_light = V3::splat(-light.direction);
                *strength = points.normal.dot(*to_light).saturate();
            }
        }
        if lights.shadowed && !light.shadows.is_empty() {
            for Packet { points, to_light, strength, .. } in &mut *packets {
                let (geometry, wanted) =
                    ([&points.position, &points.smooth_normal, to_light], f(0.0).lt(*strength));
                if wanted.any() {
                    *strength = *strength
                        * lit_share(
                            lighting,
                            lights.illumination,
                            (light, is_local),
                            geometry,
                            wanted,
                        );
                }
            }
        }
        for packet in &mut *packets {
            if f(0.0).lt(packet.strength).any() {
                add_light::<STANDARD>(V3::splat(light.color), packet);
            }
        }
    }
}

/// Adds to each packet's colour what its points send to the camera, once their light has been
/// [gathered](gather). This is for those that need nothing of [`physical`](super::physical).
#[inline(always)]
pub(super) fn leave<const STANDARD: bool>(lights: &Lights<'_>, packets: &mut [Packet]) {
    for packet in packets {
        packet.color = packet.color + leaving::<STANDARD>(lights, packet);
    }
}

/// The direct light that has been summed, and the indirect light, as they leave the points.
#[inline(always)]
fn leaving<const STANDARD: bool>(lights: &Lights<'_>, packet: &Packet) -> V3 {
    let (lighting, Packet { points, lobe, sums, .. }) = (lights.lighting, packet);
    let (level, tilt) = (
        lighting.ambient + (lighting.sky + lighting.ground) / 2.0,
        (lighting.sky - lighting.ground) / 2.0,
    );
    let indirect = (V3::splat(level) + V3::splat(tilt) * points.normal.1) * points.occlusion;
    if !STANDARD {
        return (sums.diffuse + indirect) * points.albedo * f(FRAC_1_PI);
    }
    let (scale, bias) = lobe_albedo(lights.specular_table, points.roughness, lobe.n_v);
    let lost = f(1.0) - scale - bias;
    let reflected = reflectance(f(DIELECTRIC), f(1.0), scale, bias);
    let diffuse =
        (sums.diffuse * f(1.0 - DIELECTRIC) + indirect * (f(1.0) - reflected)) * points.albedo;
    let head_on = each!(albedo = points.albedo => f(DIELECTRIC).mix(albedo, points.metalness));
    let specular = sums.grazing + (sums.specular - sums.grazing) * head_on;
    let regained = head_on * (lost / (scale + bias)) + f(1.0);
    let mut mirrored = V3(reflected, reflected, reflected);
    if f(0.0).lt(points.metalness).any() {
        mirrored = each!(albedo = points.albedo => reflected.mix(reflectance(albedo, f(1.0), scale, bias), points.metalness));
    }
    let mut surroundings = V3::splat(level);
    if lighting.sky != lighting.ground {
        surroundings = surroundings + V3::splat(tilt) * mirrored_sky(points, lobe);
    }
    let specular = specular * regained + surroundings * mirrored * points.occlusion;
    (diffuse * (f(1.0) - points.metalness) + specular) * f(FRAC_1_PI)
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

/// The direction of a point or spot light, and its falloff times the cosine; `None` if it reaches
/// none of the points.
#[inline(always)]
fn arriving(light: &LightData, points: &Points) -> Option<(V3, F)> {
    let offset = V3::splat(light.position) - points.position;
    let (squared, facing) = (offset.dot(offset).max(f(1e-30)), points.normal.dot(offset));
    let (mut reached, mut strength) = (f(0.0).lt(facing), f(1.0));
    if light.distance > 0.0 {
        let share = squared * f(1.0 / (light.distance * light.distance));
        let window = (f(1.0) - share * share).saturate();
        (reached, strength) = (reached & share.lt(f(1.0)), window * window);
    }
    if !reached.any() {
        return None;
    }
    let inverse = f(1.0) / squared.sqrt();
    let to_light = offset * inverse;
    if let Some([outer, inner]) = light.cone {
        let cos = to_light.dot(V3::splat(-light.direction));
        if !(reached & f(outer).lt(cos)).any() {
            return None;
        }
        strength = strength * cos.smoothstep(outer, inner);
    }
    let falloff = match light.decay {
        2.0 => inverse * inverse,
        1.0 => inverse,
        0.0 => f(1.0),
        decay => (squared.log2() * f(-0.5 * decay)).exp2(),
    };
    Some((to_light, strength * falloff.min(f(100.0)) * (facing * inverse).saturate()))
}

#[inline(always)]
fn add_light<const STANDARD: bool>(color: V3, packet: &mut Packet) {
    let (to_light, strength) = (packet.to_light, packet.strength);
    let Packet { points, lobe, sums, .. } = packet;
    if !STANDARD {
        sums.diffuse = sums.diffuse + color * strength;
        return;
    }
    let half = to_light + lobe.to_eye;
    let length2 = half.dot(half).max(f(1e-12));
    let (n_l, n_h) = (points.normal.dot(to_light).saturate(), points.normal.dot(half).max(f(0.0)));
    let away = (f(1.0) - length2.sqrt() * f(0.5)).max(f(0.0));
    let fresnel = (away * away) * (away * away) * away;
    // The distribution's denominator times `length2`, which saves normalising `half`.
    let spread = (length2 - n_h * n_h).max(f(0.0)) + n_h * n_h * lobe.alpha2;
    let masking = n_l * lobe.view_masking + lobe.n_v * lobe.alpha2.mix(f(1.0), n_l * n_l).sqrt();
    let specular = strength * (f(0.5) * lobe.alpha2 * length2 * length2)
        / (spread * spread * masking.max(f(1e-6))).max(f(1e-36));
    sums.diffuse = sums.diffuse + color * (strength - strength * fresnel);
    sums.specular = sums.specular + color * specular;
    sums.grazing = sums.grazing + color * (specular * fresnel);
}

/// The scale and bias of the specular table, read bilinearly.
#[inline(always)]
pub(super) fn lobe_albedo(table: &[u32], roughness: F, n_v: F) -> (F, F) {
    let ((column, right), (row, down)) = (table_cell(roughness), table_cell(n_v));
    const { assert!(SPECULAR_TABLE_SIZE == 16) };
    let at = (row.shl::<4>() + column).shl::<1>();
    let ([a, b, c, d], [e, g, h, k]) = (at.gather_four(table), (at + i(32)).gather_four(table));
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
