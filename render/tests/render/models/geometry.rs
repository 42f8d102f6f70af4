//! Vertices, accessors and the hierarchy of a glTF file.

use playhouse_math::Vec3;
use playhouse_render::{MeshData, ModelInstance};
use serde_json::json;

use super::fixture::{Gltf, assert_box, float_bytes};

fn normals(triangles: &MeshData) -> Vec<Vec3> {
    let corner = |index: &u32| Vec3::from(triangles.positions[*index as usize]);
    let normal =
        |t: &[u32]| (corner(&t[1]) - corner(&t[0])).cross(&(corner(&t[2]) - corner(&t[0])));
    triangles.indices.chunks(3).map(|triangle| normal(triangle).normalize()).collect()
}

#[test]
fn every_index_type_is_read_and_unused_vertices_do_not_count() {
    for size in [1, 2, 4] {
        let mut gltf = Gltf::with_positions(&[9., 9., 9., 0., 0., 0., 2., 0., 0., 0., 3., 0.]);
        gltf.primitive()["indices"] = json!(gltf.integers("SCALAR", size, &[1, 2, 3]));
        assert_box(gltf.instance().bounds(), [0.0; 3], [2.0, 3.0, 0.0]);
        gltf.primitive()["indices"] = json!(gltf.integers("SCALAR", size, &[1, 2, 3, 3, 2, 1]));
        assert_box(gltf.instance().bounds(), [0.0; 3], [2.0, 3.0, 0.0]);
        assert_eq!(gltf.instance().triangles().positions.len(), 3);
    }
}

#[test]
fn strips_and_fans_become_triangles_that_all_face_one_way() {
    let strip = [0., 0., 0., 1., 0., 0., 0., 1., 0., 1., 1., 0., 0., 2., 0.];
    let fan = [0., 0., 0., 1., 0., 0., 1., 1., 0., 0., 1., 0., -1., 1., 0.];
    for (mode, positions) in [(5, strip), (6, fan)] {
        let mut gltf = Gltf::with_positions(&positions);
        gltf.primitive()["mode"] = json!(mode);
        assert_eq!(gltf.model().triangle_count(), 3);
        assert_eq!(normals(&gltf.instance().triangles()), [Vec3::z(); 3]);
    }
}

#[test]
fn points_and_lines_have_bounds_but_no_triangles() {
    for (mode, top) in [(0, 1.0), (1, 0.0), (2, 1.0), (3, 1.0)] {
        let mut gltf = Gltf::triangle();
        gltf.primitive()["mode"] = json!(mode);
        assert_eq!(gltf.model().triangle_count(), 0);
        assert!(gltf.instance().triangles().indices.is_empty());
        assert_box(gltf.instance().bounds(), [0.0; 3], [1.0, top, 0.0]);
    }
}

#[test]
fn interleaved_attributes_are_read_at_their_offset_and_stride() {
    let mut gltf = Gltf::triangle();
    let view = gltf.view(&float_bytes(&[7., 0., 0., 0., 7., 2., 0., 0., 7., 0., 2., 5.]));
    gltf.json["bufferViews"][view]["byteStride"] = json!(16);
    gltf.json["accessors"][0]["bufferView"] = json!(view);
    gltf.json["accessors"][0]["byteOffset"] = json!(4);
    assert_box(gltf.instance().bounds(), [0.0; 3], [2.0, 2.0, 5.0]);
}

#[test]
fn sparse_values_replace_those_of_the_buffer_or_zeros() {
    let mut gltf = Gltf::triangle();
    let sparse = gltf.sparse(3, &[2], &[0.0, 4.0, 1.0]);
    gltf.primitive()["attributes"]["POSITION"] = json!(sparse);
    assert_box(gltf.instance().bounds(), [0.0; 3], [0.0, 4.0, 1.0]);
    gltf.json["accessors"][sparse]["bufferView"] = json!(0);
    assert_box(gltf.instance().bounds(), [0.0; 3], [1.0, 4.0, 1.0]);
}

#[test]
fn quantized_positions_are_scaled_only_when_normalized() {
    let mut gltf = Gltf::triangle();
    let bytes = [-128_i8, 0, 0, 127, 0, 0, 0, 127, 0].map(|value| value as u8);
    let positions = gltf.accessor("VEC3", 5120, 9, &bytes);
    gltf.primitive()["attributes"]["POSITION"] = json!(positions);
    gltf.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    assert_box(gltf.instance().bounds(), [-128.0, 0.0, 0.0], [127.0, 127.0, 0.0]);
    gltf.json["accessors"][positions]["normalized"] = json!(true);
    assert_box(gltf.instance().bounds(), [-1.0, 0.0, 0.0], [1.0, 1.0, 0.0]);
}

