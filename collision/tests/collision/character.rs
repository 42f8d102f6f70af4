use playhouse_collision::{Character, Collider, ColliderShape};
use playhouse_math::float::{sin, tan};
use playhouse_math::{ORIGIN, Rng, Transform, UP, Vec3, pos, vec3};

use crate::scenes::*;

const ME: u32 = 0;
/// From the centre of the default capsule down to the ground that it rests on.
const LEGS: f32 = 0.91;
const RATES: [f32; 3] = [20.0, 60.0, 240.0];

struct Walker {
    world: World,
    me: Character,
    rate: f32,
}

impl Walker {
    fn new(mut world: World, feet: Vec3, rate: f32) -> Self {
        let me = Character::new();
        world.insert(ME, me.collider(), feet + UP * LEGS).unwrap();
        let mut walker = Self { world, me, rate };
        walker.walk([0.0; 2], 0.3, |_| {});
        walker
    }

    fn feet(&self) -> Vec3 {
        self.world.transform(ME).unwrap().position - UP * LEGS
    }

    /// Walks along X and Z, calling `each` after every frame.
    fn walk(&mut self, [x, z]: [f32; 2], seconds: f32, mut each: impl FnMut(&mut Self)) {
        self.me.walk(vec3(x, 0.0, z));
        for _ in 0..(seconds * self.rate).round() as u32 {
            self.world.move_character(ME, &mut self.me, 1.0 / self.rate).unwrap();
            each(self);
        }
    }

    fn shift(&mut self, id: u32, velocity: Vec3) {
        let mut transform = self.world.transform(id).unwrap();
        transform.position += velocity / self.rate;
        self.world.set_transform(id, transform).unwrap();
    }
}

#[track_caller]
fn grounded(walker: &mut Walker) {
    assert!(walker.me.is_grounded(), "airborne at {:?}, {} Hz", walker.feet(), walker.rate);
}

/// A slope that rises along +X from x = 1, as a hull and as a mesh.
fn ramps(degrees: f32) -> [World; 2] {
    let height = 8.0 * tan(degrees.to_radians());
    let corners =
        [-9.0, 9.0].map(|z| [vec3(1.0, 0.0, z), vec3(9.0, height, z), vec3(9.0, 0.0, z)]).concat();
    let mesh = ColliderShape::triangle_mesh(corners.clone(), [[0, 1, 3], [1, 4, 3]]);
    [ColliderShape::convex_hull(corners), mesh].map(|shape| {
        let mut world = floored();
        world.insert(1, Collider::new(shape.unwrap()).solid(), ORIGIN).unwrap();
        world
    })
}

#[test]
fn it_lands_and_then_stands_perfectly_still() {
    for rate in RATES {
        let mut walker = Walker::new(floored(), UP * 3.0, rate);
        walker.walk([0.0; 2], 1.0, |_| {});
        let rest = walker.feet();
        assert_at(rest, [0.0; 3], 0.003);
        walker.walk([0.0; 2], 1.0, grounded);
        assert_eq!((walker.feet(), walker.world.ground(ME)), (rest, Some(FLOOR)));
    }
}

#[test]
fn seams_in_floors_and_walls_cost_no_speed() {
    for rate in RATES {
        let mut world = World::new();
        for tile in 0..12 {
            let x = tile as f32 - 1.0;
            block(&mut world, 1 + tile, [x, -1.0, -2.0], [x + 1.0, 0.0, 2.0]);
            block(&mut world, 21 + tile, [x, 0.0, 0.31], [x + 1.0, 3.0, 1.0]);
        }
        let mut walker = Walker::new(world, ORIGIN, rate);
        walker.walk([4.0, 3.0], 2.0, grounded);
        assert_at(walker.feet(), [8.0, 0.0, 0.0], 0.01);
    }
}

#[test]
fn it_rests_in_a_sharp_corner_and_walks_out_again() {
    for (rate, angle) in RATES.into_iter().zip([0.2, 0.5, 1.1]) {
        let mut world = floored();
        for (id, side) in [(1, 1.0), (2, -1.0)] {
            let mut wall = pos(5.0, 1.0, 0.0);
            wall.rotate_y(side * angle);
            world.insert(id, Collider::cuboid(20.0, 4.0, 0.01).solid(), wall).unwrap();
        }
        let mut walker = Walker::new(world, vec3(0.0, 0.0, 0.3), rate);
        walker.walk([5.0, 0.0], 3.0, grounded);
        let corner = walker.feet();
        assert_at(corner, [5.0 - 0.315 / sin(angle), 0.0, 0.0], 0.02);
        walker.walk([5.0, 0.0], 0.5, |walker| assert_at(walker.feet(), corner.into(), 1e-3));
        walker.walk([-2.0, 0.0], 0.5, grounded);
        assert_near(walker.feet().x, corner.x - 1.0, 0.01);
    }
}

