use playhouse_collision::{Body, Character, Collider, CollisionResponse};
use playhouse_math::{DOWN, ORIGIN, RIGHT, Ray, UP, Vec3, pos, vec3};

use crate::scenes::*;

fn add(world: &mut World, id: u32, collider: Collider, body: Body, at: Vec3) {
    world.insert(id, collider, at).unwrap();
    world.insert_body(id, body, at).unwrap();
}

fn cube() -> Collider {
    Collider::cuboid(1.0, 1.0, 1.0)
}

/// Steps at 50 Hz, and returns the events other than repeated hits.
fn run(world: &mut World, seconds: f32) -> Vec<String> {
    let steps = (0..(seconds * 50.0).round() as u32).flat_map(|_| {
        world.step(0.02).unwrap();
        events(world)
    });
    steps.filter(|event| !event.starts_with("Hit ")).collect()
}

fn at(world: &World, id: u32) -> Vec3 {
    world.transform(id).unwrap().position
}

/// A cube lies flat on the floor near `x`. Its corners land in turn, which kicks it aside a little.
#[track_caller]
fn assert_landed(center: Vec3, x: f32) {
    assert_near(center.y, 0.5, 0.005);
    assert_at(center, [x, 0.5, 0.0], 0.1);
}

#[test]
fn a_body_falls_through_a_plain_collider_lands_and_sleeps() {
    let mut world = floored();
    world.insert(2, Collider::sphere(0.5), pos(0.0, 3.0, 0.0)).unwrap();
    add(&mut world, 1, cube(), Body::dynamic(), UP * 5.0);
    assert_eq!(run(&mut world, 4.0), ["OverlapBegin 1-2", "OverlapEnd 1-2", "HitBegin 1-100"]);
    assert_landed(at(&world, 1), 0.0);
    assert!(world.body(1).is_some_and(|body| body.is_asleep() && body.is_grounded()));
    assert_eq!(events(&mut world), ["Hit 1-100"]);
    assert_near(world.raycast(Ray::new(UP * 2.0, DOWN), 5.0, &any()).unwrap().distance, 1.0, 0.02);

    assert!(world.modify_body(1, Body::jump).unwrap());
    run(&mut world, 0.4);
    assert_near(at(&world, 1).y, 2.1, 0.06);
    assert!(!world.modify_body(1, Body::jump).unwrap());
}

#[test]
fn bodies_stack_with_no_setup_and_fall_when_the_floor_goes() {
    let mut world = floored();
    for id in 0..5 {
        add(&mut world, id, cube(), Body::dynamic(), UP * (0.5 + id as f32));
    }
    run(&mut world, 4.0);
    assert_at(at(&world, 4), [0.0, 4.5, 0.0], 0.05);
    world.remove(FLOOR);
    run(&mut world, 1.0);
    assert!(at(&world, 4).y < -4.0);
}

#[test]
fn a_bounce_between_updates_is_reported_and_keeps_its_share_of_speed() {
    let mut world = floored();
    add(&mut world, 1, Collider::sphere(0.5), Body::dynamic().bounce(0.8), UP * 3.0);
    let mut peak = 0.0_f32;
    for step in 0..45 {
        world.step(0.02).unwrap();
        peak = if step > 30 { peak.max(at(&world, 1).y) } else { 0.0 };
    }
    assert_near(peak - 0.5, 2.5 * 0.64, 0.2);
    assert_eq!(events(&mut world), ["HitBegin 1-100", "Hit 1-100"]);
    assert_at(world.contacts().next().unwrap().manifold.normal, [0.0, -1.0, 0.0], 1e-3);
    assert_eq!(events(&mut world), ["HitEnd 1-100"]);
}

#[test]
fn friction_stops_a_slide_and_ice_does_not() {
    for (friction, distance) in [(0.5, 0.8), (0.0, 8.0)] {
        let mut world = floored();
        world.insert_body(FLOOR, Body::fixed().friction(friction), pos(0.0, -0.5, 0.0)).unwrap();
        add(&mut world, 1, cube(), Body::dynamic().velocity(RIGHT * 4.0), UP * 0.5);
        run(&mut world, 2.0);
        assert_near(at(&world, 1).x, distance, 0.1);
    }
}

#[test]
fn impulses_and_forces_follow_the_mass() {
    let mut world = World::new();
    add(
        &mut world,
        1,
        Collider::sphere(1.0),
        Body::dynamic().mass(5.0).gravity_scale(0.0),
        RIGHT * 50.0,
    );
    world.modify_body(1, |body| body.apply_impulse_at(UP * 10.0, RIGHT * 51.0)).unwrap();
    world.modify_body(1, |body| body.apply_force(RIGHT * 250.0)).unwrap();
    run(&mut world, 0.04);
    assert_at(world.body(1).unwrap().velocity, [1.0, 2.0, 0.0], 1e-4);
    assert_at(world.body(1).unwrap().angular_velocity, [0.0, 0.0, 5.0], 0.02);
}

#[test]
fn a_body_with_no_collider_still_falls() {
    let mut world = floored();
    world.insert_body(1, Body::dynamic(), UP).unwrap();
    run(&mut world, 1.0);
    assert_near(at(&world, 1).y, -9.0, 0.1);
    let halfway = world.interpolated(1, 0.5).unwrap().position.y;
    assert_near(halfway - at(&world, 1).y, 0.2, 0.01);
}

