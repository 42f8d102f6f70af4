//! The light that leaves surfaces which have surroundings, ambient occlusion or a physical part.
//! `docs/looks.md` gives the formulas.

use std::f32::consts::{FRAC_1_PI, PI};

use super::lanes::{V3, each, f, i};
use super::light::{
    DIELECTRIC, Lights, Packet, gather, lobe_albedo, mirror_direction, mirrored_sky, reflectance,
};
use super::occlusion::openness;
use super::shade::{Fragments, bent_normal, read};
use super::surroundings::arriving;
use super::{F, I, outlined};
use crate::backend::{LooksData, PhysicalData, Shading};
use crate::cpu::LANES;
use crate::cpu::linear::LinearPicture;

/// What the passes before this one say of some fragments' pixels.
#[derive(Clone, Copy)]
struct Shelter {
    /// What multiplies the light of the surroundings, and that of lamps and suns.
    indirect: F,
    direct: F,
}

/// Adds to each packet's colour what its points send to the camera. Their direct light has been
/// [gathered](gather).
#[inline(always)]
pub(super) fn leave(
    fragments: &Fragments<'_>,
    lights: &Lights<'_>,
    start: usize,
    packets: &mut [Packet],
) {
    outlined(
        #[inline(always)]
        || {
            let draw = fragments.draw;
            for (at, packet) in (start..).step_by(LANES).zip(packets) {
                let shelter = shelter(fragments, at, packet);
                if draw.state.shading == Shading::Lambert {
                    packet.color = packet.color + matte(fragments, lights, packet, shelter);
                    continue;
                }
                packet.color = packet.color + standard(fragments, lights, at, packet, shelter);
                if let Some(physical) = draw.physical.filter(|it| it.clearcoat > 0.0) {
                    packet.color = coated(fragments, lights, physical, at, packet, shelter);
                }
            }
        },
    );
}

#[inline(always)]
fn shelter(fragments: &Fragments<'_>, at: usize, packet: &Packet) -> Shelter {
    let Fragments { illumination, draw, queue, origin, .. } = *fragments;
    let Some(map) = illumination.occlusion.filter(|_| draw.state.is_opaque()) else {
        return Shelter { indirect: f(1.0), direct: f(1.0) };
    };
    let (codes, view) = (I::load(&queue.codes, at), illumination.view);
    let pixel = [
        (codes & i(63)).to_floats() + f(origin[0] as f32 + 0.5),
        (codes.shr::<6>() & i(1023)).to_floats() + f(origin[1] as f32 + 0.5),
    ];
    let open =
        openness(map, view.viewport, pixel, f(0.0) - packet.points.position.row(&view.view, 2));
    Shelter { indirect: open, direct: f(1.0).mix(open, f(map.settings.direct)) }
}

/// Ambient and hemisphere light, from -1 for the ground's to 1 for the sky's.
#[inline(always)]
fn ambient(lights: &Lights<'_>, height: F) -> V3 {
    let lighting = lights.lighting;
    V3::splat(lighting.ambient + (lighting.sky + lighting.ground) / 2.0)
        + V3::splat((lighting.sky - lighting.ground) / 2.0) * height
}

#[inline(always)]
fn surroundings(looks: &LooksData, packet: &Packet, direction: &V3, roughness: F) -> V3 {
    if !looks.has_surroundings() {
        return V3::splat([0.0; 3]);
    }
    arriving(looks, [&packet.points.position, &packet.points.smooth_normal, direction], roughness)
}

#[inline(always)]
fn matte(fragments: &Fragments<'_>, lights: &Lights<'_>, packet: &Packet, shelter: Shelter) -> V3 {
    let Packet { points, sums, .. } = packet;
    let around = surroundings(fragments.pass.frame.looks, packet, &points.normal, f(1.0));
    let indirect = (ambient(lights, points.normal.1) + around * f(PI)) * points.occlusion;
    (sums.diffuse * shelter.direct + indirect * shelter.indirect) * points.albedo * f(FRAC_1_PI)
}

/// How open a crevice of this colour looks, when the light that bounces in it is counted.
#[inline(always)]
fn with_bounces(open: F, color: V3) -> V3 {
    each!(c = color => {
        let cubic = (c * f(2.0404) - f(0.3324)) * open + f(0.6417) - c * f(4.7951);
        ((cubic * open + c * f(2.7552) + f(0.6903)) * open).max(open)
    })
}

