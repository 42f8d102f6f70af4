//! The vertices of the shapes that the renderer has no primitive for.

use std::f32::consts::{FRAC_PI_2, TAU};

use playhouse_math::float::sin_cos;
use playhouse_math::{Vec2, Vec3, vec2, vec3};
use playhouse_render::MeshData;

/// Collects grids of vertices.
#[derive(Default)]
struct Patches {
    vertices: Vec<(Vec3, Vec3, Vec2)>,
    indices: Vec<u32>,
}

impl Patches {
    /// Adds a grid, given each position, normal and texture coordinate. From its front, columns
    /// go right and rows go up.
    fn grid(
        &mut self,
        columns: usize,
        rows: usize,
        vertex: impl Fn(usize, usize) -> (Vec3, Vec3, Vec2),
    ) {
        let first = self.vertices.len();
        for row in 0..rows {
            self.vertices.extend((0..columns).map(|column| vertex(column, row)));
        }
        for corner in
            (0..rows - 1).flat_map(|row| (0..columns - 1).map(move |c| first + row * columns + c))
        {
            let [a, b, c, d] = [corner, corner + 1, corner + columns + 1, corner + columns];
            for triangle in [[a, b, c], [a, c, d]] {
                let [p, q, r] = triangle.map(|index| self.vertices[index].0);
                if p != q && q != r && r != p {
                    self.indices.extend(triangle.map(|index| index as u32));
                }
            }
        }
    }

    fn finish(self) -> MeshData {
        let vertices = self.vertices.iter();
        MeshData::new(vertices.clone().map(|vertex| vertex.0))
            .normals(
                vertices.clone().map(|vertex| vertex.1.try_normalize(0.0).unwrap_or(Vec3::y())),
            )
            .uvs(vertices.map(|vertex| vertex.2))
            .indices(self.indices)
    }
}

pub(super) fn stretch(mut data: MeshData, scale: Vec3) -> MeshData {
    for point in &mut data.positions {
        *point = Vec3::from(*point).component_mul(&scale).into();
    }
    for normal in &mut data.normals {
        *normal = Vec3::from(*normal).component_div(&scale).normalize().into();
    }
    data
}

/// An outline of radii and heights turned about +Y. It is smooth except at sharp corners.
pub(super) fn lathe(profile: &[[f32; 2]], sides: u32) -> MeshData {
    /// The cosine of the sharpest bend that is smoothed over.
    const SMOOTH: f32 = 0.7;
    let mut points: Vec<Vec2> = profile.iter().map(|&point| point.into()).collect();
    points.dedup();
    let outward = |ends: &[Vec2]| vec2(ends[1].y - ends[0].y, ends[0].x - ends[1].x).normalize();
    let normals: Vec<_> = points.windows(2).map(outward).collect();
    let (closed, count) = (points.first() == points.last(), normals.len());
    let mut patches = Patches::default();
    for (i, &normal) in normals.iter().enumerate() {
        let before = if closed { Some((i + count - 1) % count) } else { i.checked_sub(1) };
        let after = Some((i + 1) % count).filter(|&next| closed || next > i);
        patches.grid(sides as usize + 1, 2, |column, row| {
            let neighbour = [before, after][row]
                .map(|j| normals[j])
                .filter(|other| other.dot(&normal) > SMOOTH);
            let (point, normal) = (points[i + row], normal + neighbour.unwrap_or_default());
            let (sin, cos) = sin_cos(TAU * (column as u32 % sides) as f32 / sides as f32);
            let uv = vec2(column as f32 / sides as f32, 1.0 - (i + row) as f32 / count as f32);
            (
                vec3(point.x * sin, point.y, point.x * cos),
                vec3(normal.x * sin, normal.y, normal.x * cos),
                uv,
            )
        });
    }
    patches.finish()
}

/// Points on an arc about `center`, anticlockwise from `from` radians.
fn arc(
    center: Vec2,
    radii: Vec2,
    from: f32,
    sweep: f32,
    steps: u32,
) -> impl Iterator<Item = [f32; 2]> {
    (0..=steps).map(move |i| {
        let (sin, cos) = sin_cos(from + (sweep * i as f32 / steps as f32) % TAU);
        [(center.x + radii.x * cos).max(0.0), center.y + radii.y * sin]
    })
}

