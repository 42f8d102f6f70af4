//! Seats, soft volumes, mirrors and colliders.

use std::f32::consts::{FRAC_PI_2, PI};

use playhouse_math::vec3;

use super::*;

#[test]
fn a_seat_takes_one_actor_and_an_actor_one_seat() -> Test {
    let mut sim = cabin();
    sim.move_object("bunk", Placement::at([1.0, 0.0, 0.0]).turned(FRAC_PI_2))?;
    let view = sim.sit("bunk:edge", "guest")?;
    assert_at(view.eye, [1.3, 1.07, 0.0]);
    assert_eq!(view.yaw, FRAC_PI_2 + PI);
    assert_eq!(refusal(sim.act("bunk:seat.edge")), Refusal::Occupied);
    sim.drain_events();

    assert_near(sim.sit("bunk:bed", "guest")?.eye.y, 0.63);
    let seat = |seat: &str, seated| InteractEvent::Seat {
        object: "bunk".into(),
        seat: seat.into(),
        actor: "guest".into(),
        seated,
    };
    assert_eq!(sim.drain_events(), [seat("edge", false), seat("bed", true)]);
    assert!(matches!(sim.act("bunk:seat.edge")?, Outcome::Sat(_)));
    assert_eq!(sim.interaction("bunk:seat.edge")?.label, "Get up");
    let Outcome::Stood(exit) = sim.act("bunk:seat.edge")? else {
        panic!("the player is still seated")
    };
    assert_at(exit, [2.0, 0.0, 0.0]);
    assert_eq!(sim.stand("player"), None);

    sim.remove("bunk")?;
    assert_eq!((sim.seat_of("guest"), sim.events().last()), (None, Some(&seat("bed", false))));
    Ok(())
}

#[test]
fn a_pushed_curtain_swings_by_its_spring_and_comes_to_rest() -> Test {
    let mut sim = cabin();
    assert_eq!(sim.push(vec3(2.0, 1.0, 1.8), 0.3, Vec3::z())?, 0);
    assert_eq!(sim.push(vec3(2.0, 1.0, 1.9), 0.3, vec3(-50.0, 0.0, 1.0))?, 1);
    sim.update(1.0 / 120.0)?;
    let (sway, one_step) = (sim.sway("curtain:cloth")?, (1.0 - 4.0 / 120.0) / 120.0);
    assert_near(sway.z, 1.2 * one_step);
    assert_near(sway.x, -8.0 * one_step);
    let foot = sim.sway_matrix("curtain:cloth")?.transform_point(&[0.0, 0.2, 0.0].into());
    assert!(foot.x < 2.0 && foot.z > 2.2);
    let mut furthest = 0.0_f32;
    for _ in 0..600 {
        sim.update(1.0 / 60.0)?;
        furthest = furthest.max(sim.sway("curtain:cloth")?.x.abs());
    }
    assert!((0.69..=0.7).contains(&furthest));
    assert_eq!(sim.sway("curtain:cloth")?, Sway::default());
    assert!(sim.colliders_of("curtain")?.is_empty());
    Ok(())
}

#[test]
fn wind_rocks_cloth_and_a_push_from_the_front_opens_a_panel() -> Test {
    let mut sim = cabin();
    let flap =
        SoftSpec::new("flap", SoftKind::Panel, [0.0, 2.0, 0.0], [1.0, 2.0, 0.1]).part("leaf");
    sim.add(
        "it",
        &ObjectSpec::new("screen")
            .part(PartSpec::new("leaf", Motion::hinge(1.0)))
            .soft_volume(flap),
        HERE,
    )?;
    sim.set_wind(vec3(0.0, 0.0, 3.0))?;
    let mut angles = Vec::new();
    for _ in 0..100 {
        sim.update(0.1)?;
        angles.push(sim.sway("curtain:cloth")?.z);
    }
    assert!(
        angles.iter().all(|a| a.abs() < 0.15)
            && angles.iter().any(|&a| a > 0.02)
            && angles.iter().any(|&a| a < 0.0)
    );
    assert_eq!(sim.sway("it:flap")?, Sway::default());
    sim.push(vec3(0.0, 1.0, -0.2), 0.3, Vec3::z())?;
    assert_eq!(sim.part_target("it:leaf")?, 0.0);
    sim.push(vec3(0.0, 1.0, 0.2), 0.3, -Vec3::z())?;
    assert_eq!(sim.part_target("it:leaf")?, 1.0);
    sim.set_wind(Vec3::zeros())?;
    sim.update(1e9)?;
    assert_eq!(sim.sway("curtain:cloth")?, Sway::default());
    Ok(())
}

