//! Blends, layers, events and root motion.

use std::f32::consts::FRAC_PI_2;

use playhouse_math::{MatrixExt, RIGHT, Rng, Transform, UP, Vec3, axis_angle, pos, vec3};
use playhouse_render::{
    AimTarget, AnimationClip, IkTarget, Interpolation, Model, ModelInstance, RootMotion,
};

use super::fixture::assert_near;

const GAITS: [(&str, f32); 3] = [("idle", 0.0), ("walk", 1.0), ("run", 3.0)];

/// Each clip takes `hips` and `arm` from 0 along its own line. The rig lies on its back at a tenth
/// of the size, as many exported ones do.
fn walker() -> ModelInstance {
    let line = |clip: AnimationClip, node, seconds, to: Vec3| {
        clip.position(node, Interpolation::Linear, [(0.0, Vec3::zeros()), (seconds, to)])
    };
    let gait = |name, seconds, far: f32| {
        let clip = line(AnimationClip::new(name), "hips", seconds, vec3(0.0, -10.0 * far, 1.0));
        line(clip, "arm", seconds, RIGHT * far)
    };
    let turns = [0.0, 1.0].map(|time| (time, axis_angle(Vec3::z(), time * FRAC_PI_2)));
    let rig = Transform::IDENTITY.with_rotation(axis_angle(RIGHT, -FRAC_PI_2)).scaled(0.1);
    let model = Model::builder()
        .node("rig", rig)
        .child("rig", "hips", Transform::IDENTITY)
        .child("hips", "arm", Transform::IDENTITY)
        .child("arm", "hand", pos(0.0, -1.0, 0.0))
        .clip(line(AnimationClip::new("idle"), "arm", 0.0, Vec3::zeros()))
        .clip(gait("walk", 1.0, 1.0))
        .clip(gait("run", 0.5, 2.0))
        .clip(gait("corner", 1.0, 1.0).rotation("hips", Interpolation::Linear, turns))
        .clip(line(line(AnimationClip::new("wave"), "arm", 1.0, UP), "hips", 1.0, UP * 99.0));
    ModelInstance::new(&model.build().unwrap())
}

fn at(instance: &ModelInstance, node: &str) -> Vec3 {
    instance.node(node).unwrap().position
}

fn names(instance: &mut ModelInstance, seconds: f32) -> Vec<String> {
    instance.step(seconds).events.iter().map(|event| event.name().into()).collect()
}

#[test]
fn a_blend_mixes_its_two_nearest_clips_in_step() {
    let mut walker = walker();
    walker.blend(&GAITS, 2.0, 0.0).unwrap();
    // Half way between them, a round takes 0.75 s and moves the arm by 1.5.
    walker.advance(0.3);
    for (value, clip, arm) in [
        (2.0, "walk", 0.6),
        (2.5, "run", 0.7),
        (9.0, "run", 0.8),
        (1.0, "walk", 0.4),
        (0.25, "walk", 0.1),
    ] {
        walker.blend(&GAITS, value, 0.2).unwrap();
        assert_near(at(&walker, "arm"), [arm, 0.0, 0.0]);
        assert!(walker.clip() == Some(clip) && !walker.is_fading());
    }
    walker.blend(&GAITS, -1.0, 0.2).unwrap();
    assert_eq!((walker.clip(), at(&walker, "arm")), (Some("idle"), Vec3::zeros()));
    walker.cross_fade("idle", 0.2).unwrap();
    assert!(walker.is_fading());
}

#[test]
fn a_layer_replaces_its_branch_alone_and_a_single_play_fades_out() {
    let mut walker = walker().playing("walk").unwrap();
    let mut plain = walker.clone();
    walker.play_layer("arm", "wave", 0.5).unwrap().once();
    walker.advance(0.25);
    assert_near(at(&walker, "arm"), [0.125, 0.125, 0.0]);
    walker.advance(0.5);
    assert_near(at(&walker, "arm"), [0.0, 0.75, 0.0]);
    assert_near(at(&walker, "hips"), [0.0, -7.5, 0.75]);
    walker.set_layer_weight("arm", 0.2).unwrap();
    assert_near(at(&walker, "arm"), [0.6, 0.15, 0.0]);
    walker.set_layer_weight("arm", 1.0).unwrap();

    walker.advance(0.25);
    assert_eq!((walker.layer_clip("arm"), at(&walker, "arm")), (None, UP));
    walker.advance(0.5);
    plain.advance(1.5);
    assert_eq!(walker, plain);
}

