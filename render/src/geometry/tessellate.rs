//! Turns the built-in shapes into triangles.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use libm::sincosf;
use playhouse_math::{Vec3, vec3};

use super::{Geometry, MeshData};

const CAPSULE_SIDES: u32 = 24;
const CAPSULE_END_RINGS: u32 = 8;

pub(super) fn tessellate(geometry: &Geometry) -> MeshData {
    let sides = |segments: u32| segments.clamp(3, Geometry::MAX_SEGMENTS);
    let mut mesh = MeshData::default();
    match *geometry {
        Geometry::Cuboid { width, height, depth } => {
            cuboid(&mut mesh, vec3(width, height, depth).abs() / 2.0);
        }
        Geometry::Sphere { radius, segments } => sphere(&mut mesh, radius.abs(), sides(segments)),
        Geometry::Cylinder { radius_top, radius_bottom, height, segments } => {
            let radii = [radius_top.abs(), radius_bottom.abs()];
            cylinder(&mut mesh, radii, height.abs(), sides(segments));
        }
        Geometry::Capsule { radius, height } => capsule(&mut mesh, radius.abs(), height.abs()),
        Geometry::Plane { width, height } => {
            face(&mut mesh, Vec3::x(), Vec3::y(), vec3(width, height, 0.0).abs() / 2.0);
        }
        Geometry::Custom(ref shared) => return MeshData::clone(shared),
    }
    if mesh.check().is_ok() { mesh } else { MeshData::default() }
}

fn vertex(mesh: &mut MeshData, position: Vec3, normal: Vec3, uv: [f32; 2]) -> u32 {
    mesh.positions.push(position.into());
    mesh.normals.push(normal.into());
    mesh.uvs.push(uv);
    mesh.positions.len() as u32 - 1
}

/// One side of the box with half sizes `half`: the one on which `right` and `up` lie as named.
fn face(mesh: &mut MeshData, right: Vec3, up: Vec3, half: Vec3) {
    let normal = right.cross(&up);
    let [a, b, c, d] = [[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.0]].map(|[u, v]: [f32; 2]| {
        let corner = normal + right * (2.0 * u - 1.0) + up * (1.0 - 2.0 * v);
        vertex(mesh, corner.component_mul(&half), normal, [u, v])
    });
    mesh.indices.extend([a, b, d, b, c, d]);
}

fn cuboid(mesh: &mut MeshData, half: Vec3) {
    let (x, y, z) = (Vec3::x(), Vec3::y(), Vec3::z());
    for (right, up) in [(-z, y), (z, y), (x, -z), (x, z), (x, y), (-x, y)] {
        face(mesh, right, up, half);
    }
}

/// One circle of a rounded solid: a parallel of a sphere whose centre is at height `centre`.
struct Ring {
    /// Radians down from the top pole.
    angle: f32,
    centre: f32,
    v: f32,
}

/// Joins rings, listed from the top pole to the bottom one.
fn revolve(mesh: &mut MeshData, radius: f32, rings: &[Ring], sides: u32) {
    let last = rings.len() as u32 - 1;
    for (row, ring) in (0..).zip(rings) {
        let (out, up) = sincosf(ring.angle);
        let (out, pole_shift) = match row {
            0 => (0.0, 0.5),
            _ if row == last => (0.0, -0.5),
            _ => (out, 0.0),
        };
        for side in 0..=sides {
            let (sin, cos) = around(side, sides);
            let normal = vec3(-cos * out, up, sin * out);
            let u = (side as f32 + pole_shift) / sides as f32;
            vertex(mesh, normal * radius + Vec3::y() * ring.centre, normal, [u, ring.v]);
        }
    }
    for row in 0..last {
        for side in 0..sides {
            let upper = row * (sides + 1) + side;
            let lower = upper + sides + 1;
            if row != 0 {
                mesh.indices.extend([upper + 1, upper, lower + 1]);
            }
            if row != last - 1 {
                mesh.indices.extend([upper, lower, lower + 1]);
            }
        }
    }
}

/// The sine and cosine of `side` of `sides` of a turn. The seam's two sides get the same bits.
fn around(side: u32, sides: u32) -> (f32, f32) {
    sincosf((side % sides) as f32 / sides as f32 * TAU)
}

fn sphere(mesh: &mut MeshData, radius: f32, segments: u32) {
    let ring = |row| {
        let v = row as f32 / segments as f32;
        Ring { angle: v * PI, centre: 0.0, v }
    };
    revolve(mesh, radius, &(0..=segments).map(ring).collect::<Vec<_>>(), segments);
}

fn capsule(mesh: &mut MeshData, radius: f32, height: f32) {
    let length = (PI * radius + height).max(f32::MIN_POSITIVE);
    let mut rings = Vec::new();
    for (start, centre, tube) in [(0.0, height / 2.0, 0.0), (FRAC_PI_2, -height / 2.0, height)] {
        rings.extend((0..=CAPSULE_END_RINGS).map(|row| {
            let angle = start + row as f32 / CAPSULE_END_RINGS as f32 * FRAC_PI_2;
            Ring { angle, centre, v: (angle * radius + tube) / length }
        }));
    }
    revolve(mesh, radius, &rings, CAPSULE_SIDES);
}

fn cylinder(mesh: &mut MeshData, [top, bottom]: [f32; 2], height: f32, sides: u32) {
    let ends = [(top, 1.0_f32), (bottom, -1.0)];
    for side in 0..=sides {
        let (sin, cos) = around(side, sides);
        let normal = vec3(sin * height, bottom - top, cos * height);
        let normal = normal.try_normalize(0.0).unwrap_or(vec3(sin, 0.0, cos));
        for (radius, up) in ends {
            let position = vec3(sin * radius, up * height / 2.0, cos * radius);
            vertex(mesh, position, normal, [side as f32 / sides as f32, (1.0 - up) / 2.0]);
        }
    }
    for upper in (0..sides).map(|side| side * 2) {
        if top > 0.0 {
            mesh.indices.extend([upper, upper + 1, upper + 2]);
        }
        if bottom > 0.0 {
            mesh.indices.extend([upper + 1, upper + 3, upper + 2]);
        }
    }
    for (radius, up) in ends.into_iter().filter(|&(radius, _)| radius > 0.0) {
        let normal = Vec3::y() * up;
        let centre = vertex(mesh, normal * height / 2.0, normal, [0.5, 0.5]);
        for side in 0..sides {
            let (sin, cos) = around(side, sides);
            let position = vec3(sin * radius, up * height / 2.0, cos * radius);
            let here = vertex(mesh, position, normal, [0.5 + cos / 2.0, 0.5 - sin * up / 2.0]);
            let next = centre + 1 + (side + 1) % sides;
            mesh.indices.extend(if up > 0.0 { [here, next, centre] } else { [next, here, centre] });
        }
    }
    if mesh.indices.is_empty() {
        *mesh = MeshData::default();
    }
}
