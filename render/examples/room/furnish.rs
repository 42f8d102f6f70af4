//! A sunlit room of boxes, cylinders and spheres.

use std::f32::consts::FRAC_PI_2;

use playhouse_math::{ORIGIN, RIGHT, Rng, Vec3, axis_angle, pos, vec3};
use playhouse_render::{
    Color, Image, Light, Material, Mesh, Mirror, RenderError, Scene, Texture, ToneMapping,
};

pub fn room() -> Result<Scene, RenderError> {
    let mut scene = Scene::new();
    scene.environment.background = Color::hex(0xa8d0f0);
    scene.environment.shadows = true;
    scene.environment.tone_mapping = ToneMapping::Neutral;
    shell(&mut scene)?;
    lights(&mut scene);
    table(&mut scene, vec3(-1.2, 0.0, 0.2));
    bookcase(&mut scene, vec3(1.2, 0.0, -2.8));
    block(
        &mut scene,
        &Material::lambert().color(Color::hex(0x40281a)),
        [-1.7, 0.9, -3.0],
        [-0.3, 2.1, -2.96],
    );
    scene.add(&Mirror::new(1.3, 1.1).tint(Color::hex(0xeef4f4)), pos(-1.0, 1.5, -2.95));
    Ok(scene)
}

/// A box between two corners that casts and receives shadows.
fn block(scene: &mut Scene, material: &Material, min: impl Into<Vec3>, max: impl Into<Vec3>) {
    let (min, max) = (min.into(), max.into());
    let size = max - min;
    scene.add(
        &Mesh::cuboid(size.x, size.y, size.z).material(material.clone()).shadows(),
        (min + max) / 2.0,
    );
}

fn shell(scene: &mut Scene) -> Result<(), RenderError> {
    let boards = Image::from_fn(256, 256, |x, y| {
        let (board, seam) = (x / 32, x % 32 == 0 || (y + x / 32 * 96) % 256 == 0);
        let grain = (x * 7 + y / 24 * 3) % 5;
        Color::hsl(
            28.0,
            0.45,
            if seam { 0.2 } else { 0.4 + (board * 5 % 4 * 3 + grain) as f32 * 0.008 },
        )
    })?;
    let floor = Material::standard().map(Texture::new(boards).repeat(5.0, 3.0)).roughness(0.45);
    block(scene, &floor, [-3.2, -0.2, -3.2], [3.2, 0.0, 3.2]);

    let plaster = Material::standard().color(Color::hex(0xe8dfd0));
    block(scene, &plaster, [-3.2, 2.7, -3.2], [3.2, 2.9, 3.2]);
    block(scene, &plaster, [-3.2, 0.0, -3.2], [3.2, 2.7, -3.0]);
    block(scene, &plaster, [-3.2, 0.0, 3.0], [3.2, 2.7, 3.2]);
    block(scene, &plaster, [3.0, 0.0, -3.0], [3.2, 2.7, 3.0]);
    // The last wall is four blocks around a window.
    block(scene, &plaster, [-3.2, 0.0, -3.0], [-3.0, 2.7, -1.6]);
    block(scene, &plaster, [-3.2, 0.0, 1.0], [-3.0, 2.7, 3.0]);
    block(scene, &plaster, [-3.2, 0.0, -1.6], [-3.0, 0.9, 1.0]);
    block(scene, &plaster, [-3.2, 2.3, -1.6], [-3.0, 2.7, 1.0]);
    for z in [-0.75, 0.1] {
        block(scene, &Material::standard(), [-3.13, 0.9, z], [-3.07, 2.3, z + 0.05]);
    }
    scene.add(&Mesh::cuboid(0.01, 1.4, 2.6).roughness(0.1).opacity(0.15), pos(-3.1, 1.6, -0.3));
    let lawn = Mesh::plane(60.0, 60.0).color(Color::hex(0x5c8a48)).receive_shadow();
    scene.add(&lawn, pos(0.0, -0.2, 0.0).with_rotation(axis_angle(RIGHT, -FRAC_PI_2)));
    Ok(())
}

fn lights(scene: &mut Scene) {
    let warm = Color::hex(0xffd9a8);
    scene.add(
        &Light::hemisphere()
            .color(Color::hex(0xdfe8ff))
            .ground(Color::hex(0xc8bcb0))
            .intensity(1.8),
        ORIGIN,
    );
    let sun = Light::directional().color(Color::hex(0xfff2dd)).intensity(4.0).cast_shadow();
    scene.add(&sun, pos(-6.0, 3.6, 1.5).looking_at(ORIGIN));
    for (x, z) in [(-1.5, 1.5), (1.5, 1.5), (-1.5, -1.5)] {
        scene.add(&Light::point().color(warm).intensity(1.5).distance(4.5), pos(x, 2.2, z));
        scene.add(&Mesh::sphere(0.09).color(warm).unlit(), pos(x, 2.2, z));
        scene.add(&Mesh::cylinder(0.006, 0.42).color(Color::BLACK), pos(x, 2.49, z));
    }
    let spot = Light::spot().color(warm).intensity(9.0).distance(6.0).angle(0.6).penumbra(0.6);
    scene.add(&spot.cast_shadow(), pos(1.8, 2.6, -0.8).looking_at(vec3(1.2, 1.0, -2.8)));
}

fn table(scene: &mut Scene, at: Vec3) {
    let oak = Material::standard().color(Color::hex(0x9a6a3c)).roughness(0.5);
    block(scene, &oak, at + vec3(-0.5, 0.72, -0.8), at + vec3(0.5, 0.76, 0.8));
    for (x, z) in [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)] {
        let leg = Mesh::cylinder(0.03, 0.72).material(oak.clone()).shadows();
        scene.add(&leg, at + vec3(x * 0.42, 0.36, z * 0.72));
        let stool = at + vec3(x * 0.85, 0.0, z * 0.4);
        let steel = Mesh::cone(0.14, 0.5).color(Color::SILVER).metalness(1.0).roughness(0.3);
        scene.add(&steel.shadows(), stool + vec3(0.0, 0.25, 0.0));
        scene.add(
            &Mesh::cylinder(0.19, 0.06).color(Color::TEAL).shadows(),
            stool + vec3(0.0, 0.48, 0.0),
        );
    }
    for (z, color) in [(-0.15, Color::ORANGE), (0.0, Color::CRIMSON), (0.2, Color::YELLOW_GREEN)] {
        let fruit = Mesh::sphere(0.06).color(color).roughness(0.35).shadows();
        scene.add(&fruit, at + vec3(z * z * 3.0, 0.82, z));
    }
}

fn bookcase(scene: &mut Scene, at: Vec3) {
    let (white, mut rng) = (Material::standard().roughness(0.6), Rng::from_name("books"));
    for x in [-0.82, 0.79] {
        block(scene, &white, at + vec3(x, 0.0, -0.2), at + vec3(x + 0.03, 2.03, 0.2));
    }
    for shelf in 0..6 {
        let y = shelf as f32 * 0.4;
        block(scene, &white, at + vec3(-0.79, y, -0.2), at + vec3(0.79, y + 0.03, 0.2));
        let mut x = -0.78;
        while shelf < 5 && x < rng.range(0.3..0.7) {
            let size = vec3(rng.range(0.02..0.06), rng.range(0.2..0.32), rng.range(0.2..0.28));
            let cover = Material::standard().color(Color::hsl(rng.range(0.0..360.0), 0.4, 0.4));
            let corner = at + vec3(x, y + 0.03, -0.15);
            block(scene, &cover, corner, corner + size);
            x += size.x + 0.003;
        }
    }
}
