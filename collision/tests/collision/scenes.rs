//! Pieces that the tests build their scenes from.

use playhouse_collision::{
    Collider, ColliderShape, CollisionEvent, CollisionFilter, CollisionWorld,
};
use playhouse_math::{Quat, Rng, Transform, Vec3, pos, vec3};

pub type World = CollisionWorld<u32>;

pub const FLOOR: u32 = 100;

pub fn any() -> CollisionFilter<'static, u32> {
    CollisionFilter::new()
}

/// A world with a wide, solid floor whose top is at y = 0.
pub fn floored() -> World {
    let mut world = World::new();
    world.insert(FLOOR, Collider::cuboid(200.0, 1.0, 200.0).solid(), pos(0.0, -0.5, 0.0)).unwrap();
    world
}

/// Adds a solid box between two corners.
pub fn block(world: &mut World, id: u32, min: [f32; 3], max: [f32; 3]) {
    let (min, max) = (Vec3::from(min), Vec3::from(max));
    let collider = Collider::new(ColliderShape::Cuboid { size: max - min }).solid();
    world.insert(id, collider, (min + max) / 2.0).unwrap();
}

/// Updates, and lists the events as `kind a-b`, by collider.
pub fn events(world: &mut World) -> Vec<String> {
    let describe = |event: CollisionEvent<u32>| {
        let debug = format!("{event:?}");
        let (kind, contact) = (debug.split('(').next().unwrap(), event.contact());
        format!("{kind} {}-{}", contact.a.collider, contact.b.collider)
    };
    world.update().map(describe).collect()
}

pub fn cube_corners(half: f32) -> Vec<Vec3> {
    let side = |corner: u32, bit: u32| if corner & bit == 0 { -half } else { half };
    (0..8).map(|corner| vec3(side(corner, 1), side(corner, 2), side(corner, 4))).collect()
}

pub fn cube_mesh(half: f32) -> ColliderShape {
    let quads =
        [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    let triangles = quads.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
    ColliderShape::triangle_mesh(cube_corners(half), triangles).unwrap()
}

/// A grid of one-metre cells around the origin.
pub fn terrain(cells: u32, height: impl Fn(f32, f32) -> f32) -> ColliderShape {
    let (row, middle) = (cells + 1, cells as f32 / 2.0);
    let vertices = (0..row * row).map(|index| {
        let (x, z) = ((index % row) as f32 - middle, (index / row) as f32 - middle);
        vec3(x, height(x, z), z)
    });
    let corners = (0..cells * cells).map(|cell| cell / cells * row + cell % cells);
    let triangles = corners.flat_map(|a| [[a, a + row, a + 1], [a + 1, a + row, a + row + 1]]);
    ColliderShape::triangle_mesh(vertices, triangles).unwrap()
}

/// One of `kinds` kinds of shape: sphere, box, capsule, cylinder, hull and mesh, in that order.
pub fn random_shape(rng: &mut Rng, kinds: u32) -> ColliderShape {
    let [a, b, c] = [(); 3].map(|()| rng.range(0.3..1.2));
    match rng.range(0..kinds) {
        0 => ColliderShape::sphere(a),
        1 => ColliderShape::cuboid(2.0 * a, 2.0 * b, 2.0 * c),
        2 => ColliderShape::capsule(a / 2.0, 2.0 * b),
        3 => ColliderShape::cylinder(a, 2.0 * b),
        4 => ColliderShape::convex_hull((0..12).map(|_| rng.direction() * a)).unwrap(),
        _ => cube_mesh(a),
    }
}

pub fn random_pose(rng: &mut Rng, reach: f32) -> Transform {
    let position = Vec3::from([(); 3].map(|()| rng.range(-reach..reach)));
    Transform::at(position)
        .with_rotation(Quat::from_scaled_axis(rng.direction() * rng.range(0.0..3.0)))
}

#[track_caller]
pub fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}

#[track_caller]
pub fn assert_at(found: Vec3, expected: [f32; 3], tolerance: f32) {
    let off = (found - Vec3::from(expected)).norm();
    assert!(off <= tolerance, "{found:?} is not within {tolerance} of {expected:?}");
}
