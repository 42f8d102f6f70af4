//! Saving worlds that have joints.

use playhouse_collision::{BodyKind, Motor};
use playhouse_math::{RIGHT, Rng, Transform, UP, axis_angle};

use super::*;
use crate::scenes::{events, floored, random_shape};

const HOOK: u32 = 50;

/// `size` multiplies every number.
fn random_joint(rng: &mut Rng, bodies: u32, size: f32) -> Joint {
    let (axis, [a, b]) = (rng.direction(), [(); 2].map(|()| rng.range(0.2..2.0) * size));
    let kinds = [
        Joint::fixed(),
        Joint::spring(a, 50.0 * b, 1.0),
        Joint::rope(2.0 * a),
        Joint::hinge(axis),
        Joint::slider(axis),
        Joint::ball(),
        Joint::cone(axis, a.min(3.0)),
    ];
    let nth = rng.range(0..kinds.len());
    let mut joint = kinds[nth].anchor(rng.direction() * b);
    if nth >= 3 {
        let motors = [Motor::speed(a), Motor::toward(a, b), Motor::spring(0.0, 30.0 * a, b)];
        joint.motor = motors.get(rng.range(0..6_usize)).map(|it| it.max_force(50.0 * b));
        joint.limits = (rng.range(0..2) == 0).then_some((-a.min(3.0), b.min(3.0)));
    }
    joint.other = [None, Some(HOOK), Some(rng.range(0..bodies))][rng.range(0..5_usize).min(2)];
    joint.break_force = (rng.range(0..6) == 0).then_some(100.0 * a);
    joint.collide = rng.range(0..3) == 0;
    joint
}

fn add_random(world: &mut World, rng: &mut Rng, id: u32) {
    let place = UP * 4.0 + rng.direction() * 3.0;
    add(world, id, Collider::new(random_shape(rng, 4)), rng.range(0.5..5.0), place);
}

/// Makes a change, or none, and steps. Changes that the world refuses are part of the test.
fn play(world: &mut World, seed: u64, bodies: u32, size: f32) -> Vec<String> {
    let rng = &mut Rng::new(seed);
    let (id, body) = (rng.range(0..bodies), rng.range(0..bodies));
    match rng.range(0..60) {
        0..3 => drop(world.insert_joint(id, body, random_joint(rng, bodies, size))),
        3 => drop(world.remove_joint(id)),
        4 => drop(world.modify_joint(id, Joint::rejoin)),
        5 => drop(world.modify_joint(id, |it| it.collide = !it.collide)),
        6 => drop(world.modify_body(body, |it| it.apply_impulse(rng.direction() * 20.0))),
        7 => drop(world.modify_body(body, |it| it.mass = rng.range(0.5..5.0) * size)),
        8 => drop(world.modify_body(body, |it| it.kind = BodyKind::Kinematic)),
        9 => drop(world.remove(body)),
        10 => world.remove_owner(body),
        11..14 => add_random(world, rng, body),
        14 => world.set_passing(id, body, seed.is_multiple_of(2)),
        15..25 => {
            let Transform { position, rotation, .. } = world.transform(HOOK).unwrap();
            let moved = Transform::at(position + rng.direction() * 0.05);
            world
                .set_transform(HOOK, moved.with_rotation(axis_angle(UP, 0.02) * rotation))
                .unwrap();
        }
        _ => {}
    }
    world.step(DT).unwrap();
    events(world)
}

fn random_world(rng: &mut Rng, bodies: u32, size: f32) -> World {
    let mut world = floored();
    world.insert(HOOK, Collider::sphere(0.5).solid(), UP * 6.0).unwrap();
    (0..bodies).for_each(|id| add_random(&mut world, rng, id));
    (0..bodies).for_each(|id| drop(world.insert_joint(id, id, random_joint(rng, bodies, size))));
    world
}

fn bytes(world: &World) -> Vec<u8> {
    rmp_serde::to_vec(world).unwrap()
}

#[test]
fn a_world_that_is_saved_and_loaded_at_random_goes_on_byte_for_byte() {
    let (mut breaks, mut sleeps) = (0, 0);
    for seed in 0..24 {
        let (bodies, size) = ([2, 5, 12][seed as usize % 3], if seed < 18 { 1.0 } else { 4e3 });
        let [mut kept, mut loaded] =
            [(); 2].map(|()| random_world(&mut Rng::new(seed), bodies, size));
        let mut rng = Rng::new(seed);
        for step in 0..300 {
            let change = rng.next_u32().into();
            assert_eq!(
                play(&mut kept, change, bodies, size),
                play(&mut loaded, change, bodies, size)
            );
            let broken = kept.newly_broken_joints().count();
            if broken > 0 || rng.range(0..8) == 0 {
                let saved = bytes(&loaded);
                assert!(saved == bytes(&kept), "seed {seed} has parted by step {step}");
                loaded = rmp_serde::from_slice(&saved).unwrap();
            }
            breaks += broken;
            sleeps += kept.bodies().filter(|(_, body)| body.is_asleep()).count();
        }
    }
    assert!(breaks > 10 && sleeps > 100, "{breaks} breaks and {sleeps} sleeps");
}

#[test]
fn a_damaged_save_is_refused_or_goes_on() {
    let mut rng = Rng::new(3);
    let mut world = random_world(&mut rng, 6, 1.0);
    run(&mut world, 0.1);
    let (saved, mut refused) = (bytes(&world), 0);
    for _ in 0..600 {
        // The joints come last.
        let mut damaged = saved.clone();
        damaged[saved.len() - rng.range(1..900_usize)] = rng.next_u32() as u8;
        match rmp_serde::from_slice::<World>(&damaged) {
            Ok(mut world) => {
                run(&mut world, 2.0 * DT);
                rmp_serde::from_slice::<World>(&bytes(&world)).unwrap();
            }
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 50);
}

#[test]
fn a_world_is_written_as_version_1_while_it_has_no_joints() {
    let mut world = hung(1.0, UP, Joint::ball());
    let text = |world: &World| serde_json::to_string(world).unwrap();
    run(&mut world, 0.1);
    assert!(text(&world).starts_with("{\"version\":2,") && text(&world).contains("with joints"));
    world.remove_joint(1);
    run(&mut world, 0.1);
    assert!(text(&world).starts_with("{\"version\":1,") && !text(&world).contains("joints"));
}

#[test]
fn the_second_format_still_opens() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/world-v2.msgpack");
    let mut world: World = rmp_serde::from_slice(&std::fs::read(path).unwrap()).unwrap();
    assert_eq!(world.joints().len(), 7);
    assert_eq!(world.passing_pairs().collect::<Vec<_>>(), [[6, 7]]);
    assert!(world.joint(7).unwrap().is_broken() && world.joined_to(1) == [2]);
    let turned = joint(&world).angle();
    run(&mut world, 1.0);
    assert!((joint(&world).angle() - turned - 2.0).abs() < 0.02);
    assert!((at(&world, 3) - (UP * 5.5 + RIGHT * 3.0)).norm() < 0.005);
}
