//! A body goes over flush colliders as it does over one. Without care it trips on their edges.

use playhouse_collision::{Body, Collider, ColliderShape};
use playhouse_math::{BACK, DOWN, ORIGIN, Quat, RIGHT, Transform, UP, Vec3, axis_angle, vec3};

use crate::scenes::*;

const BODY: u32 = 0;

#[derive(Clone, Copy, Debug)]
enum Floor {
    Whole,
    Boxes,
    ThinBoxes,
    Hulls,
    CubeMeshes,
    Squares,
    Mixed,
    OneMesh,
}

const TILED: [Floor; 7] = {
    use Floor::*;
    [Boxes, ThinBoxes, Hulls, CubeMeshes, Squares, Mixed, OneMesh]
};

/// A tile one metre wide, and how far its centre is under its top.
fn tile(floor: Floor, nth: i32) -> (ColliderShape, f32) {
    let square = [[-0.5, -0.5], [-0.5, 0.5], [0.5, 0.5], [0.5, -0.5]].map(|[x, z]| vec3(x, 0.0, z));
    match floor {
        Floor::ThinBoxes => (ColliderShape::cuboid(1.0, 0.02, 1.0), 0.01),
        Floor::Hulls => (ColliderShape::convex_hull(cube_corners(0.5)).unwrap(), 0.5),
        Floor::CubeMeshes => (cube_mesh(0.5), 0.5),
        Floor::Squares => {
            (ColliderShape::triangle_mesh(square, [[0, 1, 2], [0, 2, 3]]).unwrap(), 0.0)
        }
        Floor::Mixed => tile(TILED[nth.rem_euclid(5) as usize], 0),
        _ => (ColliderShape::cuboid(1.0, 1.0, 1.0), 0.5),
    }
}

/// Lays a floor whose top is at y = 0 in the space of `frame`, with ids from `first`.
fn lay(world: &mut World, floor: Floor, frame: Transform, first: u32) {
    let mut id = first..;
    let mut add = |shape, at: Vec3| {
        let place = frame.compose(&Transform::at(at));
        world.insert(id.next().unwrap(), Collider::new(shape).solid(), place).unwrap();
    };
    match floor {
        Floor::Whole => add(ColliderShape::cuboid(40.0, 1.0, 40.0), DOWN * 0.5),
        Floor::OneMesh => add(terrain(40, |_, _| 0.0), vec3(0.5, 0.0, 0.3)),
        _ => {
            for (x, z) in (-1..16).flat_map(|x| (-1..12).map(move |z| (x, z))) {
                let (shape, depth) = tile(floor, x + 2 * z);
                add(shape, vec3(x as f32, -depth, z as f32));
            }
        }
    }
}

/// A body on a floor, both in the space of `frame`.
#[derive(Clone, Debug)]
struct Slide {
    shape: Collider,
    start: Transform,
    body: Body,
    frame: Transform,
    steps: u32,
}

impl Slide {
    fn new(shape: Collider, height: f32, velocity: Vec3) -> Self {
        let body = Body::dynamic().friction(0.0).velocity(velocity);
        let steps = (50.0 * 10.0 / velocity.norm()).min(100.0) as u32;
        Self { shape, start: Transform::at(UP * height), body, frame: Transform::IDENTITY, steps }
    }

    fn cube(size: f32, velocity: Vec3) -> Self {
        Self::new(Collider::cuboid(size, size, size), size / 2.0, velocity)
    }

    fn world(&self, floor: Floor) -> World {
        let (mut world, start) = (World::new(), self.frame.compose(&self.start));
        lay(&mut world, floor, self.frame, 100);
        world.set_gravity(self.frame.rotation * world.gravity()).unwrap();
        world.insert(BODY, self.shape.clone(), start).unwrap();
        let body = self.body.velocity(self.frame.rotation * self.body.velocity);
        world.insert_body(BODY, body, start).unwrap();
        world
    }