#[test]
fn platforms_wake_and_carry_what_sleeps_on_them() {
    for kinematic in [true, false] {
        let mut world = World::new();
        block(&mut world, 2, [-2.0, -1.0, -2.0], [2.0, 0.0, 2.0]);
        add(&mut world, 1, cube(), Body::dynamic(), UP * 0.5);
        run(&mut world, 3.0);
        assert!(world.body(1).unwrap().is_asleep());
        let velocity = vec3(1.0, 1.0, 0.0);
        if kinematic {
            world.insert_body(2, Body::kinematic().velocity(velocity), at(&world, 2)).unwrap();
        }
        for _ in 0..100 {
            if !kinematic {
                world.set_transform(2, at(&world, 2) + velocity * 0.02).unwrap();
            }
            world.step(0.02).unwrap();
        }
        assert_at(at(&world, 1), [2.0, 2.5, 0.0], 0.1);
    }
}

#[test]
fn attached_colliders_make_one_body_and_follow_a_teleport() {
    let mut world = floored();
    world.insert_body(1, Body::dynamic(), UP * 2.0).unwrap();
    world.attach(1, 2, cube(), pos(-1.0, 2.0, 0.0)).unwrap();
    world.attach(1, 3, cube(), pos(1.0, 2.0, 0.0)).unwrap();
    run(&mut world, 3.0);
    assert_landed(at(&world, 3), 1.0);
    world.teleport(1, pos(10.0, 3.0, 0.0)).unwrap();
    assert_at(at(&world, 3), [11.0, 3.0, 0.0], 1e-4);
    run(&mut world, 2.0);
    assert_landed(at(&world, 2), 9.0);
}

#[test]
fn bodies_obey_channels_and_a_mesh_body_rests_on_a_mesh() {
    let mut world = World::new();
    let ground =
        Collider::new(terrain(8, |_, _| 0.0)).solid().respond("ghost", CollisionResponse::Ignore);
    world.insert(FLOOR, ground, ORIGIN).unwrap();
    add(&mut world, 1, cube_mesh(0.5).into(), Body::dynamic(), UP);
    let ghost = cube().on_channel("ghost").respond("default", CollisionResponse::Overlap);
    add(&mut world, 2, ghost, Body::dynamic(), UP * 3.0);
    run(&mut world, 2.0);
    assert_at(at(&world, 1), [0.0, 0.5, 0.0], 0.02);
    assert!(at(&world, 2).y < -10.0);
}

#[test]
fn swept_bodies_stop_at_a_thin_wall_and_at_each_other() {
    let shot = |speed| Body::dynamic().gravity_scale(0.0).velocity(RIGHT * speed);
    let bullet = || Collider::sphere(0.05).swept();
    let mut world = World::new();
    add(&mut world, 1, bullet(), shot(100.0), RIGHT * -7.3);
    add(&mut world, 2, bullet(), shot(-100.0), RIGHT * 7.3);
    add(&mut world, 3, bullet(), shot(300.0), UP * 5.0);
    block(&mut world, 4, [20.0, 4.0, -1.0], [20.01, 6.0, 1.0]);
    let seen = run(&mut world, 0.3);
    assert!(
        ["HitBegin 1-2", "HitBegin 3-4"].iter().all(|hit| seen.iter().any(|it| it == hit)),
        "{seen:?}"
    );
    assert!(at(&world, 1).x < at(&world, 2).x && at(&world, 3).x < 20.0);
}

#[test]
fn a_character_pushes_a_light_crate_and_not_a_heavy_one() {
    for (mass, moved) in [(10.0, 4.0..5.5), (500.0, -0.01..0.05)] {
        let (mut world, mut me) = (floored(), Character::new());
        add(&mut world, 1, cube(), Body::dynamic().mass(mass), vec3(1.0, 0.5, 0.0));
        world.insert(0, me.collider(), UP * 0.91).unwrap();
        me.walk(RIGHT * 2.0);
        for _ in 0..150 {
            world.step(0.02).unwrap();
            world.move_character(0, &mut me, 0.02).unwrap();
        }
        assert!(moved.contains(&(at(&world, 1).x - 1.0)), "{mass} kg is at {:?}", at(&world, 1));
    }
}

#[test]
fn body_and_character_conflict_both_ways() {
    let (mut world, mut me) = (World::new(), Character::new());
    add(&mut world, 1, cube(), Body::dynamic(), ORIGIN);
    let error = world.move_character(1, &mut me, 0.1).unwrap_err();
    assert_eq!(error.to_string(), "1 cannot be both a body and a character; remove one of them");
    world.remove_body(1);
    world.move_character(1, &mut me, 0.1).unwrap();
    assert_eq!(world.insert_body(1, Body::dynamic(), ORIGIN), Err(error));
}

#[test]
fn a_bad_change_to_a_body_is_undone() {
    let mut world = floored();
    add(&mut world, 1, cube(), Body::dynamic(), UP);
    assert!(world.modify_body(1, |body| body.apply_impulse(UP * f32::NAN)).is_err());
    assert!(world.insert_body(1, Body::dynamic().mass(0.0), ORIGIN).is_err());
    assert!(world.step(f32::NAN).is_err());
    assert_eq!((world.body(1), at(&world, 1)), (Some(&Body::dynamic()), UP));
}
