//! What a file holds beyond its plain look, and what is named as left out.

use std::sync::Arc;

use playhouse_math::{Transform, pos, vec3};
use playhouse_render::{
    AssetRoot, Camera, Color, Geometry, Image, Light, LightKind, Material, Model, ModelInstance,
    with_assets,
};
use serde_json::{Value, json};

use super::drawing::{Stage, assert_color};
use super::fixture::{Gltf, assert_box};
use super::mutation::{load, mutate, survive};

fn matte(color: [f32; 3]) -> Value {
    let [r, g, b] = color;
    json!({"pbrMetallicRoughness": {"metallicFactor": 0, "baseColorFactor": [r, g, b, 1]}})
}

fn material_of(gltf: &Gltf) -> Material {
    gltf.model().nodes()[0].meshes[0].material.clone()
}

/// A square with three instances and a variant, a hidden node with a lamp under it, and a camera.
fn furnished() -> Gltf {
    let mut gltf = Gltf::square(matte([1.0, 0.0, 0.0]));
    gltf.add("materials", matte([0.0, 0.0, 1.0]));
    gltf.json["materials"][0]["extensions"] = json!({"KHR_materials_ior": {"ior": 1.3}});
    let mappings = json!({"mappings": [{"material": 1, "variants": [1]}]});
    gltf.primitive()["extensions"] = json!({"KHR_materials_variants": mappings});
    let places = gltf.floats("VEC3", &[0., 0., 0., 4., 0., 0., 0., 0., -3.]);
    let scales = gltf.floats("VEC3", &[1., 1., 1., 2., 2., 2., 1., 1., 1.]);
    let instances = json!({"attributes": {"TRANSLATION": places, "SCALE": scales}});
    gltf.json["nodes"][0]["extensions"] = json!({"EXT_mesh_gpu_instancing": instances});
    let hidden = json!({"KHR_node_visibility": {"visible": false}});
    gltf.add("nodes", json!({"name": "attic", "mesh": 0, "translation": [0, 9, 0], "children": [2], "extensions": hidden}));
    gltf.add("nodes", json!({"extensions": {"KHR_lights_punctual": {"light": 0}}, "extras": {"z": 1, "a": [2.0]}}));
    gltf.add("nodes", json!({"name": "eye", "camera": 0}));
    gltf.add(
        "cameras",
        json!({"type": "perspective", "perspective": {"yfov": 1, "znear": 0.5, "zfar": 50}}),
    );
    gltf.json["scenes"][0] = json!({"nodes": [0, 1, 3], "extras": {"music": "calm"}});
    let cone = json!({"innerConeAngle": 0.1, "outerConeAngle": 0.4});
    gltf.json["extensions"] = json!({
        "KHR_lights_punctual": {"lights": [{"type": "spot", "spot": cone, "color": [1, 0, 0], "intensity": 7, "range": 5}]},
        "KHR_materials_variants": {"variants": [{"name": "summer"}, {"name": "winter"}]},
    });
    gltf
}

