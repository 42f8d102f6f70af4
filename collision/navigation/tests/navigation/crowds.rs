//! Walkers that step around one another.

use playhouse_math::{UP, Vec3, axis_angle};
use playhouse_navigation::{Walker, avoid};

use crate::ground;

fn person(at: Vec3) -> Walker {
    Walker::new(at, 0.3, 1.8)
}

#[test]
fn a_ring_of_walkers_swaps_places_without_walking_through_each_other() {
    for count in [2, 5, 16] {
        let turn = |index| axis_angle(UP, index as f32 / count as f32 * std::f32::consts::TAU);
        let goals: Vec<_> = (0..count).map(|index| turn(index) * ground(5.0, 0.0)).collect();
        let mut crowd: Vec<_> = goals.iter().map(|goal| person(-goal)).collect();
        let mut closest = f32::MAX;
        for _ in 0..60 * 20 {
            for (it, goal) in crowd.iter_mut().zip(&goals) {
                let way = goal - it.position;
                *it = it.wanted((way * 60.0).cap_magnitude(1.5)).distance_left(way.norm());
            }
            for (index, velocity) in avoid(&crowd, |_, _| true).into_iter().enumerate() {
                assert!(velocity.norm() < 1.501);
                crowd[index].velocity = velocity;
                crowd[index].position += velocity / 60.0;
                let gaps =
                    crowd[..index].iter().map(|it| (it.position - crowd[index].position).norm());
                closest = gaps.fold(closest, f32::min);
            }
        }
        assert!(closest > 0.55, "{count} walkers came within {closest} m");
        for (it, goal) in crowd.iter().zip(&goals) {
            assert!((it.position - goal).norm() < 0.01, "one of {count} is stuck: {it:?}");
        }
    }
}

#[test]
fn a_walker_minds_only_those_in_its_way_and_swerves_only_where_it_may() {
    let ahead = ground(0.0, -1.5);
    let me = person(ground(0.0, 0.0)).wanted(ahead).velocity(ahead);
    let steer = |me, other, side: f32| avoid(&[me, person(other)], |_, it| it.x * side > 0.0)[0];
    assert!(steer(me, ahead, 1.0).x > 0.0 && steer(me, ahead, -1.0).x < 0.0);
    assert_eq!(steer(me, ahead + UP * 3.0, 1.0), ahead);
    assert_eq!(steer(me.distance_left(0.5), ahead, 1.0), ahead);
}

#[test]
fn a_heap_of_walkers_with_bad_numbers_among_them_gets_finite_velocities() {
    let mut crowd = vec![person(ground(0.0, 0.0)).wanted(ground(1.0, 0.0)); 20_000];
    crowd[0].position.x = f32::NAN;
    crowd[1].radius = f32::INFINITY;
    let velocities = avoid(&crowd, |_, _| true);
    assert_eq!(velocities[..2], [Vec3::zeros(); 2]);
    assert!(velocities.iter().all(|it| it.norm() <= 1.0));
    assert!(avoid(&[], |_, _| true).is_empty());
}
