//! The crate's behaviour, through its public API.

mod bad_input;
mod crowds;
mod model;
mod paths;

use playhouse_math::{Transform, Vec3, vec3};
use playhouse_navigation::{NavMesh, NavSettings, Solid};

/// The box between two corners, given as x0, y0, z0, x1, y1, z1.
fn block([x0, y0, z0, x1, y1, z1]: [f32; 6]) -> Solid {
    let (min, max) = (vec3(x0, y0, z0), vec3(x1, y1, z1));
    Solid::cuboid(max - min, Transform::at((min + max) / 2.0))
}

/// A mesh for a person, of these blocks under the ids 0, 1, 2…
fn level(blocks: &[[f32; 6]]) -> NavMesh<u32> {
    let mut mesh = NavMesh::new(NavSettings::default()).unwrap();
    (0..).zip(blocks).for_each(|(id, &it)| mesh.insert_solid(id, block(it)).unwrap());
    mesh
}

fn ground(x: f32, z: f32) -> Vec3 {
    vec3(x, 0.0, z)
}

const FLOOR: [f32; 6] = [-8.0, -1.0, -8.0, 8.0, 0.0, 8.0];