#[test]
fn it_takes_stairs_up_and_down_at_any_speed_without_leaving_them() {
    for rate in RATES {
        for (speed, rise, drift) in [(0.5, 0.3, 0.0), (2.0, 0.18, 1.5), (6.0, 0.25, 0.0)] {
            let mut world = floored();
            for step in 1..=6 {
                block(
                    &mut world,
                    step,
                    [0.7 + 0.3 * step as f32, 0.0, -20.0],
                    [9.0, rise * step as f32, 20.0],
                );
            }
            let mut walker = Walker::new(world, ORIGIN, rate);
            walker.walk([speed, drift], 4.5 / speed, grounded);
            assert_near(walker.feet().y, rise * 6.0, 0.005);
            assert_near(walker.feet().x, 4.5, 0.25);
            walker.walk([-speed, 0.0], 4.5 / speed, grounded);
            assert_near(walker.feet().y, 0.0, 0.005);
        }
    }
}

#[test]
fn a_ledge_above_the_step_height_stops_it() {
    for rate in RATES {
        for (step_height, ledge, climbs) in
            [(0.3, 0.32, false), (0.15, 0.2, false), (0.5, 0.48, true)]
        {
            let mut world = floored();
            block(&mut world, 1, [1.0, 0.0, -5.0], [9.0, ledge, 5.0]);
            let mut walker = Walker::new(world, ORIGIN, rate);
            walker.me.step_height = step_height;
            walker.walk([3.0, 0.0], 1.0, grounded);
            assert_near(walker.feet().y, if climbs { ledge } else { 0.0 }, 0.005);
        }
    }
}

#[test]
fn it_climbs_a_gentle_slope_stands_on_it_and_keeps_to_it_going_down() {
    for rate in RATES {
        for world in ramps(40.0) {
            let mut walker = Walker::new(world, ORIGIN, rate);
            walker.walk([3.0, 0.0], 2.0, grounded);
            let top = walker.feet();
            assert_at(top, [6.0, 5.0 * tan(40_f32.to_radians()) + 0.09, 0.0], 0.05);
            walker.walk([0.0; 2], 1.0, grounded);
            assert_at(walker.feet(), top.into(), 0.003);
            assert_near(walker.me.ground_normal().unwrap().y, 0.766, 0.001);
            walker.walk([-6.0, 0.0], 1.0, grounded);
            assert_at(walker.feet(), [0.0; 3], 0.05);
        }
    }
}

#[test]
fn a_steep_slope_can_be_neither_walked_nor_jumped_up() {
    for rate in RATES {
        for world in ramps(50.0) {
            let mut walker = Walker::new(world, ORIGIN, rate);
            walker.walk([4.0, 1.0], 2.0, grounded);
            assert_at(walker.feet(), [0.86, 0.0, 2.0], 0.03);
            walker.walk([4.0, 0.0], 5.0, |walker| {
                walker.me.jump();
                assert!(walker.feet().y < 1.7);
            });
            walker.walk([0.0; 2], 2.0, |_| {});
            assert_near(walker.feet().y, 0.0, 0.005);
        }
    }
}

#[test]
fn a_jump_has_the_same_height_at_any_frame_rate_and_a_ceiling_ends_it() {
    for rate in RATES {
        for (ceiling, expected, seconds) in [(9.0, 1.6, 0.85), (2.3, 0.48, 0.4)] {
            let mut world = floored();
            block(&mut world, 1, [-2.0, ceiling, -2.0], [2.0, 10.0, 2.0]);
            let (mut walker, mut peak) = (Walker::new(world, ORIGIN, rate), 0.0_f32);
            assert!(walker.me.jump());
            assert!(!walker.me.jump());
            walker.walk([0.0; 2], seconds, |walker| peak = peak.max(walker.feet().y));
            assert_near(peak, expected, 0.01);
            grounded(&mut walker);
        }
    }
}

#[test]
fn it_falls_off_an_edge_and_can_jump_only_for_a_moment() {
    let mut world = World::new();
    block(&mut world, 1, [-1.0; 3], [1.0, 0.0, 1.0]);
    let (mut walker, mut late_jumps) = (Walker::new(world, ORIGIN, 100.0), 0);
    walker.walk([3.0, 0.0], 1.5, |walker| {
        let mut copy = walker.me;
        late_jumps += u32::from(!copy.is_grounded() && copy.jump());
    });
    assert!((9..=10).contains(&late_jumps), "{late_jumps}");
    assert!(walker.feet().y < -5.0);
}

