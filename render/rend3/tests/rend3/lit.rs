//! Under light the formulas differ a little, so silhouettes and lit sides are compared.

use std::cell::RefCell;

use playhouse_math::{ORIGIN, Vec3, pos, vec3};
use playhouse_render::{Color, Image, Light, Material, Mesh, RenderFeature, Scene, Side};

use crate::{Pair, arrange, backend, both_profiles, renderer, stage, swatch};

fn sunlit(from: Vec3) -> Scene {
    let mut scene = stage();
    scene.add(&Light::ambient().intensity(0.4), ORIGIN);
    let sun = Light::directional().intensity(2.5).cast_shadow();
    scene.add(&sun, pos(from.x, from.y, from.z).looking_at(ORIGIN));
    scene
}

#[test]
fn the_side_towards_the_light_is_the_bright_one() {
    let Some(mut rend3) = backend().map(renderer) else { return };
    for (from, bright, dark) in [
        (vec3(5.0, 0.0, 0.0), (110, 60), (50, 60)),
        (vec3(-5.0, 0.0, 0.0), (50, 60), (110, 60)),
        (vec3(0.0, 5.0, 0.0), (80, 30), (80, 95)),
    ] {
        let mut scene = sunlit(from);
        scene.add(&Mesh::sphere(2.0), ORIGIN);
        let pair = Pair::of(&mut rend3, &mut scene);
        pair.assert_same_silhouette();
        let level = |(x, y)| pair.drawn.pixel(x, y).unwrap().g;
        assert!(level(bright) > level(dark) + 0.3, "lit from {from:?}");
    }
}

#[test]
fn materials_are_as_bright_as_on_the_cpu() {
    let ball = || Mesh::sphere(0.7).color(Color::CORAL);
    let bumps = Image::filled(2, 2, Color::rgb8(200, 190, 215)).unwrap();
    let meshes = [
        ball().roughness(0.6),
        ball().material(Material::lambert().color(Color::TEAL)),
        ball().emissive(Color::hex(0x006000)),
        ball().segments(6).flat_shading(),
        ball().material(Material::standard().side(Side::Back)),
        Mesh::cube(1.0).map(swatch()),
        Mesh::plane(1.4, 1.4).material(Material::lambert().normal_map(bumps)),
    ];
    let mut scene = sunlit(vec3(3.0, 5.0, 4.0));
    arrange(&mut scene, meshes);
    scene.add(&ball(), pos(2.5, -0.9, 0.0).with_scale(vec3(-1.0, 0.5, 1.0)));
    for mut rend3 in both_profiles().map(renderer) {
        let pair = Pair::of(&mut rend3, &mut scene);
        pair.assert_same_silhouette();
        pair.assert_close(8, 0.02);
    }
}

#[test]
fn shadows_fall_where_they_do_on_the_cpu_and_only_when_asked_for() {
    let Some(mut rend3) = backend().map(|b| renderer(b.shadow_distance(12.0))) else { return };
    for from in [vec3(3.0, 5.0, -2.0), vec3(0.0, 5.0, 0.0)] {
        let mut scene = sunlit(from);
        scene.add(&Light::directional().intensity(0.3), pos(-3.0, 3.0, 0.0).looking_at(ORIGIN));
        scene.add(&Mesh::cuboid(6.0, 0.2, 5.0).shadows(), pos(0.0, -1.5, 0.0));
        scene.add(&Mesh::cuboid(2.5, 0.5, 2.5).shadows(), pos(0.5, 0.5, 0.0));
        let mut lit_pixels = Vec::new();
        for shadows in [false, true, false] {
            scene.environment.shadows = shadows;
            let pair = Pair::of(&mut rend3, &mut scene);
            pair.assert_close(24, 0.03);
            lit_pixels.push(pair.drawn.pixels().rgba().iter().filter(|p| p[1] > 180).count());
        }
        assert!(lit_pixels[1] + 300 < lit_pixels[0], "no shadow from {from:?}: {lit_pixels:?}");
        assert_eq!(lit_pixels[0], lit_pixels[2]);
    }
    assert_eq!(rend3.missed_features(), []);
}

#[test]
fn ground_beyond_the_shadow_distance_is_lit() {
    let mut scene = sunlit(vec3(0.0, 2.0, 5.0));
    scene.environment.shadows = true;
    let ground = Mesh::cuboid(6.0, 0.2, 20.0).material(Material::lambert());
    scene.add(&ground.shadows(), pos(0.0, -1.0, -8.0));
    for backend in both_profiles() {
        Pair::of(&mut renderer(backend.shadow_distance(4.0)), &mut scene).assert_close(8, 0.02);
    }
}

#[test]
fn too_many_directional_lights_are_refused_and_drawing_goes_on_without_them() {
    let Some(mut rend3) = backend().map(renderer) else { return };
    let mut scene = sunlit(vec3(3.0, 5.0, 4.0));
    let gone = scene.add(&Mesh::cube(1.0), pos(2.5, 0.0, 0.0));
    rend3.draw(&mut scene).unwrap();
    scene.remove(gone).unwrap();
    scene.add(&Mesh::sphere(1.5).material(Material::lambert()), ORIGIN);
    let extra: Vec<_> = (0..16).map(|_| scene.add(&Light::directional(), ORIGIN)).collect();
    let refusal = rend3.draw(&mut scene).unwrap_err().to_string();
    assert!(refusal.contains("17 directional lights and at most 16"), "{refusal}");
    extra.into_iter().for_each(|light| scene.remove(light).unwrap());
    Pair::of(&mut rend3, &mut scene).assert_close(8, 0.02);
}

/// Keeps the warnings that each thread logs.
struct Warnings;

thread_local!(static WARNINGS: RefCell<Vec<String>> = RefCell::default());

impl log::Log for Warnings {
    fn enabled(&self, _: &log::Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &log::Record<'_>) {
        if record.target().starts_with("playhouse") {
            WARNINGS.with_borrow_mut(|all| all.push(record.args().to_string()));
        }
    }

    fn flush(&self) {}
}

#[test]
fn what_rend3_cannot_draw_is_named_once() {
    let Some(mut rend3) = backend().map(renderer) else { return };
    log::set_logger(&Warnings).unwrap();
    log::set_max_level(log::LevelFilter::Warn);
    let mut scene = sunlit(vec3(3.0, 5.0, 4.0));
    scene.environment.shadows = true;
    for light in [Light::point(), Light::spot(), Light::hemisphere()] {
        scene.add(&light, pos(0.0, 0.0, 3.0));
    }
    scene.add(&Mesh::cube(1.0).wireframe().layer(2), ORIGIN);
    scene.add(&Mesh::cube(1.0).shadows(), pos(2.0, 0.0, 0.0));
    for _ in 0..2 {
        rend3.draw(&mut scene).unwrap();
    }
    use RenderFeature::*;
    let expected = [PointLights, SpotLights, HemisphereLights, ShadowFlags, Wireframe, Layers];
    assert_eq!(rend3.missed_features(), expected);
    let warnings = WARNINGS.take();
    assert_eq!(warnings.len(), expected.len(), "{warnings:?}");
    assert!(warnings.iter().all(|warning| warning.contains("rend3")), "{warnings:?}");
}
