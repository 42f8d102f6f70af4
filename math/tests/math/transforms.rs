use std::f32::consts::{FRAC_PI_2, PI};

use playhouse_math::*;

#[track_caller]
fn assert_near(a: Vec3, b: Vec3) {
    assert!((a - b).norm() < 2e-3, "{a:?} is not {b:?}");
}

#[track_caller]
fn assert_same_rotation(a: Quat, b: Quat) {
    for axis in [RIGHT, UP] {
        assert_near(a * axis, b * axis);
    }
}

fn any_transform(rng: &mut Rng) -> Transform {
    Transform::at(rng.direction() * rng.range(0.0..10.0))
        .with_rotation(axis_angle(rng.direction(), rng.range(-PI..PI)))
        .with_scale(Vec3::from_fn(|_, _| {
            rng.range(0.2..3.0) * if rng.chance(0.2) { -1.0 } else { 1.0 }
        }))
}

#[test]
fn points_are_scaled_then_rotated_then_moved() {
    let t = pos(10.0, 0.0, 0.0)
        .with_rotation(axis_angle(UP, FRAC_PI_2))
        .with_scale(vec3(2.0, 1.0, 1.0));
    assert_near(t.apply_to_point(RIGHT), vec3(10.0, 0.0, -2.0));
    assert_near(t.forward(), LEFT);
}

#[test]
fn matrices_inverses_and_composition_agree_with_points() {
    let mut rng = Rng::new(1);
    for _ in 0..500 {
        let (a, b, point) = (any_transform(&mut rng), any_transform(&mut rng), rng.direction());
        assert_near(a.matrix().apply_to_point(point), a.apply_to_point(point));
        assert_near(a.to_local_point(a.apply_to_point(point)), point);
        assert_near((a.inverse() * a).apply_to_point(point), point);
        assert_near(
            Transform::from_matrix(&a.matrix()).apply_to_point(point),
            a.apply_to_point(point),
        );
        assert_eq!((a * b).scale, a.scale.component_mul(&b.scale));
        let even = a.with_scale(Vec3::repeat(1.5));
        assert_near((even * b).apply_to_point(point), even.apply_to_point(b.apply_to_point(point)));
    }
}

#[test]
fn zero_scale_gives_no_nan() {
    let turned = pos(1.0, 2.0, 3.0).with_rotation(Euler::new(0.3, 0.5, 0.7));
    for scale in [ORIGIN, UP, BACK, vec3(0.0, 1.0, 1.0), vec3(1.0, 0.0, 1.0), vec3(1.0, 1.0, 0.0)] {
        let flat = turned.with_scale(scale);
        assert!(flat.inverse().is_finite() && flat.to_local_point(UP).is_finite());
        assert!(Transform::from_matrix(&flat.matrix()).is_finite());
        if scale.sum() == 2.0 {
            assert_same_rotation(Transform::from_matrix(&flat.matrix()).rotation, turned.rotation);
        }
    }
}

#[test]
fn euler_angles_are_yxz_and_round_trip() {
    assert_near(Quat::from(Euler::new(FRAC_PI_2, FRAC_PI_2, 0.0)) * UP, RIGHT);
    let mut rng = Rng::new(2);
    for index in 0..600 {
        let pitch = [FRAC_PI_2, -FRAC_PI_2, rng.range(-PI..PI)][index % 3];
        let rotation = Quat::from(Euler::new(pitch, rng.range(-PI..PI), rng.range(-PI..PI)));
        let angles = Euler::from(rotation);
        assert!(angles.pitch.abs() <= FRAC_PI_2);
        assert_same_rotation(angles.into(), rotation);
    }
}

#[test]
fn looking_anywhere_gives_a_finite_upright_rotation() {
    let eye = pos(1.0, 2.0, 3.0);
    assert_eq!(eye.looking_at(eye.position).rotation, Quat::identity());
    assert_eq!(eye.looking_at(Vec3::repeat(f32::NAN)).rotation, Quat::identity());
    assert_same_rotation(look_rotation(UP, UP), axis_angle(RIGHT, FRAC_PI_2));
    assert_same_rotation(look_rotation(DOWN, UP), axis_angle(RIGHT, -FRAC_PI_2));
    assert_near(look_rotation(RIGHT, RIGHT) * FORWARD, RIGHT);
    assert_near(look_rotation(RIGHT * 1e30, ORIGIN) * FORWARD, RIGHT);
    let mut rng = Rng::new(3);
    for _ in 0..200 {
        let way = rng.direction();
        let looking = eye.looking_at(eye.position + way);
        assert_near(looking.forward(), way);
        assert!(looking.right().y.abs() < 1e-4 && looking.up().y >= 0.0);
    }
}

#[test]
fn slerp_takes_the_short_arc_and_lerp_is_unclamped() {
    let (a, b) = (axis_angle(UP, 3.0), axis_angle(UP, -3.0));
    assert_same_rotation(slerp(a, b, 0.5), axis_angle(UP, PI));
    assert_same_rotation(slerp(Quat::identity(), a, 0.25), axis_angle(UP, 0.75));
    assert_same_rotation(slerp(a, a, 0.3), a);
    assert_eq!(slerp(a, b, f32::NAN), a);
    assert_near(pos(0.0, 0.0, 0.0).lerp(&pos(1.0, 0.0, 0.0), 2.0).position, RIGHT * 2.0);
}

#[test]
fn many_small_turns_stay_a_rotation() {
    let mut spinning = Transform::IDENTITY;
    for _ in 0..200_000 {
        spinning.rotate_y(0.013);
        spinning.rotate_x(0.007);
    }
    assert!((spinning.rotation.coords.norm() - 1.0).abs() < 1e-6);
}

#[test]
fn vectors_normalise_and_approach_without_nan() {
    assert_eq!(ORIGIN.normalize_or_zero(), ORIGIN);
    assert_eq!(vec3(f32::INFINITY, 0.0, 0.0).normalize_or_zero(), ORIGIN);
    assert_eq!((UP * 1e-30).normalize_or_zero(), UP);
    assert_eq!(ORIGIN.move_towards(UP * 3.0, 1.0), UP);
    assert_eq!(ORIGIN.move_towards(UP, 5.0), UP);
}

#[test]
fn a_transform_is_plain_json_with_identity_defaults() {
    let moved: Transform = serde_json::from_str(r#"{"position": [1, 2, 3]}"#).unwrap();
    assert_eq!(moved, pos(1.0, 2.0, 3.0));
    assert_eq!(
        serde_json::to_string(&moved).unwrap(),
        r#"{"position":[1.0,2.0,3.0],"rotation":[0.0,0.0,0.0,1.0],"scale":[1.0,1.0,1.0]}"#
    );
}
