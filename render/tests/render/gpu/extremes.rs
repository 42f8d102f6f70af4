//! No input makes the device complain.

use std::process::Command;

use playhouse_math::{Mat4, ORIGIN, Rng, pos};
use playhouse_render::{
    AlphaMode, Camera, Color, Fog, Geometry, GpuBackend, Image, Light, Material, Mesh, MeshData,
    Model, ModelInstance, MorphTarget, RenderMode, Side, Texture, ToneMapping, Topology, UvSet,
};

use super::{gpu, lit_stage, shoot, stage, swatch};

#[test]
fn empty_and_degenerate_things_draw_nothing() {
    let Some(mut gpu) = gpu() else { return };
    let mut scene = lit_stage();
    scene.environment.shadows = true;
    let blank = shoot(&mut gpu, &mut scene);
    let empty = Mesh::custom(MeshData::default()).unwrap().shadows();
    scene.add(&empty, ORIGIN);
    scene.add(&empty.wireframe(), ORIGIN);
    scene.add(&Mesh::cube(1.0).shadows(), pos(0.0, 0.0, 0.0).scaled(0.0));
    scene.add(&Mesh::cube(1.0).shadows(), Mat4::repeat(f32::NAN));
    scene.add(&Mesh::cube(0.0).map(Image::default()), ORIGIN);
    assert!(shoot(&mut gpu, &mut scene) == blank);
}

#[test]
fn wild_numbers_leave_the_next_picture_sound() {
    let Some(mut gpu) = gpu() else { return };
    let sound = || {
        let mut scene = lit_stage();
        scene.add(&Mesh::sphere(1.0), ORIGIN);
        scene
    };
    let before = shoot(&mut gpu, &mut sound());
    for wild in [f32::NAN, f32::INFINITY, -f32::INFINITY, f32::MAX, -1.0, 0.0, 1e-40] {
        let color = Color::rgba(wild, wild, wild, wild);
        let mut scene = sound();
        scene.environment.shadows = true;
        (scene.environment.background, scene.environment.exposure) = (color, wild);
        scene.environment.fog = Some(Fog::linear(color, wild, 5.0));
        let spot = Light::spot().intensity(wild).angle(wild).distance(wild).decay(wild);
        scene.add(&spot.cast_shadow(), pos(0.0, 0.0, 3.0));
        scene.add(&Light::point(), pos(wild, 0.0, 3.0));
        let texture = Texture::new(swatch()).repeat(wild, wild);
        scene.add(&Mesh::cube(1.0).roughness(wild).emissive(color).map(texture).shadows(), ORIGIN);
        scene.add(&Mesh::sphere(wild).shadows(), pos(1.0, wild, 0.0));
        scene.add_line(ORIGIN, pos(wild, 1.0, 1.0).position, color);
        shoot(&mut gpu, &mut scene);
        scene.set_camera(Camera::perspective(wild).near(wild), &pos(0.0, wild, 5.0));
        shoot(&mut gpu, &mut scene);
    }
    assert!(shoot(&mut gpu, &mut sound()) == before);
}

/// Each mix of options gets a shader of its own, and any of them could fail to compile.
#[test]
fn random_mixes_of_options_all_compile() {
    let Some(mut gpu) = gpu() else { return };
    gpu.resize(16, 16);
    let mut rng = Rng::new(11);
    for round in 0..32 {
        let mut scene = if rng.chance(0.7) { lit_stage() } else { stage() };
        let environment = &mut scene.environment;
        let modes = [RenderMode::Wireframe, RenderMode::Unlit, RenderMode::Normals];
        environment.mode = *modes.get(round % 8).unwrap_or(&RenderMode::Shaded);
        environment.shadows = rng.chance(0.5);
        environment.fog = rng.chance(0.3).then(|| Fog::exponential(Color::GRAY, 0.1));
        environment.tone_mapping = *rng.pick(&[ToneMapping::None, ToneMapping::Aces]).unwrap();
        if rng.chance(0.3) {
            scene.add(&Light::spot().cast_shadow(), pos(0.0, 0.0, 3.0));
        }
        let mut mesh = Mesh::custom(random_data(&mut rng)).unwrap().shadows();
        mesh.material = random_material(&mut rng);
        mesh.billboard = rng.chance(0.2);
        let model = Model::builder().node("root", pos(0.0, 0.0, 0.0));
        let model = match rng.chance(0.3) {
            true => model.skin(mesh, pos(0.0, 0.0, 0.0), ["root"]),
            false => model.mesh("root", mesh),
        };
        let mut instance = ModelInstance::new(&model.build().unwrap());
        (instance.cast_shadow, instance.receive_shadow) = (true, true);
        scene.add(&instance, ORIGIN);
        gpu.draw(&mut scene).unwrap_or_else(|error| panic!("round {round}: {error}"));
        assert!(gpu.stats().draw_calls > 0, "round {round} drew nothing");
    }
    gpu.finish().unwrap();
}

fn random_data(rng: &mut Rng) -> MeshData {
    let mut data = Geometry::cuboid(1.0, 1.0, 1.0).to_mesh_data();
    let count = data.positions.len();
    let mut some = || if rng.chance(0.6) { count } else { 0 };
    data.normals.truncate(some());
    data.uvs.truncate(some());
    data.tangents = vec![[1.0, 0.0, 0.0, 1.0]; some()];
    data.uvs1 = vec![[0.5; 2]; some()];
    data.colors = vec![[0.5; 4]; some()];
    data.morph_targets = vec![MorphTarget::default(); some().min(1)];
    let others = [Topology::Lines, Topology::Points];
    data.topology(*others.get(rng.range(0..8_usize)).unwrap_or(&Topology::Triangles))
}

fn random_material(rng: &mut Rng) -> Material {
    let kinds =
        [Material::standard(), Material::standard(), Material::lambert(), Material::basic()];
    let mut material = rng.pick(&kinds).unwrap().clone();
    for map in [
        &mut material.map,
        &mut material.emissive_map,
        &mut material.metalness_roughness_map,
        &mut material.normal_map,
        &mut material.occlusion_map,
    ] {
        let uv_set = *rng.pick(&[UvSet::First, UvSet::Second]).unwrap();
        *map = rng.chance(0.4).then(|| Texture::new(swatch()).uv_set(uv_set));
    }
    let modes = [AlphaMode::Opaque, AlphaMode::Mask(0.2), AlphaMode::Blend, AlphaMode::Add];
    (material.wireframe, material.flat_shading) = (rng.chance(0.15), rng.chance(0.3));
    material.tone_mapped = rng.chance(0.8);
    let side = *rng.pick(&[Side::Front, Side::Back, Side::Double]).unwrap();
    material.alpha_mode(*rng.pick(&modes).unwrap()).side(side)
}

/// Runs itself again in a process that can find no Vulkan driver.
#[test]
#[cfg(target_os = "linux")]
fn with_no_driver_starting_is_one_line_of_error_and_prints_nothing() {
    const NOWHERE: &str = "/no/such/driver.json";
    if std::env::var_os("VK_ICD_FILENAMES").is_some_and(|files| files == NOWHERE) {
        let error = GpuBackend::new().unwrap_err().to_string();
        return assert!(error.contains("install a graphics driver") && !error.contains('\n'));
    }
    let child = Command::new(std::env::current_exe().unwrap())
        .args(["with_no_driver_starting_is_one_line", "--nocapture"])
        .envs([("VK_ICD_FILENAMES", NOWHERE), ("VK_DRIVER_FILES", NOWHERE)])
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&child.stdout).contains("1 passed"));
    assert_eq!(String::from_utf8_lossy(&child.stderr), "");
}
