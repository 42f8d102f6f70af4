use std::f32::consts::{FRAC_PI_2, PI};

use playhouse_math::vec3;

use super::*;

fn door() -> PartSpec {
    PartSpec::new("door", Motion::hinge(-FRAC_PI_2)).pivot([-0.4, 0.0, 0.3])
}

fn limit(part: PartSpec, blocked: impl FnMut(f32, f32) -> bool) -> f32 {
    alone(ObjectSpec::new("thing").part(part)).fit_sweep(("it", 0), blocked).unwrap()
}

#[test]
fn each_motion_has_its_default_pose() {
    for kind in [MotionKind::Hinge, MotionKind::Rocker, MotionKind::Knob] {
        let pose = Motion::new(kind).pose(0.5);
        assert_eq!((pose.axis, pose.angle, pose.position), (Vec3::y(), PI / 4.0, Vec3::zeros()));
    }
    assert_at(Motion::new(MotionKind::Slide).pose(0.5).position, [0.0, 0.2, 0.0]);
    assert_at(Motion::new(MotionKind::Scale).pose(1.0).scale, [1.0, 0.2, 1.0]);
    assert_at(Motion::slide([0.0, 0.0, 5.0], 2.0).pose(1.0).position, [0.0, 0.0, 2.0]);
}

#[test]
fn placements_turn_the_front_towards_x() {
    let placement = Placement::at([1.0, 2.0, 3.0]).turned(FRAC_PI_2);
    assert_at(placement.to_world(Vec3::z()), [2.0, 2.0, 3.0]);
    assert_at(placement.to_local(vec3(2.0, 2.0, 3.0)), [0.0, 0.0, 1.0]);
    assert_at(rotate_y(Vec3::x(), FRAC_PI_2), [0.0, 0.0, -1.0]);
    assert_at(rotate_axis(Vec3::y(), vec3(3.0, 0.0, 0.0), FRAC_PI_2), [0.0, 0.0, 1.0]);
}

#[test]
fn the_matrix_of_a_part_agrees_with_carrying_a_point() -> Test {
    let point = vec3(0.3, 0.7, -0.2);
    for motion in
        [Motion::hinge(1.0), Motion::slide(Vec3::x(), 0.5), Motion::scaling(Vec3::z(), 0.3)]
    {
        let part = PartSpec::new("part", motion).pivot([0.1, 0.2, 0.3]).ry(0.6).t0(0.7);
        let mut sim = alone(ObjectSpec::new("thing").part(part.clone()));
        let placement = Placement::at([4.0, 0.0, 1.0]).turned(2.0);
        sim.move_object("it", placement)?;
        let moved = sim.part_matrix("it:part")?.transform_point(&point.into()).coords;
        assert_at(moved, placement.to_world(part.carry(0.7, point)).into());
    }
    assert_at(door().carry(1.0, vec3(0.4, 0.0, 0.3)), [-0.4, 0.0, 1.1]);
    Ok(())
}

#[test]
fn a_part_moves_at_its_speed_and_reports_its_target_and_arrival() -> Test {
    let mut sim = alone(ObjectSpec::new("thing").part(door()));
    sim.set_part("it:door", 1.0)?;
    sim.set_part("it:door", 7.0)?;
    sim.update(0.19)?;
    assert!(!sim.is_open("it:door")?);
    sim.update(0.01)?;
    assert_near(sim.part_t("it:door")?, 0.5);
    sim.update(5.0)?;
    assert!(sim.is_open("it:door")?);
    let at = |t| InteractEvent::Part { object: "it".into(), part: "door".into(), t, target: 1.0 };
    assert_eq!(sim.drain_events(), [at(0.0), at(1.0)]);
    sim.drain_changed();
    sim.update(1.0)?;
    assert!(sim.drain_changed().is_empty());
    Ok(())
}

#[test]
fn a_drawer_waits_for_its_door_and_closes_with_it() -> Test {
    let mut sim = cabin();
    assert_eq!(refusal(sim.set_part("cupboard:drawer", 1.0)), Refusal::RequiresOpen);
    sim.snap_part("cupboard:door", 1.0)?;
    sim.snap_part("cupboard:drawer", 1.0)?;
    sim.toggle_part("cupboard:door")?;
    assert_eq!(sim.part_target("cupboard:drawer")?, 0.0);
    // The door is still wide open, but on its way.
    assert_eq!(refusal(sim.set_part("cupboard:drawer", 1.0)), Refusal::RequiresOpen);
    Ok(())
}

#[test]
fn a_group_moves_together() -> Test {
    let slat = |id| PartSpec::new(id, Motion::rocker(1.0));
    let blind =
        ObjectSpec::new("blind").part(slat("a").group("slats")).part(slat("b").group("slats"));
    let mut sim = alone(blind.part(slat("cord")));
    sim.toggle_part("it:b")?;
    assert_eq!([0, 1, 2].map(|i| sim.part_target(("it", i)).unwrap()), [1.0, 1.0, 0.0]);
    Ok(())
}

