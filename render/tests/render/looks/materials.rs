//! The physical part of a material, and anisotropic filtering.

use playhouse_math::{ORIGIN, pos, vec3};
use playhouse_render::looks::Sky;
use playhouse_render::{
    Antialiasing, Camera, Color, Geometry, Image, Light, Material, Mesh, Physical, Scene, Texture,
    TextureFilter,
};

use super::{Both, assert_within, void};

fn under_white_sky() -> Scene {
    let mut scene = void();
    scene.looks.sky = Some(Sky::gradient(Color::WHITE, Color::WHITE, Color::WHITE).hidden());
    scene
}

#[test]
fn a_default_physical_part_changes_nothing() {
    let (mut both, mut scene) = (Both::new(), void());
    scene.add(&Light::hemisphere(), ORIGIN);
    scene.add(&Light::point().intensity(30.0), vec3(2.0, 2.0, 4.0));
    let mut ball = Mesh::sphere(2.0).color(Color::TEAL).roughness(0.4).metalness(0.3);
    let handle = scene.add(&ball, ORIGIN);
    let plain = both.plain(&mut scene);
    ball.material.physical = Some(Box::new(Physical::default()));
    scene.update(handle, &ball).unwrap();
    let shot = both.shoot(&mut scene);
    (0..160).for_each(|x| assert_within(1, shot.pixel(x, 50), plain.pixel(x, 50)));
}

#[test]
fn the_index_the_specular_share_and_a_coat_set_what_black_reflects() {
    let (mut both, mut scene) = (Both::new(), under_white_sky());
    let black = || Material::standard().color(Color::BLACK).roughness(0.0);
    let cases = [
        (black(), 0.04),
        (black().ior(3.0), 0.25),
        (black().ior(3.0).specular(0.4), 0.1),
        (black().specular(0.0), 0.0),
        (black().specular(0.0).clearcoat(0.5, 0.0), 0.02),
        (black().clearcoat(1.0, 0.0), 0.0784),
    ];
    let ball = scene.add(&Mesh::default(), ORIGIN);
    for (material, reflected) in cases {
        scene.update(ball, &Mesh::sphere(2.0).material(material)).unwrap();
        let light = both.shoot(&mut scene).light(ORIGIN);
        assert!((light - reflected).abs() < 0.004, "{light} is not {reflected}");
    }
}

#[test]
fn every_physical_map_is_read() {
    let (mut both, mut scene) = (Both::new(), under_white_sky());
    scene.add(&Light::directional().intensity(2.0), pos(1.0, 1.0, 2.0).looking_at(ORIGIN));
    scene.add(&Mesh::cube(2.0).color(Color::ORANGE), vec3(0.5, 0.0, -4.0));
    let ramp = Image::from_fn(8, 8, |x, y| {
        Color::rgba(x as f32 / 7.0, y as f32 / 7.0, 0.9, x as f32 / 7.0)
    })
    .unwrap();
    let base = Material::glass()
        .transmission(0.6)
        .roughness(0.2)
        .ior(2.0)
        .thickness(1.0)
        .clearcoat(1.0, 0.6);
    let mut ball =
        Mesh::sphere(2.0).color(Color::SILVER).material(base.attenuation(Color::TEAL, 1.0));
    let handle = scene.add(&ball, ORIGIN);
    let mut last = both.shoot(&mut scene).image;
    let maps: [fn(&mut Physical) -> &mut Option<Texture>; 6] = [
        |it| &mut it.thickness_map,
        |it| &mut it.transmission_map,
        |it| &mut it.specular_color_map,
        |it| &mut it.clearcoat_normal_map,
        |it| &mut it.clearcoat_roughness_map,
        |it| &mut it.clearcoat_map,
    ];
    for map in maps.into_iter().chain([(|it| &mut it.specular_map) as fn(&mut Physical) -> &mut _])
    {
        *map(ball.material.physical_mut()) = Some(ramp.clone().into());
        scene.update(handle, &ball).unwrap();
        let image = both.shoot(&mut scene).image;
        assert_ne!(std::mem::replace(&mut last, image.clone()), image);
    }
}

/// A wall that is white on the left and black on the right.
fn before_a_wall() -> Scene {
    let mut scene = void();
    scene.add(&Mesh::plane(6.0, 6.0).unlit(), vec3(-3.0, 0.0, -3.0));
    scene.add(&Mesh::plane(6.0, 6.0).unlit().color(Color::BLACK), vec3(3.0, 0.0, -3.0));
    scene
}

