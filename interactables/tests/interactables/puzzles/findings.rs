use super::*;

fn findings(fields: &str) -> Vec<String> {
    read(fields)
        .unwrap()
        .findings(|file| file == "there.png")
        .iter()
        .map(ToString::to_string)
        .collect()
}

fn saying(text: &str) -> String {
    format!(r#""rules": [{{ "id": "greet", "when": {{ "grid": false }}, "then": [{text}] }}]"#)
}

#[test]
fn sound_packs_have_none() -> Test {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/examples");
    for file in ["cabin.json", "lodge.json"] {
        assert_eq!(Pack::load(format!("{folder}/{file}"))?.findings(|_| false), [], "{file}");
    }
    let strings = r#""strings": { "en": { "note.1": "One", "hud.score": "Score" }, "de": { "note.1": "Eins" } }"#;
    let effects = r#"{ "say": "note.1" }, { "say": "Plain words." }, { "say": "locked" }, { "play": "synth:win" }"#;
    assert_eq!(findings(&format!("{strings}, {}", saying(effects))), [""; 0]);
    Ok(())
}

#[test]
fn each_likely_mistake_is_found_once_with_its_place_and_fix() {
    let door = |label: &str| {
        format!(
            r#""objects": [{{ "id": "door", "spec": {{ "type": "door",
              "parts": [{{ "id": "leaf", "motion": {{ "kind": "hinge" }}, "label": "{label}" }}] }} }}]"#
        )
    };
    let strings = |table: &str| format!(r#""strings": {{ "en": {{ {table} }} }}"#);
    let cases: [(String, &[&str]); 10] = [
        (
            format!("{}, {}", door("prompt.hacth"), strings(r#""prompt.hatch.open": "Shut it""#)),
            &["objects[0].spec.parts[0].label", r#"did you mean "prompt.hatch"?"#],
        ),
        (door("pull"), &["start them with a capital"]),
        (saying(r#"{ "say": "text.welcome" }"#), &[r#"then[0].say (in "greet")"#, "add it to `strings`"]),
        (strings(r#""type.chset": "the chest""#), &["strings.en.type.chset", r#""type.chest"?"#]),
        (
            r#""strings": { "en": { "hud.score": "Score" }, "de": { "hud.scroe": "Punkte" } }"#.into(),
            &["strings.de.hud.scroe", r#""hud.score"?"#],
        ),
        (
            r#""breakers": { "hall": true }, "objects": [{ "id": "plant" }, { "id": "b", "type": "plant", "circuit": "hal" }]"#.into(),
            &["objects[1].circuit", r#"no breaker switches the circuit "hal"; did you mean "hall"?"#],
        ),
        (
            r#""breakers": { "hall": true, "yard": false }, "objects": [{ "id": "plant" }]"#.into(),
            &[r#"breakers.yard: nothing is on the circuit "yard""#],
        ),
        (
            r#""rules": [{ "id": "r", "on": { "signal": "pushd" }, "then": [{ "grid": true }] }]"#.into(),
            &["rules[0].on.signal", r#"did you mean "pushed"?"#],
        ),
        (
            r#""materials": { "a": { "texture": "there.png" }, "b": { "texture": "lost.png" } }"#.into(),
            &[r#"materials.b.texture: there is no file "lost.png""#],
        ),
        (saying(r#"{ "play": "creak" }"#), &[r#"there is no file "creak""#]),
    ];
    for (fields, expected) in cases {
        let found = findings(&fields);
        assert_eq!(found.len(), 1, "{fields}: {found:?}");
        assert_has(&found[0], expected);
    }
}
