use playhouse_collision::{Character, Collider, ColliderShape};
use playhouse_math::nalgebra::Quaternion;
use playhouse_math::{DOWN, ORIGIN, Quat, Ray, Rng, Transform, UP, pos, vec3};

use crate::scenes::*;

const NOT_FINITE: [f32; 3] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY];

#[test]
fn a_refused_change_leaves_the_world_as_it_was() {
    let mut world = floored();
    world.insert(1, Collider::sphere(1.0), ORIGIN).unwrap();
    let before = rmp_serde::to_vec(&world).unwrap();
    for bad in NOT_FINITE.into_iter().chain([0.0, -1.0, 1e30]) {
        let colliders = [
            Collider::sphere(bad),
            Collider::cuboid(1.0, bad, 1.0),
            Collider::capsule(bad, 1.0),
            Collider::cylinder(1.0, bad),
        ];
        for collider in colliders {
            assert!(world.overlap_shape(&collider.shape, ORIGIN, &any()).is_empty());
            assert!(world.cast_shape(&collider.shape, UP, DOWN, 9.0, &any()).is_none());
            assert!(world.insert(1, collider, ORIGIN).is_err());
        }
    }
    for bad in NOT_FINITE.into_iter().chain([1e30]) {
        let spin = |w| {
            Transform::IDENTITY
                .with_rotation(Quat::new_unchecked(Quaternion::new(w, 0.0, 0.0, 0.0)))
        };
        let still = Transform::IDENTITY;
        for transform in
            [pos(0.0, bad, 0.0), still.scaled(bad), still.scaled(0.0), spin(bad), spin(0.0)]
        {
            assert!(world.set_transform(1, transform).is_err());
            assert!(world.insert(2, Collider::sphere(1.0), transform).is_err());
        }
        assert!(world.insert(2, Collider::sphere(1.0).offset(UP * bad), ORIGIN).is_err());
        assert!(world.set_gravity(UP * bad).is_err());
        let mut lost = Character::new();
        assert!(world.move_character(1, &mut lost, bad).is_err());
        lost.walk(vec3(bad, 0.0, 0.0));
        assert!(world.move_character(1, &mut lost, 0.1).is_err());
    }
    assert_eq!(rmp_serde::to_vec(&world).unwrap(), before);
}

#[test]
fn errors_name_the_object_the_cause_and_the_fix() {
    let mut world = World::new();
    let errors = [
        world.insert(7, Collider::sphere(-1.0), ORIGIN),
        world.set_transform(7, ORIGIN),
        world.insert(7, Collider::from_mesh(), ORIGIN),
    ];
    assert_eq!(
        errors.map(|result| result.unwrap_err().to_string()),
        [
            "collider 7: radius is -1.0; it must be positive, from 1e-6 to 1e6",
            "7 has no collider; insert one first",
            "collider 7: a fitted shape has no mesh to follow here; give it a shape of its own",
        ]
    );
}

#[test]
fn bad_rays_and_points_miss() {
    let world = floored();
    let mut rays = vec![(UP, ORIGIN, 9.0), (UP, DOWN, -1.0), (UP, DOWN, f32::NAN)];
    for bad in NOT_FINITE {
        rays.extend([(vec3(bad, 1.0, 0.0), DOWN, 9.0), (UP, vec3(bad, -1.0, 0.0), 9.0)]);
        assert!(world.overlap_point(vec3(bad, -0.5, 0.0), &any()).is_empty());
    }
    for (origin, direction, distance) in rays {
        assert_eq!(world.raycast(Ray { origin, direction }, distance, &any()), None);
        assert_eq!(world.raycast_all(Ray { origin, direction }, distance, &any()), []);
        assert_eq!(
            world.cast_shape(&ColliderShape::sphere(0.1), origin, direction, distance, &any()),
            None
        );
    }
}

#[test]
fn degenerate_meshes_are_errors() {
    let flat = [ORIGIN, vec3(1.0, 0.0, 0.0), vec3(0.0, 0.0, 1.0), vec3(2.0, 0.0, 0.0)];
    for count in 0..=4 {
        assert!(ColliderShape::convex_hull(flat[..count].to_vec()).is_err());
    }
    assert!(ColliderShape::convex_hull([UP; 9]).is_err());
    assert!(ColliderShape::convex_hull(flat.into_iter().chain([UP * f32::NAN])).is_err());
    for triangles in [vec![], vec![[0, 1, 4]], vec![[0, 1, 3]], vec![[2, 2, 2]]] {
        assert!(ColliderShape::triangle_mesh(flat, triangles).is_err());
    }
    assert!(ColliderShape::triangle_mesh(flat, [[0, 1, 3], [0, 1, 2]]).is_ok());
}

#[test]
fn the_extremes_of_every_range_give_finite_results() {
    let mut rng = Rng::new(5);
    for _ in 0..150 {
        let mut world = floored();
        for id in 0..6 {
            let reach = *rng.pick(&[1e-6, 1.0, 1e7]).unwrap();
            let scale = [(); 3].map(|()| *rng.pick(&[2e-6, -1e-3, 1.0, 1e3, 4e5]).unwrap());
            let transform = random_pose(&mut rng, reach).with_scale(scale.into());
            let collider = Collider::new(random_shape(&mut rng, 6)).solid().swept();
            if world.insert(id, collider, transform).is_ok() {
                world
                    .set_transform(id, Transform { position: rng.direction(), ..transform })
                    .unwrap();
                #[cfg(feature = "dynamics")]
                {
                    let mass = *rng.pick(&[1e-6, 1.0, 1e6]).unwrap();
                    let body = playhouse_collision::Body::dynamic().mass(mass);
                    let body = body
                        .velocity(rng.direction() * reach)
                        .angular_velocity(rng.direction() * reach);
                    world.insert_body(id, body, transform).unwrap();
                }
            }
        }
        let mut character = Character::new();
        character.walk(rng.direction() * *rng.pick(&[1e-6, 1.0, 9e6]).unwrap());
        world.insert(9, character.collider(), UP).unwrap();
        for dt in [1e-6, 0.02, 1.0] {
            #[cfg(feature = "dynamics")]
            world.step(dt).unwrap();
            assert!(world.move_character(9, &mut character, dt).unwrap().is_finite());
            for event in world.update() {
                let manifold = event.contact().manifold;
                assert!(
                    (manifold.normal.sum() + manifold.point.sum() + manifold.depth).is_finite()
                );
            }
        }
        rmp_serde::from_slice::<World>(&rmp_serde::to_vec(&world).unwrap()).unwrap();
    }
}
