use super::*;

/// The label, verb and noun of a door's prompt while it is shut, and then while it is open.
fn prompts(version: u32, label: &str, strings: &str) -> [String; 2] {
    let pack = Pack::from_json(format!(
        r#"{{ "version": {version}, "locale": "de", "strings": {{ "de": {{ "type.door": "die Tür", {strings} }} }},
          "objects": [{{ "id": "door", "spec": {{ "type": "door",
            "parts": [{{ "id": "leaf", "motion": {{ "kind": "hinge" }}, "label": "{label}" }}] }} }}] }}"#
    ));
    let mut sim = Interactables::from_pack(&pack.unwrap()).unwrap();
    [(); 2].map(|()| {
        let it = sim.interaction("door:part.leaf").unwrap();
        work(&mut sim, "door:part.leaf");
        [it.label, it.verb, it.noun].join("/")
    })
}

#[test]
fn a_label_that_is_no_key_is_shown_as_it_is_from_version_2() {
    let label = "Raise the bar|Lower {name}";
    assert_eq!(
        prompts(2, label, ""),
        ["Raise the bar/Raise/the bar", "Lower die Tür/Lower/die Tür"]
    );
    assert_eq!(prompts(1, label, "")[0], "Open die Tür/Open/die Tür");
    assert_eq!(prompts(2, "prompt.door", "")[0], "Open die Tür/Open/die Tür");
}

#[test]
fn the_verb_may_come_last_or_in_two_pieces() {
    let strings = r#""prompt.open": "{name} öffnen", "prompt.close": "[Mach] {name} [zu]""#;
    assert_eq!(
        prompts(2, "prompt.door", strings),
        ["die Tür öffnen/öffnen/die Tür", "Mach die Tür zu/Mach zu/die Tür"]
    );
    let given = r#""prompt.open": "Schnell {name} aufmachen", "prompt.open.verb": "aufmachen""#;
    assert_eq!(
        prompts(2, "prompt.door", given)[0],
        "Schnell die Tür aufmachen/aufmachen/Schnell die Tür"
    );
    assert_eq!(prompts(1, "prompt.door", strings)[0], "die Tür öffnen/die/Tür öffnen");
}

#[test]
fn shared_strings_lie_under_a_packs_and_are_not_saved() {
    let mut sim = start(r#""locale": "de", "strings": { "de": { "a": "Paket" } }"#);
    let (saved, texts) = (bytes(&sim), sim.texts().clone());
    let table = StringTable::from(["a", "b"].map(|key| (key.into(), "Spiel".into())));
    sim.share_strings(std::sync::Arc::new(
        ["de", "fr"].map(|it| (it.into(), table.clone())).into(),
    ));
    assert_eq!((sim.text("a"), sim.texts()["b"].as_str()), ("Paket", "Spiel"));
    assert!(sim.locales().eq(["de", "fr"]) && !texts.contains_key("b") && bytes(&sim) == saved);
}
