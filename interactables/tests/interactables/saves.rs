use super::*;

/// The game that the fixtures hold.
fn busy() -> Result<Interactables, InteractError> {
    let mut sim = cabin();
    sim.fit_sweep("cupboard:door", |_, z| z > -1.0)?;
    for id in [
        "cupboard:part.door",
        "gas_bottle:valve",
        "stove:burner.ring",
        "sink:fixture.tap",
        "washer:device.motor",
        "bunk:seat.bed",
    ] {
        sim.act(id)?;
        sim.update(1.0)?;
    }
    sim.move_object("desk", Placement::at([9.0, 0.0, 9.0]).turned(1.0))?;
    sim.damage("cistern", "water", 10.0)?;
    sim.push([2.0, 1.0, 2.2].into(), 0.3, Vec3::z())?;
    sim.act("toilet:fixture.flush")?;
    sim.update(0.1)?;
    Ok(sim)
}

fn assert_goes_on(mut sim: Interactables) -> Test {
    assert_near(sim.part_limit("cupboard:door")?, 16.0 / 24.0);
    assert!(
        sim.is_lit("stove:ring")?
            && sim.is_running("washer:motor")?
            && sim.seat_of("player").is_some()
    );
    let level = sim.tank_level("cistern:water")?;
    sim.update(60.0)?;
    assert_near(level - sim.tank_level("cistern:water")?, 6.0 + 10.0 + 45.0);
    Ok(())
}

#[test]
fn saves_of_version_one_still_open() -> Test {
    let mut sim = cabin();
    sim.load(&InteractablesState::from_json(include_str!("../fixtures/state-v1.json"))?)?;
    assert_goes_on(sim)?;
    assert_goes_on(rmp_serde::from_slice(include_bytes!("../fixtures/whole-v1.msgpack"))?)
}

#[test]
fn state_loads_onto_objects_added_in_any_order() -> Test {
    let (saved, mut pack) = (busy()?.save(), Pack::from_json(CABIN)?);
    pack.objects.reverse();
    let mut sim = Interactables::from_pack(&pack)?;
    let handle = sim.find::<BurnerSpec>("stove:ring")?;
    sim.load(&InteractablesState::from_json(saved.to_json())?)?;
    assert!(sim.is_lit(handle)? && sim.save() == saved);
    assert_goes_on(sim)
}

#[test]
fn a_save_that_does_not_fit_is_refused_with_nothing_changed() -> Test {
    let (json, mut sim) = (busy()?.save().to_json(), cabin());
    let before = bytes(&sim);
    let cases = [
        (r#""version":1"#, r#""version":3,"new":0"#, "version 3, not 1 to 2"),
        (r#""id":"sink""#, r#""id":"basin""#, r#"it has no object "sink""#),
        (r#""handle","#, r#""lever","#, r#"its spec has no part "lever""#),
        (r#""logs",2.0"#, r#""logs",2.5"#, r#"the fuel "logs" is out of range"#),
        (r#"["logs",2.0]"#, "", r#"the save has no fuel "logs""#),
        (r#""channel":0"#, r#""channel":7"#, "out of range"),
        (r#""edge",null"#, r#""edge","player""#, "repeats an id, a handle or an actor"),
        (r#""rain":0.0"#, r#""rain":-1.0"#, "the rain is -1.0"),
        (r#""objects":["#, r#""objects":"#, "not valid JSON"),
    ];
    for (from, to, expected) in cases {
        let loaded = InteractablesState::from_json(json.replace(from, to))
            .and_then(|state| sim.load(&state));
        let error = loaded.expect_err(from).to_string();
        assert!(error.contains(expected), "{error}");
    }
    assert_eq!(bytes(&sim), before);
    Ok(())
}

#[test]
fn a_damaged_whole_save_is_refused_or_runs() -> Test {
    let (good, mut rng) = (rmp_serde::to_vec(&busy()?)?, LootRng::new("damage"));
    let mut refused = 0;
    for _ in 0..300 {
        let mut bad = good.clone();
        bad[rng.next_u32() as usize % good.len()] ^= 1 << (rng.next_u32() % 8);
        let Ok(mut sim) = rmp_serde::from_slice::<Interactables>(&bad) else {
            refused += 1;
            continue;
        };
        for interaction in sim.interactions().collect::<Vec<_>>() {
            let _ = sim.act(interaction.handle);
            sim.update(0.3)?;
        }
        assert!(sim.emitters().iter().all(|emitter| emitter.intensity <= 1.0));
    }
    assert!(refused > 100);
    Ok(())
}
