//! Posing an instance's nodes by hand, and reloading its model.

use playhouse_math::{MatrixExt, vec3};
use serde_json::json;

use super::fixture::{Gltf, assert_box, assert_near};

#[test]
fn writing_a_node_poses_it_and_writes_add_up() {
    let mut arm = Gltf::arm().instance();
    for _ in 0..2 {
        arm.node_mut("elbow").unwrap().rotate_z(std::f32::consts::FRAC_PI_4);
        arm.node_mut("shoulder").unwrap().position.z += 1.0;
    }
    assert_box(arm.bounds(), [-1.0, 0.0, 2.0], [0.5, 1.5, 2.0]);
    let hand = arm.node_matrix("elbow").unwrap().apply_to_point(vec3(0.0, 1.0, 0.0));
    assert_near(hand, [-1.0, 1.0, 2.0]);
    arm.reset_node("elbow");
    assert_box(arm.bounds(), [0.0, 0.0, 2.0], [0.5, 2.0, 2.0]);
}

#[test]
fn a_clip_wins_only_the_fields_that_it_animates_and_only_while_it_plays() {
    let mut arm = Gltf::arm().instance().playing("lift").unwrap();
    arm.advance(1.0);
    let shoulder = arm.node_mut("shoulder").unwrap();
    assert_eq!(shoulder.position.y, 2.0);
    (shoulder.position.y, shoulder.scale.x) = (-5.0, 4.0);
    assert_box(arm.bounds(), [0.0, 2.0, 0.0], [2.0, 4.0, 0.0]);
    arm.stop();
    assert_box(arm.bounds(), [0.0, -5.0, 0.0], [2.0, -3.0, 0.0]);
}

#[test]
fn borrowing_a_node_does_not_freeze_its_animated_pose() {
    let mut arm = Gltf::arm().instance().playing("lift").unwrap();
    arm.advance(1.0);
    arm.node_mut("shoulder").unwrap();
    arm.stop();
    assert_eq!(arm.node("shoulder").unwrap().position.y, 0.0);
}

#[test]
fn a_pinned_node_wins_over_clips() {
    let mut arm = Gltf::arm().instance().playing("lift").unwrap();
    arm.pin_node("shoulder").unwrap().position.y = -5.0;
    arm.advance(1.0);
    assert_eq!(arm.bounds().min.y, -5.0);
    arm.reset_node("shoulder");
    assert_eq!(arm.bounds().min.y, 2.0);
}

#[test]
fn writing_nan_is_ignored() {
    let mut arm = Gltf::arm().instance();
    arm.node_mut("shoulder").unwrap().position.x = 1.0;
    arm.node_mut("shoulder").unwrap().position.x = f32::NAN;
    arm.set_morph_weight("shape", "wide", f32::INFINITY).unwrap();
    assert_box(arm.bounds(), [1.0, 0.0, 0.0], [1.5, 2.0, 0.0]);
}

#[test]
fn morph_targets_are_set_by_name_or_else_by_index() {
    let mut gltf = Gltf::arm();
    let mut arm = gltf.instance();
    arm.set_morph_weight("shape", "wide", 1.5).unwrap();
    assert_eq!(arm.bounds().max.x, 2.0);
    let error = arm.set_morph_weight("shape", "tall", 1.0).unwrap_err().to_string();
    assert_eq!(error, r#"the model has no morph target "tall"; use one of ["wide"]"#);

    gltf.json["meshes"][0]["extras"] = json!("anything");
    assert_eq!(gltf.model().morph_target_names("shape").unwrap(), ["0"]);
}

#[test]
fn hiding_a_node_hides_all_under_it() {
    let mut gltf = Gltf::triangle();
    gltf.add("nodes", json!({"name": "holder", "children": [0]}));
    gltf.json["scenes"][0]["nodes"] = json!([1]);
    let mut instance = gltf.instance();
    instance.set_node_visible("holder", false).unwrap();
    assert!(instance.bounds().is_empty());
    instance.set_node_visible("holder", true).unwrap();
    assert!(!instance.bounds().is_empty());
}

#[test]
fn nodes_that_share_a_name_are_numbered() {
    let mut gltf = Gltf::arm();
    gltf.json["nodes"][2]["name"] = json!("shoulder");
    let mut arm = gltf.instance();
    arm.node_mut("shoulder#2").unwrap().position.y += 1.0;
    assert_box(arm.bounds(), [0.0; 3], [0.5, 3.0, 0.0]);
    assert!(arm.node("shoulder#3").is_none() && arm.node("").is_none());
    assert!(arm.node_mut("knee").unwrap_err().to_string().contains("no node \"knee\""));
}

#[test]
fn an_instance_carries_on_through_a_reload_that_reorders_and_changes_things() {
    let mut arm = Gltf::arm().instance().playing("lift").unwrap();
    arm.advance(1.5);
    arm.node_mut("elbow").unwrap().scale.x = 2.0;

    let mut edited = Gltf::arm();
    edited.json["scenes"][0]["nodes"] = json!([1, 0]);
    edited.json["nodes"][2]["translation"] = json!([0, 2, 0]);
    edited.json["animations"] = json!([]);
    edited.clip("lift", 1, "translation", "LINEAR", &[0., 1.], &[0., 0., 0., 0., 0., 8.]);
    arm.model.replace(&edited.model());

    assert_eq!((arm.model.version(), arm.time()), (1, 0.5));
    assert_box(arm.bounds(), [0.0, 0.0, 4.0], [1.0, 3.0, 4.0]);
}

#[test]
fn what_a_reload_removes_is_skipped_until_it_comes_back() {
    let mut arm = Gltf::arm().instance().playing("lift").unwrap();
    arm.advance(1.0);
    arm.set_morph_weight("shape", "wide", 1.0).unwrap();
    arm.node_mut("elbow").unwrap().position.y = 2.0;
    let before = arm.bounds();

    arm.model.replace(&Gltf::triangle().model());
    arm.advance(0.5);
    assert!(arm.is_finished());
    assert_box(arm.bounds(), [0.0; 3], [1.0, 1.0, 0.0]);

    arm.model.replace(&Gltf::arm().model());
    assert_eq!(arm.bounds(), before);
}
