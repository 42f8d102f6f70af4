use playhouse_collision::CollisionResponse::{Ignore, Overlap};
use playhouse_collision::{Collider, ColliderShape, CollisionFilter};
use playhouse_math::{DOWN, ORIGIN, RIGHT, Ray, Rng, UP, pos, vec3};

use crate::scenes::*;

/// Balls along +X: plain, solid, a trigger, one hidden from sight, and an enemy's attachment.
fn row() -> World {
    let mut world = World::new();
    let ball = || Collider::sphere(0.5);
    world.insert(1, ball(), pos(2.0, 0.0, 0.0)).unwrap();
    world.insert(2, ball().solid(), pos(4.0, 0.0, 0.0)).unwrap();
    world.insert(3, ball().trigger(), pos(6.0, 0.0, 0.0)).unwrap();
    world.insert(4, ball().respond("sight", Ignore), pos(8.0, 0.0, 0.0)).unwrap();
    world.attach(50, 5, ball().on_channel("enemy"), pos(10.0, 0.0, 0.0)).unwrap();
    world
}

#[test]
fn a_plain_ray_hits_the_nearest_thing_without_an_update() {
    let mut world = row();
    let ray = Ray { origin: ORIGIN, direction: RIGHT * 7.0 };
    let hit = world.raycast(ray, f32::INFINITY, &any()).unwrap();
    assert_eq!((hit.collider, hit.distance, hit.point, hit.normal), (1, 1.5, RIGHT * 1.5, -RIGHT));
    assert!(world.raycast(ray, 1.5, &any()).is_some());
    assert!(world.raycast(ray, 1.49, &any()).is_none());
    world.set_transform(1, pos(2.0, 9.0, 0.0)).unwrap();
    assert_eq!(world.raycast(ray, 100.0, &any()).unwrap().collider, 2);
}

#[test]
fn filters_choose_what_is_found() {
    let world = row();
    let found = |filter: CollisionFilter<'_, u32>| -> Vec<u32> {
        let hits = world.raycast_all(Ray::new(ORIGIN, RIGHT), 100.0, &filter);
        hits.iter().map(|hit| hit.collider).collect()
    };
    assert_eq!(found(any()), [1, 2, 4, 5]);
    assert_eq!(found(any().hit_triggers()), [1, 2, 3, 4, 5]);
    assert_eq!(found(any().solid_only()), [2]);
    assert_eq!(found(any().ignore(1).ignore(50)), [2, 4]);
    assert_eq!(found(any().on_channel("sight")), [1, 2, 5]);
    assert_eq!(found(any().on_channel("sight").respond("default", Overlap)), [1, 2, 4, 5]);
    assert_eq!(found(any().respond_to_others(Ignore)), [2]);
    assert_eq!(found(any().only("enemy")), [5]);
    assert_eq!(found(any().matching(|it| it.collider % 2 == 0)), [2, 4]);
    assert_eq!(world.overlap_point(vec3(6.0, 0.0, 0.0), &any())[0].collider, 3);
}

#[test]
fn a_ray_from_inside_hits_at_once_and_one_leaving_the_surface_does_not() {
    let world = floored();
    let hit = world.raycast(Ray::new(vec3(0.0, -0.2, 0.0), RIGHT), 1.0, &any()).unwrap();
    assert_eq!((hit.distance, hit.normal), (0.0, -RIGHT));
    assert_eq!(world.raycast(Ray::new(ORIGIN, UP), 1.0, &any()), None);
}

#[test]
fn the_lower_id_wins_a_tie() {
    let mut world = World::new();
    for id in [7, 3, 9, 4, 8, 5] {
        block(&mut world, id, [1.0, -1.0, -1.0], [id as f32, 1.0, 1.0]);
    }
    assert_eq!(world.raycast(Ray::new(ORIGIN, RIGHT), 5.0, &any()).unwrap().collider, 3);
}

#[test]
fn rays_points_and_tiny_spheres_agree_on_every_surface() {
    let (mut rng, mut hits) = (Rng::new(4), 0);
    let dot = ColliderShape::sphere(1e-3);
    for _ in 0..2000 {
        let (mut world, shape) = (World::new(), random_shape(&mut rng, 6));
        world.insert(1, shape.clone().into(), random_pose(&mut rng, 0.3)).unwrap();
        let origin = rng.direction() * 5.0;
        let ray = Ray::new(origin, rng.direction() * 0.5 - origin);
        let hit = world.raycast(ray, 10.0, &any());
        let Some(hit) = hit.filter(|hit| hit.normal.dot(&ray.direction) < -0.3) else { continue };
        hits += 1;
        let cast = world.cast_shape(&dot, origin, ray.direction, f32::INFINITY, &any()).unwrap();
        assert_near(cast.distance, hit.distance, 0.01);
        assert!(world.overlap_point(ray.at(hit.distance - 1e-3), &any()).is_empty());
        let hollow = matches!(shape, ColliderShape::TriangleMesh(_));
        assert_eq!(
            world.overlap_point(ray.at(hit.distance + 2e-4), &any()).is_empty(),
            hollow,
            "{shape:?}"
        );
    }
    assert!(hits > 1000);
}

#[test]
fn a_shape_cast_stops_at_the_surface_and_can_slide_along_it() {
    let (world, ball) = (floored(), ColliderShape::sphere(0.5));
    let hit = world.cast_shape(&ball, pos(1.0, 3.0, 2.0), DOWN, 10.0, &any()).unwrap();
    assert_near(hit.distance, 2.5, 1e-4);
    assert_at(hit.point, [1.0, 0.0, 2.0], 1e-4);
    assert_at(hit.normal, [0.0, 1.0, 0.0], 1e-6);
    assert_eq!(world.cast_shape(&ball, pos(1.0, 3.0, 2.0), DOWN, 2.4, &any()), None);
    assert_eq!(world.cast_shape(&ball, pos(0.0, 0.5, 0.0), RIGHT, 10.0, &any()), None);
    assert_eq!(
        world.cast_shape(&ball, pos(0.0, 0.4, 0.0), UP, 10.0, &any()).unwrap().distance,
        0.0
    );
}
