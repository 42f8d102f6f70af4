use super::*;

struct Mains {
    left: f64,
    requests: Vec<f64>,
}

impl Host for Mains {
    fn draw_water(&mut self, litres: f64) -> f64 {
        self.requests.push(litres);
        let given = litres.min(self.left);
        self.left -= given;
        given
    }
}

fn tap(on: bool, flowing: bool) -> InteractEvent {
    InteractEvent::Fixture { object: "sink".into(), fixture: "tap".into(), on, flowing }
}

fn level(sim: &Interactables) -> f64 {
    sim.tank_level("cistern:water").unwrap()
}

#[test]
fn each_kind_of_fixture_has_its_flow() -> Test {
    use FixtureKind::*;
    for (kind, litres) in
        [(Tap, 6.0), (Shower, 8.0), (UtilitySink, 6.0), (Hose, 10.0), (Filter, 1.0), (Flush, 6.0)]
    {
        let mut sim = cabin();
        sim.add("it", &ObjectSpec::new("thing").fixture(FixtureSpec::new("f", kind, HERE)), HERE)?;
        sim.set_fixture("it:f", true)?;
        sim.update(60.0)?;
        assert_near(level(&sim), 400.0 - litres);
    }
    Ok(())
}

#[test]
fn a_dry_tap_stays_on_and_flows_again_on_a_refill() -> Test {
    let mut sim = cabin();
    sim.act("sink:fixture.tap")?;
    assert_eq!(sim.drain_events().last(), Some(&tap(true, true)));
    assert_eq!((sim.emitters()[0].kind, sim.emitters()[0].reach), (EmitterKind::Water, 0.2));
    sim.update(5000.0)?;
    assert!(
        sim.events().contains(&tap(true, false)) && level(&sim) == 0.0 && sim.emitters().is_empty()
    );
    assert_eq!(messages(&mut sim), ["no_water"]);
    assert_eq!(sim.refill("cistern:water", 900.0)?, 500.0);
    assert_eq!(sim.drain_events(), [tap(true, true)]);
    sim.remove("cistern")?;
    assert!(sim.is_fixture_on("sink:tap")? && !sim.is_flowing("sink:tap")?);
    Ok(())
}

#[test]
fn rain_fills_a_tank_and_a_drizzle_does_not_make_a_tap_flicker() -> Test {
    let mut sim = cabin();
    sim.set_rain(2.0)?;
    sim.update(3600.0)?;
    assert_near(level(&sim), 440.0);
    sim.update(36_000.0)?;
    assert_eq!(level(&sim), 500.0);
    sim.set_fixture("sink:tap", true)?;
    sim.update(36_000.0)?;
    sim.drain_events();
    (0..100).try_for_each(|_| sim.update(1.0 / 60.0))?;
    assert_eq!(sim.events(), []);
    Ok(())
}

#[test]
fn a_flush_draws_once_and_runs_for_two_seconds() -> Test {
    let mut sim = cabin();
    sim.act("toilet:fixture.flush")?;
    sim.update(1.9)?;
    sim.act("toilet:fixture.flush")?;
    assert!(sim.is_flowing("toilet:flush")?);
    sim.update(0.1)?;
    assert!(!sim.is_fixture_on("toilet:flush")? && level(&sim) == 394.0);
    Ok(())
}

#[test]
fn fixtures_use_their_own_tank_or_the_default_one() -> Test {
    let mut sim = cabin();
    let butt = ObjectSpec::new("butt").tank(TankSpec::new("t", 100.0));
    sim.add(
        "butt",
        &butt.fixture(FixtureSpec::new("f", FixtureKind::Hose, HERE).tank("cistern:water")),
        HERE,
    )?;
    sim.set_default_tank("butt:t")?;
    sim.set_fixture("butt:f", true)?;
    sim.set_fixture("sink:tap", true)?;
    sim.update(60.0)?;
    assert_near(level(&sim), 390.0);
    assert_near(sim.tank_level("butt:t")?, 94.0);
    Ok(())
}

#[test]
fn an_inlet_flows_while_its_device_runs() -> Test {
    let mut sim = cabin();
    sim.set_device("washer:motor", true)?;
    sim.update(6.0)?;
    sim.set_breaker("main", false);
    assert!(!sim.is_flowing("washer:inlet")?);
    sim.update(6.0)?;
    assert_near(level(&sim), 399.0);
    sim.set_breaker("main", true);
    assert!(sim.is_flowing("washer:inlet")?);
    sim.set_device("washer:motor", false)?;
    assert!(!sim.is_fixture_on("washer:inlet")?);
    Ok(())
}

#[test]
fn an_outside_supply_replaces_the_tanks() -> Test {
    let (mut sim, mut mains) = (cabin(), Mains { left: 6.2, requests: Vec::new() });
    sim.set_water_source(WaterSource::Host);
    sim.set_fixture("toilet:flush", true)?;
    sim.set_fixture("sink:tap", true)?;
    (0..2).try_for_each(|_| sim.update_with(1.0, &mut mains))?;
    assert_eq!(mains.requests, [0.1, 6.0, 0.1]);
    (0..2).try_for_each(|_| sim.update_with(1.0, &mut mains))?;
    assert!(!sim.is_flowing("sink:tap")? && level(&sim) == 400.0);
    assert_near(sim.usage().water_drawn, 6.2);
    Ok(())
}

#[test]
fn a_shower_flows_cold_without_its_heater() -> Test {
    let mut sim = alone(spec(
        r#"{ "type": "shower", "tanks": [{ "id": "t", "capacity": 9 }],
        "devices": [{ "id": "coil", "kind": "heater", "circuit": "bath", "on": true }],
        "fixtures": [{ "id": "head", "kind": "shower", "outlet": [0, 2, 0], "heater": "coil" }],
        "emitters": [{ "id": "steam", "kind": "steam", "pos": [0, 1, 0], "source": "head" }] }"#,
    ));
    sim.set_fixture("it:head", true)?;
    assert!(sim.is_heated("it:head")? && sim.emitters().len() == 1);
    sim.set_grid(false);
    assert!(sim.is_flowing("it:head")? && !sim.is_heated("it:head")? && sim.emitters().is_empty());
    Ok(())
}
