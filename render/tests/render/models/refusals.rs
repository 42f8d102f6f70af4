//! Bad files get one line that names the cause.

use playhouse_render::Model;
use serde_json::{Value, json};

use super::fixture::Gltf;

#[track_caller]
fn assert_refused(bytes: &[u8], cause: &str) {
    let error = Model::from_bytes(bytes).expect_err(cause).to_string();
    assert!(error.contains(cause), "{error:?} lacks {cause:?}");
    assert!(!error.contains('\n') && error.len() < 400, "{error}");
}

/// The arm, with the value at a JSON pointer replaced or added.
fn arm_with(pointer: &str, value: Value) -> Gltf {
    let mut gltf = Gltf::arm();
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    gltf.json.pointer_mut(parent).unwrap()[key] = value;
    gltf
}

#[test]
fn what_is_not_gltf_2_says_so() {
    assert_refused(b"", "the file is empty");
    assert_refused(b"v 0 0 0\nf 1 2 3\n", "export it as .gltf or .glb");
    assert_refused(b"\x89PNG\r\n", "export it as .gltf or .glb");
    assert_refused(b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull");
    assert_refused(b"{}", "has no `asset`");
    assert_refused(b"{\"asset\": {\"version\": \"2.0\"},}", "trailing comma at line 1");
    assert_refused(b"{\"name\": \"caf\xe9\"}", "not UTF-8 at byte 13");
    assert_refused(br#"{"asset": {"version": "1.0"}, "nodes": {}}"#, "it is glTF \"1.0\"");
    assert_refused(&arm_with("/asset/minVersion", json!("2.1")).glb(), "it needs glTF \"2.1\"");
}

#[test]
fn a_required_extension_is_refused_by_name() {
    let required = json!(["KHR_materials_unlit", "KHR_gaussian_splatting"]);
    let bytes = arm_with("/extensionsRequired", required).glb();
    assert_refused(&bytes, "requires the unsupported extension KHR_gaussian_splatting;");
}

#[test]
fn a_file_cut_off_anywhere_is_called_truncated() {
    for bytes in [Gltf::arm().glb(), Gltf::triangle().embedded().into_bytes()] {
        (4..bytes.len()).for_each(|length| assert_refused(&bytes[..length], "truncated"));
    }
}

#[test]
fn an_index_out_of_range_names_what_it_points_at() {
    for (pointer, cause) in [
        ("/scene", "scene 77 is out of range"),
        ("/nodes/0/mesh", "node 0: mesh 77 is out of range (the file has 1)"),
        ("/nodes/0/skin", "node 0: skin 77"),
        ("/meshes/0/primitives/0/indices", "mesh 0, primitive 0: accessor 77"),
        ("/meshes/0/primitives/0/material", "mesh 0, primitive 0: material 77"),
        ("/meshes/0/primitives/0/attributes/NORMAL", "accessor 77"),
        ("/accessors/0/bufferView", "accessor 0: buffer view 77"),
        ("/bufferViews/0/buffer", "buffer 77"),
        ("/materials/0/pbrMetallicRoughness/baseColorTexture/index", "material 0: texture 77"),
        ("/textures/0/source", "image 77"),
        ("/textures/0/sampler", "sampler 77"),
        ("/images/0/bufferView", "image 0: buffer view 77"),
        ("/animations/1/channels/0/sampler", "animation 1, channel 0: sampler 77"),
        ("/animations/1/channels/0/target/node", "animation 1, channel 0: node 77"),
    ] {
        assert_refused(&arm_with(pointer, json!(77)).glb(), cause);
    }
    assert_refused(&arm_with("/nodes/2/children", json!([77])).glb(), "node 2: child node 77");
    assert_refused(&arm_with("/skins/0/joints", json!([1, 77])).glb(), "skin 0: node 77");
    assert_refused(&arm_with("/skins/0/joints", json!([1])).glb(), "joint 1 is out of range");

    let mut gltf = Gltf::triangle();
    gltf.primitive()["indices"] = json!(gltf.integers("SCALAR", 2, &[0, 1, 3]));
    assert_refused(&gltf.glb(), "index 3 is out of range (it has 3 vertices)");
    gltf.primitive()["attributes"]["POSITION"] = json!(gltf.sparse(4, &[4], &[1.0; 3]));
    assert_refused(&gltf.glb(), "sparse index 4 is out of range");
}

#[test]
fn nodes_must_form_a_tree() {
    assert_refused(&arm_with("/nodes/2/children", json!([1])).glb(), "its own ancestor");
    assert_refused(&arm_with("/nodes/0/children", json!([0])).glb(), "node 0 is its own ancestor");
    assert_refused(&arm_with("/nodes/0/children", json!([2])).glb(), "node 2 is a child of node 0");
    assert_refused(&arm_with("/scenes/0/nodes", json!([1, 2])).glb(), "node 2 is not a root");
}

#[test]
fn inconsistent_data_is_refused() {
    for (pointer, value, cause) in [
        ("/accessors/0/type", json!("VEC2"), "its type is \"VEC2\" where VEC3 is needed"),
        ("/accessors/0/componentType", json!(1), "1 is not a component type"),
        ("/accessors/0/count", json!(-1), "expected a whole number"),
        ("/accessors/0/count", json!(2.5), "expected a whole number"),
        ("/accessors/1/componentType", json!(5122), "not unsigned integers"),
        ("/accessors/2/count", json!(3), "NORMAL has 3 elements for 4 vertices"),
        ("/bufferViews/0/byteStride", json!(4), "overlap at a stride of 4"),
        ("/meshes/0/primitives/0/mode", json!(7), "7 is not a primitive mode"),
        ("/meshes/0/primitives/0/attributes/JOINTS_0", Value::Null, "JOINTS and WEIGHTS"),
        ("/nodes/1/scale", json!([1e300, 1, 1]), "1e300 is too large"),
        ("/nodes/1/mesh", json!("x".repeat(9000)), "expected a whole number"),
        ("/animations/0/channels/0/target/path", json!("Rotation"), "\"Rotation\" is not"),
        ("/skins/0/joints", json!([1, 2, 0]), "3 joints but 2 inverse bind matrices"),
        ("/animations/0/samplers/0/interpolation", json!("CUBICSPLINE"), "need 12 numbers each"),
    ] {
        assert_refused(&arm_with(pointer, value).glb(), cause);
    }
    assert_refused(&Gltf::with_positions(&[f32::NAN; 9]).glb(), "NaN or infinity");
    let mut gltf = Gltf::triangle();
    gltf.clip("back", 0, "scale", "LINEAR", &[1.0, 0.5], &[1.0; 6]);
    assert_refused(&gltf.glb(), "clip \"back\": the scale of node \"shape\": its key at 0.5 s");
}

#[test]
fn a_size_that_the_file_cannot_back_is_refused() {
    let huge = json!(4_000_000_000_u32);
    assert_refused(&arm_with("/accessors/0/count", huge.clone()).glb(), "but buffer view 0 has 48");
    assert_refused(&arm_with("/bufferViews/0/byteLength", huge.clone()).glb(), "but buffer 0 has");
    assert_refused(&arm_with("/buffers", json!([{"byteLength": huge}])).glb(), "truncated");

    let mut zeros = Gltf::triangle();
    zeros.json["accessors"][0] = json!({"componentType": 5126, "type": "VEC3", "count": huge});
    assert_refused(&zeros.glb(), "more than a file of this size can back");
}

#[test]
fn a_small_file_cannot_multiply_itself_into_a_huge_model() {
    let mut gltf = Gltf::with_positions(&[0.0; 9 * 1000]);
    let mut repeated = gltf.clone();
    repeated.primitive()["targets"] = json!(vec![json!({"POSITION": 0}); 3000]);
    assert_refused(&repeated.glb(), "more than a file of this size can back");

    gltf.json["meshes"][0]["primitives"] = json!(vec![gltf.primitive().clone(); 100]);
    gltf.json["nodes"] = json!(vec![json!({"mesh": 0}); 2000]);
    gltf.json["scenes"][0]["nodes"] = (0..2000).collect();
    assert_refused(&gltf.glb(), "split it");
}
