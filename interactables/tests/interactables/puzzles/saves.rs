//! The fixtures of version 2 are never edited, so what loads today always will.

use super::*;

fn vault() -> Result<Interactables, InteractError> {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/pack-v2.json");
    Interactables::from_pack(&Pack::load(path)?)
}

/// The game that the fixtures hold: a key is spent, a delay runs and half a code is typed.
fn busy() -> Result<Interactables, InteractError> {
    let mut sim = vault()?;
    for interaction in ["strongbox:take.tray.0", "strongbox:part.lid", "strongbox:part.lid"] {
        work(&mut sim, interaction);
    }
    work(&mut sim, "boiler:bell");
    sim.act("strongbox:keypad.dial.4")?;
    Ok(sim)
}

fn assert_goes_on(mut sim: Interactables) -> Test {
    assert!(sim.is_open("strongbox:lid")? && !sim.is_locked("strongbox:lid")?);
    assert_eq!((sim.held(PLAYER, "key"), sim.held(PLAYER, "coin")), (0, 2));
    assert_near(sim.delay_left("warm_up").expect("it waits"), 2.5);
    sim.update(3.0)?;
    assert!(sim.is_lit("boiler:ring")? && sim.breaker("cellar") && !sim.flag("asleep"));
    sim.act("strongbox:keypad.dial.2")?;
    assert!(sim.flag("cracked") && !sim.is_locked("boiler:hatch")?);
    assert_eq!(sim.sound_loops()[0].sound, "roar.ogg");
    Ok(())
}

#[test]
fn the_pack_and_saves_of_version_2_still_open() -> Test {
    assert_goes_on(busy()?)?;
    let mut sim = vault()?;
    sim.load(&InteractablesState::from_json(include_str!("../../fixtures/state-v2.json"))?)?;
    assert_goes_on(sim)?;
    assert_goes_on(rmp_serde::from_slice(include_bytes!("../../fixtures/whole-v2.msgpack"))?)
}

#[test]
fn both_saved_forms_go_on_bit_for_bit() -> Test {
    let (mut sim, mut loaded) = (busy()?, vault()?);
    loaded.load(&InteractablesState::from_json(sim.save().to_json())?)?;
    let mut whole: Interactables = rmp_serde::from_slice(&bytes(&sim))?;
    for it in [&mut sim, &mut loaded, &mut whole] {
        (0..200).try_for_each(|_| it.update(1.0 / 60.0))?;
    }
    assert!(bytes(&whole) == bytes(&sim) && loaded.save() == sim.save());
    Ok(())
}

#[test]
fn a_game_with_nothing_of_version_2_still_saves_as_version_1() {
    let mut sim = cabin();
    work(&mut sim, "cupboard:part.door");
    let json = sim.save().to_json();
    assert!(json.starts_with(r#"{"version":1,"#) && !json.contains("puzzle"), "{json}");
}

#[test]
fn a_state_loads_as_far_as_it_fits_after_the_pack_changed() -> Test {
    let rule = |id: &str| {
        format!(
            r#"{{ "id": "{id}", "on": {{ "signal": "pushed" }}, "after": 5, "then": [{{ "say": "{id}" }}] }}"#
        )
    };
    let objects = r#"{ "id": "chest" }, { "id": "button" }, { "id": "plant" }"#;
    let mut old = start(&format!(
        r#""objects": [{objects}, {{ "id": "pad" }}], "rules": [{}, {}]"#,
        rule("kept"),
        rule("cut")
    ));
    old.enter_code("pad:keys", "1871", PLAYER, &())?;
    for interaction in ["chest:part.lid", "plant:device.radio", "button:push"] {
        work(&mut old, interaction);
    }

    let mut pack = read(&format!(
        r#""objects": [{{ "id": "extra", "type": "chest" }}, {objects}], "flags": {{ "new": {{ "on": true }} }},
           "rules": [{}, {{ "id": "added", "when": {{ "open": "chest:lid" }}, "then": [{{ "say": "added" }}] }}]"#,
        rule("kept")
    ))?;
    pack.specs[3].tanks[0].capacity = 4.0;
    let mut sim = Interactables::from_pack(&pack)?;
    work(&mut sim, "extra:part.lid");
    assert!(sim.load(&old.save()).is_err());

    let report = sim.load_what_fits(&old.save())?;
    assert_eq!([report.new, report.dropped, report.reset], [["extra"], ["pad"], ["plant:water"]]);
    assert!(
        sim.is_open("chest:lid")? && !sim.is_open("extra:lid")? && sim.is_running("plant:radio")?
    );
    assert!(sim.flags().eq(["cracked", "new"]) && sim.tank_level("plant:water")? == 4.0);
    sim.update(5.0)?;
    assert_eq!(said(&mut sim), ["kept"]);
    Ok(())
}

#[test]
fn a_damaged_save_is_refused_or_runs() -> Test {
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
            sim.update(0.6)?;
        }
    }
    assert!((100..300).contains(&refused), "{refused}");
    Ok(())
}