#[test]
fn a_normal_that_is_nan_does_not_lose_the_model() {
    let mut gltf = Gltf::triangle();
    gltf.attribute("NORMAL", "VEC3", &[f32::NAN; 9]);
    assert_eq!(gltf.model().triangle_count(), 1);
}

#[test]
fn nodes_compose_and_are_listed_depth_first() {
    let mut gltf = Gltf::triangle();
    let doubling = [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 10, 0, 0, 1];
    gltf.add("nodes", json!({"name": "last", "mesh": 0}));
    gltf.add("nodes", json!({"translation": [0, 1, 0], "children": [0]}));
    gltf.add("nodes", json!({"name": "first", "matrix": doubling, "children": [2]}));
    gltf.json["scenes"][0]["nodes"] = json!([3, 1]);
    let instance = gltf.instance();
    assert_eq!(instance.model.node_names(), ["first", "shape", "last"]);
    assert_eq!(instance.model.triangle_count(), 2);
    assert_box(instance.node_bounds("first").unwrap(), [10.0, 2.0, 0.0], [12.0, 4.0, 0.0]);
    assert_eq!(instance.node_triangles("last").unwrap().triangle_count(), 1);
}

#[test]
fn only_the_default_scene_is_loaded_and_a_file_without_scenes_shows_everything() {
    let mut gltf = Gltf::triangle();
    gltf.add("nodes", json!({"name": "other", "mesh": 0}));
    gltf.json["scene"] = json!(gltf.add("scenes", json!({"nodes": [1]})));
    assert_eq!(gltf.model().node_names(), ["other"]);
    gltf.json.as_object_mut().unwrap().retain(|key, _| !key.starts_with("scene"));
    assert_eq!(gltf.model().node_names(), ["shape", "other"]);
}

#[test]
fn a_file_with_nothing_in_it_is_an_empty_model() {
    let instance = Gltf::empty().instance();
    assert!(instance.bounds().is_empty());
    assert_eq!(instance, ModelInstance::default());
}

#[test]
fn mirrored_triangles_still_face_outwards() {
    let mut rigid = Gltf::triangle();
    rigid.json["nodes"][0]["scale"] = json!([-1, 1, 1]);
    assert_eq!(normals(&rigid.instance().triangles()), [Vec3::z()]);

    let mut skinned = Gltf::arm();
    skinned.json["nodes"][1]["scale"] = json!([-1, 1, 1]);
    assert_eq!(normals(&skinned.instance().triangles()), [Vec3::z(); 2]);
    assert_box(skinned.instance().bounds(), [-0.5, 0.0, 0.0], [0.0, 2.0, 0.0]);
}

#[test]
fn a_skinned_mesh_follows_its_joints_and_not_its_node() {
    let mut gltf = Gltf::arm();
    gltf.json["nodes"][0]["translation"] = json!([100, 0, 0]);
    gltf.json["nodes"][1]["translation"] = json!([0, 0, 3]);
    assert_box(gltf.instance().bounds(), [0.0, 0.0, 3.0], [0.5, 2.0, 3.0]);

    gltf.json["scenes"][0]["nodes"] = json!([0]);
    assert_box(gltf.instance().bounds(), [0.0, 0.0, 3.0], [0.5, 2.0, 3.0]);
    assert_eq!(gltf.model().node_names(), ["shape"]);
}

#[test]
fn joint_weights_are_normalised_and_the_strongest_of_two_sets_are_kept() {
    let mut gltf = Gltf::arm();
    gltf.json["nodes"][2]["translation"] = json!([0, 1, 8]);
    gltf.attribute("WEIGHTS_1", "VEC4", &[3., 0., 0., 0.].repeat(4));
    let joints = gltf.integers("VEC4", 2, &[1, 999, 999, 999].repeat(4));
    gltf.primitive()["attributes"]["JOINTS_1"] = json!(joints);
    assert_box(gltf.instance().bounds(), [0.0, 0.0, 6.0], [0.5, 2.0, 8.0]);
}

#[test]
fn a_nodes_morph_weights_win_over_its_meshs() {
    let mut gltf = Gltf::arm();
    gltf.json["meshes"][0]["weights"] = json!([0.5]);
    assert_eq!(gltf.instance().bounds().max.x, 1.0);
    gltf.json["nodes"][0]["weights"] = json!([2]);
    assert_eq!(gltf.instance().bounds().max.x, 2.5);
}

#[test]
fn a_very_deep_hierarchy_needs_no_deep_stack() {
    let mut gltf = Gltf::triangle();
    for child in 0..30_000 {
        gltf.add("nodes", json!({"children": [child], "translation": [1, 0, 0]}));
    }
    gltf.json["scenes"][0]["nodes"] = json!([30_000]);
    let instance = gltf.instance();
    assert_eq!(instance.bounds().min.x, 30_000.0);
    assert_eq!(instance.node_matrix("shape").unwrap().m14, 30_000.0);
}
