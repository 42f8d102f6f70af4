//! Files that are refused.

use crate::probe::*;

#[test]
fn every_problem_is_listed_with_its_line_its_path_and_a_fix() {
    let message = refusal(&files(
        r#"{ "name": "door", "postion": [1, 2, 3] },
           { "Mesh": { "colour": "red", "sphere": "big" } },
           { "Ligth": {}, "Light": { "kind": "piont" } },
           { "Guard": { "post": "dor" } },
           { "Coin": { "worth": -1 } }, { "Coin": {} },
           { "Coin": 2000 }, { "Rare": {} },
           { "prefab": "lost.json" },
           { "ModelInstance": "lost.glb", "position": [1, 2] },
           { "Coin": 1,
             "Coin": 2, "Stranger": {} }"#,
    ));
    let expected = [
        r#"level.json:2: children[0].postion: there is no key "postion"; did you mean "position"?"#,
        r#"level.json:3: children[1].Mesh.colour: there is no field "colour"; did you mean "color"?"#,
        r#"level.json:3: children[1].Mesh.sphere: "big" does not fit here; write a number"#,
        r#"level.json:4: children[2].Ligth: there is no component "Ligth"; did you mean "Light"?"#,
        r#"level.json:4: children[2].Light.kind: "piont" is not a choice here; did you mean "point"?"#,
        r#"level.json:5: children[3].Guard.post: there is no object named "dor"; did you mean "door"?"#,
        "level.json:6: children[4].Coin.worth: -1 does not fit here; write a whole number from 0 to",
        "level.json:6: children[5].Coin: it lacks the field `worth`; give it",
        "level.json:7: children[6].Coin: cannot make the component \"Coin\": no coin is worth so much",
        "level.json:7: children[7]: cannot spawn",
        "level.json:8: children[8].prefab: cannot read lost.json",
        "level.json:9: children[9].ModelInstance: ",
        "level.json:9: children[9].position: a list of 2 does not fit here; write [x, y, z]",
        r#"level.json:11: children[10].Coin: "Coin" is given twice; keep one"#,
        "level.json:11: children[10].Stranger: there is no component \"Stranger\"; mark the type",
    ];
    assert_has(&message, &format!("has {} problems", expected.len()));
    let listed: Vec<_> = message.split(" | ").collect();
    assert_eq!(listed.len(), expected.len(), "{message}");
    listed.iter().zip(expected).for_each(|(line, expected)| assert_has(line, expected));
}