#[test]
fn a_layer_further_down_wins_and_morphs_too() {
    let mut walker = walker();
    walker.play_layer("arm", "walk", 0.0).unwrap();
    walker.play_layer("hips", "wave", 0.0).unwrap();
    assert!(walker.is_animating());
    walker.advance(0.5);
    assert_near(at(&walker, "arm"), [0.5, 0.0, 0.0]);
    walker.stop_layer("arm", 0.0).unwrap();
    assert_near(at(&walker, "arm"), [0.0, 0.5, 0.0]);

    let mut arm = super::fixture::Gltf::arm().instance();
    arm.play_layer("shape", "widen", 0.0).unwrap().seek(0.5);
    arm.set_layer_weight("shape", 0.5).unwrap();
    assert_eq!(arm.morph_weights("shape").unwrap(), [0.25]);
}

#[test]
fn each_event_comes_once_a_round_in_order_however_time_is_cut_up() {
    for seed in 0..40 {
        let (mut walker, mut rng) = (walker(), Rng::new(seed));
        for (time, name) in [(0.75, "c"), (0.0, "a"), (0.25, "b"), (0.25, "b")] {
            walker.add_event("walk", time, name).unwrap();
        }
        let (speed, round) = *rng.pick(&[(1.0, ["a", "b", "c"]), (-1.0, ["a", "c", "b"])]).unwrap();
        walker.play("walk").unwrap().speed(speed);
        let (mut left, mut seen) = (5 * 8 - 1, Vec::new());
        while left > 0 {
            let eighths = rng.range(1..20_u32).min(left);
            seen.extend(names(&mut walker, eighths as f32 / 8.0));
            left -= eighths;
        }
        assert_eq!(seen, round.repeat(5), "seed {seed}");
    }
}

#[test]
fn events_come_from_the_current_clip_and_layers_and_at_the_very_end() {
    let mut walker = walker();
    for (clip, time) in [("walk", 0.5), ("run", 0.25), ("wave", 1.0)] {
        walker.add_event(clip, time, clip).unwrap();
    }
    walker.blend(&GAITS, 2.5, 0.0).unwrap();
    assert_eq!(names(&mut walker, 0.6), ["run"]);
    walker.cross_fade("walk", 9.0).unwrap();
    walker.play_layer("arm", "wave", 0.1).unwrap().once();
    assert_eq!(names(&mut walker, 2.0), ["walk", "wave", "walk"]);
    assert_eq!(names(&mut walker, 1e9).len(), 16);
    walker.remove_events("walk");
    assert_eq!(names(&mut walker, 2.0), [""; 0]);
}

/// Where some seconds of root motion in `steps` parts take an object.
fn travel(walker: &mut ModelInstance, seconds: f32, steps: u32) -> Transform {
    let motions = (0..steps).map(|_| walker.step(seconds / steps as f32).root_motion.unwrap());
    motions.fold(Transform::IDENTITY, |place, motion| place.compose(&motion))
}

#[test]
fn root_motion_leaves_the_pose_and_adds_up_over_loops_and_blends() {
    for steps in [1, 7, 150] {
        let mut walker = walker().playing("walk").unwrap();
        walker.take_root_motion(RootMotion::new("hips")).unwrap();
        assert_near(travel(&mut walker, 2.5, steps).position, [0.0, 0.0, 2.5]);
        assert_near(walker.node_matrix("hips").unwrap().position(), [0.0, 0.05, 0.0]);
        walker.playback_mut().unwrap().speed = -1.0;
        assert_near(travel(&mut walker, 1.0, steps).position, [0.0, 0.0, -1.0]);

        walker.take_root_motion(RootMotion::new("hips").climbing()).unwrap();
        walker.blend(&GAITS, 2.0, 0.0).unwrap();
        assert_near(travel(&mut walker, 1.5, steps).position, [0.0, 0.2, 3.0]);
        walker.play("run").unwrap().once();
        assert_near(travel(&mut walker, 1.5, steps).position, [0.0, 0.1, 2.0]);

        walker.stop_root_motion();
        assert_eq!(
            [(); 2].map(|()| walker.step(0.1).root_motion),
            [Some(Transform::IDENTITY), None]
        );
    }
}

