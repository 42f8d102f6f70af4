//! A small studio to take pictures in.

use std::f32::consts::FRAC_PI_2;

use playhouse_math::{ORIGIN, RIGHT, Rng, Transform, Vec3, axis_angle, pos, vec2, vec3};
use playhouse_render::{
    AlphaMode, Antialiasing, BackendChoice, Camera, Color, Geometry, Image, Light, Material, Mesh,
    Renderer, Scene, Side,
};

pub const WIDTH: u32 = 160;
pub const HEIGHT: u32 = 96;

pub fn renderer() -> Renderer {
    let options =
        Renderer::builder().size(WIDTH, HEIGHT).backend(BackendChoice::Cpu).shadow_size(256);
    options.antialiasing(Antialiasing::Off).build().unwrap()
}

pub fn shoot_with(renderer: &mut Renderer, scene: &mut Scene) -> Image {
    renderer.draw(scene).unwrap();
    renderer.screenshot().unwrap()
}

pub fn shoot(scene: &mut Scene) -> Image {
    shoot_with(&mut renderer(), scene)
}

/// A black scene seen from +Z in parallel, ten pixels to the metre.
pub fn flat_scene() -> Scene {
    let mut scene = Scene::new();
    scene.environment.background = Color::BLACK;
    scene.set_camera(Camera::orthographic(HEIGHT as f32 / 10.0), &pos(0.0, 0.0, 10.0));
    scene
}

/// A lit, shadowed floor seen from above and in front.
pub fn studio() -> Scene {
    let mut scene = Scene::new();
    scene.environment.background = Color::hex(0x203040);
    scene.environment.shadows = true;
    scene
        .set_camera(Camera::perspective(40.0), &pos(0.0, 4.0, 7.0).looking_at(vec3(0.0, 0.4, 0.0)));
    scene.add(&Light::ambient().intensity(0.6), ORIGIN);
    scene.add(
        &Light::directional().intensity(2.2).cast_shadow(),
        pos(-3.0, 5.0, 3.0).looking_at(ORIGIN),
    );
    scene.add(&Mesh::plane(12.0, 9.0).color(Color::SILVER).receive_shadow(), lying(ORIGIN));
    scene
}

/// Turns a plane to face up.
pub fn lying(at: Vec3) -> Transform {
    Transform::at(at).with_rotation(axis_angle(RIGHT, -FRAC_PI_2))
}

/// The pixel in which the scene's camera sees a point.
pub fn seen(picture: &Image, scene: &Scene, point: Vec3) -> [u8; 4] {
    let (camera, pose) = scene.camera();
    let size = vec2(picture.width() as f32, picture.height() as f32);
    let at = camera.view(&pose, size).world_to_logical(point).position;
    picture.pixel(at.x as u32, at.y as u32).unwrap().to_rgba8()
}

pub fn middle(picture: &Image) -> [u8; 4] {
    picture.pixel(picture.width() / 2, picture.height() / 2).unwrap().to_rgba8()
}

/// How many pixels are not opaque black.
pub fn covered(picture: &Image) -> usize {
    picture.pixels().rgba().iter().filter(|&&pixel| pixel != [0, 0, 0, 255]).count()
}

#[track_caller]
pub fn assert_near(actual: [u8; 4], expected: Color) {
    let expected = expected.to_rgba8();
    assert!(
        actual.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 1),
        "{actual:?} is not {expected:?}"
    );
}

/// Red, lime, blue and white quarters, in reading order.
pub fn quarters(size: u32) -> Image {
    let colors = [Color::RED, Color::LIME, Color::BLUE, Color::WHITE];
    Image::from_fn(size, size, |x, y| colors[(y * 2 / size * 2 + x * 2 / size) as usize]).unwrap()
}

/// White bars with clear gaps between them.
pub fn bars() -> Image {
    Image::from_fn(16, 16, |x, _| Color::WHITE.with_alpha((x / 4 % 2) as f32)).unwrap()
}

pub fn random_place(rng: &mut Rng) -> Transform {
    let scale =
        vec3(rng.range(0.5..1.5), rng.range(0.5..1.5), if rng.chance(0.2) { -1.0 } else { 1.0 });
    pos(rng.range(-4.0..4.0), rng.range(0.3..2.0), rng.range(-3.0..3.0))
        .with_rotation(axis_angle(rng.direction(), rng.range(0.0..3.0)))
        .with_scale(scale)
}

pub fn random_mesh(rng: &mut Rng, maps: &[Image]) -> Mesh {
    let size = rng.range(0.3..0.8);
    let shapes = [
        Geometry::cuboid(size, 1.0, 0.5),
        Geometry::sphere(size).segments(8),
        Geometry::cone(size, 1.0),
        Geometry::capsule(0.3, size),
        Geometry::plane(1.5, size),
    ];
    let kinds = [
        Material::standard().roughness(0.3).metalness(0.5),
        Material::standard(),
        Material::lambert(),
        Material::basic(),
    ];
    let modes = [
        AlphaMode::Opaque,
        AlphaMode::Opaque,
        AlphaMode::Mask(0.5),
        AlphaMode::Blend,
        AlphaMode::Add,
    ];
    let mut material = (rng.pick(&kinds).unwrap().clone())
        .color(Color::hsl(rng.range(0.0..360.0), 0.6, 0.5))
        .alpha_mode(*rng.pick(&modes).unwrap())
        .side(*rng.pick(&[Side::Front, Side::Back, Side::Double]).unwrap());
    material.map = rng.pick(maps).filter(|_| rng.chance(0.5)).map(Into::into);
    material.normal_map = rng.pick(maps).filter(|_| rng.chance(0.2)).map(Into::into);
    (material.wireframe, material.flat_shading) = (rng.chance(0.1), rng.chance(0.2));
    let mut mesh = Mesh::new(rng.pick(&shapes).unwrap().clone()).material(material);
    (mesh.cast_shadow, mesh.receive_shadow) = (rng.chance(0.7), rng.chance(0.7));
    (mesh.billboard, mesh.visible) = (rng.chance(0.1), rng.chance(0.9));
    mesh.opacity(if rng.chance(0.2) { 0.5 } else { 1.0 })
}

pub fn random_light(rng: &mut Rng) -> (Light, Transform) {
    let light =
        if rng.chance(0.5) { Light::point() } else { Light::spot().penumbra(0.3).cast_shadow() };
    let light = light
        .intensity(8.0)
        .distance(rng.range(3.0..9.0))
        .decay(*rng.pick(&[1.0, 1.5, 2.0]).unwrap());
    (light, pos(rng.range(-4.0..4.0), 3.0, rng.range(-3.0..3.0)).looking_at(ORIGIN))
}
