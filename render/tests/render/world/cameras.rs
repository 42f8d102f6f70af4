//! Projections, and the field that the camera fills.

use playhouse_math::{ORIGIN, Rng, pos, vec2, vec3};
use playhouse_render::{Camera, Color, Mesh, Viewport};

use super::stage::{assert_near, covered, flat_scene, middle, renderer, seen, shoot, shoot_with};

#[test]
fn a_ray_passes_through_the_point_that_it_was_made_from() {
    let mut rng = Rng::from_name("rays");
    for camera in [Camera::perspective(70.0), Camera::orthographic(12.0)] {
        let view = camera.view(&pos(3.0, 4.0, 5.0).looking_at(ORIGIN), vec2(640.0, 360.0));
        for point in (0..100).map(|_| rng.direction() * 2.0) {
            let logical = view.world_to_logical(point);
            let ray = view.logical_to_ray(logical.position);
            assert!(logical.visible && (point - ray.origin).cross(&ray.direction).norm() < 1e-4);
        }
    }
}

#[test]
fn depth_runs_from_minus_one_to_one_and_only_the_frustum_is_visible() {
    let view = Camera::default().near(1.0).far(9.0).view(&pos(0.0, 0.0, 0.0), vec2(100.0, 100.0));
    assert_eq!([-1.0, -9.0].map(|z| view.world_to_logical(vec3(0.0, 0.0, z)).depth), [-1.0, 1.0]);
    for point in [vec3(0.0, 0.0, 2.0), ORIGIN, vec3(0.0, 0.0, -9.1), vec3(2.0, 0.0, -2.0)] {
        assert!(!view.world_to_logical(point).visible);
    }
}

#[test]
fn an_orthographic_ray_starts_on_the_near_plane_and_a_metre_is_a_logical_unit() {
    let mut camera = Camera::orthographic(1.0).near(2.0);
    camera.ortho_height = None;
    let ray = camera.view(&pos(0.0, 0.0, 10.0), vec2(200.0, 100.0)).logical_to_ray(vec2(0.0, 0.0));
    assert_eq!((ray.origin, ray.direction), (vec3(-100.0, 50.0, 8.0), vec3(0.0, 0.0, -1.0)));
}

#[test]
fn a_mesh_is_drawn_where_the_camera_says() {
    let (mut scene, place) = (flat_scene(), vec3(2.0, -1.0, 0.5));
    scene.set_camera(Camera::default().far(f32::INFINITY), &pos(1.0, 2.0, 6.0).looking_at(ORIGIN));
    scene.add(&Mesh::sphere(0.15).unlit(), place);
    assert_near(seen(&shoot(&mut scene), &scene, place), Color::WHITE);
}

#[test]
fn the_near_and_far_planes_cut() {
    for (z, shown) in [(9.5, false), (8.5, true), (5.5, true), (4.5, false)] {
        let mut scene = flat_scene();
        scene.set_camera(Camera::default().near(1.0).far(5.0), &pos(0.0, 0.0, 10.0));
        // Tilted, so that culling alone cannot do it.
        scene.add(
            &Mesh::plane(9.0, 9.0).unlit(),
            pos(0.0, 0.0, z).looking_at(vec3(0.4, 0.0, z - 1.0)),
        );
        assert_eq!(middle(&shoot(&mut scene))[0] == 255, shown, "at {z}");
    }
}

#[test]
fn the_world_stays_inside_a_letterboxed_field_and_the_background_fills_the_bars() {
    let (mut scene, mut renderer) = (flat_scene(), renderer());
    scene.add(&Mesh::plane(500.0, 500.0).unlit(), ORIGIN);
    renderer.set_viewport(Viewport::new(vec2(10.0, 10.0), 150, 50));
    let picture = shoot_with(&mut renderer, &mut scene);
    assert_eq!(covered(&picture), 2500);
    assert_eq!([49, 50, 99, 100].map(|x| picture.pixel(x, 25).unwrap().r), [0.0, 1.0, 1.0, 0.0]);
}