/// The light that a packet's lobe mirrors, before its own reflectance.
#[inline(always)]
fn mirrored(fragments: &Fragments<'_>, lights: &Lights<'_>, packet: &Packet, head_on: V3) -> V3 {
    let Packet { points, lobe, .. } = packet;
    let direction = mirror_direction(points, lobe).normalize();
    let mut around = surroundings(fragments.pass.frame.looks, packet, &direction, points.roughness);
    if fragments.draw.occlusion.is_some() {
        // A narrow lobe is shut in less than a wide one.
        let power = (f(-16.0) * points.roughness - f(1.0)).exp2();
        let open = ((lobe.n_v + points.occlusion).max(f(1e-9)).log2() * power).exp2();
        around = around * with_bounces((open - f(1.0) + points.occlusion).saturate(), head_on);
    }
    around + ambient(lights, mirrored_sky(points, lobe)) * (points.occlusion * f(FRAC_1_PI))
}

/// A channel of one of the physical maps, or 1.
#[inline(always)]
fn texel(fragments: &Fragments<'_>, map: usize, at: usize) -> (V3, F) {
    match &fragments.draw.physical_maps[map] {
        Some(map) => read(map, fragments.queue, at),
        None => (V3::splat([1.0; 3]), f(1.0)),
    }
}

#[inline(always)]
fn standard(
    fragments: &Fragments<'_>,
    lights: &Lights<'_>,
    at: usize,
    packet: &Packet,
    shelter: Shelter,
) -> V3 {
    let (draw, Packet { points, lobe, sums, .. }) = (fragments.draw, packet);
    let (mut glaze, mut grazing) = (V3::splat([DIELECTRIC; 3]), f(1.0));
    if let Some(physical) = draw.physical {
        let share = texel(fragments, PhysicalData::SPECULAR, at).1 * f(physical.specular);
        let tint =
            texel(fragments, PhysicalData::SPECULAR_COLOR, at).0 * V3::splat(physical.head_on);
        (glaze, grazing) =
            (each!(c = tint => c.min(f(1.0)) * share), share.mix(f(1.0), points.metalness));
    }
    let (white, metalness) = (V3::splat([1.0; 3]), points.metalness);
    let head_on = glaze + (points.albedo - glaze) * metalness;
    let (scale, bias) = lobe_albedo(lights.specular_table, points.roughness, lobe.n_v);
    let reflected = each!(c = glaze => reflectance(c, grazing, scale, bias));
    let mut reflects = reflected;
    if f(0.0).lt(metalness).any() {
        let metal = each!(c = points.albedo => reflectance(c, grazing, scale, bias));
        reflects = reflected + (metal - reflected) * metalness;
    }

    let albedo = points.albedo * (f(1.0) - metalness);
    let mut around =
        surroundings(fragments.pass.frame.looks, packet, &points.normal, f(1.0)) * f(PI);
    if draw.occlusion.is_some() {
        around = around * with_bounces(points.occlusion, albedo);
    }
    let indirect =
        (around + ambient(lights, points.normal.1) * points.occlusion) * shelter.indirect;
    let mut diffuse = (sums.diffuse * (white - glaze) * shelter.direct
        + indirect * (white - reflected))
        * f(FRAC_1_PI);
    if let Some(physical) = draw.physical.filter(|_| draw.state.transmits) {
        let share = texel(fragments, PhysicalData::TRANSMISSION, at).0.0 * f(physical.transmission);
        let through =
            passing(fragments, physical, at, packet) * (white - head_on * scale - grazing * bias);
        diffuse = diffuse + (through - diffuse) * share;
    }
    let highlights = sums.grazing * grazing + (sums.specular - sums.grazing) * head_on;
    let regained = head_on * (f(1.0) / (scale + bias) - f(1.0)) + f(1.0);
    diffuse * albedo
        + highlights * regained * (shelter.direct * f(FRAC_1_PI))
        + mirrored(fragments, lights, packet, head_on) * reflects * shelter.indirect
}

