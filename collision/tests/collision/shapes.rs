use playhouse_collision::{Collider, ColliderShape, CollisionResponse};
use playhouse_math::{ORIGIN, Rng, Transform, Vec3, pos, vec3};

use crate::scenes::*;

#[test]
fn each_shape_takes_its_scale_and_a_negative_one_mirrors() {
    let wedge = [ORIGIN, vec3(1.0, 0.0, 0.0), vec3(0.0, 1.0, 0.0), vec3(0.0, 0.0, 1.0)];
    let cases = [
        (Collider::cuboid(1.0, 1.0, 1.0), [-1.0, -1.5, -2.0], [1.0, 1.5, 2.0]),
        (Collider::sphere(1.0), [-4.0; 3], [4.0; 3]),
        (Collider::capsule(1.0, 2.0), [-4.0, -7.0, -4.0], [4.0, 7.0, 4.0]),
        (Collider::cylinder(1.0, 2.0), [-4.0, -3.0, -4.0], [4.0, 3.0, 4.0]),
        (ColliderShape::convex_hull(wedge).unwrap().into(), [-2.0, 0.0, 0.0], [0.0, 3.0, 4.0]),
        (
            ColliderShape::triangle_mesh(wedge, [[1, 2, 3]]).unwrap().into(),
            [-2.0, 0.0, 0.0],
            [0.0, 3.0, 4.0],
        ),
        (Collider::sphere(0.25).offset(vec3(1.0, 0.0, 0.0)), [-3.0, -1.0, -1.0], [-1.0, 1.0, 1.0]),
    ];
    for (collider, min, max) in cases {
        let mut world = World::new();
        world.insert(1, collider, ORIGIN).unwrap();
        world.set_transform(1, Transform::IDENTITY.with_scale(vec3(-2.0, 3.0, 4.0))).unwrap();
        let bounds = world.bounds(1).unwrap();
        assert_at(bounds.min, min, 1e-5);
        assert_at(bounds.max, max, 1e-5);
    }
}

#[test]
fn moving_by_the_manifold_is_enough_to_part_any_pair_and_less_is_not() {
    let (mut rng, mut touching) = (Rng::new(1), 0);
    for _ in 0..3000 {
        let mut world = World::new();
        let [a, b] = [(); 2].map(|()| (random_shape(&mut rng, 5), random_pose(&mut rng, 0.9)));
        world.insert(1, a.0.clone().into(), a.1).unwrap();
        world.insert(2, b.0.clone().into(), b.1).unwrap();
        let Some(event) = world.update().next() else { continue };
        touching += 1;
        let manifold = event.contact().manifold;
        assert_near(manifold.normal.norm(), 1.0, 1e-4);
        let mut touches_after = |motion| {
            world.set_transform(1, Transform { position: a.1.position + motion, ..a.1 }).unwrap();
            !world.overlaps(1).is_empty()
        };
        assert!(
            !touches_after(manifold.normal * -(manifold.depth + 0.01)),
            "{a:?} {b:?} {manifold:?}"
        );
        for direction in [-manifold.normal, rng.direction()] {
            let short = (manifold.depth - 0.01).max(0.0);
            assert!(touches_after(direction * short), "{a:?} {b:?} {manifold:?}");
        }
        world.set_transform(1, a.1).unwrap();
        let probe = ColliderShape::sphere(manifold.depth + 0.02);
        assert_eq!(
            world.overlap_shape(&probe, manifold.point, &any()).len(),
            2,
            "{a:?} {b:?} {manifold:?}"
        );
    }
    assert!(touching > 1000);
}

/// A cube as a box goes through exact code, as a hull through GJK, and as a mesh through triangles.
#[test]
fn a_cube_is_the_same_as_a_box_a_hull_and_a_mesh() {
    let hull = ColliderShape::convex_hull(cube_corners(1.0)).unwrap();
    let cubes = [ColliderShape::cuboid(2.0, 2.0, 2.0), hull, cube_mesh(1.0)];
    let (mut rng, mut hits) = (Rng::new(2), 0);
    for _ in 0..1500 {
        let (place, shape) = (random_pose(&mut rng, 0.5), random_shape(&mut rng, 6));
        let from = Transform { position: rng.direction() * 6.0, ..random_pose(&mut rng, 1.0) };
        let direction = rng.direction() * 1.5 - from.position;
        let distances = cubes.clone().map(|cube| {
            let mut world = World::new();
            world.insert(1, cube.into(), place).unwrap();
            world
                .cast_shape(&shape, from, direction, 20.0, &any())
                .map(|hit| (hit.distance, hit.normal))
        });
        // Where the path only grazes, a tiny error sideways is a large one in distance.
        let Some((distance, _)) = distances[0].filter(|it| it.1.dot(&direction.normalize()) < -0.3)
        else {
            continue;
        };
        hits += 1;
        for other in &distances[1..] {
            assert!(
                other.is_some_and(|it| (it.0 - distance).abs() < 0.005),
                "{shape:?} {distances:?}"
            );
        }
    }
    assert!(hits > 700);
}