#[test]
fn it_rides_platforms_in_every_direction() {
    for rate in RATES {
        for velocity in [UP * 3.0, UP * -9.0, vec3(5.0, 0.0, 2.0), vec3(-2.0, 2.0, 0.0)] {
            let mut world = World::new();
            block(&mut world, 1, [-1.0, -0.1, -1.0], [1.0, 0.0, 1.0]);
            let mut walker = Walker::new(world, ORIGIN, rate);
            walker.shift(1, velocity);
            walker.walk([0.0; 2], 2.0, |walker| {
                grounded(walker);
                walker.shift(1, velocity);
            });
            assert_at(walker.feet(), (velocity * 2.0).into(), 0.005);
        }
    }
}

#[test]
fn a_jump_on_a_moving_platform_comes_down_on_it() {
    let mut world = World::new();
    block(&mut world, 1, [-0.5, -0.1, -0.5], [0.5, 0.0, 0.5]);
    let mut walker = Walker::new(world, ORIGIN, 60.0);
    let drift = |walker: &mut Walker| walker.shift(1, vec3(4.0, 0.0, 0.0));
    walker.walk([0.0; 2], 0.5, drift);
    walker.me.jump();
    walker.walk([0.0; 2], 1.5, drift);
    grounded(&mut walker);
    assert_near(walker.feet().x, 8.0, 0.15);
}

#[test]
fn a_turntable_carries_it_round_and_turns_it() {
    let mut world = World::new();
    world.insert(1, Collider::cylinder(3.0, 0.2).solid(), pos(0.0, -0.1, 0.0)).unwrap();
    let mut walker = Walker::new(world, vec3(2.0, 0.0, 0.0), 60.0);
    let mut table = pos(0.0, -0.1, 0.0);
    for _ in 0..60 {
        table.rotate_y(std::f32::consts::FRAC_PI_2 / 60.0);
        walker.world.set_transform(1, table).unwrap();
        walker.walk([0.0; 2], 1.0 / 60.0, grounded);
    }
    assert_at(walker.feet(), [0.0, 0.0, -2.0], 0.01);
    assert_at(walker.world.transform(ME).unwrap().forward(), [-1.0, 0.0, 0.0], 1e-3);
}

#[test]
fn a_closing_door_pushes_it_out_but_never_through_a_wall() {
    for rate in RATES {
        let mut world = floored();
        block(&mut world, 1, [-1.05, 0.0, -1.0], [-1.0, 2.0, 1.0]);
        block(&mut world, 2, [2.0, 0.0, -1.0], [2.02, 2.0, 1.0]);
        let (mut walker, mut crushed) = (Walker::new(world, ORIGIN, rate), false);
        walker.walk([0.0; 2], 1.0, |walker| walker.shift(1, vec3(2.0, 0.0, 0.0)));
        walker.walk([0.0; 2], 0.1, grounded);
        assert_at(walker.feet(), [1.31, 0.0, 0.0], 0.005);
        assert!(!walker.me.is_crushed());
        walker.walk([0.0; 2], 0.4, |walker| {
            walker.shift(1, vec3(2.0, 0.0, 0.0));
            crushed |= walker.me.is_crushed();
            assert!(walker.feet().x < 1.7);
        });
        assert!(crushed);
    }
}

#[test]
fn it_can_jump_out_of_a_steep_groove() {
    let mut world = World::new();
    world.insert(1, Collider::new(terrain(8, |x, _| x.abs() * 2.0)).solid(), ORIGIN).unwrap();
    let mut walker = Walker::new(world, vec3(0.5, 3.0, 0.2), 60.0);
    walker.walk([0.0; 2], 1.5, |_| {});
    walker.walk([0.0; 2], 0.5, grounded);
    assert!(walker.me.jump());
}

#[test]
fn it_starts_half_buried_and_comes_out_on_top() {
    let mut flat = World::new();
    flat.insert(1, Collider::new(terrain(4, |_, _| 0.0)).solid(), ORIGIN).unwrap();
    for world in [floored(), flat] {
        assert_at(Walker::new(world, vec3(0.4, -LEGS, 0.1), 60.0).feet(), [0.4, 0.0, 0.1], 0.005);
    }
}

