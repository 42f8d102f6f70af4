//! Runs users' shaders on a tile's fragments.

use super::interpolate::Shares;
use super::lanes::{V3, f, i, lane_numbers};
use super::light::Packet;
use super::sample::sample;
use super::{F, I, outlined};
use crate::UvSet;
use crate::backend::View;
use crate::cpu::pass::Draw;
use crate::cpu::scratch::Queue;
use crate::cpu::shaded::{Screen, Shaded};
use crate::cpu::surface::Surface;
use crate::cpu::{LANES, TILE_WIDTH};
use crate::shader::fields::*;
use crate::shader::{Machine, Program};

pub(super) fn run_program(
    program: &Program,
    shaded: &Shaded<'_>,
    machine: &mut Machine,
    packets: usize,
) {
    let read = |texture: usize, coordinates: &[[f32; LANES]; 6]| {
        outlined(
            #[inline(always)]
            || {
                let &[u, v, a, b, c, d] = coordinates;
                let (V3(red, green, blue), alpha) = match shaded.maps.get(texture) {
                    Some(Some(map)) => {
                        let slopes = [F::new(a), F::new(b), F::new(c), F::new(d)];
                        sample(
                            map,
                            &[F::new(u), F::new(v), slopes[0], slopes[1], slopes[2], slopes[3]],
                        )
                    }
                    Some(None) => (V3::splat([1.0; 3]), f(1.0)),
                    None => read_screen(shaded.screen, F::new(u), F::new(v)),
                };
                [red.to_array(), green.to_array(), blue.to_array(), alpha.to_array()]
            },
        )
    };
    outlined(
        #[inline(always)]
        || machine.run(program, &shaded.words, packets, &read),
    );
}

/// The pixel at or before a coordinate, and the share of the next, in 256ths as on a graphics card.
#[inline(always)]
fn between_pixels(coordinate: F, pixels: usize) -> (I, I) {
    let place = (coordinate * f(pixels as f32) - f(0.5)).clamp(0.0, (pixels - 1) as f32);
    let steps = (place * f(256.0) + f(0.5)).truncate();
    (steps.shr::<8>(), steps & i(255))
}

#[inline(always)]
fn read_screen(Screen { pixels, size: [width, height] }: Screen<'_>, u: F, v: F) -> (V3, F) {
    let ((column, right), (row, down)) = (between_pixels(u, width), between_pixels(v, height));
    let (at, below) = (row * i(width as i32) + column, i(width as i32));
    let (left, up) = (i(256) - right, i(256) - down);
    let taps =
        [(i(0), left * up), (i(1), right * up), (below, left * down), (below + i(1), right * down)];
    let (mut color, mut alpha) = (V3::splat([0.0; 3]), f(0.0));
    for (offset, share) in taps {
        if share.gt(i(0)).any() {
            let (pixel, share) = ((at + offset).gather(pixels), share.to_floats());
            let [r, g, b] = [pixel & i(255), pixel.shr::<8>() & i(255), pixel.shr::<16>() & i(255)];
            color = color + V3(r.to_floats(), g.to_floats(), b.to_floats()) * share;
            alpha = alpha + pixel.shr::<24>().to_floats() * share;
        }
    }
    let scale = f(1.0 / (255.0 * 65536.0));
    (color * scale, alpha * scale)
}

/// Hands `put` each of the inputs in `reads` that follow from the geometry, at some of a tile's places.
#[inline(always)]
fn geometry(
    reads: Slots,
    (surface, view): (&Surface, Option<&View>),
    [x, y]: [F; 2],
    mut put: impl FnMut(usize, F),
) {
    let (shares, extra) = (Shares::new(surface, x, y), &surface.for_shader);
    let varying: [(Field, &[_]); 5] = [
        (POSITION, &surface.position),
        (SMOOTH_NORMAL, &surface.normal),
        (UV, &surface.uvs[0]),
        (LOCAL, &extra.local),
        (CUSTOM, &extra.custom),
    ];
    for (field, attributes) in varying {
        if reads.has(field) {
            for (slot, attribute) in field.slots().zip(attributes) {
                put(slot, shares.value(attribute));
            }
        }
        for axis in 0..if reads.has_slopes(field) { 2 } else { 0 } {
            let slope = shares.slope(surface, axis);
            for (slot, attribute) in field.slope(axis).slots().zip(attributes) {
                put(slot, slope.change(attribute));
            }
        }
    }
    let to_eye = match view {
        Some(&View { parallel: Some(direction), .. }) => V3::splat(direction),
        Some(view) if reads.has(VIEW) => {
            (V3::splat(view.position) - shares.vector(&surface.position)).normalize()
        }
        _ => V3::splat([0.0; 3]),
    };
    // A mask has no other normal, and so gets this one at unit length.
    let normal = if view.is_none() && reads.has(SMOOTH_NORMAL) {
        Some(shares.vector(&surface.normal).normalize())
    } else {
        None
    };
    for (field, vector) in
        [(VIEW, Some(to_eye)), (ORIGIN, Some(V3::splat(extra.origin))), (SMOOTH_NORMAL, normal)]
    {
        if let Some(vector) = vector.filter(|_| reads.has(field)) {
            put(field.at, vector.0);
            put(field.at + 1, vector.1);
            put(field.at + 2, vector.2);
        }
    }
    if reads.has(PIXEL) || reads.has(SIDE) {
        put(PIXEL.at, x.split().0.to_floats() + f(extra.tile[0] + 0.5));
        put(PIXEL.at + 1, y.split().0.to_floats() + f(extra.tile[1] + 0.5));
        put(SIDE.at, f(extra.side));
    }
}

