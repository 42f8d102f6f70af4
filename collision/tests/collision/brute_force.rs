//! A world under random change, against every pair and query worked out one collider at a time.

use std::collections::BTreeMap;

use playhouse_collision::{Collider, CollisionEvent, CollisionResponse};
use playhouse_math::{Ray, Rng, Transform};

use crate::scenes::*;

type Model = BTreeMap<u32, (Collider, Transform)>;

fn fresh(model: &Model, ids: &[u32]) -> World {
    let mut world = World::new();
    for id in ids {
        world.attach(id / 2, *id, model[id].0.clone(), model[id].1).unwrap();
    }
    world
}

fn change(rng: &mut Rng, world: &mut World, model: &mut Model) {
    let id = rng.range(0..60);
    match (rng.range(0..12), model.get_mut(&id)) {
        (0, _) => assert_eq!(world.remove(id), model.remove(&id).map(|old| old.0)),
        (1, _) | (_, None) => {
            let mut collider =
                Collider::new(random_shape(rng, 6)).on_channel(*rng.pick(&["a", "b"]).unwrap());
            let answers = [None, Some(CollisionResponse::Ignore), Some(CollisionResponse::Block)];
            collider.set_response("a", *rng.pick(&answers).unwrap());
            let transform = random_pose(rng, 5.0);
            world.attach(id / 2, id, collider.clone(), transform).unwrap();
            model.insert(id, (collider, transform));
        }
        (kind, Some((_, transform))) => {
            match kind {
                2 => {
                    *transform = random_pose(rng, 5.0).scaled(*rng.pick(&[-1.5, 0.5, 1.0]).unwrap())
                }
                3 => transform.rotate_x(0.3),
                _ => transform.position += rng.direction() * rng.range(0.0..0.3),
            }
            world.set_transform(id, *transform).unwrap();
        }
    }
}

fn check_queries(rng: &mut Rng, world: &World, model: &Model) {
    let alone: Vec<World> = model.keys().map(|&id| fresh(model, &[id])).collect();
    for _ in 0..4 {
        let (shape, at, direction) = (random_shape(rng, 5), random_pose(rng, 5.0), rng.direction());
        let ray = Ray::new(at.position, direction);

        let mut hits: Vec<_> =
            alone.iter().filter_map(|one| one.raycast(ray, 9.0, &any())).collect();
        hits.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        assert_eq!(world.raycast(ray, 9.0, &any()), hits.first().copied());
        assert_eq!(world.raycast_all(ray, 9.0, &any()), hits);

        let cast = |world: &World| world.cast_shape(&shape, at, direction, 9.0, &any());
        assert_eq!(
            cast(world),
            alone.iter().filter_map(cast).min_by(|a, b| a.distance.total_cmp(&b.distance))
        );
        let touched = |world: &World| world.overlap_shape(&shape, at, &any());
        assert_eq!(touched(world), alone.iter().flat_map(touched).collect::<Vec<_>>());
        let around = |world: &World| world.overlap_point(at.position, &any());
        assert_eq!(around(world), alone.iter().flat_map(around).collect::<Vec<_>>());
    }
}

#[test]
fn pairs_events_and_queries_match_brute_force() {
    for seed in 0..3 {
        let (mut rng, mut world, mut model) = (Rng::new(seed), World::new(), Model::new());
        let (mut open, mut seen) = (BTreeMap::new(), 0);
        for _ in 0..40 {
            for _ in 0..*rng.pick(&[1, 4, 80]).unwrap() {
                change(&mut rng, &mut world, &mut model);
            }
            check_queries(&mut rng, &world, &model);

            for event in world.update() {
                let contact = event.contact();
                let (pair, response) = ((contact.a, contact.b), contact.response);
                match event {
                    CollisionEvent::OverlapBegin(_) | CollisionEvent::HitBegin(_) => {
                        assert_eq!(open.insert(pair, response), None);
                    }
                    CollisionEvent::Hit(_) => assert_eq!(open[&pair], CollisionResponse::Block),
                    _ => assert_eq!(open.remove(&pair), Some(response)),
                }
            }
            let mut expected = Vec::new();
            for (&a, first) in &model {
                // No shape reaches further than 3.2 m from its centre.
                let near = model
                    .range(a + 1..)
                    .filter(|it| (it.1.1.position - first.1.position).norm() < 6.4);
                for (&b, _) in near {
                    expected.extend(
                        fresh(&model, &[b, a]).update().next().map(|event| *event.contact()),
                    );
                }
            }
            assert_eq!(world.contacts().copied().collect::<Vec<_>>(), expected);
            assert!(open.keys().copied().eq(expected.iter().map(|contact| (contact.a, contact.b))));
            seen += expected.len();
        }
        assert!(seen > 300, "only {seen} contacts were compared");
    }
}

#[test]
fn a_crowd_of_spheres_touches_where_their_centres_say() {
    let (mut rng, mut world) = (Rng::new(9), World::new());
    let mut balls: Vec<_> =
        (0..400).map(|_| (random_pose(&mut rng, 7.0).position, rng.direction() * 0.1)).collect();
    for frame in 0..120 {
        for (id, (position, velocity)) in (0..).zip(&mut balls) {
            if frame == 0 {
                world.insert(id, Collider::sphere(0.5), *position).unwrap();
            } else if frame < 60 || id % 20 == 0 {
                *position += *velocity;
                world.set_transform(id, *position).unwrap();
            }
        }
        world.update().count();
        let pairs = (0..balls.len()).flat_map(|a| (a + 1..balls.len()).map(move |b| (a, b)));
        let touching = pairs.filter(|&(a, b)| (balls[a].0 - balls[b].0).norm() <= 1.0);
        assert!(touching.eq(world.contacts().map(|it| (it.a.owner as usize, it.b.owner as usize))));
    }
}
