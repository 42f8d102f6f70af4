//! Each kind of joint, with its limits and motors.

use std::f32::consts::TAU;

use playhouse_collision::{JointKind, Motor};
use playhouse_math::{BACK, DOWN, ORIGIN, RIGHT, UP, axis_angle, vec3};

use super::*;
use crate::scenes::{assert_at, assert_near};

/// The mean seconds between the times that `value` rises through zero.
fn period(world: &mut World, value: impl Fn(&World) -> f32) -> f32 {
    let mut rises = Vec::new();
    for step in 0..400 {
        let before = value(world);
        world.step(DT).unwrap();
        if before < 0.0 && value(world) >= 0.0 {
            rises.push((step as f32 + before / (before - value(world))) * DT);
        }
    }
    (rises[rises.len() - 1] - rises[0]) / (rises.len() - 1) as f32
}

/// A 20 kg door, a metre wide, on a hinge at the origin.
fn door(hinge: impl FnOnce(Joint) -> Joint) -> World {
    let mut world = World::new();
    add(&mut world, 1, Collider::cuboid(1.0, 2.0, 0.05), 20.0, RIGHT * 0.5);
    world.insert_joint(1, 1, hinge(Joint::hinge(UP).anchor(RIGHT * -0.5))).unwrap();
    world
}

#[test]
fn a_pendulum_has_the_period_of_its_length_and_keeps_swinging() {
    let start = axis_angle(BACK, 0.15) * DOWN * 2.0;
    let pivots = [Joint::hinge(BACK), Joint::ball(), Joint::ball().break_force(1e3)];
    let rope = Joint::rope(2.0).other_anchor(ORIGIN);
    for joint in pivots.map(|it| it.anchor(-start)).into_iter().chain([rope]) {
        let mut world = hung(3.0, start, joint);
        assert_near(period(&mut world, |it| at(it, 1).x), TAU * (2.0 / GRAVITY).sqrt(), 0.01);
        assert_near(at(&world, 1).norm(), 2.0, 0.002);
        let speed = world.body(1).unwrap().velocity.norm();
        let energy = speed * speed / 2.0 + GRAVITY * (at(&world, 1).y + 2.0);
        assert_near(energy / (GRAVITY * (start.y + 2.0)), 0.95, 0.07);
    }
}

#[test]
fn a_spring_has_the_frequency_and_the_stretch_of_its_stiffness() {
    let spring = |damping| Joint::spring(1.0, 80.0, damping).other_anchor(ORIGIN);
    let mut world = hung(2.0, DOWN, spring(0.0));
    assert_near(period(&mut world, |it| at(it, 1).y + 1.5), TAU * (2.0_f32 / 80.0).sqrt(), 0.01);

    let mut world = hung(2.0, DOWN, spring(15.0));
    run(&mut world, 4.0);
    assert_near(joint(&world).distance(), 1.0 + 2.0 * GRAVITY / 80.0, 0.005);
    assert_near(joint(&world).force(), 2.0 * GRAVITY, 0.5);
    world.set_gravity(ORIGIN).unwrap();
    run(&mut world, 4.0);
    assert_near(joint(&world).distance(), 1.0, 0.005);
}

#[test]
fn a_rope_is_slack_until_its_length_and_can_be_wound_in() {
    let mut world = hung(5.0, ORIGIN, Joint::rope(3.0));
    run(&mut world, 0.4);
    assert_near(at(&world, 1).y, -GRAVITY * 0.4 * 0.4 / 2.0, 0.03);
    assert_eq!(joint(&world).force(), 0.0);
    run(&mut world, 2.0);
    assert_at(at(&world, 1), [0.0, -3.0, 0.0], 0.002);
    assert_near(joint(&world).force(), 5.0 * GRAVITY, 0.5);
    assert!(world.body(1).unwrap().is_asleep());

    world.modify_joint(1, |it| it.kind = JointKind::Rope { length: 1.0 }).unwrap();
    run(&mut world, 2.0);
    assert_near(joint(&world).distance(), 1.0, 0.002);
}

#[test]
fn a_weld_carries_the_weight_and_the_moment_of_a_beam() {
    for strong in
        [Joint::fixed(), Joint::hinge(UP), Joint::slider(BACK), Joint::fixed().break_force(1e4)]
    {
        let mut world = World::new();
        add(&mut world, 1, Collider::cuboid(3.0, 0.2, 0.2), 10.0, RIGHT * 1.5);
        world.insert_joint(1, 1, strong.anchor(RIGHT * -1.5)).unwrap();
        run(&mut world, 2.0);
        assert_at(at(&world, 1), [1.5, 0.0, 0.0], 0.002);
        assert_near(joint(&world).force(), 10.0 * GRAVITY, 1.0);
        assert_near(joint(&world).torque(), 10.0 * GRAVITY * 1.5, 2.0);
    }
}

#[test]
fn a_hinge_stops_at_each_of_its_limits() {
    let mut world = door(|it| it.limits(-0.5, 4.0));
    for (torque, limit) in [(30.0, 4.0), (-30.0, -0.5)] {
        for _ in 0..150 {
            world.modify_body(1, |it| it.apply_torque(UP * torque)).unwrap();
            world.step(DT).unwrap();
            assert!((-0.55..4.05).contains(&joint(&world).angle()), "{}", joint(&world));
        }
        assert_near(joint(&world).angle(), limit, 0.005);
        assert_at(at(&world, 1), (axis_angle(UP, limit) * RIGHT * 0.5).into(), 0.005);
    }
}

