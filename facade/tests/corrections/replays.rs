//! Replays that release 0.1.0 recorded. A correction parts from those that met its fault, at the
//! frame where they met it, and from no other. Only that release can write these files.

use std::path::Path;

use playhouse::prelude::*;

use crate::scenes::*;

type Scene = fn(&mut World) -> Result;

/// The frame at which the replay called `name` parts from today's engine, if it does.
fn parting_frame(name: &str, scene: Scene) -> Result<Option<u64>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/corrections");
    let path = folder.join(format!("{name}.replay"));
    let Err(error) = game(scene)?.replay(&Replay::load(path)?) else { return Ok(None) };
    match error.downcast_ref() {
        Some(&EngineError::Diverged { frame, .. }) => Ok(Some(frame)),
        _ => Err(error),
    }
}

fn cube(world: &mut World, place: Transform) -> Result<Entity> {
    Ok(world.spawn((Collider::cuboid(0.6, 0.6, 0.6), Body::dynamic(), place))?.id())
}

fn turned() -> Transform {
    pos(3.0, 2.0, 1.0).with_rotation(axis_angle(vec3(1.0, 2.0, 3.0), 0.7))
}

fn mirrored() -> Transform {
    Transform::IDENTITY.with_scale(vec3(-1.0, 1.0, 1.0))
}

const NEAR_MISSES: &[(&str, Scene)] = &[
    ("crate-on-one-box", |world| floor(world).and(sliding_crate(world, RIGHT * 6.0))),
    ("crate-against-a-step", |world| {
        world.spawn((Collider::cuboid(1.0, 0.1, 4.0).solid(), pos(3.0, 0.05, 0.0)))?;
        floor(world).and(sliding_crate(world, RIGHT * 6.0))
    }),
    ("crate-over-a-gap", |world| {
        for x in [0.0, 4.4] {
            world.spawn((Collider::cuboid(4.0, 1.0, 4.0).solid(), pos(x, -0.5, 0.0)))?;
        }
        sliding_crate(world, RIGHT * 2.0)
    }),
    ("stack", |world| {
        floor(world)?;
        (0..3).try_for_each(|nth| cube(world, pos(0.0, 0.3 + 0.62 * nth as f32, 0.0)).map(drop))
    }),
    ("crates-resting-on-tiles", |world| {
        tiles(world)?;
        [0.5, 2.19, 4.0].into_iter().try_for_each(|x| cube(world, pos(x, 0.3, 0.0)).map(drop))
    }),
    ("ball-rolling-off-a-mesh", |world| {
        let flat =
            pos(0.0, 0.0, 0.0).with_rotation(axis_angle(RIGHT, -std::f32::consts::FRAC_PI_2));
        world.spawn((Mesh::plane(4.0, 4.0), flat, Collider::from_mesh().solid()))?;
        let body = Body::dynamic().velocity(RIGHT * 4.0);
        world.spawn((Collider::sphere(0.25), body, pos(-1.0, 0.25, 0.2))).map(drop)
    }),
    ("spin-under-a-turned-parent", |world| {
        spinner(world, &[turned().scaled(1.7)], pos(1.0, 0.0, 0.0), UP)
    }),
    ("spin-about-the-mirrored-axis", |world| {
        spinner(world, &[mirrored()], pos(1.0, 0.0, 0.0), RIGHT)
    }),
    ("walk-under-a-turned-parent", |world| {
        rider(world, Platform::still(), RIGHT)?;
        let (walker, parent) = (world.tagged("subject")[0], world.spawn(turned())?.id());
        world.set_parent_in_place(walker, parent)
    }),
    ("ride-down", |world| rider(world, Platform::moving(DOWN * 2.0), RIGHT)),
    ("ride-a-body-down", |world| rider(world, Body::kinematic().velocity(DOWN * 3.0), ORIGIN)),
    ("walk-off-a-rising-lift", |world| rider(world, Platform::moving(UP * 3.0), RIGHT * 3.0)),
    ("orbit-around-a-follower", |world| {
        let leader = world.spawn((Platform::moving(RIGHT), Transform::IDENTITY))?.id();
        let follower = world.spawn(Follow::new(leader))?.id();
        world.spawn((Camera::default(), Orbit::around(follower, 5.0))).map(drop)
    }),
    ("paused-body", |world| {
        let body = cube(world, pos(0.0, 0.3, 0.0))?;
        cube(world, pos(0.1, 2.0, 0.0))?;
        floor(world).and(world.set_paused(body, true))
    }),
];

const FAST_LIFTS: &[(&str, Scene)] = &[
    ("ride-down-fast", |world| rider(world, Platform::moving(DOWN * 10.0), ORIGIN)),
    ("ride-down-ever-faster", |world| rider(world, Platform::speeding_up(DOWN * 15.0), ORIGIN)),
];

const FAULTS: &[(&str, u64, Scene)] = &[
    ("crate-on-tiles", 4, |world| tiles(world).and(sliding_crate(world, RIGHT * 6.0))),
    ("spin-under-a-mirror", 2, |world| spinner(world, &[mirrored()], pos(1.0, 0.0, 0.0), UP)),
    ("walk-under-a-scaled-parent", 1, |world| {
        rider(world, Platform::moving(BACK), RIGHT)?;
        let (walker, parent) =
            (world.tagged("subject")[0], world.spawn(turned().scaled(1.7))?.id());
        world.set_parent_in_place(walker, parent)?;
        world.transform_mut(walker).map(|place| place.scale = Vec3::repeat(1.0))
    }),
    ("walk-off-a-sinking-lift", 47, |world| {
        rider(world, Platform::moving(DOWN * 10.0), RIGHT * 3.0)
    }),
    ("follow-an-orbit", 12, |world| {
        let leader = world.spawn((Platform::moving(RIGHT), Transform::IDENTITY))?.id();
        let camera = world.spawn((Camera::default(), Orbit::around(leader, 5.0)))?.id();
        world.spawn(Follow::new(camera)).map(drop)
    }),
    ("floor-teleported", 12, |world| rider(world, Platform::jumping(DOWN * 4.0), ORIGIN)),
    ("floor-outruns-gravity", 28, |world| rider(world, Platform::speeding_up(DOWN * 40.0), ORIGIN)),
];

#[test]
fn replays_that_met_no_fault_play_to_their_end() -> Result {
    let mut parted = Vec::new();
    for &(name, scene) in NEAR_MISSES {
        parted.extend(parting_frame(name, scene)?.map(|frame| (name, frame)));
    }
    assert_eq!(parted, []);
    Ok(())
}

#[test]
fn replays_that_met_a_fault_part_where_they_met_it() -> Result {
    let (mut found, mut expected) = (Vec::new(), Vec::new());
    for &(name, frame, scene) in FAULTS {
        found.push((name, parting_frame(name, scene)?));
        expected.push((name, Some(frame)));
    }
    assert_eq!(found, expected);
    Ok(())
}

#[test]
fn replays_of_fast_lifts_that_kept_their_riders_play_to_their_end() -> Result {
    for &(name, scene) in FAST_LIFTS {
        assert_eq!(parting_frame(name, scene)?, None, "{name}");
    }
    Ok(())
}
