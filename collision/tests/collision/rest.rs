//! Bodies at rest and the index of contacts, beside a world that is loaded afresh for every call and
//! so knows neither.

use playhouse_collision::{Body, Character, Collider};
use playhouse_math::{Rng, UP, pos, vec3};

use crate::scenes::*;

const CRATES: u32 = 8;
const WALKER: u32 = 50;
const DRIFTER: u32 = 51;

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

fn disturb(world: &mut World, rng: &mut Rng) {
    let (id, x) = (rng.range(0..CRATES), rng.range(0.0..6.0));
    match rng.range(0..8) {
        0 => _ = world.modify_body(id, |body| body.apply_impulse(UP)),
        1 => world.remove_owner(id),
        2 => world.set_gravity(vec3(0.0, -15.0 - x, 0.0)).unwrap(),
        3 => world.set_passing(id, id ^ 1, true),
        4 => world.insert(60 + id, Collider::sphere(0.4).solid(), pos(x, 0.4, 0.85)).unwrap(),
        5 => _ = world.remove(60 + id),
        6 => world.attach(id, 70 + id, Collider::sphere(0.2), pos(x, 0.2, 3.0)).unwrap(),
        _ => world.set_transform(DRIFTER, pos(x, 0.3, 1.2)).unwrap(),
    }
}

/// One random call or two. Gives the events of an update.
fn act(world: &mut World, walker: &mut Character, mut rng: Rng) -> Vec<String> {
    match rng.range(0..200) {
        0 => disturb(world, &mut rng),
        1..10 => world.set_transform(DRIFTER, pos(rng.range(0.0..9.0), 0.3, 30.0)).unwrap(),
        10..30 => _ = world.move_character(WALKER, walker, 0.02).unwrap(),
        30..90 => return events(world),
        _ => world.step(0.02).unwrap(),
    }
    Vec::new()
}

#[test]
fn a_world_at_rest_goes_on_as_one_that_takes_every_step() {
    for seed in 0..4 {
        let (mut world, mut plain, mut walkers) = (yard(), yard(), [Character::new(); 2]);
        let (mut marked, mut calls_at_rest) = (None, 0);
        for call in 0..1200 {
            let rng = || Rng::new(seed * 10_000 + call);
            plain = rmp_serde::from_slice(&bytes(&plain)).unwrap();
            let expected = act(&mut plain, &mut walkers[1], rng());
            assert_eq!(act(&mut world, &mut walkers[0], rng()), expected, "{seed} {call}");
            match (call % 170, &marked) {
                (120, _) => marked = Some((world.checkpoint(), bytes(&plain), walkers)),
                (169, Some((checkpoint, saved, walkers_then))) => {
                    world.rewind(checkpoint);
                    (plain, walkers) = (rmp_serde::from_slice(saved).unwrap(), *walkers_then);
                }
                _ => {}
            }
            assert!(bytes(&world) == bytes(&plain), "seed {seed} differs after call {call}");
            for id in (0..80).chain([FLOOR]) {
                let scanned = world.contacts().filter_map(|contact| contact.seen_from(id));
                assert!(world.contacts_of(id).eq(scanned), "{id} in {seed} {call}");
            }
            calls_at_rest += u32::from(world.is_at_rest());
        }
        assert!(calls_at_rest > 100, "seed {seed} rested for {calls_at_rest} calls");
    }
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
