//! Serialised models and instances.

use std::sync::Arc;

use playhouse_math::Rng;
use playhouse_render::{AssetRoot, Model, ModelInstance, with_assets};

use super::fixture::{Gltf, assert_box};

fn act(arm: &mut ModelInstance, rng: &mut Rng) {
    let clip = *rng.pick(&["bend", "lift", "widen"]).unwrap();
    let (node, amount) = (*rng.pick(&["shoulder", "elbow"]).unwrap(), rng.range(-2.0..2.0));
    match rng.range(0..10) {
        0 => _ = arm.play(clip).unwrap().speed(amount),
        1 => _ = arm.cross_fade(clip, amount).unwrap().once(),
        2 => _ = arm.cross_fade(clip, 1.0).unwrap(),
        3 => arm.node_mut(node).unwrap().rotate_x(amount),
        4 => arm.pin_node(node).unwrap().position.x += amount,
        5 => arm.reset_node(node),
        6 => arm.set_morph_weight("shape", "wide", amount).unwrap(),
        7 => arm.seek(amount),
        8 => arm.fade_out(amount),
        _ => {}
    }
    arm.advance(rng.range(0.0..0.2));
}

#[test]
fn an_instance_saved_at_every_step_stays_the_same_as_one_never_saved() {
    let mut unbroken = Gltf::arm().instance();
    let (mut saved, mut rng) = (unbroken.clone(), Rng::new(8));
    for step in 0..300 {
        act(&mut saved, &mut rng.clone());
        act(&mut unbroken, &mut rng);
        saved = if step % 2 == 0 {
            rmp_serde::from_slice(&rmp_serde::to_vec_named(&saved).unwrap()).unwrap()
        } else {
            serde_json::from_str(&serde_json::to_string(&saved).unwrap()).unwrap()
        };
        assert_eq!(saved, unbroken, "step {step}");
        assert_eq!(saved.triangles(), unbroken.triangles(), "step {step}");
    }
}

#[test]
fn a_model_from_the_asset_root_is_saved_as_its_path_and_any_other_once() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("arm.glb"), Gltf::arm().glb()).unwrap();
    let root = Arc::new(AssetRoot::new(folder.path()));
    let (named, inline) = (root.model("arm.glb").unwrap(), Gltf::triangle().model());
    let instances = [&named, &named, &inline, &inline].map(ModelInstance::new);

    let json = with_assets(root.clone(), || serde_json::to_string(&instances)).unwrap();
    assert_eq!(json.matches("\"model\":\"arm.glb\"").count(), 2);
    assert_eq!(json.matches("\"nodes\"").count(), 1);
    let read: [ModelInstance; 4] = with_assets(root, || serde_json::from_str(&json)).unwrap();
    assert_eq!(read, instances);
    assert_eq!(read[0].model.id(), read[1].model.id());
    assert_eq!(read[2].model.id(), read[3].model.id());
}

const FIRST_FORMAT: &str = include_str!("instance-1.json");

#[test]
fn an_instance_saved_in_the_first_format_still_opens() {
    let mut arm: ModelInstance = serde_json::from_str(FIRST_FORMAT).unwrap();
    assert_eq!((arm.clip(), arm.time(), arm.is_fading()), (Some("lift"), 0.5, true));
    arm.advance(0.5);
    assert_box(arm.bounds(), [0.0, 2.0, 0.0], [1.0, 4.0, 3.0]);
}

#[test]
fn a_model_saved_in_a_newer_format_is_refused() {
    let newer = r#"{"inline": {"version": 2, "content": {}}}"#;
    let error = serde_json::from_str::<Model>(newer).unwrap_err().to_string();
    assert!(error.contains("saved in format 2"), "{error}");
}

#[test]
fn missing_fields_take_their_defaults() {
    let instance: ModelInstance = serde_json::from_str(r#"{"layer": 3}"#).unwrap();
    assert_eq!(instance, ModelInstance::default().layer(3));
}