#[test]
fn with_turning_the_object_goes_where_the_clip_would_have_taken_the_body() {
    for steps in [1, 9, 100] {
        let mut held = walker().playing("corner").unwrap();
        let mut free = held.clone();
        held.take_root_motion(RootMotion::new("hips").turning()).unwrap();
        let place = travel(&mut held, 0.7, steps);
        free.advance(0.7);
        let hand = |instance: &ModelInstance| instance.node_matrix("hand").unwrap().position();
        assert_near(place.apply_to_point(hand(&held)), hand(&free).into());
        // Two corners make half of a square.
        let place = place.compose(&travel(&mut held, 1.3, steps));
        assert_near(place.position, [1.0, 0.0, 1.0]);
        assert_near(place.forward(), [0.0, 0.0, 1.0]);
    }
}

#[test]
fn a_mistake_is_named_and_changes_nothing() {
    let mut walker = walker().playing("walk").unwrap();
    let (before, nan) = (walker.clone(), Vec3::repeat(f32::NAN));
    for (result, words) in [
        (walker.blend(&[("walk", 0.0), ("fly", 1.0)], 0.0, 0.1).map(drop), "no clip \"fly\""),
        (walker.blend(&[("walk", 1.0), ("run", 1.0)], 0.0, 0.1).map(drop), "rising numbers"),
        (walker.blend(&[], 0.0, 0.1).map(drop), "give it some"),
        (walker.blend(&GAITS, f32::NAN, 0.1).map(drop), "value is NaN"),
        (walker.play_layer("tail", "wave", 0.1).map(drop), "no node \"tail\""),
        (walker.set_layer_weight("arm", 2.0), "from 0 to 1"),
        (walker.add_event("run", 0.6, "step"), "from 0 to 0.5 s"),
        (walker.take_root_motion(RootMotion::new("root")), "no node \"root\""),
        (walker.aim("arm", AimTarget::at(nan)), "finite"),
        (walker.aim("arm", AimTarget::at(UP).front(Vec3::zeros())), "give it a direction"),
        (walker.reach("hips", IkTarget::at(UP)), "no two bones above it"),
        (walker.plant_foot("hand", f32::INFINITY, UP), "finite"),
    ] {
        let error = result.unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    assert_eq!(walker, before);
}

fn act(walker: &mut ModelInstance, rng: &mut Rng) {
    let (clip, node) = (
        *rng.pick(&["idle", "walk", "corner", "wave"]).unwrap(),
        *rng.pick(&["arm", "hand"]).unwrap(),
    );
    let (amount, share) = (rng.range(-1.0..4.0), rng.range(0.0..1.0));
    let point = vec3(amount, share, rng.range(-1.0..1.0)) * 0.1;
    match rng.range(0..14) {
        0 | 1 => _ = walker.blend(&GAITS, amount, share).unwrap(),
        2 => _ = walker.cross_fade(clip, share).unwrap().speed(amount),
        3 => _ = walker.play_layer(node, clip, share).unwrap().once(),
        4 => walker.set_layer_weight(node, share).unwrap(),
        5 => walker.add_event("walk", share, clip).unwrap(),
        6 => walker.take_root_motion(RootMotion::new("hips").turning()).unwrap(),
        7 => walker.stop_root_motion(),
        8 => walker.aim(node, AimTarget::at(point).limit(share)).unwrap(),
        9 => walker.reach(node, IkTarget::at(point).weight(share)).unwrap(),
        10 => walker.plant_foot(node, amount, UP).unwrap(),
        11 => walker.release_node(node),
        12 => walker.node_materials_mut(node).unwrap().flash.a = share.round(),
        _ => walker.stop_layer(node, share).unwrap(),
    }
}

#[test]
fn an_instance_saved_at_every_step_reports_and_poses_as_one_never_saved() {
    let (mut unbroken, mut saved, mut rng) = (walker(), walker(), Rng::new(3));
    for step in 0..500 {
        act(&mut saved, &mut rng.clone());
        act(&mut unbroken, &mut rng);
        saved = rmp_serde::from_slice(&rmp_serde::to_vec_named(&saved).unwrap()).unwrap();
        let seconds = rng.range(0.0..0.3);
        assert_eq!(saved.step(seconds), unbroken.step(seconds), "step {step}");
        let hand = unbroken.node_matrix("hand").unwrap();
        assert!(saved == unbroken && saved.node_matrix("hand") == Some(hand) && hand.is_finite());
    }
}