#[test]
fn a_sweep_stops_a_leaf_short_of_a_wall() {
    let swept = || door().sweep([-0.4, 0.3, 0.4, 1.1]);
    // The tip, 0.8 m out, passes z = 0.72 at 31.7 degrees: after 8 steps of 3.75.
    assert_eq!(limit(swept(), |_, z| z > 0.72), 8.0 / 24.0);
    assert_eq!(limit(swept(), |_, _| false), 1.0);
    assert_eq!(limit(swept(), |_, _| true), 0.0);
    assert_eq!(limit(door(), |_, _| true), 1.0);
    let mirrored = PartSpec::new("door", Motion::hinge(FRAC_PI_2)).pivot([0.4, 0.0, 0.3]);
    assert_eq!(limit(mirrored.sweep([-0.4, 0.3, 0.4, 1.1]), |_, z| z > 0.72), 8.0 / 24.0);
}

#[test]
fn a_sweep_stops_a_drawer_and_a_flap() {
    let drawer =
        PartSpec::new("drawer", Motion::slide(Vec3::z(), 0.4)).sweep([-0.3, 0.3, 0.3, 0.7]);
    assert_eq!(limit(drawer, |_, z| z > 0.505), 0.5);
    let flap =
        PartSpec::new("flap", Motion::hinge(FRAC_PI_2).axis(Vec3::x())).pivot([0.0, 0.1, 0.3]);
    assert_eq!(limit(flap.sweep([-0.3, 0.3, 0.3, 0.7]), |_, z| z > 0.505), 0.5);
}

#[test]
fn bounds_count_thickness_and_level_hinges() {
    let thick = door().bounds([-0.4, 0.0, 0.3, 0.4, 2.0, 0.4]);
    // The outer corner is at 0.3 + 0.8 sin a + 0.1 cos a, which passes 0.72 at 24.3 degrees.
    assert_eq!(limit(thick, |_, z| z > 0.72), 12.0 / 48.0);
    let oven = PartSpec::new("door", Motion::hinge(FRAC_PI_2).axis(Vec3::x()));
    assert_eq!(limit(oven.bounds([-0.3, 0.0, 0.0, 0.3, 0.6, 0.0]), |_, z| z > 0.305), 16.0 / 48.0);
}

#[test]
fn a_limit_clamps_the_part_and_lowers_its_open_threshold() -> Test {
    let mut sim = Interactables::new();
    let cupboard = ObjectSpec::new("cupboard").part(door().sweep([-0.4, 0.3, 0.4, 1.1]).t0(1.0));
    sim.add("it", &cupboard, Placement::at([2.0, 0.0, -1.0]).turned(PI))?;
    let limit = sim.fit_sweep("it:door", |_, z| z < -1.72)?;
    assert_eq!((limit, sim.part_t("it:door")?), (1.0 / 3.0, 1.0 / 3.0));
    sim.snap_part("it:door", 0.301)?;
    assert!(sim.is_open("it:door")?);
    sim.snap_part("it:door", 0.299)?;
    assert!(!sim.is_open("it:door")?);

    assert!(sim.fit_sweep("it:door", |_, z| z < -1.41)? < 0.1);
    assert!(!sim.is_open("it:door")?);
    sim.toggle_part("it:door")?;
    assert_eq!(sim.part_target("it:door")?, 0.0);
    Ok(())
}

#[test]
fn wrong_names_stale_handles_and_bad_numbers_change_nothing() -> Test {
    let mut sim = cabin();
    let (before, chair) = (bytes(&sim), ObjectSpec::new("chair"));
    let errors = [
        sim.set_part("cupboard:dor", 1.0),
        sim.set_part("cubboard:door", 1.0),
        sim.set_part("cupboard", 1.0),
        sim.set_part(("cupboard", 9), 1.0),
        sim.set_part("cupboard:door", f32::NAN),
        sim.update(-1.0),
        sim.add("sink", &chair, HERE).map(drop),
        sim.add("a:b", &chair, HERE).map(drop),
        sim.move_object("sink", [f32::INFINITY, 0.0, 0.0]),
    ];
    assert_eq!(
        errors.map(|result| result.unwrap_err().to_string()),
        [
            r#"no part "cupboard:dor": did you mean "door"?"#,
            r#"no object "cubboard": did you mean "cupboard"?"#,
            r#"no part "cupboard": write it as "object:part""#,
            r#"no part "cupboard:#9": the object has 2; count from 0"#,
            r#"the target of "cupboard:door" is NaN; use a number from -1000000 to 1000000"#,
            "the time step is -1.0; use a number from 0 to 1000000000",
            r#"cannot add the object "sink": the id is taken; choose another, or remove that object first"#,
            r#"cannot add the object "a:b": an id is a name without a colon"#,
            r#"a coordinate of "sink" is inf; use a number from -10000000 to 10000000"#,
        ]
    );
    for bad in [f64::NAN, f64::INFINITY, -0.1] {
        assert!(sim.update(bad).is_err() && sim.set_rain(bad).is_err());
        assert!(sim.damage("cistern", "water", bad as f32).is_err());
        assert!(sim.push(Vec3::zeros(), bad as f32, Vec3::x()).is_err());
    }
    assert!(sim.set_wind(Vec3::repeat(f32::NAN)).is_err());
    assert!(
        sim.refill("cistern:water", f64::NAN).is_err() && sim.refuel("hearth:logs", -1.0).is_err()
    );
    assert_eq!(bytes(&sim), before);

    let handle = sim.find::<PartSpec>("cupboard:door")?;
    sim.remove("cupboard")?;
    sim.add("cupboard", &chair.part(door()), HERE)?;
    assert!(sim.get(handle.object()).is_none());
    assert!(sim.part_t(handle).unwrap_err().to_string().contains("it has been removed"));
    Ok(())
}
