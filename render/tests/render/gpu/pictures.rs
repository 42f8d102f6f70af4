//! Each thing that can be drawn looks as it does on the cpu back end.

use playhouse_math::{ORIGIN, Transform, UP, axis_angle, pos, vec2, vec3};
use playhouse_render::{
    AlphaMode, Antialiasing, Camera, Color, Fog, Geometry, Image, Light, Material, Mesh, MeshData,
    Mirror, Model, ModelInstance, MorphTarget, RenderMode, Scene, Side, Texture, TextureCamera,
    TextureFilter, ToneMapping, Topology, UvSet, Viewport, Wrap,
};

use super::{assert_agrees, gpu, lit_stage, stage, swatch};

/// Lays up to eight meshes out in two rows.
fn arrange(scene: &mut Scene, meshes: impl IntoIterator<Item = Mesh>) {
    for (index, mesh) in (0_u8..).zip(meshes) {
        let place = pos(f32::from(index % 4) * 1.7 - 2.55, 0.9 - f32::from(index / 4) * 1.8, 0.0);
        scene.add(&mesh, place.with_rotation(axis_angle(UP, 0.3)));
    }
}

fn floor() -> (Mesh, Transform) {
    (Mesh::cuboid(12.0, 0.2, 12.0).shadows(), pos(0.0, -1.6, 0.0))
}

fn still_life() -> Scene {
    let mut scene = lit_stage();
    let ball = || Mesh::sphere(0.7).color(Color::CORAL).shadows();
    let meshes = [
        ball().roughness(0.3),
        ball().metalness(1.0).roughness(0.5),
        ball().material(Material::lambert().color(Color::TEAL).emissive(Color::hex(0x200000))),
        ball().unlit(),
        ball().segments(6).flat_shading(),
        Mesh::cube(1.0).map(swatch()).shadows(),
        Mesh::capsule(0.4, 0.5).opacity(0.5).double_sided(),
        ball().material(Material::standard().side(Side::Back)),
    ];
    arrange(&mut scene, meshes);
    scene
}

#[test]
fn materials_agree_with_and_without_antialiasing() {
    let Some(mut gpu) = gpu() else { return };
    let mut scene = still_life();
    let jagged = assert_agrees(&mut gpu, &mut scene);
    gpu.set_antialiasing(Antialiasing::Msaa4);
    assert_ne!(assert_agrees(&mut gpu, &mut scene), jagged);
    scene.set_camera(Camera::orthographic(5.0), &pos(2.0, 2.0, 6.0).looking_at(ORIGIN));
    assert_agrees(&mut gpu, &mut scene);
}

#[test]
fn every_map_agrees() {
    let Some(mut gpu) = gpu() else { return };
    let bump = |i: u8| [60 + i % 4 * 45, 60 + i / 4 * 45, 230, 255];
    let bumps = Image::from_rgba(4, 4, (0..16).flat_map(bump).collect()).unwrap();
    let mut quad = Geometry::plane(1.4, 1.4).to_mesh_data();
    quad.tangents = vec![[0.0, 1.0, 0.0, -1.0]; 4];
    quad.uvs1 = quad.uvs.iter().map(|&[u, v]| [v, u]).collect();
    quad.colors = vec![[1.0, 0.2, 0.2, 1.0], [0.2, 1.0, 0.2, 1.0], [1.0; 4], [0.2, 0.2, 1.0, 1.0]];
    let (plane, custom) = (Mesh::plane(1.4, 1.4), Mesh::custom(quad).unwrap());
    let standard = Material::standard;
    let tiled = Texture::new(swatch()).repeat(2.0, 1.5).rotation(0.4);

    let mut scene = lit_stage();
    let meshes = [
        plane.clone().map(tiled.clone().wrap(Wrap::Mirror)),
        plane.clone().map(tiled.filter(TextureFilter::Nearest)),
        plane.clone().material(standard().emissive(Color::GRAY).emissive_map(swatch())),
        Mesh::sphere(0.7).material(standard().metalness(1.0).metalness_roughness_map(swatch())),
        plane.clone().material(standard().normal_map(&bumps)),
        custom.clone().material(standard().normal_map(&bumps)),
        custom.map(Texture::new(swatch()).uv_set(UvSet::Second)),
        plane.material(standard().occlusion_map(swatch())),
    ];
    arrange(&mut scene, meshes);
    assert_agrees(&mut gpu, &mut scene);
}

#[test]
fn a_distant_texture_is_the_mean_of_its_light() {
    let Some(mut gpu) = gpu() else { return };
    let texel = |i: u32| if (i + i / 512).is_multiple_of(2) { [255; 4] } else { [0, 0, 0, 255] };
    let checks = Image::from_rgba(512, 512, (0..512 * 512).flat_map(texel).collect()).unwrap();
    let mut scene = stage();
    scene.add(&Mesh::plane(2.0, 2.0).unlit().map(checks), ORIGIN);
    let grey = assert_agrees(&mut gpu, &mut scene).pixel(80, 60).unwrap().to_rgba8()[0];
    assert!(grey.abs_diff(188) <= 1, "half the light is 188, not {grey}");
}

