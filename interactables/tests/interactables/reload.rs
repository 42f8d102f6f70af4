use super::*;

fn edited(edits: &[(&str, &str)]) -> Pack {
    let edit = |json: String, &(from, to): &(&str, &str)| {
        assert!(json.contains(from), "the cabin has no {from}");
        json.replace(from, to)
    };
    Pack::from_json(edits.iter().fold(CABIN.to_owned(), edit)).unwrap()
}

fn lived_in() -> Result<Interactables, InteractError> {
    let mut sim = cabin();
    for id in [
        "cupboard:part.door",
        "gas_bottle:valve",
        "stove:burner.ring",
        "sink:fixture.tap",
        "radio:device.set",
        "bunk:seat.edge",
    ] {
        sim.act(id)?;
        sim.update(1.0)?;
    }
    sim.move_object("desk", [9.0, 0.0, 9.0])?;
    sim.set_locale("pt-BR");
    sim.drain_events();
    Ok(sim)
}

#[test]
fn applying_the_same_pack_changes_nothing() -> Test {
    let mut sim = lived_in()?;
    let before = bytes(&sim);
    assert_eq!(sim.apply(&edited(&[]))?, PackChanges::default());
    assert_eq!(bytes(&sim), before);
    Ok(())
}

#[test]
fn a_new_look_keeps_all_the_state() -> Test {
    let (mut sim, mut pack) = (lived_in()?, edited(&[]));
    let (before, handle) = (sim.save(), sim.find::<PartSpec>("cupboard:door")?);
    pack.specs.iter_mut().for_each(|spec| spec.visuals.push(VisualSpec::new()));
    assert_eq!(sim.apply(&pack)?.changed.len(), sim.len());
    assert_eq!((sim.save(), sim.events()), (before, &[][..]));
    assert!(sim.part_t(handle).is_err() && sim.is_open((handle.object(), "door"))?);
    Ok(())
}

#[test]
fn edits_take_effect_and_the_rest_of_the_state_stays() -> Test {
    let mut sim = lived_in()?;
    sim.add("mine", &ObjectSpec::new("crate"), HERE)?;
    let changes = sim.apply(&edited(&[
        (r#""capacity": 13"#, r#""capacity": 5"#),
        (r#""level": 400"#, r#""level": 0"#),
        (r#""id": "edge""#, r#""id": "rim""#),
        (
            r#"{ "id": "desk_socket", "type": "socket", "pos": [-2.5, 0, -2.3] }"#,
            r#"{ "id": "spare", "type": "bunk" }"#,
        ),
        (r#""id": "toilet", "pos": [3, 0, 2]"#, r#""id": "toilet", "pos": [4, 0, 2]"#),
        (r#""type.stove": "o fogão","#, ""),
        (r#""seed": "cabin","#, r#""seed": "cabin", "rain": 3,"#),
    ]))?;
    assert_eq!([changes.added.len(), changes.changed.len(), changes.removed.len()], [1, 4, 1]);
    assert!(sim.fuel_level("gas_bottle:gas")? == 5.0 && sim.is_lit("stove:ring")?);
    assert!(sim.is_fixture_on("sink:tap")? && !sim.is_flowing("sink:tap")?);
    assert!(sim.is_on("radio:set")? && !sim.is_running("radio:set")?);
    assert!(sim.seat_of("player").is_none() && sim.get("mine").is_some() && sim.rain() == 3.0);
    let x = |id| sim.get(id).map(|object| object.placement().position.x);
    assert_eq!((x("toilet"), x("desk")), (Some(4.0), Some(9.0)));
    assert_eq!(sim.interaction("stove:burner.ring")?.label, "Desligar stove");
    Ok(())
}

#[test]
fn stacks_move_out_of_slots_that_are_gone() -> Test {
    let rack = |slots| {
        let shelf = (0..slots)
            .fold(ContainerSpec::new("s"), |shelf, _| shelf.slot(SlotSpec::new(HERE, HERE)));
        ObjectSpec::new("rack").container(shelf)
    };
    let mut sim = alone(rack(3));
    ["a", "b", "c"]
        .into_iter()
        .try_for_each(|item| sim.put("it:s", &ItemStack::new(item)).map(drop))?;
    sim.take("it:s", 0)?;
    sim.replace_spec("it", &rack(2))?;
    assert_eq!(sim.contents("it:s")?, ["c", "b"].map(|item| Some(ItemStack::new(item))));
    Ok(())
}

#[test]
fn a_bad_or_clashing_pack_changes_nothing() -> Test {
    let mut sim = lived_in()?;
    let before = bytes(&sim);
    assert!(sim.apply(&edited(&[]).rain(f64::NAN)).unwrap_err().problems().is_some());
    assert!(matches!(sim.apply(&edited(&[]).name("second")), Err(InteractError::BadId { .. })));
    assert_eq!(bytes(&sim), before);
    Ok(())
}
