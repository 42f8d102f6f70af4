//! Whole pictures, compared with the ones in `tests/golden/world`.

use playhouse_math::{ORIGIN, UP, axis_angle, pos, vec3};
use playhouse_render::{
    AlphaMode, Antialiasing, Color, Fog, Image, Light, Material, Mesh, MeshData, Mirror,
    RenderMode, Scene, Texture, TextureFilter, ToneMapping, Topology, Wrap,
};

use super::stage::{bars, lying, quarters, renderer, shoot_with, studio};

#[track_caller]
fn check(name: &str, scene: &mut Scene) {
    let mut renderer = renderer();
    renderer.resize(240, 144);
    renderer.set_antialiasing(Antialiasing::Msaa4);
    renderer.set_shadow_size(512);
    let path = format!("{}/tests/golden/world/{name}.png", env!("CARGO_MANIFEST_DIR"));
    shoot_with(&mut renderer, scene).assert_matches(path).unwrap();
}

/// The studio with these meshes in two rows.
fn exhibit(meshes: impl IntoIterator<Item = Mesh>) -> Scene {
    let mut scene = studio();
    for (at, mesh) in (0_u8..).zip(meshes) {
        let place = pos(f32::from(at % 4) * 1.7 - 2.55, 0.7, f32::from(at / 4) * 2.8 - 1.4);
        scene.add(&mesh.shadows(), place.with_rotation(axis_angle(UP, 0.5)));
    }
    scene
}

fn shapes() -> Scene {
    let corners = [[-0.6, -0.6, 0.0], [0.6, -0.6, 0.0], [0.0, 0.6, 0.0]];
    let triangle = MeshData::new(corners).colors([Color::RED, Color::LIME, Color::BLUE]);
    exhibit([
        Mesh::cuboid(1.0, 1.2, 0.6).color(Color::CRIMSON),
        Mesh::sphere(0.6).map(quarters(8)),
        Mesh::cylinder(0.5, 1.2).color(Color::ORANGE),
        Mesh::cone(0.6, 1.2).segments(5).flat_shading().color(Color::TEAL),
        Mesh::capsule(0.3, 0.6).color(Color::GOLD),
        Mesh::plane(1.0, 1.0).map(quarters(8)).billboard().double_sided(),
        Mesh::custom(triangle.clone()).unwrap().double_sided(),
        Mesh::custom(triangle.topology(Topology::Lines).indices([0, 1, 1, 2, 2, 0])).unwrap(),
    ])
}

#[test]
fn every_shape() {
    check("shapes", &mut shapes());
}

#[test]
fn every_render_mode() {
    for (name, mode) in [
        ("wireframe", RenderMode::Wireframe),
        ("unlit", RenderMode::Unlit),
        ("normals", RenderMode::Normals),
    ] {
        let mut scene = shapes();
        scene.environment.mode = mode;
        check(name, &mut scene);
    }
}

#[test]
fn every_material() {
    let copper = Material::standard().color(Color::hex(0xe09060));
    let materials = [
        copper.clone(),
        copper.clone().roughness(0.25),
        copper.clone().roughness(0.2).metalness(1.0),
        Material::lambert().color(Color::TEAL).emissive(Color::NAVY),
        Material::basic().color(Color::TEAL),
        copper.clone().wireframe(),
        copper.clone().opacity(0.5).double_sided(),
        copper.alpha_mode(AlphaMode::Add),
    ];
    let mut scene =
        exhibit(materials.map(|material| Mesh::sphere(0.65).segments(12).material(material)));
    scene.add(&Light::hemisphere().color(Color::hex(0x90b8ff)), ORIGIN);
    check("materials", &mut scene);
}

#[test]
fn every_map() {
    let ridges =
        Image::from_fn(16, 16, |x, _| Color::rgb(0.15 + (x / 4 % 2) as f32 * 0.7, 0.5, 0.85))
            .unwrap();
    let materials = [
        Material::standard()
            .map(Texture::new(quarters(4)).repeat(2.0, 2.0).filter(TextureFilter::Nearest)),
        Material::standard()
            .map(Texture::new(quarters(8)).repeat(2.0, 2.0).wrap(Wrap::Mirror).rotation(0.4)),
        Material::standard().normal_map(ridges),
        Material::standard().color(Color::BLACK).emissive(Color::WHITE).emissive_map(quarters(8)),
        Material::standard().roughness(0.6).metalness(1.0).metalness_roughness_map(quarters(8)),
        Material::standard().occlusion_map(quarters(8)),
        Material::standard().map(bars()).alpha_mode(AlphaMode::Mask(0.5)).double_sided(),
        Material::standard().map(bars()).alpha_mode(AlphaMode::Blend),
    ];
    check("maps", &mut exhibit(materials.map(|material| Mesh::cube(1.0).material(material))));
}

#[test]
fn point_and_spot_lights() {
    let mut scene = studio();
    scene.clear();
    scene.add(&Mesh::plane(12.0, 9.0).roughness(0.5).receive_shadow(), lying(ORIGIN));
    scene.add(&Mesh::sphere(0.5).shadows(), pos(1.5, 0.5, 0.5));
    scene.add(
        &Light::point().color(Color::ORANGE).intensity(3.0).distance(3.0),
        pos(-2.5, 1.0, 0.0),
    );
    let torch = Light::spot().color(Color::hex(0x90b0ff)).intensity(40.0).angle(0.5).penumbra(0.3);
    scene.add(&torch.cast_shadow(), pos(3.5, 3.0, 1.5).looking_at(vec3(1.0, 0.0, 0.0)));
    check("lights", &mut scene);
}

#[test]
fn fog_tone_mapping_a_mirror_and_a_line() {
    let mut scene = shapes();
    scene.environment.fog = Some(Fog::linear(scene.environment.background, 7.0, 20.0));
    (scene.environment.tone_mapping, scene.environment.exposure) = (ToneMapping::Aces, 1.4);
    let leaning = pos(0.0, 1.3, -3.0).looking_at(vec3(0.0, 0.6, -9.0));
    scene.add(&Mirror::new(7.0, 2.4), leaning);
    scene.add_line(vec3(-4.0, -1.0, 0.0), vec3(4.0, 1.0, -1.4), Color::LIME);
    check("effects", &mut scene);
}
