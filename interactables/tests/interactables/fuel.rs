use super::*;

fn ring(on: bool, lit: bool) -> InteractEvent {
    InteractEvent::Burner { object: "stove".into(), burner: "ring".into(), on, lit }
}

fn cooking() -> Interactables {
    let mut sim = cabin();
    sim.snap_part("gas_bottle:valve", 1.0).unwrap();
    sim.set_burner("stove:ring", true).unwrap();
    sim
}

fn intensities(sim: &Interactables) -> Vec<(EmitterKind, f32)> {
    sim.emitters()
        .iter()
        .map(|emitter| (emitter.kind, (emitter.intensity * 1e4).round() / 1e4))
        .collect()
}

#[test]
fn a_knob_left_on_lights_when_the_valve_opens_and_goes_out_when_it_shuts() -> Test {
    let mut sim = cabin();
    sim.act("stove:burner.ring")?;
    assert!(sim.events().contains(&ring(true, false)) && sim.part_target("stove:knob")? == 1.0);
    assert_eq!(messages(&mut sim), ["no_gas"]);
    sim.set_burner("stove:ring", true)?;
    assert!(sim.events().is_empty());
    sim.snap_part("cupboard:door", 1.0)?;
    sim.act("gas_bottle:valve")?;
    sim.update(0.1)?;
    assert!(!sim.is_lit("stove:ring")?);
    sim.update(0.11)?;
    assert_eq!(sim.drain_events().last(), Some(&ring(true, true)));
    sim.snap_part("gas_bottle:valve", 0.0)?;
    assert_eq!(sim.drain_events().last(), Some(&ring(true, false)));
    assert!(sim.emitters().is_empty());
    Ok(())
}

#[test]
fn gas_burns_at_its_rate_until_it_runs_out() -> Test {
    let mut sim = cooking();
    sim.update(130_000.0)?;
    assert_near(sim.fuel_level("gas_bottle:gas")?, 6.5);
    assert_eq!(intensities(&sim), [(EmitterKind::Flame, 0.675)]);
    sim.drain_events();
    sim.update(1e6)?;
    assert_eq!((sim.fuel_level("gas_bottle:gas")?, &sim.events()[0]), (0.0, &ring(true, false)));
    assert_eq!(messages(&mut sim), ["no_gas"]);
    assert_eq!(sim.refuel("gas_bottle:gas", f64::INFINITY)?, 13.0);
    assert!(sim.is_lit("stove:ring")?);
    Ok(())
}

#[test]
fn a_burner_finds_the_nearest_gas_within_two_metres() -> Test {
    let mut sim = cooking();
    let source = |kind| ObjectSpec::new("spare").fuel(FuelSpec::new("fuel", kind, 1.0));
    sim.add("coal", &source(FuelKind::Charcoal), [1.0, 0.9, -2.0])?;
    let spare = sim.add("spare", &source(FuelKind::Gas), [1.0, 0.0, -2.0])?;
    assert_eq!(sim.fuel_of("stove:ring")?.map(MemberHandle::object), Some(spare));
    sim.remove(spare)?;
    assert!(sim.is_lit("stove:ring")?);
    sim.move_object("gas_bottle", [3.01, 0.9, -2.0])?;
    assert!(!sim.is_lit("stove:ring")?);
    Ok(())
}

#[test]
fn wood_is_lit_by_hand_and_smokes_for_twenty_seconds_after() -> Test {
    let mut sim = cabin();
    assert_eq!(refusal(sim.act("hearth:burner.grate")), Refusal::NeedsIgnition);
    assert_eq!(refusal(sim.set_burner("hearth:grate", true)), Refusal::NeedsIgnition);
    sim.act("hearth:ignite.grate")?;
    assert_eq!(refusal(sim.act("hearth:ignite.grate")), Refusal::AlreadyLit);
    assert_eq!(intensities(&sim), [(EmitterKind::Fire, 1.0), (EmitterKind::Smoke, 1.0)]);
    assert_eq!(sim.activity("hearth", "logs")?, 1.0);
    sim.act("hearth:burner.grate")?;
    assert_eq!(intensities(&sim), [(EmitterKind::Smoke, 0.6)]);
    sim.update(15.0)?;
    assert_eq!(intensities(&sim), [(EmitterKind::Smoke, 0.15)]);

    // It burns for 200 s, so the smoke has been fading for 10.
    sim.ignite("hearth:grate")?;
    sim.update(210.0)?;
    assert!(!sim.is_burner_on("hearth:grate")?);
    assert_eq!(intensities(&sim), [(EmitterKind::Smoke, 0.3)]);
    sim.update(10.1)?;
    sim.drain_events();
    sim.ignite("hearth:grate")?;
    assert!(sim.emitters().is_empty());
    assert_eq!(messages(&mut sim), ["empty"]);
    Ok(())
}

#[test]
fn gas_that_needs_ignition_is_turned_on_first() -> Test {
    let oven = ObjectSpec::new("oven").fuel(FuelSpec::new("gas", FuelKind::Gas, 1.0));
    let mut sim = alone(oven.burner(BurnerSpec::new("b", HERE, 0.1).needs_ignition(true)));
    assert_eq!(refusal(sim.act("it:ignite.b")), Refusal::TurnOnFirst);
    sim.act("it:burner.b")?;
    sim.update(1.0)?;
    assert!(!sim.is_lit("it:b")?);
    sim.act("it:ignite.b")?;
    assert!(sim.is_lit("it:b")?);
    Ok(())
}
