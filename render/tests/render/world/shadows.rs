//! Who casts, who receives, and how well.

use playhouse_math::{ORIGIN, Rng, Transform, pos, vec3};
use playhouse_render::looks::Looks;
use playhouse_render::{AlphaMode, Camera, Image, ImageTolerance, Light, Material, Mesh, Scene};

use super::stage::{
    bars, flat_scene, lying, random_place, renderer, seen, shoot, shoot_with, studio,
};

/// A floor under a light that shines down at 45 degrees from -X, seen from above.
fn yard(light: Light, floor: Mesh) -> Scene {
    let mut scene = flat_scene();
    scene.environment.shadows = true;
    scene.set_camera(Camera::default(), &pos(0.0, 8.0, 2.0).looking_at(ORIGIN));
    scene.add(&light.intensity(2.0).decay(0.0), pos(-6.0, 6.0, 0.0).looking_at(ORIGIN));
    scene.add(&floor, lying(ORIGIN));
    scene
}

#[test]
fn a_shadow_needs_the_scene_the_light_the_caster_and_the_receiver_to_agree() {
    for (light, missing) in [Light::directional(), Light::spot()]
        .iter()
        .flat_map(|light| (0..5).map(move |at| (light, at)))
    {
        let (mut light, mut floor, mut ball) =
            (light.clone(), Mesh::plane(20.0, 20.0), Mesh::sphere(0.5));
        (light.cast_shadow, floor.receive_shadow, ball.cast_shadow) =
            (missing != 1, missing != 2, missing != 3);
        let mut scene = yard(light, floor);
        scene.environment.shadows = missing != 4;
        scene.add(&ball, pos(-2.0, 2.0, 0.0));
        assert_eq!(
            seen(&shoot(&mut scene), &scene, ORIGIN)[0] == 0,
            missing == 0,
            "without {missing}"
        );
    }
}

#[test]
fn surfaces_do_not_shadow_themselves() {
    let slab = Mesh::cuboid(9.0, 9.0, 0.1);
    for light in [Light::directional(), Light::spot()] {
        for floor in [slab.clone(), Mesh::plane(9.0, 9.0).double_sided()] {
            let shadowed = shoot(&mut yard(light.clone().cast_shadow(), floor.clone().shadows()));
            let plain = shoot(&mut yard(light.clone(), floor));
            assert!(shadowed.compare(&plain, ImageTolerance::default()).matches);
        }
    }
}

#[test]
fn directional_shadows_reach_as_far_as_the_camera_sees() {
    let mut scene =
        yard(Light::directional().cast_shadow(), Mesh::plane(2000.0, 2000.0).receive_shadow());
    scene.set_camera(Camera::default(), &pos(0.0, 2.0, 0.0));
    let mut renderer = renderer();
    renderer.resize(320, 720);
    let places = [(0.0, 5.0), (-2.0, 14.0), (4.0, 50.0), (-25.0, 200.0)];
    for (x, depth) in places {
        let size = depth / 12.0;
        scene.add(
            &Mesh::cuboid(size, 0.05, size * 4.0).cast_shadow(),
            pos(x - size * 3.0, size * 3.0, -depth),
        );
    }
    let picture = shoot_with(&mut renderer, &mut scene);
    for (x, depth) in places {
        assert_eq!(seen(&picture, &scene, vec3(x, 0.0, -depth))[0], 0, "at {depth} m");
        assert!(
            seen(&picture, &scene, vec3(x + depth / 9.0, 0.0, -depth))[0] > 100,
            "at {depth} m"
        );
    }
}

#[test]
fn a_caster_out_of_view_still_casts() {
    let mut scene =
        yard(Light::directional().cast_shadow(), Mesh::plane(20.0, 20.0).receive_shadow());
    scene.add(&Mesh::cube(2.0).cast_shadow(), pos(-300.0, 300.0, 0.0));
    assert_eq!(seen(&shoot(&mut scene), &scene, ORIGIN)[0], 0);
}

