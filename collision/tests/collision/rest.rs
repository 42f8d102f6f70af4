//! What rests and is left out of steps and updates, beside a world that is loaded afresh for every
//! call and so visits everything.

use playhouse_collision::{Body, Character, Collider, Joint};
use playhouse_math::{UP, pos};

use crate::fairground;
use crate::scenes::*;

const CRATES: u32 = 8;
const WALKER: u32 = 50;
const DRIFTER: u32 = 51;
const BALL: u32 = 52;

fn bytes(world: &World) -> Vec<u8> {
    rmp_serde::to_vec(world).unwrap()
}

fn yard() -> World {
    let mut world = floored();
    for id in 0..CRATES {
        let place = pos((id / 2) as f32 * 2.0, 0.5 + (id % 2) as f32, 0.0);
        world.insert(id, Collider::cuboid(1.0, 1.0, 1.0), place).unwrap();
        world.insert_body(id, Body::dynamic(), place).unwrap();
    }
    world.insert(WALKER, Character::new().collider(), pos(0.0, 1.0, 20.0)).unwrap();
    world.insert(DRIFTER, Collider::sphere(0.4).solid(), pos(0.0, 0.3, 30.0)).unwrap();
    world
}

#[test]
fn a_world_goes_on_as_one_that_visits_everything() {
    let (mut at_rest, mut partly_resting, mut joints_resting, mut standing) = (0, 0, 0, 0);
    for seed in 0..3 {
        let (mut world, mut plain) = (fairground::build(), fairground::build());
        let (mut people, mut marked) = ([[Character::new(); 4]; 2], None);
        for call in 0..1300 {
            let expected = fairground::act(&mut plain, &mut people[1], seed, call);
            assert_eq!(
                fairground::act(&mut world, &mut people[0], seed, call),
                expected,
                "{seed} {call}"
            );
            let saved = bytes(&plain);
            assert!(bytes(&world) == saved && people[0] == people[1], "{seed} {call}");
            plain = rmp_serde::from_slice(&saved).unwrap();
            match (call % 170, &marked) {
                (120, _) => marked = Some((world.checkpoint(), saved, people)),
                (169, Some((checkpoint, saved, people_then))) => {
                    world.rewind(checkpoint);
                    (plain, people) = (rmp_serde::from_slice(saved).unwrap(), *people_then);
                }
                _ => {}
            }
            for id in (call as u32 % 8..FLOOR).step_by(8).chain([FLOOR]) {
                let scanned = world.contacts().filter_map(|contact| contact.seen_from(id));
                assert!(world.contacts_of(id).eq(scanned), "{id} in {seed} {call}");
            }
            at_rest += u32::from(world.is_at_rest());
            partly_resting += u32::from((1..12).contains(&world.restless_bodies().len()));
            joints_resting += u32::from(world.restless_joints().len() < world.joints().len());
            standing += u32::from(world.is_standing_still(fairground::PEOPLE));
        }
    }
    let counts = [at_rest, partly_resting, joints_resting, standing];
    assert!(counts.iter().all(|&calls| calls > 100), "{counts:?}");
}

#[test]
fn one_awake_body_leaves_the_other_bodies_and_joints_and_characters_unvisited() {
    let (mut world, mut person) = (yard(), Character::new());
    world.insert_joint(1, 1, Joint::hinge(UP).to(0).break_force(1e4)).unwrap();
    world.insert(BALL, Collider::sphere(0.5), pos(40.0, 2.0, 0.0)).unwrap();
    world.insert_body(BALL, Body::dynamic().bounce(1.0), pos(40.0, 2.0, 0.0)).unwrap();
    for _ in 0..100 {
        world.step(0.02).unwrap();
        world.move_character(WALKER, &mut person, 0.02).unwrap();
    }
    let restless = |world: &World| world.restless_bodies().map(|it| it.0).collect::<Vec<_>>();
    assert_eq!((restless(&world), world.restless_joints().len()), (vec![BALL], 0));
    assert!(world.is_standing_still(WALKER) && world.take_disturbed_characters().is_empty());

    world.modify_body(0, |body| body.apply_impulse(UP)).unwrap();
    world.set_transform(DRIFTER, pos(0.5, 0.3, 20.0)).unwrap();
    world.step(0.02).unwrap();
    assert_eq!((restless(&world), world.restless_joints().len()), (vec![0, 1, BALL], 1));
    assert_eq!(world.take_disturbed_characters(), [WALKER]);
}

#[test]
fn a_long_rest_is_saved_as_its_steps_and_outlasts_changes_far_away() {
    let (mut world, mut plain) = (yard(), yard());
    for step in 0..700 {
        // Borrowing a body ends a rest.
        plain.modify_body(0, |_| ()).unwrap();
        for world in [&mut world, &mut plain] {
            world.set_transform(DRIFTER, pos(step as f32 * 0.01, 0.3, 30.0)).unwrap();
            world.step(0.02).unwrap();
        }
        assert_eq!(events(&mut world), events(&mut plain));
        assert!(!plain.is_at_rest() && (step < 200 || world.is_at_rest()), "step {step}");
    }
    assert!(bytes(&world) == bytes(&plain));
}