#[test]
fn nodes_come_with_their_lights_cameras_instances_and_custom_properties() {
    let model = furnished().model();
    let [shape, attic, lamp, eye] = &model.nodes()[..] else { panic!() };
    assert_eq!(model.warnings(), [""; 0]);
    assert_eq!(shape.instances[1], pos(4.0, 0.0, 0.0).scaled(2.0));
    assert_eq!((attic.visible, lamp.visible, lamp.parent), (false, true, Some(1)));
    assert_eq!((&*lamp.name, &*lamp.key), ("", "#2"));
    assert_eq!(lamp.extras.as_deref(), Some(r#"{"a":[2.0],"z":1}"#));
    let light = lamp.light.clone().unwrap();
    assert_eq!((light.kind, light.color.to_rgba8()), (LightKind::Spot, [255, 0, 0, 255]));
    assert_eq!(
        [light.intensity, light.distance, light.angle, light.penumbra],
        [7.0, 5.0, 0.4, 0.75]
    );
    assert_eq!(eye.camera, Some(Camera::perspective(1_f32.to_degrees()).near(0.5).far(50.0)));
    assert_eq!(model.extras().as_deref(), Some(r#"{"music":"calm"}"#));

    let saved: Model = serde_json::from_str(&serde_json::to_string(&model).unwrap()).unwrap();
    assert_eq!(saved.nodes(), model.nodes());
}

#[test]
fn instances_and_hidden_nodes_count_as_authored_or_when_the_file_requires_them() {
    let mut gltf = furnished();
    assert_box(gltf.instance().bounds(), [-1.0, -1.0, 0.0], [1.0, 10.0, 0.0]);
    let mut authored = gltf.instance().as_authored();
    assert_box(authored.bounds(), [-1.0, -2.0, -3.0], [6.0, 2.0, 0.0]);
    assert_eq!((authored.model.triangle_count(), authored.triangle_count()), (4, 8));

    gltf.json["extensionsRequired"] = json!(["EXT_mesh_gpu_instancing"]);
    assert_eq!(gltf.instance().bounds(), authored.bounds());
    authored.set_node_visible("attic", true).unwrap();
    assert_eq!(authored.bounds().max.y, 10.0);
}

#[test]
fn a_models_lights_shine_only_when_asked_and_follow_their_nodes() {
    let mut gltf = Gltf::square(matte([0.0, 1.0, 0.0]));
    gltf.add("nodes", json!({"name": "sun", "extensions": {"KHR_lights_punctual": {"light": 0}}}));
    gltf.json["scenes"][0]["nodes"] = json!([0, 1]);
    let sun = json!({"type": "directional", "intensity": 3});
    gltf.json["extensions"] = json!({"KHR_lights_punctual": {"lights": [sun]}});
    let green = |instance: &ModelInstance| Stage::with(instance).at(0.0, 0.0)[1];
    assert_eq!(green(&gltf.instance().as_authored()), 0);

    let lit = gltf.instance().with_lights();
    let (mut turned, mut dark) = (lit.clone(), lit.clone());
    turned.node_mut("sun").unwrap().rotate_y(1.3);
    dark.set_node_visible("sun", false).unwrap();
    assert!(green(&lit) > 240 && (100..170).contains(&green(&turned)) && green(&dark) == 0);

    let mut stage = Stage::showing(&gltf);
    stage.scene.add(&lit.hidden(), Transform::IDENTITY);
    assert_eq!(stage.at(0.0, 0.0), [0; 3]);
}

#[test]
fn a_variant_changes_the_materials_of_one_instance() {
    let mut instance = furnished().instance();
    assert_eq!(instance.model.variant_names(), ["summer", "winter"]);
    let (red, blue) = ([1.0, 0.0, 0.0], [0.0, 0.0, 1.0]);
    for (variant, color) in [(Some("winter"), blue), (Some("summer"), red), (None, red)] {
        instance.set_variant(variant).unwrap();
        let wanted = Stage::showing(&Gltf::square(matte(color))).lit().at(0.0, 0.0);
        assert_eq!(Stage::with(&instance).lit().at(0.0, 0.0), wanted);
    }
    let error = instance.set_variant(Some("fall")).unwrap_err().to_string();
    assert!(error.contains("no material variant \"fall\"") && error.contains("winter"), "{error}");
}

#[test]
fn the_physical_extensions_are_read_with_their_maps() {
    let map = json!({"index": 0, "texCoord": 1, "scale": 0.5});
    let mut gltf = Gltf::square(json!({"extensions": {
        "KHR_materials_ior": {"ior": 1.25},
        "KHR_materials_specular": {"specularFactor": 0.5, "specularColorFactor": [0, 1, 0], "specularTexture": map},
        "KHR_materials_clearcoat": {"clearcoatFactor": 1, "clearcoatRoughnessFactor": 0.25, "clearcoatNormalTexture": map},
        "KHR_materials_transmission": {"transmissionFactor": 0.75, "transmissionTexture": map},
        "KHR_materials_volume": {"thicknessFactor": 2, "attenuationColor": [0, 0, 1]},
    }}));
    gltf.texture(&Image::filled(1, 1, Color::WHITE).unwrap(), json!({}));
    let it = material_of(&gltf).physical.unwrap();
    assert_eq!([it.ior, it.specular, it.clearcoat, it.clearcoat_roughness], [1.25, 0.5, 1.0, 0.25]);
    assert_eq!([it.clearcoat_normal_scale, it.transmission, it.thickness], [0.5, 0.75, 2.0]);
    assert_eq!(
        [it.specular_color, it.attenuation_color].map(Color::to_rgba8),
        [[0, 255, 0, 255], [0, 0, 255, 255]]
    );
    assert_eq!(it.attenuation_distance, 0.0);
    assert!(it.specular_map.is_some() && it.specular_map == it.transmission_map);
    assert!(it.clearcoat_normal_map.is_some() && it.clearcoat_map.is_none());
}

#[test]
fn specular_glossiness_becomes_paint_or_metal_texel_by_texel() {
    let with = |values| {
        Gltf::square(json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": values}}))
    };
    let paint = with(
        json!({"diffuseFactor": [0, 1, 0, 1], "specularFactor": [0.04, 0.04, 0.04], "glossinessFactor": 0.25}),
    );
    let found = material_of(&paint);
    assert_eq!((found.color.to_rgba8(), found.roughness), ([0, 255, 0, 255], 0.75));
    assert!(found.metalness < 1e-3);
    let [red, green, _] = Stage::with(&paint.instance().as_authored()).lit().at(0.0, 0.0);
    assert!(green > 250 && red < 60);
    assert_eq!(
        Stage::showing(&paint).lit().picture(),
        Stage::showing(&Gltf::square(json!({}))).lit().picture()
    );

    // Red paint on the left, and polished yellow metal on the right.
    let mut mixed =
        with(json!({"diffuseTexture": {"index": 0}, "specularGlossinessTexture": {"index": 1}}));
    for texels in [[255, 0, 0, 255, 0, 0, 0, 255], [56, 56, 56, 0, 255, 255, 0, 255]] {
        mixed.texture(&Image::from_rgba(2, 1, texels.into()).unwrap(), json!({}));
    }
    let found = material_of(&mixed);
    let [color, surface] =
        [found.map, found.metalness_roughness_map].map(|map| map.unwrap().image.pixels());
    assert_eq!(color.rgba(), [[255, 0, 0, 255], [255, 255, 0, 255]]);
    assert_eq!(surface.rgba(), [[255, 255, 0, 255], [255, 0, 255, 255]]);
}

/// Two squares side by side that share an edge, whose texture is mirrored about it.
fn mirrored() -> Gltf {
    let mut gltf = Gltf::square(
        json!({"pbrMetallicRoughness": {"metallicFactor": 0}, "normalTexture": {"index": 0}}),
    );
    gltf.attribute(
        "POSITION",
        "VEC3",
        &[-1., 1., 0., -1., -1., 0., 0., 1., 0., 0., -1., 0., 1., 1., 0., 1., -1., 0.],
    );
    gltf.attribute("TEXCOORD_0", "VEC2", &[0., 0., 0., 1., 1., 0., 1., 1., 0., 0., 0., 1.]);
    gltf.attribute("NORMAL", "VEC3", &[0., 0., 1.].repeat(6));
    gltf.texture(&Image::filled(1, 1, Color::rgb8(200, 200, 200)).unwrap(), json!({}));
    gltf
}

fn sunlit(instance: &ModelInstance) -> [[u8; 3]; 4] {
    let mut stage = Stage::with(instance);
    stage.scene.add(
        &Light::directional().intensity(2.0),
        pos(2.0, 1.0, 2.0).looking_at(vec3(0.0, 0.0, 0.0)),
    );
    stage.quarters()
}

#[test]
fn tangents_are_made_for_a_normal_map_and_part_at_a_mirrored_seam() {
    let instance = mirrored().instance();
    let Geometry::Custom(mesh) = &instance.model.nodes()[0].meshes[0].geometry else { panic!() };
    assert_eq!(mesh.positions.len(), 8);
    for triangle in mesh.indices.chunks(3) {
        let side = if triangle.iter().any(|&at| mesh.positions[at as usize][0] > 0.0) {
            -1.0
        } else {
            1.0
        };
        assert!(triangle.iter().all(|&at| mesh.tangents[at as usize] == [side, 0.0, 0.0, side]));
    }
    let (plain, authored) = (sunlit(&instance), sunlit(&instance.as_authored()));
    assert!(authored[0][0] > authored[1][0] + 40);
    plain.into_iter().zip(authored).for_each(|(plain, authored)| assert_color(authored, plain));
}

#[test]
fn a_fan_too_wide_for_mikktspace_keeps_the_tangents_that_the_back_ends_derive() {
    let mut gltf = mirrored();
    gltf.primitive()["mode"] = json!(4);
    gltf.primitive()["indices"] = json!(gltf.integers("SCALAR", 1, &[0, 1, 2].repeat(30_000)));
    let Geometry::Custom(mesh) = &gltf.model().nodes()[0].meshes[0].geometry else { panic!() };
    assert!(mesh.tangents.is_empty() && mesh.triangle_count() == 30_000);
}

#[test]
fn what_only_the_authored_look_uses_is_saved_without_renumbering_other_assets() {
    let (image, root) =
        (Image::filled(1, 1, Color::RED).unwrap(), Arc::new(AssetRoot::new("assets")));
    let mut varnished = Gltf::square(json!({}));
    varnished.texture(&image, json!({}));
    let plain = varnished.model();
    let coat = json!({"KHR_materials_clearcoat": {"clearcoatTexture": {"index": 0}}});
    varnished.json["materials"][0]["extensions"] = coat;
    let varnished = varnished.model();
    let [plain, mut saved] = [&plain, &varnished].map(|model| {
        with_assets(root.clone(), || serde_json::to_value((model, &image, &image)).unwrap())
    });
    let read =
        with_assets(root, || serde_json::from_str::<(Model, Image, Image)>(&saved.to_string()));
    assert_eq!(read.unwrap(), (varnished, image.clone(), image));
    assert!(saved[0]["inline"].as_object_mut().unwrap().remove("~details").is_some());
    assert_eq!(saved, plain);
}

/// A normal-mapped square with a morph target that reverses its tangents.
pub fn reversing() -> ModelInstance {
    let mut gltf = mirrored();
    gltf.attribute("TANGENT", "VEC4", &[1., 0., 0., 1.].repeat(6));
    gltf.primitive()["targets"] =
        json!([{"TANGENT": gltf.floats("VEC3", &[-2., 0., 0.].repeat(6))}]);
    gltf.json["meshes"][0]["weights"] = json!([1]);
    gltf.instance()
}

#[test]
fn morph_targets_turn_tangents() {
    let (plain, morphed) = (sunlit(&reversing()), sunlit(&reversing().as_authored()));
    assert!(plain[0][0] > morphed[0][0] + 60, "{plain:?} {morphed:?}");
}

#[test]
fn a_texture_ignores_its_exif_orientation_although_the_same_file_as_a_sprite_does_not() {
    let file = include_bytes!("../screen/fixtures/turned-6.png");
    let upright = Image::from_bytes(file).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let mut gltf = Gltf::square(json!({"emissiveTexture": {"index": 0}}));
    gltf.add("images", json!({"uri": "photo.png"}));
    gltf.add("textures", json!({"source": 0}));
    std::fs::write(folder.path().join("photo.png"), file).unwrap();
    std::fs::write(folder.path().join("frame.glb"), gltf.glb()).unwrap();
    let (root, loaded) =
        (AssetRoot::new(folder.path()), Model::load(folder.path().join("frame.glb")).unwrap());
    let saved = rmp_serde::from_slice(&rmp_serde::to_vec_named(&loaded).unwrap()).unwrap();
    for model in [loaded, saved, root.model("frame.glb").unwrap()] {
        let image = model.nodes()[0].meshes[0].material.emissive_map.clone().unwrap().image;
        assert_eq!((image.width(), image.height()), (upright.height(), upright.width()));
    }
    assert!(upright.width() != upright.height() && root.image("photo.png").unwrap() == upright);
}

#[test]
fn what_is_left_out_is_named_once_and_the_rest_loads() {
    let mut gltf = furnished();
    gltf.json["extensionsRequired"] = json!(["KHR_materials_sheen"]);
    gltf.json["materials"][0]["extensions"] =
        json!({"KHR_materials_sheen": {}, "KHR_materials_ior": {"ior": "high"}});
    gltf.json["materials"][1]["extensions"] = json!({"KHR_materials_sheen": {}});
    gltf.primitive()["attributes"]["COLOR_1"] = json!(0);
    gltf.json["cameras"][0]["type"] = json!("fisheye");
    gltf.json["nodes"][2]["extensions"]["KHR_lights_punctual"]["light"] = json!(4);
    gltf.json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["SCALE"] =
        json!(0);
    gltf.add("scenes", json!({"nodes": [0]}));
    let warnings = gltf.model().warnings();
    let named = [
        "sheen",
        "scene 1",
        "ior of material 0",
        "COLOR_1",
        "instancing of node 0",
        "light 4",
        "\"fisheye\"",
    ];
    assert_eq!(warnings.len(), named.len(), "{warnings:#?}");
    assert!(warnings.iter().zip(named).all(|(line, name)| line.contains(name)), "{warnings:#?}");

    gltf.json["extensionsRequired"] = json!(["EXT_mesh_gpu_instancing"]);
    assert!(load(&gltf.glb()).unwrap_err().contains("node 0: its instances: "));
}

#[test]
fn what_exporters_write_against_the_letter_of_the_format_loads() {
    let sound = Gltf::arm();
    for (pointer, key, value) in [
        ("/accessors/0", "count", json!(4.0)),
        ("/accessors/0", "max", json!([1e300, "NaN"])),
        ("/accessors/0", "byteOffset", json!(-0.0)),
        ("/accessors/0", "name", json!(7)),
        ("/asset", "generator", json!({})),
        ("/bufferViews/0", "target", json!("ARRAY_BUFFER")),
        ("/images/0", "mimeType", json!(false)),
        ("/materials/0", "alphaMode", Value::Null),
        ("/materials/0", "extensions", json!([])),
        ("/meshes/0/primitives/0/attributes", "_BATCH", json!(-1)),
        ("/nodes/1", "camera", json!(-1)),
        ("/samplers/0", "magFilter", json!(9987)),
        ("/skins/0", "skeleton", json!(-1)),
        ("", "cameras", json!([{}])),
        ("", "extensionsUsed", json!("none")),
        ("", "scenes", json!([{"nodes": [0, 1]}, {}, []])),
    ] {
        let mut gltf = sound.clone();
        gltf.json.pointer_mut(pointer).unwrap()[key] = value;
        assert_eq!(load(&gltf.glb()), Ok(sound.model()), "{pointer}/{key}");
    }

    // A chunk of an unknown kind, before the binary one and after it.
    let glb = sound.glb();
    for at in [glb.len() - sound.buffer.len() - 8, glb.len()] {
        let mut bytes = [&glb[..at], b"\x04\0\0\0NOTEtext", &glb[at..]].concat();
        bytes[8..12].copy_from_slice(&(glb.len() as u32 + 12).to_le_bytes());
        assert_eq!(load(&bytes), Ok(sound.model()));
    }
}

#[test]
fn damaged_extensions_never_panic() {
    let mut sound = furnished();
    let glossy = json!({"diffuseTexture": {"index": 0}, "specularFactor": [1, 0.5, 0.5], "glossinessFactor": 1});
    sound.json["materials"][1]["extensions"] =
        json!({"KHR_materials_pbrSpecularGlossiness": glossy});
    sound.json["materials"][0]["normalTexture"] = json!({"index": 0});
    sound.attribute("NORMAL", "VEC3", &[0., 0., 1.].repeat(4));
    sound.texture(&Image::filled(2, 2, Color::RED).unwrap(), json!({}));
    survive(1500, |rng| {
        let mut gltf = sound.clone();
        (0..rng.range(1..4)).for_each(|_| mutate(&mut gltf.json, rng));
        let model = load(&gltf.glb())?;
        let saved = serde_json::to_string(&model).unwrap();
        assert_eq!(serde_json::from_str::<Model>(&saved).unwrap().nodes(), model.nodes());
        Ok(model)
    });
}
