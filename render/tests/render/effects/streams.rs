use playhouse_math::{ORIGIN, RIGHT, Transform, pos};
use playhouse_render::effects::*;
use playhouse_render::{Camera, Color, Pane, Scene};

use super::*;
use crate::world::stage::*;

/// Calls `record` at each of these frames, of which there are 60 in a second.
fn recorded(frames: impl Iterator<Item = u32>, record: impl Fn(&mut Track, f64)) -> Track {
    let mut track = Track::new(1);
    frames.for_each(|frame| record(&mut track, f64::from(frame) / 60.0));
    track
}

/// It moves two metres in a second, from 4 to the left.
fn walker(time: f64) -> Transform {
    pos(2.0 * time as f32 - 4.0, 0.0, 0.0)
}

fn count(scene: &mut Scene) -> usize {
    let mut renderer = renderer();
    renderer.draw(scene).unwrap();
    renderer.stats().instances
}

#[test]
fn a_stream_keeps_its_rate_and_its_particles_outlive_it() {
    let stream = ParticleStream::new(squares(), 100.0);
    let track = recorded(0..=300, |track, time| {
        let mut stream = stream.clone();
        stream.emitting = time <= 3.0;
        stream.record(track, time, &Transform::IDENTITY);
    });
    for (time, alive) in [(1.505, 150), (2.505, 200), (4.005, 100), (5.005, 0)] {
        assert_eq!(count(&mut with(flat_scene(), |it| it.stream(&stream, &track, time))), alive);
    }
}

#[test]
fn particles_stay_where_they_were_born_unless_they_are_carried() {
    let stream = ParticleStream::new(squares(), 200.0);
    let track = recorded((0..=180).step_by(20), |it, time| stream.record(it, time, &walker(time)));
    let picture = agreed(&mut with(flat_scene(), |it| it.stream(&stream, &track, 3.0)));
    assert_spans(&picture, [-2.5, -0.5, 2.5, 0.5]);
    let picture = shoot(&mut with(flat_scene(), |it| it.stream(&stream.carried(), &track, 3.0)));
    assert_spans(&picture, [1.5, -0.5, 2.5, 0.5]);
}

#[test]
fn a_stream_under_way_and_one_that_was_rewound_look_like_one_that_ran() {
    let smoke = ParticleStream::new(Particles::smoke(), 14.0);
    let picture =
        |track: &Track| shoot(&mut with(flat_scene(), |it| it.stream(&smoke, track, 5.0)));
    let still = |track: &mut Track, time: f64| smoke.record(track, time, &Transform::IDENTITY);
    let mut under_way = Track::under_way(1);
    still(&mut under_way, 5.0);
    assert!(covered(&picture(&under_way)) > 100);
    assert_eq!(picture(&under_way), picture(&recorded(0..=300, still)));

    let moving = |track: &mut Track, time: f64| smoke.record(track, time, &walker(time));
    let rewound = recorded((0..=330).chain(280..=300), moving);
    assert_eq!(picture(&rewound), picture(&recorded(0..=300, moving)));
}

#[test]
fn a_trail_lies_along_the_way_and_has_a_gap_where_it_was_off() {
    let trail = Trail::new(1.0, Color::RED).life(2.0).pattern(Pattern::Square);
    let trail = trail.width_over_life([1.0]).color_over_life([Color::RED]);
    let track = recorded(0..=180, |track, time| {
        let mut trail = trail.clone();
        trail.emitting = !(1.9..2.1).contains(&time);
        trail.record(track, time, &walker(time));
    });
    let mut scene = with(flat_scene(), |it| it.trail(&trail, &track, 3.0));
    let picture = agreed(&mut scene);
    assert_spans(&picture, [-2.0, -0.5, 2.0, 0.5]);
    assert_eq!([RIGHT, ORIGIN, -RIGHT].map(|at| seen(&picture, &scene, at)), [RED, BLACK, RED]);
    assert_eq!(count(&mut with(flat_scene(), |it| it.trail(&trail, &track, 5.0))), 0);
}

#[test]
fn a_curling_trail_is_drawn_alike_by_both_back_ends() {
    let trail = Trail::new(0.8, Color::AQUA).life(1.0).additive();
    let track = recorded(0..=60, |track, time| {
        let (sin, cos) = playhouse_math::float::sin_cos(5.0 * time as f32);
        trail.record(track, time, &pos(2.0 * cos, 0.6 + time as f32, 2.0 * sin));
    });
    let picture = agreed(&mut with(studio(), |it| it.trail(&trail, &track, 1.0)));
    assert_ne!(picture, shoot(&mut studio()));
}

#[test]
fn a_shake_stays_within_its_strength_and_dies_away() {
    let shake = Shake::new(1.0).range(10.0);
    let most = |ages: std::ops::Range<u32>, distance: f32| {
        let offsets = ages.map(|age| shake.offset(3, age as f32 / 1000.0, distance));
        offsets.map(|offset| offset.position.amax()).fold(0.0, f32::max)
    };
    assert!((0.03..=0.12).contains(&most(0..200, 0.0)));
    assert!(most(400..500, 0.0) < 0.005);
    assert!((most(0..200, 5.0) - most(0..200, 0.0) / 2.0).abs() < 1e-6);
    assert_eq!((most(500..600, 0.0), most(0..200, 10.0)), (0.0, 0.0));
    assert!(Shake::new(f32::NAN).check().is_err());
}

#[test]
fn a_shake_moves_the_side_of_a_split_screen_that_is_in_its_range() {
    let mut scene = studio();
    let side = |x: f32, far: f32| {
        (Pane::new(x, 0.0, 0.5, 1.0), Camera::default(), pos(0.0, 3.0, far).looking_at(ORIGIN))
    };
    scene.set_panes([side(0.0, 5.0), side(0.5, 12.0)]);
    let calm = shoot(&mut scene).pixels();
    scene.shake(&Shake::new(10.0).range(10.0), ORIGIN, 1, 0.05);
    let shaken = agreed(&mut scene).pixels();
    let changed = (0..).zip(calm.rgba()).zip(shaken.rgba()).filter(|((_, a), b)| a != b);
    let columns: Vec<u32> = changed.map(|((at, _), _)| at % WIDTH).collect();
    assert!(!columns.is_empty() && columns.iter().all(|&column| column < WIDTH / 2));
}
