//! Aiming, reaching and planted feet.

use playhouse_math::{MatrixExt, RIGHT, Rng, Transform, UP, Vec3, axis_angle, float, vec3};
use playhouse_render::{AimTarget, IkTarget, Model, ModelInstance};

use super::fixture::assert_near;

fn any_vector(rng: &mut Rng) -> Vec3 {
    Vec3::from_fn(|_, _| rng.range(-1.0..1.0))
}

/// A figure 2 high that faces +Z, whose bones' own axes, scales and handedness are the seed's.
fn figure(seed: u64) -> ModelInstance {
    let mut rng = Rng::new(seed);
    let mut model = Model::builder();
    let mut placed: Vec<(&str, playhouse_math::Mat4)> = Vec::new();
    for (parent, name, place) in [
        ("", "hips", vec3(0.0, 1.0, 0.0)),
        ("hips", "head", vec3(0.0, 2.0, 0.0)),
        ("head", "nose", vec3(0.0, 2.0, 1.0)),
        ("head", "ear", vec3(1.0, 2.0, 0.0)),
        ("hips", "thigh", vec3(0.2, 1.0, 0.0)),
        ("thigh", "knee", vec3(0.2, 0.6, 0.3)),
        ("knee", "foot", vec3(0.2, 0.2, 0.0)),
        ("foot", "toe", vec3(0.2, 0.2, 0.25)),
        ("hips", "peg", vec3(-0.2, 0.2, 0.0)),
    ] {
        let above =
            placed.iter().find(|it| it.0 == parent).map_or(Transform::IDENTITY.matrix(), |it| it.1);
        let flip = if rng.chance(0.3) { -1.0 } else { 1.0 };
        let local = Transform::at(above.try_inverse().unwrap().apply_to_point(place))
            .with_rotation(axis_angle(any_vector(&mut rng), rng.range(0.0..3.0)))
            .with_scale(vec3(flip, 1.0, 1.0) * rng.range(0.5..2.0));
        placed.push((name, above * local.matrix()));
        model = if parent.is_empty() {
            model.node(name, local)
        } else {
            model.child(parent, name, local)
        };
    }
    ModelInstance::new(&model.build().unwrap())
}

fn at(instance: &ModelInstance, node: &str) -> Vec3 {
    instance.node_matrix(node).unwrap().position()
}

#[test]
fn an_aimed_head_points_at_its_target_and_stays_level() {
    for seed in 0..50 {
        let (mut figure, direction) =
            (figure(seed), any_vector(&mut Rng::new(seed + 99)).normalize());
        figure.aim("head", AimTarget::at(UP * 2.0 + direction * 5.0)).unwrap();
        assert_near(at(&figure, "nose"), (UP * 2.0 + direction).into());
        assert!((at(&figure, "ear").y - 2.0).abs() < 1e-3, "seed {seed}");
    }
}

#[test]
fn an_aim_is_held_back_by_its_limit_and_weight_and_can_be_released() {
    let (mut figure, aside) = (figure(1), AimTarget::at(vec3(9.0, 2.0, 0.0)));
    let before = figure.clone();
    for (target, angle) in [
        (aside.limit(0.5), 0.5),
        (aside.limit(0.5).weight(0.5), 0.25),
        (aside.front(RIGHT), 0.0),
        (AimTarget::at(vec3(0.0, 2.0, -3.0)), std::f32::consts::PI),
    ] {
        figure.aim("head", target).unwrap();
        assert_near(at(&figure, "nose"), [float::sin(angle), 2.0, float::cos(angle)]);
    }
    figure.release_node("head");
    assert_eq!(figure, before);
}

#[test]
fn a_limb_reaches_what_it_can_without_stretching_and_bends_towards_its_pole() {
    for seed in 0..100 {
        let (mut figure, mut rng) = (figure(seed), Rng::new(seed + 99));
        let (hip, offset, pole) =
            (at(&figure, "thigh"), any_vector(&mut rng), any_vector(&mut rng));
        figure.reach("foot", IkTarget::at(hip + offset).pole(hip + pole)).unwrap();
        let [knee, foot, toe] = ["knee", "foot", "toe"].map(|node| at(&figure, node));
        assert!((foot - hip - offset.cap_magnitude(1.0)).norm() < 1e-3, "seed {seed}");
        assert_near(vec3((knee - hip).norm(), (foot - knee).norm(), 0.0), [0.5, 0.5, 0.0]);
        assert_near(toe - foot, [0.0, 0.0, 0.25]);
        let [bend, wanted] = [knee - hip, pole].map(|it| it.cross(&offset).normalize());
        assert!(offset.norm() > 0.99 || bend.dot(&wanted) > 0.999, "seed {seed}");
    }
}

#[test]
fn a_limb_keeps_its_bend_and_survives_a_target_at_its_own_root() {
    let mut figure = figure(2);
    figure.reach("foot", IkTarget::at(vec3(0.2, 0.6, 0.0)).weight(0.5)).unwrap();
    assert_near(at(&figure, "foot"), [0.2, 0.4, 0.0]);
    assert_near(at(&figure, "knee"), [0.2, 0.7, 0.4]);
    for point in [at(&figure, "thigh"), Vec3::repeat(3e38)] {
        figure.reach("foot", IkTarget::at(point)).unwrap();
        assert!(figure.node_matrix("toe").unwrap().is_finite());
    }
}

#[test]
fn the_body_sinks_to_the_lowest_foot_and_each_stands_on_its_own_ground() {
    for seed in 0..20 {
        let mut figure = figure(seed);
        figure.plant_foot("foot", 0.1, vec3(0.0, 0.8, -0.6)).unwrap();
        figure.plant_foot("peg", -0.1, UP).unwrap();
        assert_near(at(&figure, "hips"), [0.0, 0.9, 0.0]);
        assert_near(at(&figure, "knee"), [0.2, 0.6, 0.4]);
        assert_near(at(&figure, "toe"), [0.2, 0.45, 0.2]);
        assert_near(at(&figure, "peg"), [-0.2, 0.1, 0.0]);
        figure.plant_foot("peg", 0.3, UP).unwrap();
        assert_near(at(&figure, "peg"), [-0.2, 0.5, 0.0]);
    }
}
