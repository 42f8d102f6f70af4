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

#[test]
fn what_is_damageable_near_a_point_is_what_a_scan_would_find() -> Test {
    let gate = spec(
        r#"{"type": "gate", "damage": [{"target": "leaf", "hp": 10, "kind": "wood"}],
            "parts": [{"id": "leaf", "pivot": [2, 0, 0], "motion": {"kind": "hinge", "angle": 3}}],
            "colliders": [{"id": "leaf", "part": "leaf", "center": [-1, 1, 0], "half": [3, 1, 0.1]}]}"#,
    );
    let (mut sim, mut rng, mut reached) = (cabin(), playhouse_math::Rng::new(4), 0);
    for nth in 0..300 {
        let (id, place) = (format!("gate_{}", nth % 40), rng.direction() * rng.range(0.0..60.0));
        match (sim.get(id.as_str()).is_some(), rng.range(0..3)) {
            (false, _) => _ = sim.add(id, &gate, place)?,
            (true, 0) => sim.remove(id.as_str())?,
            (true, 1) => sim.move_object(id.as_str(), place)?,
            (true, _) => sim.snap_part(format!("{id}:leaf").as_str(), rng.range(0.0..1.0))?,
        }
        let (center, radius) = (rng.direction() * rng.range(0.0..40.0), rng.range(0.0..15.0));
        let is_reached = |object: &&PlacedObject| {
            let solids = sim.colliders_of(object.handle()).unwrap().into_iter().map(|solid| {
                let local = solid.rotation.inverse() * (center - solid.center);
                (local.abs() - solid.half).sup(&Vec3::zeros()).norm()
            });
            let targets = object.spec().damage.iter();
            let aims = targets.map(|it| sim.damage_position(object.handle(), &it.target).unwrap());
            !object.spec().damage.is_empty()
                && aims.map(|aim| (aim - center).norm()).chain(solids).any(|gap| gap <= radius)
        };
        let near: Vec<_> = sim.damageable_near(center, radius).filter(is_reached).collect();
        let scanned = sim.objects().filter(is_reached).map(PlacedObject::id);
        assert!(near.iter().map(|it| it.id()).eq(scanned), "{nth}");
        reached += near.len();
    }
    assert!(reached > 100 && sim.damageable_near(Vec3::repeat(500.0), 10.0).count() == 0);
    Ok(())
}
