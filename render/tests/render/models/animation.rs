//! Clips: their interpolation, playback and cross-fades.

use std::f32::consts::FRAC_PI_2;

use playhouse_math::Rng;
use playhouse_render::ModelInstance;
use serde_json::json;

use super::fixture::{Gltf, assert_box, assert_near};

/// How high the clip `lift` has the shoulder: twice its time.
fn height(arm: &ModelInstance) -> f32 {
    arm.node("shoulder").unwrap().position.y
}

#[test]
fn step_linear_and_cubic_keys_are_interpolated_and_held_beyond_their_ends() {
    let mut gltf = Gltf::triangle();
    let (times, keys) = ([1.0, 3.0], [2., 0., 0., 6., 0., 0.]);
    gltf.clip("step", 0, "translation", "STEP", &times, &keys);
    gltf.clip("linear", 0, "translation", "LINEAR", &times, &keys);
    let with_tangents = [9., 2., 4., -4., 6., 9.].map(|x| [x, 0., 0.]).concat();
    gltf.clip("cubic", 0, "translation", "CUBICSPLINE", &times, &with_tangents);
    let mut instance = gltf.instance();
    for (clip, wanted) in [("step", 2.0), ("linear", 3.0), ("cubic", 4.125)] {
        for (time, x) in [(0.0, 2.0), (1.0, 2.0), (1.5, wanted), (3.0, 6.0)] {
            instance.play(clip).unwrap().once().seek(time);
            assert_near(instance.node("shape").unwrap().position, [x, 0.0, 0.0]);
        }
    }
}

#[test]
fn rotations_turn_at_a_steady_rate_the_short_way_round() {
    let (mut gltf, half) = (Gltf::triangle(), -std::f32::consts::FRAC_1_SQRT_2);
    gltf.clip("turn", 0, "rotation", "LINEAR", &[0., 1.], &[0., 0., 0., 1., 0., 0., half, half]);
    let mut instance = gltf.instance();
    instance.play("turn").unwrap().seek(0.25);
    let turn = instance.node("shape").unwrap().rotation.scaled_axis();
    assert_near(turn, [0.0, 0.0, FRAC_PI_2 / 4.0]);
}

#[test]
fn clips_bend_skins_and_drive_morph_targets() {
    let mut arm = Gltf::arm().instance();
    arm.play("bend").unwrap().once().seek(1.0);
    assert_box(arm.bounds(), [-1.0, 0.0, 0.0], [0.5, 1.5, 0.0]);
    arm.play("widen").unwrap().seek(0.5);
    assert_eq!(arm.morph_weights("shape").unwrap(), [0.5]);
    assert_box(arm.bounds(), [0.0; 3], [1.0, 2.0, 0.0]);
}

#[test]
fn clips_are_listed_with_a_name_for_those_that_lack_one() {
    let mut gltf = Gltf::arm();
    gltf.json["animations"][1]["name"] = json!(null);
    gltf.json["animations"][2]["name"] = json!("bend");
    let mut arm = gltf.instance();
    assert_eq!(arm.model.clip_names(), ["bend", "animation_1", "bend"]);
    assert_eq!(arm.model.clip_duration("animation_1"), Some(2.0));
    arm.play("bend#2").unwrap().seek(0.5);
    assert_eq!(arm.morph_weights("shape").unwrap(), [0.5]);
}

#[test]
fn a_clip_loops_at_its_own_rate_by_default() {
    let mut arm = Gltf::arm().instance().playing("lift").unwrap();
    arm.advance(4.5);
    assert_eq!((arm.clip(), arm.time(), height(&arm)), (Some("lift"), 0.5, 1.0));
    assert!(!arm.is_finished());
    arm.playback_mut().unwrap().speed = -2.0;
    arm.advance(0.5);
    assert_eq!(arm.time(), 1.5);
    arm.seek(2.25);
    assert_eq!(arm.time(), 0.25);
}