#[test]
fn what_would_silently_do_nothing_or_poison_the_world_is_refused() {
    for (object, expected) in [
        (r#"{ "position": [1e39, 0, 0] }"#, "write a smaller number"),
        (r#"{ "scale": "infinity" }"#, "write [x, y, z]"),
        (r#"{ "rotation": [0, 0, 0, 0] }"#, "a quaternion of length 1"),
        (r#"{ "rotation": 5, "look_at": [0, 0, 1] }"#, "keep one"),
        (r#"{ "Mesh": { "cube": 1, "sphere": 1 } }"#, "two shapes"),
        (r#"{ "Mesh": { "color": "rde" } }"#, "rde"),
        (r#"{ "Mesh": { "cube": null } }"#, "leave the key out"),
        (r#"{ "ModelInstance": {} }"#, "it has no model"),
        (r#"{ "Transform": {} }"#, "give the object a position"),
        (r#"{ "packs": [] }"#, "at the top of the file"),
        (r#"{ "name": "a/b" }"#, "a name without /"),
        (r#"{ "tags": ["*"] }"#, "a word in quotes"),
        (r#"{ "overrides": { "lid": {} } }"#, "no object named \"lid\""),
        (r#"{ "prefab": "coin" }"#, "there is no prefab \"coin\""),
        (r#"{ "prefab": "../outside.json" }"#, "outside.json"),
        (r#"{ "attachments": [{ "attachments": [{}] }] }"#, "make this a child"),
        (
            r#"{ "name": "a" }, { "name": "a" }, { "Guard": { "post": "a" } }"#,
            "several objects are named",
        ),
        (r#"{ "Guard": { "rival": 4294967296 } }"#, "the name of an object"),
        (r#"{ "door": 90 }"#, "a door needs a size"),
        (r#"{ "lamp": true }"#, "a lamp needs a light"),
        (r#"{ "name": "a" }, { "switch": "a" }"#, "is no lamp"),
        (r#"{ "interactive": "fridge" }"#, "has the type \"fridge\""),
        ("7", "write an object"),
        ("{} {}", "line 2"),
    ] {
        assert_has(&refusal(&files(object)), expected);
    }
    for (file, expected) in [
        (
            r#"{ "version": 2, "new": 1 }"#,
            "level.json:1: version: it is 2, and this engine reads 1; update",
        ),
        (r#"{ "positions": [[0, 0, 0]] }"#, "put it on a child"),
        (r#"{ "prefabs": { "unused": { "Con": 1 } } }"#, "did you mean \"Coin\"?"),
        (r#"{ "environment": { "backgrund": "red" } }"#, "did you mean \"background\"?"),
        (r#"{ "looks": { "sky": "lost.hdr" } }"#, "lost.hdr"),
        ("[]", "a scene is"),
        ("", "level.json"),
    ] {
        assert_has(&refusal(&MemoryFiles::new().with("level.json", file)), expected);
    }
}

#[test]
fn a_problem_in_a_prefab_is_listed_once_in_its_own_file() {
    let files = files(
        r#"{ "prefab": "a.json", "positions": [[0, 0, 0], [1, 0, 0]] }, { "prefab": "a.json" }"#,
    );
    let message = refusal(&files.with("a.json", "{\n\"Coin\": 2000 }"));
    assert_has(&message, "failed to open: a.json:2: Coin:");
}

#[test]
fn a_circle_of_includes_is_named() {
    let files =
        files(r#"{ "prefab": "a.json" }"#).with("a.json", level(r#"{ "prefab": "./level.json" }"#));
    assert_has(&refusal(&files), "level.json includes a.json includes level.json; take one");
}

#[test]
fn includes_that_multiply_or_go_on_and_on_are_refused() {
    let chain = |length: usize, body: &dyn Fn(usize) -> String| {
        let prefabs = (0..length).map(|nth| format!("\"p{nth}\": {}", body(nth + 1)));
        let prefabs = prefabs.collect::<Vec<_>>().join(",");
        let scene =
            format!(r#"{{ "prefab": "p0", "prefabs": {{ {prefabs}, "p{length}": {{}} }} }}"#);
        refusal(&MemoryFiles::new().with("level.json", scene))
    };
    let tenfold = |next| {
        level(&vec![format!("{{ \"prefab\": \"p{next}\" }}"); 10].join(","))
            .replace("\"version\": 1,", "")
    };
    assert_has(&chain(30, &tenfold), "more than 1000000 objects");
    assert_has(&chain(5000, &|next| format!("\"p{next}\"")), "more than 100 deep");
    let nested = "{\"children\":[".repeat(110) + &"]}".repeat(110);
    assert_has(&refusal(&files(&nested)), "more than 100 deep");
    assert_has(&refusal(&files(&"[".repeat(100_000))), "level.json");
}

#[test]
fn a_scene_whose_hook_fails_leaves_nothing_behind() -> Result {
    let scene = r#"{ "environment": { "shadows": true }, "children": [{ "Coin": 1 },
        { "Dud": {} }] }"#;
    let mut engine = game(&files("").with("dud.json", scene)).headless()?;
    let (world, before) = (engine.world_mut(), 1);
    let error = world.spawn_scene("dud.json", Transform::IDENTITY).map(drop).unwrap_err();
    assert_has(&error.to_string(), "dud.json:2: children[1]: ");
    assert_eq!((world.len(), world.environment().shadows), (before, false));
    Ok(())
}

#[test]
fn no_damage_to_a_file_causes_a_panic() -> Result {
    let sound = include_str!("../fixtures/scene-1.json");
    let (files, mut rng) = (files(""), Rng::new(18));
    let mut engine = game(&files).headless()?;
    let words: Vec<_> = sound.split_inclusive([':', ',']).collect();
    let values = ["null", "-1", "1e30", "\"..\"", "[]", "{}", "true", "[0,0,0]", "\"lamp\""];
    let mut spawned = 0;
    for round in 0..150 {
        let mut words: Vec<_> = words.iter().map(|&it| it.to_owned()).collect();
        let ends_a_value =
            |it: &&mut String| it.ends_with(',') && !it.contains(['[', ']', '{', '}']);
        let mut changeable: Vec<_> = words.iter_mut().filter(ends_a_value).collect();
        let (nth, value) = (rng.range(0..changeable.len()), rng.range(0..values.len()));
        *changeable[nth] = format!("{},", values[value]);
        let path = format!("{round}.json");
        files.insert(&path, words.concat());
        match engine.world_mut().spawn_scene(&path, Transform::IDENTITY) {
            Ok(mut root) => spawned += root.destroy().map(|()| 1)?,
            Err(error) => assert!(!error.to_string().contains("panicked"), "{error}"),
        }
    }
    assert!((5..145).contains(&spawned), "{spawned} were sound");
    Ok(())
}