#[test]
fn shadow_edges_hold_still_as_the_camera_slides() {
    let mut scene =
        yard(Light::directional().cast_shadow(), Mesh::plane(900.0, 900.0).receive_shadow());
    // The far caster makes the map follow the camera.
    for place in [pos(-20.0, 20.0, 0.0), pos(300.0, 1.0, 300.0)] {
        scene.add(&Mesh::sphere(1.5).cast_shadow(), place);
    }
    let mut after = |pixels: u32| {
        scene.set_camera(Camera::orthographic(9.6), &lying(vec3(pixels as f32 / 10.0, 5.0, 0.0)));
        let picture = shoot(&mut scene);
        Image::from_fn(60, 60, |x, y| picture.pixel(x + 50 - pixels, y + 18).unwrap()).unwrap()
    };
    let first = after(0);
    assert!(first.pixel(30, 30).unwrap().r == 0.0 && first.pixel(0, 0).unwrap().r > 0.5);
    for pixels in [1, 7, 23, 48] {
        assert!(after(pixels).compare(&first, ImageTolerance::default()).matches, "after {pixels}");
    }
}

#[test]
fn a_mask_cuts_holes_in_the_shadow() {
    let mut scene =
        yard(Light::directional().cast_shadow(), Mesh::plane(20.0, 20.0).receive_shadow());
    let fence = Material::standard().map(bars()).alpha_mode(AlphaMode::Mask(0.5)).double_sided();
    scene.add(&Mesh::plane(4.0, 4.0).material(fence).cast_shadow(), lying(vec3(-20.0, 20.0, 0.0)));
    let picture = shoot(&mut scene);
    let dark = [-1.5, -0.5, 0.5, 1.5].map(|x| seen(&picture, &scene, vec3(x, 0.0, 0.0))[0] == 0);
    assert_eq!(dark, [false, true, false, true]);
}

#[test]
fn maps_are_drawn_again_only_when_a_caster_changes() {
    let (mut scene, mut renderer) = (studio(), renderer());
    scene.add(&Mesh::cube(4.0).cast_shadow(), ORIGIN);
    let [caster, other] =
        [Mesh::sphere(0.3).cast_shadow(), Mesh::sphere(0.3)].map(|ball| scene.add(&ball, ORIGIN));
    let mut draws_after_moving = |handle| {
        scene.set_matrix(handle, &Transform::at(vec3(0.1, 0.0, 0.0)).matrix()).unwrap();
        renderer.draw(&mut scene).unwrap();
        renderer.stats().shadow_draw_calls
    };
    assert_eq!([other, other, caster, caster].map(&mut draws_after_moving), [2, 0, 2, 0]);
}

#[test]
fn lights_past_the_limit_of_maps_still_shine() {
    let (mut scene, mut renderer) = (studio(), renderer());
    scene.add(&Mesh::cube(1.0).shadows(), ORIGIN);
    for x in 0..40_u8 {
        scene.add(&Light::spot().cast_shadow(), lying(vec3(f32::from(x) / 10.0, 3.0, 0.0)));
    }
    renderer.set_shadow_size(1);
    renderer.draw(&mut scene).unwrap();
    assert_eq!((renderer.stats().lights, renderer.stats().shadow_draw_calls), (42, 32));
}

#[test]
fn maps_patched_round_scattered_movers_equal_maps_drawn_whole() {
    for (size, fading) in [(64, false), (512, true), (1024, false)] {
        let (mut scene, mut patched, mut rng) = (studio(), renderer(), Rng::new(u64::from(size)));
        patched.set_shadow_size(size);
        scene.looks = Looks::default().point_shadows(true).fading_shadows(fading);
        scene.add(&Light::point().intensity(9.0).cast_shadow(), vec3(0.5, 2.5, 0.0));
        let mut place = || random_place(&mut rng).with_scale(vec3(0.3, 0.3, 0.3));
        let shapes = [Mesh::cube(1.0), Mesh::sphere(0.7).segments(5).opacity(0.6)];
        let things: Vec<_> =
            (0..120).map(|at| scene.add(&shapes[at % 2].clone().shadows(), place())).collect();
        for step in 0..4 {
            patched.draw(&mut scene).unwrap();
            for &thing in things.iter().skip(step).step_by(17) {
                scene.set_matrix(thing, &place().matrix()).unwrap();
            }
        }
        let (picture, mut whole) = (shoot_with(&mut patched, &mut scene), renderer());
        whole.set_shadow_size(size);
        assert!(picture == shoot_with(&mut whole, &mut scene), "maps of {size} texels are stale");
    }
}