#[test]
fn a_clip_played_once_holds_its_last_pose_until_stopped() {
    let mut arm = Gltf::arm().instance();
    arm.play("lift").unwrap().once();
    arm.advance(1.0);
    assert!(!arm.is_finished());
    arm.advance(100.0);
    assert_eq!((arm.is_finished(), arm.time(), height(&arm)), (true, 2.0, 4.0));
    arm.stop();
    arm.seek(1.0);
    assert_eq!((arm.clip(), arm.time(), height(&arm)), (None, 0.0, 0.0));
}

#[test]
fn a_clip_played_once_backwards_starts_from_its_end() {
    let mut arm = Gltf::arm().instance();
    arm.play("lift").unwrap().once().speed(-1.0);
    assert_eq!((arm.is_finished(), height(&arm)), (false, 4.0));
    arm.advance(3.0);
    assert_eq!((arm.is_finished(), height(&arm)), (true, 0.0));
}

#[test]
fn an_unknown_clip_is_an_error_that_changes_nothing() {
    let mut arm = Gltf::arm().instance().playing("lift").unwrap();
    let before = arm.clone();
    let error = arm.play("wave").unwrap_err().to_string();
    assert_eq!(error, r#"the model has no clip "wave"; use one of ["bend", "lift", "widen"]"#);
    assert!(arm.cross_fade("wave", 1.0).is_err());
    assert_eq!(arm, before);
}

#[test]
fn numbers_that_are_not_finite_leave_the_pose_alone() {
    let mut arm = Gltf::arm().instance().playing("lift").unwrap();
    arm.advance(0.5);
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        arm.advance(bad);
        arm.seek(bad);
        arm.playback_mut().unwrap().speed = bad;
        arm.advance(1.0);
        assert_eq!((arm.time(), height(&arm)), (0.5, 1.0));
    }
    arm.cross_fade("bend", f32::NAN).unwrap();
    assert_eq!((arm.is_fading(), height(&arm)), (false, 0.0));
}

#[test]
fn instances_of_one_model_pose_apart() {
    let mut first = Gltf::arm().instance().playing("lift").unwrap();
    let second = first.clone();
    first.advance(1.0);
    assert_eq!(first.model.id(), second.model.id());
    assert_eq!((first.bounds().max.y, second.bounds().max.y), (4.0, 2.0));
}

#[test]
fn a_cross_fade_blends_two_moving_clips() {
    let mut arm = Gltf::arm().instance().playing("lift").unwrap();
    arm.advance(0.5);
    for _ in 0..2 {
        arm.cross_fade("bend", 1.0).unwrap();
        arm.advance(0.25);
    }
    assert_eq!((arm.clip(), arm.is_fading(), height(&arm)), (Some("bend"), true, 1.0));
    assert_near(arm.node("elbow").unwrap().rotation.scaled_axis(), [0.0, 0.0, FRAC_PI_2 / 4.0]);
    arm.advance(0.5);
    assert_eq!((arm.is_fading(), height(&arm)), (false, 0.0));
}

#[test]
fn fading_out_returns_to_rest() {
    let mut arm = Gltf::arm().instance();
    arm.play("widen").unwrap().once().seek(1.0);
    arm.fade_out(2.0);
    arm.advance(0.5);
    assert_eq!((arm.clip(), arm.morph_weights("shape")), (None, Some(vec![0.75])));
    arm.advance(1.5);
    assert_eq!(arm, ModelInstance::new(&arm.model));
}

#[test]
fn interrupting_a_fade_never_makes_the_pose_jump() {
    let (mut arm, mut rng) = (Gltf::arm().instance(), Rng::new(3));
    for _ in 0..300 {
        let before = arm.bounds();
        match *rng.pick(&["bend", "lift", "widen", "rest"]).unwrap() {
            "rest" => arm.fade_out(rng.range(0.1..0.6)),
            clip => _ = arm.cross_fade(clip, rng.range(0.1..0.6)).unwrap(),
        }
        assert_box(arm.bounds(), before.min.into(), before.max.into());
        arm.advance(rng.range(0.1..0.3));
    }
}