#[test]
fn glass_shows_tints_and_blurs_what_is_behind_it() {
    let (mut both, mut scene) = (Both::new(), before_a_wall());
    scene
        .add(&Mesh::plane(1.0, 1.0).unlit().color(Color::BLUE).opacity(0.99), vec3(1.0, 1.0, -1.0));
    let pane = scene.add(&Mesh::default(), ORIGIN);
    let mut through = |material: Material| {
        scene.update(pane, &Mesh::plane(4.0, 4.0).material(material)).unwrap();
        both.shoot(&mut scene)
    };
    let (left, right) = (vec3(-0.2, 0.0, 0.0), vec3(0.2, 0.0, 0.0));
    let clear = through(Material::glass());
    assert_within(1, clear.at(left), [250; 3]);
    assert_eq!(clear.at(right), [0; 3]);
    assert!(clear.at(vec3(1.0, 1.0, -1.0))[2] > 240);
    assert_within(1, through(Material::glass().color(Color::RED)).at(left), [250, 0, 0]);
    let frosted = through(Material::glass().roughness(0.6));
    assert!(frosted.at(left)[0] < 235 && frosted.at(right)[0] > 80);
    let stripes = Image::from_fn(16, 1, |x, _| Color::rgb(0.0, (x % 2) as f32, 0.0)).unwrap();
    let stripes = Texture::new(stripes).filter(TextureFilter::Nearest);
    let etched = through(Material::glass().roughness(0.6).metalness_roughness_map(stripes));
    assert!(etched.at(vec3(0.12, 0.0, 0.0))[0] == 0 && etched.at(vec3(0.37, 0.0, 0.0))[0] > 60);
    let half = Color::from_linear([0.5, 0.5, 0.5, 1.0]);
    let thick = through(Material::glass().thickness(0.2).attenuation(half, 0.1));
    assert!((thick.light(left) - 0.24).abs() < 0.01);
}

#[test]
fn thick_glass_bends_light_and_a_model_scales_its_thickness() {
    let (mut both, mut scene) = (Both::new(), before_a_wall());
    both.each(|renderer| renderer.set_antialiasing(Antialiasing::Msaa4));
    let ball = Mesh::sphere(1.5).material(Material::glass().ior(2.5).thickness(6.0));
    let handle = scene.add(&ball, ORIGIN);
    let lens = both.shoot(&mut scene);
    assert!(lens.at(vec3(0.8, 0.0, 1.27))[0] > 180 && lens.at(vec3(-0.8, 0.0, 1.27))[0] < 30);

    scene.remove(handle).unwrap();
    let small = Mesh::custom(Geometry::sphere(0.5).to_mesh_data()).unwrap();
    scene.add(
        &small.material(Material::glass().ior(2.5).thickness(2.0)),
        pos(0.0, 0.0, 0.0).with_scale(vec3(3.0, 3.0, 3.0)),
    );
    let scaled = both.shoot(&mut scene);
    (60..100).step_by(7).for_each(|x| assert_within(2, scaled.pixel(x, 60), lens.pixel(x, 60)));
}

#[test]
fn anisotropy_keeps_a_slanted_floor_sharp() {
    let (mut both, mut scene) = (Both::new(), void());
    scene.set_camera(Camera::perspective(50.0), &pos(0.0, 1.0, 0.0));
    let stripes =
        Image::from_fn(32, 32, |x, _| if x < 16 { Color::WHITE } else { Color::BLACK }).unwrap();
    scene.add(
        &Mesh::cuboid(64.0, 0.01, 64.0).unlit().map(Texture::new(stripes).repeat(64.0, 64.0)),
        ORIGIN,
    );
    let contrast = |renderer: &mut playhouse_render::Renderer, scene: &mut Scene| {
        renderer.draw(scene).unwrap();
        let picture = renderer.screenshot().unwrap();
        let row = (60..100).map(|x| i32::from(picture.pixel(x, 70).unwrap().to_rgba8()[0]));
        row.clone().max().unwrap() - row.min().unwrap()
    };
    for (anisotropy, range) in [(0, 0..40), (16, 180..256), (0, 0..40)] {
        scene.looks.anisotropy = anisotropy;
        let on_cpu = contrast(&mut both.cpu, &mut scene);
        assert!(range.contains(&on_cpu), "{on_cpu}");
        // Each driver picks its own samples, so only the effect is compared.
        #[cfg(feature = "gpu")]
        both.gpu.iter_mut().for_each(|gpu| assert!(range.contains(&contrast(gpu, &mut scene))));
    }
}
