use playhouse_collision::CollisionResponse::{self, Block, Ignore, Overlap};
use playhouse_collision::{Collider, CollisionEvent};
use playhouse_math::{ORIGIN, pos};

use crate::scenes::*;

const NONE: [&str; 0] = [];

fn ball() -> Collider {
    Collider::sphere(1.0)
}

fn pair(a: Collider, b: Collider) -> World {
    let mut world = World::new();
    world.insert(2, b, pos(1.5, 0.0, 0.0)).unwrap();
    world.insert(1, a, ORIGIN).unwrap();
    world
}

fn response(a: Collider, b: Collider) -> CollisionResponse {
    let mut world = pair(a, b);
    events(&mut world);
    world.contacts().next().map_or(Ignore, |contact| contact.response)
}

#[test]
fn a_pair_takes_the_stronger_of_the_answers_that_are_set() {
    let answers = [None, Some(Ignore), Some(Overlap), Some(Block)];
    let table = [
        [Overlap, Ignore, Overlap, Block],
        [Ignore, Ignore, Overlap, Block],
        [Overlap, Overlap, Overlap, Block],
        [Block, Block, Block, Block],
    ];
    for (first, row) in answers.into_iter().zip(table) {
        for (second, expected) in answers.into_iter().zip(row) {
            let (mut a, mut b) = (ball().on_channel("a"), ball().on_channel("b"));
            a.set_response("b", first);
            b.set_response_to_others(second);
            assert_eq!(response(a, b), expected, "{first:?} and {second:?}");
        }
    }
}

#[test]
fn a_named_answer_makes_an_exception_to_solid() {
    let fence = ball().solid().respond("bullet", Ignore);
    assert_eq!(response(fence.clone(), ball()), Block);
    assert_eq!(response(fence, ball().on_channel("bullet")), Ignore);
}

#[test]
fn a_trigger_only_overlaps_a_solid() {
    assert_eq!(response(ball().trigger(), ball().solid()), Overlap);
}

#[test]
fn an_overlap_begins_once_and_ends_on_parting() {
    let mut world = pair(ball(), ball());
    assert_eq!(events(&mut world), ["OverlapBegin 1-2"]);
    world.set_transform(2, pos(1.6, 0.0, 0.0)).unwrap();
    assert_eq!(events(&mut world), NONE);
    world.set_transform(2, pos(2.1, 0.0, 0.0)).unwrap();
    assert_eq!(events(&mut world), ["OverlapEnd 1-2"]);
    assert_eq!(events(&mut world), NONE);
}

#[test]
fn a_blocking_pair_hits_every_update_and_is_not_moved() {
    let mut world = pair(ball().solid(), ball());
    assert_eq!(events(&mut world), ["HitBegin 1-2", "Hit 1-2"]);
    let [CollisionEvent::Hit(contact)] = world.update().collect::<Vec<_>>()[..] else { panic!() };
    assert_at(contact.manifold.normal, [1.0, 0.0, 0.0], 1e-6);
    assert_near(contact.manifold.depth, 0.5, 1e-6);
    assert_at(contact.manifold.point, [0.5, 0.0, 0.0], 1e-6);
    assert_at(contact.seen_from(2).unwrap().manifold.normal, [-1.0, 0.0, 0.0], 1e-6);
    assert_eq!(world.transform(2), Some(pos(1.5, 0.0, 0.0)));
}

#[test]
fn every_way_of_losing_a_contact_ends_it_once() {
    let ways: [fn(&mut World); 5] = [
        |world| drop(world.remove(1)),
        |world| world.remove_owner(2),
        |world| world.clear(),
        |world| world.insert(1, ball().respond("default", Ignore), ORIGIN).unwrap(),
        |world| world.attach(2, 1, ball(), ORIGIN).unwrap(),
    ];
    for lose in ways {
        let mut world = pair(ball(), ball());
        events(&mut world);
        lose(&mut world);
        assert_eq!(events(&mut world), ["OverlapEnd 1-2"]);
        assert_eq!(events(&mut world), NONE);
    }
}

#[test]
fn a_change_of_response_ends_one_contact_before_beginning_the_next() {
    let mut world = pair(ball().respond("rock", Block), ball());
    events(&mut world);
    world.insert(2, ball().on_channel("rock"), pos(1.5, 0.0, 0.0)).unwrap();
    assert_eq!(events(&mut world), ["OverlapEnd 1-2", "HitBegin 1-2", "Hit 1-2"]);
}

#[test]
fn a_new_id_in_a_freed_place_does_not_inherit_contacts() {
    let mut world = pair(ball(), ball());
    events(&mut world);
    world.remove(2);
    world.insert(3, ball(), pos(1.5, 0.0, 0.0)).unwrap();
    assert_eq!(events(&mut world), ["OverlapEnd 1-2", "OverlapBegin 1-3"]);
}

#[test]
fn the_lower_owner_comes_first_and_its_own_colliders_never_touch() {
    let mut world = World::new();
    world.insert(5, ball(), ORIGIN).unwrap();
    world.attach(1, 9, ball(), ORIGIN).unwrap();
    world.attach(1, 8, ball(), ORIGIN).unwrap();
    assert_eq!(events(&mut world), ["OverlapBegin 8-5", "OverlapBegin 9-5"]);
    assert_eq!(world.contacts_of(1).count(), 2);
    assert_eq!(world.overlaps(1).iter().map(|it| it.owner).collect::<Vec<_>>(), [5]);
}

#[test]
fn two_swept_spheres_meeting_at_a_hundred_metres_a_second_hit() {
    for (collider, hits) in [(Collider::sphere(0.05).swept(), 1), (Collider::sphere(0.05), 0)] {
        let mut world = World::new();
        let mut seen = Vec::new();
        for frame in 0..10 {
            let x = 7.3 - frame as f32 * 100.0 / 60.0;
            world.insert(1, collider.clone().solid(), pos(-x, 0.0, 0.0)).unwrap();
            world.insert(2, collider.clone(), pos(x, 0.0, 0.0)).unwrap();
            seen.extend(world.update().filter(|event| matches!(event, CollisionEvent::Hit(_))));
        }
        assert_eq!(seen.len(), hits);
        for event in seen {
            assert_at(event.contact().manifold.normal, [1.0, 0.0, 0.0], 1e-4);
            assert_at(event.contact().manifold.point, [0.0; 3], 1e-3);
        }
    }
}

#[test]
fn a_bullet_reports_what_it_crosses_up_to_the_first_wall() {
    let mut world = World::new();
    world.insert(1, Collider::sphere(0.01).swept(), ORIGIN).unwrap();
    world.insert(2, Collider::cuboid(0.01, 2.0, 2.0), pos(2.0, 0.0, 0.0)).unwrap();
    block(&mut world, 4, [4.0, -1.0, -1.0], [4.01, 1.0, 1.0]);
    block(&mut world, 3, [6.0, -1.0, -1.0], [6.01, 1.0, 1.0]);
    world.set_transform(1, pos(10.0, 0.0, 0.0)).unwrap();
    assert_eq!(events(&mut world), ["OverlapBegin 1-2", "HitBegin 1-4", "Hit 1-4"]);
    assert_at(world.contacts_of(4).next().unwrap().manifold.point, [4.0, 0.0, 0.0], 1e-3);
    assert_eq!(events(&mut world), ["OverlapEnd 1-2", "HitEnd 1-4"]);
    world.teleport(1, ORIGIN).unwrap();
    assert_eq!(events(&mut world), NONE);
}
