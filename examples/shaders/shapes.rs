//! The island's own meshes.

use playhouse::math::float::{cos, sin};
use playhouse::prelude::*;

/// The side of the square that the land and the near water cover, in metres.
pub const SIDE: f32 = 24.0;

/// The height of the land over the water.
pub fn ground(x: f32, z: f32) -> f32 {
    let coast = 5.2 + 0.55 * sin(x * 0.7 + 1.0) + 0.45 * cos(z * 0.9 + x * 0.3);
    let inland = (coast - vec2(x, z * 1.2).norm()) * 0.42;
    if inland > 0.0 { inland / (1.0 + inland * 0.9) } else { inland * 0.8 }
}

/// A square of `cells` by `cells`, given the place of each corner from its coordinates, 0 to 1.
fn grid(cells: u32, place: impl Fn(f32, f32) -> Vec3) -> MeshData {
    let share = |at: u32| at as f32 / cells as f32;
    let corners = (0..=cells).flat_map(|z| (0..=cells).map(move |x| [share(x), share(z)]));
    let row = cells + 1;
    let firsts = (0..cells).flat_map(|z| (0..cells).map(move |x| z * row + x));
    MeshData::new(corners.map(|[x, z]| place(x, z)))
        .indices(firsts.flat_map(|at| [at, at + row, at + 1, at + 1, at + row, at + row + 1]))
        .smooth_normals()
}

pub fn land() -> Result<Mesh> {
    let data = grid(64, |x, z| {
        let [x, z] = [x, z].map(|share| (share - 0.5) * SIDE);
        vec3(x, ground(x, z), z)
    });
    let color = |&[_, y, _]: &[f32; 3]| {
        Color::hex(0xe8d29b).lerp(Color::hex(0x5a9a38), ((y - 0.3) * 9.0).clamp(0.0, 1.0))
    };
    let colors: Vec<_> = data.positions.iter().map(color).collect();
    Ok(Mesh::custom(data.colors(colors))?)
}

/// Water out to the horizon, with its vertices closest near the island.
pub fn sea() -> Result<Mesh> {
    let spread = |share: f32| {
        let from_middle = share * 2.0 - 1.0;
        from_middle * 16.0 / (1.08 - from_middle * from_middle)
    };
    let data = grid(72, |x, z| vec3(spread(x), 0.0, spread(z)));
    let uvs: Vec<_> =
        data.positions.iter().map(|&[x, _, z]| [x / SIDE + 0.5, z / SIDE + 0.5]).collect();
    Ok(Mesh::custom(data.uvs(uvs))?)
}

/// How deep the water is around the island, for `water.wgsl`.
pub fn depths() -> Result<Image> {
    let metres = |texel: u32| ((texel as f32 + 0.5) / 96.0 - 0.5) * SIDE;
    Ok(Image::from_fn(96, 96, |x, z| {
        Color::rgb((-ground(metres(x), metres(z)) / 1.3).clamp(0.0, 1.0), 0.0, 0.0)
    })?)
}

/// A few blades of grass. Their normals point up, so that they are lit as the ground is.
pub fn tuft(rng: &mut Rng) -> Result<Mesh> {
    let mut corners = Vec::new();
    for _ in 0..7 {
        let [foot, lean, edge] = [0.16, 0.09, 0.035].map(|size| {
            let angle = rng.range(0.0..6.3);
            vec3(cos(angle), 0.0, sin(angle)) * size
        });
        let tip = foot + lean + UP * rng.range(0.22..0.4);
        corners.extend([foot - edge, foot + edge, tip, foot + edge, foot - edge, tip]);
    }
    let colors = [0x4f9032, 0x4f9032, 0xa8d45a].map(Color::hex).repeat(corners.len() / 3);
    let normals = vec![UP; corners.len()];
    Ok(Mesh::custom(MeshData::new(corners).normals(normals).colors(colors))?)
}

/// A fir three metres tall, with its origin at its foot.
pub fn fir() -> Result<Mesh> {
    let parts = [
        (Geometry::cylinder(0.11, 1.0), 0.3, 0x7a5236),
        (Geometry::cone(0.95, 1.3), 1.3, 0x2a7048),
        (Geometry::cone(0.74, 1.15), 1.9, 0x338150),
        (Geometry::cone(0.5, 1.0), 2.5, 0x42955a),
    ];
    let (mut corners, mut colors) = (Vec::new(), Vec::new());
    for (shape, height, color) in parts {
        let data = shape.segments(9).to_mesh_data();
        let corner = |&at: &u32| Vec3::from(data.positions[at as usize]) + UP * height;
        corners.extend(data.indices.iter().map(corner));
        colors.resize(corners.len(), Color::hex(color));
    }
    Ok(Mesh::custom(MeshData::new(corners).colors(colors))?)
}
