//! Hulls of the points that real meshes have: repeated, in planes and rings, tiny, thin and far off.

use std::f32::consts::{PI, TAU};

use playhouse_collision::ColliderShape;
use playhouse_math::float::{cos, sin};
use playhouse_math::{ORIGIN, Ray, Rng, Transform, Vec3, vec3};

use crate::scenes::*;

/// The vertices of a surface of revolution as a mesh lists them, with its seam and poles repeated.
fn lathe(sides: u16, rows: u16, outline: impl Fn(f32) -> (f32, f32)) -> Vec<Vec3> {
    let ring = |row: u16| {
        let (radius, y) = outline(f32::from(row) / f32::from(rows));
        let angles = (0..=sides).map(move |side| TAU * f32::from(side) / f32::from(sides));
        angles.map(move |angle| vec3(radius * cos(angle), y, radius * sin(angle)))
    };
    (0..=rows).flat_map(ring).collect()
}

/// Each fills most of the box from -1 to 1, and holds the origin.
fn clouds() -> Vec<(&'static str, Vec<Vec3>)> {
    let lattice = (0..343).map(|i| [i % 7, i / 7 % 7, i / 49].map(|n| n as f32 / 3.0 - 1.0).into());
    vec![
        ("cube", cube_corners(1.0).repeat(3)),
        ("lattice", lattice.collect()),
        ("sphere", lathe(32, 16, |t| (sin(PI * t), cos(PI * t)))),
        ("cylinder", lathe(96, 4, |t| (1.0, 2.0 * t - 1.0))),
        ("smooth cylinder", lathe(400, 1, |t| (1.0, 2.0 * t - 1.0))),
        ("cone", lathe(48, 6, |t| (1.0 - t, 2.0 * t - 1.0))),
        ("torus", lathe(24, 12, |t| (0.7 + 0.3 * cos(TAU * t), sin(TAU * t)))),
    ]
}

#[test]
fn a_hull_wraps_its_points_at_any_size_turn_and_distance() {
    let mut rng = Rng::new(3);
    let sizes = [[1.0; 3], [0.004; 3], [300.0; 3], [1.0, 0.01, 1.0], [0.02, 2.0, 0.02]];
    for (name, cloud) in clouds() {
        for (size, round) in sizes.into_iter().flat_map(|size| (0..6).map(move |n| (size, n))) {
            let size = Vec3::from(size);
            let place = match round {
                0 => Transform::at(ORIGIN),
                _ => random_pose(&mut rng, size.max() * 4.0 * round as f32),
            };
            let put = |point: &Vec3| place.position + place.rotation * point.component_mul(&size);
            let points: Vec<_> = cloud.iter().map(put).collect();
            let case = format!("the {name} of size {size:?} in round {round}");
            let hull = ColliderShape::convex_hull(points.clone()).expect(&case);
            let mut world = World::new();
            world.insert(0, hull.into(), ORIGIN).unwrap();

            for point in points.iter().step_by(5) {
                let inside = point.lerp(&place.position, 0.03);
                assert_eq!(world.overlap_point(inside, &any()).len(), 1, "{case} lacks a point");
            }
            for outside in [Vec3::x(), -Vec3::x(), Vec3::y(), Vec3::z(), -Vec3::z()]
                .map(|axis| put(&(axis * 1.05)))
            {
                let ray = Ray::new(outside, place.position - outside);
                let hit = world.raycast(ray, f32::INFINITY, &any()).expect(&case);
                assert!(hit.distance > 0.0, "{case} is too large");
            }
        }
    }
}

#[cfg(feature = "dynamics")]
#[test]
fn a_body_of_a_dense_or_a_subdivided_hull_rests_on_the_floor() {
    let mut rng = Rng::new(4);
    let turn = random_pose(&mut rng, 1.0).rotation;
    let ball = lathe(260, 130, |t| (sin(PI * t), cos(PI * t)));
    // A ball is free to roll.
    for (cloud, drift) in [(ball, 0.2), (clouds().swap_remove(1).1, 0.005)] {
        let hull = ColliderShape::convex_hull(cloud.iter().map(|point| turn * point)).unwrap();
        let upright = Transform::at(vec3(0.0, 1.05, 0.0)).with_rotation(turn.inverse());
        let mut world = floored();
        world.insert(0, hull.into(), upright).unwrap();
        world.insert_body(0, playhouse_collision::Body::dynamic(), upright).unwrap();
        (0..50).for_each(|_| world.step(0.02).unwrap());
        let rest = world.transform(0).unwrap().position;
        assert_near(rest.y, 1.0, 0.005);
        assert_near(rest.xz().norm(), 0.0, drift);
    }
}
