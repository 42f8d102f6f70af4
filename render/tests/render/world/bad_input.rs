//! Numbers that make no sense draw nothing and break nothing.

use playhouse_math::{Mat4, ORIGIN, Rng, pos, vec2, vec3};
use playhouse_render::{
    AlphaMode, Antialiasing, BackendChoice, Camera, Color, Fog, Geometry, Image, Light, Mesh,
    MeshData, Mirror, Projection, TextureCamera, ToneMapping, Topology, Viewport,
};

use super::stage::{
    bars, quarters, random_light, random_mesh, random_place, renderer, shoot, shoot_with, studio,
};

#[test]
fn meshes_without_size_or_place_leave_the_picture_alone() {
    let (mut scene, cube) = (studio(), Mesh::cube(1.0).shadows());
    scene.add(&cube, pos(2.0, 0.5, 0.0));
    let before = shoot(&mut scene);
    for value in [f32::NAN, f32::INFINITY, f32::MAX] {
        scene.add(&cube, pos(value, 0.0, 0.0));
        scene.add(&cube, Mat4::repeat(value));
        scene.add(&Light::point(), pos(0.0, value, 0.0));
        scene.add_line(ORIGIN, vec3(value, 0.0, 0.0) * 2.0, Color::RED);
    }
    for size in [0.0, f32::NAN, f32::INFINITY] {
        scene.add(&cube, pos(0.0, 1.0, 0.0).with_scale(vec3(1.0, size, 1.0)));
        for mesh in [
            Mesh::sphere(size),
            Mesh::cube(size),
            Mesh::cone(size, 1.0),
            Mesh::capsule(size, 1.0),
            Mesh::plane(size, 1.0),
        ] {
            scene.add(&mesh.shadows(), pos(0.0, 1.0, 0.0));
        }
    }
    scene.add(&Mesh::custom(MeshData::default()).unwrap(), ORIGIN);
    scene.add(&cube.clone().opacity(f32::NAN), ORIGIN);
    scene.add(&cube.opacity(-1.0), ORIGIN);
    assert!(shoot(&mut scene) == before);
}

#[test]
fn a_camera_that_is_nowhere_sees_the_background_and_recovers() {
    let (mut scene, mut renderer) = (studio(), renderer());
    let (before, (camera, pose)) = (shoot_with(&mut renderer, &mut scene), scene.camera());
    scene.set_camera(camera, &pos(f32::NAN, 0.0, 0.0));
    let blank =
        Image::filled(before.width(), before.height(), scene.environment.background).unwrap();
    assert!(shoot_with(&mut renderer, &mut scene) == blank);
    scene.set_camera(camera, &pose);
    assert!(shoot_with(&mut renderer, &mut scene) == before);
}

#[test]
fn a_picture_of_no_size_draws_nothing_and_one_too_large_is_refused() {
    let (mut scene, mut renderer) = (studio(), renderer());
    assert_eq!(
        renderer.screenshot().unwrap_err().to_string(),
        "there is no picture yet; draw a frame first"
    );
    renderer.resize(0, 50);
    renderer.draw(&mut scene).unwrap();
    assert!(renderer.pixels().unwrap().is_empty() && renderer.screenshot().is_err());
    renderer.resize(100_000, 100_000);
    let error = renderer.draw(&mut scene).unwrap_err().to_string();
    assert_eq!(error, "there can be no picture of 100000x100000 pixels; give each side 1 to 16384");
    for (width, height) in [(1, 1), (16384, 2), (3, 16384)] {
        renderer.resize(width, height);
        assert_eq!(shoot_with(&mut renderer, &mut scene).width(), width);
    }
}

#[test]
fn an_unknown_back_end_is_named_with_the_choices() {
    assert_eq!(" GPU".parse::<BackendChoice>().unwrap(), BackendChoice::Gpu);
    let error = "metal".parse::<BackendChoice>().unwrap_err().to_string();
    assert!(error.contains("\"metal\"") && error.contains("gpu, cpu or auto"), "{error}");
}

/// Now and then replaces some of these numbers with awkward ones.
fn spoil<'a>(rng: &mut Rng, numbers: impl IntoIterator<Item = &'a mut f32>) {
    const AWKWARD: [f32; 13] = [
        0.0,
        -1.0,
        1e-40,
        1e-20,
        1e-6,
        3e4,
        1e9,
        -1e15,
        1e30,
        f32::MAX,
        f32::INFINITY,
        f32::NEG_INFINITY,
        f32::NAN,
    ];
    for number in numbers {
        if rng.chance(0.06) {
            *number = *rng.pick(&AWKWARD).unwrap();
        }
    }
}

