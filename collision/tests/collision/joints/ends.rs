//! What joints are on, and what becomes of them when that changes.

use playhouse_collision::{BodyKind, Motor};
use playhouse_math::{DOWN, ORIGIN, RIGHT, Transform, UP, axis_angle, pos, vec3};

use super::*;
use crate::scenes::{assert_at, assert_near, events, floored};

#[test]
fn a_body_follows_the_collider_that_it_hangs_from_and_sleeps_when_that_stops() {
    for weld in [Joint::fixed(), Joint::fixed().break_force(1e5)] {
        let mut world = World::new();
        world.insert(2, Collider::sphere(0.1), ORIGIN).unwrap();
        add(&mut world, 1, Collider::sphere(0.1), 1.0, RIGHT);
        world.insert_joint(1, 1, weld.to(2)).unwrap();
        for leg in 0..2 {
            run(&mut world, 2.0);
            assert!(world.body(1).unwrap().is_asleep());
            for step in 1..=50 {
                let along = (leg * 50 + step) as f32 * DT;
                let hook = Transform::at(UP * along).with_rotation(axis_angle(UP, along));
                world.set_transform(2, hook).unwrap();
                world.step(DT).unwrap();
                assert_at(at(&world, 1), (hook.position + hook.rotation * RIGHT).into(), 0.005);
            }
            assert_near(world.body(1).unwrap().velocity.y, 1.0, 0.02);
        }
        run(&mut world, 2.0);
        let hanging = at(&world, 1);
        add(&mut world, 3, Collider::sphere(0.1), 1.0, hanging + UP);
        run(&mut world, 0.5);
        assert_at(at(&world, 1), hanging.into(), 0.002);
    }
}

#[test]
fn two_joined_bodies_share_their_momentum_even_with_no_colliders() {
    let mut world = World::new();
    world.set_gravity(ORIGIN).unwrap();
    world.insert_body(1, Body::dynamic().velocity(RIGHT * 8.0), RIGHT).unwrap();
    world.insert_body(2, Body::dynamic().mass(3.0), ORIGIN).unwrap();
    world.insert_joint(1, 1, Joint::rope(2.0).to(2)).unwrap();
    run(&mut world, 1.0);
    assert_at(world.body(2).unwrap().velocity, [2.0, 0.0, 0.0], 0.01);
    assert_eq!((world.joined_to(1), world.joined_to(2)), (vec![2], vec![1]));
}

#[test]
fn joined_bodies_pass_through_each_other_until_asked_or_broken() {
    let changes: [fn(&mut Joint); 2] = [|it| it.collide = true, Joint::break_now];
    for change in changes {
        let mut world = floored();
        add(&mut world, 2, Collider::cuboid(1.0, 1.0, 1.0), 1.0, UP * 0.5);
        add(&mut world, 1, Collider::cuboid(0.5, 0.5, 0.5), 1.0, UP * 2.0);
        world.insert_joint(1, 1, Joint::rope(5.0).to(2)).unwrap();
        run(&mut world, 1.0);
        assert_near(at(&world, 1).y, 0.25, 0.01);
        assert!(!events(&mut world).iter().any(|it| it.ends_with(" 1-2")));

        world.modify_joint(1, change).unwrap();
        world.set_transform(1, UP * 2.0).unwrap();
        run(&mut world, 1.0);
        assert_near(at(&world, 1).y, 1.25, 0.01);
    }
}

#[test]
fn anchors_are_scaled_with_their_ends_and_may_be_on_a_part_of_a_body() {
    let mut world = World::new();
    let beam = pos(0.0, 5.0, 0.0).with_scale(vec3(-2.0, 1.0, 1.0));
    world.insert(2, Collider::sphere(0.1), beam).unwrap();
    add(&mut world, 1, Collider::sphere(0.1), 1.0, vec3(-2.0, 2.0, 0.0));
    let part = pos(-2.0, 2.5, 0.0).with_scale(Vec3::repeat(3.0));
    world.attach(1, 3, Collider::sphere(0.01), part).unwrap();
    world.insert_joint(1, 3, Joint::rope(3.0).anchor(UP * 0.1).to(2).other_anchor(RIGHT)).unwrap();
    run(&mut world, 3.0);
    assert_at(at(&world, 1), [-2.0, 5.0 - 3.0 - 0.3 - 0.5, 0.0], 0.005);
    assert!(world.body(1).unwrap().is_asleep());
}

