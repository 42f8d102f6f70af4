//! From a surface and places on it to attributes.

use super::lanes::{V3, each, f, i, lane_numbers};
use super::sample::{Coordinates, sample};
use super::{F, I, outlined, shaded};
use crate::UvSet;
use crate::backend::{Shading, View};
use crate::cpu::pass::Draw;
use crate::cpu::scratch::{QUEUE_LENGTH, Queue};
use crate::cpu::surface::{Attribute, Surface};
use crate::cpu::{LANES, TILE_WIDTH};

/// The shares of a triangle's second and third corners at some places.
#[derive(Clone, Copy)]
pub(super) struct Shares {
    second: F,
    third: F,
    w: F,
}

impl Shares {
    #[inline(always)]
    pub fn new(surface: &Surface, x: F, y: F) -> Self {
        let planes = V3(x, y, f(1.0)).transform(surface.planes);
        let w = f(1.0) / planes.2;
        Self { second: (planes.0 * w).saturate(), third: (planes.1 * w).saturate(), w }
    }

    /// How they change for a pixel along `axis`.
    #[inline(always)]
    pub fn slope(self, Surface { planes, .. }: &Surface, axis: usize) -> Self {
        let second = (f(planes[0][axis]) - self.second * f(planes[2][axis])) * self.w;
        Self {
            second,
            third: (f(planes[1][axis]) - self.third * f(planes[2][axis])) * self.w,
            w: self.w,
        }
    }

    #[inline(always)]
    pub fn change(self, attribute: &Attribute) -> F {
        self.second * f(attribute[1]) + self.third * f(attribute[2])
    }

    #[inline(always)]
    pub fn value(self, attribute: &Attribute) -> F {
        f(attribute[0]) + self.change(attribute)
    }

    #[inline(always)]
    pub fn vector(self, attributes: &[Attribute]) -> V3 {
        V3(self.value(&attributes[0]), self.value(&attributes[1]), self.value(&attributes[2]))
    }

    #[inline(always)]
    pub fn coordinates(self, surface: &Surface, set: usize) -> Coordinates {
        let ([u, v], x, y) = (&surface.uvs[set], self.slope(surface, 0), self.slope(surface, 1));
        [self.value(u), self.value(v), x.change(u), x.change(v), y.change(u), y.change(v)]
    }
}

/// Which of eight pixels of a row, from `x` on, pass the alpha test.
#[inline(always)]
pub(super) fn alpha_test(draw: &Draw<'_>, surface: &Surface, x: usize, y: usize) -> I {
    outlined(
        #[inline(always)]
        || {
            let shares = Shares::new(
                surface,
                lane_numbers().to_floats() + f(x as f32 + 0.5),
                f(y as f32 + 0.5),
            );
            let mut alpha =
                if draw.mesh.colors.is_empty() { f(1.0) } else { shares.value(&surface.color[3]) };
            if let Some(map) = &draw.base {
                let set = usize::from(map.data.uv_set == UvSet::Second);
                alpha = alpha * sample(map, &shares.coordinates(surface, set)).1;
            }
            f(draw.material.alpha_cutoff).le(alpha)
        },
    )
}

/// The middle of the samples in each fragment's mask, from the pixel's corner. Unlike the centre
/// of the pixel it is always inside the triangle.
#[inline(always)]
fn centroid(codes: I) -> (F, F) {
    if (codes.shr::<16>().eq(i(15))).signs() == 0xff {
        return (f(0.5), f(0.5));
    }
    // Eighths of a pixel in X and in Y, and a count, in a byte each.
    const SAMPLES: [i32; 4] = [0x01_01_03, 0x01_03_07, 0x01_05_01, 0x01_07_05];
    let mut sum = i(0);
    for (s, sample) in SAMPLES.into_iter().enumerate() {
        sum = sum + ((codes & i(0x1_0000 << s)).gt(i(0)) & i(sample));
    }
    let scale = f(0.125) / sum.shr::<16>().to_floats();
    ((sum & i(255)).to_floats() * scale, (sum.shr::<8>() & i(255)).to_floats() * scale)
}

/// Writes the attributes of eight fragments into the queue, from place `at` on.
#[inline(always)]
pub(super) fn interpolate<const S: usize>(
    draw: &Draw<'_>,
    view: &View,
    surface: &Surface,
    codes: I,
    queue: &mut Queue,
    at: usize,
) {
    const { assert!(TILE_WIDTH == 64 && LANES == 8) };
    assert!(at <= QUEUE_LENGTH, "checked once here, and so not at each store");
    let (x, y) = if S == 1 { (f(0.5), f(0.5)) } else { centroid(codes) };
    let (x, y) = (x + (codes & i(63)).to_floats(), y + (codes.shr::<6>() & i(1023)).to_floats());
    let shares = Shares::new(surface, x, y);
    codes.store(&mut queue.codes, at);
    if let Some(reads) = draw.painting {
        shaded::queue_inputs(reads, (surface, view), [x, y], (queue, at));
    }
    shares.vector(&surface.position).store(&mut queue.position, at);

    let [r, g, b, a] = surface.instance_color;
    let (mut color, mut alpha) = (V3::splat([r, g, b]), f(a));
    if !draw.mesh.colors.is_empty() {
        color = color * shares.vector(&surface.color);
        if !draw.state.alpha_test {
            alpha = alpha * shares.value(&surface.color[3]);
        }
    }
    color.store(&mut queue.color, at);
    alpha.store(&mut queue.alpha, at);

    for set in 0..2 {
        if draw.uv_sets[set] {
            let coordinates = shares.coordinates(surface, set);
            for (value, column) in coordinates.iter().zip(&mut queue.uvs[set]) {
                value.store(column, at);
            }
        }
    }
    if !draw.needs_normal() {
        return;
    }
    let [x, y, z] = &surface.normal;
    let (mut normal, mut curvature) = (V3::splat([x[0], y[0], z[0]]), f(0.0));
    if surface.curved {
        normal = shares.vector(&surface.normal);
        let shrink = normal.inverse_length();
        normal = normal * shrink;
        let fully_rough = draw.material.roughness == 1.0
            && draw.metalness_roughness.is_none()
            && draw.physical.is_none()
            && draw.painting.is_none();
        if draw.state.shading == Shading::Standard && !fully_rough {
            let [a, b, c, _] = view.view.data.0;
            let to_view = [[a[0], b[0], c[0]], [a[1], b[1], c[1]], [a[2], b[2], c[2]]];
            for axis in 0..2 {
                let slope = shares.slope(surface, axis);
                let change = V3(slope.change(x), slope.change(y), slope.change(z));
                let turn = (change - normal * normal.dot(change)).transform(to_view);
                curvature = (each!(turn = turn => turn.abs()).largest() * shrink).max(curvature);
            }
        }
    }
    normal.store(&mut queue.normal, at);
    curvature.store(&mut queue.curvature, at);
    if draw.state.scales_thickness {
        f(surface.scale).store(&mut queue.scale, at);
    }
    if draw.bumps().is_some() {
        shares.vector(&surface.tangent).store(&mut queue.tangent, at);
        shares.vector(&surface.bitangent).store(&mut queue.bitangent, at);
    }
}