#[test]
fn alpha_modes_agree_over_a_transparent_background() {
    let Some(mut gpu) = gpu() else { return };
    let modes = [AlphaMode::Opaque, AlphaMode::Mask(0.5), AlphaMode::Blend, AlphaMode::Add];
    let card = |mode| Material::basic().map(swatch()).alpha_mode(mode);
    let cards = modes.map(|mode| Mesh::plane(1.4, 1.4).material(card(mode)));
    let mut scene = stage();
    scene.environment.background = Color::TRANSPARENT;
    arrange(&mut scene, cards.iter().chain(&cards).cloned());
    scene.add(&Mesh::plane(9.0, 2.0).unlit().color(Color::NAVY), pos(0.0, 0.8, -1.0));
    assert_agrees(&mut gpu, &mut scene);
}

#[test]
fn billboards_mirrored_meshes_lines_and_points_agree() {
    let Some(mut gpu) = gpu() else { return };
    let mut scene = lit_stage();
    scene.set_camera(Camera::default(), &pos(3.0, 3.0, 4.0).looking_at(ORIGIN));
    let flipped = pos(1.5, 0.0, 0.0).with_scale(vec3(-1.0, 2.0, 0.5));
    scene.add(&Mesh::sphere(0.7).map(swatch()), flipped);
    scene.add(&Mesh::plane(1.0, 2.0).map(swatch()).billboard(), pos(-1.5, 0.0, 0.0));
    scene.add(&Mesh::cube(1.0).wireframe().unlit(), pos(0.0, 1.5, 0.0));
    let ends = [[-2.0, -1.0, 1.0], [2.0, -1.0, 2.0], [0.0, -2.0, 0.0], [0.0, 0.0, 2.0]];
    for (topology, y) in [(Topology::Lines, 0.0), (Topology::Points, 0.4)] {
        scene.add(&Mesh::custom(MeshData::new(ends).topology(topology)).unwrap(), pos(0.0, y, 0.0));
    }
    scene.add_line(vec3(0.0, 0.0, -1.0), vec3(2.0, 0.3, -1.0), Color::LIME.with_alpha(0.7));
    assert_agrees(&mut gpu, &mut scene);
}

#[test]
fn every_kind_of_light_and_shadow_agrees() {
    let Some(mut gpu) = gpu() else { return };
    let mut scene = still_life();
    let (floor, place) = floor();
    scene.add(&floor, place);
    scene.add(&Light::hemisphere().color(Color::SKY_BLUE).intensity(0.3), ORIGIN);
    scene.add(&Light::directional().intensity(0.3), pos(-3.0, 1.0, 1.0).looking_at(ORIGIN));
    scene.add(&Light::point().color(Color::RED).intensity(3.0).decay(1.0), pos(-2.0, -1.0, 2.0));
    let spot = Light::spot().intensity(30.0).angle(0.5).penumbra(0.4).cast_shadow();
    scene.add(&spot, pos(-1.0, 3.0, 3.0).looking_at(vec3(0.0, -1.0, 0.0)));
    let fence = Material::lambert().map(swatch()).alpha_mode(AlphaMode::Mask(0.5));
    scene.add(&Mesh::plane(2.0, 1.0).material(fence).double_sided().shadows(), pos(2.0, -1.0, 2.0));
    let unshadowed = assert_agrees(&mut gpu, &mut scene);
    scene.environment.shadows = true;
    assert_ne!(assert_agrees(&mut gpu, &mut scene), unshadowed);
}

#[test]
fn none_of_256_lights_is_dropped() {
    let Some(mut gpu) = gpu() else { return };
    let mut scene = stage();
    scene.set_camera(Camera::orthographic(16.0), &pos(0.0, 0.0, 10.0));
    gpu.resize(128, 128);
    scene.add(&Mesh::plane(16.0, 16.0), ORIGIN);
    let cells = || (0..=255_u8).map(|index| (index % 16, index / 16));
    for (column, row) in cells() {
        let place = pos(f32::from(column) - 7.5, 7.5 - f32::from(row), 0.25);
        scene.add(&Light::point().intensity(0.2).distance(0.55), place);
    }
    let picture = assert_agrees(&mut gpu, &mut scene);
    for (column, row) in cells() {
        let (x, y) = (u32::from(column) * 8, u32::from(row) * 8);
        assert!(picture.pixel(x + 4, y + 4).unwrap().r > 0.6, "light {column}, {row} is dark");
        assert_eq!(picture.pixel(x, y), Some(Color::BLACK), "light {column}, {row} overreaches");
    }
}

