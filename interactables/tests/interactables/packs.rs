use super::*;

fn problems(json: impl AsRef<[u8]>) -> Vec<String> {
    let error = Pack::from_json(json).unwrap_err();
    assert_eq!(error.to_string().lines().count(), 1);
    error.problems().unwrap().iter().map(ToString::to_string).collect()
}

#[test]
fn a_spec_in_json_equals_the_same_from_builders() {
    let json = spec(
        r#"{ "type": "cupboard",
        "parts": [{ "id": "door", "pivot": [-0.4, 0, 0.3], "motion": { "kind": "hinge", "angle": -1.5707963267948966 },
            "sweep": [-0.4, 0.3, 0.4, 1.1], "label": "prompt.door" }],
        "containers": [{ "id": "main", "access": "door", "volume": { "center": [0, 0.5, 0], "half": [0.4, 0.4, 0.25] },
            "slots": [{ "pos": [0, 0.1, 0], "max": [0.3, 0.3, 0.3] }], "loot": "pantry" }] }"#,
    );
    let door =
        PartSpec::new("door", Motion::hinge(-std::f32::consts::FRAC_PI_2)).pivot([-0.4, 0.0, 0.3]);
    let main = ContainerSpec::new("main").access("door").loot("pantry");
    let main = main.volume(ContainerVolume::new([0.0, 0.5, 0.0], [0.4, 0.4, 0.25]));
    let built = ObjectSpec::new("cupboard")
        .part(door.sweep([-0.4, 0.3, 0.4, 1.1]).label("prompt.door"))
        .container(main.slot(SlotSpec::new([0.0, 0.1, 0.0], [0.3; 3])));
    assert_eq!(json, built);
}

#[test]
fn a_pack_survives_being_written() -> Test {
    let pack = Pack::from_json(CABIN)?;
    for pack in [&pack, &Pack::new()] {
        assert!(pack.to_json().starts_with("{\n  \"version\": 1"));
        assert_eq!(&Pack::from_json(pack.to_json())?, pack);
    }
    assert_eq!(rmp_serde::from_slice::<Pack>(&rmp_serde::to_vec(&pack)?)?, pack);
    Ok(())
}