/// The light that comes through glass from what is behind it.
#[inline(always)]
fn passing(fragments: &Fragments<'_>, physical: &PhysicalData, at: usize, packet: &Packet) -> V3 {
    let (Fragments { pass, illumination, draw, queue, .. }, Packet { points, lobe, .. }) =
        (*fragments, packet);
    let mut length = texel(fragments, PhysicalData::THICKNESS, at).0.1 * f(physical.thickness);
    if draw.state.scales_thickness {
        length = length * F::load(&queue.scale, at);
    }
    let ratio = f(1.0 / physical.ior);
    let inward = (f(1.0) - ratio * ratio * (f(1.0) - lobe.n_v * lobe.n_v)).max(f(0.0)).sqrt();
    let ray = points.normal * (ratio * lobe.n_v - inward) - lobe.to_eye * ratio;
    let exit = points.position + ray * length;
    let (w, (scale, offset)) = (exit.row(&pass.to_clip, 3).max(f(1e-6)), pass.pixel_mapping());
    let pixel = [
        (exit.row(&pass.to_clip, 0) / w).clamp(-1.0, 1.0) * f(scale[0]) + f(offset[0]),
        (exit.row(&pass.to_clip, 1) / w).clamp(-1.0, 1.0) * f(scale[1]) + f(offset[1]),
    ];
    let levels = illumination.backdrop;
    let stops = illumination.view.blur_stops() * (2.0 * physical.ior - 2.0).min(1.0);
    let level = ((points.roughness - f(0.045)) * f(stops)).clamp(0.0, levels.len() as f32 - 1.0);
    let mut behind = V3::splat([0.0; 3]);
    for (number, picture) in levels.iter().enumerate() {
        let share = (f(1.0) - (level - f(number as f32)).abs()).max(f(0.0));
        if f(0.0).lt(share).any() {
            let shrink = f(1.0 / (1 << number) as f32);
            behind = behind + bilinear(picture, pixel[0] * shrink, pixel[1] * shrink) * share;
        }
    }
    let exposure = if draw.material.tone_mapped { pass.frame.exposure.max(1e-6) } else { 1.0 };
    behind
        * each!(stops = V3::splat(physical.absorption) * length => stops.exp2())
        * f(1.0 / exposure)
}

#[inline(always)]
fn bilinear(picture: &LinearPicture, x: F, y: F) -> V3 {
    let ((left, right), (top, lower)) = ((x - f(0.5)).split(), (y - f(0.5)).split());
    let (words, mut sum) = (bytemuck::cast_slice(&picture.pixels), V3::splat([0.0; 3]));
    for (y, share) in [(top, f(1.0) - lower), (top + i(1), lower)] {
        let row = y.within(picture.height as i32 - 1) * i(picture.width as i32);
        for (x, share) in [(left, share - share * right), (left + i(1), share * right)] {
            let [r, g, b, _] =
                (row + x.within(picture.width as i32 - 1)).shl::<2>().gather_four(words);
            sum = sum + V3(r.as_floats(), g.as_floats(), b.as_floats()) * share;
        }
    }
    sum
}

/// A packet's colour as it looks under its varnish.
#[inline(always)]
fn coated(
    fragments: &Fragments<'_>,
    lights: &Lights<'_>,
    physical: &PhysicalData,
    at: usize,
    packet: &Packet,
    shelter: Shelter,
) -> V3 {
    let (Fragments { draw, queue, .. }, mut coat) = (*fragments, *packet);
    let roughness = texel(fragments, PhysicalData::CLEARCOAT_ROUGHNESS, at).0.1
        * f(physical.clearcoat_roughness);
    coat.points.roughness = (roughness.max(f(0.045)) + F::load(&queue.curvature, at)).min(f(1.0));
    coat.points.normal = match &draw.physical_maps[PhysicalData::CLEARCOAT_NORMAL] {
        Some(map) => bent_normal(map, physical.clearcoat_normal_scale, queue, at),
        None => coat.points.smooth_normal,
    };
    gather::<true>(lights, std::slice::from_mut(&mut coat));
    let Packet { points, lobe, sums, .. } = &coat;
    let (scale, bias) = lobe_albedo(lights.specular_table, points.roughness, lobe.n_v);
    let highlights = sums.grazing + (sums.specular - sums.grazing) * f(DIELECTRIC);
    let shine = highlights * (shelter.direct * f(FRAC_1_PI))
        + mirrored(fragments, lights, &coat, V3::splat([DIELECTRIC; 3]))
            * ((scale * f(DIELECTRIC) + bias) * shelter.indirect);
    let away = f(1.0) - lobe.n_v;
    let fresnel = f(DIELECTRIC).mix(f(1.0), (away * away) * (away * away) * away);
    let amount = texel(fragments, PhysicalData::CLEARCOAT, at).0.0 * f(physical.clearcoat);
    packet.color * (f(1.0) - amount * fresnel) + shine * amount
}