/// Writes the inputs of eight fragments into the queue, from place `at` on.
#[inline(always)]
pub(super) fn queue_inputs(
    reads: Slots,
    (surface, view): (&Surface, &View),
    place: [F; 2],
    (queue, at): (&mut Queue, usize),
) {
    outlined(
        #[inline(always)]
        || {
            geometry(
                reads,
                (surface, Some(view)),
                place,
                #[inline(always)]
                |slot, value| value.store(&mut queue.for_shader[slot], at),
            );
        },
    );
}

#[inline(always)]
pub(super) fn mask_inputs(
    draw: &Draw<'_>,
    surface: &Surface,
    reads: Slots,
    span: usize,
    (machine, packet): (&mut Machine, usize),
) {
    let x = lane_numbers().to_floats() + f((span * LANES % TILE_WIDTH) as f32 + 0.5);
    let y = f((span * LANES / TILE_WIDTH) as f32 + 0.5);
    geometry(
        reads,
        (surface, None),
        [x, y],
        #[inline(always)]
        |slot, value| machine.inputs[slot][packet] = value.to_array(),
    );
    if !reads.has(COLOR) && !reads.has(ALPHA) {
        return;
    }
    let (shares, [r, g, b, a]) = (Shares::new(surface, x, y), surface.instance_color);
    let (mut color, mut alpha) = (V3::splat([r, g, b]), f(1.0));
    if !draw.mesh.colors.is_empty() {
        (color, alpha) = (color * shares.vector(&surface.color), shares.value(&surface.color[3]));
    }
    if let Some(map) = &draw.base {
        let texel = sample(
            map,
            &shares.coordinates(surface, usize::from(map.data.uv_set == UvSet::Second)),
        );
        (color, alpha) = (color * texel.0, alpha * texel.1);
    }
    let alpha = if draw.state.alpha_test { f(a) } else { alpha * f(a) };
    for (slot, value) in (COLOR.at..).zip([color.0, color.1, color.2, alpha]) {
        machine.inputs[slot][packet] = value.to_array();
    }
}

/// The packet's values that a surface function can change, in the order of their slots.
#[inline(always)]
fn painted(Packet { points, color, alpha, .. }: &mut Packet) -> [&mut F; LIT.at - GEOMETRIC] {
    let (V3(r, g, b), V3(x, y, z), V3(red, green, blue)) =
        (&mut points.albedo, &mut points.normal, color);
    [
        r,
        g,
        b,
        alpha,
        x,
        y,
        z,
        red,
        green,
        blue,
        &mut points.metalness,
        &mut points.roughness,
        &mut points.occlusion,
    ]
}

/// Runs the surface function on the queue's fragments from `start` on. Each packet's colour becomes what
/// it emits. The machine is left with the inputs that [`finish`] needs.
#[inline(always)]
pub(super) fn paint(
    (draw, shaded): (&Draw<'_>, &Shaded<'_>),
    queue: &Queue,
    start: usize,
    packets: &mut [Packet],
) -> Machine {
    outlined(
        #[inline(always)]
        || {
            let (mut machine, lanes) = (Machine::new(), packets.len() * LANES);
            for slot in shaded.stages.pixel_reads().below(GEOMETRIC) {
                let row = &mut machine.inputs[slot].as_flattened_mut()[..lanes];
                row.copy_from_slice(&queue.for_shader[slot][start..][..lanes]);
            }
            for (at, packet) in packets.iter_mut().enumerate() {
                if !draw.is_lit() {
                    let Packet { points, color, .. } = packet;
                    (points.albedo, *color) = (*color, V3::splat([0.0; 3]));
                    points.normal = V3::load(&queue.normal, start + at * LANES);
                    (points.metalness, points.roughness, points.occlusion) =
                        (f(0.0), f(1.0), f(1.0));
                }
                for (row, value) in machine.inputs[GEOMETRIC..].iter_mut().zip(painted(packet)) {
                    row[at] = value.to_array();
                }
            }
            let Some(program) = &shaded.stages.surface else { return machine };
            run_program(program, shaded, &mut machine, packets.len());
            for (at, packet) in packets.iter_mut().enumerate() {
                let values = painted(packet);
                for slot in program.writes.below(LIT.at) {
                    *values[slot - GEOMETRIC] = F::new(machine.outputs[slot][at]);
                }
            }
            machine
        },
    )
}

/// Runs the finish function on the packets' lit colours.
#[inline(always)]
pub(super) fn finish(
    (draw, shaded): (&Draw<'_>, &Shaded<'_>),
    mut machine: Machine,
    packets: &mut [Packet],
) {
    if !draw.is_lit() {
        for packet in &mut *packets {
            packet.color = packet.color + packet.points.albedo;
        }
    }
    let Some(program) = &shaded.stages.finish else { return };
    for (at, &Packet { color: V3(r, g, b), .. }) in packets.iter().enumerate() {
        for (slot, value) in LIT.slots().zip([r, g, b]) {
            machine.inputs[slot][at] = value.to_array();
        }
    }
    run_program(program, shaded, &mut machine, packets.len());
    let rows = &machine.outputs[LIT.slots()];
    for (at, packet) in packets.iter_mut().enumerate() {
        packet.color = V3(F::new(rows[0][at]), F::new(rows[1][at]), F::new(rows[2][at]));
    }
}