#[test]
fn render_modes_fog_and_tone_mapping_agree() {
    let Some(mut gpu) = gpu() else { return };
    let mut scene = still_life();
    let glow = Material::basic().color(Color::MAROON).alpha_mode(AlphaMode::Add);
    scene.add(&Mesh::plane(1.0, 1.0).material(glow), pos(0.0, 2.2, 0.0));
    let plain = scene.environment;
    let mut pictures = Vec::new();
    for mode in [RenderMode::Shaded, RenderMode::Wireframe, RenderMode::Unlit, RenderMode::Normals]
    {
        scene.environment.mode = mode;
        pictures.push(assert_agrees(&mut gpu, &mut scene));
    }
    scene.environment = plain;
    for fog in [Fog::linear(Color::SILVER, 4.0, 8.0), Fog::exponential(Color::TEAL, 0.15)] {
        scene.environment.fog = Some(fog);
        pictures.push(assert_agrees(&mut gpu, &mut scene));
    }
    scene.environment = plain;
    scene.environment.exposure = 2.5;
    for curve in [ToneMapping::Reinhard, ToneMapping::Aces, ToneMapping::Neutral] {
        scene.environment.tone_mapping = curve;
        pictures.push(assert_agrees(&mut gpu, &mut scene));
    }
    for (index, picture) in pictures.iter().enumerate() {
        assert!(!pictures[..index].contains(picture), "setting {index} changed nothing");
    }
}

#[test]
fn instances_of_a_skinned_and_morphed_model_pose_apart() {
    let Some(mut gpu) = gpu() else { return };
    let mut body = Geometry::sphere(0.5).to_mesh_data();
    body.positions.iter_mut().for_each(|position| position[1] *= 3.0);
    for axis in [0, 2, 2, 2, 0] {
        let mut target = MorphTarget::default();
        let along = |p: &[f32; 3]| std::array::from_fn(|i| if i == axis { p[i] } else { 0.0 });
        target.positions = body.positions.iter().map(along).collect();
        target.normals = body.normals.iter().map(|n| along(n).map(|v: f32| -0.4 * v)).collect();
        body.morph_targets.push(target);
    }
    let worm = Model::builder()
        .node("base", pos(0.0, -1.5, 0.0))
        .child("base", "neck", pos(0.0, 1.5, 0.0))
        .named_skin("body", Mesh::custom(body).unwrap(), Transform::IDENTITY, ["base", "neck"])
        .morph_target_names("body", ["a", "b", "c", "d", "wide"])
        .build()
        .unwrap();

    let mut scene = lit_stage();
    scene.environment.shadows = true;
    let (floor, place) = floor();
    scene.add(&floor, place);
    let mut posed = ModelInstance::new(&worm);
    posed.cast_shadow = true;
    scene.add(&posed, pos(-1.5, 0.0, 0.0));
    let handle = scene.add(&posed, pos(1.5, 0.0, 0.0));
    let resting = assert_agrees(&mut gpu, &mut scene);
    posed.node_mut("neck").unwrap().rotate_z(0.9);
    scene.update(handle, &posed).unwrap();
    let bent = assert_agrees(&mut gpu, &mut scene);
    posed.set_morph_weight("body", "wide", 0.8).unwrap();
    scene.update(handle, &posed).unwrap();
    let widened = assert_agrees(&mut gpu, &mut scene);
    assert!(resting != bent && bent != widened);
}

#[test]
fn mirrors_and_texture_cameras_agree_inside_a_letterbox() {
    let Some(mut gpu) = gpu() else { return };
    gpu.set_viewport(Viewport::new(vec2(4.0, 3.0), 220, 120));
    let mut scene = lit_stage();
    scene.add(&Light::point().intensity(2.0).distance(3.0), pos(0.0, 0.5, 0.0));
    // Turned so that no face is edge-on, where rasterisers choose different mip levels.
    let turned = pos(-1.0, 0.0, 0.5).with_rotation(axis_angle(UP, 0.9));
    scene.add(&Mesh::cube(1.0).map(swatch()), turned);
    scene.add(&Mesh::sphere(0.5).metalness(0.5).roughness(0.4), pos(-2.5, 0.5, -0.5));
    scene.add(&Mirror::new(3.0, 3.0).tint(Color::SILVER), pos(-1.5, 0.5, -1.5));
    let feed = Image::filled(48, 48, Color::BLACK).unwrap();
    let above = pos(0.0, 1.5, 1.5).looking_at(vec3(-1.0, 0.0, 0.5));
    scene.add(&TextureCamera::new(Camera::default(), &feed), above);
    scene.add(&Mesh::plane(2.5, 2.5).unlit().map(&feed), pos(2.0, 0.5, 0.0));
    let picture = assert_agrees(&mut gpu, &mut scene);
    assert_eq!(picture.pixel(5, 60), Some(scene.environment.background));
}

#[test]
fn morphed_tangents() {
    let Some(mut gpu) = gpu() else { return };
    let mut scene = lit_stage();
    let square = crate::models::authored::reversing();
    scene.add(&square, pos(-1.2, 0.0, 0.0));
    scene.add(&square.as_authored(), pos(1.2, 0.0, 0.0));
    assert_agrees(&mut gpu, &mut scene);
}
