use super::*;

fn guarded(condition: &str) -> Result<Pack, InteractError> {
    read(&format!(
        r#""flags": {{ "a": {{}}, "b": {{}} }}, "objects": [{{ "id": "plant" }},
          {{ "id": "chest", "locks": {{ "lid": {{ "locked": false }} }} }},
          {{ "id": "button", "conditions": {{ "push": {condition} }} }}]"#
    ))
}

fn is_allowed(sim: &Interactables) -> bool {
    sim.interaction("button:push").unwrap().is_available()
}

#[test]
fn each_test_follows_what_it_names_and_not_reverses_it() -> Test {
    type Change = fn(&mut Interactables);
    let cases: [(&str, Change); 13] = [
        (r#""flag": "a""#, |sim| sim.set_flag("a", true)),
        (r#""holds": "coin", "qty": 2"#, |sim| sim.give(PLAYER, "coin", 1)),
        (r#""open": "chest:lid""#, |sim| work(sim, "chest:part.lid")),
        (r#""locked": "chest:lid""#, |sim| sim.set_locked("chest:lid", true).unwrap()),
        (r#""on": "plant:tap""#, |sim| work(sim, "plant:fixture.tap")),
        (r#""running": "plant:radio""#, |sim| work(sim, "plant:device.radio")),
        (r#""running": "plant:radio", "channel": 1"#, |sim| {
            work(sim, "plant:device.radio");
            assert_eq!(sim.channel("plant:radio").unwrap(), 0);
            work(sim, "plant:channel.radio");
        }),
        (r#""breaker": "attic""#, |sim| sim.set_breaker("attic", true)),
        (r#""grid": false"#, |sim| sim.set_grid(false)),
        (r#""lit": "plant:fire""#, |sim| work(sim, "plant:burner.fire")),
        (r#""flowing": "plant:tap""#, |sim| work(sim, "plant:fixture.tap")),
        (r#""level": "plant:water", "atLeast": 9, "atMost": 9.9"#, |sim| {
            work(sim, "plant:fixture.tap")
        }),
        (r#""destroyed": "plant:self""#, |sim| sim.damage("plant", "self", 5.0).unwrap()),
    ];
    for (test, change) in cases {
        for (condition, after) in
            [(format!("{{ {test} }}"), true), (format!(r#"{{ "not": {{ {test} }} }}"#), false)]
        {
            let mut sim = Interactables::from_pack(&guarded(&condition)?)?;
            sim.give(PLAYER, "coin", 1);
            sim.set_breaker("attic", false);
            assert_eq!(is_allowed(&sim), !after, "{condition}");
            change(&mut sim);
            assert_eq!(is_allowed(&sim), after, "{condition}");
        }
    }
    Ok(())
}

#[test]
fn all_and_any_combine_and_the_first_failure_gives_its_message() -> Test {
    let pack = guarded(
        r#"{ "message": "Nothing happens.",
             "all": [{ "flag": "a", "message": "It is stiff." }, { "not": { "actor": "cat" } }],
             "any": [{ "flag": "b" }, { "holds": "key" }] }"#,
    )?;
    let mut sim = Interactables::from_pack(&pack)?;
    assert_eq!(refusal(sim.act("button:push")), Refusal::Unmet);
    sim.set_flag("a", true);
    assert_eq!(refusal(sim.act("button:push")), Refusal::Unmet);
    assert_eq!(said(&mut sim), ["It is stiff.", "Nothing happens."]);

    sim.give("guard", "key", 1);
    assert!(!is_allowed(&sim) && sim.act_with("button:push", "guard", &()).is_ok());
    sim.set_flag("b", true);
    assert!(is_allowed(&sim) && sim.act_with("button:push", "cat", &()).is_err());
    Ok(())
}

#[test]
fn a_parts_condition_keeps_it_shut_and_never_open() -> Test {
    let lid = PartSpec::new("lid", Motion::hinge(1.0)).label("Lift");
    let mut sim = alone(ObjectSpec::new("box").part(lid.condition(Condition::new().flag("oiled"))));
    assert_eq!(refusal(sim.act("it:part.lid")), Refusal::Unmet);
    assert_eq!(said(&mut sim), ["Not yet"]);
    sim.set_flag("oiled", true);
    work(&mut sim, "it:part.lid");
    sim.set_flag("oiled", false);
    work(&mut sim, "it:part.lid");
    assert_eq!(sim.part_t("it:lid")?, 0.0);
    Ok(())
}

#[test]
fn a_mistaken_condition_is_named_with_its_fix() {
    let deep = format!("{}{{}}{}", r#"{ "not": "#.repeat(17), "}".repeat(17));
    for (condition, expected) in [
        (r#"{ "flag": "c" }"#, r#"nothing sets the flag "c""#),
        (r#"{ "holds": "kye" }"#, r#"did you mean "key"?"#),
        (r#"{ "any": [{ "open": "chest:led" }] }"#, r#"did you mean "lid"?"#),
        (r#"{ "running": "plant:radio", "channel": 3 }"#, "past the last channel"),
        (r#"{ "level": "plant:water" }"#, "needs a bound"),
        (r#"{ "qty": 2 }"#, "needs an item"),
        (r#"{ "flga": "a" }"#, r#"did you mean "flag"?"#),
        (&deep, "nested too deep"),
    ] {
        assert_problem(guarded(condition), &[expected, "objects[2].conditions.push"]);
    }
}