#[test]
fn it_passes_triggers_and_is_stopped_by_walls_and_other_characters() {
    let mut world = floored();
    world.insert(1, Collider::sphere(0.3), pos(1.0, 1.0, 0.0)).unwrap();
    let mut other = Character::new();
    world.insert(2, other.collider(), pos(3.0, LEGS, 0.0)).unwrap();
    world.move_character(2, &mut other, 0.1).unwrap();
    let (mut walker, mut seen) = (Walker::new(world, ORIGIN, 60.0), Vec::new());
    walker.world.attach(ME, 7, Collider::sphere(0.1), pos(0.0, 3.0, 0.0)).unwrap();
    walker.walk([3.0, 0.0], 1.5, |walker| seen.extend(events(&mut walker.world)));
    seen.retain(|event| !event.starts_with("Hit "));
    assert_eq!(
        seen,
        ["HitBegin 0-100", "HitBegin 2-100", "OverlapBegin 0-1", "OverlapEnd 0-1", "HitBegin 0-2"]
    );
    assert_near(walker.feet().x, 2.39, 0.005);
    assert_at(walker.world.transform(7).unwrap().position, [2.39, 3.0, 0.0], 0.005);
}

#[test]
fn a_random_walk_among_clutter_never_ends_up_inside_anything_or_stuck() {
    for seed in 0..6 {
        let (mut rng, mut world) = (Rng::new(seed), floored());
        let hills = terrain(16, |x, z| 0.4 + 0.4 * sin(x) * sin(z * 0.7));
        world.insert(99, Collider::new(hills).solid(), ORIGIN).unwrap();
        for id in 1..40 {
            let at = random_pose(&mut rng, 7.0);
            let at = Transform {
                position: vec3(at.position.x, rng.range(0.0..2.0), at.position.z),
                ..at
            };
            world.insert(id, Collider::new(random_shape(&mut rng, 6)).solid(), at).unwrap();
        }
        let (mut walker, mut travelled) =
            (Walker::new(world, UP * 6.0, RATES[seed as usize % 2]), 0.0);
        let slimmer = ColliderShape::capsule(0.295, 1.2);
        for _ in 0..120 {
            let (start, way) = (walker.feet(), rng.direction() * 7.0 - walker.feet() * 0.5);
            if rng.chance(0.3) {
                walker.me.jump();
            }
            walker.walk([way.x, way.z], 0.4, |walker| {
                let inside = walker.world.overlap_shape(
                    &slimmer,
                    walker.feet() + UP * LEGS,
                    &any().ignore(ME),
                );
                assert_eq!(inside, [], "seed {seed}, at {:?}", walker.feet());
            });
            travelled += (walker.feet() - start).norm();
        }
        assert!(travelled > 100.0, "seed {seed} travelled only {travelled} m");
    }
}

#[test]
fn its_capsule_collider_follows_its_size_even_after_a_load() {
    let mut walker = Walker::new(floored(), ORIGIN, 60.0);
    walker.world.insert(ME, walker.me.collider().on_channel("player"), UP * LEGS).unwrap();
    walker.walk([0.0; 2], 0.1, grounded);
    for (radius, height) in [(0.3, 0.4), (0.5, 0.4), (0.2, 1.5)] {
        walker.world = rmp_serde::from_slice(&rmp_serde::to_vec(&walker.world).unwrap()).unwrap();
        (walker.me.radius, walker.me.height) = (radius, height);
        walker.walk([0.0; 2], 1.0, |_| {});
        assert_eq!(walker.world.collider(ME), Some(&walker.me.collider().on_channel("player")));
        assert_near(walker.world.bounds(ME).unwrap().max.y, height + 2.0 * radius + 0.01, 0.005);
    }
}

#[test]
fn a_collider_of_another_size_or_shape_is_left_as_it_is() {
    for collider in [Collider::capsule(0.4, 1.0), Collider::cuboid(0.6, 1.8, 0.6)] {
        let mut walker = Walker::new(floored(), ORIGIN, 60.0);
        walker.world.insert(ME, collider.clone(), UP * LEGS).unwrap();
        walker.walk([0.0; 2], 0.1, grounded);
        walker.me.height = 0.4;
        walker.walk([0.0; 2], 0.1, |_| {});
        assert_eq!(walker.world.collider(ME), Some(&collider));
    }
    let mut walker = Walker::new(floored(), ORIGIN, 60.0);
    walker.me.height = 0.4;
    walker.world.move_character_keeping_collider(ME, &mut walker.me, 0.1).unwrap();
    assert_eq!(walker.world.collider(ME), Some(&Character::new().collider()));
}