#[test]
fn awkward_numbers_anywhere_leave_the_renderer_as_good_as_new() {
    let (mut rng, maps, mut renderer) =
        (Rng::from_name("awkward"), [quarters(16), bars()], renderer());
    let rng = &mut rng;
    let place = |rng: &mut Rng| {
        let mut place = random_place(rng);
        spoil(rng, place.position.iter_mut().chain(place.scale.iter_mut()));
        place
    };
    for round in 0..400 {
        let mut scene = studio();
        for _ in 0..8 {
            let mut mesh = random_mesh(rng, &maps);
            let m = &mut mesh.material;
            spoil(
                rng,
                [
                    &mut m.color.r,
                    &mut m.color.a,
                    &mut m.emissive.g,
                    &mut m.emissive_intensity,
                    &mut m.roughness,
                ],
            );
            spoil(rng, [&mut m.metalness, &mut m.normal_scale, &mut m.opacity, &mut mesh.opacity]);
            if let AlphaMode::Mask(cutoff) = &mut m.alpha_mode {
                spoil(rng, [cutoff]);
            }
            if let Some(map) = &mut m.map {
                spoil(
                    rng,
                    map.scale.iter_mut().chain(map.offset.iter_mut()).chain([&mut map.rotation]),
                );
            }
            if let Geometry::Cylinder { radius_top: a, height: b, .. }
            | Geometry::Capsule { radius: a, height: b } = &mut mesh.geometry
            {
                spoil(rng, [a, b]);
            } else if rng.chance(0.3) {
                let topology =
                    *rng.pick(&[Topology::Triangles, Topology::Lines, Topology::Points]).unwrap();
                let mut data = Geometry::plane(1.0, 1.0).to_mesh_data().topology(topology);
                spoil(
                    rng,
                    data.positions
                        .iter_mut()
                        .chain(&mut data.normals)
                        .flatten()
                        .chain(data.uvs.as_flattened_mut()),
                );
                mesh.geometry = Geometry::custom(data).unwrap_or_default();
            }
            scene.add(&mesh, place(rng));
        }
        let mut light = random_light(rng).0;
        spoil(
            rng,
            [
                &mut light.intensity,
                &mut light.distance,
                &mut light.decay,
                &mut light.angle,
                &mut light.penumbra,
            ],
        );
        scene.add(&light, place(rng));

        let (mut camera, mut mirror) =
            (Camera::orthographic(8.0), Mirror::new(3.0, 3.0).resolution(rng.range(0..64)));
        camera.projection =
            *rng.pick(&[Projection::Perspective, Projection::Orthographic]).unwrap();
        spoil(
            rng,
            [&mut camera.fov, &mut camera.near, &mut camera.far, &mut mirror.width]
                .into_iter()
                .chain(&mut camera.ortho_height),
        );
        let mut pose = scene.camera().1;
        spoil(rng, pose.position.iter_mut());
        scene.set_camera(camera, &pose);
        scene.add(&mirror, place(rng));
        scene.add(&TextureCamera::new(camera, &maps[round % 2]), place(rng));
        scene.add_line(place(rng).position, place(rng).position, Color::RED);

        let mut numbers = [1.0, 20.0, 0.1, 1.0, 16.0, 9.0];
        spoil(rng, &mut numbers);
        let fogs = [
            Fog::linear(Color::RED, numbers[0], numbers[1]),
            Fog::exponential(Color::RED, numbers[2]),
        ];
        (scene.environment.fog, scene.environment.exposure) =
            (rng.pick(&fogs).copied(), numbers[3]);
        scene.environment.tone_mapping =
            *rng.pick(&[ToneMapping::Aces, ToneMapping::Neutral]).unwrap();
        renderer.set_viewport(Viewport::new(
            vec2(numbers[4], numbers[5]),
            rng.range(1..90),
            rng.range(1..50),
        ));
        renderer.set_antialiasing(Antialiasing::from_samples(rng.range(1..3)));
        renderer.draw(&mut scene).unwrap();
    }
    renderer.set_viewport(self::renderer().viewport());
    renderer.set_antialiasing(Antialiasing::Off);
    assert!(shoot_with(&mut renderer, &mut studio()) == shoot(&mut studio()));
}

#[test]
fn a_map_with_no_pixels_is_white() {
    let picture = |mesh: Mesh| {
        let mut scene = studio();
        scene.add(&mesh, pos(0.0, 1.0, 0.0));
        shoot(&mut scene)
    };
    let cube = Mesh::cube(2.0).unlit().color(Color::ORANGE);
    for [width, height] in [[0, 0], [0, 4], [4, 0]] {
        let empty = Image::from_rgba(width, height, Vec::new()).unwrap();
        assert!(picture(cube.clone().map(empty)) == picture(cube.clone()));
    }
}