#[test]
fn the_nearest_four_mirrors_that_face_the_eye_are_listed() -> Test {
    let (mut sim, mirror) = (
        Interactables::new(),
        ObjectSpec::new("mirror").mirror(MirrorSpec::new("m", HERE, 1.0, 1.0)),
    );
    for z in [-11, -9, -1, 1, -3, -2, -4] {
        sim.add(format!("at{z}"), &mirror, [0.0, 0.0, z as f32])?;
    }
    let depths =
        |mirrors: Vec<ActiveMirror>| mirrors.iter().map(|m| m.center.z).collect::<Vec<_>>();
    assert_eq!(depths(sim.mirrors(Vec3::zeros())), [-1.0, -2.0, -3.0, -4.0]);
    assert_eq!(depths(sim.mirrors_within(Vec3::zeros(), 10.0, 9)), [-1.0, -2.0, -3.0, -4.0, -9.0]);
    Ok(())
}

#[test]
fn mirrors_and_colliders_ride_on_their_door() -> Test {
    let mut sim = cabin();
    sim.snap_part("cupboard:door", 0.5)?;
    let boxes = sim.colliders_of("cupboard")?;
    assert_eq!(boxes.iter().map(|b| b.id.as_str()).collect::<Vec<_>>(), ["door", "visual.0.0"]);
    assert_at(boxes[0].center, [-0.117, 0.9, -1.417]);
    assert_at(boxes[0].rotation * Vec3::x(), [0.7072, 0.0, 0.7072]);
    assert_at(boxes[1].half, [0.4, 0.9, 0.29]);
    sim.snap_part("cupboard:door", 1.0)?;
    assert_eq!(sim.colliders_of("cupboard")?.len(), 1);
    let [mirror] = sim.mirrors(vec3(-2.0, 1.4, -1.3))[..] else {
        panic!("one mirror faces the eye")
    };
    assert_at(mirror.center, [-0.42, 1.4, -1.3]);
    assert_at(mirror.normal, [-1.0, 0.0, 0.0]);
    Ok(())
}

#[test]
fn snug_fixed_boxes_of_one_object_merge() -> Test {
    let cube = |id, x, z| ColliderSpec::new(id, [x, 0.0, z], [0.5; 3]);
    let wall = ObjectSpec::new("wall")
        .part(PartSpec::new("door", Motion::hinge(1.0)))
        .collider(cube("a", 0.0, 0.0))
        .collider(cube("c", 2.0, 0.0))
        .collider(cube("b", 1.01, 0.0))
        .collider(cube("corner", 0.0, 1.0))
        .collider(cube("apart", 3.05, 0.0))
        .collider(cube("turned", -1.0, 0.0).ry(0.1))
        .collider(cube("door", -1.0, 0.0).part("door"));
    let mut sim = Interactables::new();
    sim.add("wall", &wall, Placement::at([5.0, 0.0, 0.0]).turned(FRAC_PI_2))?;
    sim.add(
        "other",
        &ObjectSpec::new("post").collider(cube("other", 0.0, 0.0)),
        Placement::at([5.0, 0.0, 0.0]).turned(FRAC_PI_2),
    )?;
    let ids =
        |boxes: &[ColliderBox]| boxes.iter().map(|b| b.id.as_str()).collect::<Vec<_>>().join(" ");
    let merged = sim.merged_colliders(MergeOptions::new());
    assert_eq!(ids(&merged), "a corner apart turned door other");
    assert_at(merged[0].center, [5.0, 0.0, -1.0]);
    assert_at(merged[0].half, [1.5, 0.5, 0.5]);
    assert_eq!(
        ids(&merge_colliders(sim.colliders(), MergeOptions::new().gap(0.1))),
        "a corner turned door other"
    );
    assert_eq!(
        ids(&merge_colliders(sim.colliders(), MergeOptions::new().slack(0.6))),
        "a apart turned door other"
    );
    Ok(())
}