#[test]
fn files_load_the_same_however_they_were_saved() -> Test {
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(unit).collect::<Vec<_>>()
    };
    let marked = format!("\u{feff}{CABIN}");
    let noted = format!("// a \"pack\", é\n{}/* done, */", CABIN.replace("] }", "], /* ] */ }"));
    let variants = [
        marked.clone().into_bytes(),
        CABIN.replace('\n', "\r\n").into_bytes(),
        noted.replace('\n', "\r").into_bytes(),
        CABIN.replace("  ", "\u{a0}\t").into_bytes(),
        CABIN
            .replace("\"stack\": 6", "\"stack\": 6.0, \"text\": null, \"$comment\": 1")
            .into_bytes(),
        noted.into_bytes(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(CABIN, u16::to_le_bytes),
        utf16(CABIN, u16::to_be_bytes),
    ];
    for (i, variant) in variants.iter().enumerate() {
        assert_eq!(Pack::from_json(variant)?, Pack::from_json(CABIN)?, "variant {i}");
    }
    assert_eq!(Pack::from_json(r#"{ "name": "a // \" /* ,]" }"#)?.name, "a // \" /* ,]");
    Ok(())
}

#[test]
fn every_problem_is_reported_once_with_its_path() {
    let found = problems(
        r#"{ "items": { "can": { "size": [1, 1] }, "jar": { "size": [1, 1, 1] }, "jar": { "size": [1, 1, 1], "stack": 0.5 } },
        "loot": { "pantry": { "fill": 2, "entries": [{ "type": "jam", "qty": [3, 1] }] } },
        "specs": [{ "type": "box",
            "parts": [
                { "id": "a", "motion": { "kind": "hing", "angel": 1 }, "requires": "b" },
                { "id": "b", "motion": { "kind": "slide", "axis": [0, 0, 0], "speed": -1 }, "requires": "a" },
                { "id": "c" }, { "id": "c", "motion": { "kind": "knob" } }, 7 ],
            "containers": [{ "id": "x:y", "acess": "a", "loot": "pantri" }],
            "switches": [{ "id": "s", "controls": ["one:bulb", "ghost:bulb"] }],
            "tanks": [{ "id": "t", "capacity": 1, "level": 2, "rain_area": "3" }],
            "interactions": [{ "id": "i", "pos": [0, 0, 0], "action": { "do": "sit", "seat": "s" } },
                             { "id": "j", "pos": [0, 0, 0], "action": { "do": "toggle_parts" } }],
            "visuals": [{ "color": "red", "material": "oak", "glow": { "source": "t" } }] }],
        "objects": [{ "id": "one", "type": "box" }, { "id": "two", "type": "bux" }] }"#,
    );
    let expected = r##"items.jar: this key is given twice; keep one
specs[0].parts[0].motion.angel (in "box"): unknown field; did you mean "angle"?
specs[0].parts[0].motion.kind (in "box"): "hing" is not known here; did you mean "hinge"?
specs[0].parts[1].motion.axis (in "box"): has no length; write a direction like [0, 1, 0]
specs[0].parts[1].motion.speed (in "box"): is -1; write a number from 0.0001 to 1000000
specs[0].parts[2].motion (in "box"): is missing; write an object in { }
specs[0].parts[4] (in "box"): is 7; write an object in { }
specs[0].containers[0].acess (in "box"): unknown field; did you mean "access"?
specs[0].containers[0].id (in "box"): "x:y" is no id; write a name without a colon
specs[0].tanks[0].rain_area (in "box"): unknown field; did you mean "rainArea"?
specs[0].interactions[1].action.do (in "box"): is the text "toggle_parts"; did you mean "toggle_part"?
specs[0].visuals[0].color (in "box"): is the text "red"; write a colour like "#c08040"
items.can.size: is a list of 2; write a list of 3 numbers
items.jar.stack: is 0.5; write a whole number from 1 to 1000000
loot.pantry.fill: is 2; write a number from 0 to 1
loot.pantry.entries[0].type: there is no item "jam"; did you mean "jar"?
loot.pantry.entries[0].qty: runs backwards; write the fewest first
specs[0].parts[3].id (in "box"): "c" is used twice; give each its own id
specs[0].parts[0].requires (in "box"): makes a cycle, "a" -> "b" -> "a"; remove one `requires`
specs[0].containers[0].loot (in "box"): there is no loot table "pantri"; did you mean "pantry"?
specs[0].switches[0].controls[0] (in "box"): there is no device of "one" called "bulb"; there are none, so add it first
specs[0].switches[0].controls[1] (in "box"): there is no object "ghost"; use one of one, two
specs[0].tanks[0].level (in "box"): is over the capacity; lower it
specs[0].interactions[0].action.seat (in "box"): there is no seat "s"; there are none, so add it first
specs[0].visuals[0].material (in "box"): there is no material "oak"; there are none, so add it first
specs[0].visuals[0].glow.source (in "box"): there is no burner, fixture, device or fuel "t"; there are none, so add it first
objects[1].type (in "two"): no spec has the type "bux"; did you mean "box"?"##;
    assert_eq!(found, expected.lines().collect::<Vec<_>>());
}

#[test]
fn what_is_no_pack_is_one_clear_problem() {
    let deep = "[".repeat(100_000);
    let cases: [(&[u8], &str); 9] = [
        (b"", "the file is empty"),
        (b"[]", "is a list of 0; write an object"),
        (b"{\n\"name\" 1}", "line 2 column 8"),
        (b"{,}", "not valid JSON"),
        (b"{}\n/* oh", "starts on line 2 never ends"),
        (b"{\n\"name\": \"fog\xe3o\"}", "line 2 is not UTF-8"),
        (br#"{ "version": 3, "lifts": [], "rain": "heavy" }"#, "update Playhouse"),
        (br#"{ "type": "shelf", "parts": [], "seats": [] }"#, "one spec, not a pack"),
        (deep.as_bytes(), "recursion limit"),
    ];
    for (json, expected) in cases {
        assert!(
            matches!(&problems(json)[..], [only] if only.contains(expected)),
            "{:?}",
            problems(json)
        );
    }
    assert!(
        Pack::load("no/such.json").unwrap_err().to_string().starts_with("cannot read no/such.json")
    );
}

#[test]
fn a_spec_from_builders_is_held_to_the_same_rules() {
    let bad = ObjectSpec::new("gate")
        .part(PartSpec::new("leaf", Motion::hinge(f32::NAN)).requires("leaf"));
    let error = Interactables::new().add("it", &bad, HERE).unwrap_err();
    let paths: Vec<_> =
        error.problems().unwrap().iter().map(|problem| problem.path.as_str()).collect();
    assert_eq!(paths, ["parts[0].motion.angle", "parts[0].requires"]);
}

#[test]
fn visuals_give_their_places_and_materials() {
    let fence = spec(
        r##"{ "type": "fence", "visuals": [{ "box": [1, 2, 0.1, 0, 0, 0], "material": "pine", "color": "#0f8",
        "copies": [[0, 0, 5]], "repeat": { "count": 2, "step": [2, 0, 0] }, "solid": true }] }"##,
    );
    let material = cabin().material_of(&fence.visuals[0]);
    assert_eq!((material.color, material.roughness), (Tint(0x00ff88), 0.7));
    let centers: Vec<[f32; 3]> =
        alone(fence).colliders().iter().map(|solid| solid.center.into()).collect();
    assert_eq!(centers, [[0.5, 1.0, 0.05], [2.5, 1.0, 0.05], [0.5, 1.0, 5.05], [2.5, 1.0, 5.05]]);
}

