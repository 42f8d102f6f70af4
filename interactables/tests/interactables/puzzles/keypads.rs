use super::*;

fn safe(more: &str) -> Result<Pack, InteractError> {
    read(&format!(
        r#""flags": {{ "live": {{}} }}, "objects": [{{ "id": "chest", "locks": {{ "lid": {{}} }} }},
          {{ "id": "safe", "spec": {{ "type": "safe", "keypads": [
            {{ "id": "pad", "code": "121", "pos": [0, 0, 0], "unlocks": ["chest:lid"], "sets": "cracked" {more} }}] }} }}]"#
    ))
}

#[test]
fn a_code_is_judged_when_it_is_long_enough() -> Test {
    let mut sim = Interactables::from_pack(&safe("")?)?;
    let Outcome::Keypad(pad) = sim.act("safe:keypad.pad")? else { panic!("it opens the keypad") };
    let verdicts = "11212".chars().map(|key| sim.press_key(pad, key, PLAYER, &()).unwrap());
    assert_eq!(verdicts.collect::<Vec<_>>(), [None, None, Some(false), None, None]);
    assert_eq!(said(&mut sim), ["Wrong code"]);
    assert!(sim.keypad_entry(pad)? == "12" && sim.is_locked("chest:lid")?);

    assert_eq!(sim.press_key(pad, '1', PLAYER, &())?, Some(true));
    assert!(
        sim.flag("cracked") && !sim.is_locked("chest:lid")? && sim.keypad_entry(pad)?.is_empty()
    );
    Ok(())
}

#[test]
fn buttons_in_the_world_type_and_clear() -> Test {
    let pack = safe(r#", "buttons": { "1": [0, 0, 0], "2": [0.1, 0, 0], "clear": [0.2, 0, 0] }"#)?;
    let mut sim = Interactables::from_pack(&pack)?;
    assert_eq!(sim.interaction("safe:keypad.pad.2")?.label, "Press 2");
    for key in ["2", "clear", "1", "2", "1"] {
        assert!(!sim.flag("cracked"));
        sim.act(format!("safe:keypad.pad.{key}"))?;
    }
    assert!(sim.flag("cracked"));
    Ok(())
}

#[test]
fn a_keypad_takes_no_keys_while_its_condition_fails() -> Test {
    let pack = safe(r#", "if": { "flag": "live", "message": "no_power" }"#)?;
    let mut sim = Interactables::from_pack(&pack)?;
    assert_eq!(refusal(sim.enter_code("safe:pad", "121", PLAYER, &())), Refusal::Unmet);
    assert_eq!(refusal(sim.press_key("safe:pad", '1', PLAYER, &())), Refusal::Unmet);
    assert_eq!(said(&mut sim), ["No power"; 2]);
    sim.set_flag("live", true);
    assert!(!sim.enter_code("safe:pad", "1211", PLAYER, &())?);
    assert!(sim.enter_code("safe:pad", "121", PLAYER, &())?);
    Ok(())
}

#[test]
fn a_code_that_cannot_be_typed_is_refused() {
    assert_problem(safe(r#", "buttons": { "1": [0, 0, 0] }"#), &["has the key '2'"]);
    let empty = read(r#""objects": [{ "id": "pad", "codes": { "keys": "" } }]"#);
    assert_problem(empty, &["objects[0].codes.keys", "from 1 to 64 keys"]);
}
