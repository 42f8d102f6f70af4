//! Mirrors and texture cameras.

use playhouse_math::{ORIGIN, UP, axis_angle, pos, vec3};
use playhouse_render::{Camera, Color, Image, Mesh, Mirror, TextureCamera};

use super::stage::{assert_near, flat_scene, middle, renderer, seen, shoot, shoot_with};

#[test]
fn a_mirror_shows_each_thing_where_its_reflection_stands() {
    for camera in [Camera::perspective(50.0), Camera::orthographic(8.0)] {
        for scale in [vec3(1.0, 1.0, 1.0), vec3(-1.5, 1.0, 2.0)] {
            let mut scene = flat_scene();
            scene.set_camera(camera, &pos(3.0, 1.0, 7.0).looking_at(ORIGIN));
            scene.add(&Mirror::new(6.0, 5.0), pos(0.0, 0.0, 0.0).with_scale(scale));
            // Only the side of this that faces the mirror is drawn.
            let facing = pos(-1.5, 1.0, 2.0).with_rotation(axis_angle(UP, std::f32::consts::PI));
            scene.add(&Mesh::plane(0.8, 0.8).unlit().color(Color::RED), facing);
            scene.add(&Mesh::cube(0.6).unlit().color(Color::BLUE), pos(0.5, -1.0, 1.5));
            scene.add(
                &Mesh::cuboid(9.0, 9.0, 0.2).unlit().color(Color::LIME).double_sided(),
                pos(0.0, 0.0, -0.11),
            );
            let picture = shoot(&mut scene);
            assert_near(seen(&picture, &scene, vec3(-1.5, 1.0, -2.0)), Color::RED);
            assert_near(seen(&picture, &scene, vec3(0.5, -1.0, -1.5)), Color::BLUE);
            assert_near(seen(&picture, &scene, vec3(1.5, 1.5, 0.0)), Color::BLACK);
        }
    }
}

#[test]
fn a_mirror_costs_nothing_out_of_sight_and_facing_mirrors_do_not_recurse() {
    let (mut scene, mut renderer) = (flat_scene(), renderer());
    scene.add(&Mesh::sphere(1.0), ORIGIN);
    scene.add(
        &Mirror::new(3.0, 3.0),
        pos(0.0, 0.0, 12.0).with_rotation(axis_angle(UP, std::f32::consts::PI)),
    );
    renderer.draw(&mut scene).unwrap();
    assert_eq!(renderer.stats().draw_calls, 1);
    scene.add(&Mirror::new(3.0, 3.0), pos(0.0, 0.0, -3.0));
    renderer.draw(&mut scene).unwrap();
    assert_eq!(renderer.stats().draw_calls, 3);
}

#[test]
fn a_screen_shows_its_camera_and_its_own_pixels_when_that_is_off() {
    let (mut scene, mut renderer) = (flat_scene(), renderer());
    let feed = Image::filled(32, 32, Color::NAVY).unwrap();
    let mut camera = TextureCamera::new(Camera::orthographic(2.0), &feed);
    let handle = scene.add(&camera, pos(100.0, 0.0, 5.0));
    scene.add(&Mesh::plane(1.0, 1.0).unlit().color(Color::ORANGE), pos(99.5, 0.5, 0.0));
    scene.add(&Mesh::plane(4.0, 4.0).unlit().map(&feed), ORIGIN);
    let picture = shoot_with(&mut renderer, &mut scene);
    assert_near(seen(&picture, &scene, vec3(-1.0, 1.0, 0.0)), Color::ORANGE);
    assert_near(seen(&picture, &scene, vec3(1.0, 1.0, 0.0)), Color::BLACK);

    camera.visible = false;
    scene.update(handle, &camera).unwrap();
    assert_near(middle(&shoot_with(&mut renderer, &mut scene)), Color::NAVY);
}

#[test]
fn a_camera_does_not_see_its_own_screen() {
    let (mut scene, feed) = (flat_scene(), Image::filled(8, 8, Color::NAVY).unwrap());
    scene.add(&TextureCamera::new(Camera::default(), &feed), pos(0.0, 0.0, 2.0));
    scene.add(&Mesh::plane(4.0, 4.0).unlit().map(&feed), ORIGIN);
    scene.add(&Mesh::plane(9.0, 9.0).unlit().color(Color::TEAL), pos(0.0, 0.0, -1.0));
    assert_near(middle(&shoot(&mut scene)), Color::TEAL);
}