    /// Where the body is after each step.
    fn path(&self, mut world: World) -> Vec<Vec3> {
        let step = |_| {
            world.step(0.02).unwrap();
            self.frame.to_local_point(world.transform(BODY).unwrap().position)
        };
        (0..self.steps).map(step).collect()
    }

    /// Describes how its path through `world` strays from that through `whole`, if it does.
    fn compare(&self, world: World, whole: World) -> Option<String> {
        let pairs = self.path(world).into_iter().zip(self.path(whole));
        let most = pairs.fold(ORIGIN, |most, (found, level)| most.sup(&(found - level).abs()));
        (most.y > 0.005 || most.norm() > 0.06).then(|| format!("strays by {most:?}"))
    }
}

#[track_caller]
fn assert_as_on_one_box(slides: &[Slide]) {
    let mut faults = Vec::new();
    for (nth, slide) in slides.iter().enumerate() {
        for floor in TILED {
            let fault = slide.compare(slide.world(floor), slide.world(Floor::Whole));
            faults.extend(fault.map(|fault| format!("slide {nth} on {floor:?} {fault}")));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn crates_of_any_size_slide_level_at_any_speed() {
    let cases = [0.1, 0.5, 1.0, 1.7].map(|size| [0.4, 2.0, 6.0, 25.0].map(|speed| (size, speed)));
    let slides = cases.concat().into_iter().map(|(size, speed)| Slide::cube(size, RIGHT * speed));
    let mut slides: Vec<_> = slides.collect();
    // The largest and fastest starts as deep as a crate rests. At a distance of exactly zero from a
    // hull, seam or no seam, parry may find a contact from the wrong side.
    slides[15].start.position.y -= 1e-4;
    assert_as_on_one_box(&slides);
}

#[test]
fn crates_slide_level_in_any_direction_and_while_they_spin() {
    let mut slides =
        [BACK * 6.0, vec3(4.0, 0.0, 4.0), vec3(6.0, 0.0, 1.3), RIGHT * 6.0, RIGHT * 3.0]
            .map(|velocity| Slide::cube(0.5, velocity));
    slides[2].start.rotate_y(0.5);
    slides[2].start.position.x = 0.2;
    slides[3].start.position.z = 0.5;
    slides[4].body.angular_velocity = UP * 4.0;
    assert_as_on_one_box(&slides);
}

#[test]
fn other_shapes_slide_and_roll_level() {
    let hull = ColliderShape::convex_hull(cube_corners(0.25)).unwrap();
    let (ball, log) = (Collider::sphere(0.25), Collider::cylinder(0.25, 0.5));
    let lying = axis_angle(RIGHT, std::f32::consts::FRAC_PI_2);
    let mut slides = Vec::new();
    for speed in [2.0, 6.0, 15.0] {
        let slide = |shape: &Collider, rotation: Quat, friction| {
            let mut slide = Slide::new(shape.clone(), 0.25, RIGHT * speed);
            (slide.start.rotation, slide.body.friction) = (rotation, friction);
            slide
        };
        slides.extend([
            slide(&ball, Quat::identity(), 0.0),
            slide(&ball, Quat::identity(), 0.5),
            slide(&ball.clone().swept(), Quat::identity(), 0.0),
            slide(&Collider::cuboid(0.5, 0.5, 0.5).swept(), Quat::identity(), 0.0),
            slide(&hull.clone().into(), Quat::identity(), 0.0),
            slide(&log, Quat::identity(), 0.0),
            slide(&log, lying, 0.0),
            slide(&Collider::capsule(0.25, 0.4), lying, 0.0),
        ]);
    }
    assert_as_on_one_box(&slides);
}

#[test]
fn a_floor_that_is_turned_or_far_away_is_as_smooth() {
    let frames = [
        Transform::IDENTITY.with_rotation(axis_angle(UP, 0.6)),
        Transform::at(vec3(3.0, 7.0, -2.0)).with_rotation(axis_angle(vec3(1.0, 2.0, 3.0), 0.9)),
        Transform::IDENTITY.with_rotation(axis_angle(RIGHT, std::f32::consts::FRAC_PI_2)),
        Transform::at(vec3(300.0, 40.0, -200.0)),
    ];
    assert_as_on_one_box(&frames.map(|frame| Slide { frame, ..Slide::cube(0.5, RIGHT * 6.0) }));
}

#[test]
fn a_crate_slides_along_the_foot_of_a_tiled_wall() {
    let slide = Slide::cube(0.5, RIGHT * 6.0);
    let upright = axis_angle(RIGHT, std::f32::consts::FRAC_PI_2);
    let wall = Transform::at(vec3(0.3, 5.5, -0.25)).with_rotation(upright);
    for floor in TILED {
        let [tiled, whole] = [floor, Floor::Whole].map(|floor| {
            let mut world = slide.world(floor);
            lay(&mut world, floor, wall, 1000);
            world.set_gravity(vec3(0.0, -20.0, -5.0)).unwrap();
            world
        });
        assert_eq!(slide.compare(tiled, whole), None, "{floor:?}");
    }
}

#[test]
fn a_crate_that_sleeps_against_a_seam_can_be_knocked_over_it() {
    let mut slide = Slide::cube(0.5, ORIGIN);
    (slide.start.position.x, slide.steps) = (0.249, 40);
    let [tiled, whole] = [Floor::Boxes, Floor::Whole].map(|floor| {
        let mut world = slide.world(floor);
        (0..150).for_each(|_| world.step(0.02).unwrap());
        assert!(world.body(BODY).unwrap().is_asleep());
        let (at, ball) = (vec3(-1.0, 0.25, 0.0), Body::dynamic().gravity_scale(0.0).friction(0.0));
        world.insert(1, Collider::sphere(0.1), at).unwrap();
        world.insert_body(1, ball.velocity(RIGHT * 8.0), at).unwrap();
        world
    });
    assert_eq!(slide.compare(tiled, whole), None);
}

#[test]
fn a_real_step_still_stops_a_crate_that_has_crossed_seams() {
    for floor in TILED {
        for (height, side) in [(0.01, -2.0), (0.05, -2.0), (0.4, -2.0), (0.4, 0.5)] {
            let mut slide = Slide::cube(0.5, RIGHT * 2.0);
            (slide.start.position.z, slide.body) = (0.35, slide.body.lock_rotation());
            let mut world = slide.world(floor);
            block(&mut world, 1, [2.5, -1.0, side], [6.0, height, 2.0]);
            let end = *slide.path(world).last().unwrap();
            let stopped = (end - vec3(2.25, 0.25, 0.35)).norm() < 0.1;
            assert!(stopped, "{end:?} on {floor:?}, at a step of {height} m");
        }
    }
}

#[test]
fn a_ball_that_rolls_along_a_seam_falls_off_the_end_of_the_floor() {
    for floor in &TILED[..6] {
        let mut slide = Slide::new(Collider::sphere(0.25), 0.25, RIGHT * 3.0);
        slide.start.position += vec3(12.0, 0.0, 0.5);
        let end = *slide.path(slide.world(*floor)).last().unwrap();
        // It leaves at 15.5 m, and then falls for five sixths of a second.
        assert_at(end, [18.0, -6.7, 0.5], 0.7);
    }
}

#[test]
fn a_world_that_is_saved_at_every_step_over_seams_goes_on_the_same() {
    let slide = Slide::cube(0.5, vec3(6.0, 0.0, 1.0));
    let (mut unbroken, mut loaded) = (slide.world(Floor::Mixed), slide.world(Floor::Mixed));
    for step in 0..30 {
        unbroken.step(0.02).unwrap();
        loaded.step(0.02).unwrap();
        let bytes = rmp_serde::to_vec(&loaded).unwrap();
        assert!(bytes == rmp_serde::to_vec(&unbroken).unwrap(), "step {step}");
        loaded = rmp_serde::from_slice(&bytes).unwrap();
    }
}
