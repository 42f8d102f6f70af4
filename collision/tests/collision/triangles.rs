//! Colliders as triangles.

use playhouse_collision::{Collider, ColliderShape};
use playhouse_math::{Ray, Rng, vec3};

use crate::scenes::*;

#[test]
fn every_shape_gives_a_closed_surface_that_faces_outwards_and_lies_on_the_collider() {
    let mut rng = Rng::new(4);
    for _ in 0..60 {
        let (mut world, shape) = (World::new(), random_shape(&mut rng, 6));
        let place = random_pose(&mut rng, 5.0).with_scale(vec3(1.0, 2.0, -0.5));
        let is_mesh = matches!(shape, ColliderShape::TriangleMesh(_));
        world.insert(1, Collider::new(shape).offset(vec3(1.0, 0.0, 0.0)), place).unwrap();
        let triangles = world.triangles(1);
        let middle =
            triangles.iter().flatten().sum::<playhouse_math::Vec3>() / (3 * triangles.len()) as f32;

        let mut area = vec3(0.0, 0.0, 0.0);
        for [a, b, c] in triangles {
            let normal = (b - a).cross(&(c - a));
            assert!(is_mesh || normal.dot(&(a - middle)) > 0.0);
            area += normal;
            let inwards = (middle - (a + b + c) / 3.0).normalize();
            let hit = world.raycast(Ray::new((a + b + c) / 3.0 - inwards, inwards), 2.0, &any());
            assert_near(hit.unwrap().distance, 0.95, 0.06);
        }
        assert_at(area, [0.0; 3], 1e-3);
    }
    assert!(World::new().triangles(1).is_empty());
}
