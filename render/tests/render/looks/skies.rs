//! Skies as backgrounds and as lights, and probes in their place.

use std::f32::consts::FRAC_PI_2;

use playhouse_math::{ORIGIN, pos, vec3};
use playhouse_render::looks::{Panorama, Probe, Sky};
use playhouse_render::{
    Antialiasing, Camera, Color, Image, Light, Material, Mesh, Mirror, Scene, ToneMapping,
};

use super::{Both, assert_within, radiance, void, yard};

/// Red towards -Z, green towards +X, blue towards +Z and grey towards -X.
fn compass() -> Panorama {
    let colors = [[0.5; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    Panorama::from_bytes(&radiance(64, 32, |x, _| colors[(x as usize + 8) / 16 % 4])).unwrap()
}

#[test]
fn an_even_sky_gives_back_what_a_white_surface_takes_at_any_roughness() {
    let (mut both, mut scene, grey) = (Both::new(), void(), Color::hex(0x808080));
    scene.looks.sky = Some(Sky::gradient(grey, grey, grey).hidden());
    let metal = Material::standard().metalness(1.0);
    let materials =
        [Material::lambert(), Material::standard(), metal.clone(), metal.roughness(0.2)];
    let places = [-2.4, -0.8, 0.8, 2.4].map(|x| vec3(x, 0.0, 0.0));
    for (material, place) in materials.into_iter().zip(places) {
        scene.add(&Mesh::sphere(0.7).material(material), place);
    }
    let shot = both.shoot(&mut scene);
    places.into_iter().for_each(|place| assert_within(1, shot.at(place), [128; 3]));
    assert_eq!(shot.pixel(0, 0), [0x10, 0x18, 0x28]);
    assert_eq!(both.cpu.stats().lights, 1);
}

#[test]
fn a_panorama_is_the_background_shows_in_metal_and_turns() {
    let (mut both, mut scene) = (Both::new(), void());
    scene.looks.sky = Some(Sky::panorama(&compass()));
    scene.add(&Mesh::sphere(1.0).flat_shading().metalness(1.0).roughness(0.0), ORIGIN);
    let shot = both.shoot(&mut scene);
    assert_within(1, shot.pixel(80, 5), [255, 0, 0]);
    assert_within(12, shot.at(ORIGIN), [0, 0, 255]);
    assert!(shot.at(vec3(0.65, 0.0, 0.76))[1] > 240);

    scene.looks.sky = Some(Sky::panorama(&compass()).rotation(FRAC_PI_2).intensity(0.5));
    both.each(|renderer| renderer.set_antialiasing(Antialiasing::Msaa4));
    assert_within(1, both.shoot(&mut scene).pixel(80, 5), [0, 188, 0]);
}

#[test]
fn a_small_bright_sun_lights_matte_surfaces_as_a_directional_light_does() {
    // Two texels by two, towards +Z, with 2 as their light on a surface that faces them.
    let texel = std::f32::consts::PI / 64.0;
    let sun = |x, y| {
        [f32::from((95..97).contains(&x) && (31..33).contains(&y)) * 0.5 / (texel * texel); 3]
    };
    let (mut both, mut scene) = (Both::new(), void());
    scene.add(&Mesh::sphere(2.0).segments(48).material(Material::lambert()), ORIGIN);
    scene.looks.sky =
        Some(Sky::panorama(&Panorama::from_bytes(&radiance(128, 64, sun)).unwrap()).hidden());
    let by_sky = both.shoot(&mut scene);
    scene.looks.sky = None;
    scene.add(&Light::directional().intensity(2.0), ORIGIN);
    let by_light = both.plain(&mut scene);
    for point in [vec3(0.0, 0.0, 2.0), vec3(1.2, 0.0, 1.6), vec3(0.0, -1.2, 1.6)] {
        assert_within(4, by_sky.at(point), by_light.at(point));
    }
}

#[test]
fn an_ordinary_image_is_read_as_srgb_and_tone_mapped() {
    let image =
        Image::from_fn(8, 8, |_, y| if y < 4 { Color::CORAL } else { Color::TEAL }).unwrap();
    let (mut both, mut scene) = (Both::new(), void());
    scene.looks.sky = Some(Sky::panorama(&Panorama::from_image(&image).unwrap()));
    assert_within(1, both.shoot(&mut scene).pixel(80, 0), [255, 127, 80]);
    for hdr in [false, true] {
        (scene.environment.tone_mapping, scene.looks.hdr) = (ToneMapping::Agx, hdr);
        let [r, g, b, _] = Color::CORAL.to_linear();
        let [r, g, b] = ToneMapping::Agx.apply([r, g, b]);
        let [r, g, b, _] = Color::from_linear([r, g, b, 1.0]).to_rgba8().map(i32::from);
        assert_within(1, both.shoot(&mut scene).pixel(80, 0), [r, g, b]);
    }
}

#[test]
fn daylight_follows_the_sun_from_blue_through_red_to_night() {
    let (mut both, mut scene) = (Both::new(), void());
    scene.looks.sky = Some(Sky::daylight());
    scene.add(&Mirror::new(1.0, 1.0), vec3(2.0, 1.0, 0.0));
    let light = scene.add(&Light::directional(), ORIGIN);
    let mut under = |height: f32| {
        scene.set_matrix(light, &pos(0.0, height, -1.0).looking_at(ORIGIN).matrix()).unwrap();
        both.shoot(&mut scene)
    };
    let [noon, sunset, night] = [3.0, 0.05, -1.0].map(&mut under);
    let ([r, _, b], [evening_r, _, evening_b]) = (noon.pixel(60, 5), sunset.pixel(60, 55));
    assert!(b > r + 30 && evening_r > evening_b + 60, "{r} {b} {evening_r} {evening_b}");
    assert!(night.pixel(60, 5).iter().all(|&channel| channel < 60));
    assert_eq!(sunset.at(vec3(0.0, 5.0, -94.0)), [255; 3]);
}

/// A closed red room with thin walls under a white sky, seen from inside.
fn room() -> Scene {
    let mut scene = yard();
    scene.clear();
    scene.looks.sky = Some(Sky::gradient(Color::WHITE, Color::WHITE, Color::WHITE));
    scene.set_camera(Camera::perspective(70.0), &pos(0.0, 0.0, 1.9));
    scene.add(&Mesh::cube(4.0).color(Color::hex(0xe06060)).double_sided(), ORIGIN);
    scene.add(&Mesh::sphere(0.5), vec3(-0.8, -0.5, -1.0));
    scene.add(&Mesh::sphere(0.5).metalness(1.0).roughness(0.1), vec3(0.8, -0.5, -1.0));
    scene
}

#[test]
fn a_probe_keeps_the_sky_out_of_a_room_and_bounces_its_lamp() {
    let (mut both, mut scene, ball) = (Both::new(), room(), vec3(-0.8, -0.5, -1.0));
    assert!(both.plain(&mut scene).at(ball)[1] > 240);
    let probe = scene.add(&Probe::new(4.0, 4.0, 4.0), ORIGIN);
    assert_eq!(both.plain(&mut scene).at(ball), [0; 3]);

    // The lamp is behind the ball, whose front takes only what the walls give back.
    let lamp = scene.add(&Light::point().intensity(6.0), vec3(0.0, 1.0, -1.5));
    let [r, g, _] = both.shoot(&mut scene).at(vec3(-0.8, -0.7, -0.55));
    assert!(r > 80 && r > 2 * g, "{r} {g}");

    scene.update(probe, &Probe::new(4.0, 4.0, 4.0).fixed()).unwrap();
    scene.remove(lamp).unwrap();
    assert!(both.plain(&mut scene).at(ball)[0] > 80);
    let mut again = Probe::new(4.0, 4.0, 4.0).fixed();
    again.recapture();
    scene.update(probe, &again).unwrap();
    assert_eq!(both.plain(&mut scene).at(ball), [0; 3]);

    scene.set_camera(Camera::default(), &pos(0.0, 0.0, 8.0));
    assert_within(8, both.shoot(&mut scene).at(ORIGIN), [0xe0, 0x60, 0x60]);
}

#[test]
fn a_probe_shows_each_wall_on_its_own_side() {
    let (mut both, mut scene) = (Both::new(), void());
    let walls = [
        (vec3(7.0, 0.0, 0.0), Color::RED, vec3(0.66, 0.0, 0.75)),
        (vec3(0.0, 7.0, 0.0), Color::LIME, vec3(0.0, 0.66, 0.75)),
        (vec3(0.0, 0.0, 7.0), Color::BLUE, vec3(0.0, 0.0, 1.0)),
        (vec3(-7.0, 0.0, 0.0), Color::YELLOW, vec3(-0.66, 0.0, 0.75)),
        (vec3(0.0, -7.0, 0.0), Color::AQUA, vec3(0.0, -0.66, 0.75)),
    ];
    for (place, color, _) in walls {
        scene.add(
            &Mesh::cube(1.0).unlit().color(color),
            playhouse_math::Transform::at(place)
                .with_scale(place.map(|along| if along == 0.0 { 8.0 } else { 0.1 })),
        );
    }
    scene.add(&Mesh::sphere(1.0).segments(48).flat_shading().metalness(1.0).roughness(0.0), ORIGIN);
    scene.add(&Probe::new(14.0, 14.0, 14.0), ORIGIN);
    let shot = both.shoot(&mut scene);
    for (_, color, point) in walls {
        let [r, g, b, _] = color.to_rgba8().map(i32::from);
        assert_within(40, shot.at(point), [r, g, b]);
    }
}
