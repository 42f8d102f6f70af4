//! Pairs that pass through each other.

use playhouse_collision::{Character, Collider};
use playhouse_math::{RIGHT, pos};

use crate::scenes::*;

#[test]
fn a_character_walks_through_the_one_wall_that_it_may_pass_and_a_save_remembers() {
    let mut world = floored();
    block(&mut world, 2, [1.0, 0.0, -2.0], [1.5, 3.0, 2.0]);
    block(&mut world, 3, [4.0, 0.0, -2.0], [4.5, 3.0, 2.0]);
    world.insert(1, Collider::capsule(0.3, 1.2), pos(0.0, 0.91, 0.0)).unwrap();
    world.set_passing(2, 1, true);
    let mut world: World = rmp_serde::from_slice(&rmp_serde::to_vec(&world).unwrap()).unwrap();

    let mut character = Character::new();
    character.walk(RIGHT * 4.0);
    for _ in 0..100 {
        world.move_character(1, &mut character, 0.02).unwrap();
    }
    assert_near(world.transform(1).unwrap().position.x, 3.69, 0.02);
    world.remove_owner(2);
    assert_eq!(world.passing_pairs().len(), 0);
}

#[cfg(feature = "dynamics")]
#[test]
fn a_sleeping_crate_falls_through_the_one_below_and_is_stopped_again_afterwards() {
    let mut world = floored();
    for (id, height) in [(1, 0.5), (2, 1.5)] {
        world.insert(id, Collider::cuboid(1.0, 1.0, 1.0), pos(0.0, height, 0.0)).unwrap();
        world.insert_body(id, playhouse_collision::Body::dynamic(), pos(0.0, height, 0.0)).unwrap();
    }
    let settle = |world: &mut World| {
        (0..200).for_each(|_| world.step(0.02).unwrap());
        world.transform(2).unwrap().position.y
    };
    assert_near(settle(&mut world), 1.5, 0.02);
    assert!(world.body(2).unwrap().is_asleep());
    world.set_passing(1, 2, true);
    assert_near(settle(&mut world), 0.5, 0.02);
    world.set_passing(1, 2, false);
    world.set_transform(2, pos(0.0, 2.0, 0.0)).unwrap();
    assert_near(settle(&mut world), 1.5, 0.02);
}