#[test]
fn a_slider_runs_down_its_axis_to_its_limit() {
    let mut world = hung(1.0, ORIGIN, Joint::slider(vec3(-4.0, 3.0, 0.0)).limits(-5.0, 0.0));
    run(&mut world, 0.5);
    assert_near(joint(&world).speed(), -0.6 * GRAVITY * 0.5, 0.15);
    run(&mut world, 2.0);
    assert_near(joint(&world).distance(), -5.0, 0.005);
    assert_at(at(&world, 1), [4.0, -3.0, 0.0], 0.005);
    assert_near(joint(&world).force(), GRAVITY, 0.2);
}

#[test]
fn a_ball_joint_droops_only_as_far_as_its_cone() {
    let mut world = World::new();
    add(&mut world, 1, Collider::cuboid(2.0, 0.2, 0.2), 1.0, RIGHT);
    world.insert_joint(1, 1, Joint::cone(RIGHT, 0.5).anchor(-RIGHT).limits(-0.2, 0.3)).unwrap();
    run(&mut world, 2.0);
    let drooped = axis_angle(BACK, -0.5) * RIGHT;
    assert_at(at(&world, 1), drooped.into(), 0.005);
    assert_near(joint(&world).force(), GRAVITY, 0.3);
    assert_near(joint(&world).torque(), GRAVITY * drooped.x, 0.3);
    world.modify_joint(1, |it| it.motor = Some(Motor::speed(1.0))).unwrap();
    run(&mut world, 1.0);
    assert_near(joint(&world).angle(), 0.3, 0.01);
}

#[test]
fn a_motor_keeps_its_speed_however_slow_and_counts_whole_turns() {
    for speed in [0.01, 0.3, -9.0] {
        let mut world = door(|it| it.motor(Motor::speed(speed)));
        run(&mut world, 5.0);
        assert_near(joint(&world).speed() / speed, 1.0, 0.01);
        assert_near(joint(&world).angle() / speed, 5.0, 0.05);
    }
}

#[test]
fn a_motor_lifts_a_small_weight_on_a_long_arm_at_a_steady_speed() {
    let axle = Joint::hinge(BACK).anchor(RIGHT * -0.5).motor(Motor::speed(2.0));
    let mut world = hung(1.0, RIGHT * 0.5, axle);
    run(&mut world, 0.5);
    for _ in 0..200 {
        world.step(DT).unwrap();
        assert_near(joint(&world).speed(), 2.0, 0.02);
    }
}

#[test]
fn a_motor_pushes_with_no_more_than_its_force() {
    let mut world = door(|it| it.motor(Motor::speed(100.0).max_force(10.0)));
    run(&mut world, 1.0);
    assert_near(joint(&world).speed(), 10.0 / (20.0 / 3.0), 0.04);

    for (force, height) in [(210.0, 2.0), (190.0, 0.0)] {
        let motor = Motor::speed(1.0).max_force(force);
        let mut world = hung(10.0, ORIGIN, Joint::slider(UP).limits(0.0, 2.0).motor(motor));
        run(&mut world, 4.0);
        assert_near(at(&world, 1).y, height, 0.005);
    }
}

#[test]
fn a_motor_goes_to_its_target_holds_it_and_sleeps() {
    let mut world = door(|it| it.motor(Motor::toward(8.0, 4.0)));
    run(&mut world, 1.0);
    assert_near(joint(&world).angle(), 4.0, 0.06);
    run(&mut world, 3.0);
    assert_near(joint(&world).angle(), 8.0, 0.001);
    assert!(world.body(1).unwrap().is_asleep());

    world.modify_joint(1, |it| it.motor = Some(Motor::toward(7.0, 4.0))).unwrap();
    run(&mut world, 1.0);
    assert_near(joint(&world).angle(), 7.0, 0.001);
}

#[test]
fn a_sprung_door_closes_and_a_stiff_one_stops() {
    let shove = |world: &mut World| {
        world.modify_body(1, |it| it.apply_angular_impulse(UP * 20.0)).unwrap();
    };
    let mut world = door(|it| it.motor(Motor::spring(0.0, 20.0, 22.0)));
    shove(&mut world);
    run(&mut world, 0.6);
    assert!(joint(&world).angle() > 0.5);
    run(&mut world, 6.0);
    assert_near(joint(&world).angle(), 0.0, 0.01);

    // It starts at 3 rad/s and loses 3 rad/s in each second.
    let mut world = door(|it| it.motor(Motor::friction(20.0)));
    shove(&mut world);
    run(&mut world, 2.0);
    assert_near(joint(&world).angle(), 1.5, 0.04);
}

#[test]
fn a_chain_swings_a_ball_fifty_times_the_mass_of_a_link_and_stretches_under_four_percent() {
    let mut world = World::new();
    for link in 1..=10 {
        let (mass, place) =
            (if link == 10 { 50.0 } else { 1.0 }, RIGHT * (link as f32 * 0.5 - 0.25));
        add(&mut world, link, Collider::cuboid(0.5, 0.2, 0.2), mass, place);
        let mut joint = Joint::ball().anchor(RIGHT * -0.25);
        joint.other = Some(link - 1).filter(|&it| it > 0);
        world.insert_joint(link, link, joint).unwrap();
    }
    let (mut longest, mut highest) = (0.0_f32, f32::MIN);
    for _ in 0..500 {
        world.step(DT).unwrap();
        (longest, highest) = (longest.max(at(&world, 10).norm()), highest.max(at(&world, 10).y));
    }
    assert!(longest < 4.75 * 1.04 && highest < 0.1, "{longest} m long and {highest} m high");
}
