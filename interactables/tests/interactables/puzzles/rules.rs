use super::*;

const OBJECTS: &str = r#""flags": { "a": {}, "b": {} }, "objects": [
  { "id": "button" }, { "id": "plant" }, { "id": "pad" },
  { "id": "chest", "locks": { "lid": { "locked": false } }, "contents": { "inside": [{ "type": "note" }] } }]"#;

fn pack(rules: &str) -> Result<Pack, InteractError> {
    read(&format!(r#"{OBJECTS}, "rules": [{rules}]"#))
}

fn ruled(rules: &str) -> Interactables {
    Interactables::from_pack(&pack(rules).unwrap()).unwrap()
}

/// A rule that says its own id, and then does `more`.
fn saying(id: &str, fields: &str, more: &str) -> String {
    format!(r#"{{ "id": "{id}", {fields}, "then": [{{ "say": "{id}" }}, {more}] }}"#)
}

const PUSHED: &str = r#""on": { "used": "button:push" }"#;

#[test]
fn each_effect_does_what_it_says() -> Test {
    type Check = fn(&Interactables) -> Result<bool, InteractError>;
    let cases: [(&str, &str, Check); 11] = [
        (r#""set": "a""#, r#""clear": "a""#, |sim| Ok(sim.flag("a"))),
        (r#""toggle": "a""#, r#""toggle": "a""#, |sim| Ok(sim.flags().eq(["a"]))),
        (r#""open": "chest:lid""#, r#""close": "chest:lid""#, |sim| sim.is_open("chest:lid")),
        (r#""toggle": "chest:lid""#, r#""toggle": "chest:lid""#, |sim| sim.is_open("chest:lid")),
        (r#""lock": "chest:lid""#, r#""unlock": "chest:lid""#, |sim| sim.is_locked("chest:lid")),
        (r#""turnOn": "plant:fire""#, r#""turnOff": "plant:fire""#, |sim| sim.is_lit("plant:fire")),
        (r#""toggle": "plant:radio""#, r#""turnOff": "plant:radio""#, |sim| {
            sim.is_on("plant:radio")
        }),
        (r#""breakerOff": "hall""#, r#""breakerOn": "hall""#, |sim| Ok(!sim.breaker("hall"))),
        (r#""grid": false"#, r#""grid": true"#, |sim| Ok(!sim.grid())),
        (r#""drain": "plant:water", "amount": 4"#, r#""fill": "plant:water""#, |sim| {
            Ok(sim.tank_level("plant:water")? == 6.0)
        }),
        (r#""give": "coin", "qty": 3"#, r#""take": "coin", "qty": 9"#, |sim| {
            Ok(sim.held(PLAYER, "coin") == 3)
        }),
    ];
    for (there, back, check) in cases {
        let mut sim = ruled(&format!(
            r#"{{ "id": "there", {PUSHED}, "then": [{{ {there} }}] }},
               {{ "id": "back", "when": {{ "flag": "b" }}, "then": [{{ {back} }}, {{ "clear": "b" }}] }}"#
        ));
        assert!(!check(&sim)?, "before {there}");
        work(&mut sim, "button:push");
        assert!(check(&sim)?, "after {there}");
        sim.set_flag("b", true);
        sim.update(0.5)?;
        assert!(!check(&sim)?, "after {back}");
    }
    Ok(())
}

#[test]
fn each_trigger_sets_off_its_own_rules() -> Test {
    let triggers = [
        ("signal", "pushed"),
        ("used", "chest:part.lid"),
        ("picked", "note"),
        ("read", "note"),
        ("rejected", "pad:keys"),
        ("accepted", "pad:keys"),
    ];
    let rules = triggers.map(|(on, it)| saying(on, &format!(r#""on": {{ "{on}": "{it}" }}"#), ""));
    let mut sim = ruled(&rules.join(","));
    for interaction in ["button:push", "chest:part.lid", "chest:take.inside.0"] {
        work(&mut sim, interaction);
    }
    sim.read_stack(&ItemStack::new("note"), PLAYER);
    sim.update(0.0)?;
    sim.enter_code("pad:keys", "0", PLAYER, &())?;
    sim.enter_code("pad:keys", "1871", PLAYER, &())?;
    let all = ["signal", "used", "picked", "read", "Wrong code", "rejected", "accepted"];
    assert_eq!(said(&mut sim), all);
    Ok(())
}

#[test]
fn a_use_raises_one_event_before_what_comes_of_it_and_a_refusal_none() -> Test {
    let mut sim =
        ruled(&format!(r#"{{ "id": "ring", {PUSHED}, "then": [{{ "play": "bell.ogg" }}] }}"#));
    sim.act_with("button:push", "guard", &())?;
    refusal(sim.act("chest:take.inside.0"));
    let [used, signal, sound] = &sim.drain_events()[..] else { panic!("three events") };
    let (object, interaction, actor) = ("button".into(), "push".into(), "guard".into());
    assert_eq!(*used, InteractEvent::Used { object, interaction, actor });
    assert_eq!(*signal, InteractEvent::Signal { name: "pushed".into(), actor: "guard".into() });
    assert!(matches!(sound, InteractEvent::Sound { sound, pos: None, .. } if sound == "bell.ogg"));

    let mut old = cabin();
    for expected in [0, 1] {
        old.act("cupboard:part.door")?;
        let uses = old.events().iter().filter(|it| matches!(it, InteractEvent::Used { .. }));
        assert_eq!(uses.count(), expected, "version 1 reports uses only when asked");
        old.report_uses();
    }
    Ok(())
}

#[test]
fn rules_act_in_the_order_written_and_what_they_set_off_waits_its_turn() -> Test {
    let rules = [
        saying("watcher", r#""when": { "flag": "a" }"#, ""),
        saying("first", PUSHED, r#"{ "set": "a" }"#),
        saying("second", &format!(r#"{PUSHED}, "if": {{ "flag": "a" }}"#), ""),
        saying("never", &format!(r#"{PUSHED}, "if": {{ "flag": "b" }}"#), ""),
        saying("single", &format!(r#"{PUSHED}, "once": true"#), ""),
    ];
    let mut sim = ruled(&rules.join(","));
    work(&mut sim, "button:push");
    assert_eq!(said(&mut sim), ["first", "second", "single", "watcher"]);
    work(&mut sim, "button:push");
    assert_eq!(said(&mut sim), ["first", "second"]);
    Ok(())
}

#[test]
fn what_holds_from_the_start_sets_nothing_off_until_it_comes_to_hold_again() -> Test {
    let mut sim = ruled(&saying("up", r#""when": { "grid": true }"#, ""));
    for (grid, expected) in [(true, 0), (false, 0), (true, 1), (true, 0)] {
        sim.set_grid(grid);
        sim.update(1.0)?;
        assert_eq!(said(&mut sim).len(), expected);
    }
    Ok(())
}

#[test]
fn each_object_has_its_own_copy_of_its_specs_rules() -> Test {
    let mut sim = Interactables::new();
    let door = spec(
        r#"{ "type": "door", "parts": [{ "id": "leaf", "motion": { "kind": "hinge" }, "label": "Open" }],
             "rules": [{ "id": "spring", "when": { "open": "leaf" }, "after": 2, "then": [{ "close": "leaf" }] }] }"#,
    );
    for id in ["a", "b"] {
        sim.add(id, &door, HERE)?;
        sim.act(format!("{id}:part.leaf"))?;
        sim.update(1.5)?;
    }
    assert!(!sim.is_open("a:leaf")? && sim.is_open("b:leaf")?);
    sim.remove("b")?;
    assert_eq!(sim.delay_left("b:spring"), None);
    Ok(())
}

#[test]
fn a_delay_starts_afresh_and_ends_for_the_actor_who_set_it_off() -> Test {
    let mut sim =
        ruled(&saying("pay", &format!(r#"{PUSHED}, "after": 1"#), r#"{ "give": "coin" }"#));
    for _ in 0..2 {
        sim.act_with("button:push", "guard", &())?;
        (0..59).try_for_each(|_| sim.update(1.0 / 60.0))?;
        assert_eq!(sim.held("guard", "coin"), 0);
    }
    assert_near(sim.delay_left("pay").unwrap(), 1.0 / 60.0);
    sim.update(1.0 / 60.0)?;
    assert_eq!((sim.held("guard", "coin"), sim.delay_left("pay")), (1, None));
    Ok(())
}

#[test]
fn one_long_step_does_what_many_short_ones_do() -> Test {
    let rules = r#"
      { "id": "pour", "on": { "signal": "pushed" }, "after": 1, "then": [{ "turnOn": "plant:tap" }] },
      { "id": "stop", "when": { "level": "plant:water", "atMost": 6 }, "then": [{ "turnOff": "plant:tap" }] }"#;
    for steps in [1, 600] {
        let mut sim = ruled(rules);
        sim.act("button:push")?;
        (0..steps).try_for_each(|_| sim.update(10.0 / f64::from(steps)))?;
        assert!((5.94..=6.0).contains(&sim.tank_level("plant:water")?));
    }
    Ok(())
}

#[test]
fn a_rule_that_feeds_itself_is_stopped_and_named_and_a_delay_makes_it_a_clock() -> Test {
    let rules = |after: &str| {
        let ping = saying("ping", r#""on": { "signal": "pushed" }"#, r#"{ "emit": "back" }"#);
        let fields = format!(r#""on": {{ "signal": "back" }} {after}"#);
        ruled(&[ping, saying("pong", &fields, r#"{ "emit": "pushed" }"#)].join(","))
    };
    let mut sim = rules("");
    work(&mut sim, "button:push");
    let chain = vec!["ping".into(), "pong".into()];
    assert_eq!(
        sim.events().last(),
        Some(&InteractEvent::RuleStopped { rule: "ping".into(), chain })
    );
    assert_eq!(said(&mut sim), ["ping", "pong"]);

    let mut clock = rules(r#", "after": 1"#);
    clock.act("button:push")?;
    clock.update(3.5)?;
    assert_eq!(said(&mut clock).len(), 7);
    Ok(())
}

#[test]
fn rules_that_double_each_other_are_cut_short() -> Test {
    let rule = |i: u32| {
        let emit = format!(r#"{{ "emit": "s{}" }}"#, i + 1);
        let signal = if i == 0 { "pushed".to_owned() } else { format!("s{i}") };
        format!(r#"{{ "id": "r{i}", "on": {{ "signal": "{signal}" }}, "then": [{emit}, {emit}] }}"#)
    };
    let mut sim = ruled(&(0..60).map(rule).collect::<Vec<_>>().join(","));
    sim.act("button:push")?;
    assert!(matches!(sim.events().last(), Some(InteractEvent::RuleStopped { .. })));
    Ok(())
}

#[test]
fn a_reload_keeps_the_state_of_rules_that_keep_their_ids() -> Test {
    let once = saying("hello", &format!(r#"{PUSHED}, "once": true"#), "");
    let late = |id| saying(id, &format!(r#"{PUSHED}, "after": 2"#), "");
    let mut sim = ruled(&[once.clone(), late("kept"), late("cut")].join(","));
    work(&mut sim, "button:push");
    sim.apply(&pack(&[late("kept"), once].join(","))?)?;
    sim.update(2.0)?;
    sim.act("button:push")?;
    assert_eq!(said(&mut sim), ["hello", "kept"]);
    Ok(())
}

#[test]
fn a_mistaken_rule_is_named_with_its_fix() {
    for (fields, expected) in [
        (r#""then": [{ "set": "a" }]"#, "give the rule an `on` or a `when`"),
        (r#""when": { "holds": "key" }, "then": [{ "set": "a" }]"#, "has no actor to test"),
        (r#""on": { "used": "button:psuh" }, "then": [{ "set": "a" }]"#, r#"did you mean "push"?"#),
        (r#""on": { "read": "note" }"#, "list what the rule does"),
        (r#""on": { "read": "note" }, "then": [{ "set": "a", "say": "Hi" }]"#, "exactly one verb"),
        (r#""on": { "read": "note" }, "then": [{ "open": "lid" }]"#, r#"write "object:part""#),
        (r#""on": { "read": "note" }, "after": 0, "then": [{ "set": "a" }]"#, "0.01"),
    ] {
        assert_problem(
            pack(&format!(r#"{{ "id": "odd", {fields} }}"#)),
            &[expected, r#"(in "odd")"#],
        );
    }
}