#[test]
fn shapes_at_the_very_same_place_have_a_usable_manifold() {
    let mut rng = Rng::new(3);
    for _ in 0..200 {
        let mut world = World::new();
        for id in 0..2 {
            world.insert(id, random_shape(&mut rng, 5).into(), pos(1.0, 2.0, 3.0)).unwrap();
        }
        let manifold = world.update().next().unwrap().contact().manifold;
        assert_near(manifold.normal.norm(), 1.0, 1e-4);
        assert!(manifold.depth > 0.0);
    }
}

#[test]
fn boxes_that_share_a_face_exactly_touch() {
    let mut world = floored();
    block(&mut world, 1, [4.0, 0.0, 4.0], [5.0, 1.0, 5.0]);
    let manifold = world.update().next().unwrap().contact().manifold;
    assert_eq!((manifold.depth, manifold.normal), (0.0, vec3(0.0, -1.0, 0.0)));
    assert_at(manifold.point, [4.5, 0.0, 4.5], 0.71);
}

#[test]
fn outlines_lie_on_the_surface_and_carry_the_strongest_response() {
    let cases = [
        (Collider::sphere(1.0), CollisionResponse::Overlap),
        (Collider::sphere(1.0).respond("a", CollisionResponse::Block), CollisionResponse::Block),
        (
            Collider::sphere(1.0).respond_to_others(CollisionResponse::Ignore),
            CollisionResponse::Ignore,
        ),
    ];
    for (collider, expected) in cases {
        let (mut world, mut lines) = (World::new(), 0);
        world.insert(1, collider, pos(5.0, 0.0, 0.0)).unwrap();
        world.outlines(|from, _, response| {
            assert_near((from - vec3(5.0, 0.0, 0.0)).norm(), 1.0, 1e-5);
            assert_eq!(response, expected);
            lines += 1;
        });
        assert_eq!(lines, 72);
    }
    for cube in [
        ColliderShape::cuboid(2.0, 2.0, 2.0),
        ColliderShape::convex_hull(cube_corners(1.0)).unwrap(),
    ] {
        let (mut world, mut length) = (World::new(), 0.0);
        world.insert(1, cube.into(), ORIGIN).unwrap();
        world.outlines(|from, to, _| length += (to - from).norm());
        assert_near(length, 24.0, 1e-4);
    }
}

#[test]
fn a_floor_a_kilometre_wide_is_met_to_the_millimetre() {
    let corners = || cube_corners(500.0).into_iter().map(|it| vec3(it.x, it.y / 1000.0, it.z));
    let floors = [
        ColliderShape::cuboid(1000.0, 1.0, 1000.0),
        ColliderShape::cylinder(500.0, 1.0),
        ColliderShape::convex_hull(corners()).unwrap(),
        ColliderShape::triangle_mesh(corners(), [[2, 6, 7], [2, 7, 3]]).unwrap(),
    ];
    let mut rng = Rng::new(8);
    for floor in floors {
        let mut world = World::new();
        world.insert(FLOOR, floor.clone().into(), pos(0.0, -0.5, 0.0)).unwrap();
        for _ in 0..300 {
            let (shape, mut at) = (random_shape(&mut rng, 6), random_pose(&mut rng, 200.0));
            at.position.y = 5.0;
            let hit = world.cast_shape(&shape, at, -Vec3::y(), 9.0, &any()).unwrap();
            assert_at(hit.normal, [0.0, 1.0, 0.0], 1e-3);
            for (lift, touches) in [(0.001, 0), (-0.001, 1), (-0.05, 1)] {
                at.position.y = 5.0 - hit.distance + lift;
                let found = world.overlap_shape(&shape, at, &any());
                assert_eq!(found.len(), touches, "{shape:?} {lift} m over {floor:?}");
            }
        }
    }
}