pub(super) fn capsule(size: Vec3, sides: u32) -> MeshData {
    let radii = vec2(size.x, size.x.min(size.y)) / 2.0;
    let end = |side: f32, from| {
        arc(vec2(0.0, side * (size.y / 2.0 - radii.y)), radii, from, FRAC_PI_2, sides / 4 + 1)
    };
    let profile: Vec<_> = end(-1.0, -FRAC_PI_2).chain(end(1.0, 0.0)).collect();
    stretch(lathe(&profile, sides), vec3(1.0, 1.0, size.z / size.x))
}

pub(super) fn torus(size: Vec3, sides: u32) -> MeshData {
    let radii = vec2(size.y.min(size.x / 2.0), size.y) / 2.0;
    let profile: Vec<_> = arc(vec2(size.x / 2.0 - radii.x, 0.0), radii, 0.0, TAU, 10).collect();
    stretch(lathe(&profile, sides), vec3(1.0, 1.0, size.z / size.x))
}

/// A ramp in the unit cube, high at -Z.
pub(super) fn wedge() -> MeshData {
    let corner = |x: f32, y: f32, z: f32| vec3(x, y, z) / 2.0;
    let (top, back, front) =
        (|x| corner(x, 1.0, -1.0), |x| corner(x, -1.0, -1.0), |x| corner(x, -1.0, 1.0));
    let faces = [
        ([front(-1.0), front(1.0), top(-1.0), top(1.0)], vec3(0.0, 1.0, 1.0)),
        ([back(1.0), back(-1.0), top(1.0), top(-1.0)], -Vec3::z()),
        ([back(-1.0), back(1.0), front(-1.0), front(1.0)], -Vec3::y()),
        ([front(1.0), back(1.0), top(1.0), top(1.0)], Vec3::x()),
        ([back(-1.0), front(-1.0), top(-1.0), top(-1.0)], -Vec3::x()),
    ];
    let mut patches = Patches::default();
    for (corners, normal) in faces {
        patches.grid(2, 2, |column, row| {
            (corners[row * 2 + column], normal, vec2(column as f32, 1.0 - row as f32))
        });
    }
    patches.finish()
}

/// A sheet that faces +Z and waves `folds` times across its width.
pub(super) fn sheet(size: Vec3, folds: u32) -> MeshData {
    let (columns, waves) = (folds as usize * 8 + 2, TAU * folds as f32);
    let mut patches = Patches::default();
    patches.grid(columns, 2, |column, row| {
        let across = column as f32 / (columns - 1) as f32;
        let (sin, cos) = sin_cos(waves * across);
        let point = vec3(across - 0.5, row as f32 - 0.5, sin / 2.0).component_mul(&size);
        (point, vec3(-cos * waves * size.z / 2.0, 0.0, size.x), vec2(across, 1.0 - row as f32))
    });
    patches.finish()
}

/// A box whose edges have this radius.
pub(super) fn rounded_box(size: Vec3, radius: f32) -> MeshData {
    let (half, radius) = (size / 2.0, radius.min(size.min() / 2.0));
    let inner = half - Vec3::repeat(radius);
    // How far into the rounding each line of a face lies. The last is just short of the edge's
    // middle, so that a vertex still faces most nearly the way of its own face.
    let depths: &[f32] = if radius > 0.025 { &[0.0, 0.42, 0.9999] } else { &[0.0, 0.9999] };
    let line = |axis: usize, i: usize| match i.checked_sub(depths.len()) {
        None => -inner[axis] - radius * depths[depths.len() - 1 - i],
        Some(i) => inner[axis] + radius * depths[i],
    };
    let mut patches = Patches::default();
    // The axis that each face looks along, and those of its right and its up, each with a sign.
    let faces = [
        [(2, 1.0), (0, 1.0), (1, 1.0)],
        [(2, -1.0), (0, -1.0), (1, 1.0)],
        [(0, 1.0), (2, -1.0), (1, 1.0)],
        [(0, -1.0), (2, 1.0), (1, 1.0)],
        [(1, 1.0), (0, 1.0), (2, -1.0)],
        [(1, -1.0), (0, 1.0), (2, 1.0)],
    ];
    for [out, right, up] in faces {
        patches.grid(depths.len() * 2, depths.len() * 2, |column, row| {
            let (u, v, mut point) = (line(right.0, column), line(up.0, row), Vec3::zeros());
            (point[out.0], point[right.0], point[up.0]) =
                (half[out.0] * out.1, u * right.1, v * up.1);
            let core = point.sup(&-inner).inf(&inner);
            let normal = (point - core).try_normalize(0.0).unwrap_or(Vec3::ith(out.0, out.1));
            (core + normal * radius, normal, vec2(0.5 + u / size[right.0], 0.5 - v / size[up.0]))
        });
    }
    patches.finish()
}