#[test]
fn a_joint_outlasts_changes_to_its_bodies_and_waits_for_a_missing_end() {
    let mut world = World::new();
    add(&mut world, 2, Collider::sphere(0.1), 1.0, ORIGIN);
    add(&mut world, 1, Collider::sphere(0.1), 1.0, DOWN);
    world.insert_joint(2, 2, Joint::ball()).unwrap();
    world.insert_joint(1, 1, Joint::fixed().to(2)).unwrap();
    run(&mut world, 1.0);
    world.modify_body(1, |it| it.mass = 4.0).unwrap();
    world.modify_body(2, |it| it.kind = BodyKind::Static).unwrap();
    run(&mut world, 1.0);
    assert_near(joint(&world).force(), 4.0 * GRAVITY, 0.5);

    world.remove_body(2);
    world.remove(2);
    run(&mut world, 0.2);
    assert!(at(&world, 1).y < -1.3 && joint(&world).force() == 0.0);
    world.insert(2, Collider::sphere(0.1), RIGHT).unwrap();
    run(&mut world, 1.0);
    assert_at(at(&world, 1), [1.0, -1.0, 0.0], 0.002);

    world.remove_owner(2);
    assert_eq!(world.joints().len(), 0);
}

#[test]
fn moving_a_hinge_s_anchor_moves_its_pivot_and_not_its_body() {
    let mut world = hung(1.0, ORIGIN, Joint::hinge(UP));
    run(&mut world, 1.0);
    world.modify_joint(1, |it| it.anchor = RIGHT).unwrap();
    run(&mut world, 0.2);
    assert_at(at(&world, 1), [0.0; 3], 0.002);
    world.modify_joint(1, |it| it.motor = Some(Motor::toward(std::f32::consts::PI, 5.0))).unwrap();
    run(&mut world, 2.0);
    assert_at(at(&world, 1), [2.0, 0.0, 0.0], 0.005);
}

#[test]
fn a_bad_joint_is_refused_with_its_cause_and_changes_nothing() {
    let mut world = hung(1.0, ORIGIN, Joint::ball());
    let before = rmp_serde::to_vec(&world).unwrap();
    for (bad, cause) in [
        (Joint::hinge(ORIGIN), "joint 1: the length of its axis is 0.0"),
        (Joint::rope(f32::NAN), "length is NaN"),
        (Joint::spring(1.0, 0.0, 0.0), "stiffness is 0.0"),
        (Joint::cone(UP, 45.0), "from 0 to π radians"),
        (Joint::hinge(UP).limits(0.0, 90.0), "within ±2π radians"),
        (Joint::slider(UP).limits(1.0, 0.0), "in order"),
        (Joint::rope(1.0).motor(Motor::speed(1.0)), "only a hinge, slider or ball"),
        (Joint::ball().motor(Motor::toward(1.0, -1.0)), "the motor's speed is -1.0"),
        (Joint::ball().break_force(-1.0), "break force is -1.0"),
        (Joint::ball().anchor(UP * f32::INFINITY), "anchor is"),
        (Joint::ball().to(1), "both of its ends are one object"),
        (Joint::ball().to(7), "7 has no collider"),
    ] {
        let error = world.modify_joint(1, |it| *it = bad).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert!(
        world.modify_joint(2, Joint::break_now).unwrap_err().to_string().contains("no joint 2")
    );
    assert_eq!(rmp_serde::to_vec(&world).unwrap(), before);
}