#[cfg(feature = "schema")]
#[test]
fn the_published_schema_is_that_of_the_types() {
    let published = include_str!("../../pack.schema.json").replace("\r\n", "\n");
    assert!(published == Pack::json_schema(), "run the pack_schema example into pack.schema.json");
}

#[test]
fn only_comments_and_trailing_commas_are_allowed_beyond_json() {
    for value in [
        "1 \"grid\": true",
        "'1'",
        "0x10",
        "+1",
        ".5",
        "5.",
        "NaN",
        "Infinity",
        "1e999",
        "[,]",
        "[1,,]",
        "\"\\x41\"",
        "\"a\n\"",
        "1, grid: true",
        "1 } {",
    ] {
        let found = problems(format!("{{\n\"rain\": {value} }}"));
        assert!(found[0].starts_with("not valid JSON") && found[0].contains("line 2"), "{found:?}");
    }
}

#[test]
fn numbers_keep_every_bit_and_nesting_has_a_limit() -> Test {
    let with_data = |data: &str| {
        format!(
            r#"{{ "type": "box", "containers": [{{ "id": "c", "slots": [{{ "pos": [0, 0, 0], "max": [1, 1, 1] }}],
            "contents": [{{ "type": "can", "data": {{ "it": {data} }} }}] }}] }}"#
        )
    };
    for number in [
        "-0",
        "18446744073709551615",
        "18446744073709551616",
        "-9223372036854775808",
        "0.1",
        "12.0",
        "2.2250738585072011e-308",
    ] {
        let written = serde_json::to_string(&spec(&with_data(number)))?;
        let expected = serde_json::from_str::<serde_json::Value>(number)?;
        assert!(written.contains(&format!("\"it\":{expected}}}")), "{written}");
    }
    let nested = |depth| format!(r#"{{ "$comment": {}{} }}"#, "[".repeat(depth), "]".repeat(depth));
    Pack::from_json(nested(126))?;
    assert!(problems(nested(127))[0].contains("recursion limit"));
    Pack::from_json("\u{feff}\u{feff}{}\r\n\u{1a}\0")?;
    assert!(problems(b"\xff\xfe\0\0{\0\0\0}\0\0\0")[0].contains("neither UTF-8 nor UTF-16"));
    Ok(())
}

#[test]
fn a_file_that_cannot_be_read_keeps_the_io_error_as_its_source() {
    let error = Pack::load("no/such.json").unwrap_err();
    let source =
        std::error::Error::source(&error).and_then(|it| it.downcast_ref::<std::io::Error>());
    assert_eq!(source.map(std::io::Error::kind), Some(std::io::ErrorKind::NotFound));
}
