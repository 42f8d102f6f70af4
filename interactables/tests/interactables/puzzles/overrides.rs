use super::*;

#[test]
fn a_placed_object_overrides_its_spec_and_leaves_its_twin_alone() -> Test {
    let sim = start(
        r#""breakers": { "hall": true, "yard": false }, "objects": [{ "id": "chest" }, { "id": "plant" },
          { "id": "mine", "type": "chest", "t0": { "lid": 1 }, "tags": ["loot"], "data": { "wood": "elm" },
            "contents": { "inside": [{ "type": "coin", "qty": 4 }] }, "components": { "Trap": { "darts": 2 } } },
          { "id": "spare", "type": "plant", "on": { "radio": true }, "levels": { "water": 3, "logs": 1 },
            "breakers": { "hall": false } }]"#,
    );
    assert!(sim.is_open("mine:lid")? && !sim.is_open("chest:lid")?);
    assert_eq!(sim.contents("mine:inside")?, [Some(ItemStack::new("coin").qty(4))]);
    assert_eq!(sim.contents("chest:inside")?, [None]);
    let (mine, twin) = (sim.object("mine")?.spec(), sim.object("chest")?.spec());
    assert!(mine.tags == ["loot"] && twin.tags == ["furniture"]);
    assert!(mine.data["wood"] == "elm" && mine.data["weight"] == 9 && twin.data["wood"] == "oak");
    assert_eq!(mine.components["Trap"]["darts"], 2);

    assert!(
        sim.is_on("spare:radio")?
            && !sim.is_running("spare:radio")?
            && !sim.is_on("plant:radio")?
    );
    assert_eq!((sim.tank_level("spare:water")?, sim.fuel_level("spare:logs")?), (3.0, 1.0));
    assert!(!sim.breaker("hall") && !sim.breaker("yard") && sim.events().is_empty());
    Ok(())
}

#[test]
fn a_reload_changes_only_the_starting_values_that_were_edited() -> Test {
    let fields = |locked: bool, ry: u8| {
        format!(
            r#""flags": {{ "day": {{ "on": true }} }}, "breakers": {{ "hall": false }},
               "objects": [{{ "id": "chest", "ry": {ry}, "locks": {{ "lid": {{ "locked": {locked} }} }} }}]"#
        )
    };
    let mut sim = start(&fields(false, 0));
    assert!(sim.flag("day"));
    sim.set_flag("day", false);
    sim.set_breaker("hall", true);
    for (locked, ry) in [(false, 1), (true, 1)] {
        sim.apply(&read(&fields(locked, ry))?)?;
        assert!(!sim.flag("day") && sim.breaker("hall") && sim.is_locked("chest:lid")? == locked);
    }
    Ok(())
}

#[test]
fn an_override_of_what_the_spec_lacks_is_refused() {
    for (object, expected) in [
        (r#""id": "chest", "t0": { "led": 1 }"#, r#"did you mean "lid"?"#),
        (r#""id": "chest", "t0": { "lid": 2 }"#, "from 0 to 1"),
        (
            r#""id": "chest", "contents": { "inside": [{ "type": "cion" }] }"#,
            r#"did you mean "coin"?"#,
        ),
        (r#""id": "chest", "locks": { "lid": { "consume": true } }"#, "needs a key"),
        (r#""id": "chest", "room": "attic""#, r#"no room "attic""#),
        (r#""id": "plant", "levels": { "water": 11 }"#, "from 0 to 10"),
    ] {
        assert_problem(read(&format!(r#""objects": [{{ {object} }}]"#)), &[expected, "objects[0]"]);
    }
}

#[test]
fn a_pack_without_a_version_is_told_which_it_needs() {
    let pack = Pack::from_json(r#"{ "specs": [{ "type": "rock", "tags": ["heavy"] }] }"#);
    assert_problem(pack, &["specs[0].tags", r#""version": 2"#]);
    let quoted = Pack::from_json(r#"{ "version": "2", "flags": { "a": {} } }"#).unwrap_err();
    assert!(
        matches!(&quoted.problems().unwrap()[..], [only] if only.path == "version"),
        "{quoted}"
    );
}
