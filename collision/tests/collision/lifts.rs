//! Characters on ground that goes down.

use playhouse_collision::Character;
use playhouse_math::{DOWN, RIGHT, UP, Vec3};

use crate::scenes::*;

const ME: u32 = 0;
const LIFT: u32 = 1;
const RATES: [f32; 4] = [30.0, 60.0, 144.0, 240.0];

struct Rider {
    world: World,
    me: Character,
    dt: f32,
    time: f32,
}

impl Rider {
    /// Stands in the middle of a still lift that is four metres wide.
    fn new(rate: f32) -> Self {
        let (mut world, mut me) = (World::new(), Character::new());
        block(&mut world, LIFT, [-2.0, -0.2, -2.0], [2.0, 0.0, 2.0]);
        world.insert(ME, me.collider(), UP * 0.91).unwrap();
        (0..9).for_each(|_| _ = world.move_character(ME, &mut me, 1.0 / rate).unwrap());
        Self { world, me, dt: 1.0 / rate, time: 0.0 }
    }

    /// Runs one frame, in which the lift goes to where `path` has it by then.
    fn frame(&mut self, path: impl Fn(f32) -> Vec3) {
        self.time += self.dt;
        self.world.set_transform(LIFT, path(self.time) + DOWN * 0.1).unwrap();
        self.world.move_character(ME, &mut self.me, self.dt).unwrap();
    }

    fn run_until(&mut self, time: f32, path: impl Fn(f32) -> Vec3) {
        while self.time < time - 1e-4 {
            self.frame(&path);
        }
    }

    fn feet(&self) -> Vec3 {
        self.world.transform(ME).unwrap().position - UP * 0.91
    }
}

/// `time` as something that moves at 50 steps a second sees it.
fn stepped(time: f32) -> f32 {
    (time * 50.0).floor() / 50.0
}

#[test]
fn walking_off_a_descending_lift_keeps_its_speed() {
    for rate in RATES {
        for (speed, in_steps) in [(2.0, false), (10.0, false), (10.0, true)] {
            let path = |time| DOWN * speed * if in_steps { stepped(time) } else { time };
            let mut rider = Rider::new(rate);
            rider.me.walk(RIGHT * 8.0);
            while rider.feet().x < 2.5 {
                rider.frame(path);
            }
            rider.frame(path);
            // It has been off the edge for up to a tenth of a second.
            let (fall, slack) = (-rider.me.velocity().y, if in_steps { 2.0 } else { 0.01 });
            let expected = speed - slack..speed + 2.0 + slack;
            assert!(expected.contains(&fall), "{fall} m/s from {speed}, at {rate} Hz");
        }
    }
}

#[test]
fn a_jump_on_a_descending_lift_is_as_high_over_it_as_any_other() {
    for rate in RATES {
        let (mut rider, path) = (Rider::new(rate), |time| DOWN * 5.0 * time);
        rider.run_until(0.5, path);
        assert!(rider.me.jump());
        rider.run_until(0.9, path);
        assert_near(rider.feet().y - path(rider.time).y, 1.6, 0.03);
        rider.run_until(1.5, path);
        assert!(rider.me.is_grounded());
    }
}

#[test]
fn it_falls_after_a_floor_that_is_teleported_down() {
    for rate in RATES {
        for jump in [DOWN * 4.0, DOWN * 0.5, DOWN * 2.0 + RIGHT, DOWN * 9.0] {
            let mut rider = Rider::new(rate);
            rider.run_until(0.2, |_| jump);
            assert_at(rider.feet(), [0.0, -10.0 * rider.time * rider.time, 0.0], 0.01);
            rider.run_until(1.2, |_| jump);
            assert_at(rider.feet(), [0.0, jump.y, 0.0], 0.01);
        }
    }
}

#[test]
fn it_keeps_its_speed_when_a_descending_floor_is_teleported() {
    for rate in RATES {
        let mut rider = Rider::new(rate);
        rider.run_until(0.5, |time| DOWN * 5.0 * time);
        rider.frame(|time| DOWN * (5.0 * time + 4.0));
        assert_near(rider.me.velocity().y, -5.0 - 10.0 / rate, 0.01);
    }
}

#[test]
fn it_falls_behind_a_floor_that_drops_faster_than_gravity() {
    for rate in [60.0, 144.0, 240.0] {
        for acceleration in [30.0, 40.0, 100.0] {
            let mut rider = Rider::new(rate);
            rider.run_until(0.6, |time| DOWN * (acceleration / 2.0 * time * time));
            assert!(!rider.me.is_grounded(), "{acceleration} m/s² at {rate} Hz");
            let ahead = -rider.feet().y - 10.0 * rider.time * rider.time;
            let allowed = 0.25 + acceleration / rate * 0.6;
            assert!(ahead.abs() < allowed, "{ahead} m, {acceleration} m/s² at {rate} Hz");
        }
    }
}

#[test]
fn it_lands_on_a_floor_that_left_it_at_a_steady_speed_and_rides_it() {
    let (mut rider, path) = (Rider::new(60.0), |time| DOWN * 20.0 * time);
    rider.run_until(1.0, path);
    assert_near(rider.feet().y, -10.0, 0.01);
    rider.run_until(2.2, path);
    for _ in 0..60 {
        rider.frame(path);
        assert!(rider.me.is_grounded());
    }
}

#[test]
fn a_lift_that_gravity_can_follow_carries_it_at_any_speed() {
    let paths: [fn(f32) -> f32; 5] = [
        |time| 9.0 * time * time,
        |time| 7.5 * stepped(time) * stepped(time),
        |time| 10.0 * stepped(time),
        |time| 10.0 * (time - 0.031).max(0.0),
        |time| 3.0 * (1.0 - (time % 2.0 - 1.0).abs()),
    ];
    for rate in RATES {
        for (nth, depth) in paths.into_iter().enumerate() {
            let mut rider = Rider::new(rate);
            while rider.time < 3.0 {
                rider.frame(|time| DOWN * depth(time));
                assert!(rider.me.is_grounded(), "path {nth} at {rate} Hz, {} s", rider.time);
            }
            assert_near(rider.feet().y, -depth(rider.time), 0.01);
        }
    }
}

#[test]
fn a_world_that_is_saved_in_every_frame_of_a_drop_goes_on_the_same() {
    let paths: [fn(f32) -> Vec3; 2] =
        [|time| DOWN * (20.0 * time * time), |time| DOWN * (9.0 * time * time)];
    for path in paths {
        let (mut unbroken, mut loaded) = (Rider::new(60.0), Rider::new(60.0));
        for _ in 0..90 {
            unbroken.frame(path);
            loaded.frame(path);
            let bytes = rmp_serde::to_vec(&loaded.world).unwrap();
            assert_eq!(bytes, rmp_serde::to_vec(&unbroken.world).unwrap());
            loaded.world = rmp_serde::from_slice(&bytes).unwrap();
        }
    }
}
