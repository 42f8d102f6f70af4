use super::*;

#[test]
fn destroyed_gas_explodes_once_and_empties() -> Test {
    let mut sim = cabin();
    sim.snap_part("gas_bottle:valve", 1.0)?;
    sim.set_burner("stove:ring", true)?;
    sim.damage("gas_bottle", "gas", 15.0)?;
    assert_eq!(sim.hp("gas_bottle", "gas")?, Some(25.0));
    sim.drain_events();
    sim.damage("gas_bottle", "gas", 99.0)?;
    sim.damage("gas_bottle", "gas", 99.0)?;
    let object = || "gas_bottle".to_owned();
    assert_eq!(
        sim.drain_events(),
        [
            InteractEvent::Damage {
                object: object(),
                target: "gas".into(),
                hp: 0.0,
                destroyed: true
            },
            InteractEvent::Explosion {
                object: object(),
                pos: [0.0, 0.0, -2.0].into(),
                radius: 4.6
            },
            InteractEvent::Burner {
                object: "stove".into(),
                burner: "ring".into(),
                on: true,
                lit: false
            },
        ]
    );
    assert_eq!(sim.fuel_level("gas_bottle:gas")?, 0.0);
    Ok(())
}

#[test]
fn glass_and_empty_bottles_only_break() -> Test {
    let empty = ObjectSpec::new("bottle").fuel(FuelSpec::new("gas", FuelKind::Gas, 1.0).level(0.0));
    for kind in [DamageMaterial::Glass, DamageMaterial::Gas] {
        let mut sim = alone(empty.clone().damageable(DamageSpec::new("self", kind, 1.0)));
        sim.damage("it", "self", 1.0)?;
        assert!(matches!(sim.events(), [InteractEvent::Damage { destroyed: true, .. }]));
    }
    Ok(())
}

#[test]
fn a_tank_springs_one_leak_that_grows_with_the_damage() -> Test {
    let mut sim = cabin();
    sim.damage("cistern", "water", 20.0)?;
    sim.update(10.0)?;
    assert_near(sim.tank_level("cistern:water")?, 390.0);
    sim.damage("cistern", "water", 80.0)?;
    sim.update(10.0)?;
    assert_eq!(
        sim.events().iter().filter(|event| matches!(event, InteractEvent::Leak { .. })).count(),
        1
    );
    sim.repair("cistern", "water")?;
    sim.update(10.0)?;
    assert_near(sim.tank_level("cistern:water")?, 360.0);
    Ok(())
}

#[test]
fn a_delegate_gets_the_hits_and_no_hit_points_are_kept() -> Test {
    #[derive(Default)]
    struct Wrecker(Vec<(String, HitStyle, f32, Option<String>)>);
    impl Host for Wrecker {
        fn hit_part(&mut self, hit: &PartHit<'_>) {
            let material = hit.tags.map(|tags| tags.material.clone());
            self.0.push((
                format!("{}:{}", hit.object, hit.target),
                hit.style,
                hit.energy,
                material,
            ));
        }
    }
    let (mut sim, mut wrecker) = (cabin(), Wrecker::default());
    sim.set_damage_mode(DamageMode::Host);
    sim.damage_with("gas_bottle", "gas", 99.0, None, &mut wrecker)?;
    sim.damage_with("cupboard", "door", 5.0, None, &mut wrecker)?;
    sim.damage_with("curtain", "self", 1.0, Some(DamageMaterial::Fabric), &mut wrecker)?;
    assert!(sim.damage_with("cupboard", "nothing", 5.0, None, &mut wrecker).is_err());
    assert_eq!(
        wrecker.0,
        [
            ("gas_bottle:gas".into(), HitStyle::Explosive, 99.0, Some("steel".into())),
            ("cupboard:door".into(), HitStyle::Blunt, 5.0, None),
            ("curtain:self".into(), HitStyle::Slash, 1.0, None),
        ]
    );
    assert!(sim.hp("gas_bottle", "gas")?.is_none() && sim.events().is_empty());
    Ok(())
}
