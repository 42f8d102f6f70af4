//! Light units, falloff, fog and tone mapping, against their formulas.

use std::f32::consts::PI;

use playhouse_math::{ORIGIN, Rng, Transform, pos, vec2, vec3};
use playhouse_render::{Camera, Color, Fog, Light, Material, Mesh, Scene, ToneMapping};

use super::stage::{
    HEIGHT, WIDTH, assert_near, flat_scene, lying, middle, renderer, shoot, shoot_with,
};

fn grey(linear: f32) -> Color {
    Color::from_linear([linear, linear, linear, 1.0])
}

/// A white wall, placed so that the middle pixel shows the origin.
fn wall(material: Material) -> Scene {
    let mut scene = flat_scene();
    scene.set_camera(scene.camera().0, &pos(-0.05, 0.05, 10.0));
    scene.add(&Mesh::plane(20.0, 20.0).material(material), ORIGIN);
    scene
}

fn lit_by(light: Light, place: Transform) -> [u8; 4] {
    let mut scene = wall(Material::lambert());
    scene.add(&light, place);
    middle(&shoot(&mut scene))
}

#[test]
fn each_light_follows_its_formula() {
    let (ahead, slanted) = (pos(0.0, 0.0, 2.0), pos(0.0, 4.0, 3.0).looking_at(ORIGIN));
    assert_near(lit_by(Light::ambient(), ahead), grey(1.0 / PI));
    assert_near(lit_by(Light::hemisphere().ground(Color::BLACK), slanted), grey(0.5 / PI));
    assert_near(lit_by(Light::directional().intensity(2.0), slanted), grey(1.2 / PI));
    assert_near(lit_by(Light::point().intensity(6.0), ahead), grey(1.5 / PI));
    assert_near(lit_by(Light::point().intensity(8.0).decay(3.0), ahead), grey(1.0 / PI));
    assert_near(lit_by(Light::point().decay(0.0).distance(4.0), ahead), grey(225.0 / 256.0 / PI));
    assert_near(lit_by(Light::spot().decay(1.0).angle(0.3), ahead), grey(0.5 / PI));
    assert_near(lit_by(Light::spot().angle(0.3), pos(1.0, 0.0, 2.0)), Color::BLACK);
    assert_near(lit_by(Light::ambient().hidden(), ahead), Color::BLACK);
}

#[test]
fn without_a_light_only_emissive_and_basic_materials_show() {
    let shot = |material| middle(&shoot(&mut wall(material)));
    assert_near(shot(Material::standard()), Color::BLACK);
    assert_near(
        shot(Material::standard().emissive(Color::WHITE).emissive_intensity(0.5)),
        grey(0.5),
    );
    assert_near(shot(Material::basic().color(Color::TEAL)), Color::TEAL);
}

#[test]
fn a_white_standard_surface_in_even_light_keeps_all_its_energy() {
    for (metalness, roughness) in [(0.0, 1.0), (0.0, 0.1), (1.0, 0.5), (0.5, 0.8)] {
        let mut scene = wall(Material::standard().metalness(metalness).roughness(roughness));
        scene.add(&Light::ambient().intensity(PI / 2.0), ORIGIN);
        assert_near(middle(&shoot(&mut scene)), grey(0.5));
    }
}

#[test]
fn of_three_hundred_lights_none_is_dropped_at_any_pixel() {
    let (mut scene, mut rng) = (flat_scene(), Rng::from_name("lights"));
    let pose = pos(0.0, 3.0, 6.0).looking_at(ORIGIN);
    scene.set_camera(Camera::default(), &pose);
    scene.add(&Mesh::plane(40.0, 40.0).material(Material::lambert()), lying(ORIGIN));
    let lights: Vec<_> = (0..300)
        .map(|_| (vec3(rng.range(-9.0..9.0), 0.8, rng.range(-9.0..9.0)), rng.range(1.0..3.0)))
        .collect();
    for (index, &(place, distance)) in lights.iter().enumerate() {
        let light = if index % 2 == 0 {
            Light::point()
        } else {
            Light::spot().angle(0.3 + distance / 3.0).penumbra(1.0)
        };
        scene.add(&light.intensity(0.3).distance(distance), lying(place));
    }
    let mut renderer = renderer();
    let picture = shoot_with(&mut renderer, &mut scene);
    assert_eq!(renderer.stats().lights, 300);

    let view = Camera::default().view(&pose, vec2(WIDTH as f32, HEIGHT as f32));
    for (x, y) in (0..WIDTH).step_by(3).flat_map(|x| (25..HEIGHT).step_by(3).map(move |y| (x, y))) {
        let ray = view.logical_to_ray(vec2(x as f32 + 0.5, y as f32 + 0.5));
        let point = ray.origin - ray.direction * ray.origin.y / ray.direction.y;
        let arriving = lights.iter().enumerate().map(|(index, &(place, distance))| {
            let squared = (place - point).norm_squared();
            let (cos, share) = (0.8 / squared.sqrt(), squared / (distance * distance));
            let edge = playhouse_math::float::cos(0.3 + distance / 3.0);
            let t =
                if index % 2 == 0 { 1.0 } else { ((cos - edge) / (1.0 - edge)).clamp(0.0, 1.0) };
            let window = (1.0 - share * share).max(0.0);
            0.3 * cos / squared * window * window * t * t * (3.0 - 2.0 * t)
        });
        assert_near(picture.pixel(x, y).unwrap().to_rgba8(), grey(arriving.sum::<f32>() / PI));
    }
}

#[test]
fn fog_follows_its_formula_unless_the_material_opts_out() {
    for fog in [Fog::linear(Color::RED, 4.0, 20.0), Fog::exponential(Color::RED, 0.08)] {
        for (takes_fog, amount) in [(true, fog.amount(10.0)), (false, 0.0)] {
            let mut material = Material::basic().color(Color::BLUE);
            material.fog = takes_fog;
            let mut scene = wall(material);
            scene.environment.fog = Some(fog);
            assert_near(middle(&shoot(&mut scene)), Color::rgb(amount, 0.0, 1.0 - amount));
        }
    }
    assert_eq!(Fog::linear(Color::RED, 5.0, 15.0).amount(10.0), 0.5);
}

#[test]
fn tone_mapping_follows_its_formula() {
    for mapping in
        [ToneMapping::None, ToneMapping::Reinhard, ToneMapping::Aces, ToneMapping::Neutral]
    {
        for exposure in [0.1, 1.0, 6.0] {
            let mut scene = wall(Material::basic().color(Color::from_linear([0.9, 0.4, 0.1, 1.0])));
            (scene.environment.tone_mapping, scene.environment.exposure) = (mapping, exposure);
            let [r, g, b] = mapping.apply([0.9, 0.4, 0.1].map(|channel| channel * exposure));
            assert_near(middle(&shoot(&mut scene)), Color::from_linear([r, g, b, 1.0]));
        }
    }
    assert_eq!(ToneMapping::Reinhard.apply([1.0, 3.0, 0.0]), [0.5, 0.75, 0.0]);
}
